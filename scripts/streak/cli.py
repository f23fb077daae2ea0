"""The command line: reads the options, opens the session and chooses a face for it."""

from __future__ import annotations

import argparse
import io
import os
import sys
from contextlib import closing, suppress
from pathlib import Path
from typing import NoReturn

from konane_client import RefusedError, StartError, find_engine

from . import plain, words
from .arguments import argument, number
from .engine import Engine
from .errors import FatalError, printable
from .lines import read_lines
from .notation import Colour, Size
from .session import OvertakenError, Request, Session
from .state import DEEPEST, LARGEST_SEED, Ladder, Seat
from .store import Store

INTERRUPTED = 130
EXAMPLES = """examples:
  %(prog)s                      climb the 6x6 ladder as dark
  %(prog)s --size 8 --colour light
  %(prog)s --practice 4         a game at depth 4 that leaves the streak alone

The engine is $KONANE if that is set. NO_COLOR turns the colours off."""


def _level(text: str) -> int | None:
    return None if text.strip().lower() == "full" else number(1, DEEPEST)(text)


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
    add = parser.add_argument
    add(
        "--size",
        type=argument(Size.parse),
        default="6x6",
        help="the board, such as 8 or 13x20 (default: 6x6)",
    )
    add("--colour", "--color", type=argument(Colour.parse), default="dark", help="dark (the default) or light")
    add(
        "--practice",
        nargs="?",
        type=_level,
        default=argparse.SUPPRESS,
        metavar="DEPTH",
        help="leave the streak alone, and play at DEPTH, or else at full strength",
    )
    add("--new", action="store_true", help="resign the unfinished game, and start another")
    add("--plain", action="store_true", help="print plain lines and read one move a line")
    add("--status", action="store_true", help="print the streak and exit")
    add("--state", type=Path, metavar="FILE", help="the save file (default: in your state folder)")
    add("--seed", type=number(0, LARGEST_SEED), metavar="N", help="the engine's Seed (default: random)")
    return parser


def main() -> int:
    options = _parser().parse_args()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    store = Store(options.state and Path(os.path.expanduser(options.state)))
    try:
        _run(options, store)
    except (FatalError, StartError) as error:
        print(f"error: {printable(str(error))}", file=sys.stderr)
        return 1
    except RefusedError as error:
        print(f"error: the engine refused a command: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        # Python would complain when it flushes stdout at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # A reader that has seen enough is no failure.
        if not isinstance(error, BrokenPipeError):
            print(f"error: {printable(str(error))}", file=sys.stderr)
            return 1
    finally:
        plain.warn(store)
    return 0


def _run(options: argparse.Namespace, store: Store) -> None:
    ladder = Ladder(options.size, options.colour)
    if options.status:
        plain.say(str(store.look().standing(ladder)))
        return
    # Before any build, so that a file which we must refuse is refused at once.
    store.read()
    request = Request(Seat(ladder, "practice" in options), getattr(options, "practice", None), options.seed)
    with closing(Engine(find_engine())) as engine:
        session = Session(store, engine, request)
        notice = _resign_unfinished(session) if options.new else ""
        if sys.platform != "win32" and not options.plain and _has_screen():
            from .screen import app  # It needs termios, which Windows lacks.

            app.run(session, notice)
            if session.begun:
                plain.say(words.SAVED)
            plain.say(str(session.standing))
            return
        if notice:
            plain.say(notice)
        source = open(sys.stdin.fileno() if sys.stdin else os.devnull, "rb", closefd=not sys.stdin)  # noqa: SIM115
        plain.PlainGame(session, read_lines(source), number_errors=not source.isatty()).run()


def _resign_unfinished(session: Session) -> str:
    resigned = False
    while session.begun:
        # If another copy moved meanwhile, resign the game as it stands now.
        with suppress(OvertakenError):
            session.resign()
            resigned = True
    session.open()
    return "You resigned the unfinished game." if resigned else ""


def _has_screen() -> bool:
    return os.isatty(0) and os.isatty(1) and os.environ.get("TERM", "") not in ("", "dumb", "unknown")
