"""Slow work in the background, so that the screen stays alive."""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

T = TypeVar("T")


class Job(Generic[T]):
    """Runs `work` on a thread and then calls `finished`. `cancel` makes the work end soon."""

    def __init__(self, work: Callable[[], T], cancel: Callable[[], None], finished: Callable[[], None]) -> None:
        self.cancel = cancel
        self._outcome: Future[T] = Future()
        threading.Thread(target=self._run, args=(work, finished), daemon=True).start()

    @property
    def done(self) -> bool:
        return self._outcome.done()

    def result(self) -> T:
        """What the work returned. Raises what it raised."""
        return self._outcome.result()

    def _run(self, work: Callable[[], T], finished: Callable[[], None]) -> None:
        try:
            self._outcome.set_result(work())
        except Exception as error:
            self._outcome.set_exception(error)
        finished()
