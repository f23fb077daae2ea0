#!/usr/bin/env python3
"""A Kōnane engine to copy and improve. It speaks the five commands of the native protocol, and needs Python 3.9.

Try it with:  konane check 'protocol=native python3 starter_engine.py'

Start with `evaluate` and `search`. Only replies may go to stdout, so print anything else with `file=sys.stderr`.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from typing import NamedTuple

# The file and the rank, counted from 0 at a1, which is at the bottom left.
Square = tuple[int, int]
# The stone's square and then each landing. A removal has no landing.
Move = tuple[Square, ...]

DARK, LIGHT = 0, 1
LOSS = -1_000_000


class Position(NamedTuple):
    width: int
    height: int
    # A stone never leaves its colour of square, so its square tells whose it is.
    stones: frozenset[Square]
    turn: int


def full_board(width: int, height: int) -> Position:
    return Position(width, height, frozenset((x, y) for x in range(width) for y in range(height)), DARK)


def legal_moves(position: Position) -> Iterator[Move]:
    width, height, stones, turn = position
    gaps = width * height - len(stones)

    def is_empty(x: int, y: int) -> bool:
        return 0 <= x < width and 0 <= y < height and (x, y) not in stones

    for x, y in sorted(square for square in stones if sum(square) % 2 == turn):
        if gaps == 0:
            # Dark opens by removing a stone from a corner or from the centre.
            is_corner = x in (0, width - 1) and y in (0, height - 1)
            is_centre = abs(2 * x - (width - 1)) < 2 and abs(2 * y - (height - 1)) < 2
            if is_corner or is_centre:
                yield ((x, y),)
            continue
        for dx, dy in (1, 0), (-1, 0), (0, 1), (0, -1):
            if gaps == 1:
                # Light removes one next to the gap.
                if is_empty(x + dx, y + dy):
                    yield ((x, y),)
                continue
            # A stone jumps an enemy onto an empty square. It may go on, but only in the same direction.
            move: Move = ((x, y),)
            at_x, at_y = x, y
            while (at_x + dx, at_y + dy) in stones and is_empty(at_x + 2 * dx, at_y + 2 * dy):
                at_x, at_y = at_x + 2 * dx, at_y + 2 * dy
                move += ((at_x, at_y),)
                yield move


def after(position: Position, move: Move) -> Position:
    captured = {((x1 + x2) // 2, (y1 + y2) // 2) for (x1, y1), (x2, y2) in zip(move, move[1:])}
    landing = {move[-1]} if captured else set()
    return position._replace(stones=position.stones - captured - {move[0]} | landing, turn=1 - position.turn)


def evaluate(position: Position) -> int:
    """How good the position is for the side to move: here, how many more moves it has than the other."""
    own, other = (len(list(legal_moves(position._replace(turn=side)))) for side in (position.turn, 1 - position.turn))
    return own - other if own else LOSS


def search(position: Position, depth: int) -> int:
    """Negamax. Whoever has no move has lost."""
    if depth == 0:
        return evaluate(position)
    return max((-search(after(position, move), depth - 1) for move in legal_moves(position)), default=LOSS)


def move_text(move: Move) -> str:
    """`d4` for a removal, and `a3-a5-a7` for a jump."""
    return "-".join(f"{chr(ord('a') + x)}{y + 1}" for x, y in move)


class Engine:
    def __init__(self) -> None:
        self.position, self.depth = full_board(6, 6), 2

    def answer(self, command: str, argument: str) -> str:
        """The text of the reply. A `ValueError` refuses the command."""
        moves = {move_text(move): move for move in legal_moves(self.position)}
        if command == "newgame":
            width, _, height = (argument or "6").partition("x")
            self.position = full_board(int(width), int(height or width))
        elif command in ("remove", "play"):
            # A chain may be given by its ends alone.
            moves |= {move_text((move[0], move[-1])): move for move in moves.values() if len(move) > 2}
            if argument not in moves:
                raise ValueError("illegal move")
            self.position = after(self.position, moves[argument])
        elif command == "setdepth":
            self.depth = max(1, int(argument))
        elif command == "genmove":
            if not moves:
                return "resign"
            best = max(moves, key=lambda text: -search(after(self.position, moves[text]), self.depth - 1))
            self.position = after(self.position, moves[best])
            return best
        else:
            raise ValueError("unknown command")
        return ""


def main() -> None:
    engine = Engine()
    for line in filter(str.strip, sys.stdin):
        command, _, argument = line.strip().lower().partition(" ")
        try:
            reply = f"= {engine.answer(command, argument.strip())}"
        except ValueError as error:
            reply = f"? {error}"
        # An empty line ends each reply. Without the flush, the other program would never see it.
        print(reply.strip(), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
