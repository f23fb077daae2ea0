"""The getMove player, under a host with its own rules in the courses' convention."""

import itertools
import random
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace

import pytest

from konane_player import EnginePlayer
from support import ENGINE, ROOT

STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0))


def full_board(size):
    return [["BW"[(row + column) % 2] for column in range(size)] for row in range(size)]


def host_moves(board, side):
    size = len(board)
    squares = {(row, column): board[row][column] for row in range(size) for column in range(size)}
    gaps = [square for square, stone in squares.items() if stone == "."]
    if not gaps:
        return [[at] * 4 for at in (0, size // 2 - 1, size // 2, size - 1)]
    if len(gaps) == 1:
        return [[*square] * 2 for dr, dc in STEPS if (square := (gaps[0][0] + dr, gaps[0][1] + dc)) in squares]
    moves = []
    for (start, stone), (dr, dc) in itertools.product(squares.items(), STEPS):
        row, column = start
        while stone == side and squares.get((row + dr, column + dc), side) not in (side, "."):
            row, column = row + 2 * dr, column + 2 * dc
            if squares.get((row, column)) != ".":
                break
            moves.append([*start, row, column])
    return moves


def play_game(size, players):
    """The winner's side. Every move must be one that the host lists."""
    board = full_board(size)
    for side, player in players.items():
        player.initialize(side)
    for side in itertools.cycle("BW"):
        move, offered = players[side].getMove(board), host_moves(board, side)
        assert move in (offered or [[]])
        if not move:
            return "W" if side == "B" else "B"
        r1, c1, r2, c2 = move
        for row, column in itertools.product(range(min(r1, r2), max(r1, r2) + 1), range(min(c1, c2), max(c1, c2) + 1)):
            board[row][column] = "."
        if (r1, c1) != (r2, c2):
            board[r2][c2] = side
    raise AssertionError


class RandomPlayer:
    def __init__(self, seed):
        self.chance = random.Random(seed)

    def initialize(self, side):
        self.side = side

    def getMove(self, board):  # noqa: N802
        return self.chance.choice(host_moves(board, self.side) or [[]])


def engine_player(*flags, **options):
    return closing(EnginePlayer("--threads=1", *flags, program=ENGINE, depth=3, time_ms=0, **options))


@pytest.mark.parametrize("size", [4, 5, 6, 7, 8, 11])
def test_it_plays_whole_games_with_either_colour(size):
    with engine_player() as player:
        for seed, sides in enumerate(["BW", "WB"] * 2):
            winner = play_game(size, dict(zip(sides, (player, RandomPlayer(seed)))))
            assert winner == sides[0] or size < 8


def test_it_opens_only_where_the_host_does():
    for seed in range(8):
        with engine_player("--style=classic", f"--seed={seed}") as player:
            assert player.getMove(full_board(5)) in host_moves(full_board(5), "B")
    for only in host_moves(full_board(8), "B"):
        with engine_player(rules=lambda *_, only=only: [list(map(float, only))]) as player:
            assert player.getMove(full_board(8)) == only


def test_an_engine_that_dies_is_restarted():
    with engine_player() as player:
        player._engine.kill()
        assert player.getMove(full_board(6)) in host_moves(full_board(6), "B")


def test_the_example_for_a_course_runs(monkeypatch):
    def play_games(count, player, rival, show):
        with closing(player):
            assert play_game(4, {"B": rival, "W": player})
            for note in (player.lost, player.reset, player.won, player.won, player.lost):
                note()
            tallies.append((player.results(), player.score()))

    tallies = []
    course = SimpleNamespace(Konane=lambda _: SimpleNamespace(playNGames=play_games), RandomPlayer=RandomPlayer)
    monkeypatch.setitem(sys.modules, "konane", course)
    monkeypatch.setenv("KONANE", ENGINE)
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs" / "python.md").read_text("utf-8"), re.DOTALL)[1], {})
    assert tallies == [("konane Wins:2 Losses:1", 1)]


def test_threads_that_share_a_player_get_moves_for_their_own_boards():
    gaps = list(range(0, 20, 2)) * 20
    with closing(EnginePlayer("--threads=1", program=ENGINE)) as player, ThreadPoolExecutor(4) as pool:
        moves = list(pool.map(player.getMove, (["." * gap + "BW."] for gap in gaps)))
    assert moves == [[0, gap, 0, gap + 2] for gap in gaps]
