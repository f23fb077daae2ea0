"""Stands in for the `konane.py` that courses hand out. Like many copies of it, it ends by playing games."""

# ruff: noqa: N802
from starter_engine import Position, legal_moves

DARK, LIGHT = "BW"


class Konane:
    def __init__(self, n):
        self.size = n
        self.board = [[(DARK, LIGHT)[(row + column) % 2] for column in range(n)] for row in range(n)]

    def generateMoves(self, board, side):
        stones = {(x, y) for y, row in enumerate(board) for x, square in enumerate(row) if square != "."}
        assert all(board[y][x] == self.board[y][x] for x, y in stones) and len(board) == self.size
        position = Position(self.size, self.size, frozenset(stones), [DARK, LIGHT].index(side))
        return [[*move[0][::-1], *move[-1][::-1]] for move in legal_moves(position)]

    def playNGames(self, count, first, second, show):
        while True:
            pass


class Player:
    def getMove(self, board):
        raise NotImplementedError


class SimplePlayer(Konane, Player):
    def initialize(self, side):
        self.side = side

    def getMove(self, board):
        return [*self.generateMoves(board, self.side), []][0]


Konane(8).playNGames(1, SimplePlayer(8), SimplePlayer(8), True)
