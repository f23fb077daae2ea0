"""A reviewed game, and a line of play to step through. Both faces of the game show them."""

from __future__ import annotations

from collections.abc import Sequence

from konane_client import Explanation, Review, Verdict

from . import words
from .engine import Engine, Line, Position, Record
from .errors import printable
from .notation import Colour, Move


class Variation:
    """Moves that were not played, of which the first `shown` are on the board."""

    def __init__(self, engine: Engine, before: Line, moves: Sequence[Move]) -> None:
        self.engine, self.before, self.moves = engine, before, tuple(moves)
        self.go_to(1)

    @staticmethod
    def refuting(engine: Engine, before: Line, explanation: Explanation) -> Variation:
        return Variation(engine, before, [*map(Move.parse, [explanation.move, *explanation.refutation])])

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
        self.losing_index = review.losing_ply - 1 if review.losing_ply else None
        # The player's own, unless only the other side has any.
        advice = [ply - 1 for ply in review.advice]
        self.moments = [index for index in advice if self.is_players(index)] or advice
        faults = [index for index in self.moments if self.alternative(index)]
        first = [index for index in faults if index == self.losing_index] or faults or self.moments or [0]
        self.go_to(first[0])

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
    def viewer(self) -> Colour:
        """The side whose chances are shown."""
        return self.record.player or Colour.DARK

    def is_players(self, index: int) -> bool:
        return self.record.player in (None, Colour(self.review.moves[index].side))

    def alternative(self, index: int) -> Move | None:
        step = self.review.moves[index]
        better = step.better or step.better_try
        return Move.parse(better) if better else None

    def refutation(self) -> Variation | None:
        return Variation.refuting(self.engine, self.line, self.step) if self.step.refutation else None

    def chance(self, verdict: Verdict) -> float:
        return verdict.dark_win_probability if self.viewer is Colour.DARK else 1 - verdict.dark_win_probability

    def headline(self) -> str:
        remark = ", which lost the game" if self.index == self.losing_index else ", a mistake" * self.step.mistake
        return f"{self.index // 2 + 1}. {self._name(self.index)} {words.deed(self.moves[self.index])}{remark}."

    def summary(self) -> str:
        steps, losing = self.review.moves, self.losing_index
        if losing is not None:
            return f"{self._name(losing)} lost the game with move {losing // 2 + 1}, {self.moves[losing]}."
        if steps[-1].opponent_moves_after:
            chance, viewer = self.chance(steps[-1].after), "you" if self.record.player else "dark"
            return f"The game stops early, with {viewer} {'ahead' if chance > 0.5 else 'behind'}."
        winner = steps[0].before.winner
        if not (winner and all(step.after.winner == winner for step in steps)):
            return "No single move lost this game."
        was_easy = any(step.better_try for step in steps) and Colour(winner) is not self.record.player
        name = "You" if Colour(winner) is self.record.player else winner.capitalize()
        return f"{name} never let the win slip{', but could have been tested more' * was_easy}."

    def _name(self, index: int) -> str:
        side = Colour(self.review.moves[index].side)
        return "You" if side is self.record.player else str(side).capitalize()
