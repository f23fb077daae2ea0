"""The ways to measure the ladder and the levels, on a board small enough to search to the end."""

import os
import re
import subprocess
import sys

from support import ENGINE, PATIENCE, ROOT


def rows(player, *depths):
    command = [sys.executable, ROOT / "scripts" / "measure" / "ladder", *depths, "--size", "4", "--games", "20"]
    return subprocess.check_output(command, env=player.environment, text=True, timeout=PATIENCE).splitlines()[2:]


def test_only_a_shallow_engine_can_be_beaten_and_each_row_stands_alone(player, referee):
    assert referee.after([], "solve", size=4) == "light"
    deep, shallow = rows(player, "16", "1")
    assert deep == "| 16 | 0% (0 of 20) |"
    assert "(0 of 20)" not in shallow
    assert rows(player, "1") == [shallow]


def test_the_documented_match_with_a_seed_for_each_pair_splits_the_games_of_perfect_players(tmp_path):
    commands = re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / "levels.md").read_text("utf-8"), re.DOTALL)[-1]
    commands = re.sub(r"Level=(\d)", r"Style=classic depth=1\1", commands.replace("seq 500", "seq 5"))
    commands = 'konane() { "$KONANE" "$@"; }\n' + commands.replace("--size 8", "--size 4")
    report = subprocess.check_output(
        ["sh", "-ec", commands], cwd=tmp_path, env=os.environ | {"KONANE": ENGINE}, text=True, timeout=PATIENCE
    )
    assert re.search(r"higher +5 +5 +50", report)
