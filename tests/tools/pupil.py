"""A student's engine, built on the starter engine. Run as: python3 pupil.py PROTOCOL FLAW [FILE B|W]

FLAW is `none`, or one of the words that this file looks for. As a course agent it never flushes, and needs dark at
the top left.
"""

import os
import sys
import time

from starter_engine import Engine, Position, after, full_board, legal_moves, move_text

protocol, flaw = sys.argv[1:3]
engine = Engine()
engine.depth = 1


def choose():
    if flaw == "slow":
        time.sleep(0.04)
    if flaw == "tardy":
        time.sleep(2)
    if flaw == "stalling" and os.path.exists("stall"):
        os.rename("stall", "stalled")
        sys.stdin.read()
        sys.exit()
    if flaw == "crashing":
        raise RuntimeError("the list of moves was shorter than the search had been led to believe")
    if flaw == "sore" and not list(legal_moves(engine.position)):
        sys.exit("cannot lose")
    text = engine.answer("genmove", "")
    if flaw == "turning" and "-" in text:
        again = map(move_text, legal_moves(engine.position._replace(turn=1 - engine.position.turn)))
        text += next((more[2:] for more in again if more[:2] == text[-2:]), "")
    return "a1-a2" if flaw == "illegal" else text


def hear(text):
    ends = [text.split("-")[end] for end in (0, -1)]
    move = next(move for move in legal_moves(engine.position) if ends == [move_text(move[:1]), move_text(move[-1:])])
    engine.position = after(engine.position, move)


def set_ranks(ranks, turn):
    stones = {(x, y) for y, rank in enumerate(ranks) for x, letter in enumerate(rank) if letter not in ".O"}
    assert all((ranks[y][x] in "xB") == ((x + y) % 2 == 0) for x, y in stones), "the wrong corner is dark"
    engine.position = Position(len(ranks[0]), len(ranks), frozenset(stones), turn)


def native(command, *arguments):
    if command == "genmove":
        return choose() if flaw == "bare" else f"= {choose()}\n"
    if flaw == "one-hop" and command == "play":
        squares = [(ord(square[0]) - ord("a"), int(square[1:]) - 1) for square in arguments[0].split("-")]
        engine.position = after(engine.position, tuple(squares[:2]))
        return "=\n"
    if flaw == "gtp-clock" and command in ("time_settings", "time_left") and "." not in "".join(arguments):
        return "=\n"
    if flaw == "no-setdepth" and command == "setdepth":
        return "? unknown command\n"
    try:
        return f"= {engine.answer(command, *arguments or [''])}\n"
    except (ValueError, TypeError):
        return "? unknown command\n"


def ugi(command, *arguments):
    if command == "position":
        if arguments[0] == "startpos":
            engine.position = full_board(6, 6)
        elif flaw != "startpos-only":
            set_ranks(arguments[1].split("/")[::-1], "xo".index(arguments[2]))
        for move in arguments[arguments.index("moves") + 1 :] if "moves" in arguments and flaw != "fen-only" else []:
            hear(move)
    if command == "query":
        assert flaw != "no-query"
        is_true = engine.position.turn == 0 if arguments == ("p1turn",) else not list(legal_moves(engine.position))
        return f"response {is_true}".lower()
    if command == "go":
        return choose() if flaw == "bare" else f"bestmove {choose()}"
    return {"ugi": "ugiok", "isready": "readyok"}.get(command, "")


def course(path, side):
    with open(path) as file:
        set_ranks(file.read().split(), "BW".index(side))

    def turned(text):
        return "-".join(f"{square[0]}{engine.position.height + 1 - int(square[1:])}" for square in text.split("-"))

    while (move := choose()) != "resign":
        if flaw == "modest" and not list(legal_moves(engine.position)):
            return
        squares = turned(move).upper().split("-")
        print("-".join(dict.fromkeys([squares[0], squares[-1]])))
        if not (heard := sys.stdin.readline().strip()):
            return
        assert heard.isupper() and heard.count("-") <= 1
        hear(turned(heard.lower()))


if protocol == "course":
    course(*sys.argv[3:])
else:
    for line in sys.stdin:
        print({"native": native, "ugi": ugi}[protocol](*line.split()), flush=flaw != "unflushed")
