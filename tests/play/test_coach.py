"""The review on the board after a game, and the retry from the mistake."""

import re

from terminal import BLUE, END, GREEN, LEFT, RIGHT


def thrown_away(referee):
    """A game that dark lost to depth 3, and the ply of its last win, which is late enough to solve quickly."""
    for seed in range(1, 50):
        game = []
        while referee.after(game, "winner") == "none":
            game.append(referee.choose(game, 3, 1) if len(game) % 2 else referee.choose(game, 1, seed))
        for ply in range(len(game) - 2, 10, -2) if len(game) % 2 == 0 else ():
            if referee.after(game[:ply], "solve").startswith("dark"):
                return game, ply
    raise AssertionError("dark never threw a win away")


def test_the_coach_shows_the_losing_move_and_the_retry_is_practice(player, referee, open_window):
    game, ply = thrown_away(referee)
    player.save(streak=2, moves=game[:-1])
    window = open_window()
    window.wait_for("You lose", "Streak 0 Best 2")
    window.click_button("Review")
    window.wait_for(f"{ply // 2 + 1}. You played {game[ply]}, which lost the game.")
    assert f"{game[ply]} lets the win slip." in window.text()
    assert window.stones() == referee.stones(game[:ply])
    better = re.search(r"Better: ([-\w]+)", window.text())[1]
    assert referee.after([*game[:ply], better], "solve") == "dark"
    assert window.coloured(GREEN) == set(better.split("-"))
    assert window.coloured(BLUE) == set(game[ply].split("-")) - set(better.split("-"))
    # The chart's top row is full just where dark was winning.
    chart = next(row for row in window.screen.display if " won " in row).partition(" won  ")[2]
    assert chart[ply - 1 :].strip() == "█"

    window.type(RIGHT)
    window.wait_for(f"Light played {game[ply + 1]}.")
    assert window.stones() == referee.stones(game[: ply + 1])
    window.type(LEFT + LEFT)
    window.wait_for(f"Light played {game[ply - 1]}")
    window.click_button("Try it")
    window.wait_for("This game is practice", "Your move")
    assert window.stones() == referee.stones(game[:ply])
    assert player.saved_moves() == game[:ply]
    window.type(f"{better}\r")
    window.wait_for(f"You played {better}")
    assert len(player.records()) == 1
    assert player.status() == "streak 0, best 2, next depth 1"


def test_a_failed_review_says_why_and_play_goes_on(player, open_window):
    player.use_proxy()
    (player.home / "no-review").touch()
    window = open_window()
    window.wait_for("corner or centre")
    window.type("resign\ryr")
    window.wait_for("The review failed: unknown command")
    window.type("qn")
    window.wait_for("corner or centre")


def test_the_refutation_is_stepped_through_to_the_end(player, referee, open_window):
    game, ply = thrown_away(referee)
    player.save(streak=2, moves=game[:-1])
    player.run()
    window = open_window("--review")
    window.wait_for("which lost the game", "lets the win slip")
    answer = re.search(r"Light answers ([-\w]+)", window.text())[1]
    window.click_button("Why")
    window.wait_for("The refutation", f"dark played {game[ply]}")
    window.type(RIGHT)
    window.wait_for(f"light played {answer}")
    assert window.stones() == referee.stones([*game[: ply + 1], answer])
    window.type(END)
    window.wait_for("Dark has no move, and loses.")
    window.type("q")
    window.wait_for("which lost the game")
    assert "Try it" not in window.text()
    window.type("q")
    assert window.finish()[0] == 0


def test_moves_are_numbered_as_in_the_record_when_light_starts(player, open_window):
    (player.home / "game").write_text('[FEN "ox.../xo.o. o"] a2-c2 a1-c1 d1-b1')
    window = open_window("--review", "game")
    window.wait_for("2. Dark played a1-c1, which lost")
    assert re.search(r"2\. +a1-c1 +d1-b1", window.text())


def test_any_record_is_reviewed_in_plain_lines(player):
    (player.home / "my games.txt").write_text('[FEN "xo. x"] a1-c1 1-0\n[FEN "xo.o. x"] a1-c1 d1-b1 0-1\n')
    output = player.run(["why", "next", "nxet", "next"], "--review", "my games.txt", "--game", "2")
    wanted = ("1. Dark played a1-c1, which lost", "should go on to e1", "Dark has no move, and loses", "mean next?")
    assert all(text in " ".join(output.split()) for text in wanted), output
    assert "1. Light played d1-b1." in output
    assert "cannot load file: 'absent'" in player.run([], "--review", "absent", code=1)
    assert "finished no game yet" in player.run([], "--review", code=1)
    assert not player.file.exists()
