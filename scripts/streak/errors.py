"""The failure that ends the program, and the quoting of outside text in messages."""


class FatalError(Exception):
    """Play cannot go on. The message is for the player, and names the cause."""


def printable(text: str) -> str:
    """Outside text without the characters that could steer a terminal or start a new line."""
    return "".join(" " if c.isspace() else c for c in text if c.isprintable() or c.isspace())


def excerpt(text: str, limit: int = 40) -> str:
    """The start of outside text, safe to quote."""
    return printable(text[:limit]) + ("..." if len(text) > limit else "")
