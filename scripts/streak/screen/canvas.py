"""What the terminal can show, and one frame: a grid of styled characters, and the places that take a click."""

from __future__ import annotations

import itertools
import os
import sys
import textwrap
from collections.abc import Callable
from typing import NamedTuple

# In an ASCII locale Python turns on its UTF-8 mode, and sets LC_CTYPE to one of these for itself.
COERCED_LOCALES = ("C.UTF-8", "C.utf8", "UTF-8")
EIGHTHS = " ▁▂▃▄▅▆▇█"


class Theme(NamedTuple):
    colour: bool
    unicode: bool

    @staticmethod
    def detect() -> Theme:
        setting = os.environ.get
        ctype = setting("LC_CTYPE", "")
        if sys.flags.utf8_mode and ctype in COERCED_LOCALES:
            ctype = ""
        locale = setting("LC_ALL") or ctype or setting("LANG", "")
        return Theme(
            colour=not (setting("NO_COLOR") or setting("TERM", "").startswith("vt")),
            unicode="utf8" in locale.lower().replace("-", ""),
        )

    def choose(self, unicode: str, ascii_only: str) -> str:
        return unicode if self.unicode else ascii_only


class Style(NamedTuple):
    """Colours are from the palette of 256. None is the terminal's own, which suits any background."""

    ink: int | None = None
    paper: int | None = None
    bold: bool = False
    reverse: bool = False

    def escape(self) -> str:
        ink = "" if self.ink is None else f";38;5;{self.ink}"
        paper = "" if self.paper is None else f";48;5;{self.paper}"
        return f"\x1b[0{';1' * self.bold}{';7' * self.reverse}{ink}{paper}m"


PLAIN = Style()
BOLD = Style(bold=True)
REVERSE = Style(reverse=True)


class Area(NamedTuple):
    left: int
    top: int
    width: int
    height: int = 1

    def holds(self, x: int, y: int) -> bool:
        return 0 <= x - self.left < self.width and 0 <= y - self.top < self.height

    def below(self, rows: int) -> Area:
        """What is left after the first `rows` rows."""
        return Area(self.left, self.top + rows, self.width, max(0, self.height - rows))


def wrap(text: str, width: int, hanging: str = "") -> list[str]:
    # Never at a hyphen, which would cut a move in two.
    return textwrap.wrap(text, max(width, len(hanging) + 1), subsequent_indent=hanging, break_on_hyphens=False)


def whole_sentences(text: str, width: int, rows: int) -> list[str]:
    """The lines of as many sentences as fit, or else of as much of the first."""
    while len(lines := wrap(text, width)) > rows and ". " in text:
        text = text.rpartition(". ")[0] + "."
    return lines[:rows]


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self._cells = [[(" ", PLAIN)] * width for _ in range(height)]
        self._actions: list[tuple[Area, Callable[[], None]]] = []

    def put(self, x: int, y: int, text: str, style: Style = PLAIN) -> int:
        """Writes what fits, and returns the column after the text."""
        if 0 <= y < self.height:
            for column, character in zip(range(x, self.width), text):
                self._cells[y][column] = (character, style)
        return x + len(text)

    def paragraph(self, area: Area, text: str, style: Style = PLAIN) -> Area:
        """Wraps the text in the area, and returns the room below it."""
        lines = wrap(text, area.width)[: area.height]
        for row, line in enumerate(lines, area.top):
            self.put(area.left, row, line, style)
        return area.below(len(lines))

    def on_click(self, area: Area, action: Callable[[], None]) -> None:
        self._actions.append((area, action))

    def click(self, x: int, y: int) -> None:
        for area, action in self._actions:
            if area.holds(x, y):
                action()
                return

    def rows(self) -> list[str]:
        """Each row as a terminal takes it."""
        return [
            "".join(
                style.escape() + "".join(character for character, _ in run)
                for style, run in itertools.groupby(row, key=lambda cell: cell[1])
            )
            for row in self._cells
        ]
