"""The coach: a review one move at a time, and puzzles one after another."""

from __future__ import annotations

from .. import words
from ..engine import Engine, Record
from ..errors import printable
from ..lesson import Lesson
from ..puzzles import Attempt, NoPuzzleError, Series
from .console import LETTERS, Console, diagram, say, show_hint, tell

HELP = "Type a move, or one of: board, hint, why, next, quit."


def review_game(console: Console, engine: Engine, record: Record) -> None:
    review = engine.review(record)
    say(printable(review.summary))
    if not review.moves:
        return
    lesson = Lesson(engine, record, review)
    commands = {
        "next": lambda: lesson.go_to(lesson.index + 1),
        "prev": lambda: lesson.go_to(lesson.index - 1),
        **({"advice": lesson.next_moment} if lesson.moments else {}),
        "why": lambda: console.step_through(lesson.refutation()),
    }
    while not console.leaving:
        say(diagram(lesson.board))
        say(lesson.headline())
        tell(lesson.text)
        say(f"Type {', '.join(commands)} or quit.")
        # Each command is followed by the board and the list of commands.
        console.obey(commands | dict.fromkeys(("board", "help"), lambda: None))


def solve_puzzles(console: Console, engine: Engine, series: Series) -> None:
    try:
        while not console.leaving:
            _solve(console, series.begin(engine, series.following(engine)))
    except NoPuzzleError as reason:
        say(str(reason))
    say(f"{series.score()}.")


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
        "hint": lambda: show_hint(attempt.hint()),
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
