"""The options of the command line."""

from __future__ import annotations

import argparse
from functools import partial
from pathlib import Path
from typing import NoReturn

from .arguments import argument, number
from .errors import printable
from .notation import Colour, Size, parse_name
from .puzzles import HARDEST
from .state import DEEPEST, HIGHEST_LEVEL, LARGEST_SEED

ALL, MINE = "all", "mine"
# No file has this name.
LATEST = ""
EXAMPLES = """examples:
  %(prog)s                      climb the 6x6 ladder as dark
  %(prog)s --size 8 --colour light
  %(prog)s --level 1            an easy game that leaves the streak alone
  %(prog)s --two-players Kai Lea
  %(prog)s --review             hear the coach on your last game
  %(prog)s --puzzles

The engine is $KONANE if that is set. NO_COLOR turns the colours off."""


def _depth(text: str) -> int | None:
    return None if text.strip().lower() == "full" else number(1, DEEPEST)(text)


def _puzzles(text: str) -> int | str:
    return MINE if text.strip().lower() == MINE else number(1, HARDEST)(text)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        # It quotes arguments as they are.
        super().error(printable(message))


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        description="Play Konane against the engine. Each win makes it look one move further ahead.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add, name = parser.add_argument, argument(parse_name)
    add(
        "--size",
        type=argument(Size.parse),
        default="6x6",
        help="the board, such as 8 or 13x20 (default: 6x6)",
    )
    add("--colour", "--color", type=argument(Colour.parse), default="dark", help="dark (the default) or light")
    # What is left out of the command line is left out of the options.
    mode = partial(parser.add_mutually_exclusive_group().add_argument, default=argparse.SUPPRESS)
    mode("--level", type=number(1, HIGHEST_LEVEL), metavar="N", help="practise against a level, from 1 to 20")
    mode("--practice", nargs="?", type=_depth, metavar="DEPTH", help="practise at DEPTH, or else at full strength")
    mode("--two-players", nargs="*", type=name, metavar="NAME", help="two people at one board, dark's name first")
    mode("--review", nargs="?", const=LATEST, metavar="FILE", help="the coach on a record, or else on your last game")
    mode("--puzzles", nargs="?", type=_puzzles, metavar="GRADE", help="solve puzzles of grade 1 to 5, or 'mine'")
    add("--game", type=number(1, 2**32 - 1), metavar="N", help="with --review, the file's Nth game")
    add("--name", type=name, help="your name in records, from now on")
    add("--new", action="store_true", help="resign the unfinished game, and start another")
    add("--plain", action="store_true", help="print plain lines and read one move a line")
    add("--status", nargs="?", const=True, choices=[ALL], help="print the streak, or those of all ladders, and exit")
    add("--state", type=Path, metavar="FILE", help="the save file (default: in your state folder)")
    add("--seed", type=number(0, LARGEST_SEED), metavar="N", help="the engine's Seed (default: random)")
    return parser


def parse_options() -> argparse.Namespace:
    parser = _parser()
    options = parser.parse_args()
    if len(getattr(options, "two_players", ())) not in (0, 2):
        parser.error("--two-players takes two names or none")
    if options.game and "review" not in options:
        parser.error("--game goes with --review")
    return options
