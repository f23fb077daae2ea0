"""The coach: steps through a game or a refutation on the board, says why, and offers a retry."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from konane_client import RefusedError

from ..engine import Engine, Record
from ..errors import FatalError, printable
from ..lesson import Lesson, Variation
from .board import Mark, Picture, draw_board, trail
from .canvas import BOLD, EIGHTHS, Area, Canvas, whole_sentences
from .keys import Key, Press
from .layout import Layout
from .page import Button, Desk, Job, Page, SentencePage, WaitingPage, draw_buttons, press_button, stepping_buttons
from .panel import draw_moves

TEXT_ROWS = 6
CHART_LABELS = ("won ", "    ", "lost")


class Retry(NamedTuple):
    # Plays on after so many plies.
    start: Callable[[int], None]
    most_plies: int


def review_page(desk: Desk, engine: Engine, record: Record, retry: Retry | None = None) -> Page:
    def show() -> Page:
        try:
            review = job.result()
        except (RefusedError, FatalError) as error:
            return SentencePage(desk, f"The review failed: {error}")
        if not review.moves:
            return SentencePage(desk, printable(review.summary))
        return CoachPage(desk, Lesson(engine, record, review), retry)

    job = Job(engine.program, partial(Engine.review, record=record), desk.wake)
    return WaitingPage(desk, "The coach is going through the game...", job, show)


class CoachPage(Page):
    def __init__(self, desk: Desk, lesson: Lesson, retry: Retry | None) -> None:
        self.desk, self.lesson, self.retry = desk, lesson, retry

    def press(self, key: Press) -> None:
        if key in (Key.HOME, Key.END):
            self.lesson.go_to(0 if key is Key.HOME else len(self.lesson.moves))
        press_button(self.buttons(), key)

    def buttons(self) -> list[Button]:
        lesson = self.lesson
        buttons = stepping_buttons(lambda step: lesson.go_to(lesson.index + step))
        if lesson.moments:
            buttons.append(Button("Advice", lesson.next_moment, ("a", "m", Key.TAB)))
        if lesson.step.refutation:
            buttons.append(Button("Why", self.show_refutation, ("w",)))
        # The engine would only play its move again, so a retry starts just after it.
        plies = lesson.index + (not lesson.is_players)
        if self.retry and plies <= self.retry.most_plies:
            buttons.append(Button("Try it", partial(self.retry.start, plies), ("t",)))
        return [*buttons, self.desk.leaving_button(Key.ESCAPE)]

    def show_refutation(self) -> None:
        if variation := self.lesson.refutation():
            self.desk.open(VariationPage(self.desk, variation, TEXT_ROWS))

    def draw(self, canvas: Canvas) -> None:
        lesson = self.lesson
        layout, better = Layout.fit(canvas, lesson.board.size, TEXT_ROWS), lesson.alternative
        marks = dict.fromkeys(lesson.moves[lesson.index].stops, Mark.TRAIL)
        marks |= dict.fromkeys(better.stops if better else (), Mark.TARGET)
        draw_board(canvas, layout, self.desk.theme, Picture(lesson.board, marks))
        draw_buttons(canvas, layout.buttons, self.buttons())
        panel = canvas.paragraph(canvas.paragraph(layout.panel, "The coach", BOLD), printable(lesson.review.summary))
        draw_moves(canvas, self.draw_chart(canvas, panel.below(1)), lesson.moves, lesson.index, lesson.skipped)
        shown = "in green" if self.desk.theme.colour else "starred"
        text = canvas.paragraph(layout.text, lesson.headline() + f" Better: {better}, {shown}." * bool(better), BOLD)
        for y, line in enumerate(whole_sentences(lesson.text, text.width, text.height), text.top):
            canvas.put(text.left, y, line)

    def draw_chart(self, canvas: Canvas, area: Area) -> Area:
        """One bar for the chance after each move, with a flag under some. Returns the room below."""
        lesson, levels, rows = self.lesson, self.desk.theme.choose(EIGHTHS, " _#"), len(CHART_LABELS)
        chances = lesson.chances()
        flags = {index: "?" for index, step in enumerate(lesson.review.moves) if step.mistake} | {lesson.index: "^"}
        steps, left = len(levels) - 1, area.left + len(CHART_LABELS[0]) + 1
        columns = min(len(chances), area.left + area.width - left)
        for row, label in enumerate(CHART_LABELS):
            canvas.put(area.left, area.top + row, label)
        for column in range(columns):
            # A long game has several moves to a column, and the last of them stands for all.
            moves = range(column * len(chances) // columns, (column + 1) * len(chances) // columns)
            height = max(1, round(chances[moves[-1]] * rows * steps))
            for row in range(rows):
                level = min(steps, max(0, height - row * steps))
                canvas.put(left + column, area.top + rows - 1 - row, levels[level])
            for move, flag in flags.items():
                if move in moves:
                    canvas.put(left + column, area.top + rows, flag, BOLD)
            canvas.on_click(Area(left + column, area.top, 1, rows + 1), partial(lesson.go_to, moves[-1]))
        return area.below(rows + 1)


class VariationPage(Page):
    def __init__(self, desk: Desk, variation: Variation, text_rows: int) -> None:
        """With the `text_rows` of the page below it, the board stays where it is."""
        self.desk, self.variation, self.text_rows = desk, variation, text_rows
        variation.go_to(1)
        self.buttons = [
            *stepping_buttons(lambda step: variation.go_to(variation.shown + step)),
            Button("Back", desk.back, ("q", "w", Key.ESCAPE)),
        ]

    def press(self, key: Press) -> None:
        if key in (Key.HOME, Key.END):
            self.variation.go_to(0 if key is Key.HOME else len(self.variation.moves))
        press_button(self.buttons, key)

    def draw(self, canvas: Canvas) -> None:
        variation, position = self.variation, self.variation.position
        layout = Layout.fit(canvas, position.board.size, self.text_rows)
        marks = trail(variation.last_move, position.taken) if variation.last_move else {}
        draw_board(canvas, layout, self.desk.theme, Picture(position.board, marks))
        panel = canvas.paragraph(layout.panel, "The refutation", BOLD).below(1)
        draw_moves(canvas, panel, variation.moves, variation.shown - 1)
        canvas.paragraph(layout.text, variation.caption(), BOLD)
        draw_buttons(canvas, layout.buttons, self.buttons)
