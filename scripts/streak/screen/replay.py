"""Shows a move hop by hop."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import replace

from ..engine import Board
from ..notation import Move, Square
from .board import Picture, trail

HOP_SECONDS = 0.22


class Replay:
    """The pictures between two positions. None is skipped, however slow the machine."""

    def __init__(self) -> None:
        self._pictures: list[Picture] = []
        self._due = 0.0

    @property
    def picture(self) -> Picture | None:
        return self._pictures[0] if self._pictures else None

    @property
    def seconds_left(self) -> float:
        """Until the next picture. The position that follows the last one gets its moment too."""
        return max(0.0, self._due - time.monotonic())

    def start(self, before: Board, move: Move, taken: Sequence[Square], *, first_stop: int) -> None:
        stops = range(first_stop + 1, len(move.stops))
        self._pictures = [_part_way(before, Move(move.stops[:count]), taken[: count - 1]) for count in stops]
        self._due = time.monotonic() + HOP_SECONDS

    def advance(self) -> None:
        if self._pictures and not self.seconds_left:
            del self._pictures[0]
            self._due = time.monotonic() + HOP_SECONDS

    def skip(self) -> None:
        self._pictures = []


def _part_way(before: Board, part: Move, taken: Sequence[Square]) -> Picture:
    stones = {square: stone for square, stone in before.stones.items() if square not in (part.start, *taken)}
    return Picture(replace(before, stones=stones | {part.end: before.turn}), trail(part, taken))
