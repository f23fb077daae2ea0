"""Reads the player's lines, however an editor or a shell has encoded them."""

from __future__ import annotations

import codecs
import io
from collections.abc import Iterator
from typing import NamedTuple

from .errors import printable

LONGEST_LINE = 1 << 20


class Line(NamedTuple):
    number: int
    text: str
    # Why the line cannot be read. Its text is then empty.
    fault: str | None = None


def read_lines(source: io.BufferedReader) -> Iterator[Line]:
    """The lines that say something, without comments, control characters and extra spaces."""
    wide = source.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    encoding = "UTF-16" if wide else "UTF-8"
    stream = io.TextIOWrapper(source, encoding, errors="replace")
    for number, raw in enumerate(iter(lambda: stream.readline(LONGEST_LINE + 1), ""), 1):
        if len(raw.rstrip("\n")) > LONGEST_LINE:
            while (rest := stream.readline(LONGEST_LINE)) and not rest.endswith("\n"):
                pass
            yield Line(number, "", f"the line is longer than {LONGEST_LINE >> 20} MiB")
            continue
        text = " ".join(printable(raw.partition("#")[0]).split())
        if "\N{REPLACEMENT CHARACTER}" in text:
            yield Line(number, "", f"the line is not valid {encoding}")
        elif text:
            yield Line(number, text)
