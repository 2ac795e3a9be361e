"""Hands as people write them."""

import pytest

from mjserver.rules.melds import Meld, Shape
from mjserver.rules.written import HandError, WrittenHand, read_hand, write_melds
from protocol.tiles import TILE_BY_CODE, parse_tiles

HAND = WrittenHand(
    (Meld(Shape.CHOW, 0, exposed=True), Meld(Shape.KONG, TILE_BY_CODE["5D"])),
    parse_tiles("2367B RD RD RD"),
    TILE_BY_CODE["8B"],
    parse_tiles("1F 2S"),
)


@pytest.mark.parametrize(
    "text",
    [
        "[123C] {5555D} 2367B RD RD RD 1F 2S +8B",
        "[123c]{5555d}2367brdrdrd1f2s+8b",
        "\t+ 8B  [ 3C, 1C, 2C ] { 5D 555 D }\u00a07B RD 2S 632B RD 1F Rd\r\n",
        "[123m] {5555p} 2367s RD RD RD 1F 2S +8s",
        "[123M] {5555P} 2367S 777Z 1F 2S +8S",
        "[123m] {5555p} 2s 3s 6s 7s 777z 1F 2S +8s",
        "[123m] {5555p} 2367B 777z 1f 2s +8B",
    ],
)
def test_every_spelling_is_the_same_hand(text):
    assert read_hand(text) == HAND


@pytest.mark.parametrize(
    ("text", "bonus"),
    [
        ("123m 456p 789p 111s 2s +2s", ""),
        ("123M 456P 789P 111S 2S +2S", ""),
        ("111s 234s 567s 999s 2s +2s", ""),
        ("EW EW EW SW SW SW WW WW WW NW NW NW RD 12S +RD", "1S 2S"),
        ("1F 2F 3F 4F 1S 2S 3S", "1F 2F 3F 4F 1S 2S 3S"),
        ("123C 456D 789D 111C 2S +2C", "2S"),
    ],
)
def test_s_is_a_season_or_a_bamboo_by_the_rest_of_the_hand(text, bonus):
    assert read_hand(text).bonus == parse_tiles(bonus)


def test_numbered_honours_have_the_white_dragon_first():
    assert read_hand("1234567z").concealed == tuple(sorted(parse_tiles("EW SW WW NW WD GD RD")))
    assert read_hand("+5z").tile == TILE_BY_CODE["WD"]


def test_an_added_kong():
    assert read_hand("[555D+5D]").melds == (Meld(Shape.KONG, 13, exposed=True, annexed=True),)


def test_melds_are_written_as_they_are_read():
    text = "[123C] {5555D} [RD RD RD] [9999B]"
    assert write_melds(read_hand(text).melds) == text


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("123C 5X", "'5X' does not start with a tile"),
        ("123C RRR", "'RRR' does not start with a tile"),
        ("123C +", "'\\+' does not start with a tile"),
        ("\u0663C", "does not start with a tile"),
        ("0C", "there is no tile 0C"),
        ("8z", "there is no tile 8Z"),
        ("5F", "there is no tile 5F"),
        ("[123C 456D", "has no partner"),
        ("123C} 456D", "has no partner"),
        ("[[123C]]", "has no partner"),
        ("[]", "is not a chow, pung or kong"),
        ("[124C]", "is not a chow, pung or kong"),
        ("[89C 1D]", "is not a chow, pung or kong"),
        ("[EW SW WW]", "is not a chow, pung or kong"),
        ("[123F]", "is not a chow, pung or kong"),
        ("{555D}", "is not a concealed kong"),
        ("+1C +2C", "only one tile can win"),
        ("+12C", "only one tile can win"),
        ("+1F", "a bonus tile cannot be the winning tile"),
        ("[555D] 456D +5D", "there are 5 of 5D"),
        ("123m 456p 789p 55m 2s 3s 1s +4s", "if an s is a season"),
        ("1F 1F", "there are 2 of 1F"),
        ("1C " * 200, "at most 500 characters"),
    ],
)
def test_what_is_no_hand(text, reason):
    with pytest.raises(HandError, match=reason):
        read_hand(text)
