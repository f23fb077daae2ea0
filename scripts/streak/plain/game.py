"""A game against the engine, or between two people."""

from __future__ import annotations

import shlex
import textwrap

from konane_client import RefusedError

from .. import words
from ..errors import printable
from ..session import OvertakenError, Result, Session
from .console import LETTERS, WIDTH, Console, diagram, say, show_hint, warn


class PlainGame:
    def __init__(self, session: Session, console: Console) -> None:
        self.session, self.console = session, console
        self.commands = {
            "board": lambda: say(diagram(session.position.board)),
            "help": self.help,
            "hint": self.hint,
            "undo": self.undo,
            "resign": session.resign,
        }

    def run(self) -> None:
        """Plays until the game or the input ends."""
        session = self.session
        self.greet()
        while not (session.result or self.console.leaving):
            try:
                if session.players_turn:
                    self.players_turn()
                else:
                    self.engines_turn()
            except OvertakenError as news:
                say(str(news))
                if news.ended:
                    say(str(session.standing))
                    return
            warn(session.store)
        if session.result:
            self.conclude(session.result)
        elif session.begun:
            say(words.SAVED)

    def greet(self) -> None:
        session, game = self.session, self.session.game
        warn(session.store)
        if game.names:
            say(f"Konane on {game.ladder.size}. {game.names[0]} is x and {game.names[1]} is o. Type help for help.")
        else:
            you, standing = f"{session.colour} ({LETTERS[session.colour]})", session.standing
            say(f"Konane on {game.ladder.size}. You are {you}. Type help for help.")
            practice = "practice, " if game.practice else ""
            say(f"{practice}streak {standing.streak}, best {standing.best}, engine at {game.strength}")
        self.mention_top()
        if game.moves:
            say(f"Resuming after {' '.join(map(str, game.moves))}")

    def mention_top(self) -> None:
        if words.nears_top(self.session):
            say(f"{words.TOP_NOTICE} For a longer one, try --size {words.NEXT_SIZE}.")

    def conclude(self, result: Result) -> None:
        session = self.session
        say(diagram(session.position.board))
        say(words.outcome(session, result))
        self.mention_top()
        command = shlex.join([session.engine.program, "review", str(result.path)])
        say(f"To go through the game: {printable(command)}")
        if not session.game.names:
            say(str(session.standing))

    def engines_turn(self) -> None:
        session = self.session
        choice = session.engine.reply(session.game)
        session.play(choice.move)
        say(f"{session.colour.other} plays {choice.move}")
        if choice.cut_at is not None:
            say(f"Its time ran out at depth {choice.cut_at} of {session.game.depth}.")

    def players_turn(self) -> None:
        """Prompts until the moves change or the player leaves."""
        session, moves = self.session, self.session.game.moves
        say(diagram(session.position.board))
        while session.game.moves == moves and not (session.result or self.console.leaving):
            say(f"{words.turn(session)} Legal: {' '.join(map(str, session.position.legal))}")
            self.console.obey(self.commands, self.play)

    def play(self, text: str) -> None:
        session = self.session
        move, mover = session.engine.read_move(session.line, text), session.colour
        session.play(move)
        say(f"{mover} plays {move}" if session.game.names else f"you play {move}")

    def help(self) -> None:
        for sentence in (*words.RULES, *words.TIPS, words.LADDER):
            say(textwrap.fill(sentence, WIDTH, initial_indent="- ", subsequent_indent="  "))
        say(f"Type a move, such as d4 or a3-a5, or one of: {', '.join(self.commands)}, quit.")

    def hint(self) -> None:
        if self.agrees_to_practice("A hint"):
            self.session.make_practice()
            show_hint(self.session.engine.hint(self.session.line))

    def undo(self) -> None:
        if not self.session.can_undo:
            raise RefusedError("you have no move to take back")
        if self.agrees_to_practice("Undo"):
            self.session.undo()

    def agrees_to_practice(self, aid: str) -> bool:
        if not self.session.counts:
            return True
        agreed = not self.session.risks_streak or self.console.agrees(f"{aid} {words.PRACTICE_QUESTION}")
        say("This is now a practice game." if agreed else "The game still counts.")
        return agreed
