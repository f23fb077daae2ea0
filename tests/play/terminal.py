"""The real program in a pseudo-terminal, seen through a terminal emulator as a player would see it."""

import fcntl
import os
import re
import select
import struct
import termios
from contextlib import suppress

import pyte

from support import PATIENCE, PLAY

FRAME_END, LEAVES_SCREEN = b"\x1b[?2026l", b"\x1b[?1049l"
UP, DOWN, RIGHT, LEFT = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D"
END = "\x1b[F"
GREEN, YELLOW, BLUE, RED = "00af00", "ffaf00", "5f87af", "d75f5f"


class Window:
    def __init__(self, player, *arguments, columns=80, rows=24, program=PLAY):
        self.master, self.slave = os.openpty()
        self.screen = pyte.Screen(columns, rows)
        self.stream = pyte.ByteStream(self.screen)
        self.output = self.unshown = b""
        self.resize(columns, rows)
        self.first_modes = self.modes()
        self.process = player.start(
            *arguments,
            program=program,
            **dict.fromkeys(("stdin", "stdout", "stderr"), self.slave),
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )

    def modes(self):
        return termios.tcgetattr(self.master)

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def close(self):
        for descriptor in (self.master, self.slave):
            if descriptor is not None:
                os.close(descriptor)
        self.master = self.slave = None

    def type(self, text):
        os.write(self.master, text.encode())

    def click_at(self, x, y):
        self.type(f"\x1b[<0;{x + 1};{y + 1}M\x1b[<0;{x + 1};{y + 1}m")

    def click(self, square):
        self.click_at(*self.squares()[square])

    def click_button(self, label):
        y, row = [(y, row) for y, row in enumerate(self.screen.display) if row.strip()][-1]
        self.click_at(row.index(label), y)

    def read(self, seconds):
        if not select.select([self.master], [], [], seconds)[0]:
            return False
        data = os.read(self.master, 65536)
        self.output += data
        self.unshown += data
        return bool(data)

    def next_frame(self):
        """Shows whole frames, one at a time, so that no test sees half of one or misses one."""
        while FRAME_END not in self.unshown:
            assert self.read(PATIENCE), "the screen stays at\n" + "\n".join(self.screen.display)
        frame, _, self.unshown = self.unshown.partition(FRAME_END)
        self.stream.feed(frame)

    def wait_until(self, holds):
        while not holds():
            self.next_frame()

    def wait_for(self, *texts):
        self.wait_until(lambda: all(text in self.text() for text in texts))

    def wait_for_output(self, data):
        while data not in self.output:
            assert self.read(PATIENCE), self.output

    def finish(self):
        """Waits for the end, checks that the terminal is as it was, and gives the code and the last words."""
        self.wait_for_output(LEAVES_SCREEN)
        code = self.process.wait(PATIENCE)
        with suppress(OSError):
            while self.read(0):
                pass
        assert self.modes() == self.first_modes
        settings = dict(re.findall(rb"\x1b\[\?(\d+)([hl])", self.output))
        assert [settings[mode] for mode in (b"25", b"7", b"1000", b"1006", b"1049")] == [b"h", b"h", b"l", b"l", b"l"]
        return code, self.output.rpartition(LEAVES_SCREEN)[2].decode()

    def text(self):
        return " ".join(" ".join(self.screen.display).split())

    def squares(self):
        """The middle of each square, found from the letters and numbers around the board."""
        rows = self.screen.display
        foot = next(y for y, row in enumerate(rows) if re.match(r" +a +b +c ", row))
        files = {found[0]: found.start() for found in re.finditer(r"\b[a-y]\b", rows[foot].split(" " * 8)[0])}
        ranks = {row[:3].strip(): y for y, row in enumerate(rows[:foot]) if row[:3].strip()}
        return {file + rank: (x, y) for file, x in files.items() for rank, y in ranks.items()}

    def coloured(self, colour):
        squares = self.squares()
        edge = (squares["b1"][0] - squares["a1"][0]) // 2
        return {name for name, (x, y) in squares.items() if self.screen.buffer[y][x - edge].bg == colour}

    def stones(self):
        stones = {}
        for name, (x, y) in self.squares().items():
            cell = self.screen.buffer[y][x]
            colour = cell.bg if cell.data == " " else cell.fg if cell.data in "●▅" else cell.data
            if stone := {"000000": "x", "ffffff": "o", "X": "x", "O": "o"}.get(colour):
                stones[name] = stone
        return stones

    def around(self, square):
        """The three characters in the middle of a square."""
        x, y = self.squares()[square]
        return self.screen.display[y][x - 1 : x + 2]
