"""Printing, and reading the player's commands and moves."""

from __future__ import annotations

import difflib
import sys
import textwrap
from collections.abc import Callable, Iterator, Mapping

from konane_client import RefusedError

from ..engine import Board, Choice
from ..errors import excerpt
from ..lesson import Variation
from ..lines import Line
from ..notation import Colour, Square, file_letter
from ..store import Store

LETTERS = {Colour.DARK: "x", Colour.LIGHT: "o", None: "."}
SYNONYMS = {"?": "help", "q": "quit", "exit": "quit", "legal": "board", "moves": "board", "n": "next"}
WIDTH = 79

Commands = Mapping[str, Callable[[], object]]


def say(text: str) -> None:
    # Whole lines, flushed, so that a program on the other end of a pipe can answer each prompt.
    print(text, flush=True)


def tell(sentences: str) -> None:
    # Never at a hyphen, which would cut a move in two.
    say(textwrap.fill(sentences, WIDTH, break_on_hyphens=False))


def show_hint(choice: Choice) -> None:
    say(f"Hint: {choice.move}")
    tell(choice.reasons)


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


class Console:
    def __init__(self, lines: Iterator[Line], *, number_errors: bool) -> None:
        self.lines, self.number_errors = lines, number_errors
        self.leaving = False

    def read(self) -> Line | None:
        line = next(self.lines, None)
        self.leaving = line is None
        return line

    def quit(self) -> None:
        self.leaving = True

    def agrees(self, question: str) -> bool:
        say(f"{question} (yes/no)")
        answer = line.text.lower() if (line := self.read()) else ""
        if SYNONYMS.get(answer, answer) == "quit":
            self.quit()
        return answer in ("y", "yes")

    def obey(self, commands: Commands, play: Callable[[str], None] | None = None) -> None:
        """Reads one line, and carries out its command or else passes it to `play`. A refusal is printed."""
        if not (line := self.read()):
            return
        commands, text = {**commands, "quit": self.quit}, line.text.lower()
        try:
            if line.fault:
                raise RefusedError(line.fault)
            if command := commands.get(SYNONYMS.get(text, text)):
                command()
            elif text.isalpha() and len(text) < 20 and (near := difflib.get_close_matches(text, commands, 1)):
                raise RefusedError(f"'{excerpt(text)}' is not a move or a command: did you mean {near[0]}?")
            elif play:
                play(text.removeprefix("play ").removeprefix("remove "))
            else:
                raise RefusedError(f"'{excerpt(text)}' is not one of: {', '.join(commands)}")
        except RefusedError as reason:
            say(f"{reason} (line {line.number})" if self.number_errors else str(reason))

    def step_through(self, variation: Variation | None) -> None:
        if not variation:
            raise RefusedError("there is no refutation to show")
        done: list[bool] = []
        while not (done or self.leaving):
            say(diagram(variation.position.board))
            say(variation.caption())
            if variation.shown == len(variation.moves):
                break
            say("Type next, prev or back.")
            self.obey(
                {
                    "next": lambda: variation.go_to(variation.shown + 1),
                    "prev": lambda: variation.go_to(variation.shown - 1),
                    "back": lambda: done.append(True),
                }
            )
        variation.go_to(1)
