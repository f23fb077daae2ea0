"""The wheel, as a user with no Rust and no checkout gets it, and the crate. Both come from scripts/package."""

import json
import os
import re
import runpy
import subprocess
import sys
import tarfile
import venv
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
DEBUG = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "debug"
VERSION = re.search(r'^version = "(.*)"', (ROOT / "Cargo.toml").read_text("utf-8"), re.MULTILINE)[1]
ASK_VERSION = "from konane_client import Engine; print(Engine().ask('version'))"
STUDENT = """
from konane_player import EnginePlayer

class Student(EnginePlayer):
    def __init__(self):
        super().__init__("--threads=1", depth=1)
"""


@pytest.fixture(scope="module")
def packages():
    for old in DEBUG.glob("dist/konane-*.whl"):
        old.unlink()
    subprocess.run([ROOT / "scripts" / "package", "--debug", "--only", "crate", "wheel"], check=True)
    return DEBUG / "dist"


@pytest.fixture(scope="module")
def wheel(packages):
    (wheel,) = packages.glob(f"konane-{VERSION}-py3-none-*.whl")
    return wheel


@pytest.fixture(scope="module")
def programs(wheel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("a student") / "environment"
    venv.create(folder, symlinks=True, with_pip=True)
    subprocess.run([folder / "bin" / "pip", "install", "--quiet", "--no-index", wheel], check=True)
    return folder / "bin"


@pytest.fixture
def run(tmp_path):
    """Runs a command with nothing on the PATH, not even the virtual environment."""

    def run(*command, typed="", **variables):
        variables |= {"PATH": str(tmp_path), "HOME": str(tmp_path)}
        return subprocess.check_output(command, input=typed, cwd=tmp_path, env=variables, encoding="utf-8", timeout=120)

    return run


def test_the_terminal_game_is_played_to_its_end(programs, run):
    # Each of these is legal in its turn, or refused.
    squares = [f"{file}{rank}" for file in "abcd" for rank in range(1, 5)]
    moves = [*squares, *(f"{start}-{end}" for start in squares for end in squares)] * 8
    screen = run(programs / "konane", "play", "--plain", "--size=4", "--seed=1", typed="\n".join(moves))
    assert re.search("You (win|lose|won|lost)", screen)


def test_a_match_is_played(programs, run, tmp_path):
    run(programs / "konane", "match", "depth=2", "depth=1", "--games=2", "--out=games.pgn")
    assert (tmp_path / "games.pgn").read_text().count("[Result ") == 2


def test_a_students_class_plays_under_a_memory_limit(programs, run, tmp_path):
    (tmp_path / "student.py").write_text(STUDENT)
    entrant = "protocol=getmove student.py"
    run(programs / "konane", "match", entrant, "depth=1", "--games=2", "--memory=1000", "--out=games.pgn")
    assert (tmp_path / "games.pgn").read_text().count('[Termination "normal"]') == 2


def test_the_wheel_holds_only_what_it_should(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = {name.replace(f"konane-{VERSION}.", "") for name in archive.namelist()}
    modules = {f"konane_{module}{end}" for module in ("client", "player") for end in (".py", "/py.typed")}
    metadata = {f"dist-info/{name}" for name in ("METADATA", "RECORD", "WHEEL", "licenses/LICENSE")}
    assert names == {"data/scripts/konane", *modules, *metadata}


def test_the_modules_find_the_program_beside_a_courses_konane_py(programs, run, tmp_path):
    (tmp_path / "konane.py").write_text("class Konane: pass\n")
    assert run(programs / "python", "-c", ASK_VERSION) == f"{VERSION}\n"
    script = "from konane import Konane; import konane_player as k; print(k.EnginePlayer().getMove(['BW.W']))"
    assert json.loads(run(programs / "python", "-c", script)) == [0, 0, 0, 2]


def test_the_client_finds_the_program_in_a_target_folder(wheel, run, tmp_path):
    folder = tmp_path / "packages"
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--no-index", "--target", folder, wheel], check=True)
    assert run(sys.executable, "-c", ASK_VERSION, PYTHONPATH=str(folder)) == f"{VERSION}\n"


def test_a_type_checker_reads_the_modules(programs, run):
    script = "import konane_client as c, konane_player as p\n"
    script += "reveal_type((c.Engine().solve().move, p.EnginePlayer().score()))"
    report = run(sys.executable, "-m", "mypy", "--strict", "--python-executable", programs / "python", "-c", script)
    assert "tuple[str | None, int]" in report.replace("builtins.", "")


def test_the_crate_has_every_file_that_the_build_read(packages):
    with tarfile.open(packages / f"konane-{VERSION}.crate") as crate:
        packed = {ROOT / name.partition("/")[2] for name in crate.getnames()}
    # Cargo's list, in the form of a Makefile's rule.
    read = re.split(r"(?<!\\) ", (DEBUG / "konane.d").read_text().partition(": ")[2].strip())
    read = {Path(name.replace("\\ ", " ")).resolve() for name in read}
    assert {ROOT / "src/solve/books/8x8.book", ROOT / "scripts/streak/cli.py"} <= read <= packed


def test_a_crate_that_is_too_large_is_refused(tmp_path):
    build_crate = runpy.run_path(str(ROOT / "scripts" / "package"))["build_crate"]
    build_crate.__globals__["LARGEST_CRATE"] = 1000
    with pytest.raises(SystemExit, match="must stay under 1,000"):
        build_crate(tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_release_wheel_is_for_old_systems_and_hides_its_builders_home(monkeypatch, tmp_path):
    build_wheel, calls = runpy.run_path(str(ROOT / "scripts" / "package"))["build_wheel"], []
    build_wheel.__globals__["run"] = lambda *command, **variables: calls.append((command, variables))
    monkeypatch.setenv("CARGO_HOME", "/home/a builder/cargo")
    build_wheel(tmp_path, "aarch64-unknown-linux-gnu", debug=False)
    command, variables = calls[-1]
    assert {"--release", "--zig", "--compatibility=manylinux2014"} <= set(command)
    assert variables["CARGO_ENCODED_RUSTFLAGS"] == "--remap-path-prefix=/home/a builder/cargo=cargo"


def test_the_readme_names_this_versions_tarball():
    assert f"konane-{VERSION}.tgz" in (ROOT / "README.md").read_text("utf-8")
