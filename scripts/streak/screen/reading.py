"""Pages of text: the help, and anything that the player must not miss."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from .. import words
from .canvas import BOLD, PLAIN, Area, Canvas, wrap
from .keys import Key, Press
from .page import Button, Desk, Page, draw_buttons, press_button

WIDEST_LINE = 78
CONTROLS = (
    "Click a stone, then a lit square (*). The engine's last move stays marked.",
    "Or use the arrows, or Tab, with Enter. Or type a move, such as a3-a5.",
    "A win adds one to the engine's depth, and a loss starts the ladder again.",
    "A hint or an undo ends the streak. Quit at any time: it is saved.",
)
HELP = {"Rules": words.RULES, "Tips": words.TIPS, "Playing": CONTROLS}


class ReadingPage(Page):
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
