"""Starts the game from the copy of these modules inside the engine, with no file on disk.

`konane play` gives this text to `python3 -c`, followed by its own path and the player's arguments.
"""

from __future__ import annotations

import importlib
import importlib.abc
import importlib.util
import json
import os
import subprocess
import sys
from importlib.machinery import ModuleSpec


class Embedded(importlib.abc.MetaPathFinder, importlib.abc.SourceLoader):
    def __init__(self, sources: dict[str, str]) -> None:
        self.sources = sources

    def find_spec(self, name: str, *_: object, **_named: object) -> ModuleSpec | None:
        return importlib.util.spec_from_loader(name, self) if self.get_filename(name) in self.sources else None

    def get_filename(self, name: str) -> str:
        stem = name.replace(".", "/")
        return f"{stem}/__init__.py" if f"{stem}/__init__.py" in self.sources else f"{stem}.py"

    def get_data(self, path: str) -> bytes:
        return self.sources[path].encode()


if __name__ == "__main__":
    engine, sys.argv = sys.argv[1], ["konane play", *sys.argv[2:]]
    os.environ["KONANE"] = os.environ.get("KONANE") or engine
    sources = subprocess.check_output([engine, "play", "--print-modules"], stdin=subprocess.DEVNULL)
    sys.meta_path.insert(0, Embedded(json.loads(sources)))
    sys.exit(importlib.import_module("streak.cli").main())
