"""The page on which the game is played."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import NamedTuple

from konane_client import RefusedError

from .. import words
from ..engine import Choice, Engine
from ..notation import Move, Square, squares_in
from ..session import Session
from ..state import Game
from .board import Picture, draw_board, trail
from .canvas import BOLD, REVERSE, Area, Canvas, wrap
from .coach import CoachPage
from .job import Job
from .keys import Key, Press
from .layout import Layout
from .page import Button, Desk, Page, draw_buttons, press_button
from .panel import draw_panel
from .picker import STEPS, Picker
from .reading import HELP, ReadingPage
from .replay import Replay

LONGEST_TYPED = 80


class Question(NamedTuple):
    text: str
    if_yes: Callable[[], None]


def _greeting(session: Session) -> str:
    if session.begun:
        return "Welcome back. The game is as you left it."
    return "" if session.standing.best else "Whoever cannot jump loses. Press ? for the rules and some tips."


class GamePage(Page):
    def __init__(self, desk: Desk, session: Session, news: str = "") -> None:
        self.desk, self.session = desk, session
        # The engine's move on its turn, and a hint on the player's.
        self.search: Job[Choice] | None = None
        self.reset(news or _greeting(session))

    def reset(self, news: str = "") -> None:
        """Starts afresh from the session's game."""
        self.close()
        self.news, self.typed = news, ""
        self.question: Question | None = None
        self.cut_at: int | None = None
        self.replay = Replay()
        self.picker = Picker(self.session.game.ladder.size)
        self.offer_moves()

    def close(self) -> None:
        if self.search:
            self.search.cancel()
        self.search = None

    def offer_moves(self) -> None:
        self.picker.offer(self.session.position.legal if self.session.players_turn else ())

    # The course of the game

    def advance(self) -> float | None:
        session = self.session
        self.replay.advance()
        if not (session.result or session.players_turn or self.search):
            self.start_search(Engine.reply)
        if self.search and self.search.done and not (self.replay.picture or self.replay.seconds_left or self.question):
            choice, self.search = self.search.result(), None
            if session.players_turn:
                self.show_hint(choice.move)
            else:
                self.cut_at = choice.cut_at
                self.play(choice.move)
        waiting = self.replay.picture or (self.search and self.search.done and not self.question)
        return self.replay.seconds_left if waiting else None

    def start_search(self, ask: Callable[[Engine, Game], Choice]) -> None:
        # On an engine of its own, so that the session's stays free for undo and resign.
        engine, game = Engine(self.session.engine.program), self.session.game

        def search() -> Choice:
            with closing(engine):
                return ask(engine, game)

        self.search = Job(search, engine.abandon, self.desk.wake)

    def play(self, move: Move) -> None:
        self.close()
        before, own = self.session.position.board, self.session.players_turn
        self.session.play(move)
        # The player has already seen their own stone on its first square.
        self.replay.start(before, move, self.session.position.taken, first_stop=1 if own else 0)
        self.news = f"{'You' if own else str(before.turn).capitalize()} {words.deed(move)}."
        self.offer_moves()

    def show_hint(self, move: Move) -> None:
        self.news = f"Hint: {move}."
        self.picker.selected, self.picker.cursor = None if move.is_removal else move.start, move.end

    # What the player does

    def press(self, key: Press) -> None:
        if press_button(self.buttons(), key) or self.question or self.session.result:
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
        if not self.question:
            self.picker.cursor, self.typed = None, ""
            self.point(square)

    def point(self, square: Square) -> None:
        if not self.session.players_turn:
            return
        self.replay.skip()
        selected, stone = self.picker.selected, self.session.position.board.stones.get(square)
        if move := self.picker.point(square):
            self.play(move)
        elif square in self.picker.movable:
            self.news = ""
        elif self.session.position.legal[0].is_removal:
            self.explain(str(square))
        elif stone is self.session.colour:
            self.news = f"Your stone on {square} has no jump."
        elif selected:
            self.explain(f"{selected}-{square}")
        else:
            self.news = f"You play the {self.session.colour} stones."

    def explain(self, attempt: str) -> None:
        """Has the engine say why a move is illegal."""
        try:
            self.session.engine.read_move(self.session.game, attempt)
        except RefusedError as reason:
            self.news = words.sentence(str(reason))

    def enter_text(self) -> None:
        text, command = self.typed.strip().lower(), self.typed_command()
        if not (command or self.session.players_turn):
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
            try:
                self.play(self.session.engine.read_move(self.session.game, text))
            except RefusedError as reason:
                self.news = words.sentence(str(reason))

    def typed_command(self) -> Button | None:
        """Letters also name files, so a command is its word, or the start of it, and then Enter."""
        text = self.typed.strip().lower()
        return next((button for button in self.buttons() if text and button.label.lower().startswith(text)), None)

    # The buttons

    def buttons(self) -> list[Button]:
        if self.question:
            return [
                Button("Yes", partial(self.answer, self.question.if_yes), ("y",)),
                Button("No", partial(self.answer, None), ("n", Key.ESCAPE)),
            ]
        show_help = Button("Help", lambda: self.desk.open(ReadingPage(self.desk, HELP)), ("?",))
        if self.session.result:
            review = Button("Review", self.review, ("r",))
            buttons = [Button("Next game", self.next_game, ("n",)), review, Button("Quit", self.desk.clear, ("q",))]
        else:
            actions = {"Hint": self.hint, "Undo": self.undo, "Resign": self.resign, "Quit": self.desk.clear}
            buttons = [Button(label, action) for label, action in actions.items()]
        larger = [Button(str(words.NEXT_SIZE), self.move_up, ("+",))] if self.nears_top() else []
        return [*buttons, show_help, *larger]

    def answer(self, action: Callable[[], None] | None) -> None:
        self.question = None
        if action:
            action()

    def as_practice(self, aid: str, action: Callable[[], None]) -> None:
        if self.session.game.practice:
            action()
        else:
            self.question = Question(f"{aid} {words.PRACTICE_QUESTION}", action)

    def hint(self) -> None:
        def seek() -> None:
            self.session.make_practice()
            self.start_search(Engine.best)

        if self.session.players_turn and not self.search:
            self.as_practice("A hint", seek)

    def undo(self) -> None:
        def take_back() -> None:
            self.session.undo()
            self.reset("Your move is taken back.")

        if self.session.can_undo:
            self.as_practice("Undo", take_back)
        else:
            self.news = "You have no move to take back."

    def resign(self) -> None:
        def give_up() -> None:
            self.session.resign()
            self.reset()

        cost = "" if self.session.game.practice else " It counts as a loss, and the ladder starts again."
        self.question = Question(f"Resign?{cost}", give_up)

    def next_game(self) -> None:
        self.session.open()
        self.reset()

    def move_up(self) -> None:
        self.session.change_size(words.NEXT_SIZE)
        self.reset(f"Next time, --size {words.NEXT_SIZE} brings you here. Your other ladder is kept.")

    def review(self) -> None:
        def retry(plies: int) -> None:
            self.session.retry(plies)
            self.desk.back()
            self.reset("Try another way from here. This game is practice.")

        self.desk.open(CoachPage(self.desk, self.session, retry))

    def nears_top(self) -> bool:
        return words.nears_top(self.session.game.ladder, self.session.standing)

    # Drawing

    def draw(self, canvas: Canvas) -> None:
        layout, theme = Layout.fit(canvas, self.session.game.ladder.size), self.desk.theme
        draw_board(canvas, layout, theme, self.replay.picture or self.picture(), self.click)
        draw_panel(canvas, layout.panel, theme, self.session, self.cut_at)
        self.draw_text(canvas, layout.text)
        x = draw_buttons(canvas, layout.buttons, self.buttons())
        advice = "Click one, or type it."
        if not (self.question or self.session.result) and x + len(advice) < canvas.width:
            canvas.put(x + 1, layout.buttons.top, advice)

    def picture(self) -> Picture:
        moves = self.session.game.moves
        marks = (trail(moves[-1], self.session.position.taken) if moves else {}) | self.picker.marks()
        return Picture(self.session.position.board, marks, None if self.session.result else self.picker.cursor)

    def draw_text(self, canvas: Canvas, area: Area) -> None:
        """The prompt, and above it as much of the news as there is room for."""
        prompt, news = self.prompt(), self.news
        if self.nears_top() and (self.session.result or len(self.session.game.moves) < 2):
            news = f"{news} {words.TOP_NOTICE} Press + to try {words.NEXT_SIZE}.".strip()
        typing = self.typed and not (self.question or self.session.result)
        prompt_rows = 1 if typing else len(wrap(prompt, area.width))
        room = max(0, area.height - max(prompt_rows, 1))
        lines = wrap(news, area.width)[:room]
        for y, line in enumerate(lines, area.top + room - len(lines)):
            canvas.put(area.left, y, line)
        if not typing:
            canvas.paragraph(area.below(room), prompt, BOLD)
            return
        x = canvas.put(area.left, area.top + room, f"> {self.typed}", BOLD)
        x = canvas.put(x, area.top + room, " ", REVERSE)
        if command := self.typed_command():
            canvas.put(x + 2, area.top + room, f"Enter: {command.label.lower()}")

    def prompt(self) -> str:
        session = self.session
        if self.question:
            return self.question.text
        if self.replay.picture:
            return ""
        if session.result:
            return words.outcome(session, session.result)
        if not session.players_turn:
            return "The engine is thinking..."
        if self.search:
            return "Looking for a hint..."
        if self.picker.selected:
            target = "a green square" if self.desk.theme.colour else "a starred square"
            return f"Jump from {self.picker.selected} to {target}, or pick another stone."
        jumping = not session.position.legal[0].is_removal
        return words.task(session.position) + " Pick a stone, or type a move." * jumping
