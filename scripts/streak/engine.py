"""The questions that the game puts to the engine.

Each question brings its whole game along, so an engine that dies can be replaced without anyone noticing.
"""

from __future__ import annotations

import subprocess
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar, cast

import konane_client
from konane_client import DiedError, Explanation, Puzzle, RefusedError, Review

from .errors import FatalError, printable
from .notation import Colour, Move, Size, Square, squares_in
from .state import Game

ATTEMPTS = 3
STONES = {"x": Colour.DARK, "o": Colour.LIGHT}

# How a record names the engine, before its strength.
ENGINE_NAME = "konane, "

T = TypeVar("T")


class Line(NamedTuple):
    """A position, as the moves that lead to it."""

    # The text of a record or a FEN, whose first position is meant.
    start: str
    moves: tuple[Move, ...] = ()

    @staticmethod
    def of(game: Game) -> Line:
        return Line(f'[Size "{game.ladder.size}"] *', game.moves)

    def then(self, *moves: Move) -> Line:
        return Line(self.start, (*self.moves, *moves))


class Record(NamedTuple):
    text: str
    # The side of the person, if the other is our engine's.
    player: Colour | None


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

    @property
    def is_opening(self) -> bool:
        return bool(self.legal) and self.legal[0].is_removal


@dataclass(frozen=True)
class Choice:
    move: Move
    # The depth reached, if the clock ended the search before its set depth.
    cut_at: int | None = None
    # The coach's words, for a hint.
    reasons: str = ""


class Engine:
    """An engine that restarts when it dies. One thread asks at a time, and any may `abandon` it."""

    def __init__(self, program: str) -> None:
        self.program = program
        self._client: konane_client.Engine | None = None
        self._abandoned = False
        self._starting = threading.Lock()

    def position(self, line: Line) -> Position:
        """Raises `RefusedError` if one of the moves is illegal."""
        return _position(self._ask(line, konane_client.Engine.state))

    def read_move(self, line: Line, typed: str) -> Move:
        """The legal move that a player typed, in any spelling. Raises `RefusedError` with the reason if not."""

        def try_it(client: konane_client.Engine) -> Move:
            client.play(printable(typed))
            return Move.parse(client.state().moves[len(line.moves)])

        return self._ask(line, try_it)

    def reply(self, game: Game) -> Choice:
        """The opponent's move."""
        opponent = f"depth {game.depth}" if game.depth else f"level {game.level or 0}"

        def search(client: konane_client.Engine) -> Choice:
            client.set_option("Seed", game.seed)
            move, _, cut_at = client.ask(f"hint {opponent}").partition(" depth ")
            return Choice(Move.parse(move), int(cut_at) if cut_at else None)

        return self._ask(Line.of(game), search)

    def hint(self, line: Line) -> Choice:
        """The best move, or in a lost position the best try."""
        best = self._ask(line, lambda client: client.explain())
        return Choice(Move.parse(best.move), reasons=printable(best.text))

    def attempt(self, line: Line, move: Move) -> Explanation:
        return self._ask(line, lambda client: client.attempt(str(move)))

    def review(self, record: Record) -> Review:
        player = record.player and cast(konane_client.Colour, str(record.player))
        return self._ask(Line(record.text), lambda client: client.review(player=player))

    def puzzle(self, size: Size, seed: int, grade: int) -> Puzzle:
        def find(client: konane_client.Engine) -> Puzzle:
            client.set_option("Size", str(size))
            client.set_option("Seed", seed)
            return client.puzzle(grade)

        return self._ask(None, find)

    def read_record(self, path: Path, size: Size, number: int = 1) -> Record:
        """A game of any file that the engine reads. `size` is the board of one that names none."""

        def read(client: konane_client.Engine) -> Record:
            client.set_option("Size", str(size))
            client.ask(f'load "{printable(str(path))}" {number}')
            tags = client.state().tags
            people = [side for side in Colour if not tags.get(str(side).capitalize(), "").startswith(ENGINE_NAME)]
            return Record(client.get_record(), people[0] if len(people) == 1 else None)

        return self._ask(None, read)

    def record(self, game: Game, player: str | None, resigning: Colour | None) -> Record:
        """A finished game as a game record."""
        colour = game.ladder.colour
        names = {colour: player or "Player", colour.other: ENGINE_NAME + game.strength}
        dark, light = game.names or (names[Colour.DARK], names[Colour.LIGHT])
        tags = {
            "Event": "Two players" if game.names else "Practice" if game.practice else "Streak",
            "Date": time.strftime("%Y.%m.%d"),
            "Dark": dark,
            "Light": light,
            **({} if game.names else {"Seed": str(game.seed)}),
            "Termination": "resignation" if resigning else "normal",
        }

        def write(client: konane_client.Engine) -> Record:
            for name, value in tags.items():
                client.set_tag(name, value)
            if resigning:
                client.resign(resigning.value)
            return Record(client.get_record(), None if game.names else colour)

        return self._ask(Line.of(game), write)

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
            self._client = None

    def _ask(self, line: Line | None, question: Callable[[konane_client.Engine], T]) -> T:
        """The answer to `question` at the end of `line`."""
        for _ in range(ATTEMPTS):
            try:
                client = self._connect()
                if line:
                    client.set_record(line.start)
                    client.goto(0)
                    for move in line.moves:
                        client.play(str(move))
                return question(client)
            except RefusedError as error:
                if str(error).startswith("unknown command"):
                    # As a refusal, it would get a sound saved game set aside.
                    raise FatalError(printable(f"{error}: the engine {self.program} is too old")) from error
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
