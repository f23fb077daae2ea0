"""One engine process, and the framing of the native protocol."""

from __future__ import annotations

import contextlib
import subprocess

from .errors import FatalError, excerpt, printable

LONGEST_REPLY_LINE = 1 << 20


class RefusedError(Exception):
    """The engine answered a command with `?`. The message is its reason."""


class DiedError(Exception):
    """The engine has gone, or no longer speaks the protocol."""


def launch(program: str, *arguments: str, stderr: int = subprocess.DEVNULL) -> subprocess.Popen[bytes]:
    """Starts the engine on pipes, in a session of its own so that Ctrl-C and Ctrl-Z reach only us."""
    pipe = subprocess.PIPE
    try:
        return subprocess.Popen([program, *arguments], stdin=pipe, stdout=pipe, stderr=stderr, start_new_session=True)
    except OSError as error:
        raise FatalError(f"cannot run the engine {printable(program)}: {error.strerror}") from error


class Connection:
    def __init__(self, program: str) -> None:
        self._process = launch(program)
        assert self._process.stdin and self._process.stdout
        self._commands, self._replies = self._process.stdin, self._process.stdout

    def ask(self, command: str) -> str:
        """Sends one command and waits for its reply."""
        try:
            self._commands.write(command.encode() + b"\n")
            self._commands.flush()
        except OSError as error:
            raise DiedError("it stopped reading") from error
        first = self._read_line()
        if not first.startswith(("=", "?")):
            raise DiedError(f"it answered '{excerpt(first)}', which is not the protocol")
        text = "\n".join([first[1:], *iter(self._read_line, "")]).strip()
        if first.startswith("?"):
            raise RefusedError(printable(text))
        return text

    def _read_line(self) -> str:
        line = self._replies.readline(LONGEST_REPLY_LINE)
        if not line.endswith(b"\n"):
            raise DiedError("it ended without an answer")
        return line.decode(errors="replace").rstrip("\r\n")

    def kill(self) -> None:
        """Makes `ask` fail at once. Any thread may call this."""
        self._process.kill()

    def close(self) -> None:
        self.kill()
        self._process.wait()
        with contextlib.suppress(OSError):
            self._commands.close()
        self._replies.close()
