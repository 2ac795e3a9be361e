"""Competition fan. Cases that the rules single out, and one that the recorded hands lack."""

import pytest

from tests.rules.sets.scorers import items, scored


@pytest.mark.parametrize(
    ("hand", "expected"),
    [
        ("[123m] 234p 345s 67s 99p +8s", "Mixed Shifted Chows 6, All Chows 2, Short Straight 1"),
        (
            "123m 456m 123p 45p 88s +6p --drawn",
            "Fully Concealed Hand 4, All Chows 2, "
            "Mixed Double Chow 1, Mixed Double Chow 1, Short Straight 1",
        ),
        ("[RD RD RD] [123m] 45m 789m EW EW +6m", "Pure Straight 16, Half Flush 6, Dragon Pung 2"),
        ("[123m] [444p] 567s 78p WW WW +9p", "Chicken Hand 8"),
        ("2244m 6688p 33557s +7s --drawn", "Seven Pairs 24, All Simples 2, Self-Drawn 1"),
        (
            "147m 258p 369s RD RD RD EW +EW",
            "Knitted Straight 12, All Types 6, Dragon Pung 2, Concealed Hand 2, Single Wait 1",
        ),
        ("[2222m] {5555p} 234s 67s 99m +8s", "Concealed Kong and Melded Kong 5, No Honors 1"),
        ("123m 789m 123p 78p 55s +9p", "Three-Suited Terminal Chows 16, Concealed Hand 2"),
    ],
)
def test_worked_examples(hand, expected):
    assert items(scored("mcr", f"{hand} --seat S")) == expected


def test_nine_gates_by_its_winning_tile():
    totals = [scored("mcr", f"1112345678999D +{rank}D").total for rank in range(1, 10)]
    assert totals == [106, 92, 89, 89, 91, 89, 89, 92, 106]
    assert scored("mcr", "1112345678999D +3D --drawn").total == 90


def test_flowers_count_but_not_towards_the_minimum():
    score = scored("mcr", "[2222C] {5555D} 234B 67B 99C +8B 1F 2F")
    assert (score.total, score.qualifying) == (8, 6)
    assert scored("mcr", "[123C] [444D] 567B 78D WW WW +9D 1F").total == 8 + 1


def test_two_kongs_of_different_sorts_can_have_another_worth():
    assert scored("mcr", "[2222C] {5555D} 234B 67B 99C +8B", MixedKongs=6).total == 7


def test_a_flowers_replacement_is_only_self_drawn():
    hand = "[2222C] 456D 777B 23B 99C +4B 1F"
    assert scored("mcr", f"{hand} --after-flower").total == scored("mcr", f"{hand} --drawn").total


def test_the_dealt_tiles_earn_no_wait():
    hand = "123C 456D 777B 24B 99C +3B --drawn"
    assert "Closed Wait" in items(scored("mcr", hand))
    assert "Wait" not in items(scored("mcr", f"{hand} --first-turn"))
