"""File handling that survives kills and rivals, on each platform."""

from __future__ import annotations

import errno
import os
import secrets
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

if sys.platform == "win32":
    import msvcrt

    def _lock(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_LOCK, 1)

else:
    import fcntl

    def _lock(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX)


def state_folder() -> Path:
    """Where this user's programs keep what they remember."""
    chosen = os.environ.get("XDG_STATE_HOME", "")
    if os.path.isabs(chosen):
        return Path(chosen)
    usual = {"win32": os.environ.get("LOCALAPPDATA", "~"), "darwin": "~/Library/Application Support"}
    return Path(os.path.expanduser(usual.get(sys.platform, "~/.local/state")))


def beside(path: Path, ending: str) -> Path:
    return path.with_name(path.name + ending)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keeps other copies away from `path`. The system drops the lock if its holder is killed."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with beside(path, ".lock").open("ab") as lock:
        _lock(lock.fileno())
        yield


def write_whole(path: Path, data: bytes) -> None:
    """Leaves the old content or the new, wherever it is interrupted. The file keeps its permissions."""
    path.parent.mkdir(parents=True, exist_ok=True)
    mode = stat.S_IMODE(path.stat().st_mode) if path.exists() else None
    if mode is not None and not mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH):
        raise PermissionError(errno.EACCES, "the file is read-only", str(path))
    # A name of its own, so that no file of the user's is taken for the draft.
    draft = beside(path, f".{secrets.token_hex(4)}.tmp")
    file = draft.open("xb")
    try:
        with file:
            if mode is not None:
                draft.chmod(mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)
