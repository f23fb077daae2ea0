"""What the coach says, and its puzzles, against the rules."""

import itertools
import json
import re
from functools import cache

import pytest

from claims import Subject
from konane_client import Engine, RefusedError
from rules import OTHER, after, jumps, mover_wins, read_fen
from support import ENGINE


class Truth:
    """Boards and jumps come from rules.py, and removals and winners from an engine that does no coaching."""

    def __init__(self, engine, size):
        engine.new_game(size)
        self.engine, self.start = engine, engine.state().fen
        self.ask = cache(self.ask)

    def ask(self, moves, command):
        self.engine.set_record(f'[FEN "{self.start}"] {" ".join(moves)}')
        return self.engine.ask(command)

    def board(self, moves):
        board = read_fen(self.start)[0]
        for move in moves:
            board = after(board, move)
        return board

    def legal(self, moves):
        if len(moves) < 2:
            return self.ask(tuple(moves), "legal").split()
        return list(jumps(self.board(moves), ("dark", "light")[len(moves) % 2]))

    def winner(self, moves):
        return self.ask(tuple(moves), "solve").split()[0]


@pytest.fixture
def engine():
    with Engine("--threads=1", program=ENGINE) as engine:
        yield engine


@pytest.fixture
def truth_on():
    with Engine("--threads=1", program=ENGINE) as engine:
        yield lambda size: Truth(engine, size)


def play(engine, size, levels, seed):
    engine.new_game(size)
    engine.set_option("Seed", seed)
    for level in itertools.cycle(levels):
        engine.set_option("Level", level)
        if not engine.genmove():
            return engine.state()
    return None


def check_step(truth, step, history):
    subject = Subject(truth, step, step["move"], history)
    subject.check(step["text"])
    for reason in step["reasons"]:
        subject.check(reason["text"])
    assert step["opponent_moves_after"] == len(subject.answers())
    line = [*history, step["move"]]
    for move in step["refutation"]:
        assert move in truth.legal(line)
        line.append(move)
    return line


def test_every_lost_game_gets_advice_and_every_claim_is_true(engine, truth_on):
    truth, kinds, judgements = truth_on(6), set(), set()
    games = (play(engine, 6, (1 + seed % 3, 3 + seed % 17), seed) for seed in itertools.count())
    for game in itertools.islice((game for game in games if game.winner == "light"), 100):
        review = json.loads(engine.ask("review"))
        advised = [review["moves"][ply - 1] for ply in review["advice"] if ply % 2]
        assert any(step["better"] or step["better_try"] or step["judgement"] == "good-try" for step in advised)
        for index, step in enumerate(review["moves"]):
            history = game.moves[:index]
            line = check_step(truth, step, history)
            if step["after"]["winner"] == OTHER[step["side"]]:
                # The refutation ends with the mover's turn, and no move.
                assert (len(line) - index) % 2 == 0
                assert not truth.legal(line)
            if step["puzzle"]:
                wins = [move for move in truth.legal(history) if truth.winner([*history, move]) == step["side"]]
                assert wins == [step["puzzle"]["solution"]]
            kinds |= {reason["kind"] for reason in step["reasons"]}
            judgements.add(step["judgement"])
            # Players hardly ever stop a chain too soon, so that is tried for them.
            if len(stops := step["move"].split("-")) > 2:
                engine.goto(index)
                short = json.loads(engine.ask(f"explain {stops[0]}-{stops[1]}"))
                check_step(truth, short, history)
                kinds |= {reason["kind"] for reason in short["reasons"]}
    assert judgements == {"forced", "good", "mistake", "good-try", "poor-try"}
    assert len(kinds) == 12


def test_estimates_on_a_larger_board_are_worded_truly(engine, truth_on):
    truth, game = truth_on(8), play(engine, 8, (3, 4), 1)
    steps = json.loads(engine.ask("review 2"))["moves"]
    for index, step in enumerate(steps):
        check_step(truth, step, game.moves[:index])
    assert any("a search puts" in step["text"] for step in steps)


def test_a_hint_wins_or_else_is_the_best_try_whatever_the_level(engine, truth_on):
    truth, game, lost = truth_on(6), play(engine, 6, (2, 2), 3), 0
    engine.set_limits(depth=1)
    for ply in range(len(game.moves)):
        engine.goto(ply)
        before, hint = engine.state(), json.loads(engine.ask("explain"))
        check_step(truth, hint, game.moves[:ply])
        assert truth.winner([*game.moves[:ply], hint["move"]]) == truth.winner(game.moves[:ply])
        if hint["practical_chance"] is not None:
            lost += 1
            assert hint["practical_chance"] == max(engine.explain(move).practical_chance for move in before.legal)
        assert engine.state() == before
    assert lost
    engine.goto(len(game.moves))
    with pytest.raises(RefusedError, match="over"):
        engine.explain()


@pytest.mark.parametrize("size", [6, 8])
def test_a_puzzle_has_one_win_and_comes_from_its_seed_alone(engine, size):
    found = {}
    for seed, grade in itertools.product(range(3), range(1, 6)):
        engine.new_game(size)
        engine.set_option("Seed", seed)
        puzzle = found[seed, grade] = engine.puzzle(grade)
        state = engine.state()
        assert (puzzle.grade, state.fen, state.moves) == (grade, puzzle.fen, [])
        assert [move for move in state.legal if not engine.explain(move).mistake] == [puzzle.solution]
        if grade == 1:
            board, side = read_fen(puzzle.fen)
            wins = [move for move in jumps(board, side) if not mover_wins(after(board, move), OTHER[side])]
            assert wins == [puzzle.solution]
    assert len(set(found.values())) == len(found)
    with Engine(f"--size={size}", "--seed=2", "--hash=1", "--style=classic", "--level=3", program=ENGINE) as other:
        assert other.puzzle(4) == found[2, 4]


def test_a_board_without_puzzles_says_so(engine):
    engine.new_game(2)
    with pytest.raises(RefusedError, match=re.escape("no puzzle: 500 games on 2x2 had none of grade 3")):
        engine.puzzle(3)
