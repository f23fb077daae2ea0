"""What the measuring scripts share. Importing it lets them import the modules of `scripts/` too."""

import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
ENGINE_HELP = "The engine is $KONANE if that is set."
sys.path.append(str(CHECKOUT / "scripts"))

from konane_client import EngineError  # noqa: E402


def report(lines: Iterable[str]) -> None:
    """Prints each line as soon as it is measured, and exits with the cause if that fails."""
    try:
        for line in lines:
            print(line, flush=True)
    except (EngineError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
