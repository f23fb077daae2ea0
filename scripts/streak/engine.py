"""The questions that the game puts to the engine.

Each question brings its whole game along, so an engine that dies can be replaced without anyone noticing.
"""

from __future__ import annotations

import subprocess
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar

import konane_client
from konane_client import DiedError, RefusedError

from .errors import FatalError, printable
from .notation import Colour, Move, Size, Square, squares_in
from .state import DEEPEST, Game

ATTEMPTS = 3
# Up to 6x6 every depth is within reach, so the ladder there is the same on any machine.
LARGEST_UNCAPPED_AREA = 36
TIME_CAP_MS = 3000
FULL_STRENGTH_MS = 1000
STONES = {"x": Colour.DARK, "o": Colour.LIGHT}

T = TypeVar("T")


@dataclass(frozen=True)
class Board:
    size: Size
    stones: Mapping[Square, Colour]
    turn: Colour


@dataclass(frozen=True)
class Position:
    board: Board
    legal: tuple[Move, ...]
    move_counts: Mapping[Colour, int]
    # What the move before it captured, hop by hop.
    taken: tuple[Square, ...]
    winner: Colour | None


@dataclass(frozen=True)
class Choice:
    move: Move
    # The depth reached, if the clock ended the search before its set depth.
    cut_at: int | None = None


class Engine:
    """An engine that restarts when it dies. One thread asks at a time, and any may `abandon` it."""

    def __init__(self, program: str) -> None:
        self.program = program
        self._client: konane_client.Engine | None = None
        self._loaded: tuple[Size, tuple[Move, ...]] | None = None
        self._abandoned = False
        self._starting = threading.Lock()

    def position(self, size: Size, moves: tuple[Move, ...]) -> Position:
        """The position after `moves`. Raises `RefusedError` if one is illegal."""
        return _position(self._ask(size, moves, self._state))

    def read_move(self, game: Game, typed: str) -> Move:
        """The legal move that a player typed, in any spelling. Raises `RefusedError` with the reason if not."""

        def try_it(client: konane_client.Engine) -> Move:
            client.play(printable(typed))
            played = client.state().moves[-1]
            client.undo()
            return Move.parse(played)

        return self._ask(game.ladder.size, game.moves, try_it)

    def reply(self, game: Game) -> Choice:
        """The opponent's move."""
        if game.depth is None:
            return self.best(game)
        size, depth = game.ladder.size, min(game.depth, DEEPEST)
        cap = TIME_CAP_MS if size.width * size.height > LARGEST_UNCAPPED_AREA else 0

        def search(client: konane_client.Engine) -> Choice:
            move, found = _choose(client, "classic", depth, cap, game.seed), client.last_search()
            # A search also ends early when there is nothing more to learn: one move, or a forced result.
            settled = len(client.state().legal) == 1 or found.score.kind != "cp"
            return Choice(move, None if settled or found.depth >= depth else found.depth)

        return self._ask(size, game.moves, search)

    def best(self, game: Game) -> Choice:
        """The move of the engine at full strength."""

        def search(client: konane_client.Engine) -> Choice:
            return Choice(_choose(client, "strong", 0, FULL_STRENGTH_MS, game.seed))

        return self._ask(game.ladder.size, game.moves, search)

    def record(self, game: Game, *, resigned: bool) -> str:
        """A finished game as a game record. Only the player ever resigns."""
        player = game.ladder.colour
        names = {player: "Player", player.other: f"konane, {game.level}"}
        tags = {
            "Event": "Practice" if game.practice else "Streak",
            "Date": time.strftime("%Y.%m.%d"),
            "Dark": names[Colour.DARK],
            "Light": names[Colour.LIGHT],
            "Seed": str(game.seed),
            "Termination": "resignation" if resigned else "normal",
        }

        def write(client: konane_client.Engine) -> str:
            # The tags and the result must not stay for the next game.
            self._loaded = None
            for name, value in tags.items():
                client.set_tag(name, value)
            if resigned:
                client.resign(player.value)
            return client.get_record()

        return self._ask(game.ladder.size, game.moves, write)

    def abandon(self) -> None:
        """Ends the engine for good, in mid-search too."""
        with self._starting:
            self._abandoned = True
            if self._client:
                self._client.kill()

    def close(self) -> None:
        with self._starting:
            if self._client:
                self._client.close()
            self._client = self._loaded = None

    def _state(self, client: konane_client.Engine) -> konane_client.State:
        try:
            return client.state()
        except RefusedError as error:
            # As a refusal, it would get a sound saved game set aside.
            raise FatalError(printable(f"the engine {self.program} is too old for this game: {error}")) from error

    def _ask(self, size: Size, moves: tuple[Move, ...], question: Callable[[konane_client.Engine], T]) -> T:
        """The answer to `question`, which must leave the game as it found it."""
        for _ in range(ATTEMPTS):
            try:
                client = self._connect()
                self._load(client, size, moves)
                return question(client)
            except RefusedError as error:
                raise RefusedError(printable(str(error))) from None
            except DiedError as error:
                cause = error
                self.close()
        raise FatalError(f"the engine {printable(self.program)} failed {ATTEMPTS} times in a row: {cause}")

    def _connect(self) -> konane_client.Engine:
        with self._starting:
            if self._abandoned:
                raise FatalError("the engine was stopped")
            self._client = self._client or konane_client.Engine(program=self.program, stderr=subprocess.DEVNULL)
            return self._client

    def _load(self, client: konane_client.Engine, size: Size, moves: tuple[Move, ...]) -> None:
        loaded, self._loaded = self._loaded, None
        known = len(loaded[1]) if loaded else 0
        if loaded != (size, moves[:known]):
            client.new_game(str(size))
            known = 0
        for move in moves[known:]:
            client.play(str(move))
        self._loaded = (size, moves)


def _choose(client: konane_client.Engine, style: str, depth: int, time_ms: int, seed: int) -> Move:
    client.set_option("Style", style)
    client.set_option("Seed", seed)
    client.set_limits(depth=depth, time_ms=time_ms)
    return Move.parse(client.ask("hint"))


def _position(state: konane_client.State) -> Position:
    ranks = state.rows[::-1]
    stones = {
        Square(file, rank): STONES[letter]
        for rank, row in enumerate(ranks)
        for file, letter in enumerate(row)
        if letter in STONES
    }
    return Position(
        Board(Size(len(ranks[0]), len(ranks)), stones, Colour(state.turn)),
        tuple(map(Move.parse, state.legal)),
        {Colour(side): count for side, count in state.move_counts.items()},
        squares_in(" ".join(state.last_captures)),
        Colour(state.winner) if state.winner else None,
    )
