"""What is remembered between runs: a standing on each ladder, and the unfinished games."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from .notation import Colour, Move, Size

DEEPEST = 255
HIGHEST_LEVEL = 20
LARGEST_SEED = 2**64 - 1


class Ladder(NamedTuple):
    """Each board size and colour has its own."""

    size: Size
    colour: Colour

    def __str__(self) -> str:
        return f"{self.size} {self.colour}"


class Mode(Enum):
    STREAK = "streak"
    PRACTICE = "practice"
    TWO_PLAYERS = "two players"


class Seat(NamedTuple):
    """Where an unfinished game waits. Each mode has its own, so that no other game displaces a ladder's."""

    ladder: Ladder
    mode: Mode

    def __str__(self) -> str:
        return f"{self.ladder} practice" if self.mode is Mode.PRACTICE else str(self.ladder)


@dataclass(frozen=True)
class Standing:
    streak: int = 0
    best: int = 0

    @property
    def next_depth(self) -> int:
        return self.streak + 1

    def after(self, *, won: bool) -> Standing:
        streak = self.streak + 1 if won else 0
        return Standing(streak, max(self.best, streak))

    def __str__(self) -> str:
        return f"streak {self.streak}, best {self.best}, next depth {self.next_depth}"


@dataclass(frozen=True)
class Game:
    # The time when it began and a few random digits. It names the game's record.
    name: str
    ladder: Ladder
    # None for the engine at a level, or at full strength.
    depth: int | None
    seed: int
    practice: bool
    moves: tuple[Move, ...] = ()
    # The engine's `Level`, in place of a depth.
    level: int | None = None
    # Dark's and light's, if two people play.
    names: tuple[str, str] | None = None

    @property
    def strength(self) -> str:
        if self.level:
            return f"level {self.level}"
        return "full strength" if self.depth is None else f"depth {self.depth}"


@dataclass
class State:
    standings: dict[Ladder, Standing] = field(default_factory=dict)
    games: dict[Seat, Game] = field(default_factory=dict)
    # For records.
    player: str | None = None

    def standing(self, ladder: Ladder) -> Standing:
        return self.standings.get(ladder, Standing())
