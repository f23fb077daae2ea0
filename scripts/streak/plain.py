"""The game as plain lines, for pipes, screen readers and simple terminals."""

from __future__ import annotations

import difflib
import shlex
import sys
import textwrap
from collections.abc import Iterator

from konane_client import RefusedError

from . import words
from .engine import Board
from .errors import excerpt, printable
from .lines import Line
from .notation import Colour, Square, file_letter
from .session import OvertakenError, Result, Session
from .store import Store

LETTERS = {Colour.DARK: "x", Colour.LIGHT: "o", None: "."}
COMMANDS = ("board", "help", "hint", "undo", "resign", "quit")
SYNONYMS = {"?": "help", "q": "quit", "exit": "quit", "legal": "board", "moves": "board"}


def say(text: str) -> None:
    # Whole lines, flushed, so that a program on the other end of a pipe can answer each prompt.
    print(text, flush=True)


def warn(store: Store) -> None:
    for warning in store.take_warnings():
        print(warning, file=sys.stderr, flush=True)


def diagram(board: Board) -> str:
    files = range(board.size.width)
    rows = [
        f"{rank + 1:2} " + " ".join(LETTERS[board.stones.get(Square(file, rank))] for file in files)
        for rank in reversed(range(board.size.height))
    ]
    return "\n".join([*rows, "   " + " ".join(map(file_letter, files))])


class PlainGame:
    def __init__(self, session: Session, lines: Iterator[Line], *, number_errors: bool) -> None:
        self.session, self.lines, self.number_errors = session, lines, number_errors
        self.leaving = False

    def run(self) -> None:
        """Plays until the game or the input ends."""
        session = self.session
        self.greet()
        while not (session.result or self.leaving):
            try:
                if session.players_turn:
                    self.players_turn()
                else:
                    self.engines_turn()
            except OvertakenError as news:
                say(str(news))
                if news.ended:
                    say(str(session.standing))
                    return
            warn(session.store)
        if session.result:
            self.conclude(session.result)
        elif session.begun:
            say(words.SAVED)

    def greet(self) -> None:
        session, game = self.session, self.session.game
        warn(session.store)
        say(f"Konane on {game.ladder.size}. You are {session.colour} ({LETTERS[session.colour]}). Type help for help.")
        practice = "practice, " if game.practice else ""
        say(f"{practice}streak {session.standing.streak}, best {session.standing.best}, engine at {game.level}")
        self.mention_top()
        if game.moves:
            say(f"Resuming after {' '.join(map(str, game.moves))}")

    def mention_top(self) -> None:
        if words.nears_top(self.session.game.ladder, self.session.standing):
            say(f"{words.TOP_NOTICE} For a longer one, try --size {words.NEXT_SIZE}.")

    def conclude(self, result: Result) -> None:
        session = self.session
        say(diagram(session.position.board))
        say(words.outcome(session, result))
        self.mention_top()
        command = shlex.join([session.engine.program, "review", str(result.path)])
        say(f"To go through the game: {printable(command)}")
        say(str(session.standing))

    def engines_turn(self) -> None:
        session = self.session
        choice = session.engine.reply(session.game)
        session.play(choice.move)
        say(f"{session.colour.other} plays {choice.move}")
        if choice.cut_at is not None:
            say(f"Its time ran out at depth {choice.cut_at} of {session.game.depth}.")

    def players_turn(self) -> None:
        """Prompts until the moves change or the player leaves."""
        session, moves = self.session, self.session.game.moves
        say(diagram(session.position.board))
        while session.game.moves == moves and not (session.result or self.leaving):
            say(f"{words.task(session.position)} Legal: {' '.join(map(str, session.position.legal))}")
            if line := self.read():
                try:
                    self.obey(line)
                except RefusedError as reason:
                    say(f"{reason} (line {line.number})" if self.number_errors else str(reason))

    def read(self) -> Line | None:
        line = next(self.lines, None)
        self.leaving = line is None
        return line

    def obey(self, line: Line) -> None:
        if line.fault:
            raise RefusedError(line.fault)
        session, text = self.session, line.text.lower()
        command = SYNONYMS.get(text, text)
        if command == "board":
            say(diagram(session.position.board))
        elif command == "help":
            for sentence in (*words.RULES, *words.TIPS):
                say(textwrap.fill(sentence, 79, initial_indent="- ", subsequent_indent="  "))
            say(f"Type a move, such as d4 or a3-a5, or one of: {', '.join(COMMANDS)}.")
        elif command == "hint":
            if self.agrees_to_practice("A hint"):
                session.make_practice()
                say(f"Hint: {session.engine.best(session.game).move}")
        elif command == "undo":
            if not session.can_undo:
                raise RefusedError("you have no move to take back")
            if self.agrees_to_practice("Undo"):
                session.undo()
        elif command == "resign":
            session.resign()
        elif command == "quit":
            self.leaving = True
        elif text.isalpha() and len(text) < 20 and (near := difflib.get_close_matches(text, COMMANDS, 1)):
            raise RefusedError(f"'{excerpt(text)}' is not a move or a command: did you mean {near[0]}?")
        else:
            move = session.engine.read_move(session.game, text.removeprefix("play ").removeprefix("remove "))
            session.play(move)
            say(f"you play {move}")

    def agrees_to_practice(self, aid: str) -> bool:
        if self.session.game.practice:
            return True
        say(f"{aid} {words.PRACTICE_QUESTION} (yes/no)")
        answer = self.read()
        agreed = answer is not None and answer.text.lower() in ("y", "yes")
        say("This is now a practice game." if agreed else "The game still counts.")
        return agreed
