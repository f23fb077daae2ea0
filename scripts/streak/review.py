"""Runs `konane review` on a finished game, and reads its verdicts."""

from __future__ import annotations

import json
import subprocess
from dataclasses import dataclass
from typing import Any

from konane_client import launch

from .errors import excerpt
from .notation import Colour, Move

VERSION = 1


class ReviewError(Exception):
    """There is no review. The message says why."""


@dataclass(frozen=True)
class Verdict:
    # None unless it is proven.
    winner: Colour | None
    dark_chance: float

    def chance(self, side: Colour) -> float:
        return self.dark_chance if side is Colour.DARK else 1 - self.dark_chance


@dataclass(frozen=True)
class Step:
    side: Colour
    move: Move
    before: Verdict
    after: Verdict
    better: Move | None
    mistake: bool


@dataclass(frozen=True)
class Review:
    steps: tuple[Step, ...]
    # Which of the steps lost the game, if one did.
    losing_index: int | None


class Reviewer:
    """One thread calls `run`, and any may `abandon` it."""

    def __init__(self, program: str, record: str) -> None:
        self._record = record
        self._process = launch(program, "review", "--json", "-", stderr=subprocess.PIPE)

    def run(self) -> Review:
        output, complaint = self._process.communicate(self._record.encode())
        if self._process.returncode:
            raise ReviewError(excerpt(complaint.decode(errors="replace").strip(), 200) or "the engine died")
        try:
            return _review(json.loads(output))
        except (ValueError, LookupError, TypeError) as error:
            raise ReviewError(f"its answer cannot be read ({excerpt(str(error))})") from error

    def abandon(self) -> None:
        self._process.kill()


def _review(fields: dict[str, Any]) -> Review:
    if fields["version"] != VERSION:
        raise ValueError(f"it is not in format {VERSION}")
    steps = tuple(
        Step(
            Colour.parse(move["side"]),
            Move.parse(move["move"]),
            _verdict(move["before"]),
            _verdict(move["after"]),
            Move.parse(move["better"]) if move["better"] else None,
            bool(move["mistake"]),
        )
        for move in fields["moves"]
    )
    plies, losing_ply = [move["ply"] for move in fields["moves"]], fields["losing_ply"]
    return Review(steps, None if losing_ply is None else plies.index(losing_ply))


def _verdict(fields: dict[str, Any]) -> Verdict:
    return Verdict(Colour.parse(fields["winner"]) if fields["winner"] else None, float(fields["dark_win_probability"]))
