"""The figures and the list of moves beside the board."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ..engine import Position
from ..notation import Colour, Move
from ..session import Session
from .board import draw_sample
from .canvas import BOLD, PLAIN, REVERSE, Area, Canvas, Theme

NUMBER_WIDTH, WIDEST_MOVE = 5, 12
# All but the name in a side's row.
SIDE_WIDTH = 13


def draw_panel(canvas: Canvas, area: Area, theme: Theme, session: Session, cut_at: int | None) -> None:
    game, standing = session.game, session.standing
    title = f"{theme.choose('Kōnane', 'Konane')} {game.ladder.size}"
    if game.names:
        area, names = canvas.paragraph(area, title, BOLD), dict(zip(Colour, game.names))
    else:
        area = canvas.paragraph(area, title + ", practice" * game.practice, BOLD)
        area = canvas.paragraph(area, f"Streak {standing.streak}   Best {standing.best}")
        reached = "" if cut_at is None else f", reached {cut_at}"
        area = canvas.paragraph(area, f"Engine at {game.strength}{reached}")
        names = {session.colour: "You", session.colour.other: "Engine"}
    area = draw_sides(canvas, area.below(1), theme, session.position, names, over=bool(session.result))
    draw_moves(canvas, area.below(1), game.moves)


def draw_sides(
    canvas: Canvas, area: Area, theme: Theme, position: Position, names: Mapping[Colour, str], *, over: bool = False
) -> Area:
    """Each side's stone, name and number of jumps. Returns the room below."""
    width = min(max(map(len, names.values())), area.width - SIDE_WIDTH)
    for side, name in names.items():
        count = position.move_counts[side]
        # Until both stones are removed, nobody has any jumps to count.
        moves = "" if position.is_opening else f"{count:2} move{'s' * (count != 1)}"
        x = draw_sample(canvas, area.left, area.top, theme, side)
        style = BOLD if side is position.board.turn and not (over or position.winner) else PLAIN
        canvas.put(x, area.top, f" {name[:width]:{width}} {moves}", style)
        area = area.below(1)
    return area


def draw_moves(canvas: Canvas, area: Area, moves: Sequence[Move], current: int | None = None, skipped: int = 0) -> None:
    """As many rows as fit, up to the `current` move or else the last. `skipped` places come before the first."""
    rows = (skipped + len(moves) + 1) // 2
    first = max(0, (rows if current is None else (skipped + current) // 2 + 1) - area.height)
    width = min((area.width - NUMBER_WIDTH + 1) // 2, WIDEST_MOVE)
    for place in range(max(2 * first, skipped), min(skipped + len(moves), 2 * (first + area.height))):
        index = place - skipped
        move, y = moves[index], area.top + place // 2 - first
        text = str(move) if len(str(move)) < width else f"{move.start}-{move.end}"
        canvas.put(area.left, y, f"{place // 2 + 1:3}.")
        canvas.put(area.left + NUMBER_WIDTH + place % 2 * width, y, text, REVERSE if index == current else PLAIN)
