"""The command line: starts what the options ask for, in the face that suits the terminal."""

from __future__ import annotations

import argparse
import io
import os
import sys
from contextlib import closing, suppress
from pathlib import Path

from konane_client import RefusedError, StartError, find_engine

from . import words
from .engine import Engine
from .errors import FatalError, printable
from .lines import read_lines
from .notation import Colour
from .options import ALL, LATEST, MINE, parse_options
from .plain import coach
from .plain.console import Console, say, warn
from .plain.game import PlainGame
from .puzzles import OwnMistakes, Seeded
from .session import OvertakenError, Request, Session, new_seed
from .state import Ladder, Mode, Seat
from .store import Store

INTERRUPTED = 130


def main() -> int:
    options = parse_options()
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
        warn(store)
    return 0


def _run(options: argparse.Namespace, store: Store) -> None:
    if options.status:
        _show_status(options, store)
        return
    # Before any build, so that a file which we must refuse is refused at once.
    if store.read().player != options.name and options.name:
        with store.edit() as state:
            state.player = options.name
    activity = _review if "review" in options else _solve_puzzles if "puzzles" in options else _play
    with closing(Engine(find_engine())) as engine:
        activity(options, store, engine, None if _has_screen() and not options.plain else _console())


def _show_status(options: argparse.Namespace, store: Store) -> None:
    state, ladder = store.look(), Ladder(options.size, options.colour)
    if options.status != ALL:
        say(str(state.standing(ladder)))
        return
    waiting = {seat.ladder for seat in state.games if seat.mode is Mode.STREAK}
    for known in sorted({*state.standings, *waiting} or {ladder}, key=lambda one: (one.size, str(one.colour))):
        say(f"{known}: {state.standing(known)}{', a game unfinished' * (known in waiting)}")


# Each of these uses the full screen if it is given no console. That needs termios, which Windows lacks, so it
# is imported late.


def _play(options: argparse.Namespace, store: Store, engine: Engine, console: Console | None) -> None:
    depth, level, names = (getattr(options, key, None) for key in ("practice", "level", "two_players"))
    if names is None:
        seat = Seat(
            Ladder(options.size, options.colour), Mode.PRACTICE if level or "practice" in options else Mode.STREAK
        )
    else:
        seat = Seat(Ladder(options.size, Colour.DARK), Mode.TWO_PLAYERS)
    session = Session(store, engine, Request(seat, depth, level, options.seed, (names[0], names[1]) if names else None))
    notice = _resign_unfinished(session) if options.new else ""
    if console:
        if notice:
            say(notice)
        PlainGame(session, console).run()
        return
    from .screen import app, game

    app.run(store, lambda desk, news: game.GamePage(desk, session, news), notice)
    if session.begun:
        say(words.SAVED)
    if not session.game.names:
        say(str(session.standing))


def _review(options: argparse.Namespace, store: Store, engine: Engine, console: Console | None) -> None:
    paths = store.records() if options.review == LATEST else [Path(options.review)]
    if not paths:
        raise FatalError("you have finished no game yet: play one, or give --review a file")
    try:
        record = engine.read_record(paths[0], options.size, options.game or 1)
    except RefusedError as reason:
        raise FatalError(str(reason)) from reason
    if console:
        coach.review_game(console, engine, record)
        return
    from .screen import app
    from .screen.coach import review_page

    app.run(store, lambda desk, _: review_page(desk, engine, record))


def _solve_puzzles(options: argparse.Namespace, store: Store, engine: Engine, console: Console | None) -> None:
    seed = new_seed() if options.seed is None else options.seed
    is_own = options.puzzles == MINE
    series = OwnMistakes(store.records(), options.size) if is_own else Seeded(options.size, seed, options.puzzles)
    if console:
        coach.solve_puzzles(console, engine, series)
        return
    from .screen import app, puzzles

    app.run(store, lambda desk, _: puzzles.next_page(desk, engine, series))


def _console() -> Console:
    source = open(sys.stdin.fileno() if sys.stdin else os.devnull, "rb", closefd=not sys.stdin)  # noqa: SIM115
    return Console(read_lines(source), number_errors=not source.isatty())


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
    is_capable = sys.platform != "win32" and os.environ.get("TERM", "") not in ("", "dumb", "unknown")
    return is_capable and os.isatty(0) and os.isatty(1)
