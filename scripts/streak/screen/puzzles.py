"""The pages on which puzzles are found and solved."""

from __future__ import annotations

from .. import words
from ..engine import Engine
from ..notation import Move
from ..puzzles import Attempt, NoPuzzleError, Series
from .canvas import BOLD, Area, Canvas
from .coach import VariationPage
from .keys import Key
from .moving import MovingPage
from .page import Button, Desk, Job, Page, SentencePage, WaitingPage
from .panel import draw_sides


def next_page(desk: Desk, engine: Engine, series: Series) -> Page:
    def show() -> Page:
        try:
            return _AttemptPage(desk, series, series.begin(engine, job.result()))
        except NoPuzzleError as reason:
            return SentencePage(desk, f"{reason} {f'{series.score()}.' * bool(series.results)}")

    job = Job(engine.program, series.following, desk.wake)
    return WaitingPage(desk, "Looking for a puzzle...", job, show)


class _AttemptPage(MovingPage):
    text_rows = 4

    def __init__(self, desk: Desk, series: Series, attempt: Attempt) -> None:
        super().__init__(desk, attempt)
        self.series, self.attempt = series, attempt
        self.start("")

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
        defence_is_due = not (self.attempt.players_turn or self.position.winner)
        if defence_is_due and not (self.replay.picture or self.replay.seconds_left):
            before, move, defence_is_due = self.position, self.attempt.defend(), False
            self.show_move(before, move, own=False)
            self.news += f" {str(before.board.turn).capitalize()} {words.deed(move)}."
        return self.replay.seconds_left if self.replay.picture or defence_is_due else None

    def buttons(self) -> list[Button]:
        following, leaving = self.next_puzzle, self.leaving_button()
        if self.position.winner:
            return [Button("Next puzzle", following, ("n", Key.ENTER)), leaving]
        why = [Button("Why", self.why)] if self.attempt.refutation else []
        return [*why, Button("Hint", self.hint), Button("Next puzzle", following), leaving]

    def next_puzzle(self) -> None:
        self.desk.pages[-1] = next_page(self.desk, self.attempt.engine, self.series)

    def why(self) -> None:
        assert self.attempt.refutation
        self.desk.open(VariationPage(self.desk, self.attempt.refutation, self.text_rows))

    def hint(self) -> None:
        if self.attempt.players_turn:
            choice = self.attempt.hint()
            self.news = f"Hint: {choice.reasons}"
            self.point_out(choice.move)

    def prompt(self) -> str:
        if self.attempt.refutation:
            return self.move_prompt("Why shows how it goes on. Or try another move.")
        return self.move_prompt(self.attempt.task()) if self.attempt.players_turn or self.position.winner else ""

    def draw_panel(self, canvas: Canvas, area: Area) -> None:
        area = canvas.paragraph(canvas.paragraph(area, "Puzzle", BOLD), self.attempt.title)
        area = canvas.paragraph(area, self.series.score()).below(1)
        names = {self.attempt.colour: "You", self.attempt.colour.other: "Engine"}
        draw_sides(canvas, area, self.desk.theme, self.position, names)
