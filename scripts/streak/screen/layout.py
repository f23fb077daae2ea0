"""Shares the screen between the board, the panel beside it and the lines below."""

from __future__ import annotations

from typing import NamedTuple

from ..notation import Size, Square
from .canvas import Area, Canvas


class Cell(NamedTuple):
    """The characters that one square takes."""

    width: int
    height: int


LARGE, MEDIUM, SMALL = Cell(7, 3), Cell(5, 2), Cell(3, 1)
RANK_LABELS, GAP = 4, 2
NARROWEST_PANEL, WIDEST_PANEL = 20, 34
# The letters of the files, and the buttons.
FOOT = 2
FEWEST_TEXT_ROWS = 3
LEAST_COLUMNS, LEAST_ROWS, USUAL_ROWS = 60, 16, 24


class TooSmallError(Exception):
    """The message tells the player how large the terminal must be."""


class Layout(NamedTuple):
    cell: Cell
    board: Area
    panel: Area
    text: Area
    buttons: Area

    @staticmethod
    def fit(canvas: Canvas, size: Size, text_rows: int) -> Layout:
        """The layout with the largest squares that leave `text_rows`. The smallest make do with fewer."""
        for cell in (LARGE, MEDIUM, SMALL):
            width, height = size.width * cell.width, size.height * cell.height
            if cell == SMALL:
                text_rows = max(FEWEST_TEXT_ROWS, min(text_rows, canvas.height - height - FOOT))
            foot = FOOT + text_rows
            columns = max(RANK_LABELS + width + GAP + NARROWEST_PANEL, LEAST_COLUMNS)
            rows = max(height + foot, LEAST_ROWS)
            if columns <= canvas.width and rows <= canvas.height:
                break
        else:
            raise TooSmallError(
                f"The terminal is too small. {size} needs {columns} columns and {rows} rows, and it has "
                f"{canvas.width} and {canvas.height}. Enlarge it, or press q and run with --plain."
            )
        # In a tall terminal the text stays near the board.
        bottom = min(canvas.height, max(rows + 1, USUAL_ROWS))
        top = min(1, bottom - height - foot)
        left = RANK_LABELS + width + GAP
        return Layout(
            cell,
            board=Area(RANK_LABELS, top, width, height),
            panel=Area(left, top, min(canvas.width - left, WIDEST_PANEL), bottom - foot - top + 1),
            text=Area(1, bottom - 1 - text_rows, canvas.width - 2, text_rows),
            buttons=Area(1, bottom - 1, canvas.width - 2),
        )

    def place(self, square: Square) -> Area:
        board, cell = self.board, self.cell
        top = board.top + board.height - (square.rank + 1) * cell.height
        return Area(board.left + square.file * cell.width, top, cell.width, cell.height)
