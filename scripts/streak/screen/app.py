"""The full-screen game's loop: advance, draw, wait, act."""

from __future__ import annotations

from ..session import OvertakenError, Session
from .canvas import Area, Canvas
from .game import GamePage
from .keys import Click, Event
from .layout import TooSmallError
from .page import Desk
from .reading import ReadingPage
from .terminal import Terminal
from .theme import Theme


def run(session: Session, news: str) -> None:
    theme = Theme.detect()
    with Terminal(unicode=theme.unicode) as terminal:
        desk = Desk(theme, terminal.wake)
        desk.open(GamePage(desk, session, news))
        try:
            App(terminal, desk, session).run()
        finally:
            desk.clear()


class App:
    def __init__(self, terminal: Terminal, desk: Desk, session: Session) -> None:
        self.terminal, self.desk, self.session = terminal, desk, session
        self.too_small = False

    def run(self) -> None:
        while self.desk.pages:
            try:
                self.step()
            except OvertakenError as news:
                self.desk.clear()
                self.desk.open(GamePage(self.desk, self.session, str(news)))

    def step(self) -> None:
        seconds = self.desk.pages[-1].advance()
        if warnings := self.session.store.take_warnings():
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
