"""Taiwanese tai, worked out from the rules."""

import pytest

from mjserver.score import HandError, score_hand
from tests.rules.sets.scorers import items, scored

PLAIN = "[123C] 678C 456D 777B 23B 99C +4B"
CLOSED = "123C 678C 456D 777B 13B 99C +2B"


def south(hand, **options):
    return scored("taiwanese16", f"{hand} --seat S", **options)


@pytest.mark.parametrize(
    ("hand", "tai"),
    [
        ("[123m] 678m 55m 456p 789s 23s +1s", 2),
        ("[123m] 678m 55m 456p 789s 23s +1s --drawn", 1),
        ("123m 678m 55m 456p 789s 23s +1s", 1),
        ("123m 678m 55m 456p 789s 13s +2s --drawn", 4),
        ("[RD RD RD] 222m 555m 888m 99m EW EW 2F +9m", 12),
        ("[SW SW SW] RD RD RD GD GD GD WD WD 234p 67p +8p", 9),
        ("111p 333p 555s 777s 999m 2m +2m --drawn", 16),
    ],
)
def test_worked_examples(hand, tai):
    assert south(hand).total == tai


@pytest.mark.parametrize(
    ("hand", "expected"),
    [
        ("[SW SW SW] 678C 456D 777B 23B 99C +4B --round S", "Seat wind 1, Round wind 1"),
        (f"{PLAIN} 1F 2F 3F 4F 2S", "Own flower 1, Own flower 1, Flower set 1"),
        (f"{PLAIN} --robbed", "Robbing a kong 1"),
        (f"{PLAIN} --last-tile", ""),
        (
            f"{PLAIN} 3F --after-flower --last-tile",
            "Self-drawn 1, Replacement win 1, Last tile drawn 1",
        ),
        ("[123C] [678C] [456D] [777B] [234B] 9C +9C", "All Claimed 2"),
        ("[123C] [678C] [456D] [777B] [234B] 9C +9C --drawn", "Self-drawn 1"),
        ("[123C] [678C] [456D] 777B 2B 999C +2B", "Sole wait 1"),
        ("[123C] [678C] [456D] [777B] 2345B +2B", ""),
        ("[123C] [678C] [456D] [5555B] 2344B +4B", ""),
        ("[123C] [678C] [456D] [1111B] 2344B +4B", "Sole wait 1"),
        ("[123C] 666C 444D 777B 22B 99C +2B", "Three concealed pungs 2"),
        ("[123C] 666C 444D 777B 22B 99C +2B --drawn", "Self-drawn 1, Four concealed pungs 5"),
        ("[123D] [234D] 345D 999D 67D 11D +8D", "Full Flush 8"),
        ("[RD RD RD] GD GD GD WD WD WD 123C 99B 45D +6D", "Great Three Dragons 8"),
        ("[SW SW SW] [WW WW WW] EW EW EW NW NW 123C 45D +6D", "Small Four Winds 8"),
        ("[EW EW EW] [SW SW SW] WW WW WW NW NW NW 99C 45D +6D", "Great Four Winds 16"),
        (
            "[EW EW EW] [SW SW SW] [WW WW WW] RD RD RD GD GD WD WD +GD",
            "Seat wind 1, Round wind 1, All Pungs 4, Small Three Dragons 4, All Honours 16",
        ),
        (f"{CLOSED} --first-turn", "Sole wait 1, Human Hand 16"),
        (f"{CLOSED} --first-turn --drawn", "Self-drawn 1, Sole wait 1, Earthly Hand 16"),
    ],
)
def test_each_row(hand, expected):
    assert items(south(hand)) == expected


def test_a_heavenly_hand_and_the_cap():
    hand = f"{CLOSED} 2F --first-turn --after-flower"
    assert items(scored("taiwanese16", hand)) == "Self-drawn 1, Heavenly Hand 24"
    assert [scored("taiwanese16", hand, TaiCap=cap).total for cap in (0, 16)] == [25, 16]


@pytest.mark.parametrize(
    ("hand", "league", "traditional"),
    [
        ("[123C] 678C 456D 789B 23B 55C +1B", 2, 2),
        ("[123C] 678C 456D 789B 23B 55C +1B 3F", 2, 0),
        ("[123C] 678C 456D 789B 23B NW NW +1B", 2, 0),
        ("123C 678C 456D 789B 23B 55C +1B", 1, 3),
    ],
)
def test_the_two_sorts_of_all_chows(hand, league, traditional):
    assert south(hand).total == league
    assert south(hand, AllChows=1).total == traditional


@pytest.mark.parametrize(
    ("hand", "robbed", "name"),
    [("1234F 1234S", False, "Eight flowers"), ("234F 1234S", True, "Seven rob one")],
)
def test_flower_wins(hand, robbed, name):
    answer = score_hand(hand, "taiwanese16", robbed=robbed)
    assert (answer["score"], [item["name"] for item in answer["items"]]) == (8, [name])
    assert score_hand(hand, "taiwanese16", {"TaiCap": 6}, robbed=robbed)["score"] == 6
    with pytest.raises(HandError):
        score_hand(hand[1:], "taiwanese16", robbed=robbed)
