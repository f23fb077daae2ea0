"""The coach: steps through a game on the board, says why, and offers a retry."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from konane_client import RefusedError, Review

from ..engine import Engine, Record
from ..errors import FatalError
from ..lesson import Lesson
from .board import Mark, Picture, draw_board
from .canvas import BOLD, Area, Canvas, whole_sentences
from .chart import draw_chart
from .job import Job
from .keys import Key, Press
from .layout import Layout
from .page import Button, Desk, Page, WaitingPage, draw_buttons, press_button, stepping_buttons
from .panel import draw_moves
from .variation import VariationPage

TEXT_ROWS = 6


class Retry(NamedTuple):
    # Plays on after so many plies.
    start: Callable[[int], None]
    most_plies: int


class CoachPage(Page):
    def __init__(self, desk: Desk, engine: Engine, record: Record, retry: Retry | None = None) -> None:
        self.desk, self.engine, self.record, self.retry = desk, engine, record, retry
        self.job: Job[Review] | None = Job(engine.program, partial(Engine.review, record=record), desk.wake)
        self.lesson: Lesson | None = None
        self.waiting = WaitingPage(desk, "The coach is going through the game...")

    def close(self) -> None:
        if self.job:
            self.job.cancel()

    def advance(self) -> None:
        if not (self.job and self.job.done):
            return
        job, self.job = self.job, None
        try:
            review = job.result()
        except (RefusedError, FatalError) as error:
            self.waiting.text = f"The review failed: {error}"
            return
        self.lesson = Lesson(self.engine, self.record, review) if review.moves else None
        self.waiting.text = "There is no move to review."

    def press(self, key: Press) -> None:
        if not self.lesson:
            self.waiting.press(key)
        elif key in (Key.HOME, Key.END):
            self.lesson.go_to(0 if key is Key.HOME else len(self.lesson.moves))
        else:
            press_button(self.buttons(self.lesson), key)

    def buttons(self, lesson: Lesson) -> list[Button]:
        buttons = stepping_buttons(lambda step: lesson.go_to(lesson.index + step))
        if lesson.moments:
            buttons.append(Button("Advice", lesson.next_moment, ("a", "m", Key.TAB)))
        if lesson.step.refutation:
            buttons.append(Button("Why", partial(self.show_refutation, lesson), ("w",)))
        # The engine would only play its move again, so a retry starts just after it.
        plies = lesson.index + (not lesson.is_players(lesson.index))
        if self.retry and plies <= self.retry.most_plies:
            buttons.append(Button("Try it", partial(self.retry.start, plies), ("t",)))
        return [*buttons, Button(self.desk.leaving_word, self.desk.back, ("q", Key.ESCAPE))]

    def show_refutation(self, lesson: Lesson) -> None:
        if variation := lesson.refutation():
            self.desk.open(VariationPage(self.desk, variation, TEXT_ROWS))

    def draw(self, canvas: Canvas) -> None:
        if not (lesson := self.lesson):
            self.waiting.draw(canvas)
            return
        layout, better = Layout.fit(canvas, lesson.board.size, TEXT_ROWS), lesson.alternative(lesson.index)
        marks = dict.fromkeys(lesson.moves[lesson.index].stops, Mark.TRAIL)
        marks |= dict.fromkeys(better.stops if better else (), Mark.TARGET)
        draw_board(canvas, layout, self.desk.theme, Picture(lesson.board, marks))
        draw_buttons(canvas, layout.buttons, self.buttons(lesson))
        panel = canvas.paragraph(canvas.paragraph(layout.panel, "The coach", BOLD), lesson.summary())
        self.draw_course(canvas, panel, lesson)
        shown = "in green" if self.desk.theme.colour else "starred"
        text = canvas.paragraph(layout.text, lesson.headline() + f" Better: {better}, {shown}." * bool(better), BOLD)
        for y, line in enumerate(whole_sentences(lesson.text, text.width, text.height), text.top):
            canvas.put(text.left, y, line)

    def draw_course(self, canvas: Canvas, area: Area, lesson: Lesson) -> None:
        steps = lesson.review.moves
        chances = [lesson.chance(step.after) for step in steps]
        flags = {index: "?" for index, step in enumerate(steps) if step.mistake} | {lesson.index: "^"}
        area = draw_chart(canvas, area.below(1), self.desk.theme, chances, flags, lesson.go_to)
        draw_moves(canvas, area, lesson.moves, lesson.index)
