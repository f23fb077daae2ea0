"""Turns the bytes that a terminal sends into keys and clicks."""

from __future__ import annotations

import re
from enum import Enum, auto
from typing import NamedTuple, Union


class Key(Enum):
    UP = auto()
    DOWN = auto()
    LEFT = auto()
    RIGHT = auto()
    HOME = auto()
    END = auto()
    ENTER = auto()
    TAB = auto()
    BACKSPACE = auto()
    ESCAPE = auto()
    REDRAW = auto()


class Click(NamedTuple):
    """Counted from 0 at the top left."""

    x: int
    y: int


# A named key, or one printable character.
Press = Union[Key, str]
Event = Union[Press, Click]

NAMED = {
    b"\r": Key.ENTER,
    b"\n": Key.ENTER,
    b"\r\n": Key.ENTER,
    b"\t": Key.TAB,
    b"\x7f": Key.BACKSPACE,
    b"\b": Key.BACKSPACE,
    b"\x1b": Key.ESCAPE,
    b"\x0c": Key.REDRAW,
    b"\x1b[1~": Key.HOME,
    b"\x1b[4~": Key.END,
}
BY_LAST_BYTE = {b"A": Key.UP, b"B": Key.DOWN, b"C": Key.RIGHT, b"D": Key.LEFT, b"H": Key.HOME, b"F": Key.END}
MOUSE = re.compile(rb"\x1b\[<(\d{1,5});(\d{1,5});(\d{1,5})M")
# Terminals without the form above send three bytes, each 32 more than its number.
OLD_MOUSE = b"\x1b[M"
TOKEN = re.compile(rb"\x1b\[M...|\x1b\[[0-?]*[ -/]*[@-~]|\x1bO.|\r\n|[\xc2-\xf4][\x80-\xbf]{1,3}|.", re.DOTALL)
UNFINISHED = re.compile(rb"(\x1b(\[M.{0,2}|\[[0-?]{0,32}|O)?|[\xc2-\xf4]|[\xe0-\xf4][\x80-\xbf])\Z", re.DOTALL)


class Decoder:
    def __init__(self) -> None:
        # The start of a sequence, which a slow link may deliver in pieces.
        self.pending = b""

    def feed(self, data: bytes) -> list[Event]:
        data = self.pending + data
        tail = UNFINISHED.search(data)
        end = tail.start() if tail else len(data)
        self.pending = data[end:]
        return [event for token in TOKEN.findall(data[:end]) if (event := _event(token))]

    def give_up(self) -> list[Event]:
        """Call this when no more has come. An escape on its own was then the Escape key."""
        pending, self.pending = self.pending, b""
        return [Key.ESCAPE] if pending == b"\x1b" else []


def _event(token: bytes) -> Event | None:
    if token in NAMED:
        return NAMED[token]
    if mouse := MOUSE.fullmatch(token):
        return _click(*map(int, mouse.groups()))
    # Another escape may cut it short.
    if token[:-3] == OLD_MOUSE:
        return _click(*(byte - 32 for byte in token[len(OLD_MOUSE) :]))
    if token.startswith(b"\x1b"):
        return BY_LAST_BYTE.get(token[-1:])
    character = token.decode(errors="ignore")
    return character if character.isprintable() else None


def _click(button: int, column: int, row: int) -> Click | None:
    return Click(column - 1, row - 1) if button == 0 else None
