"""A review, one move at a time."""

from __future__ import annotations

from ..engine import Engine, Record
from ..lesson import Lesson
from .console import Console, diagram, say, tell


def run(console: Console, engine: Engine, record: Record) -> None:
    review = engine.review(record)
    if not review.moves:
        say("There is no move to review.")
        return
    lesson = Lesson(engine, record, review)
    commands = {
        "next": lambda: lesson.go_to(lesson.index + 1),
        "prev": lambda: lesson.go_to(lesson.index - 1),
        **({"advice": lesson.next_moment} if lesson.moments else {}),
        "why": lambda: console.step_through(lesson.refutation()),
    }
    say(lesson.summary())
    while not console.leaving:
        say(diagram(lesson.board))
        say(lesson.headline())
        tell(lesson.text)
        say(f"Type {', '.join(commands)} or quit.")
        # Each command is followed by the board and the list of commands.
        console.obey(commands | dict.fromkeys(("board", "help"), lambda: None))
