"""Finds the engine, and builds it when the script runs from a checkout."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
from pathlib import Path

from .errors import FatalError


def find_engine() -> str:
    """`$KONANE`, or else the checkout's own engine, or else the one on the PATH."""
    if chosen := os.environ.get("KONANE"):
        return os.path.expanduser(chosen)
    checkout = Path(__file__).resolve().parents[2]
    if (checkout / "Cargo.toml").is_file():
        # A new rustup install is not on the PATH until the next login.
        if cargo := shutil.which("cargo") or shutil.which("cargo", path=os.path.expanduser("~/.cargo/bin")):
            return _build(cargo, checkout)
        if built := shutil.which("konane", path=checkout / "target" / "release"):
            return built
    if installed := shutil.which("konane"):
        return installed
    raise FatalError("found no engine: install Rust (https://rustup.rs) to build it, or set KONANE to its path")


def _build(cargo: str, checkout: Path) -> str:
    """Cargo knows whether the engine is up to date, and where it is. Its progress goes to stderr."""
    command = [cargo, "build", "--release", "--bin", "konane", "--message-format", "json-render-diagnostics"]
    build = subprocess.run(command, cwd=checkout, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, check=False)
    if build.returncode == 0:
        for line in build.stdout.splitlines():
            if line.startswith(b"{") and (program := json.loads(line).get("executable")):
                return str(program)
    raise FatalError("cargo could not build the engine: see its messages above, or set KONANE to a built one")
