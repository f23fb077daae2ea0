"""Colours, names, sizes, squares and moves, as the screen, the options and the save file have them."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from .errors import excerpt, printable

LONGEST_SIDE = 25
LONGEST_NAME = 60
SQUARE = re.compile(r"([a-z])0*([1-9][0-9]?)")


class Colour(Enum):
    DARK = "dark"
    LIGHT = "light"

    @staticmethod
    def parse(text: str) -> Colour:
        name = text.strip().lower()
        if name in ("dark", "black", "b", "x"):
            return Colour.DARK
        if name in ("light", "white", "w", "o"):
            return Colour.LIGHT
        raise ValueError(f"'{excerpt(text)}' is not dark or light")

    @property
    def other(self) -> Colour:
        return Colour.LIGHT if self is Colour.DARK else Colour.DARK

    def __str__(self) -> str:
        return self.value


def parse_name(text: str) -> str:
    name = " ".join(printable(text).split())
    if not 1 <= len(name) <= LONGEST_NAME:
        raise ValueError(f"'{excerpt(text)}' is not a name of 1 to {LONGEST_NAME} characters")
    return name


class Square(NamedTuple):
    """Both counted from 0, so a1 is (0, 0)."""

    file: int
    rank: int

    def __str__(self) -> str:
        return f"{file_letter(self.file)}{self.rank + 1}"


def file_letter(file: int) -> str:
    return chr(ord("a") + file)


def squares_in(text: str) -> tuple[Square, ...]:
    """The squares that `text` names, whatever stands between them."""
    return tuple(Square(ord(file) - ord("a"), int(rank) - 1) for file, rank in SQUARE.findall(text.lower()))


class Size(NamedTuple):
    width: int
    height: int

    @staticmethod
    def parse(text: str) -> Size:
        found = re.fullmatch(r"\s*([0-9]{1,9})\s*(?:[xX\u00d7]\s*([0-9]{1,9})\s*)?", text)
        if found:
            size = Size(int(found[1]), int(found[2] or found[1]))
            if all(1 <= side <= LONGEST_SIDE for side in size):
                return size
        raise ValueError(f"'{excerpt(text)}' is not a size such as 8 or 13x20, with sides from 1 to {LONGEST_SIDE}")

    def __str__(self) -> str:
        return f"{self.width}x{self.height}"


@dataclass(frozen=True)
class Move:
    """Every square that the stone stands on in turn. A removal has just one."""

    stops: tuple[Square, ...]

    @staticmethod
    def parse(text: str) -> Move:
        """Reads a move as the engine prints it. What players type is for the engine to read."""
        move = Move(squares_in(text))
        if not move.stops or str(move) != text.lower():
            raise ValueError(f"'{excerpt(text)}' is not a move")
        return move

    @property
    def start(self) -> Square:
        return self.stops[0]

    @property
    def end(self) -> Square:
        return self.stops[-1]

    @property
    def is_removal(self) -> bool:
        return len(self.stops) == 1

    def __str__(self) -> str:
        return "-".join(map(str, self.stops))
