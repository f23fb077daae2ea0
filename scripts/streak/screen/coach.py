"""The coach: steps through the finished game on the board, and offers a retry."""

from __future__ import annotations

from collections.abc import Callable

from .. import words
from ..notation import Colour
from ..review import Review, Reviewer, ReviewError, Step, Verdict
from ..session import Session
from .board import Mark, Picture, draw_board
from .canvas import BOLD, Area, Canvas, wrap
from .chart import draw_chart
from .job import Job
from .keys import Key, Press
from .layout import Layout
from .page import Button, Desk, Page, draw_buttons, press_button
from .panel import draw_moves


class CoachPage(Page):
    def __init__(self, desk: Desk, session: Session, retry: Callable[[int], None]) -> None:
        assert session.result
        self.desk, self.session, self.retry = desk, session, retry
        reviewer = Reviewer(session.engine.program, session.result.record)
        self.job: Job[Review] | None = Job(reviewer.run, reviewer.abandon, desk.wake)
        self.review: Review | None = None
        self.status = "The coach is going through the game..."
        # The board shows the position before this move.
        self.index = 0
        self.board = session.position.board

    def close(self) -> None:
        if self.job:
            self.job.cancel()

    def advance(self) -> None:
        if not (self.job and self.job.done):
            return
        job, self.job = self.job, None
        try:
            review = job.result()
        except ReviewError as error:
            self.status = f"The review failed: {error}"
            return
        if review.steps:
            self.review = review
            self.go_to(review.losing_index or 0)
        else:
            self.status = "There is no move to review."

    def go_to(self, index: int) -> None:
        game = self.session.game
        self.index = max(0, min(index, len(game.moves) - 1))
        self.board = self.session.engine.position(game.ladder.size, game.moves[: self.index]).board

    def press(self, key: Press) -> None:
        if self.review and key in (Key.HOME, Key.END):
            self.go_to(0 if key is Key.HOME else len(self.review.steps))
        press_button(self.buttons(), key)

    def buttons(self) -> list[Button]:
        back = Button("Back", self.desk.back, ("q", Key.ESCAPE))
        if not self.review:
            return [back]
        steps = list(enumerate(self.review.steps))
        buttons = [
            Button("Prev", lambda: self.go_to(self.index - 1), ("<", Key.LEFT, Key.UP)),
            Button("Next", lambda: self.go_to(self.index + 1), (">", " ", Key.RIGHT, Key.DOWN, Key.ENTER)),
        ]
        if mistakes := [index for index, step in steps if step.mistake]:
            following = next((index for index in mistakes if index > self.index), mistakes[0])
            buttons.append(Button("Mistakes", lambda: self.go_to(following), ("m", Key.TAB)))
        # The engine would only play its move again, so a retry starts just after it.
        plies = self.index if self.board.turn is self.session.colour else self.index + 1
        if plies < len(steps) or (self.session.result and self.session.result.resigned):
            buttons.append(Button("Try from here", lambda: self.retry(plies), ("t",)))
        return [*buttons, back]

    def draw(self, canvas: Canvas) -> None:
        layout, theme = Layout.fit(canvas, self.board.size), self.desk.theme
        draw_buttons(canvas, layout.buttons, self.buttons())
        panel = canvas.paragraph(layout.panel, "The coach", BOLD)
        if not self.review:
            draw_board(canvas, layout, theme, Picture(self.board))
            canvas.paragraph(layout.text, self.status, BOLD)
            return
        step = self.review.steps[self.index]
        marks = dict.fromkeys(step.move.stops, Mark.TRAIL)
        if step.better:
            marks |= dict.fromkeys(step.better.stops, Mark.TARGET)
        draw_board(canvas, layout, theme, Picture(self.board, marks))
        self.draw_course(canvas, canvas.paragraph(panel, self.summary(self.review)), self.review)
        headline = self.headline(self.review, step)
        verdicts = f"Before: {self.describe(step.before)}. After: {self.describe(step.after)}."
        spare = layout.text.height - sum(len(wrap(text, layout.text.width)) for text in (headline, verdicts))
        canvas.paragraph(canvas.paragraph(layout.text.below(max(0, spare)), headline, BOLD), verdicts)

    def draw_course(self, canvas: Canvas, area: Area, review: Review) -> None:
        chances = [step.after.chance(self.session.colour) for step in review.steps]
        flags = {index: "?" for index, step in enumerate(review.steps) if step.mistake} | {self.index: "^"}
        area = draw_chart(canvas, area.below(1), self.desk.theme, chances, flags, self.go_to)
        draw_moves(canvas, area, self.session.game.moves, self.index)

    def name(self, side: Colour) -> str:
        return "You" if side is self.session.colour else str(side).capitalize()

    def summary(self, review: Review) -> str:
        if review.losing_index is not None:
            step = review.steps[review.losing_index]
            return f"{self.name(step.side)} lost the game with move {review.losing_index // 2 + 1}, {step.move}."
        winner = review.steps[0].before.winner
        if winner and all(step.after.winner is winner for step in review.steps):
            return f"{self.name(winner)} had a forced win all along."
        return "No single move lost this game."

    def headline(self, review: Review, step: Step) -> str:
        remark = ", which lost the game" if self.index == review.losing_index else ", a mistake" * step.mistake
        shown = "in green" if self.desk.theme.colour else "starred"
        better = f" Better: {step.better}, {shown}." if step.better else ""
        return f"{self.index // 2 + 1}. {self.name(step.side)} {words.deed(step.move)}{remark}.{better}"

    def describe(self, verdict: Verdict) -> str:
        colour = self.session.colour
        if verdict.winner is None:
            return f"your chance is {verdict.chance(colour):.0%}"
        return f"you {'win' if verdict.winner is colour else 'lose'} with best play"
