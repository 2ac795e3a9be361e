"""Addresses, tile codes and other people's text."""

import pytest

from protocol.address import TcpAddress, UnixAddress, parse_address
from protocol.text import printable
from protocol.tiles import CODES, GREEN, MAJORS, NAMES, TERMINALS, format_tiles, parse_tiles


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("localhost:5000", TcpAddress("localhost", 5000)),
        (":0", TcpAddress("localhost", 0)),
        ("127.0.0.1:65535", TcpAddress("127.0.0.1", 65535)),
        ("[::1]:5000", TcpAddress("::1", 5000)),
        ("my table/socket", UnixAddress("my table/socket")),
        ("5000", UnixAddress("5000")),
    ],
)
def test_addresses(text, address):
    assert parse_address(text) == parse_address(str(address)) == address


@pytest.mark.parametrize("text", ["", "a\nb", "a\0", "host:", ":65536", ":-1", ":http", ":٣", ":²"])
def test_what_is_not_an_address(text):
    with pytest.raises(ValueError, match=r"not an address|from 0 to 65535"):
        parse_address(text)


def test_tiles_may_be_written_short_and_in_any_case():
    assert format_tiles(parse_tiles(" 123b  rd\n14F -- ")) == "1B 2B 3B RD 1F 4F --"


@pytest.mark.parametrize("text", ["0B", "5F", "12", "B", "XW", "RDRD", "1 B"])
def test_what_is_not_a_tile(text):
    with pytest.raises(ValueError, match="is not a tile"):
        parse_tiles(text)


def test_the_families_of_tiles():
    assert set(parse_tiles("19B 19C 19D")) == TERMINALS
    assert set(parse_tiles("19B 19C 19D EW SW WW NW RD GD WD")) == MAJORS
    assert set(parse_tiles("23468B GD")) == GREEN
    names = dict(zip(CODES, NAMES, strict=True))
    assert [names[code] for code in ("3D", "NW", "GD", "2F", "4S")] == [
        *("3 circles", "North wind", "Green dragon", "Orchid", "Winter")
    ]


def test_control_characters_are_spelled_out_and_the_rest_is_kept():
    assert printable("東風🀄 \\") == "東風🀄 \\"
    assert printable("東\x1b[2J\n\u202e") == "東\\x1b[2J\\n\\u202e"
