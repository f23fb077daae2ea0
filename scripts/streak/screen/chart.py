"""The course of a game as a small bar chart of the player's chances."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from .canvas import BOLD, Area, Canvas
from .theme import EIGHTHS, Theme

ROWS = 3
LABELS = ("won ", "    ", "lost")


def draw_chart(
    canvas: Canvas,
    area: Area,
    theme: Theme,
    chances: Sequence[float],
    flags: dict[int, str],
    clicked: Callable[[int], None],
) -> Area:
    """One bar for the chance after each move, with a flag under some. Returns the room below."""
    levels = theme.choose(EIGHTHS, " _#")
    steps, left = len(levels) - 1, area.left + len(LABELS[0]) + 1
    columns = min(len(chances), area.left + area.width - left)
    for row, label in enumerate(LABELS):
        canvas.put(area.left, area.top + row, label)
    for column in range(columns):
        # A long game has several moves to a column, and the last of them stands for all.
        moves = range(column * len(chances) // columns, (column + 1) * len(chances) // columns)
        height = max(1, round(chances[moves[-1]] * ROWS * steps))
        for row in range(ROWS):
            level = min(steps, max(0, height - row * steps))
            canvas.put(left + column, area.top + ROWS - 1 - row, levels[level])
        for move, flag in flags.items():
            if move in moves:
                canvas.put(left + column, area.top + ROWS, flag, BOLD)
        canvas.on_click(Area(left + column, area.top, 1, ROWS + 1), partial(clicked, moves[-1]))
    return area.below(ROWS + 1)
