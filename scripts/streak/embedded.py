"""Starts the game from the copy of these modules inside the engine, with no file on disk.

`konane play` gives this text to `python3 -c`, followed by its own path and the player's arguments.
"""

from __future__ import annotations

import importlib
import importlib.abc
import json
import os
import subprocess
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType


class Embedded(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def __init__(self, sources: dict[str, str]) -> None:
        self.sources = sources

    def find_spec(self, name: str, *_: object, **_named: object) -> ModuleSpec | None:
        stem = name.replace(".", "/")
        for path, is_package in ((f"{stem}.py", False), (f"{stem}/__init__.py", True)):
            if path in self.sources:
                return ModuleSpec(name, self, origin=path, is_package=is_package)
        return None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__ and module.__spec__.origin
        path = module.__spec__.origin
        exec(compile(self.sources[path], path, "exec", dont_inherit=True), module.__dict__)


if __name__ == "__main__":
    engine, sys.argv = sys.argv[1], ["konane play", *sys.argv[2:]]
    os.environ["KONANE"] = os.environ.get("KONANE") or engine
    sources = subprocess.check_output([engine, "play", "--print-modules"], stdin=subprocess.DEVNULL)
    sys.meta_path.insert(0, Embedded(json.loads(sources)))
    sys.exit(importlib.import_module("streak.cli").main())
