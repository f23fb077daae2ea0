"""The full-screen game, by mouse and by keyboard."""

import re
import select
import signal

import pytest

from support import ENGINE, PATIENCE, PLAY
from terminal import BLUE, DOWN, GREEN, LEAVES_SCREEN, LEFT, RED, RIGHT, UP, YELLOW

# Dark's stone on a1 can stop on a3 or go on to a5.
BEFORE_CHAIN = ["a1", "a2", "c1-a1", "a4-a2", "c3-c1", "a6-a4"]


def landings(referee, moves, square):
    return {move.split("-")[-1] for move in referee.after(moves, f"legal {square}").split()}


def test_a_whole_game_by_mouse(player, referee, open_window):
    game = referee.won_game(1)
    window = open_window()
    window.wait_for("corner or centre", "Streak 0 Best 0", "depth 1")
    assert window.coloured(GREEN) == {"a1", "c3", "d4", "f6"}
    window.click(game[0])
    for ply in range(2, len(game), 2):
        window.wait_for(f"{game[ply - 1]}. Your move")
        assert window.stones() == referee.stones(game[:ply])
        assert window.coloured(BLUE) == set(game[ply - 1].split("-"))
        for name, side in (("You", "dark"), ("Engine", "light")):
            assert f"{name} {len(referee.ask(f'legal {side}').split())} move" in window.text()
        assert re.search(rf"{ply // 2}\. {game[ply - 2][:2]}\S* {game[ply - 1][:2]}", window.text())
        start, *_, end = game[ply].split("-")
        window.click(start)
        window.wait_for(f"Jump from {start}")
        assert window.coloured(GREEN) == landings(referee, game[:ply], start)
        window.click(end)
    window.wait_for("You win", "Streak 1 Best 1")
    window.click_button("Next game")
    window.wait_for("corner or centre", "depth 2")
    window.click_button("Quit")
    assert window.finish() == (0, "streak 1, best 1, next depth 2\r\n")


@pytest.mark.parametrize(("stop", "move"), [("a3", "a1-a3"), ("a5", "a1-a3-a5")])
def test_every_stop_of_a_chain_is_green_and_one_click_plays_it(player, referee, open_window, stop, move):
    player.save(moves=BEFORE_CHAIN)
    window = open_window()
    window.wait_for("Your move")
    other = referee.after(BEFORE_CHAIN, "legal").split()[-1][:2]
    for square in (other, "a1"):
        window.click(square)
        window.wait_for(f"Jump from {square}")
        assert window.coloured(YELLOW) == {square}
        assert window.coloured(GREEN) == landings(referee, BEFORE_CHAIN, square)
    assert window.coloured(GREEN) == {"a3", "a5"}
    window.click(stop)
    window.wait_for(f"You played {move}.")
    assert player.saved_moves()[6] == move


def test_the_engines_chain_goes_hop_by_hop_and_stays_marked(player, referee, open_window):
    games = (referee.game(own, 1) for own in range(1, 9))
    game, ply = next((game, ply) for game in games for ply in range(1, len(game) - 1, 2) if game[ply].count("-") == 2)
    start, middle, end = game[ply].split("-")
    player.save(moves=game[:ply])
    window = open_window()
    for moves in (game[:ply], [*game[:ply], f"{start}-{middle}"], game[: ply + 1]):
        stones = referee.stones(moves)
        window.next_frame()
        window.wait_until(lambda stones=stones: window.stones() == stones)
    window.wait_for("Your move")
    assert window.coloured(BLUE) == {start, middle, end}
    assert window.coloured(RED) == referee.stones(game[:ply]).keys() - stones.keys() - {start}


def test_arrows_tab_and_typing_all_play(player, referee, open_window):
    window = open_window()
    window.wait_for("corner or centre")
    window.type(UP + LEFT + DOWN + RIGHT + LEFT + LEFT + DOWN + DOWN + "\r")
    window.wait_for("Your move")
    assert player.saved_moves()[0] == "a1"
    move = referee.after(player.saved_moves(), "legal").split()[0]
    window.type("\t\r\t\r")
    window.wait_for(f"You played {move}")
    window.wait_for("Your move")
    window.type("a1-b2\r")
    window.wait_for("Illegal move")
    move = referee.after(player.saved_moves(), "legal").split()[-1]
    window.type(move.upper().replace("-", " \N{EN DASH} ") + "z\x7f\r")
    window.wait_for(f"You played {move}")


def test_a_wrong_click_is_explained(player, open_window):
    window = open_window()
    window.wait_for("corner or centre")
    window.click("b2")
    window.wait_for("Illegal move: b2")
    assert not player.file.exists()


def test_it_answers_while_the_engine_thinks(player, open_window):
    player.use_proxy()
    (player.home / "hold").touch()
    window = open_window()
    window.wait_for("corner or centre")
    window.click("c3")
    window.wait_for("thinking")
    window.type("?")
    window.wait_for("Whoever has no move loses", "longest chain", "Dark cannot force a win on 6x6", "always saved")
    window.type("\x1b")
    window.wait_for("thinking")
    # A streak of 0 is not worth a question.
    window.type("undo\r")
    window.wait_for("corner or centre", "practice")
    window.click("a1")
    window.wait_for("thinking")
    window.type("q")
    assert window.finish()[0] == 0
    assert player.saved_moves() == ["a1"]


def test_quit_in_full_leaves_no_letters_for_the_shell(open_window):
    window = open_window()
    window.wait_for("corner or centre")
    for key in "quit\r":
        window.type(key)
        window.read(0.1)
    assert window.finish()[0] == 0
    assert not select.select([window.slave], [], [], 0)[0]


def test_q_leaves_a_question_and_a_puzzle_at_once_but_may_name_a_file(player, referee, open_window):
    player.save(streak=2, moves=referee.won_game(3)[:-1])
    window = open_window()
    window.wait_for("Your move")
    window.type("hint\r")
    window.wait_for("makes this a practice game")
    window.type("q")
    assert window.finish()[0] == 0
    assert player.status().startswith("streak 2")

    window = open_window("--puzzles", "2")
    window.wait_for("Find the only move")
    window.type("hint\r")
    window.wait_for("Hint: ", "wins with best play. It ")
    window.type("q")
    assert window.finish()[0] == 0

    window = open_window("--size", "17x3")
    window.wait_for("corner or centre")
    window.type("q1\r")
    window.wait_for("removed q1")
    window.type("q\r")
    assert window.finish()[0] == 0


def test_an_engine_that_dies_is_restarted(player, open_window):
    player.use_proxy()
    (player.home / "die").touch()
    player.save(moves=["c3"])
    open_window().wait_for("Light removed", "Your move")
    assert not (player.home / "die").exists()


def test_a_hint_asks_first_and_resigning_is_a_loss(player, referee, open_window):
    game = referee.won_game(3)[:-1]
    player.save(streak=2, moves=game)
    window = open_window()
    window.wait_for("Your move")
    window.click_button("Hint")
    window.wait_for("makes this a practice game")
    window.click_button("No")
    window.wait_for("Your move")
    window.click_button("Resign")
    window.wait_for("counts as a loss")
    window.click_button("Yes")
    window.wait_for("You lose", "Streak 0 Best 2")


def test_a_hint_is_shown_on_the_board(player, referee, open_window):
    game = referee.won_game(3)[:-1]
    player.save(streak=2, moves=game)
    window = open_window()
    window.wait_for("Your move")
    window.type("hint\ry")
    window.wait_for("Hint: ", "practice")
    start, *_, end = re.search(r"Hint: ([-\w]+)", window.text())[1].split("-")
    assert window.coloured(YELLOW) == {start}
    assert end in window.coloured(GREEN)
    window.type("\r")
    window.wait_for(f"You played {start}")
    assert player.status() == "streak 0, best 2, next depth 1"


@pytest.mark.parametrize(
    "setting", [{"NO_COLOR": "1"}, {"LC_ALL": "C"}, {"LANG": "C"}, {"NO_COLOR": "1", "LANG": "POSIX"}], ids=str
)
def test_it_is_readable_without_colour_or_unicode(player, referee, open_window, setting):
    player.environment |= setting
    player.save(moves=BEFORE_CHAIN)
    window = open_window()
    window.wait_for("Your move")
    window.click("a1")
    window.wait_for("Jump from a1")
    assert window.stones() == referee.stones(BEFORE_CHAIN)
    assert {square for square in window.squares() if "*" in window.around(square)} == {"a3", "a5"}
    assert (b"8;5;" in window.output) == ("NO_COLOR" not in setting)
    assert window.output.isascii() == (setting != {"NO_COLOR": "1"})


def test_it_follows_a_resize_and_says_when_it_is_too_small(referee, open_window):
    window = open_window()
    window.wait_for("corner or centre")
    window.resize(30, 10)
    window.wait_for("too small", "60 columns and 16 rows")
    window.resize(60, 16)
    window.wait_for("corner or centre", "Quit")
    assert window.stones() == referee.stones([])
    window.click("d4")
    window.wait_for("You removed d4")


@pytest.mark.parametrize("size", ["8x8", "18x18"])
def test_larger_boards_fit_80_by_24(referee, open_window, size):
    window = open_window("--size", size)
    window.wait_for("corner or centre")
    assert window.stones() == referee.stones([], size)
    assert window.coloured(GREEN) == set(referee.ask("legal").split())


def test_a_player_near_the_top_can_move_to_8x8(player, open_window):
    player.save(streak=20)
    window = open_window()
    window.wait_for("perfect play")
    window.click_button("8x8")
    window.wait_for("Streak 0", "depth 1 ")
    assert len(window.squares()) == 64
    assert player.status() == "streak 20, best 20, next depth 21"


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT])
def test_a_signal_restores_the_terminal(open_window, ending):
    window = open_window()
    window.wait_for("corner or centre")
    assert window.modes() != window.first_modes
    window.process.send_signal(ending)
    assert window.finish()[0] == 128 + ending


def test_a_failure_restores_the_terminal_and_is_named(player, open_window):
    window = open_window()
    window.wait_for("corner or centre")
    player.file.write_text('{"version": 2}')
    window.click("c3")
    code, words = window.finish()
    assert code == 1
    assert "newer version" in words


@pytest.mark.parametrize("then", ["fg", "bg; wait %1; fg"])
def test_ctrl_z_gives_the_terminal_back_and_the_game_returns(open_window, then):
    window = open_window(program=["bash", "-mc", f'"$@"; {then}', "bash", *PLAY])
    window.wait_for("corner or centre")
    window.type("\x1a")
    window.wait_for_output(LEAVES_SCREEN)
    window.screen.reset()
    window.wait_for("corner or centre")
    window.click("c3")
    window.wait_for("You removed c3")
    window.type("q\r")
    assert window.finish()[0] == 0


@pytest.mark.parametrize("ending", ["kill", "closed terminal"])
def test_the_game_resumes_after(player, open_window, ending):
    window = open_window()
    window.wait_for("corner or centre")
    window.click("c3")
    window.wait_for("Your move")
    stones = window.stones()
    (window.process.kill if ending == "kill" else window.close)()
    window.process.wait(PATIENCE)
    window = open_window()
    window.wait_for("Welcome back", "Your move")
    assert window.stones() == stones


def test_a_window_catches_up_with_another_copy(player, referee, open_window):
    window = open_window()
    window.wait_for("corner or centre")
    player.run(["c3"])
    window.click("a1")
    window.wait_for("moved on in another window")
    assert window.stones() == referee.stones(player.saved_moves())


def test_a_damaged_file_is_announced(player, open_window):
    player.file.write_text("{")
    window = open_window()
    window.wait_for("save file is damaged")
    window.type("\r")
    window.wait_for("corner or centre")


def test_plain_works_in_a_terminal(open_window):
    window = open_window("--plain")
    window.type("c3\n")
    window.wait_for_output(b"\nlight plays ")
    assert b"\x1b" not in window.output


def test_the_binary_carries_the_screen(open_window):
    window = open_window(program=[ENGINE, "play"])
    window.wait_for("Kōnane 6x6", "corner or centre")
    window.type("\x03")
    assert window.finish()[0] == 130
