"""What every page has in common: its place on the desk, and a row of buttons."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from .canvas import BOLD, REVERSE, Area, Canvas
from .keys import Key, Press
from .theme import Theme


class Page(ABC):
    @abstractmethod
    def draw(self, canvas: Canvas) -> None: ...

    @abstractmethod
    def press(self, key: Press) -> None: ...

    def advance(self) -> float | None:
        """Does what has fallen due. Returns the seconds until more will, if the clock decides that."""
        return None

    def close(self) -> None:  # noqa: B027
        """Ends any work in the background."""


@dataclass
class Desk:
    """The open pages, of which the last is shown. The program ends when there is none."""

    theme: Theme
    # Asks for another frame. Any thread may call it.
    wake: Callable[[], None]
    pages: list[Page] = field(default_factory=list)

    @property
    def leaving_word(self) -> str:
        """What going back does, on the page that is shown."""
        return "Back" if len(self.pages) > 1 else "Quit"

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


class WaitingPage(Page):
    """A sentence in place of a page that is not ready, or that has nothing to show."""

    def __init__(self, desk: Desk, text: str) -> None:
        self.desk, self.text = desk, text

    def buttons(self) -> list[Button]:
        return [Button(self.desk.leaving_word, self.desk.back, ("q", Key.ESCAPE))]

    def draw(self, canvas: Canvas) -> None:
        below = canvas.paragraph(Area(1, 1, canvas.width - 2, canvas.height - 3), self.text, BOLD)
        draw_buttons(canvas, below.below(1), self.buttons())

    def press(self, key: Press) -> None:
        press_button(self.buttons(), key)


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
