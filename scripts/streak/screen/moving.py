"""A page on which the player makes moves, by mouse, by cursor or by typing."""

from __future__ import annotations

import time
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace

from konane_client import RefusedError

from .. import words
from ..engine import Board, Position
from ..notation import Move, Square, squares_in
from ..puzzles import Attempt
from ..session import Session
from .board import Picture, draw_board, trail
from .canvas import BOLD, REVERSE, Area, Canvas, whole_sentences, wrap
from .keys import Key, Press
from .layout import Layout
from .page import Button, Desk, Page, draw_buttons, press_button
from .picker import STEPS, Picker

LONGEST_TYPED = 80
HOP_SECONDS = 0.22
Q_FILE = ord("q") - ord("a")


class Replay:
    """The pictures of a move, hop by hop. None is skipped, however slow the machine."""

    def __init__(self) -> None:
        self._pictures: list[Picture] = []
        self._due = 0.0

    @property
    def picture(self) -> Picture | None:
        return self._pictures[0] if self._pictures else None

    @property
    def seconds_left(self) -> float:
        """Until the next picture. The position that follows the last one gets its moment too."""
        return max(0.0, self._due - time.monotonic())

    def start(self, before: Board, move: Move, taken: Sequence[Square], *, first_stop: int) -> None:
        stops = range(first_stop + 1, len(move.stops))
        self._pictures = [_part_way(before, Move(move.stops[:count]), taken[: count - 1]) for count in stops]
        self._due = time.monotonic() + HOP_SECONDS

    def advance(self) -> None:
        if self._pictures and not self.seconds_left:
            del self._pictures[0]
            self._due = time.monotonic() + HOP_SECONDS

    def skip(self) -> None:
        self._pictures = []


def _part_way(before: Board, part: Move, taken: Sequence[Square]) -> Picture:
    stones = {square: stone for square, stone in before.stones.items() if square not in (part.start, *taken)}
    return Picture(replace(before, stones=stones | {part.end: before.turn}), trail(part, taken))


class MovingPage(Page):
    # The rows below the board that it would like for its text.
    text_rows = 3

    def __init__(self, desk: Desk, game: Session | Attempt) -> None:
        self.desk, self.game = desk, game

    @property
    def position(self) -> Position:
        return self.game.position

    @property
    @abstractmethod
    def takes_input(self) -> bool:
        """Whether anything but the buttons is heeded."""

    @abstractmethod
    def play(self, move: Move) -> None: ...

    @abstractmethod
    def buttons(self) -> list[Button]: ...

    @abstractmethod
    def prompt(self) -> str: ...

    @abstractmethod
    def draw_panel(self, canvas: Canvas, area: Area) -> None: ...

    def leaving_button(self) -> Button:
        """A q leaves at once, unless it may be part of a move or of other text. Then it takes Enter."""
        is_text = self.takes_input and (self.typed or self.position.board.size.width > Q_FILE)
        button = self.desk.leaving_button()
        return button._replace(keys=()) if is_text else button

    def start(self, news: str) -> None:
        """Starts afresh from the position."""
        self.news, self.typed = news, ""
        self.replay = Replay()
        self.picker = Picker(self.position.board.size)
        self.offer_moves()

    def offer_moves(self) -> None:
        self.picker.offer(self.position.legal if self.game.players_turn else ())

    def show_move(self, before: Position, move: Move, *, own: bool) -> None:
        # The player has already seen their own stone on its first square.
        self.replay.start(before.board, move, self.position.taken, first_stop=1 if own else 0)
        self.offer_moves()

    def point_out(self, move: Move) -> None:
        self.picker.selected, self.picker.cursor = None if move.is_removal else move.start, move.end

    # What the player does

    def press(self, key: Press) -> None:
        if press_button(self.buttons(), key) or not self.takes_input:
            return
        if key is Key.ENTER and self.typed.strip():
            self.enter_text()
        elif key is Key.ENTER or (key == " " and not self.typed):
            if self.picker.cursor:
                self.point(self.picker.cursor)
        elif key is Key.TAB:
            self.picker.cycle()
        elif key is Key.BACKSPACE:
            self.typed = self.typed[:-1]
        elif key is Key.ESCAPE:
            self.typed, self.picker.selected = "", None
        elif isinstance(key, str):
            self.typed = (self.typed + key)[:LONGEST_TYPED]
        elif key in STEPS:
            self.picker.step(key)

    def click(self, square: Square) -> None:
        if self.takes_input:
            self.picker.cursor, self.typed = None, ""
            self.point(square)

    def point(self, square: Square) -> None:
        if not self.game.players_turn:
            return
        self.replay.skip()
        selected, board = self.picker.selected, self.position.board
        if move := self.picker.point(square):
            self.play(move)
        elif square in self.picker.movable:
            self.news = ""
        elif self.position.is_opening:
            self.try_text(str(square))
        elif board.stones.get(square) is board.turn:
            self.news = f"Your stone on {square} has no jump."
        elif selected:
            self.try_text(f"{selected}-{square}")
        else:
            self.news = f"You play the {board.turn} stones."

    def try_text(self, text: str) -> None:
        """Plays a move, or has the engine say why it is illegal."""
        try:
            self.play(self.game.engine.read_move(self.game.line, text))
        except RefusedError as reason:
            self.news = words.sentence(str(reason))

    def enter_text(self) -> None:
        text, command = self.typed.strip().lower(), self.typed_command()
        if not (command or self.game.players_turn):
            # The text stays, ready for when the turn comes.
            return
        self.typed, squares = "", squares_in(text)
        if command:
            command.action()
        elif not squares:
            self.news = f"'{text}' is not a move, such as a3-a5, or one of the words below."
        elif text == str(squares[0]) and squares[0] in (*self.picker.movable, *self.picker.targets):
            self.point(squares[0])
        else:
            self.try_text(text)

    def typed_command(self) -> Button | None:
        """Letters also name files, so a command is its word, or the start of it, and then Enter."""
        text = self.typed.strip().lower()
        if text == "q":
            return self.leaving_button()
        return next((button for button in self.buttons() if text and button.label.lower().startswith(text)), None)

    # Drawing

    def draw(self, canvas: Canvas) -> None:
        layout = Layout.fit(canvas, self.position.board.size, self.text_rows)
        draw_board(canvas, layout, self.desk.theme, self.replay.picture or self.picture(), self.click)
        self.draw_panel(canvas, layout.panel)
        self.draw_text(canvas, layout.text)
        x = draw_buttons(canvas, layout.buttons, self.buttons())
        advice = "Click one, or type it."
        if self.takes_input and x + len(advice) < canvas.width:
            canvas.put(x + 1, layout.buttons.top, advice)

    def picture(self) -> Picture:
        moves = self.game.line.moves
        marks = (trail(moves[-1], self.position.taken) if moves else {}) | self.picker.marks()
        return Picture(self.position.board, marks, self.picker.cursor if self.picker.legal else None)

    def all_news(self) -> str:
        return self.news

    def draw_text(self, canvas: Canvas, area: Area) -> None:
        """The prompt, and above it as much of the news as there is room for."""
        prompt, typing = self.prompt(), self.typed and self.takes_input
        prompt_rows = 1 if typing else len(wrap(prompt, area.width))
        room = max(0, area.height - max(prompt_rows, 1))
        lines = whole_sentences(self.all_news(), area.width, room)
        for y, line in enumerate(lines, area.top + room - len(lines)):
            canvas.put(area.left, y, line)
        if not typing:
            canvas.paragraph(area.below(room), prompt, BOLD)
            return
        x = canvas.put(area.left, area.top + room, f"> {self.typed}", BOLD)
        x = canvas.put(x, area.top + room, " ", REVERSE)
        if command := self.typed_command():
            canvas.put(x + 2, area.top + room, f"Enter: {command.label.lower()}")

    def move_prompt(self, task: str) -> str:
        if self.picker.selected:
            target = "a green square" if self.desk.theme.colour else "a starred square"
            return f"Jump from {self.picker.selected} to {target}, or pick another stone."
        return task
