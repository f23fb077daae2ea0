"""Checks each sentence of the coach's against the rules. One that it does not know fails."""

import re

from rules import OTHER, STEPS, after, beside, is_safe, jumps

MOVE, SIDE = r"[a-y]\d+(?:-[a-y]\d+)*", r"dark|light"
LIST = rf"{MOVE}(?:(?:, | and ){MOVE})*(?: and \d+ more)?"
CHANCE = r"none|about \d+%|a sure win"
CLAIMS = []


def claim(pattern):
    parts = {"<move>": MOVE, "<side>": SIDE, "<list>": LIST, "<chance>": CHANCE, "<n>": r"\d+"}
    pattern = re.sub(r"<\w+>", lambda found: f"({parts[found[0]]})", pattern)
    return lambda check: CLAIMS.append((re.compile(pattern), check))


class Subject:
    """A move in a position, and what the engine's JSON says of the move that was played there."""

    def __init__(self, referee, step, move, history):
        self.referee, self.step, self.move, self.history = referee, step, move, history
        self.side, self.other = step["side"], OTHER[step["side"]]
        self.board = referee.board(history)
        self.reached = after(self.board, move)

    def check(self, text):
        for sentence in text.lower().removesuffix(".").split(". "):
            matches = [(check, found) for pattern, check in CLAIMS if (found := pattern.fullmatch(sentence))]
            assert len(matches) == 1, f"unknown: {sentence}"
            assert matches[0][0](self, *matches[0][1].groups()), f"false after {self.history}: {sentence}"
        return True

    def about(self, move):
        return Subject(self.referee, self.step, move, self.history)

    def winner(self, *moves):
        return self.referee.winner([*self.history, *moves])

    def answers(self):
        return self.referee.legal([*self.history, self.move])

    def losing_answers(self):
        return sum(self.winner(self.move, answer) == self.side for answer in self.answers())

    def new(self, side):
        return jumps(self.reached, side).keys() - jumps(self.board, side).keys()

    def gone(self, side):
        return jumps(self.board, side).keys() - jumps(self.reached, side).keys()

    def chance(self, verdict):
        dark = self.step[verdict]["dark_win_probability"]
        return 100 * (dark if self.side == "dark" else 1 - dark)


def among(listed, moves):
    named, more = set(re.findall(MOVE, listed)), re.search(r"(\d+) more", listed)
    return named <= set(moves) and len(named) + int(more[1] if more else 0) <= len(moves)


def is_near(text, percent):
    if text.startswith("about"):
        return abs(int(text[6:-1]) - percent) <= 1
    return percent == (0 if text == "none" else 100)


# Verdicts


@claim("<side>'s <move> was a mistake that gave <side> a way to win")
def _(it, erring, move, side):
    before = it.referee.winner(it.history[:-1])
    return (erring, move, side) == (it.other, it.history[-1], it.side) and (before, it.winner()) == (erring, side)


@claim("<move> wins the game: <side> has no move left")
def _(it, move, side):
    return (move, side) == (it.move, it.other) and not it.answers()


@claim("<move> is the only move")
def _(it, move):
    return it.referee.legal(it.history) == [move]


@claim("<move> wins with best play")
def _(it, move):
    return move == it.move and it.winner(move) == it.side


@claim("<move> lets the win slip")
def _(it, move):
    return move == it.move and (it.winner(), it.winner(move)) == (it.side, it.other)


@claim("<move> is a good try: (.*)")
def _(it, move, why):
    return move == it.move and it.winner() == it.other and not it.step["better_try"] and it.check(why)


@claim("<side> is ahead, and <move> is a fair try")
def _(it, side, move):
    return move == it.move and it.winner() == side == it.other and not it.step["better_try"]


@claim("<move> makes it easier for <side>(?:: (.*))?")
def _(it, move, side, why):
    return move == it.move and it.winner() == side == it.other and it.step["better_try"] and (not why or it.check(why))


@claim("<move> is a sound move, and <side>'s chance is <chance>")
def _(it, move, side, chance):
    return (move, side) == (it.move, it.side) and is_near(chance, it.chance("after"))


@claim("<move> loses with best play, but no other move is clearly better")
def _(it, move):
    return move == it.move and it.step["after"]["winner"] == it.other and not it.step["better"]


@claim("<move> is (?:a mistake|not the best): a search puts <side>'s chance at <chance>, against <chance> after <move>")
def _(it, move, side, *rest):
    own, best = ({"none": 0, "a sure win": 100}.get(text) or int(re.sub(r"\D", "", text) or 0) for text in rest[:2])
    return (move, side, rest[2]) == (it.move, it.side, it.step["better"]) and best - own >= 9


@claim("<move> is (?:a mistake|not the best): a search puts <side>'s chance at <chance>")
def _(it, move, side, chance):
    # A chance of a half or more is from a search of both moves, and not from the game.
    is_true = is_near(chance, it.chance("after")) or it.chance("after") >= 0.5
    return (move, side) == (it.move, it.side) and it.step["before"]["winner"] == side and is_true


# Answers and better moves


@claim("<n> of <side>'s <n> answers would lose")
def _(it, losing, side, count):
    return (side, int(losing), int(count)) == (it.other, it.losing_answers(), len(it.answers()))


@claim("(?:each of <side>'s <n> answers|<side>'s only answer) wins")
def _(it, side, count, alone):
    return (side or alone, int(count or 1), 0) == (it.other, len(it.answers()), it.losing_answers())


@claim("<side> answers <move>, and wins with best play")
def _(it, side, answer):
    return side == it.other and answer in it.answers() and it.winner(it.move, answer) == side


@claim("<side>'s best answer is <move>")
def _(it, side, answer):
    return side == it.other and answer in it.answers() and answer == it.step["refutation"][0]


@claim("<move> (wins|is better|is a better try)(?:: (.*))?")
def _(it, move, praise, why):
    named = it.step["better_try" if "try" in praise else "better"]
    holds = move == named and move in it.referee.legal(it.history) and (praise != "wins" or it.winner(move) == it.side)
    return holds and (not why or it.about(move).check(why))


# What a move does


@claim("the chain (?:goes too far, and should (stop on)|stops too soon, and should go on to) <move>")
def _(it, too_far, square):
    better = it.step["better"] or it.step["better_try"]
    short, long = (better, it.move) if too_far else (it.move, better)
    return better.endswith(square) and long.startswith(f"{short}-")


@claim("it spends a safe move: <side> cannot stop <move>, so that could wait")
def _(it, side, hop):
    return side == it.other and it.move.startswith(hop) and is_safe(it.board, it.side, hop)


@claim("it (makes|keeps) (?:a safe move|safe moves)(?: for later)?, <list>, which <side> cannot stop")
def _(it, verb, moves, side):
    there = it.new(it.side) if verb == "makes" else jumps(it.reached, it.side)
    safe = all(is_safe(it.reached, it.side, move) for move in re.findall(MOVE, moves))
    return side == it.other and among(moves, there) and safe


@claim("it lands on <move>, where <side> can capture it with <list>")
def _(it, square, side, moves):
    capturing = [move for move, captures in jumps(it.reached, side).items() if square in captures]
    return side == it.other and it.move.endswith(square) and among(moves, capturing)


@claim("it opens a landing on <move>, so <side> can play <list>")
def _(it, square, side, moves):
    landing = [move for move in it.new(side) if move.endswith(square)]
    return side == it.other and square in jumps(it.board, it.side)[it.move] and among(moves, landing)


@claim("it strands <side>'s stones? on <list>, with nothing left to jump")
def _(it, side, squares):
    had_jump = {move.split("-")[0] for move in jumps(it.board, side)}
    alone = [square for square in had_jump if not any(it.reached.get(beside(square, step)) for step in STEPS)]
    return among(squares, [square for square in alone if it.reached[square] == side])


@claim("it (gives up|takes away) <side>'s (?:own )?moves? <list>")
def _(it, verb, side, moves):
    return side == (it.side if verb == "gives up" else it.other) and among(moves, it.gone(side))


@claim("it gains <side> the moves? <list>")
def _(it, side, moves):
    return side == it.side and among(moves, it.new(side))


@claim("it leaves <side> no move")
def _(it, side):
    return side == it.other and not it.answers()


@claim("it leaves <side> <n> moves?(?: and <side> <n>)?")
def _(it, other, answers, side, own):
    has_own = not side or (side, int(own)) == (it.side, len(jumps(it.reached, side)))
    return (other, int(answers)) == (it.other, len(it.answers())) and has_own
