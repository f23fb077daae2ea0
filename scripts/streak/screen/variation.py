"""The page that steps through a refutation."""

from __future__ import annotations

from ..lesson import Variation
from .board import Picture, draw_board, trail
from .canvas import BOLD, Canvas
from .keys import Key, Press
from .layout import Layout
from .page import Button, Desk, Page, draw_buttons, press_button, stepping_buttons
from .panel import draw_moves


class VariationPage(Page):
    def __init__(self, desk: Desk, variation: Variation, text_rows: int) -> None:
        """With the `text_rows` of the page below it, the board stays where it is."""
        self.desk, self.variation, self.text_rows = desk, variation, text_rows
        variation.go_to(1)
        self.buttons = [
            *stepping_buttons(lambda step: variation.go_to(variation.shown + step)),
            Button("Back", desk.back, ("q", "w", Key.ESCAPE)),
        ]

    def press(self, key: Press) -> None:
        if key in (Key.HOME, Key.END):
            self.variation.go_to(0 if key is Key.HOME else len(self.variation.moves))
        press_button(self.buttons, key)

    def draw(self, canvas: Canvas) -> None:
        variation, position = self.variation, self.variation.position
        layout = Layout.fit(canvas, position.board.size, self.text_rows)
        marks = trail(variation.last_move, position.taken) if variation.last_move else {}
        draw_board(canvas, layout, self.desk.theme, Picture(position.board, marks))
        panel = canvas.paragraph(layout.panel, "The refutation", BOLD).below(1)
        draw_moves(canvas, panel, variation.moves, variation.shown - 1)
        canvas.paragraph(layout.text, variation.caption(), BOLD)
        draw_buttons(canvas, layout.buttons, self.buttons)
