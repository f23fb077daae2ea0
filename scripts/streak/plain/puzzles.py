"""Puzzles, one after another."""

from __future__ import annotations

from .. import words
from ..engine import Engine
from ..puzzles import Attempt, NoPuzzleError, Score, Source
from .console import LETTERS, Console, diagram, say, tell

HELP = "Type a move, or one of: board, hint, why, next, quit."


def run(console: Console, engine: Engine, source: Source) -> None:
    score, solved = Score(), None
    try:
        while not console.leaving:
            attempt = Attempt(engine, source.following(engine, solved))
            _solve(console, attempt)
            solved = score.count(attempt)
    except NoPuzzleError as reason:
        say(str(reason))
    say(f"{score.text()}.")


def _solve(console: Console, attempt: Attempt) -> None:
    skipped: list[bool] = []

    def show() -> None:
        say(diagram(attempt.position.board))

    def play(text: str) -> None:
        tell(attempt.play(attempt.engine.read_move(attempt.line, text)))
        if attempt.refutation:
            say("Type why to step through that, or try another move.")
        elif not attempt.position.winner:
            say(f"{attempt.colour.other} {words.deed(attempt.defend())}")
            show()

    def why() -> None:
        console.step_through(attempt.refutation)
        say("Back to the puzzle.")
        show()

    commands = {
        "board": show,
        "help": lambda: say(HELP),
        "hint": lambda: say(f"Hint: {attempt.hint()}"),
        "why": why,
        "next": lambda: skipped.append(True),
    }
    say(f"{attempt.title}. Your stones are {LETTERS[attempt.colour]}. {HELP}")
    show()
    while not (skipped or console.leaving or attempt.position.winner):
        say(f"{attempt.task()} Legal: {' '.join(map(str, attempt.position.legal))}")
        console.obey(commands, play)
    if attempt.position.winner:
        say(attempt.task())
