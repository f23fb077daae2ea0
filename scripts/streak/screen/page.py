"""What pages have in common: the desk, buttons and work in the background. The pages of plain text are here too."""

from __future__ import annotations

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

from ..engine import Engine
from .canvas import BOLD, PLAIN, REVERSE, Area, Canvas, Theme, wrap
from .keys import Key, Press

WIDEST_LINE = 78

T = TypeVar("T")


class Job(Generic[T]):
    """Runs `work` on a thread and then calls `finished`. It has an engine of its own, so the page's stays free."""

    def __init__(self, program: str, work: Callable[[Engine], T], finished: Callable[[], None]) -> None:
        self._engine = Engine(program)
        self._outcome: Future[T] = Future()
        threading.Thread(target=self._run, args=(work, finished), daemon=True).start()

    @property
    def done(self) -> bool:
        return self._outcome.done()

    def result(self) -> T:
        """What the work returned. Raises what it raised."""
        return self._outcome.result()

    def cancel(self) -> None:
        self._engine.abandon()

    def _run(self, work: Callable[[Engine], T], finished: Callable[[], None]) -> None:
        try:
            with closing(self._engine):
                outcome = work(self._engine)
            self._outcome.set_result(outcome)
        except Exception as error:
            self._outcome.set_exception(error)
        finished()


class Page(ABC):
    # Its work in the background.
    job: Job[Any] | None = None

    @abstractmethod
    def draw(self, canvas: Canvas) -> None: ...

    @abstractmethod
    def press(self, key: Press) -> None: ...

    def advance(self) -> float | None:
        """Does what has fallen due. Returns the seconds until more will, if the clock decides that."""
        return None

    def close(self) -> None:
        if self.job:
            self.job.cancel()
        self.job = None


@dataclass
class Desk:
    """The open pages, of which the last is shown. The program ends when there is none."""

    theme: Theme
    # Asks for another frame. Any thread may call it.
    wake: Callable[[], None]
    pages: list[Page] = field(default_factory=list)

    def leaving_button(self, *other_keys: Press) -> Button:
        """The way out of the page that is shown."""
        return Button("Back" if len(self.pages) > 1 else "Quit", self.back, ("q", *other_keys))

    def open(self, page: Page) -> None:
        self.pages.append(page)

    def back(self) -> None:
        self.pages.pop().close()

    def clear(self) -> None:
        while self.pages:
            self.back()


class Button(NamedTuple):
    label: str
    action: Callable[[], None]
    # The keys that press it. The first is shown, if it is a character.
    keys: tuple[Press, ...] = ()


class SentencePage(Page):
    """A sentence in place of a page that has nothing to show."""

    def __init__(self, desk: Desk, text: str) -> None:
        self.desk, self.text = desk, text

    def buttons(self) -> list[Button]:
        return [self.desk.leaving_button(Key.ESCAPE)]

    def draw(self, canvas: Canvas) -> None:
        below = canvas.paragraph(Area(1, 1, canvas.width - 2, canvas.height - 3), self.text, BOLD)
        draw_buttons(canvas, below.below(1), self.buttons())

    def press(self, key: Press) -> None:
        press_button(self.buttons(), key)


class WaitingPage(SentencePage):
    """Once its `job` is done, it gives way to the page that `then` makes."""

    def __init__(self, desk: Desk, text: str, job: Job[Any], then: Callable[[], Page]) -> None:
        super().__init__(desk, text)
        self.job, self.then = job, then

    def advance(self) -> None:
        if self.job and self.job.done:
            self.desk.pages[-1] = self.then()


class ReadingPage(Page):
    """The help, or anything that the player must not miss."""

    def __init__(self, desk: Desk, sections: Mapping[str, Sequence[str]]) -> None:
        self.sections = sections
        self.first_line = 0
        self.back = Button("Back to the game", desk.back, ("q", "?", " ", Key.ENTER, Key.ESCAPE))
        self.up = Button("Up", lambda: self.scroll(-1), (Key.UP,))
        self.down = Button("Down", lambda: self.scroll(1), (Key.DOWN,))

    def scroll(self, lines: int) -> None:
        self.first_line += lines

    def press(self, key: Press) -> None:
        press_button((self.back, self.up, self.down), key)

    def draw(self, canvas: Canvas) -> None:
        width, lines = min(canvas.width - 2, WIDEST_LINE), []
        for heading, points in self.sections.items():
            lines.append((heading, BOLD))
            lines += [(line, PLAIN) for point in points for line in wrap(f"- {point}", width, "  ")]
            lines.append(("", PLAIN))
        room = min(len(lines), canvas.height - 1)
        self.first_line = max(0, min(self.first_line, len(lines) - room))
        for y, (line, style) in enumerate(lines[self.first_line : self.first_line + room]):
            canvas.put(1, y, line, style)
        buttons = [self.back, self.up, self.down] if len(lines) - 1 > room else [self.back]
        draw_buttons(canvas, Area(1, room, width), buttons)


def stepping_buttons(step: Callable[[int], None]) -> list[Button]:
    return [
        Button("Prev", lambda: step(-1), ("<", Key.LEFT, Key.UP)),
        Button("Next", lambda: step(1), (">", " ", Key.RIGHT, Key.DOWN, Key.ENTER)),
    ]


def draw_buttons(canvas: Canvas, area: Area, buttons: Sequence[Button]) -> int:
    """Returns the column after the last one."""
    x = area.left
    for button in buttons:
        start = x
        if button.keys and isinstance(button.keys[0], str):
            x = canvas.put(x, area.top, f" {button.keys[0]}", BOLD._replace(reverse=True))
        x = canvas.put(x, area.top, f" {button.label} ", REVERSE)
        canvas.on_click(Area(start, area.top, x - start), button.action)
        x += 1
    return x


def press_button(buttons: Sequence[Button], key: Press) -> bool:
    """Whether the key belongs to one of the buttons."""
    for button in buttons:
        if (key.lower() if isinstance(key, str) else key) in button.keys:
            button.action()
            return True
    return False
