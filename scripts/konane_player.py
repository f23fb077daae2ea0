"""The engine as a player for the `konane.py` that courses hand out. It needs `konane_client.py` beside it."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from konane_client import DiedError, Engine

# The rows from the top, of `B`, `W` and `.`.
Board = Sequence[Sequence[str]]


class EnginePlayer:
    """It keeps its own tally of wins, as the courses' `Player` does, so it needs no base class."""

    def __init__(
        self,
        *flags: str,
        time_ms: int = 1000,
        depth: int = 0,
        name: str = "konane",
        program: str | None = None,
        rules: Callable[..., Sequence[Sequence[float]]] | None = None,
    ) -> None:
        """`flags` and `program` are `Engine`'s. `rules` is the `generateMoves` of a course with its own opening."""
        self.name, self.side, self.wins, self.losses = name, "B", 0, 0
        self._flags, self._program, self._time_ms, self._depth, self._rules = flags, program, time_ms, depth, rules
        # Now, since a host may take an error in `getMove` for a resignation, and may time the first move.
        self._engine = self._start()

    def initialize(self, side: str) -> None:
        self.side = side

    def getMove(self, board: Board) -> list[int]:  # noqa: N802
        """`[r1, c1, r2, c2]`, counted from 0 at the top left. A removal is `[r, c, r, c]`, and no move is `[]`."""
        try:
            return self._choose(board)
        except DiedError:
            self._engine.close()
            self._engine = self._start()
            return self._choose(board)

    def close(self) -> None:
        self._engine.close()

    def won(self) -> None:
        self.wins += 1

    def lost(self) -> None:
        self.losses += 1

    def reset(self) -> None:
        self.wins = self.losses = 0

    def score(self) -> int:
        return self.wins - self.losses

    def results(self) -> str:
        return f"{self.name} Wins:{self.wins} Losses:{self.losses}"

    def _start(self) -> Engine:
        engine = Engine(*self._flags, program=self._program)
        engine.set_limits(depth=self._depth, time_ms=self._time_ms)
        return engine

    def _choose(self, board: Board) -> list[int]:
        with self._engine.lock:
            self._engine.set_board(f"{'/'.join(''.join(row) for row in board)} {self.side}")
            legal = {move: _ends(move, len(board)) for move in self._engine.state().legal}
            offered = self._offered(board, list(legal.values()))
            allowed = {move for move, ends in legal.items() if ends in offered}
            if 0 < len(allowed) < len(legal):
                return next(legal[line.move] for line in self._engine.analyze("all") if line.move in allowed)
            move = self._engine.hint()
            return legal[move] if move else []

    def _offered(self, board: Board, legal: list[list[int]]) -> list[list[int]]:
        """The moves that the host would list."""
        if self._rules:
            # Hosts that were written for Python 2 may give halves of the size as floats.
            return [list(map(int, move)) for move in self._rules(board, self.side)]
        if not any("." in row for row in board):
            # On an odd board all four corners are dark, but the courses open only on the main diagonal.
            return [move for move in legal if move[0] == move[1]]
        return legal


def _ends(move: str, height: int) -> list[int]:
    stops = [(height - int(square[1:]), ord(square[0]) - ord("a")) for square in move.split("-")]
    return [*stops[0], *stops[-1]]
