"""The questions that the game puts to the engine.

Each question brings its whole game along, so an engine that dies can be replaced without anyone noticing.
"""

from __future__ import annotations

import threading
from collections.abc import Mapping
from dataclasses import dataclass

from .connection import Connection, DiedError, RefusedError
from .errors import FatalError, printable
from .notation import Board, Colour, Move, Size, squares_in
from .state import DEEPEST, Game

ATTEMPTS = 3
# Up to 6x6 every depth is within reach, so the ladder there is the same on any machine.
LARGEST_UNCAPPED_AREA = 36
TIME_CAP_MS = 3000
FULL_STRENGTH_MS = 1000


@dataclass(frozen=True)
class Position:
    board: Board
    moves: Mapping[Colour, tuple[Move, ...]]
    winner: Colour | None

    @property
    def legal(self) -> tuple[Move, ...]:
        return self.moves[self.board.turn]


@dataclass(frozen=True)
class Choice:
    move: Move
    # The depth reached, if the clock ended the search before its set depth.
    cut_at: int | None = None


class Engine:
    """An engine that restarts when it dies. One thread asks at a time, and any may `abandon` it."""

    def __init__(self, program: str) -> None:
        self.program = program
        self._connection: Connection | None = None
        self._loaded: tuple[Size, tuple[Move, ...]] | None = None
        self._abandoned = False
        self._starting = threading.Lock()

    def position(self, size: Size, moves: tuple[Move, ...]) -> Position:
        """The position after `moves`. Raises `RefusedError` if one is illegal."""
        fen, winner, *lists = self._ask(size, moves, "getboard", "winner", *(f"legal {side}" for side in Colour))
        legal = {side: tuple(map(Move.parse, text.split())) for side, text in zip(Colour, lists)}
        return Position(Board.parse(fen), legal, None if winner == "none" else Colour.parse(winner))

    def read_move(self, game: Game, typed: str) -> Move:
        """The legal move that a player typed, in any spelling. Raises `RefusedError` with the reason if not."""
        legal, _, _ = self._ask(game.ladder.size, game.moves, "legal", f"play {printable(typed)}", "undo")
        named = squares_in(typed.partition("#")[0])
        for move in map(Move.parse, legal.split()):
            if named and (move.start, move.end) == (named[0], named[-1]):
                return move
        raise RefusedError("write a move as its squares, such as d4 or a3-a5")

    def reply(self, game: Game) -> Choice:
        """The opponent's move."""
        size = game.ladder.size
        if game.depth is None:
            return self.best(game)
        depth = min(game.depth, DEEPEST)
        cap = TIME_CAP_MS if size.width * size.height > LARGEST_UNCAPPED_AREA else 0
        settings = _settings("classic", depth, cap, game.seed)
        *_, legal, move, search, _ = self._ask(size, game.moves, *settings, "legal", "genmove", "lastsearch", "undo")
        words = search.split()
        reached = int(words[words.index("depth") + 1])
        # A search also ends early when there is nothing more to learn: one move, or a forced result.
        settled = len(legal.split()) == 1 or words[words.index("score") + 1] != "cp"
        return Choice(Move.parse(move), None if settled or reached >= depth else reached)

    def best(self, game: Game) -> Choice:
        """The move of the engine at full strength."""
        settings = _settings("strong", 0, FULL_STRENGTH_MS, game.seed)
        *_, move, _ = self._ask(game.ladder.size, game.moves, *settings, "genmove", "undo")
        return Choice(Move.parse(move))

    def abandon(self) -> None:
        """Ends the engine for good, in mid-search too."""
        with self._starting:
            self._abandoned = True
            if self._connection:
                self._connection.kill()

    def close(self) -> None:
        with self._starting:
            if self._connection:
                self._connection.close()
            self._connection = self._loaded = None

    def _ask(self, size: Size, moves: tuple[Move, ...], *commands: str) -> list[str]:
        """The replies to `commands`, which must leave the game as they found it."""
        for _ in range(ATTEMPTS):
            try:
                connection = self._connect()
                self._load(connection, size, moves)
                return [connection.ask(command) for command in commands]
            except DiedError as error:
                cause = error
                self.close()
        raise FatalError(f"the engine {printable(self.program)} failed {ATTEMPTS} times in a row: {cause}")

    def _connect(self) -> Connection:
        with self._starting:
            if self._abandoned:
                raise FatalError("the engine was stopped")
            self._connection = self._connection or Connection(self.program)
            return self._connection

    def _load(self, connection: Connection, size: Size, moves: tuple[Move, ...]) -> None:
        loaded, self._loaded = self._loaded, None
        known = len(loaded[1]) if loaded else 0
        if loaded != (size, moves[:known]):
            connection.ask(f"newgame {size}")
            known = 0
        for move in moves[known:]:
            connection.ask(f"play {move}")
        self._loaded = (size, moves)


def _settings(style: str, depth: int, time_ms: int, seed: int) -> list[str]:
    return [f"setoption Style {style}", f"setoption Seed {seed}", f"setdepth {depth}", f"settime {time_ms}"]
