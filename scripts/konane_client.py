"""A client of the konane engine's native protocol. It holds no rules, and needs only Python 3.9.

Copy this file or import it. docs/python.md has examples, and protocol.md the commands.
"""

from __future__ import annotations

import contextlib
import json
import os
import re
import shutil
import subprocess
import threading
import weakref
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple, cast

Colour = Literal["dark", "light"]
# Only a `solve` that was cut short leaves it unknown.
ScoreKind = Literal["cp", "mate", "proven", "unknown"]

# It bounds the memory that a program which is not the engine can take.
_LONGEST_LINE = 64 << 20


class EngineError(Exception):
    """Any failure of the engine's."""


class StartError(EngineError):
    """The engine cannot be found, built or run."""


class RefusedError(EngineError):
    """The engine answered a command with `?`, and changed nothing. The message is its reason."""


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
    def move(self) -> str:
        return self.moves[0]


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
    """One engine process. Threads may share it, and their commands take turns."""

    def __init__(self, *flags: str, program: str | os.PathLike[str] | None = None, stderr: int | None = None) -> None:
        """Starts `program`, or else `find_engine()`, with flags such as `--size=8`. `stderr` is as for `Popen`."""
        command, pipe = [os.fspath(program or find_engine()), *flags], subprocess.PIPE
        try:
            # A session of its own, so that Ctrl-C and Ctrl-Z reach only us.
            self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=stderr, start_new_session=True)
        except OSError as error:
            raise StartError(f"cannot run the engine {command[0]}: {error.strerror}") from error
        assert self._process.stdin and self._process.stdout
        self._commands, self._replies = self._process.stdin, self._process.stdout
        self._end = weakref.finalize(self, _end, self._process)
        # The engine leaves by itself when we do.
        self._end.atexit = False
        # Two locks, so that a command can go out while another thread waits for the analysis that it ends.
        self._asking, self._reading = threading.RLock(), threading.Lock()
        self._unfinished_replies = 0
        self._analysis: object = None

    def __enter__(self) -> Engine:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends the engine at once. A call that waits in another thread raises `DiedError`."""
        self._analysis = None
        self._end()

    def kill(self) -> None:
        """As `close`, which must still follow, but it waits for nothing."""
        self._process.kill()

    def ask(self, command: str) -> str:
        """Sends any one command, and returns the text of its reply."""
        if re.match(r"[\s\d]*analyze-live", command, re.IGNORECASE):
            raise ValueError("the reply to analyze-live has no end: call analyze_live")
        with self._asking:
            first = self._begin(command)
            with self._reading:
                return "\n".join([first.strip(), *iter(self._read_line, "")]).lstrip("\n")

    def stop(self) -> None:
        """Ends a live analysis, or makes a search that another thread waits for give its best so far."""
        self._send("# interrupt")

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
        self.ask(f"setdepth {depth}")
        self.ask(f"settime {time_ms}")

    def set_clocks(self, seconds: float, increment: float = 0) -> None:
        self.ask(f"time_settings {seconds:f} 0 0")
        self.ask(f"time_increment {increment:f}")

    def set_time_left(self, side: Colour, seconds: float, moves: int = 0) -> None:
        self.ask(f"time_left {side} {seconds:f} {moves}")

    # Searching

    def genmove(self) -> str | None:
        """Plays the engine's move and returns it, or None if it has none."""
        return None if (move := self.ask("genmove")) == "resign" else move

    def hint(self) -> str | None:
        return None if (move := self.ask("hint")) == "resign" else move

    def last_search(self) -> Line:
        """The best line of the latest search."""
        return _line(self.ask("lastsearch"))

    def analyze(self, lines: int | Literal["all"] = 1) -> list[Line]:
        return [_line(row) for row in self.ask(f"analyze {lines}").splitlines()]

    def analyze_live(self, lines: int | Literal["all"] = 1) -> Iterator[Update]:
        """Starts an analysis, which any later call ends, from any thread. A finished game has no updates."""
        with self._asking:
            # There the engine would stay silent, and a loop over the updates would never end.
            if self.ask("winner") != "none":
                return iter(())
            analysis = object()
            self._begin(f"analyze-live {lines}", analysis)
            return self._updates(analysis)

    def _updates(self, analysis: object) -> Iterator[Update]:
        rows: list[str] = []
        while row := self._next_row(analysis):
            rows.append(row)
            if _after(row, "rank") == _after(row, "of"):
                ply, nodes, time_ms = (int(_after(row, key)) for key in ("ply", "nodes", "time"))
                yield Update(list(map(_line, rows)), _after(row, "fen", 2), ply, nodes, time_ms)
                rows = []

    def _next_row(self, analysis: object) -> str:
        """Empty once the analysis has ended."""
        with self._reading:
            try:
                row = self._read_line() if self._analysis is analysis else ""
            except DiedError:
                if self._analysis is analysis:
                    raise
        return row if self._analysis is analysis else ""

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

    # Framing

    def _begin(self, command: str, analysis: object = None) -> str:
        """Sends a command, and returns the first line of its reply."""
        if re.search(r"[\r\n]", command) or not re.match(r"[^#]*\w", command):
            raise ValueError(f"{command[:40]!r} is not one command")
        if self._unfinished_replies:
            # An analysis, or a search whose caller left by an exception such as Ctrl-C's.
            self.stop()
        self._send(command, analysis)
        with self._reading:
            self._unfinished_replies += 1
            while self._unfinished_replies > 1:
                self._read_line()
            first = self._read_line()
            if not (head := re.match(r"[=?]\d*", first)):
                self.close()
                raise DiedError(f"it answered {first[:40]!r}, which is not the protocol")
            if first.startswith("?"):
                raise RefusedError("\n".join([first[head.end() :], *iter(self._read_line, "")]).strip())
            return first[head.end() :]

    def _send(self, line: str, analysis: object = None) -> None:
        data, self._analysis = f"{line}\n".encode(), analysis
        try:
            self._commands.write(data)
            self._commands.flush()
        except (OSError, ValueError) as error:
            raise DiedError("it stopped reading") from error

    def _read_line(self) -> str:
        line = b""
        # Another thread may have closed the pipe.
        with contextlib.suppress(ValueError):
            line = self._replies.readline(_LONGEST_LINE)
        if not line.endswith(b"\n"):
            raise DiedError("it ended without an answer")
        text = line.decode(errors="replace").rstrip("\r\n")
        if not text:
            self._unfinished_replies -= 1
        return text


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


def _end(process: subprocess.Popen[bytes]) -> None:
    assert process.stdin and process.stdout
    process.kill()
    process.wait()
    with contextlib.suppress(OSError):
        process.stdin.close()
    process.stdout.close()


def find_engine() -> str:
    """`$KONANE`, or else the engine of the checkout that holds this file, or else the one on the PATH."""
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
    if installed := shutil.which("konane"):
        return installed
    raise StartError("found no engine: install Rust (https://rustup.rs) to build it, or set KONANE to its path")


def _build(cargo: str, checkout: Path) -> str:
    """Cargo knows whether the engine is up to date, and where it is. Its progress goes to stderr."""
    command = [cargo, "build", "--release", "--bin", "konane", "--message-format", "json-render-diagnostics"]
    build = subprocess.run(command, cwd=checkout, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, check=False)
    if build.returncode == 0:
        for line in build.stdout.splitlines():
            if line.startswith(b"{") and (program := json.loads(line).get("executable")):
                return str(program)
    raise StartError("cargo could not build the engine: see its messages above, or set KONANE to a built one")
