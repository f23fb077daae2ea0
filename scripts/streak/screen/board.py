"""Draws the board. It brings its own background, so it looks the same on light and dark terminals."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import partial

from ..engine import Board
from ..notation import Colour, Move, Square, file_letter
from .canvas import EIGHTHS, Area, Canvas, Style, Theme
from .layout import LARGE, MEDIUM, Layout


class Mark(Enum):
    # A stone that has a move.
    MOVABLE = auto()
    SELECTED = auto()
    # A click here plays a move.
    TARGET = auto()
    # Where the last move began, landed or ended.
    TRAIL = auto()
    TAKEN = auto()


WOOD = (137, 94)
PAPERS = {Mark.MOVABLE: 180, Mark.SELECTED: 214, Mark.TARGET: 34, Mark.TRAIL: 67, Mark.TAKEN: 167}
INKS = {Colour.DARK: 16, Colour.LIGHT: 231, None: 16}
LETTERS = {Colour.DARK: "X", Colour.LIGHT: "O"}
# Without colour, these stand on either side of a marked square.
SIDES = {Mark.SELECTED: "<>", Mark.TARGET: "**", Mark.TRAIL: "()"}
# The top of a round stone: how many eighths of its first row each column fills.
DOMES = {LARGE: (1, 4, 5, 4, 1), MEDIUM: (4, 5, 4)}


@dataclass(frozen=True)
class Picture:
    board: Board
    marks: Mapping[Square, Mark] = field(default_factory=dict)
    cursor: Square | None = None


def trail(move: Move, taken: Sequence[Square]) -> dict[Square, Mark]:
    return dict.fromkeys(move.stops, Mark.TRAIL) | dict.fromkeys(taken, Mark.TAKEN)


def glyph(theme: Theme, stone: Colour) -> str:
    # Without colour a filled circle would look dark on some terminals and light on others.
    return "●" if theme.colour and theme.unicode else LETTERS[stone]


def draw_sample(canvas: Canvas, x: int, y: int, theme: Theme, stone: Colour) -> int:
    """A stone in a line of text. Returns the column after it."""
    style = Style(INKS[stone], WOOD[0], bold=True) if theme.colour else Style()
    return canvas.put(x, y, f" {glyph(theme, stone)} ", style)


def draw_board(
    canvas: Canvas, layout: Layout, theme: Theme, picture: Picture, clicked: Callable[[Square], None] | None = None
) -> None:
    size = picture.board.size
    for square in itertools.starmap(Square, itertools.product(range(size.width), range(size.height))):
        area = layout.place(square)
        _draw_square(canvas, layout, theme, picture, square)
        if clicked:
            canvas.on_click(area, partial(clicked, square))
        x, y = _middle(area)
        if square.file == 0:
            canvas.put(area.left - 3, y, f"{square.rank + 1:2}")
        if square.rank == 0:
            canvas.put(x, area.top + area.height, file_letter(square.file))


def _middle(area: Area) -> tuple[int, int]:
    return area.left + area.width // 2, area.top + (area.height - 1) // 2


def _draw_square(canvas: Canvas, layout: Layout, theme: Theme, picture: Picture, square: Square) -> None:
    area, stone, mark = layout.place(square), picture.board.stones.get(square), picture.marks.get(square)
    x, y = _middle(area)
    if theme.colour:
        style = Style(INKS[stone], PAPERS[mark] if mark else WOOD[sum(square) % 2])
    else:
        style = Style(bold=mark is not None, reverse=mark in (Mark.SELECTED, Mark.TARGET))
    for row in range(area.top, area.top + area.height):
        canvas.put(area.left, row, " " * area.width, style)
    reach = 1
    if stone and theme.colour and theme.unicode and layout.cell in DOMES:
        reach = area.width // 2
        _draw_round_stone(canvas, area, DOMES[layout.cell], style)
    elif stone:
        canvas.put(x, y, glyph(theme, stone), style._replace(bold=style.bold or theme.colour))
    else:
        canvas.put(x, y, _empty_glyph(theme, mark), style)
    sides = "[]" if square == picture.cursor else SIDES.get(mark, "") if mark and not theme.colour else ""
    for column, side in zip((x - reach, x + reach), sides):
        canvas.put(column, y, side, style._replace(bold=True))


def _draw_round_stone(canvas: Canvas, area: Area, dome: tuple[int, ...], style: Style) -> None:
    # Blocks only grow from below, so the rest of the stone is background. That has no seams in any font.
    swapped, bottom = Style(style.paper, style.ink), area.top + area.height - 1
    for x, eighths in enumerate(dome, area.left + 1):
        canvas.put(x, area.top, EIGHTHS[eighths], style)
        for y in range(area.top + 1, bottom):
            canvas.put(x, y, " ", swapped)
        canvas.put(x, bottom, EIGHTHS[8 - eighths], swapped)


def _empty_glyph(theme: Theme, mark: Mark | None) -> str:
    if mark is Mark.TARGET:
        return "*"
    if mark is Mark.TAKEN:
        return theme.choose("\N{MULTIPLICATION SIGN}", "+")
    return theme.choose("·", ".")
