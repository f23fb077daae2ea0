"""The page on which the game is played."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from .. import words
from ..engine import Choice, Engine
from ..notation import Move
from ..puzzles import Seeded
from ..session import Session, new_seed
from ..state import HIGHEST_LEVEL
from .canvas import Area, Canvas
from .coach import Retry, review_page
from .keys import Key
from .moving import MovingPage
from .page import Button, Desk, Job, ReadingPage
from .panel import draw_panel
from .puzzles import next_page

CONTROLS = (
    "Click a stone, then a lit square (*). The engine's last move stays marked.",
    "Or use the arrows, or Tab, with Enter. Or type a move, such as a3-a5.",
    "A win adds one to the engine's depth, and a loss starts the ladder again.",
    words.LADDER,
    "A hint or an undo ends the streak. The game is always saved, and q leaves any screen.",
)
HELP = {"Rules": words.RULES, "Tips": words.TIPS, "Playing": CONTROLS}


class Question(NamedTuple):
    text: str
    if_yes: Callable[[], None]


def _greeting(session: Session) -> str:
    if session.begun:
        return "Welcome back. The game is as you left it."
    return "" if session.standing.best else "Whoever cannot jump loses. Press ? for the rules and some tips."


class GamePage(MovingPage):
    # The engine's move on its turn, and a hint on the player's.
    job: Job[Choice] | None

    def __init__(self, desk: Desk, session: Session, news: str = "") -> None:
        super().__init__(desk, session)
        self.session = session
        self.reset(news or _greeting(session))

    @property
    def takes_input(self) -> bool:
        return not (self.question or self.session.result)

    def reset(self, news: str = "") -> None:
        """Starts afresh from the session's game."""
        self.close()
        self.question: Question | None = None
        self.cut_at: int | None = None
        self.start(news)

    # The course of the game

    def advance(self) -> float | None:
        session = self.session
        self.replay.advance()
        if not (session.result or session.players_turn or self.job):
            self.start_search(partial(Engine.reply, game=session.game))
        if self.job and self.job.done and not (self.replay.picture or self.replay.seconds_left or self.question):
            choice, self.job = self.job.result(), None
            if session.players_turn:
                self.news = f"Hint: {choice.reasons}"
                self.point_out(choice.move)
            else:
                self.cut_at = choice.cut_at
                self.play(choice.move)
        waiting = self.replay.picture or (self.job and self.job.done and not self.question)
        return self.replay.seconds_left if waiting else None

    def start_search(self, ask: Callable[[Engine], Choice]) -> None:
        self.job = Job(self.session.engine.program, ask, self.desk.wake)

    def play(self, move: Move) -> None:
        self.close()
        before, own = self.position, self.session.players_turn
        self.session.play(move)
        self.show_move(before, move, own=own)
        self.news = f"{words.name(self.session, before.board.turn)} {words.deed(move)}."

    # The buttons

    def buttons(self) -> list[Button]:
        if self.question:
            return [
                Button("Yes", partial(self.answer, self.question.if_yes), ("y",)),
                Button("No", partial(self.answer, None), ("n", Key.ESCAPE)),
                self.desk.leaving_button(),
            ]
        show_help = Button("Help", lambda: self.desk.open(ReadingPage(self.desk, HELP)), ("?",))
        if not self.session.result:
            actions = {"Hint": self.hint, "Undo": self.undo, "Resign": self.resign}
            aids = (Button(label, action) for label, action in actions.items())
            return [*aids, self.leaving_button(), show_help, *self.other_opponent()]
        return [
            Button("Next game", self.next_game, ("n",)),
            *self.other_opponent(),
            Button("Review", self.review, ("r",)),
            Button("Puzzles", self.puzzles, ("p",)),
            self.leaving_button(),
            show_help,
        ]

    def other_opponent(self) -> list[Button]:
        session, level = self.session, self.session.game.level
        if level and session.result:
            won = session.result.winner is session.colour
            level += 1 if won else -1
            change = Button(f"Level {level}", partial(self.change_level, level), ("+" if won else "-",))
            return [change] if 1 <= level <= HIGHEST_LEVEL else []
        return [Button(str(words.NEXT_SIZE), self.move_up, ("+",))] if words.nears_top(session) else []

    def answer(self, action: Callable[[], None] | None) -> None:
        self.question = None
        if action:
            action()

    def as_practice(self, aid: str, action: Callable[[], None]) -> None:
        if self.session.risks_streak:
            self.question = Question(f"{aid} {words.PRACTICE_QUESTION}", action)
        else:
            action()

    def hint(self) -> None:
        def seek() -> None:
            self.session.make_practice()
            self.start_search(partial(Engine.hint, line=self.session.line))

        if self.session.players_turn and not self.job:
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

        cost = " It counts as a loss, and the ladder starts again." * self.session.counts
        self.question = Question(f"Resign?{cost}", give_up)

    def next_game(self) -> None:
        self.session.open()
        self.reset()

    def change_level(self, level: int) -> None:
        self.session.change_level(level)
        self.reset(f"Next time, --level {level} brings you here.")

    def move_up(self) -> None:
        self.session.change_size(words.NEXT_SIZE)
        self.reset(f"Next time, --size {words.NEXT_SIZE} brings you here. Your other ladder is kept.")

    def review(self) -> None:
        def play_on(plies: int) -> None:
            self.session.retry(plies)
            self.desk.back()
            self.reset("Try another way from here. This game is practice.")

        result = self.session.result
        assert result
        # A game that ended on the board has no move after its last.
        retry = Retry(play_on, len(self.session.line.moves) - (not result.resigned))
        self.desk.open(review_page(self.desk, self.session.engine, result.record, retry))

    def puzzles(self) -> None:
        series = Seeded(self.position.board.size, self.session.request.seed or new_seed(), None)
        self.desk.open(next_page(self.desk, self.session.engine, series))

    # Drawing

    def draw_panel(self, canvas: Canvas, area: Area) -> None:
        draw_panel(canvas, area, self.desk.theme, self.session, self.cut_at)

    def all_news(self) -> str:
        if words.nears_top(self.session) and (self.session.result or len(self.session.line.moves) < 2):
            return f"{self.news} {words.TOP_NOTICE} Press + to try {words.NEXT_SIZE}.".strip()
        return self.news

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
        if self.job:
            return "Looking for a hint..."
        return self.move_prompt(words.turn(session) + " Pick a stone, or type a move." * (not self.position.is_opening))
