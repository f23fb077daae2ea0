"""The game in progress. Every change is saved before it is shown."""

from __future__ import annotations

import secrets
import time
from dataclasses import dataclass, replace
from pathlib import Path

from konane_client import RefusedError

from .engine import Engine, Line, Position, Record
from .notation import Colour, Move, Size
from .state import Game, Ladder, Mode, Seat, Standing
from .store import Store


@dataclass(frozen=True)
class Request:
    """The game that the player asked for."""

    seat: Seat
    # For practice only. With neither, the engine plays at full strength.
    depth: int | None = None
    level: int | None = None
    seed: int | None = None
    # For two players, who keep those of a saved game if there are none.
    names: tuple[str, str] | None = None


@dataclass(frozen=True)
class Result:
    winner: Colour
    resigned: bool
    record: Record
    path: Path


class OvertakenError(Exception):
    """Another copy changed the game first. The session has caught up with it, and made no change of its own."""

    def __init__(self, *, ended: bool) -> None:
        super().__init__(f"This game {'has ended' if ended else 'has moved on'} in another window.")
        self.ended = ended


class Session:
    game: Game
    position: Position
    standing: Standing
    result: Result | None
    # The game as we last saw it in the file. A game with no move yet is not there.
    _saved: Game | None

    def __init__(self, store: Store, engine: Engine, request: Request) -> None:
        self.store, self.engine, self.request = store, engine, request
        self.open()

    @property
    def colour(self) -> Colour:
        """The player's, or that of whichever of two is to move."""
        return self.position.board.turn if self.game.names else self.request.seat.ladder.colour

    @property
    def line(self) -> Line:
        return Line.of(self.game)

    @property
    def counts(self) -> bool:
        """Whether the game is one of the streak."""
        return not self.game.practice

    @property
    def risks_streak(self) -> bool:
        """Whether a hint or an undo would cost any wins."""
        return self.counts and self.standing.streak > 0

    @property
    def begun(self) -> bool:
        return self._saved is not None

    @property
    def players_turn(self) -> bool:
        return self.result is None and self.position.board.turn is self.colour

    @property
    def can_undo(self) -> bool:
        return self._last_own_ply() >= 0

    def open(self) -> None:
        """Resumes the unfinished game, or sets up the next one."""
        seat, state = self.request.seat, self.store.read()
        self._saved, self.standing, self.result = state.games.get(seat), state.standing(seat.ladder), None
        practice = seat.mode is not Mode.STREAK
        game = self._saved or Game(_new_name(), seat.ladder, self.standing.next_depth, new_seed(), practice)
        if practice:
            game = replace(game, depth=self.request.depth, level=self.request.level)
        if seat.mode is Mode.TWO_PLAYERS:
            game = replace(game, names=self.request.names or game.names or ("Dark", "Light"))
        self.game = game if self.request.seed is None else replace(game, seed=self.request.seed)
        try:
            self.position = self.engine.position(Line.of(game))
        except RefusedError as refusal:
            if not game.moves:
                raise
            self.store.drop_damaged_game(seat, str(refusal))
            self.open()
        else:
            if self.position.winner:
                self._save(self.game)

    def change_size(self, size: Size) -> None:
        """Goes to another board's ladder. An unfinished game waits where it is."""
        seat = self.request.seat
        self.request = replace(self.request, seat=seat._replace(ladder=Ladder(size, self.colour)))
        self.open()

    def change_level(self, level: int) -> None:
        self.request = replace(self.request, level=level)
        self.open()

    def play(self, move: Move) -> None:
        """Makes a legal move for the side whose turn it is."""
        self._save(replace(self.game, moves=(*self.game.moves, move)))

    def resign(self) -> None:
        self._save(self.game, resigned=True)

    def make_practice(self) -> None:
        """Ends the streak, if the game counts. Otherwise any loss could be dodged."""
        self._save(replace(self.game, practice=True), ends_streak=self.counts)

    def undo(self) -> None:
        """Takes back the player's last move and any reply, at the cost of `make_practice`."""
        earlier = self.game.moves[: self._last_own_ply()]
        self._save(replace(self.game, practice=True, moves=earlier), ends_streak=self.counts)

    def retry(self, plies: int) -> None:
        """Starts a practice game from the first `plies` moves of the finished one."""
        self._save(replace(self.game, name=_new_name(), practice=True, moves=self.game.moves[:plies]))

    def _last_own_ply(self) -> int:
        return len(self.game.moves) - (2 if self.position.board.turn is self.colour and not self.game.names else 1)

    def _save(self, game: Game, *, resigned: bool = False, ends_streak: bool = False) -> None:
        """Replaces the saved game, provided that it is still the one we know. So a result counts just once."""
        seat, result = self.request.seat, None
        position = self.engine.position(Line.of(game))
        winner = self.colour.other if resigned else position.winner
        try:
            with self.store.edit() as state:
                if state.games.get(seat) != self._saved:
                    raise OvertakenError(ended=seat not in state.games)
                standing = state.standing(seat.ladder)
                if not (self.begun or game.practice):
                    # Another copy may have played whole games while this board stood untouched.
                    game = replace(game, depth=standing.next_depth)
                state.games[seat] = game
                if ends_streak:
                    standing = state.standings[seat.ladder] = standing.after(won=False)
                if winner:
                    del state.games[seat]
                    record = self.engine.record(game, state.player, winner.other if resigned else None)
                    result = Result(winner, resigned, record, self.store.keep_record(game.name, record.text))
                    if not game.practice:
                        standing = state.standings[seat.ladder] = standing.after(won=winner is self.colour)
        except OvertakenError:
            self.open()
            raise
        self.game, self.position, self.standing, self.result = game, position, standing, result
        self._saved = None if result else game


def new_seed() -> int:
    return 1 + secrets.randbits(31)


def _new_name() -> str:
    return f"{time.strftime('%Y-%m-%d-%H%M%S')}-{secrets.token_hex(2)}"
