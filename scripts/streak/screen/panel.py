"""The figures and the list of moves beside the board."""

from __future__ import annotations

from collections.abc import Sequence

from ..notation import Move
from ..session import Session
from .board import draw_sample
from .canvas import BOLD, PLAIN, REVERSE, Area, Canvas
from .theme import Theme

NUMBER_WIDTH, WIDEST_MOVE = 5, 12


def draw_panel(canvas: Canvas, area: Area, theme: Theme, session: Session, cut_at: int | None) -> None:
    game, standing = session.game, session.standing
    title = f"{theme.choose('Kōnane', 'Konane')} {game.ladder.size}{', practice' * game.practice}"
    area = canvas.paragraph(area, title, BOLD)
    area = canvas.paragraph(area, f"Streak {standing.streak}   Best {standing.best}")
    reached = "" if cut_at is None else f", reached {cut_at}"
    area = canvas.paragraph(area, f"Engine at {game.level}{reached}").below(1)
    for name, side in (("You", session.colour), ("Engine", session.colour.other)):
        count = session.position.move_counts[side]
        x = draw_sample(canvas, area.left, area.top, theme, side)
        style = BOLD if side is session.position.board.turn and not session.result else PLAIN
        canvas.put(x, area.top, f" {name:6} {count:2} move{'s' * (count != 1)}", style)
        area = area.below(1)
    draw_moves(canvas, area.below(1), game.moves)


def draw_moves(canvas: Canvas, area: Area, moves: Sequence[Move], current: int | None = None) -> None:
    """As many rows as fit, up to the `current` move or else the last."""
    rows = (len(moves) + 1) // 2
    first = max(0, (rows if current is None else current // 2 + 1) - area.height)
    width = min((area.width - NUMBER_WIDTH + 1) // 2, WIDEST_MOVE)
    for index in range(2 * first, min(len(moves), 2 * (first + area.height))):
        move, y = moves[index], area.top + index // 2 - first
        text = str(move) if len(str(move)) < width else f"{move.start}-{move.end}"
        canvas.put(area.left, y, f"{index // 2 + 1:3}.")
        canvas.put(area.left + NUMBER_WIDTH + index % 2 * width, y, text, REVERSE if index == current else PLAIN)
