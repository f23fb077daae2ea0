"""Runs a course's player class for `konane match`, which carries this file and gives it to Python.

The arguments are FILE, CLASS or nothing, the folder of the match, and any NAME=VALUE for the class. It says `ready`,
and then answers each line of `initialize B 8 8` (the side, the rows and the columns) or `getMove BW.W/WBWB`.
"""

# ruff: noqa: E402
import sys

# `python -c` looks in the player's folder first, where a file could stand in for a module that is needed here.
sys.path[:] = filter(None, sys.path)

import __future__

import ast
import inspect
import os
import re
from collections.abc import Callable
from importlib import machinery
from types import FrameType, ModuleType
from typing import Any

# The courses' own classes, which stand beside the student's if the work was done in `konane.py`.
HANDED_OUT = {"Player", "HumanPlayer", "RandomPlayer", "SimplePlayer", "DeterministicPlayer"}
# How parameters are named for each thing that a match can tell.
PARAMETERS = {"size": r"(board_?)?size|n", "side": r"side|colou?r|symbol", "depth": r".*depth.*|limit"}
USUAL_DEPTH = 3


class Demonstration(BaseException):
    """A module has begun a game as it is loaded. The courses' loops would catch an `Exception`, and play on."""


def refuse_games(frame: FrameType, event: str, _: object) -> None:
    if event == "call" and frame.f_code.co_name in ("playNGames", "playOneGame", "getMove"):
        raise Demonstration


class Loader(machinery.SourceFileLoader):
    """Many files end by playing games or by asking the user. Those statements are cut short, and the rest run."""

    def exec_module(self, module: ModuleType) -> None:
        flags, is_cut, profiler = 0, False, sys.getprofile()
        for statement in ast.parse(self.get_data(self.path), self.path).body:
            code = compile(ast.Module([statement], []), self.path, "exec", flags)
            flags |= code.co_flags & __future__.annotations.compiler_flag
            try:
                sys.setprofile(refuse_games)
                exec(code, vars(module))
            except (Demonstration, EOFError):
                is_cut = True
            except (Exception, SystemExit):
                # It may have needed the result of a game.
                if not is_cut or isinstance(statement, (ast.ClassDef, ast.Import, ast.ImportFrom)):
                    raise
            finally:
                sys.setprofile(profiler)


def load(path: str, match_folder: str) -> ModuleType:
    """What it imports, such as the course's `konane.py`, may lie beside it, where it runs, or where the match does."""
    path = os.path.abspath(path)
    folders = [os.path.dirname(path), os.getcwd(), match_folder]
    sys.path[:0] = folders
    loaders = (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES), (Loader, [".py"])
    sys.path_importer_cache.update({folder: machinery.FileFinder(folder, *loaders) for folder in folders})
    module = ModuleType(os.path.splitext(os.path.basename(path))[0])
    module.__file__ = path
    sys.modules.setdefault(module.__name__, module)
    Loader(module.__name__, path).exec_module(module)
    return module


def player_class(module: ModuleType, name: str) -> type:
    players = {key: kind for key, kind in vars(module).items() if isinstance(kind, type) and hasattr(kind, "getMove")}
    if name:
        return players.get(name) or sys.exit(f"it has no class {name} with getMove")
    own = {kind for kind in players.values() if kind.__module__ == module.__name__}
    own -= {base for kind in own for base in kind.__mro__[1:]}
    own = {kind for kind in own if kind.__name__ not in HANDED_OUT} or own
    if len(own) != 1:
        names = ", ".join(sorted(kind.__name__ for kind in own))
        sys.exit(f"name one of its classes, as in FILE.py:CLASS: {names}" if own else "it has no class with getMove")
    return own.pop()


def literal(text: str) -> object:
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return text


def call(function: Callable[..., Any], first: str, facts: dict[str, object], taken: set[str]) -> Any:
    """Gives each parameter the fact that its name asks for, and adds that to `taken`. The first is usually `first`."""
    arguments = {}
    for place, (name, parameter) in enumerate(inspect.signature(function).parameters.items()):
        is_needed = parameter.default is parameter.empty
        named = (fact for fact, pattern in PARAMETERS.items() if re.fullmatch(pattern, name, re.IGNORECASE))
        fact = name if name in facts else next(named, first if place == 0 and is_needed else name)
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            continue
        if fact in facts or (is_needed and fact == "depth"):
            arguments[name] = facts.get(fact, USUAL_DEPTH)
            taken.add(fact)
        elif is_needed:
            sys.exit(f"{function.__qualname__} needs a value for {name}: put {name}=VALUE before the file")
    return function(**arguments)


class Seat:
    """A player in one game. Courses differ in the letters on their boards, and in how a removal is asked for."""

    def __init__(self, kind: type, side: str, facts: dict[str, object]) -> None:
        self.taken: set[str] = set()
        self.selects_removals = hasattr(kind, "selectInitialX")
        self.letters = dict(zip("BW.", "xo " if self.selects_removals else "BW."))
        self.player = call(kind, "size", facts | {"side": self.letters[side]}, self.taken)
        inherited = getattr(self.player, "board", None)
        if isinstance(inherited, list) and inherited and inherited[0][:2] == ["X", "O"]:
            self.letters = dict(zip("BW.", "XO."))
        if not self.selects_removals:
            call(self.player.initialize, "side", facts | {"side": self.letters[side]}, self.taken)

    def move(self, rows: str) -> str:
        board, gaps = [[self.letters[square] for square in row] for row in rows.split("/")], rows.count(".")
        if self.selects_removals and gaps < 2:
            return written([(self.player.selectInitialO if gaps else self.player.selectInitialX)(board)] * 2)
        return written(self.player.getMove(board))


def written(move: Any) -> str:
    """It may be four numbers or two pairs. Files from Python 2 give halves of the size as floats."""
    try:
        return str([int(number) for part in move for number in (part if isinstance(part, (list, tuple)) else [part])])
    except (TypeError, ValueError):
        return ascii(move).replace("\n", " ")


def main(path: str, class_name: str, match_folder: str, *settings: str) -> None:
    # The player gets neither pipe, so what it prints goes to the log, and it reads nothing.
    # The replies end only with the process, or it would be killed before it has said why it ends.
    commands, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w", closefd=False)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout, sys.argv = sys.stderr, [path]
    if not os.path.isfile(path):
        sys.exit(f"there is no file {path}")
    options = {name: literal(value) for name, _, value in (setting.partition("=") for setting in settings)}
    kind = player_class(load(path, match_folder), class_name)
    print("ready", file=replies, flush=True)
    for command, *words in map(str.split, commands):
        if command == "initialize":
            side, rows, columns = words
            seat = Seat(kind, side, {"size": int(rows), **options})
            if unknown := options.keys() - seat.taken - {"depth"}:
                sys.exit(f"{kind.__name__} has no parameter {', '.join(sorted(unknown))}")
            if "size" in seat.taken and rows != columns:
                sys.exit(f"{kind.__name__} takes one size, so it needs a square board")
            reply = "ready" if "depth" in seat.taken else "ready, with no depth"
        else:
            reply = seat.move(*words)
        print(reply, file=replies, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
