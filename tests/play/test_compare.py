"""scripts/measure/compare, with and without a baseline."""

import re
import shlex
import subprocess
import sys

from support import PATIENCE, ROOT


def compare(player, baseline):
    command = [sys.executable, ROOT / "scripts" / "measure" / "compare", baseline, "solve-6x6", "--rounds", "1"]
    return subprocess.run(
        command, env=player.environment, text=True, capture_output=True, timeout=PATIENCE, check=False
    )


def baseline_that_says(winner):
    return shlex.join([sys.executable, "-c", f"print('{winner} seconds 2')"])


def test_without_a_baseline_a_row_has_only_our_time(player):
    assert re.fullmatch(r"\| solve-6x6 \| [\d.]+ s \| \| \|", compare(player, "").stdout.splitlines()[-1])


def test_a_baseline_is_timed_only_if_it_agrees(player):
    assert " | 2.000 s | " in compare(player, baseline_that_says("light")).stdout
    refused = compare(player, baseline_that_says("dark"))
    assert refused.returncode == 1
    assert "the answers differ" in refused.stderr
