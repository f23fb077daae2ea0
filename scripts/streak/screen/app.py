"""The full-screen game's loop: advance, draw, wait, act."""

from __future__ import annotations

from collections.abc import Callable

from ..session import OvertakenError
from ..store import Store
from .canvas import Area, Canvas
from .keys import Click, Event
from .layout import TooSmallError
from .page import Desk, Page
from .reading import ReadingPage
from .terminal import Terminal
from .theme import Theme


def run(store: Store, first_page: Callable[[Desk, str], Page], news: str = "") -> None:
    """`first_page` is given news for the player. It is made again if another copy changes the game."""
    theme = Theme.detect()
    with Terminal(unicode=theme.unicode) as terminal:
        desk = Desk(theme, terminal.wake)
        desk.open(first_page(desk, news))
        app = App(terminal, desk, store)
        try:
            while desk.pages:
                try:
                    app.step()
                except OvertakenError as overtaken:
                    desk.clear()
                    desk.open(first_page(desk, str(overtaken)))
        finally:
            desk.clear()


class App:
    def __init__(self, terminal: Terminal, desk: Desk, store: Store) -> None:
        self.terminal, self.desk, self.store = terminal, desk, store
        self.too_small = False

    def step(self) -> None:
        seconds = self.desk.pages[-1].advance()
        if warnings := self.store.take_warnings():
            self.desk.open(ReadingPage(self.desk, {"Please note": warnings}))
        self.terminal.show(self.draw())
        for event in self.terminal.wait(seconds):
            if self.desk.pages:
                self.obey(event)

    def obey(self, event: Event) -> None:
        if self.too_small:
            # Nothing else, lest a move be made unseen.
            if event in ("q", "Q"):
                self.desk.clear()
        elif isinstance(event, Click):
            # Drawn afresh, as the event before this one may have moved the buttons.
            self.draw().click(*event)
        else:
            self.desk.pages[-1].press(event)

    def draw(self) -> Canvas:
        canvas = self.terminal.new_canvas()
        try:
            self.desk.pages[-1].draw(canvas)
            self.too_small = False
        except TooSmallError as advice:
            canvas.paragraph(Area(0, 0, canvas.width, canvas.height), str(advice))
            self.too_small = True
        return canvas
