"""scripts/check-proof, on the engine's proofs and on damaged copies of them."""

import os
import random
import subprocess
import sys

import pytest

from support import ENGINE, PATIENCE, ROOT

PROVEN, REFUSED, OPEN = 0, 1, 3


@pytest.fixture
def solve(tmp_path):
    def solve(*arguments, given=""):
        command = [ENGINE, "solve", "--threads", "1", *arguments]
        return subprocess.check_output(command, cwd=tmp_path, input=given, text=True, timeout=PATIENCE)

    return solve


@pytest.fixture
def prove(solve, tmp_path):
    def prove(*arguments):
        solve(*arguments, "--proof", "proof.txt")
        return (tmp_path / "proof.txt").read_text().splitlines()

    return prove


@pytest.fixture
def check(tmp_path):
    def check(lines, encoding="utf-8", ending="\n"):
        (tmp_path / "given.txt").write_bytes(ending.join(lines).encode(encoding))
        command = [sys.executable, ROOT / "scripts" / "check-proof", tmp_path / "given.txt"]
        run = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
        assert "Traceback" not in run.stderr
        return run

    return check


def value(line, key):
    words = line.split()
    return words[words.index(key) + 1]


def with_move(line, move):
    return line.replace(f" move {value(line, 'move')} ", f" move {move} ")


@pytest.mark.parametrize(
    ("arguments", "winner"),
    [
        (["1"], "dark"),
        (["4"], "light"),
        (["5"], "dark"),
        (["6"], "light"),
        (["6x5"], "light"),
        (["5x4", "--dark-corner", "top-left"], "light"),
        (["xo.o. x"], "dark"),
        (["xo.oxo o"], "light"),
        (["x. o"], "dark"),
        (["xo.o.o....xo.o../16/16/16/16/ox.x............ x"], "dark"),
    ],
)
def test_a_whole_proof_is_accepted(prove, check, arguments, winner):
    run = check(prove(*arguments))
    assert (run.returncode, run.stdout.split()[:2]) == (PROVEN, ["proven:", winner])


@pytest.mark.parametrize("size", ["5", "5x4", "4x3", "6x4"])
@pytest.mark.parametrize("rule", ["centre", "any"])
def test_the_checker_and_the_engine_agree_on_each_opening_rule(solve, prove, check, size, rule):
    winner = value(solve(size, "--opening", rule), "winner")
    assert check(prove(size, "--opening", rule)).stdout.startswith(f"proven: {winner} wins")


def test_a_proof_for_fewer_removals_does_not_pass_for_more(prove, check):
    lines = [line.replace("centre", "standard") for line in prove("4", "--opening", "centre")]
    assert "line 1: no line answers d4" in check(lines).stderr


def test_any_missing_line_is_refused(prove, check):
    lines = prove("5")
    for index in [1, len(lines) - 1, *random.Random(1).sample(range(1, len(lines)), 10)]:
        run = check(lines[:index] + lines[index + 1 :])
        assert run.returncode == REFUSED and "no line answers" in run.stderr and not run.stdout


def test_a_proof_that_does_not_start_with_its_root_is_refused(prove, check):
    lines = prove("5x4")
    for damaged in lines[1:], lines[::-1], sorted(lines), prove("5")[1:], lines + lines:
        run = check(damaged)
        assert run.returncode == REFUSED and "the root is missing" in run.stderr


@pytest.mark.parametrize("move", ["a1", "a1-b1", "a1-g1", "c1-a1", "a1-c1-a1", "a1-d1-e1", "a1-c1-e1-g1", "z9", "-"])
def test_an_illegal_move_is_refused(check, move):
    line = "xo.o..x. x winner dark move a1-c1-e1 proof root format 1"
    assert check([line]).returncode == PROVEN
    run = check([with_move(line, move)])
    assert run.returncode == REFUSED and "line 1" in run.stderr and "not a legal move" in run.stderr


def test_a_losing_move_is_refused(solve, prove, check):
    lines = prove("5")
    verdicts = solve("-", "--moves", given="".join(line.split(" winner")[0] + "\n" for line in lines)).splitlines()
    blunders = [(index, value(line, "losing").split(",")[0]) for index, line in enumerate(verdicts) if "losing" in line]
    for index, move in random.Random(1).sample(blunders, 10):
        assert check([*lines[:index], with_move(lines[index], move), *lines[index + 1 :]]).returncode == REFUSED


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no result lines"),
        ("my notes", "line 1"),
        ("xo. x winner dark", "no move is given"),
        ("xo. x winner light", "no line answers a1-c1"),
        ("xo. x winner unknown", "line 1"),
        ("xo. x winner light winner dark move a1-c1", "a key twice"),
        ("xo. x winner dark move a1-c1 format 2", "only format 1"),
        ("xo. x winner dark move a1-c1 opening odd", "not an opening rule"),
        ("xo. x winner dark move a1-c1\n..x o winner light", "line 2: it names another winner"),
        ("xo. x winner dark move a1-c1\nxo.. x winner dark move a1-c1", "line 2: the board is not"),
    ],
)
def test_a_file_that_proves_nothing_is_refused_with_the_cause(check, text, cause):
    run = check([text.replace(" winner", " proof root winner", 1)])
    assert run.returncode == REFUSED and cause in run.stderr


def test_the_upper_plies_give_jobs_and_are_not_called_proven(solve, prove, check):
    lines = prove("6", "--proof-lines", "300")
    run = check(lines)
    assert run.returncode == OPEN and "proven" not in run.stdout + run.stderr
    assert run.stdout.splitlines() == [line.split(" winner")[0] for line in lines if "proof open" in line]
    assert {value(line, "winner") for line in solve("-", given=run.stdout).splitlines()} == {"light"}
    assert check(lines[:-1]).returncode == REFUSED


def test_no_open_position_depends_on_the_opening_rule(prove, check):
    run = check(prove("6", "--opening", "centre", "--proof-lines", "1"))
    assert run.returncode == OPEN and all(job.count(".") >= 2 for job in run.stdout.splitlines())


def test_a_proof_passes_however_it_was_saved(prove, check):
    lines = ["# Notes", *prove("5"), ""]
    for encoding, ending in ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", " \r"):
        assert check([line.upper() for line in lines], encoding, ending).returncode == PROVEN


@pytest.fixture
def audit(tmp_path):
    def audit(lines, *arguments, engine=ENGINE):
        (tmp_path / "upper.txt").write_text("\n".join(lines))
        command = [sys.executable, ROOT / "scripts" / "audit-proof", tmp_path / "upper.txt", *arguments]
        environment = {**os.environ, "KONANE": str(engine)}
        return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, env=environment)

    return audit


def test_the_parts_of_an_audit_prove_every_open_position_once(prove, audit):
    lines = prove("5", "--proof-lines", "12")
    runs = [audit(lines, "--part", f"{part}/3") for part in (1, 2, 3)]
    proven = [" ".join(line.split()[3:5]) for run in runs for line in run.stdout.splitlines()]
    assert sorted(proven) == sorted(line.split(" winner")[0] for line in lines if "proof open" in line)
    assert len(proven) > 3 and [run.returncode for run in runs] == [0, 0, 0]


def test_a_seed_repeats_an_audits_sample(prove, audit):
    lines = prove("5", "--proof-lines", "40")
    first, again, other = (audit(lines, "--sample", "3", "--seed", seed).stdout for seed in "112")
    assert first == again != other and first.count("proven: dark wins") == 3


def test_an_audit_fails_on_a_false_open_position_or_incomplete_upper_plies(prove, audit):
    run = audit(
        ["xo.o. x winner light proof root", "..xo. o winner light proof open", "....x o winner light proof open"]
    )
    assert run.returncode == 1 and "failed: ....x o" in run.stdout and "1 of the 2 positions" in run.stderr
    run = audit(prove("5", "--proof-lines", "12")[:-1])
    assert run.returncode == 1 and "no line answers" in run.stderr and not run.stdout


def test_an_audit_does_not_take_a_proof_of_another_position(audit, tmp_path):
    liar = tmp_path / "liar"
    liar.write_text('#!/bin/sh\nfor last; do :; done\necho "o.. x winner light proof root" > "$last"\n')
    liar.chmod(0o755)
    run = audit(["xo.o x winner light proof root", "..xo o winner light proof open"], engine=liar)
    assert run.returncode == 1 and run.stdout.startswith("failed: ..xo o")
