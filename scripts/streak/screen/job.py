"""Slow work in the background, so that the screen stays alive."""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import closing
from typing import Generic, TypeVar

from ..engine import Engine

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
