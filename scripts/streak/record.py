"""A finished game as a game record, which `konane review` and `load` read."""

from __future__ import annotations

import textwrap
import time

from .notation import Colour
from .state import Game

FORMAT = 1


def write_record(game: Game, winner: Colour, *, resigned: bool) -> str:
    names = {game.ladder.colour: "Player", game.ladder.colour.other: f"konane, {game.level}"}
    result = "1-0" if winner is Colour.DARK else "0-1"
    tags = {
        "Format": FORMAT,
        "Event": "Practice" if game.practice else "Streak",
        "Date": time.strftime("%Y.%m.%d"),
        "Dark": names[Colour.DARK],
        "Light": names[Colour.LIGHT],
        "Result": result,
        "Size": game.ladder.size,
        "DarkCorner": "bottom-left",
        "Opening": "standard",
        "Seed": game.seed,
        "Termination": "resignation" if resigned else "normal",
    }
    words = [f"{ply // 2 + 1}. {move}" if ply % 2 == 0 else str(move) for ply, move in enumerate(game.moves)]
    moves = textwrap.fill(" ".join([*words, result]), 80, break_on_hyphens=False)
    return "".join(f'[{tag} "{value}"]\n' for tag, value in tags.items()) + f"\n{moves}\n\n"
