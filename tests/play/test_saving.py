"""Nothing is lost and nothing is dodged: kills, rival copies and damaged files."""

import json
import resource
import signal
import sys

import pytest

from support import PATIENCE, ROOT, read_until, send, typed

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
        b"",
        b'{"version": 1, "ladd',
        b"\xff\x00\xfe",
        b"[" * 100_000,
        b'{"version": 1, "ladders": {"6x6 dark": {"streak": -1, "best": 0}}, "games": {}}',
        b'{"version": 1, "ladders": {"6x6 dark": {"streak": true, "best": 1}}, "games": {}}',
    ],
    ids=["empty", "cut", "binary", "deep", "negative", "mistyped"],
)
def test_a_damaged_file_is_set_aside_and_never_overwritten(player, damage):
    earlier = player.home / "streak.json.damaged-1"
    earlier.write_text("earlier")
    player.file.write_bytes(damage)
    assert "streak.json.damaged-2" in player.run(["c3"])
    assert (player.home / "streak.json.damaged-2").read_bytes() == damage
    assert earlier.read_text() == "earlier"
    assert player.saved_moves()[0] == "c3"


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
