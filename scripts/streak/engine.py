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
from typing import NamedTuple, TypeVar, Union

import konane_client
from konane_client import DiedError, Explanation, Puzzle, RefusedError, Review

from .errors import FatalError, printable
from .notation import Colour, Move, Size, Square, squares_in
from .state import DEEPEST, Game

ATTEMPTS = 3
# Up to 6x6 every depth is within reach, so the ladder there is the same on any machine.
LARGEST_UNCAPPED_AREA = 36
TIME_CAP_MS = 3000
FULL_STRENGTH_MS = 1000
STONES = {"x": Colour.DARK, "o": Colour.LIGHT}

# How a record names the engine, before its strength.
ENGINE_NAME = "konane, "

T = TypeVar("T")
# A full board, or the text of a record or a FEN whose first position is meant.
Start = Union[Size, str]


class Line(NamedTuple):
    """A position, as the moves that lead to it."""

    start: Start
    moves: tuple[Move, ...] = ()

    @staticmethod
    def of(game: Game) -> Line:
        return Line(game.ladder.size, game.moves)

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
        self._loaded: Line | None = None
        self._abandoned = False
        self._starting = threading.Lock()

    def position(self, line: Line) -> Position:
        """Raises `RefusedError` if one of the moves is illegal."""
        return _position(self._ask(line, self._state))

    def read_move(self, line: Line, typed: str) -> Move:
        """The legal move that a player typed, in any spelling. Raises `RefusedError` with the reason if not."""

        def try_it(client: konane_client.Engine) -> Move:
            client.play(printable(typed))
            played = client.state().moves[-1]
            client.undo()
            return Move.parse(played)

        return self._ask(line, try_it)

    def reply(self, game: Game) -> Choice:
        """The opponent's move."""
        size, depth = game.ladder.size, min(game.depth or 0, DEEPEST)
        cap = TIME_CAP_MS if size.width * size.height > LARGEST_UNCAPPED_AREA else 0

        def search(client: konane_client.Engine) -> Choice:
            client.set_option("Style", "classic" if depth else "strong")
            client.set_option("Level", game.level or 0)
            client.set_option("Seed", game.seed)
            client.set_limits(depth=depth, time_ms=cap if depth or game.level else FULL_STRENGTH_MS)
            move, found = Move.parse(client.ask("hint")), client.last_search()
            # A search also ends early when there is nothing more to learn: one move, or a forced result.
            settled = len(client.state().legal) == 1 or found.score.kind != "cp"
            return Choice(move, None if settled or found.depth >= depth else found.depth)

        return self._ask(Line.of(game), search)

    def hint(self, line: Line) -> Choice:
        """The best move, or in a lost position the best try."""
        best = self._ask(line, lambda client: client.explain())
        return Choice(Move.parse(best.move), reasons=printable(best.text))

    def explain(self, line: Line, move: Move) -> Explanation:
        return self._ask(line, lambda client: client.explain(str(move)))

    def review(self, record: Record) -> Review:
        return self._ask(Line(record.text), lambda client: client.review(), spoils=True)

    def puzzle(self, size: Size, seed: int, grade: int) -> Puzzle:
        def find(client: konane_client.Engine) -> Puzzle:
            client.set_option("Seed", seed)
            return client.puzzle(grade)

        return self._ask(Line(size), find, spoils=True)

    def read_record(self, path: Path, size: Size, number: int = 1) -> Record:
        """A game of any file that the engine reads. `size` is the board of one that names none."""

        def read(client: konane_client.Engine) -> Record:
            client.ask(f'load "{printable(str(path))}" {number}')
            tags = client.state().tags
            people = [side for side in Colour if not tags.get(str(side).capitalize(), "").startswith(ENGINE_NAME)]
            return Record(client.get_record(), people[0] if len(people) == 1 else None)

        return self._ask(Line(size), read, spoils=True)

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

        return self._ask(Line.of(game), write, spoils=True)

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

    def _ask(self, line: Line, question: Callable[[konane_client.Engine], T], *, spoils: bool = False) -> T:
        """The answer to `question`. One that `spoils` the game has it set up afresh, and may leave any other."""
        for _ in range(ATTEMPTS):
            try:
                client = self._connect()
                self._load(client, line, None if spoils else self._loaded)
                self._loaded = None if spoils else line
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

    def _load(self, client: konane_client.Engine, line: Line, loaded: Line | None) -> None:
        known, self._loaded = len(loaded.moves) if loaded else 0, None
        if loaded != Line(line.start, line.moves[:known]):
            known = 0
            if isinstance(line.start, Size):
                client.new_game(str(line.start))
            else:
                client.set_record(line.start)
                client.goto(0)
        for move in line.moves[known:]:
            client.play(str(move))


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
