"""The terminal: taken over for the game, and given back however the game ends. Unix only."""

from __future__ import annotations

import copy
import os
import select
import signal
import termios
from contextlib import suppress
from types import FrameType

from .canvas import Canvas
from .keys import Decoder, Event, Key

KEYBOARD, DISPLAY = 0, 1
# The alternate screen, no cursor, no wrapping, and reports of clicks. Then the same undone.
TAKE_OVER = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?1000h\x1b[?1006h"
GIVE_BACK = "\x1b[?1006l\x1b[?1000l\x1b[?7h\x1b[0m\x1b[?25h\x1b[?1049l"
# Terminals that know these show the frame between them all at once.
FRAME_START, FRAME_END = "\x1b[?2026h", "\x1b[?2026l"
ESCAPE_WAIT = 0.05
ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)
NOTED_SIGNALS = (signal.SIGWINCH, signal.SIGTSTP, signal.SIGCONT)


class Terminal:
    def __init__(self, *, unicode: bool) -> None:
        self._encoding = "utf-8" if unicode else "ascii"
        self._decoder = Decoder()
        self._shown: list[str] = []
        self._taken = False
        self._usual_modes = termios.tcgetattr(KEYBOARD)
        # Signals and finished jobs write here, to end a wait. It stays open, as a job may outlive the game.
        self._alarm, self._bell = os.pipe()
        os.set_blocking(self._bell, False)

    def __enter__(self) -> Terminal:
        signal.set_wakeup_fd(self._bell)
        self._usual_handlers = {number: signal.signal(number, _end) for number in ENDING_SIGNALS}
        self._usual_handlers |= {number: signal.signal(number, _note) for number in NOTED_SIGNALS}
        self._take_over()
        return self

    def __exit__(self, *_: object) -> None:
        self._give_back()
        signal.set_wakeup_fd(-1)
        for number, handler in self._usual_handlers.items():
            signal.signal(number, handler)

    def new_canvas(self) -> Canvas:
        try:
            columns, rows = os.get_terminal_size(DISPLAY)
        except OSError:
            raise _closed() from None
        # A serial line reports no size.
        return Canvas(columns or 80, rows or 24)

    def show(self, canvas: Canvas) -> None:
        """Sends the rows that have changed."""
        rows = canvas.rows()
        changes = [f"\x1b[{y + 1};1H{row}" for y, row in enumerate(rows) if self._shown[y : y + 1] != [row]]
        self._shown = rows
        if changes:
            self._write(FRAME_START + "".join(changes) + FRAME_END)

    def wake(self) -> None:
        """Ends `wait`. Any thread may call this."""
        with suppress(BlockingIOError):
            os.write(self._bell, b"\0")

    def wait(self, seconds: float | None) -> list[Event]:
        """What the player does next. Nothing, if the time runs out or the screen needs drawing first."""
        timeout = ESCAPE_WAIT if self._decoder.pending else seconds
        ready, _, _ = select.select([KEYBOARD, self._alarm], [], [], timeout)
        if self._alarm in ready:
            self._answer_signals(os.read(self._alarm, 4096))
            return []
        events = self._decoder.feed(self._read()) if ready else self._decoder.give_up()
        if Key.REDRAW in events:
            self._shown = []
        return events

    def _answer_signals(self, numbers: bytes) -> None:
        if signal.SIGTSTP in numbers:
            self._give_back()
            signal.signal(signal.SIGTSTP, signal.SIG_DFL)
            signal.raise_signal(signal.SIGTSTP)
            signal.signal(signal.SIGTSTP, _note)
        if signal.SIGTSTP in numbers or signal.SIGCONT in numbers:
            self._take_over()
        if signal.SIGWINCH in numbers:
            self._shown = []

    def _take_over(self) -> None:
        modes = copy.deepcopy(self._usual_modes)
        modes[0] &= ~termios.IXON
        modes[3] &= ~(termios.ICANON | termios.ECHO)
        modes[6][termios.VMIN], modes[6][termios.VTIME] = 1, 0
        # After `bg` the system stops us here. A signal that woke us then would make the call fail.
        signal.signal(signal.SIGCONT, signal.SIG_DFL)
        termios.tcsetattr(KEYBOARD, termios.TCSANOW, modes)
        signal.signal(signal.SIGCONT, _note)
        self._taken = True
        self._write(TAKE_OVER)
        self._shown = []

    def _give_back(self) -> None:
        if not self._taken:
            # Killed while suspended: the terminal is the shell's.
            return
        self._write(GIVE_BACK)
        # Dropping unread input keeps stray clicks from reaching the shell.
        with suppress(termios.error):
            termios.tcsetattr(KEYBOARD, termios.TCSAFLUSH, self._usual_modes)
        self._taken = False

    def _read(self) -> bytes:
        with suppress(OSError):
            if data := os.read(KEYBOARD, 4096):
                return data
        raise _closed()

    def _write(self, text: str) -> None:
        data = text.encode(self._encoding, errors="replace")
        # If the terminal has closed, the next read says so.
        with suppress(OSError):
            while data:
                data = data[os.write(DISPLAY, data) :]


def _closed() -> SystemExit:
    return SystemExit(128 + signal.SIGHUP)


def _end(number: int, _: FrameType | None) -> None:
    # A second signal must not cut short the giving back.
    for other in ENDING_SIGNALS:
        signal.signal(other, signal.SIG_IGN)
    raise SystemExit(128 + number)


def _note(_number: int, _frame: FrameType | None) -> None:
    """Having a handler is what makes Python write the signal's number to the alarm."""
