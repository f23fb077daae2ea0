"""Choosing one of the legal moves by pointing at squares."""

from __future__ import annotations

from ..notation import Move, Size, Square
from .board import Mark
from .keys import Key

STEPS = {Key.LEFT: (-1, 0), Key.RIGHT: (1, 0), Key.UP: (0, 1), Key.DOWN: (0, -1)}


class Picker:
    def __init__(self, size: Size) -> None:
        self.size = size
        self.legal: tuple[Move, ...] = ()
        self.selected: Square | None = None
        # Hidden until the keyboard is used.
        self.cursor: Square | None = None

    def offer(self, legal: tuple[Move, ...]) -> None:
        self.legal, self.selected = legal, None

    @property
    def targets(self) -> dict[Square, Move]:
        """The moves that one more click would play."""
        return {move.end: move for move in self.legal if move.is_removal or move.start == self.selected}

    @property
    def movable(self) -> list[Square]:
        return sorted({move.start for move in self.legal})

    def marks(self) -> dict[Square, Mark]:
        selection = {self.selected: Mark.SELECTED} if self.selected else {}
        return dict.fromkeys(self.movable, Mark.MOVABLE) | selection | dict.fromkeys(self.targets, Mark.TARGET)

    def point(self, square: Square) -> Move | None:
        """The move that ends on the square. Failing that, it selects the stone there, or else nothing."""
        if move := self.targets.get(square):
            return move
        self.selected = square if square in self.movable else None
        return None

    def step(self, key: Key) -> None:
        if self.cursor is None:
            self.cursor = self.selected or Square((self.size.width - 1) // 2, (self.size.height - 1) // 2)
            return
        files, ranks = STEPS[key]
        file, rank = self.cursor.file + files, self.cursor.rank + ranks
        if 0 <= file < self.size.width and 0 <= rank < self.size.height:
            self.cursor = Square(file, rank)

    def cycle(self) -> None:
        """Puts the cursor on the next square where Enter would make progress."""
        if squares := sorted(self.targets) or self.movable:
            self.cursor = next((square for square in squares if self.cursor and square > self.cursor), squares[0])
