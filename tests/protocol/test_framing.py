"""A byte stream cut into messages."""

import itertools
import random

import pytest

from protocol.codec import ProtocolError
from protocol.framing import Framer

STREAM = b"one\r\ntwo\n\r\n \t\nthree\\\r\nmore\\\r\n\r\nfour\\\\\r\nfive\\\\\\\nsix\n"
FRAMES = [b"one", b"two", b"three\\\nmore\\\n", b"four\\\\", b"five\\\\\\\nsix"]


def test_line_ends_blank_lines_and_continuations():
    assert Framer(100).feed(STREAM) == FRAMES


def test_it_makes_no_difference_where_the_stream_is_cut():
    rng = random.Random(1)
    for _ in range(300):
        cuts, framer = sorted(rng.choices(range(len(STREAM)), k=12)), Framer(13)
        pieces = [STREAM[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True)]
        assert [frame for piece in pieces for frame in framer.feed(piece)] == FRAMES


def test_a_line_is_read_the_same_alone_as_among_others():
    for letters in itertools.product([b"a", b" ", b"\r", b"\\", b"\xff", b"\n"], repeat=4):
        line, framer = b"".join(letters) + b"\n", Framer(100)
        alone = framer.feed(line) + framer.feed(b"end\n")
        assert alone == Framer(100).feed(line + b"end\n")


@pytest.mark.parametrize("start", [b"Rea", b"Ready\r", b"Ready\\\r\n"])
def test_half_a_message_waits_for_its_end(start):
    framer = Framer(100)
    assert framer.feed(start) == []
    assert framer.unfinished
    assert len(framer.feed(b"\n")) == 1
    assert not framer.unfinished


def test_a_message_may_be_as_long_as_the_limit():
    framer = Framer(10)
    assert framer.feed(b"x" * 10 + b"\r") + framer.feed(b"\n") == [b"x" * 10]


@pytest.mark.parametrize(
    "data", [b"x" * 11 + b"\n", b"x" * 12, b"xx\\\n" * 3, b"xx\\\n" + b"x" * 8]
)
def test_a_longer_one_is_refused_without_waiting_for_its_end(data):
    with pytest.raises(ProtocolError, match="longer than 10 bytes"):
        Framer(10).feed(data)
