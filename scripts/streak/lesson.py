"""A reviewed game, and a line of play to step through. Both faces of the game show them."""

from __future__ import annotations

from konane_client import Explanation, Review

from . import words
from .engine import Engine, Line, Position, Record
from .errors import printable
from .notation import Colour, Move


class Variation:
    """A move that fails and its refutation, of which the first `shown` moves are on the board."""

    def __init__(self, engine: Engine, before: Line, explanation: Explanation) -> None:
        self.engine, self.before = engine, before
        self.moves = tuple(map(Move.parse, [explanation.move, *explanation.refutation]))
        self.go_to(1)

    def go_to(self, shown: int) -> None:
        self.shown = max(0, min(shown, len(self.moves)))
        self.position: Position = self.engine.position(self.before.then(*self.moves[: self.shown]))

    @property
    def last_move(self) -> Move | None:
        return self.moves[self.shown - 1] if self.shown else None

    def caption(self) -> str:
        turn = self.position.board.turn
        if not self.last_move:
            return f"The line starts here, with {turn} to move."
        played = f"{self.shown} of {len(self.moves)}: {turn.other} {words.deed(self.last_move)}."
        if self.position.winner:
            return f"{played} {str(turn).capitalize()} has no move, and loses."
        return played if self.position.is_opening else f"{played} {words.move_counts(self.position)}"


class Lesson:
    """A game with at least one move. The board shows the position before the move at `index`."""

    def __init__(self, engine: Engine, record: Record, review: Review) -> None:
        self.engine, self.record, self.review = engine, record, review
        self.moves = tuple(Move.parse(step.move) for step in review.moves)
        self.moments = [ply - 1 for ply in review.advice]
        self.go_to((review.focus or 1) - 1)

    def go_to(self, index: int) -> None:
        self.index = max(0, min(index, len(self.moves) - 1))
        self.line = Line(self.record.text, self.moves[: self.index])
        self.board = self.engine.position(self.line).board

    def next_moment(self) -> None:
        self.go_to(next((index for index in self.moments if index > self.index), self.moments[0]))

    @property
    def step(self) -> Explanation:
        return self.review.moves[self.index]

    @property
    def text(self) -> str:
        return printable(self.step.text)

    @property
    def is_players(self) -> bool:
        return self.record.player in (None, Colour(self.step.side))

    @property
    def alternative(self) -> Move | None:
        better = self.step.better or self.step.better_try
        return Move.parse(better) if better else None

    def refutation(self) -> Variation | None:
        return Variation(self.engine, self.line, self.step) if self.step.refutation else None

    def chances(self) -> list[float]:
        """The player's after each move, or else dark's."""
        for_dark = [step.after.dark_win_probability for step in self.review.moves]
        return [1 - chance for chance in for_dark] if self.record.player is Colour.LIGHT else for_dark

    @property
    def skipped(self) -> int:
        """As in a record, a game that light starts leaves out dark's half of move 1."""
        return int(Colour(self.review.moves[0].side) is Colour.LIGHT)

    def headline(self) -> str:
        step = self.step
        name = "You" if Colour(step.side) is self.record.player else step.side.capitalize()
        remark = ", which lost the game" if step.ply == self.review.losing_ply else ", a mistake" * step.mistake
        return f"{(self.index + self.skipped) // 2 + 1}. {name} {words.deed(self.moves[self.index])}{remark}."
