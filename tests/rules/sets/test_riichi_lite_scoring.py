"""Riichi's han, fu and points, worked out from the rules."""

import pytest

from mjserver.rules.sets.riichi_lite import scoring, yaku
from mjserver.rules.written import write_melds
from tests.rules.sets.scorers import items, recorded, scored

CLOSED = "123C 456D 777B 23B 99C +4B"


def south(hand):
    return scored("riichi-lite", f"{hand} --seat S")


def han(score):
    return {award.name: award.amount for award in score.awards if award.unit != "fu"}


@pytest.mark.parametrize(
    ("name", "first_set", "rest", "closed", "opened"),
    [
        ("Closed tsumo", "123C", "456D 777B 23B 99C +4B --drawn", 1, None),
        ("Pinfu", "123C", "456D 678B 23B 99C +4B", 1, None),
        ("Twin chows", "777B", "123C 123C 23B 99D +4B", 1, None),
        ("All simples", "234C", "456D 777B 23B 88C +4B", 1, 1),
        ("Dragon pung", "WD WD WD", "456D 777B 23B 99C +4B", 1, 1),
        ("Seat wind", "SW SW SW", "456D 777B 23B 99C +4B", 1, 1),
        ("Round wind", "EW EW EW", "456D 777B 23B 99C +4B", 1, 1),
        ("Replacement", "456D", "{1111C} 777B 23B 99C +4B --loose", 1, 1),
        ("Robbing a kong", "123C", "456D 777B 23B 99C +4B --robbed", 1, 1),
        ("Last draw", "123C", "456D 777B 23B 99C +4B --drawn --last-tile", 1, 1),
        ("Last discard", "123C", "456D 777B 23B 99C +4B --last-tile", 1, 1),
        ("Three-suit chows", "234C", "234D 234B 67B 99C +8B", 2, 1),
        ("Straight", "123C", "456C 789C 67B 99D +8B", 2, 1),
        ("Outside hand", "123C", "789D 999B 12B NW NW +3B", 2, 1),
        ("All pungs", "222C", "444D 777B 33B 99C +3B", 2, 2),
        ("Three concealed pungs", "234B", "222C 444D 777B 9C +9C", 2, 2),
        ("Three-suit pungs", "222C", "222D 222B 67B 99D +8B", 2, 2),
        ("Three kongs", "234B", "{2222C} {5555D} {7777B} 9C +9C", 2, 2),
        ("Terminals and honours", "111C", "999D NW NW NW 11B 99B +9B", 2, 2),
        ("Small three dragons", "123C", "RD RD RD GD GD GD WD WD 45D +6D", 2, 2),
        ("Half flush", "123C", "456C 777C 23C NW NW +4C", 3, 2),
        ("Pure outside hand", "123C", "789D 999B 12B 99C +3B", 3, 2),
        ("Two twin chows", "123C", "123C 567D 56D 99B +7D", 3, None),
        ("Full flush", "123D", "345D 678D 999D 5D +5D", 6, 5),
    ],
)
def test_each_yaku_closed_and_open(name, first_set, rest, closed, opened):
    assert han(south(f"{first_set} {rest}")).get(name) == closed
    assert han(south(f"[{first_set}] {rest}")).get(name) == opened


@pytest.mark.parametrize(
    ("hand", "expected"),
    [
        (f"{CLOSED} --riichi", "Riichi 1, Base 20, Closed ron 10, Concealed pung of simples 4"),
        (
            f"{CLOSED} --double-riichi",
            "Double riichi 2, Base 20, Closed ron 10, Concealed pung of simples 4",
        ),
        (
            "2244C 6688D 3399B RD +RD --drawn",
            "Closed tsumo 1, Seven pairs 2, Base for seven pairs 25",
        ),
        ("123C 456D 678B 23B 99C +4B --drawn", "Closed tsumo 1, Pinfu 1, Base 20"),
        ("[234C] 456D 678B 23B 88C +4B", "All simples 1, Base 20, Open ron with no fu 2"),
        (
            "[456D] {1111C} 678B 23B 99C +4B --loose --last-tile",
            "Replacement 1, Base 20, Concealed kong of terminals or honours 32, Tsumo 2",
        ),
    ],
)
def test_han_and_fu(hand, expected):
    assert items(south(hand)) == expected


def test_the_fu_that_are_listed_make_the_fu_that_are_scored():
    for text, _ in recorded("riichi-lite")[::5]:
        score = scored("riichi-lite", text)
        if fu := sum(award.amount for award in score.awards if award.unit == "fu"):
            assert f" {fu if fu == 25 else -(-fu // 10) * 10} fu" in score.summary, text


@pytest.mark.parametrize(
    ("indicator", "dora"),
    [("9C", 1), ("8C", 2), ("NW", 3), ("RD", 3), ("WD", 0), ("GD", 0), ("EW", 0)],
)
def test_dora_follow_the_indicator_round_its_group(indicator, dora):
    score = south(f"[EW EW EW] WD WD WD 123C 99C 23B +4B --indicator {indicator}")
    assert (han(score).get("Dora", 0), score.qualifying) == (dora, 2)


def test_a_bonus_tiles_replacement_is_no_yaku():
    assert han(south(f"{CLOSED} 1F --after-flower")) == {"Closed tsumo": 1}


def test_dora_are_no_yaku():
    score = south(f"{CLOSED} --indicator 6B")
    assert (score.total, score.qualifying, score.awards) == (0, 0, ())


def test_four_alike_are_not_two_of_seven_pairs():
    assert south("2222C 6688D 3399B RD +RD") is None


@pytest.mark.parametrize("row", yaku.YAKUMAN, ids=lambda row: row.name)
def test_a_yakuman_is_never_doubled_or_added_to(row):
    score = scored("riichi-lite", f"{row.example} --indicator 4C")
    assert score.total == (32000 if "--seat S" in row.example else 48000)
    assert {award.unit for award in score.awards} == {"yakuman"}


def test_two_yakuman_pay_as_one_and_thirteen_han_as_eleven():
    both = south("EW EW EW RD RD RD GD GD GD WD WD WD NW +NW")
    assert (len(both.awards), both.total) == (3, 32000)
    counted = south("2233445566778D +8D --riichi --drawn --indicator 1D")
    assert sum(han(counted).values()) >= 13
    assert counted.total == 24000


@pytest.mark.parametrize(
    ("han", "fu", "shares"),
    [
        (1, 30, (300, 500, 1000, 1500)),
        (2, 25, (400, 800, 1600, 2400)),
        (3, 30, (1000, 2000, 3900, 5800)),
        (4, 30, (2000, 3900, 7700, 11600)),
        (4, 40, (2000, 4000, 8000, 12000)),
        (5, 20, (2000, 4000, 8000, 12000)),
        *((han, 30, (3000, 6000, 12000, 18000)) for han in (6, 7)),
        *((han, 30, (4000, 8000, 16000, 24000)) for han in (8, 10)),
        *((han, 30, (6000, 12000, 24000, 36000)) for han in (11, 12, 13)),
    ],
)
def test_basic_points_and_shares(han, fu, shares):
    base, _ = scoring.basic_points(han, fu)
    assert tuple(scoring.share(base, times) for times in (1, 2, 4, 6)) == shares


@pytest.mark.parametrize(
    ("hand", "melds"),
    [
        ("111222333C 99D 78B +9B", "123C 123C 123C 99D 789B"),
        ("111222333C 55D 78B +9B --drawn", "111C 222C 333C 55D 789B"),
        ("112233C 55667D 99B +7D", "123C 123C 567D 567D 99B"),
    ],
)
def test_the_melds_are_those_of_the_reading_that_was_scored(hand, melds):
    assert write_melds(south(hand).melds) == melds
