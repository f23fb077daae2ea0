"""What terminals send, however a slow link divides it."""

from streak.screen.keys import Click, Decoder, Key

SENT = b"a\x1b[A\x1bOB\x1b[1;5C\x1b[<0;120;7M\x1b[<0;120;7m\x1b[<64;1;1M\x1b[M \xe8%\xe2\x80\x93\x1b[15~\x00\r"
MEANT = ["a", Key.UP, Key.DOWN, Key.RIGHT, Click(119, 6), Click(199, 4), "\N{EN DASH}", Key.ENTER]


def test_sequences_may_be_cut_anywhere():
    for cut in range(len(SENT)):
        decoder = Decoder()
        assert decoder.feed(SENT[:cut]) + decoder.feed(SENT[cut:]) == MEANT, cut


def test_an_escape_is_a_key_once_nothing_follows():
    decoder = Decoder()
    assert decoder.feed(b"\x1b") == []
    assert decoder.give_up() == [Key.ESCAPE]
    assert decoder.feed(b"[") == ["["]
