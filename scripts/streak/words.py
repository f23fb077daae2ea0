"""What both faces of the game say to the player. All of it but players' names is ASCII."""

from __future__ import annotations

from .engine import Position
from .notation import Colour, Move, Size
from .session import Result, Session
from .state import Ladder

# Light wins 6x6 with perfect play. Even a perfect streak all but ends by this depth: see docs/streak.md.
TOP_DEPTH = 13
TOPPED_LADDER = Ladder(Size(6, 6), Colour.DARK)
WARNING_RUNGS = 4
NEXT_SIZE = Size(8, 8)
TOP_NOTICE = f"Light wins 6x6 with perfect play, so this ladder ends near depth {TOP_DEPTH}."
LADDER = (
    f"Dark cannot force a win on 6x6, and wins only if light errs. So dark's ladder there ends near depth {TOP_DEPTH}, "
    f"however well you play. For a longer one, try --size {NEXT_SIZE}."
)

RULES = (
    "Dark removes one of its stones from a corner or the centre. Light removes one of its own next to the gap.",
    "Then take turns to jump: over an enemy stone, along a file or a rank, into the empty square beyond. "
    "The jumped stone is taken.",
    "A jump may go on in a straight line, and may stop at any landing.",
    "Whoever has no move loses. The number of stones taken does not matter.",
)
TIPS = (
    "Count moves, not stones. Keep yours alive, and dry up the other side's.",
    "A stone on the rim has fewer ways to jump, and is soon stranded.",
    "Look at where you land: next to an enemy, you may have handed it a move.",
    "The longest chain is often not the best. Stop short, and save a hop.",
)
SAVED = "The game is saved, and resumes on the next run."
PRACTICE_QUESTION = "ends your streak, and makes this a practice game. Go on?"


def nears_top(session: Session) -> bool:
    is_topped = session.game.ladder == TOPPED_LADDER and not session.game.names
    return is_topped and session.standing.next_depth >= TOP_DEPTH - WARNING_RUNGS


def task(position: Position) -> str:
    """What the player has to do now."""
    if not position.is_opening:
        return "Your move."
    if position.board.turn is Colour.DARK:
        return "Pick one of your corner or centre stones to remove."
    return "Pick one of your stones next to the gap to remove."


def turn(session: Session) -> str:
    """As `task`, for whichever of two players is to move."""
    if not session.game.names:
        return task(session.position)
    return f"{name(session, session.colour)}: {task(session.position)}"


def name(session: Session, side: Colour) -> str:
    """A side at the start of a sentence."""
    if session.game.names:
        return session.game.names[side is Colour.LIGHT]
    return "You" if side is session.colour else str(side).capitalize()


def deed(move: Move) -> str:
    return f"{'removed' if move.is_removal else 'played'} {move}"


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:].rstrip('.')}."


def outcome(session: Session, result: Result) -> str:
    won, loser = result.winner is session.colour, result.winner.other
    if session.game.names:
        cause = "resigned" if result.resigned else "has no move"
        return f"{name(session, result.winner)} wins: {name(session, loser)} {cause}."
    if won:
        ending = f"You win: {session.colour.other} has no move."
    else:
        ending = "You lose: you resigned." if result.resigned else "You lose: you have no move."
    if session.game.practice:
        return f"{ending} It was practice, and does not count."
    if won:
        return f"{ending} Next comes depth {session.standing.next_depth}."
    return f"{ending} The ladder starts again."


def move_counts(position: Position) -> str:
    dark, light = (position.move_counts[side] for side in Colour)
    return f"Dark has {dark} move{'s' * (dark != 1)} and light {light}."
