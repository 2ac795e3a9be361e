import pytest

from tests.rules.sets.scorers import scored


@pytest.mark.parametrize(
    ("hand", "points"),
    [
        ("[123C] 456D 777B 23B 99C +4B", 1),
        ("[123C] 456D 777B 23B 99C +4B --drawn", 1 + 1),
        ("123C 456D {7777B} 23B 99C +4B", 1 + 1),
        ("[222C] [4444D] 777B 33B 99C +3B", 1 + 2),
        ("[123B] 345B 777B 56B 99B +4B", 1 + 3),
        ("111222333B 55B 99B +9B --drawn", 1 + 1 + 1 + 2 + 3),
    ],
)
def test_the_points(hand, points):
    assert scored("simplified", hand).total == points


def test_seven_pairs_do_not_win():
    assert scored("simplified", "2244C 6688D 33559B +9B") is None
