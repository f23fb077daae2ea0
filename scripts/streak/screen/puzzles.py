"""The pages on which puzzles are found and solved."""

from __future__ import annotations

from functools import partial

from .. import words
from ..engine import Engine, Line, Position
from ..notation import Move
from ..puzzles import Attempt, NoPuzzleError, Posed, Score, Source
from .canvas import BOLD, Area, Canvas
from .job import Job
from .keys import Key, Press
from .moving import MovingPage
from .page import Button, Desk, Page, WaitingPage
from .panel import draw_sides
from .variation import VariationPage


class PuzzlePage(Page):
    """Shows the current attempt, or else that the next puzzle is being sought."""

    def __init__(self, desk: Desk, engine: Engine, source: Source) -> None:
        self.desk, self.engine, self.source, self.score = desk, engine, source, Score()
        self.seek(None)

    def seek(self, last: Attempt | None) -> None:
        following = partial(self.source.following, solved=self.score.count(last))
        self.job: Job[Posed] | None = Job(self.engine.program, following, self.desk.wake)
        self.shown: Page = WaitingPage(self.desk, "Looking for a puzzle...")

    def close(self) -> None:
        if self.job:
            self.job.cancel()

    def advance(self) -> float | None:
        if self.job and self.job.done:
            job, self.job = self.job, None
            try:
                self.shown = _AttemptPage(self, Attempt(self.engine, job.result()))
            except NoPuzzleError as reason:
                self.shown = WaitingPage(self.desk, f"{reason} {f'{self.score.text()}.' * bool(self.score.results)}")
        return self.shown.advance()

    def draw(self, canvas: Canvas) -> None:
        self.shown.draw(canvas)

    def press(self, key: Press) -> None:
        self.shown.press(key)


class _AttemptPage(MovingPage):
    text_rows = 4

    def __init__(self, owner: PuzzlePage, attempt: Attempt) -> None:
        super().__init__(owner.desk, owner.engine)
        self.owner, self.attempt = owner, attempt
        self.start("")

    @property
    def line(self) -> Line:
        return self.attempt.line

    @property
    def position(self) -> Position:
        return self.attempt.position

    @property
    def players_turn(self) -> bool:
        return self.attempt.players_turn

    @property
    def takes_input(self) -> bool:
        return not self.position.winner

    def play(self, move: Move) -> None:
        before = self.position
        self.news = self.attempt.play(move)
        if self.attempt.refutation:
            self.offer_moves()
        else:
            self.show_move(before, move, own=True)

    def advance(self) -> float | None:
        self.replay.advance()
        defence_is_due = not (self.players_turn or self.position.winner)
        if defence_is_due and not (self.replay.picture or self.replay.seconds_left):
            before, move, defence_is_due = self.position, self.attempt.defend(), False
            self.show_move(before, move, own=False)
            self.news += f" {str(before.board.turn).capitalize()} {words.deed(move)}."
        return self.replay.seconds_left if self.replay.picture or defence_is_due else None

    def buttons(self) -> list[Button]:
        following, leaving = partial(self.owner.seek, self.attempt), self.desk.leaving_word
        if self.position.winner:
            return [Button("Next puzzle", following, ("n", Key.ENTER)), Button(leaving, self.desk.back, ("q",))]
        why = [Button("Why", self.why)] if self.attempt.refutation else []
        return [*why, Button("Hint", self.hint), Button("Next puzzle", following), Button(leaving, self.desk.back)]

    def why(self) -> None:
        assert self.attempt.refutation
        self.desk.open(VariationPage(self.desk, self.attempt.refutation, self.text_rows))

    def hint(self) -> None:
        if self.players_turn:
            move = self.attempt.hint()
            self.news = f"Hint: {move}."
            self.point_out(move)

    def prompt(self) -> str:
        if self.attempt.refutation:
            return self.move_prompt("Why shows how it goes on. Or try another move.")
        return self.move_prompt(self.attempt.task()) if self.players_turn or self.position.winner else ""

    def draw_panel(self, canvas: Canvas, area: Area) -> None:
        area = canvas.paragraph(canvas.paragraph(area, "Puzzle", BOLD), self.attempt.title)
        area = canvas.paragraph(area, self.owner.score.text(self.attempt)).below(1)
        names = {self.attempt.colour: "You", self.attempt.colour.other: "Engine"}
        draw_sides(canvas, area, self.desk.theme, self.position, names)
