"""The save file and the folder of finished games, shared safely between running copies."""

from __future__ import annotations

import codecs
import itertools
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from . import files, savefile
from .errors import FatalError, printable
from .state import Seat, State

LARGEST_FILE = 16 << 20


class _DamagedError(Exception):
    """The file is ours, and cannot be read. The message is the cause."""


class Store:
    def __init__(self, path: Path | None) -> None:
        # Through any link, so that a save replaces the file and leaves the link.
        self.path = Path(os.path.realpath(path or files.state_folder() / "konane" / "streak.json"))
        self._games_folder = self.path.with_name(f"{self.path.stem}-games")
        self._is_chosen = path is not None
        self._warnings: list[str] = []
        # What the file last held, to go on from if it is damaged or deleted while we run.
        self._known = savefile.encode(State())

    def take_warnings(self) -> list[str]:
        """What the player has yet to be told about the file."""
        warnings, self._warnings = self._warnings, []
        return warnings

    def read(self) -> State:
        """Sets a damaged file aside, and otherwise writes nothing."""
        with self._explained():
            try:
                return self._read_file()
            except _DamagedError:
                with files.locked(self.path):
                    return self._load()

    def look(self) -> State:
        """Writes nothing, whatever it finds."""
        with self._explained():
            try:
                return self._read_file()
            except _DamagedError as cause:
                raise FatalError(printable(f"{self.path} is damaged ({cause}): the next game sets it aside")) from None

    @contextmanager
    def edit(self) -> Iterator[State]:
        """Reads, changes and writes as one step. An exception leaves the file as it was."""
        with self._explained(), files.locked(self.path):
            state = self._load()
            yield state
            data = savefile.encode(state)
            files.write_whole(self.path, data)
            self._known = data

    def keep_record(self, name: str, text: str) -> Path:
        """Writes a finished game's record. Call it within `edit`."""
        folder, data = self._games_folder, text.encode()
        paths = (folder / (f"{name}-{number}.pgn" if number > 1 else f"{name}.pgn") for number in itertools.count(1))
        # A game from a restored save file may have ended before, in another way.
        path = next(
            path for path in paths if not os.path.lexists(path) or (path.is_file() and path.read_bytes() == data)
        )
        files.write_whole(path, data)
        return path

    def records(self) -> list[Path]:
        """The finished games, the latest first."""
        files = filter(Path.is_file, self._games_folder.glob("*.pgn"))
        return sorted(files, key=lambda path: (path.stat().st_mtime_ns, path.name), reverse=True)

    def drop_damaged_game(self, seat: Seat, cause: str) -> None:
        """Sets a copy of the file aside, and goes on with all but that game."""
        with self.edit() as state:
            if state.games.pop(seat, None) and self.path.exists():
                shutil.copy(self.path, self._place_aside(cause))

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            if self.path.exists() and not self.path.is_file():
                raise FatalError(f"cannot save in {printable(str(self.path))}: it is not a file")
            yield
        except OSError as error:
            place = printable(str(error.filename or self.path))
            raise FatalError(f"cannot use {place}: {error.strerror}. --state chooses another save file") from error

    def _load(self) -> State:
        """Call it under the lock."""
        try:
            return self._read_file()
        except _DamagedError as cause:
            self.path.rename(self._place_aside(str(cause)))
            return savefile.decode(self._known)

    def _read_file(self) -> State:
        """It needs no lock, as the file is only ever replaced whole."""
        try:
            with self.path.open("rb") as file:
                data = file.read(LARGEST_FILE + 1)
        except FileNotFoundError:
            data = b""
        if not data.removeprefix(codecs.BOM_UTF8).strip():
            return savefile.decode(self._known)
        try:
            if len(data) > LARGEST_FILE:
                raise ValueError(f"it is larger than {LARGEST_FILE >> 20} MiB")
            state, self._known = savefile.decode(data), data
            return state
        except savefile.NewerVersionError as version:
            raise FatalError(
                f"{printable(str(self.path))} is from a newer version of konane (format {version}, and this one "
                f"reads {savefile.VERSION}): upgrade, or choose another file with --state"
            ) from None
        except ValueError as cause:
            # Nobody else writes to our own place, but --state may name any file by mistake.
            if self._is_chosen and not savefile.is_damaged_save(data):
                problem = f"{self.path} is not a save file ({cause}): choose another file with --state"
                raise FatalError(printable(problem)) from None
            raise _DamagedError(cause) from None

    def _place_aside(self, cause: str) -> Path:
        names = (files.beside(self.path, f".damaged-{number}") for number in itertools.count(1))
        aside = next(name for name in names if not os.path.lexists(name))
        self._warnings.append(printable(f"The save file is damaged ({cause}), and was set aside as {aside}"))
        return aside
