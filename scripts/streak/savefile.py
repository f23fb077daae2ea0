"""The save file's format: versioned JSON, checked field by field."""

from __future__ import annotations

import json
import re
from typing import Any, TypeVar

from .errors import excerpt
from .notation import Colour, Move, Size, parse_name
from .state import HIGHEST_LEVEL, LARGEST_SEED, Game, Ladder, Mode, Seat, Standing, State

VERSION = 1
HEAD = f'{{"version":{VERSION},"ladders"'
# Apart from the others, where the first release passes over them.
TWO_PLAYER_GAMES = "two-player games"
LARGEST_COUNT = 10**9
KIND_NAMES = {dict: "an object", str: "text", int: "a whole number", bool: "true or false"}

T = TypeVar("T")


class NewerVersionError(Exception):
    """A later release wrote the file. The message is its version."""


def encode(state: State) -> bytes:
    ladders = {str(ladder): {"streak": s.streak, "best": s.best} for ladder, s in state.standings.items()}
    top: dict[str, Any] = {"version": VERSION, "ladders": ladders, "games": {}}
    for seat, game in state.games.items():
        moves = " ".join(map(str, game.moves))
        fields = {"name": game.name, "depth": game.depth, "seed": game.seed, "practice": game.practice, "moves": moves}
        extras = {"level": game.level, **dict(zip(map(str, Colour), game.names or ()))}
        section = top.setdefault(TWO_PLAYER_GAMES if seat.mode is Mode.TWO_PLAYERS else "games", {})
        section[str(seat)] = fields | {key: value for key, value in extras.items() if value}
    if state.player:
        top["player"] = state.player
    return json.dumps(top, indent=2).encode() + b"\n"


def decode(data: bytes) -> State:
    """Raises `ValueError`, with the cause, if the file is damaged."""
    try:
        # Given bytes, the parser sees for itself a byte-order mark or UTF-16.
        top = json.loads(data, object_pairs_hook=_without_repeats)
    except RecursionError as error:
        raise ValueError("it is nested too deeply") from error
    version = _field(top, "version", int)
    if version > VERSION:
        raise NewerVersionError(excerpt(str(version)))
    _number(top, "version", VERSION, VERSION)
    state = State()
    for name, fields in _field(top, "ladders", dict).items():
        streak = _number(fields, "streak", 0, LARGEST_COUNT)
        state.standings[_ladder(name)] = Standing(streak, _number(fields, "best", streak, LARGEST_COUNT))
    for name, fields in _field(top, "games", dict).items():
        seat = Seat(
            _ladder(name.removesuffix(" practice")), Mode.PRACTICE if name.endswith(" practice") else Mode.STREAK
        )
        state.games[seat] = _game(seat, fields)
    for name, fields in (_field(top, TWO_PLAYER_GAMES, dict) if TWO_PLAYER_GAMES in top else {}).items():
        seat = Seat(_ladder(name), Mode.TWO_PLAYERS)
        state.games[seat] = _game(seat, fields)
    state.player = _name(top, "player") if "player" in top else None
    return state


def is_damaged_save(data: bytes) -> bool:
    """Whether what `decode` refuses was once a save file, as its first keys show."""
    try:
        top = json.loads(data)
    except (ValueError, RecursionError):
        # After a power cut, zeros may stand in place of what was written.
        text = "".join(data[:200].decode(json.detect_encoding(data), "replace").rstrip("\0").split()).lower()
        return bool(text) and (text.startswith(HEAD) or HEAD.startswith(text))
    return isinstance(top, dict) and {"version", "ladders"} <= {key.lower() for key in top}


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    fields: dict[str, object] = {}
    for key, value in pairs:
        if key.lower() in fields:
            raise ValueError(f"'{excerpt(key)}' stands twice")
        fields[key.lower()] = value
    return fields


def _ladder(name: str) -> Ladder:
    size, _, colour = name.strip().rpartition(" ")
    return Ladder(Size.parse(size), Colour.parse(colour))


def _game(seat: Seat, fields: dict[str, object]) -> Game:
    name = _field(fields, "name", str)
    if not re.fullmatch(r"[0-9A-Za-z-]{1,64}", name):
        raise ValueError(f"'{excerpt(name)}' cannot name a game")
    full_strength = fields.get("depth", 0) is None
    return Game(
        name=name,
        ladder=seat.ladder,
        depth=None if full_strength else _number(fields, "depth", 1, LARGEST_COUNT + 1),
        seed=_number(fields, "seed", 0, LARGEST_SEED),
        practice=_field(fields, "practice", bool),
        moves=tuple(map(Move.parse, _field(fields, "moves", str).split())),
        level=_number(fields, "level", 1, HIGHEST_LEVEL) if "level" in fields else None,
        names=(_name(fields, "dark"), _name(fields, "light")) if seat.mode is Mode.TWO_PLAYERS else None,
    )


def _name(fields: object, key: str) -> str:
    return parse_name(_field(fields, key, str))


def _field(fields: object, key: str, kind: type[T]) -> T:
    if not isinstance(fields, dict) or key not in fields:
        raise ValueError(f"'{key}' is missing")
    value = fields[key]
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    # The exact type, since to `isinstance` true is a number.
    if type(value) is not kind:
        raise ValueError(f"'{key}' is not {KIND_NAMES[kind]}")
    return value


def _number(fields: object, key: str, least: int, most: int) -> int:
    value = _field(fields, key, int)
    if not least <= value <= most:
        raise ValueError(f"'{key}' is not from {least} to {most}")
    return value
