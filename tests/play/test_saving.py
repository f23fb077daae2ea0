"""Nothing is lost and nothing is dodged: kills, rival copies and damaged files."""

import json
import resource
import signal
import subprocess
import sys

import pytest

from support import PATIENCE, PLAY, ROOT, read_until, send, typed

# Runs the game, and kills it just before its Nth renaming of a new file over an old one.
KILLED_IN_SAVE = """
import itertools, os, sys
sys.path.insert(0, sys.argv.pop(1))
last, renames = int(sys.argv.pop(1)), itertools.count(1)
sys.addaudithook(lambda event, _: event == "os.rename" and next(renames) == last and os.kill(os.getpid(), 9))
from streak.cli import main
main()
"""


def test_a_kill_while_the_engine_thinks_loses_nothing(player, referee):
    game = referee.won_game(1)
    player.use_proxy()
    player.run(game[:4:2])
    (player.home / "hold").touch()
    process = player.start()
    send(process, game[4])
    read_until(process, "you play")
    process.kill()
    process.wait()
    assert player.saved_moves() == game[:5]
    (player.home / "hold").unlink()
    assert "You win" in player.run(game[6::2])


@pytest.mark.parametrize("rename", [1, 2], ids=["of-the-record", "of-the-save-file"])
def test_a_kill_in_the_last_save_counts_the_game_once(player, referee, rename):
    game = referee.won_game(3)
    player.save(streak=2, moves=game[:-1])
    killed = [sys.executable, "-B", "-c", KILLED_IN_SAVE, str(ROOT / "scripts"), str(rename)]
    player.run(game[-1:], program=killed, code=-signal.SIGKILL)
    assert player.saved_moves() == game[:-1]
    assert "You win" in player.run(game[-1:])
    assert player.status() == "streak 3, best 3, next depth 4"
    assert len(player.records()) == 1


def test_a_write_that_fails_half_way_leaves_the_old_file(player):
    player.save(streak=2)
    before = player.file.read_bytes()
    player.environment["PYTHONDONTWRITEBYTECODE"] = "1"
    output = player.run(["c3"], code=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50)))
    assert "too large" in output
    assert player.file.read_bytes() == before


def test_copies_on_different_ladders_keep_every_result(player):
    sizes = ["1x1", "2x1", "1x2", "3x1", "1x3", "2x2"]
    copies = [player.start("--size", size) for size in sizes]
    for copy in copies:
        read_until(copy, "Legal")
    for copy in copies:
        send(copy, "a1", "resign")
    outputs = [copy.communicate(timeout=PATIENCE)[0] for copy in copies]
    ladders = json.loads(player.file.read_text())["ladders"]
    assert [ladders[f"{size} dark"]["streak"] for size in sizes] == [int(b"You win" in text) for text in outputs]
    assert len(player.records()) == len(sizes)


def test_two_copies_of_one_game_count_it_once(player, referee):
    game = referee.won_game(3)
    player.save(streak=2, moves=game[:-1])
    copies = [player.start(), player.start()]
    for copy in copies:
        read_until(copy, "Your move")
    for copy in copies:
        send(copy, game[-1])
    output = b"".join(copy.communicate(timeout=PATIENCE)[0] for copy in copies)
    assert (output.count(b"You win"), output.count(b"has ended in another window")) == (1, 1)
    assert player.status() == "streak 3, best 3, next depth 4"


def test_a_second_copy_cannot_take_back_a_move(player, referee):
    player.save(moves=["c3", "d3"])
    first, second = referee.after(["c3", "d3"], "legal").split()[:2]
    stale = player.start()
    read_until(stale, "Your move")
    player.run([first])
    assert b"moved on in another window" in stale.communicate(typed([second]), PATIENCE)[0]
    assert player.saved_moves()[2] == first


@pytest.mark.parametrize(
    "damage",
    [
        b'{"version": 1, "ladd',
        b'{\n  "version": 1,\n  "ladders": {\xff\x00\xfe',
        b'{"version": 1, "ladders": ' + b"[" * 100_000,
        b'{"version": 1, "ladders": {"6x6 dark": {"streak": -1, "best": 0}}, "games": {}}',
        b'{"version": 1, "ladders": {"6x6 dark": {"streak": true, "best": 1}}, "games": {}}',
    ],
    ids=["cut", "binary", "deep", "negative", "mistyped"],
)
def test_a_damaged_file_is_set_aside_and_never_overwritten(player, damage):
    earlier = player.home / "streak.json.damaged-1"
    earlier.write_text("earlier")
    player.file.write_bytes(damage)
    assert "is damaged" in player.run((), "--status", code=1)
    assert sorted(player.home.iterdir()) == [player.file, earlier]
    assert "streak.json.damaged-2" in player.run(["c3"])
    assert (player.home / "streak.json.damaged-2").read_bytes() == damage
    assert earlier.read_text() == "earlier"
    assert player.saved_moves()[0] == "c3"


@pytest.mark.parametrize("arguments", [(), ("--status",)])
@pytest.mark.parametrize(
    "contents",
    [
        b'{"name": "package", "version": "1.0.0"}',
        b'{"version": 1}',
        b"my notes",
        b"\0\0",
        b"\xff\0\xfe",
        b"[" * 100_000,
    ],
    ids=["package", "versioned", "text", "zeros", "binary", "deep"],
)
def test_a_foreign_file_is_refused_and_left_alone(player, contents, arguments):
    player.file.write_bytes(contents)
    assert "is not a save file" in player.run(["c3"], *arguments, code=1)
    assert (list(player.home.iterdir()), player.file.read_bytes()) == ([player.file], contents)


def test_anything_in_the_games_own_place_is_a_damaged_save(player):
    own = player.home / "konane" / "streak.json"
    own.parent.mkdir()
    own.write_bytes(b"\0\0")
    environment = player.environment | {"XDG_STATE_HOME": str(player.home)}
    subprocess.run(PLAY, input=b"c3\n", env=environment, capture_output=True, check=True, timeout=PATIENCE)
    assert own.with_name("streak.json.damaged-1").read_bytes() == b"\0\0"


def test_a_save_keeps_the_permissions_and_the_files_beside_it(player):
    neighbour = player.home / "streak.json.tmp"
    neighbour.write_text("mine")
    player.file.touch()
    player.file.chmod(0o640)
    player.run(["c3"])
    assert (player.saved_moves()[0], player.file.stat().st_mode & 0o777) == ("c3", 0o640)
    assert [path.read_text() for path in player.home.glob("*.tmp")] == ["mine"]
    player.file.chmod(0o440)
    assert "read-only" in player.run((), "--new", code=1)


def test_a_game_that_ends_twice_keeps_both_records(player, referee):
    game = referee.won_game(3)
    for last in (game[-1], "resign"):
        player.save(streak=2, moves=game[:-1])
        player.run([last])
    assert [path.name for path in player.records()] == ["old-2.pgn", "old.pgn"]


def test_an_illegal_saved_game_is_set_aside_and_the_streak_kept(player):
    player.save(streak=2, moves=["c3", "a6"])
    damaged = player.file.read_bytes()
    assert "set aside" in player.run()
    assert (player.home / "streak.json.damaged-1").read_bytes() == damaged
    assert player.status() == "streak 2, best 2, next depth 3"


def test_a_file_from_a_newer_version_is_refused(player):
    player.file.write_text('{"version": 2}')
    assert "newer version" in player.run(["c3"], code=1)
    assert player.file.read_text() == '{"version": 2}'


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_by_an_editor_is_read(player, encoding):
    player.save(streak=2, best=5)
    player.file.write_bytes(player.file.read_text().replace(", ", ",\r\n\t").replace("5", "5.0").encode(encoding))
    assert player.status() == "streak 2, best 5, next depth 3"
