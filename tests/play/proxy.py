"""The real engine, with faults on demand. Usage: proxy.py FOLDER ENGINE

It logs each command in FOLDER/commands. A search waits while FOLDER/hold exists, and dies once for
FOLDER/die. With FOLDER/no-review, `review` fails.
With FOLDER/old, `state` is unknown.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

folder, engine = Path(sys.argv[1]), sys.argv[2:]
parent = os.getppid()
with subprocess.Popen(engine, stdin=subprocess.PIPE, text=True) as process:
    for line in sys.stdin:
        with (folder / "commands").open("a") as log:
            log.write(line)
        if line.startswith("hint"):
            while (folder / "hold").exists() and os.getppid() == parent:
                time.sleep(0.02)
            if (folder / "die").exists():
                (folder / "die").unlink()
                process.kill()
                break
        if line.startswith("state") and (folder / "old").exists():
            line = "no-state\n"
        if line.startswith("review") and (folder / "no-review").exists():
            line = "no-review\n"
        process.stdin.write(line)
        process.stdin.flush()
