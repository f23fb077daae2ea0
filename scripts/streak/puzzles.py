"""Puzzles, and the player's attempts at them. Both faces of the game show them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from konane_client import Puzzle, RefusedError

from .engine import Choice, Engine, Line, Position
from .errors import printable
from .lesson import Variation
from .notation import Colour, Move, Size
from .state import LARGEST_SEED

HARDEST = 5


class Posed(NamedTuple):
    puzzle: Puzzle
    # Where it is from.
    origin: str


class NoPuzzleError(Exception):
    """There are no more. The message is for the player."""


class Series(ABC):
    """Puzzles, one after another, and the player's score."""

    def __init__(self) -> None:
        self.attempts: list[Attempt] = []

    @abstractmethod
    def following(self, engine: Engine) -> Posed: ...

    def begin(self, engine: Engine, posed: Posed) -> Attempt:
        self.attempts.append(Attempt(engine, posed))
        return self.attempts[-1]

    @property
    def results(self) -> list[bool]:
        return [attempt.solved for attempt in self.attempts if attempt.solved is not None]

    def score(self) -> str:
        return f"Solved {sum(self.results)} of {len(self.results)}"


class Seeded(Series):
    """Without a `grade`, it goes up after a puzzle that was solved, and down after one that was missed."""

    def __init__(self, size: Size, seed: int, grade: int | None) -> None:
        super().__init__()
        self.size, self.seed, self.grade, self.adapts = size, seed, grade or 1, grade is None

    def following(self, engine: Engine) -> Posed:
        if self.adapts and self.attempts and (solved := self.attempts[-1].solved) is not None:
            self.grade = max(1, min(self.grade + (1 if solved else -1), HARDEST))
        seed, self.seed = self.seed, (self.seed + 1) % (LARGEST_SEED + 1)
        try:
            return Posed(engine.puzzle(self.size, seed, self.grade), f"seed {seed}")
        except RefusedError as error:
            raise NoPuzzleError(f"The engine found no puzzle of grade {self.grade} on {self.size}.") from error


class OwnMistakes(Series):
    """The positions of these records in which the player missed the only win."""

    def __init__(self, records: Sequence[Path], size: Size) -> None:
        super().__init__()
        self.records, self.size = iter(records), size
        self.found: Iterator[Posed] = iter(())
        self.seen: set[str] = set()

    def following(self, engine: Engine) -> Posed:
        while True:
            for posed in self.found:
                if posed.puzzle.fen not in self.seen:
                    self.seen.add(posed.puzzle.fen)
                    return posed
            if not (path := next(self.records, None)):
                raise NoPuzzleError(f"Your finished games have no {'more ' * bool(self.seen)}puzzles in them.")
            # One file that has been damaged should not cost the puzzles of the others.
            with suppress(RefusedError):
                record = engine.read_record(path, self.size)
                steps = [step for step in engine.review(record).moves if record.player in (None, Colour(step.side))]
                origin = f"your game of {printable(path.name[:10])}"
                self.found = iter([Posed(step.puzzle, origin) for step in steps if step.puzzle])


class Attempt:
    """One puzzle, played to the end of the game. A move that loses is refuted, and never stands."""

    def __init__(self, engine: Engine, posed: Posed) -> None:
        self.engine, self.posed = engine, posed
        self._move_to(Line(posed.puzzle.fen))
        self.colour = self.position.board.turn
        # Whether the first move was found at the first try and without help, once that is known.
        self.solved: bool | None = None
        self.refutation: Variation | None = None

    @property
    def title(self) -> str:
        return f"Grade {self.posed.puzzle.grade} of {HARDEST}, from {self.posed.origin}"

    @property
    def players_turn(self) -> bool:
        return self.position.board.turn is self.colour and not self.position.winner

    def task(self) -> str:
        if self.position.winner:
            return "You win." if self.position.winner is self.colour else "You have no move."
        return "Now finish the game." if self.line.moves else f"You are {self.colour}. Find the only move that wins."

    def play(self, move: Move) -> str:
        """Plays a legal move unless it loses, and returns what the coach says."""
        explanation, is_first = self.engine.attempt(self.line, move), not self.line.moves
        self.solved = not explanation.mistake if self.solved is None else self.solved
        self.refutation = Variation(self.engine, self.line, explanation) if explanation.mistake else None
        if self.refutation:
            return printable(explanation.text)
        self._move_to(self.line.then(move))
        return f"Right! {printable(explanation.text)}" if is_first else f"{move} keeps the win."

    def defend(self) -> Move:
        move = self.engine.hint(self.line).move
        self._move_to(self.line.then(move))
        return move

    def hint(self) -> Choice:
        self.solved = bool(self.solved)
        if self.line.moves:
            return self.engine.hint(self.line)
        solution = Move.parse(self.posed.puzzle.solution)
        return Choice(solution, reasons=printable(self.engine.attempt(self.line, solution).text))

    def _move_to(self, line: Line) -> None:
        self.line = line
        self.position: Position = self.engine.position(line)
