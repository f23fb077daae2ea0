"""The full-screen game's loop: advance, draw, wait, act."""

from __future__ import annotations

from collections.abc import Callable

from ..session import OvertakenError
from ..store import Store
from .canvas import Area, Canvas, Theme
from .keys import Click
from .layout import TooSmallError
from .page import Desk, Page, ReadingPage
from .terminal import Terminal

# The seconds between two keys of one word.
TYPING_PAUSE = 0.4


def run(store: Store, first_page: Callable[[Desk, str], Page], news: str = "") -> None:
    """`first_page` is given news for the player. It is made again if another copy changes the game."""
    theme = Theme.detect()
    with Terminal(unicode=theme.unicode) as terminal:
        desk = Desk(theme, terminal.wake)
        desk.open(first_page(desk, news))
        try:
            while desk.pages:
                try:
                    _step(terminal, desk, store)
                except OvertakenError as overtaken:
                    desk.clear()
                    desk.open(first_page(desk, str(overtaken)))
        finally:
            desk.clear()
        # The `q` may have been the start of a word, whose other letters must not reach the shell.
        while set(terminal.wait(TYPING_PAUSE)) & set("uitUIT"):
            pass


def _step(terminal: Terminal, desk: Desk, store: Store) -> None:
    seconds = desk.pages[-1].advance()
    if warnings := store.take_warnings():
        desk.open(ReadingPage(desk, {"Please note": warnings}))
    canvas, fits = _draw(terminal, desk)
    terminal.show(canvas)
    for event in terminal.wait(seconds):
        if not (desk.pages and fits):
            # Nothing else, lest a move be made unseen.
            if desk.pages and event in ("q", "Q"):
                desk.back()
        elif isinstance(event, Click):
            # Drawn afresh, as the event before this one may have moved the buttons.
            canvas, fits = _draw(terminal, desk)
            canvas.click(*event)
        else:
            desk.pages[-1].press(event)


def _draw(terminal: Terminal, desk: Desk) -> tuple[Canvas, bool]:
    """The frame, and whether the page fits in it."""
    canvas = terminal.new_canvas()
    try:
        desk.pages[-1].draw(canvas)
    except TooSmallError as advice:
        canvas.paragraph(Area(0, 0, canvas.width, canvas.height), str(advice))
        return canvas, False
    return canvas, True
