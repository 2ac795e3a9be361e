"""Hong Kong faan, worked out from the rules. The recorded hands have only the ordinary rows."""

import pytest

from mjserver.score import HandError, score_hand
from tests.rules.sets.scorers import items, scored, table_of

PLAIN = "[123C] 456D 777B 23B 99C +4B"
CLOSED = "123C 456D 777B 23B 99C +4B"


def south(hand, **options):
    """South in an East round, with one bonus tile that is not South's."""
    return scored("hongkong", f"3F {hand} --seat S", **options)


@pytest.mark.parametrize(
    ("hand", "faan"),
    [
        ("[123m] 456p 789s 234s RD +RD --drawn", 2),
        ("[123m] 456m 789m RD RD RD EW +EW", 4),
        ("[222m] 555p 888s SW SW SW 9p +9p --drawn", 5),
        ("[RD RD RD] GD GD GD 123m 456p WD +WD", 5),
        ("[111m] 999p SW SW SW NW NW NW 1s +1s", 5),
        ("[123p] 345p 678p 999p 5p +5p", 7),
        ("[222s] 444s 666s 888s 9s +9s --drawn", 10),
    ],
)
def test_worked_examples(hand, faan):
    assert south(hand).total == faan


@pytest.mark.parametrize(
    ("hand", "expected"),
    [
        ("[123C] 456D 789B 23B RD RD +4B", "All Chows 1"),
        ("222C 444D 777B 333B 9C +9C", "Four Concealed Pungs 8"),
        ("{2222C} 444D 777B 33B 99C +9C --drawn", "Four Concealed Pungs 8, Self-drawn 1"),
        ("222C 444D 777B 33B 99C +9C", "All Pungs 3, Concealed Hand 1"),
        ("{2222C} 456D 777B 23B 99C +4B", ""),
        ("[111C] 999D NW NW NW 11B 99B +9B", "All Pungs 3, Mixed Terminals 1"),
        (
            "[RD RD RD] GD GD GD WD WD WD 99C 45D +6D",
            "Dragon pung 1, Dragon pung 1, Dragon pung 1, Great Three Dragons 5",
        ),
        (
            "[SW SW SW] WW WW WW NW NW NW EW EW 45D +6D --round S",
            "Half Flush 3, Seat wind pung 1, Prevailing wind pung 1, Small Four Winds 3",
        ),
        (f"{PLAIN} --robbed", "Robbing a kong 1"),
        (f"{PLAIN} --last-tile", "Last tile 1"),
        (f"{PLAIN} --last-tile --drawn", "Self-drawn 1, Last tile 1"),
        ("[1111C] 456D 777B 23B 99C +4B --loose", "Self-drawn 1, Kong replacement 1"),
        ("[1111C] 456D 777B 23B 99C +4B --after-flower", "Self-drawn 1"),
        ("[1111C] {7777B} 456D 23B 99C +4B --kong-on-kong", "Self-drawn 1, Kong on kong 8"),
        (f"{PLAIN} 2F 2S", "Own flower or season 1, Own flower or season 1"),
        (f"{PLAIN} 1F 2F 4F 2S", "Own flower or season 1, All four flowers or seasons 2"),
        (
            "[EW EW EW] SW SW SW RD RD RD GD GD NW NW +NW 2F --drawn",
            "All Honours 10, Self-drawn 1, Own flower or season 1",
        ),
        ("111C 999C 111D 999D 1B +1B", "All Terminals 10"),
        ("1112345678999C +5C", "Nine Gates 10"),
        ("1123455678999C +1C", "Nine Gates 10"),
        ("[111C] 2345678999C +5C", "Full Flush 7"),
        ("19C 19D 19B EW SW WW NW RD RD WD +GD --robbed", "Thirteen Orphans 13, Robbing a kong 1"),
        ("[EW EW EW] SW SW SW WW WW WW NW NW RD RD +NW", "Great Four Winds 13"),
        ("[2222C] [5555D] {7777B} [RD RD RD RD] 9C +9C", "Four Kongs 13"),
        (f"{CLOSED} --first-discard", "Earthly Hand 13"),
        (f"{CLOSED} --first-turn", "Concealed Hand 1"),
        (f"{CLOSED} --first-turn --drawn", "Concealed Hand 1, Self-drawn 1"),
    ],
)
def test_each_row(hand, expected):
    assert items(south(hand)) == expected


def test_a_heavenly_hand_is_cut_to_the_limit():
    hand = f"{CLOSED} --drawn --first-turn"
    assert items(scored("hongkong", hand)) == "Heavenly Hand 13, Self-drawn 1, No bonus tiles 1"
    assert [scored("hongkong", hand, Limit=limit).total for limit in (8, 10, 13)] == [8, 10, 13]
    assert scored("hongkong", hand).summary == "15 faan, cut to the limit of 10"


def test_bonus_faan_can_be_left_out_of_the_game_or_of_the_minimum():
    assert items(scored("hongkong", CLOSED, Flowers=0)) == "Concealed Hand 1"
    assert "No bonus tiles" not in [entry.name for entry in table_of("hongkong", Flowers=0)]
    assert south(f"{CLOSED} 2F 2S").qualifying == 3
    score = south(f"{CLOSED} 2F 2S", BonusTowardsMinimum=0)
    assert (score.total, score.qualifying) == (3, 1)


def test_flower_wins():
    assert [score_hand(hand, "hongkong")["score"] for hand in ("1234F 123S", "1234F 1234S")] == [
        3,
        8,
    ]
    assert score_hand("1234F 1234S", "hongkong", {"Limit": 5})["score"] == 5
    with pytest.raises(HandError):
        score_hand("1234F 12S", "hongkong")


def test_seven_pairs_do_not_win():
    assert south("2244C 6688D 3399B RD +RD") is None
