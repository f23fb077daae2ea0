"""Plain mode, through pipes."""

import codecs
import json
import os
import re
import subprocess

import pytest

from support import ENGINE, PATIENCE, PLAY, read_until, send


def replies(output):
    return [line.removeprefix("light plays ") for line in output.splitlines() if line.startswith("light plays ")]


def test_a_win_raises_the_depth_and_a_loss_resets_it(player, referee):
    assert player.status() == "streak 0, best 0, next depth 1"
    for depth in (1, 2):
        game = referee.won_game(depth)
        output = player.run(game[::2])
        assert replies(output) == game[1::2]
        assert "You win" in output
        assert player.status() == f"streak {depth}, best {depth}, next depth {depth + 1}"
    game = referee.lost_game(3)
    output = player.run([*game[::2], "a line after the end is not read"])
    assert replies(output) == game[1::2]
    assert "You lose" in output
    assert player.status() == "streak 0, best 2, next depth 1"
    assert len(player.records()) == 3


def test_a_finished_game_is_a_record_that_the_engine_loads(player, referee):
    game = referee.won_game(1)
    player.run(game[::2])
    (record,) = player.records()
    final = referee.after(game, "getboard")
    referee.after([], f'load "{record}"')
    assert referee.ask("getboard") == final
    assert '[Result "1-0"]' in record.read_text()


@pytest.mark.parametrize("resigned", [False, True])
def test_a_record_has_the_games_tags(player, referee, resigned):
    game = referee.won_game(3)
    # After an odd number of moves, the player resigns on the engine's turn.
    player.save(streak=2, moves=game[:3] if resigned else game[:-1])
    if resigned:
        player.run([], "--new")
    else:
        player.run(game[-1:])
    tags = dict(re.findall(r'\[(\w+) "(.*)"\]', player.records()[0].read_text()))
    assert re.fullmatch(r"\d{4}\.\d\d\.\d\d", tags.pop("Date"))
    assert tags == {
        "Format": "1",
        "Event": "Streak",
        "Dark": "Player",
        "Light": "konane, depth 3",
        "Result": "0-1" if resigned else "1-0",
        "Size": "6x6",
        "DarkCorner": "bottom-left",
        "Opening": "standard",
        "Seed": "1",
        "Termination": "resignation" if resigned else "normal",
    }


def test_a_bad_line_gets_its_reason_and_another_prompt(player):
    lines = b"b2\nz9\nresing\n\xff\n\x1b[2Jx\n" + b"a" * (2 << 20) + b"\nc3\n"
    output = player.run(lines)
    for reason in ("corner", "off the 6x6 board (line 2)", "did you mean resign", "not valid UTF-8", "than 1 MiB"):
        assert reason in output
    assert output.count("stones to remove") == 7
    assert "\x1b" not in output
    assert player.saved_moves()[0] == "c3"


@pytest.mark.parametrize(
    "spell",
    [
        lambda moves: codecs.BOM_UTF8 + "\r\n".join(moves).upper().encode(),
        lambda moves: "\r\n".join(moves).encode("utf-16"),
        lambda moves: "".join(f"# next\n\n\t{move.replace('-', ' - ')} # why\n" for move in moves).encode(),
        lambda moves: "\n".join(moves).replace("-", "\N{EN DASH}").encode(),
        lambda moves: "\n".join(moves).replace("-", "x").encode(),
        lambda moves: "\n".join(moves).replace("-", "").encode(),
    ],
    ids=["bom-crlf-upper", "utf-16", "comments-spaces", "en-dash", "x", "joined"],
)
def test_moves_may_be_written_as_people_write_them(player, referee, spell):
    game = referee.game(1, 1)[:8]
    player.run(spell(game[::2]))
    assert player.saved_moves() == game


def test_an_unfinished_game_resumes_unless_new_resigns_it(player, referee):
    game = referee.won_game(3)
    player.save(streak=2)
    player.run(game[:4:2])
    assert f"Resuming after {' '.join(game[:4])}" in player.run([game[4]])
    assert player.saved_moves() == game[:6]
    assert "Resuming" not in player.run([], "--new")
    assert player.status() == "streak 0, best 2, next depth 1"
    assert "resignation" in player.records()[0].read_text()


def test_new_costs_nothing_when_no_game_is_unfinished(player):
    player.save(streak=2)
    player.run([])
    player.run([], "--new")
    assert player.status() == "streak 2, best 2, next depth 3"


def test_each_size_and_colour_has_its_own_ladder(player):
    player.save(streak=2, best=5, moves=["c3", "d3"])
    assert "You win" in player.run(["a1"], "--size", "1")
    assert "\ndark plays " in player.run(["resign"], "--colour", "light")
    assert player.status("--size", "1x1") == "streak 1, best 1, next depth 2"
    assert player.status("--colour", "light") == "streak 0, best 0, next depth 1"
    assert player.status() == "streak 2, best 5, next depth 3"
    assert player.saved_moves() == ["c3", "d3"]


def test_a_streak_of_0_is_not_asked_about_and_hints_and_help_give_reasons(player):
    output = " ".join(player.run(["help", "hint"]).split())
    assert all(text in output for text in ("Dark cannot force a win on 6x6", "now a practice game", "Hint: "))
    assert "yes/no" not in output
    assert "wins with best play. It " in " ".join(player.run(["hint"], "--puzzles", "2").split())


def test_hint_and_undo_ask_first_and_then_end_the_streak(player, referee):
    game = referee.won_game(3)
    player.save(streak=2, moves=game[:-1])
    assert "Hint:" not in player.run(["hint", "no", "undo", "no"])
    assert player.saved_moves() == game[:-1]
    assert player.status() == "streak 2, best 2, next depth 3"
    assert "Hint:" not in player.run(["hint", "q", "hint", "yes"])
    output = player.run(["hint", "yes", "undo"])
    assert "wins the game: light has no move left" in output
    assert output.partition("Hint: ")[2].split()[0] in referee.after(game[:-1], "legal").split()
    assert player.saved_moves() == game[:-3]
    assert "You win" in player.run(game[-3::2])
    assert player.status() == "streak 0, best 2, next depth 1"
    player.save(streak=2, moves=game[:-1])
    player.run(["undo", "yes", "resign"])
    assert player.status() == "streak 0, best 2, next depth 1"


def test_practice_has_its_own_depth_and_its_own_game(player, referee):
    player.save(streak=2, moves=["c3", "d3"])
    game = referee.lost_game(5)
    assert replies(player.run(game[::2], "--practice", "5")) == game[1::2]
    assert player.status() == "streak 2, best 2, next depth 3"
    assert player.saved_moves() == ["c3", "d3"]
    player.use_proxy()
    assert "full strength" in player.run(["a1"], "--practice", "--size", "4")
    assert "hint level 0" in player.commands()


def test_each_game_has_a_fresh_seed(player):
    player.use_proxy()
    for _ in range(2):
        command = [*PLAY, "--state", player.file, "--new"]
        subprocess.run(command, input=b"c3\n", env=player.environment, check=True, capture_output=True)
    assert len({line for line in player.commands() if line.startswith("setoption Seed")}) == 2


def test_a_large_board_caps_the_time_and_tells_the_depth_reached(player):
    assert " of 60." in player.run(["a1"], "--size", "12", "--practice", "60").partition("ran out at depth")[2]


def test_a_player_near_the_top_is_offered_a_larger_board(player):
    player.save(streak=2)
    assert "--size 8x8" not in player.run()
    player.save(streak=20)
    assert "--size 8x8" in player.run()


def test_an_engine_that_dies_is_restarted(player, referee):
    game = referee.game(1, 1)
    player.use_proxy()
    process = player.start()
    send(process, game[0])
    read_until(process, "Your move")
    (player.home / "die").touch()
    send(process, game[2])
    assert replies(read_until(process, "Your move")) == [game[3]]
    assert not (player.home / "die").exists()


@pytest.mark.parametrize(("engine", "reason"), [("./absent", "cannot run the engine"), ("cat", "not the protocol")])
def test_a_wrong_engine_is_named(player, engine, reason):
    player.save(streak=2, moves=["c3", "d3"])
    player.environment["KONANE"] = engine
    assert reason in player.run(code=1)
    assert player.saved_moves() == ["c3", "d3"]


def test_an_engine_that_is_too_old_leaves_the_saved_game_alone(player):
    player.save(streak=2, moves=["c3", "d3"])
    player.use_proxy()
    (player.home / "old").touch()
    assert "too old" in player.run(code=1)
    assert player.saved_moves() == ["c3", "d3"]


def test_in_a_checkout_it_plays_the_engine_that_cargo_builds(player):
    del player.environment["KONANE"]
    player.environment["PATH"] = str(player.home)
    cargo = player.home / "cargo"
    cargo.write_text(f"#!/bin/sh\necho '{json.dumps({'executable': ENGINE})}'\n")
    cargo.chmod(0o755)
    assert len(replies(player.run(["c3"]))) == 1
    cargo.write_text("#!/bin/sh\nexit 101\n")
    assert "cargo could not build" in player.run(code=1)


@pytest.mark.parametrize("option", [("--size", "26"), ("--colour", "red"), ("--seed", "-1"), ("--practice", "0")])
def test_a_bad_option_is_a_usage_error(player, option):
    assert f"'{option[1]}' is not" in player.run([], *option, code=2)


def test_the_save_file_is_in_the_state_folder(player):
    environment = player.environment | {"XDG_STATE_HOME": str(player.home / "state")}
    subprocess.run(PLAY, input=b"c3\n", env=environment, check=True, capture_output=True)
    assert "c3" in (player.home / "state" / "konane" / "streak.json").read_text()


def test_it_ends_quietly_when_its_reader_goes_away(player):
    reader, writer = os.pipe()
    os.close(reader)
    process = player.start(stdout=writer)
    os.close(writer)
    assert process.communicate(b"c3\n", PATIENCE)[1] == b""
    assert process.returncode == 0


def test_the_binary_carries_the_game(player, referee):
    game = referee.won_game(1)
    del player.environment["KONANE"]
    (player.home / "json.py").write_text("raise SystemExit('a stray file was imported')")
    assert replies(player.run(game[::2], program=[ENGINE, "play", "--size", "6"])) == game[1::2]
    assert player.status() == "streak 1, best 1, next depth 2"
    assert "usage: konane play" in player.run([], "--help", program=[ENGINE, "play"])


def test_the_binary_says_when_python_is_missing(player):
    player.environment["PATH"] = str(player.home)
    assert "needs Python 3.9" in player.run(program=[ENGINE, "play"], code=1)


def test_the_completions_have_every_flag_of_the_game(player):
    completions = subprocess.check_output([ENGINE, "completions", "fish"], text=True)
    offered = re.findall(r'using_subcommand play".* -l (\S+)', completions)
    assert set(re.findall(r"(?:\[|\|\s+)--([-\w]+)", player.run([], "--help"))) <= set(offered)
    assert "sets the engine's Threads" in player.run(program=[ENGINE, "play", "--threads", "1"], code=2)


def test_a_stray_argument_is_quoted_without_its_escapes(player):
    assert "unrecognized arguments: [2J" in player.run([], "\x1b[2J", code=2)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="no device is always full")
def test_output_that_cannot_be_written_is_an_error(player):
    with open("/dev/full", "wb") as full:
        process = player.start("--status", stdout=full)
    assert process.communicate(timeout=PATIENCE)[1] == b"error: [Errno 28] No space left on device\n"
    assert process.returncode == 1
