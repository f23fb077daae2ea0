"""A client of the konane engine's native protocol. It holds no rules, and needs only Python 3.9.

It comes with the wheel, or you can copy this file. docs/python.md has examples, and protocol.md the commands.
"""

from __future__ import annotations

import contextlib
import importlib.metadata
import io
import itertools
import json
import os
import re
import shutil
import subprocess
import sys
import threading
import weakref
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple, Optional, cast

Colour = Literal["dark", "light"]
# Only a `solve` that was cut short leaves it unknown.
ScoreKind = Literal["cp", "mate", "proven", "unknown"]

# It bounds the memory that a program which is not the engine can take.
_LONGEST_LINE = 64 << 20

# What a copy of an `Engine` gets: the command line, stderr, the commands that made the settings, and if it is closed.
_Setup = tuple[list[str], Optional[int], dict[str, str], bool]
# The match tells apart commands that do not undo each other.
_SETTING = re.compile(r"(setoption( name)?|time_left|newgame|boardsize) \S+|set(depth|time)|time_\w+")
_STARTS_GAME = re.compile(r"newgame|boardsize|clear_board|setboard|setrecord|load|puzzle")
_NEEDS_NO_GAME = re.compile(r"(hint|analyze|solve)[\w ]* fen |lastsearch|getoption|options|name|version")


class EngineError(Exception):
    """Any failure of the engine's."""


class StartError(EngineError):
    """The engine cannot be found, built or run."""


class RefusedError(EngineError):
    """The engine refused a command, and changed nothing. The message is its reason."""


class DiedError(EngineError):
    """The engine has gone, or does not speak the protocol."""


class Clock(NamedTuple):
    seconds: float
    # What is left of a byo-yomi period, and 0 in main time.
    moves: int


class Result(NamedTuple):
    winner: Colour
    termination: str | None


@dataclass(frozen=True)
class State:
    """The reply to `state`. Moves and squares are text, such as `a3-a5` and `a4`."""

    fen: str
    turn: Colour
    winner: Colour | None
    legal: list[str]
    captures: dict[str, list[str]]
    move_counts: dict[Colour, int]
    start: str
    moves: list[str]
    ply: int
    last_captures: list[str]
    result: Result | None
    clocks: dict[Colour, Clock | None]
    increment: float
    tags: dict[str, str]

    @property
    def rows(self) -> list[str]:
        """The ranks from the top, of `x` for dark, `o` for light and `.`."""
        return self.fen.split()[0].split("/")


class Score(NamedTuple):
    """For the side to move. `value` is the estimate, or the plies to the end, or 1 or -1 for a bare proof."""

    kind: ScoreKind
    value: int


@dataclass(frozen=True)
class Line:
    """What a search thinks of one move. `moves` starts with that move."""

    moves: list[str]
    score: Score
    depth: int
    winprob: float | None
    estimate: int | None

    @property
    def move(self) -> str | Any:
        """None only after a `solve` that found no win. With `Any`, the lines of an analysis need no check."""
        return self.moves[0] if self.moves else None


class Solution(NamedTuple):
    # None if the time ran out.
    winner: Colour | None
    # A winning move, if the mover wins.
    move: str | None


@dataclass(frozen=True)
class Update:
    """The best lines so far, best first, for the position `fen` after `ply` moves."""

    lines: list[Line]
    fen: str
    ply: int
    nodes: int
    time_ms: int


class Verdict(NamedTuple):
    # None unless it is proven.
    winner: Colour | None
    dark_win_probability: float


class Puzzle(NamedTuple):
    fen: str
    solution: str
    grade: int


class Reason(NamedTuple):
    kind: str
    good: bool
    squares: list[str]
    moves: list[str]
    text: str


@dataclass(frozen=True)
class Explanation:
    """What the coach says of one move. `position` is the FEN after it."""

    ply: int
    side: Colour
    move: str
    position: str
    before: Verdict
    after: Verdict
    judgement: str
    mistake: bool
    text: str
    opponent_moves_after: int
    reasons: list[Reason]
    refutation: list[str]
    better: str | None
    better_try: str | None
    practical_chance: float | None
    puzzle: Puzzle | None


@dataclass(frozen=True)
class Review:
    """`advice` has the plies that are worth going back to, and `focus` the one to begin with."""

    moves: list[Explanation]
    losing_ply: int | None
    advice: list[int]
    focus: int | None
    summary: str


class Engine:
    """One engine process. Threads may share it, and their commands take turns.

    A copy, such as a fork or a pickle gives to a worker, starts a process of its own with the same settings.
    """

    def __init__(self, *flags: str, program: str | os.PathLike[str] | None = None, stderr: int | None = None) -> None:
        """Starts `program`, or else `find_engine()`, with flags such as `--size=8`. `stderr` is as for `Popen`."""
        self.__setstate__(([os.fspath(program or find_engine()), *flags], stderr, {}, False))
        self._has_game = True
        self._connect()

    def __getstate__(self) -> _Setup:
        return self._command, self._stderr, self._settings.copy(), self._closed

    def __setstate__(self, setup: _Setup) -> None:
        self._command, self._stderr, self._settings, self._closed = setup
        # Each call takes it. A thread holds it to make several calls with no other's in between.
        self.lock = threading.RLock()
        self._has_game = False
        self._connection: _Connection | None = None
        _engines.add(self)

    def __enter__(self) -> Engine:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends the engine at once. A call that waits in another thread raises `DiedError`."""
        self._closed = True
        if self._connection:
            self._connection.close()

    def kill(self) -> None:
        """As `close`, which must still follow, but it waits for nothing."""
        if self._connection:
            self._connection.process.kill()

    def ask(self, command: str) -> str:
        """Sends any one command, and returns the text of its reply."""
        words = " ".join(command.lower().split()).lstrip("0123456789 ")
        if words.startswith("analyze-live"):
            raise ValueError("the reply to analyze-live has no end: call analyze_live")
        with self.lock:
            connection, starts_game = self._connect(), bool(_STARTS_GAME.match(words))
            if not (self._has_game or starts_game or _SETTING.match(words) or _NEEDS_NO_GAME.match(words)):
                raise RefusedError(
                    "no game: an Engine that was forked or copied keeps only its settings, "
                    "so pass position=, or first call new_game, set_board or set_record"
                )
            reply = connection.ask(command)
            self._has_game |= starts_game
            if words.startswith("loadsgf"):
                # It sets the size, and its file may be gone by the time of a copy.
                words = command = f"newgame {connection.ask('getoption Size')}"
            if setting := _SETTING.match(words):
                # The latest goes last, as several commands set the size and the clocks.
                self._settings.pop(setting[0], None)
                self._settings[setting[0]] = command
            return reply

    def stop(self) -> None:
        """Ends a live analysis, or makes a search that another thread waits for give its best so far."""
        if self._connection:
            self._connection.send("# interrupt")

    def _connect(self) -> _Connection:
        if self._closed:
            raise DiedError("it was closed")
        if not self._connection:
            connection = _Connection(self._command, self._stderr)
            for setting in self._settings.values():
                connection.ask(setting)
            self._connection = connection
        return self._connection

    # The game

    def state(self) -> State:
        reply = json.loads(self.ask("state"))
        clocks, result = reply["clocks"], reply["result"]
        reply["increment"] = clocks["increment"]
        reply["clocks"] = {
            side: clocks[side] and Clock(clocks[side]["seconds"], clocks[side]["moves"]) for side in ("dark", "light")
        }
        reply["result"] = result and Result(result["winner"], result["termination"])
        return State(**_known(State, reply))

    def new_game(self, size: int | str = "") -> None:
        self.ask(f"newgame {size}")

    def set_board(self, fen: str) -> None:
        self.ask(f"setboard {fen}")

    def play(self, move: str) -> None:
        self.ask(f"play {move}")

    def undo(self) -> None:
        """Takes back a move and drops it, where `goto` would keep it."""
        self.ask("undo")

    def goto(self, ply: int) -> None:
        self.ask(f"goto {ply}")

    def resign(self, side: Colour | None = None, *, on_time: bool = False) -> None:
        self.ask(f"resign {side or ''} {'time' if on_time else ''}")

    def get_record(self) -> str:
        return str(json.loads(self.ask("getrecord")))

    def set_record(self, text: str, number: int = 1) -> str:
        """Loads a game from the text of a file, and returns any warning."""
        return self.ask(f"setrecord {json.dumps(text)} {number}")

    def set_tag(self, name: str, value: str) -> None:
        self.ask(f"settag {name} {json.dumps(value)}")

    # Settings

    def get_option(self, name: str) -> str:
        return self.ask(f"getoption {name}")

    def set_option(self, name: str, value: str | int) -> None:
        self.ask(f"setoption {name} {value}")

    def set_limits(self, *, depth: int = 0, time_ms: int = 0) -> None:
        """Sets both limits of a search. 0 is no limit."""
        with self.lock:
            self.ask(f"setdepth {depth}")
            self.ask(f"settime {time_ms}")

    def set_clocks(self, seconds: float, increment: float = 0) -> None:
        with self.lock:
            self.ask(f"time_settings {seconds:f} 0 0")
            self.ask(f"time_increment {increment:f}")

    def set_time_left(self, side: Colour, seconds: float, moves: int = 0) -> None:
        self.ask(f"time_left {side} {seconds:f} {moves}")

    # Searching

    def genmove(self) -> str | None:
        """Plays the engine's move and returns it, or None if it has none."""
        return None if (move := self.ask("genmove")) == "resign" else move

    def hint(self, position: str | None = None) -> str | None:
        """The engine's move in the game, or else in the FEN `position`. The game stays as it was."""
        return None if (move := self.ask(f"hint{_at(position)}")) == "resign" else move

    def solve(self, time_ms: int = 0, position: str | None = None) -> Solution:
        """Proves who wins with best play. 0 is no limit, and `position` is as for `hint`."""
        winner, _, move = self.ask(f"solve {time_ms}{_at(position)}").partition(" ")
        return Solution(None if winner == "unknown" else cast(Colour, winner), move or None)

    def last_search(self) -> Line:
        """The best line of the latest search."""
        return _line(self.ask("lastsearch"))

    def analyze(self, lines: int | Literal["all"] = 1, position: str | None = None) -> list[Line]:
        """The best lines, best first. `position` is as for `hint`."""
        return [_line(row) for row in self.ask(f"analyze {lines}{_at(position)}").splitlines()]

    def analyze_live(self, lines: int | Literal["all"] = 1) -> Iterator[Update]:
        """Starts an analysis, which any later call ends, from any thread. A finished game has no updates."""
        with self.lock:
            # There the engine would stay silent, and a loop over the updates would never end.
            if self.ask("winner") != "none":
                return iter(())
            connection, analysis = self._connect(), object()
            connection.begin(f"analyze-live {lines}", analysis)
            return self._updates(connection, analysis)

    def _updates(self, connection: _Connection, analysis: object) -> Iterator[Update]:
        rows: list[str] = []
        while row := connection.next_row(analysis):
            rows.append(row)
            if _after(row, "rank") == _after(row, "of"):
                ply, nodes, time_ms = (int(_after(row, key)) for key in ("ply", "nodes", "time"))
                yield Update(list(map(_line, rows)), _after(row, "fen", 2), ply, nodes, time_ms)
                rows = []

    # Coaching

    def explain(self, move: str = "") -> Explanation:
        """Judges a legal move without playing it. With no move it is a hint."""
        return _explanation(json.loads(self.ask(f"explain {move}")))

    def attempt(self, move: str) -> Explanation:
        """As `explain`, for a move in a puzzle. The text of a mistake keeps the solution back."""
        return _explanation(json.loads(self.ask(f"attempt {move}")))

    def review(self, time_ms: int | None = None, player: Colour | None = None) -> Review:
        reply = json.loads(self.ask(f"review {player or ''} {'' if time_ms is None else time_ms}"))
        reply["moves"] = list(map(_explanation, reply["moves"]))
        return Review(**_known(Review, reply))

    def puzzle(self, grade: int | None = None) -> Puzzle:
        """Sets up the puzzle of the `Seed` and `Size` options."""
        return Puzzle(**_known(Puzzle, json.loads(self.ask(f"puzzle {grade or ''}"))))


class _Connection:
    """The pipes to one process, and the framing of its replies. One thread asks at a time."""

    def __init__(self, command: list[str], stderr: int | None) -> None:
        try:
            self.process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
                # A session or group of its own, so that Ctrl-C and Ctrl-Z reach only us.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except OSError as error:
            raise StartError(f"cannot run the engine {command[0]}: {error.strerror}") from error
        self._commands = cast(io.BufferedWriter, self.process.stdin)
        self._replies = cast(io.BufferedReader, self.process.stdout)
        self._end = weakref.finalize(self, _end, self.process)
        # The engine leaves by itself when we do.
        self._end.atexit = False
        # Not the `Engine`'s lock, so that a command can go out while another thread waits for an analysis.
        self._reading = threading.Lock()
        # Whether every reply has been read whole.
        self._in_step = True
        # Far above the ids that a caller would give.
        self._ids = itertools.count(1 << 63)
        self._analysis: object = None

    def close(self) -> None:
        self._analysis = None
        self._end()

    def disown(self) -> None:
        """Lets go of the process in a forked child, as it still serves the parent."""
        self._end.detach()
        self._analysis, self._reading, self.process.returncode = None, threading.Lock(), 0
        # Not the buffers, which may be locked, or hold a command of the parent's.
        self._commands.raw.close()
        self._replies.raw.close()

    def ask(self, command: str) -> str:
        first = self.begin(command)
        with self._reading:
            return self._finish(first)

    def begin(self, command: str, analysis: object = None) -> str:
        """Sends a command, and returns the first line of its reply."""
        if re.search(r"[\r\n]", command) or not re.match(r"[^#]*\w", command):
            raise ValueError(f"{command[:40]!r} is not one command")
        if not self._in_step:
            self._catch_up()
        self._in_step = False
        self.send(command, analysis)
        with self._reading:
            first = self._read_line()
            if not (head := re.match(r"[=?]\d*", first)):
                self.close()
                raise DiedError(f"it answered {first[:40]!r}, which is not the protocol")
            if first.startswith("?"):
                raise RefusedError(self._finish(first[head.end() :]))
            return first[head.end() :]

    def send(self, line: str, analysis: object = None) -> None:
        data, self._analysis = f"{line}\n".encode(), analysis
        try:
            self._commands.write(data)
            self._commands.flush()
        except (OSError, ValueError) as error:
            raise DiedError("it stopped reading") from error

    def next_row(self, analysis: object) -> str:
        """Empty once the analysis has ended."""
        with self._reading:
            try:
                row = self._read_line() if self._analysis is analysis else ""
            except DiedError:
                if self._analysis is analysis:
                    raise
        return row if self._analysis is analysis else ""

    def _catch_up(self) -> None:
        """Ends an analysis, or a call that was left by an exception, and drops what it still says.

        Ctrl-C can strike anywhere, even within a line, so a count of replies would drift. A fresh id cannot.
        """
        mark = next(self._ids)
        self.send(f"\n# interrupt\n{mark} name")
        with self._reading:
            while not self._read_line().startswith(f"={mark} "):
                pass
            self._finish("")

    def _finish(self, first: str) -> str:
        """The text of the reply that began with `first`."""
        reply = "\n".join([first.strip(), *iter(self._read_line, "")]).lstrip("\n")
        self._in_step = True
        return reply

    def _read_line(self) -> str:
        line = b""
        # Another thread may have closed the pipe.
        with contextlib.suppress(ValueError):
            line = self._replies.readline(_LONGEST_LINE)
        if not line.endswith(b"\n"):
            raise DiedError("it ended without an answer")
        return line.decode(errors="replace").rstrip("\r\n")


def _end(process: subprocess.Popen[bytes]) -> None:
    assert process.stdin and process.stdout
    process.kill()
    process.wait()
    with contextlib.suppress(OSError):
        process.stdin.close()
    process.stdout.close()


_engines: weakref.WeakSet[Engine] = weakref.WeakSet()


def _after_fork() -> None:
    for engine in list(_engines):
        if engine._connection:
            engine._connection.disown()
        engine.__setstate__(engine.__getstate__())


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_after_fork)


def _at(position: str | None) -> str:
    """The end of a command for a FEN, which may be a line of a file."""
    if position is None:
        return ""
    if not position.strip():
        raise RefusedError("syntax error: the position is blank")
    return f" fen {position.strip()}"


def _known(kind: type, reply: dict[str, Any]) -> dict[str, Any]:
    """The keys that `kind` has, as later releases may add more."""
    return {name: reply[name] for name in kind.__annotations__}


def _explanation(reply: dict[str, Any]) -> Explanation:
    reply["before"], reply["after"] = (Verdict(**_known(Verdict, reply[key])) for key in ("before", "after"))
    reply["reasons"] = [Reason(**_known(Reason, reason)) for reason in reply["reasons"]]
    reply["puzzle"] = reply["puzzle"] and Puzzle(**_known(Puzzle, reply["puzzle"]))
    return Explanation(**_known(Explanation, reply))


def _after(row: str, key: str, count: int = 1) -> str:
    """The value of a key in a row of keys and values, or nothing."""
    return " ".join(f" {row}".partition(f" {key} ")[2].split()[:count])


def _line(row: str) -> Line:
    kind, value = _after(row, "score", 2).split()
    number = int(value) if kind in ("cp", "mate") else {"win": 1, "loss": -1}.get(value, 0)
    score = Score(cast(ScoreKind, kind), number)
    moves, winprob, estimate = row.partition(" line ")[2].split(), _after(row, "winprob"), _after(row, "estimate")
    depth = int(_after(row, "depth"))
    return Line(moves, score, depth, float(winprob) if winprob else None, int(estimate) if estimate else None)


def find_engine() -> str:
    """`$KONANE`, or else the engine of the checkout that holds this file, the wheel's, or the one on the PATH."""
    if chosen := os.environ.get("KONANE"):
        return os.path.expanduser(chosen)
    checkout = Path(__file__).resolve().parent.parent
    manifest = checkout / "Cargo.toml"
    # A copy of this file may lie in some other Rust project.
    if manifest.is_file() and b'name = "konane"' in manifest.read_bytes() and (checkout / "protocol.md").is_file():
        # A new rustup install is not on the PATH until the next login.
        if cargo := shutil.which("cargo") or shutil.which("cargo", path=os.path.expanduser("~/.cargo/bin")):
            return _build(cargo, checkout)
        if built := shutil.which("konane", path=checkout / "target" / "release"):
            return built
    # Spelled out, as Windows would take a course's konane.py for the program.
    name = "konane.exe" if sys.platform == "win32" else "konane"
    # A notebook's or an editor's environment is seldom on the PATH.
    for wheel in importlib.metadata.distributions(name="konane"):
        # `pip install --target` moves the program into bin/, and records the old place.
        for file in (f"bin/{name}", *(str(file) for file in wheel.files or () if file.name == name)):
            if os.path.isfile(path := str(wheel.locate_file(file))):
                return os.path.realpath(path)
    if installed := shutil.which(name):
        return installed
    raise StartError(
        "found no engine: install the konane wheel, or Rust (https://rustup.rs) to build it, or set KONANE to its path"
    )


def _build(cargo: str, checkout: Path) -> str:
    """Cargo knows whether the engine is up to date, and where it is. Its progress goes to stderr."""
    command = [cargo, "build", "--release", "--bin", "konane", "--message-format", "json-render-diagnostics"]
    build = subprocess.run(command, cwd=checkout, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, check=False)
    if build.returncode == 0:
        for line in build.stdout.splitlines():
            if line.startswith(b"{") and (program := json.loads(line).get("executable")):
                return str(program)
    raise StartError("cargo could not build the engine: see its messages above, or set KONANE to a built one")
