"""scripts/ladder, on a board small enough to search to the end."""

import subprocess
import sys

from support import PATIENCE, ROOT


def rows(player, *depths):
    command = [sys.executable, ROOT / "scripts" / "ladder", *depths, "--size", "4", "--games", "20", "--pairs", "5"]
    return subprocess.check_output(command, env=player.environment, text=True, timeout=PATIENCE).splitlines()[2:]


def test_only_a_shallow_engine_can_be_beaten_and_each_row_stands_alone(player, referee):
    assert referee.after([], "solve", size=4) == "light"
    deep, shallow = rows(player, "16", "1")
    assert deep == "| 16 | 0% (0 of 20) | 50% (5 of 10) |"
    assert "(0 of 20)" not in shallow
    assert rows(player, "1") == [shallow]
