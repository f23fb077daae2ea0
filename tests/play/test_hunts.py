"""Seeded random input for the game's parsers. KONANE_TEST_SCALE multiplies the cases."""

import io
import os
import random

import pytest

from streak import savefile
from streak.lines import read_lines
from streak.screen.keys import Click, Decoder, Key

CASES = 500 * int(os.environ.get("KONANE_TEST_SCALE", "1"))
SAVED = (
    b'{"version": 1, "ladders": {"6x6 dark": {"streak": 2, "best": 5}}, "games": {"8x8 light practice":'
    b' {"name": "2026-03-01", "depth": null, "seed": 71, "practice": true, "moves": "a1 b1 a3-a1"}}}'
)
VALUES = [b"null", b"true", b"-1", b"1e999", b"NaN", b"9" * 5000, b"[]", b"{}", b'""', b'"\\ud800"', b'"\\u001b"']


def mixtures(pieces):
    chance = random.Random(1)
    for _ in range(CASES):
        yield b"".join(chance.choice([*pieces, chance.randbytes(1)]) for _ in range(chance.randrange(12)))


def damaged_files():
    chance = random.Random(1)
    for _ in range(CASES):
        if chance.random() < 0.5:
            at = chance.randrange(len(SAVED))
            yield SAVED[:at] + chance.randbytes(chance.randrange(3)) + SAVED[at + chance.randrange(3) :]
        else:
            old = chance.choice([b" 1", b" 2", b"5", b"null", b"71", b"true", b'"2026-03-01"', b'"a1 b1 a3-a1"'])
            yield SAVED.replace(old, chance.choice(VALUES), 1)


def test_a_damaged_save_file_is_read_whole_or_refused_in_plain_words():
    for data in damaged_files():
        try:
            state = savefile.decode(data)
        except (ValueError, savefile.NewerVersionError) as error:
            cause = str(error)
        else:
            assert savefile.decode(savefile.encode(state)) == state, data
            continue
        assert cause.isprintable(), data


@pytest.mark.parametrize("mark", [b"", b"\xff\xfe", b"\xfe\xff"])
def test_any_bytes_give_printable_lines_in_order(mark):
    for data in mixtures([b"\n", b"\r", b"\0", b"#", b" ", b"a3", b"\x1b", b"\xd8", "\N{EN DASH}".encode()]):
        lines = list(read_lines(io.BufferedReader(io.BytesIO(mark + data))))
        assert all(line.text.isprintable() and bool(line.text) != bool(line.fault) for line in lines), data
        assert all(first.number < second.number for first, second in zip(lines, lines[1:])), data


def test_any_bytes_give_keys_clicks_and_printable_characters():
    decoder = Decoder()
    for data in mixtures([b"\x1b", b"\x1b[", b"\x1b[M", b"\x1b[<0;", b"O", b"1;", b"7M", b"A", b"\xe2", b"\x80"]):
        for event in decoder.feed(data):
            assert isinstance(event, (Key, Click)) or (len(event) == 1 and event.isprintable()), data
        assert len(decoder.pending) < 40, data
