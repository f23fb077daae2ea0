"""Practice at a level, two players, names and puzzles."""

import json
import re

import pytest

from support import read_until, send
from test_coach import thrown_away


def puzzle(referee, seed=1, grade=1):
    referee.ask(f"setoption Seed {seed}")
    found = json.loads(referee.after([], f"puzzle {grade}"))
    wrong = next(move for move in referee.ask("legal").split() if move != found["solution"])
    return found["solution"], wrong


def test_a_level_is_practice_against_the_engines_level(player, referee):
    for setting in ("Level 7", "Seed 1"):
        referee.ask(f"setoption {setting}")
    game = []
    while (move := referee.after(game, "hint")) != "resign":
        game.append(move)
    player.save(streak=2)
    assert "engine at level 7" in player.run(game[:6:2], "--level", "7")
    assert re.findall(r"light plays (\S+)", player.run(game[6::2], "--level", "7")) == game[7::2]
    assert player.status() == "streak 2, best 2, next depth 3"
    assert '[Light "konane, level 7"]' in player.records()[0].read_text()


def test_a_game_at_a_level_offers_the_next_one(open_window):
    window = open_window("--level", "3")
    window.wait_for("Engine at level 3")
    assert " move" not in window.text().partition("Engine at")[2].partition("Whoever")[0]
    window.type("resign\ry")
    window.wait_for("You lose")
    window.click_button("Level 2")
    window.wait_for("Engine at level 2", "corner or centre")


def test_two_people_share_a_board_and_keep_their_names(player, referee):
    game = referee.won_game(1)
    player.save(streak=2, moves=["c3", "d3"])
    player.run([*game[:4], "undo"], "--two-players", "Kai", 'Lēa "B"')
    output = player.run(game[3:], "--two-players")
    assert 'Kai wins: Lēa "B" has no move.' in output
    referee.ask(f'load "{player.records()[0]}"')
    state = json.loads(referee.ask("state"))
    assert (state["moves"], state["tags"]["Dark"], state["tags"]["Light"]) == (game, "Kai", 'Lēa "B"')
    assert (player.status(), player.saved_moves()) == ("streak 2, best 2, next depth 3", ["c3", "d3"])


def test_two_people_play_on_the_screen_and_either_resigns(open_window):
    window = open_window("--two-players", "Kai", "Lea")
    window.wait_for("Kai: Pick one")
    window.click("c3")
    window.wait_for("Kai removed c3", "Lea: Pick one")
    window.type("resign\ry")
    window.wait_for("Kai wins: Lea resigned.")


def test_a_name_is_remembered_for_records(player):
    player.run(["c3"], "--name", " Kai\x1b  Loa ")
    player.run(["resign"])
    assert '[Dark "Kai Loa"]' in player.records()[0].read_text()


def test_status_shows_every_ladder(player):
    player.save(streak=2, best=5, moves=["c3", "d3"])
    player.run(["a1"], "--size", "1")
    assert player.status("all").splitlines() == [
        "1x1 dark: streak 1, best 1, next depth 2",
        "6x6 dark: streak 2, best 5, next depth 3, a game unfinished",
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--level", "21"), "from 1 to 20"),
        (("--level", "2", "--practice"), "not allowed with"),
        (("--two-players", "Kai"), "two names or none"),
        (("--puzzles", "6"), "from 1 to 5"),
        (("--game", "2"), "goes with --review"),
        (("--name", " "), "is not a name"),
    ],
)
def test_a_wrong_mode_is_a_usage_error(player, arguments, cause):
    assert cause in player.run([], *arguments, code=2)


def test_a_puzzle_is_played_out_against_the_defence_and_the_next_is_harder(player, referee):
    move, _ = puzzle(referee)
    process = player.start("--puzzles")
    output = read_until(process, "Legal:")
    while "Grade 2 of 5, from seed 2" not in output:
        send(process, move)
        referee.ask(f"play {move}")
        output = read_until(process, "Legal:")
        if defence := re.search(r"(?:dark|light) played (\S+)", output):
            referee.ask(f"play {defence[1]}")
            move = referee.ask("solve").split()[1]
    assert "You win." in output
    assert process.communicate(b"quit\n")[0].endswith(b"Solved 1 of 1.\n")


def test_a_wrong_answer_is_refuted_and_the_solution_kept_back(referee, open_window):
    solution, wrong = puzzle(referee, grade=2)
    window = open_window("--puzzles", "2")
    window.wait_for("Find the only move that wins", "Grade 2 of 5")
    stones = window.stones()
    window.type(f"{wrong}\r")
    window.wait_for(f"{wrong} does not win", "Solved 0 of 1")
    assert window.stones() == stones
    assert solution not in window.text().replace(wrong, "")
    window.click_button("Why")
    window.wait_for("The refutation")
    window.type(f"q{solution}\r")
    window.wait_for("Right!", "Now finish the game", "Solved 0 of 1")


def test_puzzles_come_from_the_players_own_games(player, referee):
    assert "no puzzles in them" in player.run([], "--puzzles", "mine")
    game, _ = thrown_away(referee)
    player.save(moves=game[:-1], streak=2)
    player.run()
    steps = json.loads(referee.after(game, "review"))["moves"][::2]
    solutions = [step["puzzle"]["solution"] for step in steps if step["puzzle"]]
    output = player.run([line for move in solutions for line in (move, "next")], "--puzzles", "mine")
    assert solutions
    assert f"no more puzzles in them.\nSolved {len(solutions)} of {len(solutions)}." in output
