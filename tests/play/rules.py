"""The rules of jumping, too plain to be wrong. A board maps squares such as `a1` to `dark` or `light`."""

from functools import cache

OTHER = {"dark": "light", "light": "dark"}
MOST_BOARDS = 50
STEPS = ((1, 0), (-1, 0), (0, 1), (0, -1))


def read_fen(fen):
    ranks, turn = fen.split()
    board = {
        f"{chr(ord('a') + file)}{rank}": {"x": "dark", "o": "light", ".": None}[letter]
        for rank, row in enumerate(ranks.split("/")[::-1], 1)
        for file, letter in enumerate(row)
    }
    return board, "dark" if turn == "x" else "light"


@cache
def beside(square, step, distance=1):
    return f"{chr(ord(square[0]) + distance * step[0])}{int(square[1:]) + distance * step[1]}"


def jumps(board, side):
    """Each move of `side`, and the squares of its captures."""
    found = {}
    for start in (square for square, stone in board.items() if stone == side):
        for step in STEPS:
            stops, captures = [start], []
            while board.get(over := beside(stops[-1], step)) and board.get(to := beside(stops[-1], step, 2), 0) is None:
                stops, captures = [*stops, to], [*captures, over]
                found["-".join(stops)] = captures
    return found


def after(board, move):
    start, *landings = move.split("-")
    if not landings:
        return board | {start: None}
    return board | dict.fromkeys([start, *jumps(board, board[start])[move]]) | {landings[-1]: board[start]}


def is_safe(board, side, move):
    """Whether the move survives the other side's moves in a row, in the nearest `MOST_BOARDS` that they lead to."""
    seen, boards = set(), [board]
    for board in boards:
        if (key := tuple(board.values())) not in seen and len(seen) < MOST_BOARDS:
            seen.add(key)
            if move not in jumps(board, side):
                return False
            boards += [after(board, other) for other in jumps(board, OTHER[side]) if other.count("-") == 1]
    return True


def mover_wins(board, side, known=None):
    known = {} if known is None else known
    if (key := (side, *board.values())) not in known:
        known[key] = any(not mover_wins(after(board, move), OTHER[side], known) for move in jumps(board, side))
    return known[key]
