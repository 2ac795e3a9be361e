"""Who pays whom."""

import pytest

from mjserver.rules.options import Options
from mjserver.rules.sets.classical.settlement import settle
from tests.rules.staging import EAST, NORTH, READY, SOUTH, WEST, won

PLAIN = {"EastDoubles": 0, "LosersSettle": 0}


def test_a_worked_example():
    table = won("[RD RD RD] 999B 456B SW SW 78C", "draws 9C", west="[1F]", north="222D")
    assert [holding.score for holding in table.position.holdings] == [0, 72, 4, 4]
    assert table.position.changes == (-160, 288, -64, -64)
    assert table.events[-1].explanation.splitlines() == [
        "East  -> South    144",
        "West  -> South     72",
        "North -> South     72",
        "East  -> West       8",
        "East  -> North      8",
        "In all: East -160, South +288, West -64, North -64",
    ]


@pytest.mark.parametrize(
    ("winner", "options", "circumstances", "changes"),
    [
        (SOUTH, PLAIN, {}, (-100, 300, -100, -100)),
        (SOUTH, {"LosersSettle": 0}, {}, (-200, 400, -100, -100)),
        (EAST, {"LosersSettle": 0}, {}, (60, -20, -20, -20)),
        (SOUTH, {"EastDoubles": 0}, {}, (-284, 300, -302, 286)),
        (SOUTH, {}, {}, (-568, 400, -308, 476)),
        (EAST, {}, {}, (60, -24, -312, 276)),
        (SOUTH, PLAIN | {"DiscDoubles": 1}, {"discarder": WEST}, (-100, 400, -200, -100)),
        (SOUTH, PLAIN | {"DiscDoubles": 1}, {}, (-200, 600, -200, -200)),
        (SOUTH, {"DiscDoubles": 1}, {"discarder": EAST}, (-768, 600, -308, 476)),
        (SOUTH, {}, {"cannon": NORTH}, (0, 400, 0, -400)),
        (SOUTH, {}, {"cannon": EAST}, (-400, 400, 0, 0)),
        (SOUTH, {"DiscDoubles": 1}, {"discarder": EAST, "cannon": WEST}, (0, 600, -600, 0)),
    ],
)
def test_payments(winner, options, circumstances, changes):
    scores = (10, 100, 4, 200)
    assert settle(scores, winner, Options().changed(options), **circumstances).changes == changes


@pytest.mark.parametrize(
    ("how", "changes"),
    [
        ("claims 4D", (-40, 160, -80, -40)),
        ("draws 4D", (-88, 264, -88, -88)),
        ("draws loose 4D", (-160, 480, -160, -160)),
        ("robs 4D", (-160, 480, -160, -160)),
    ],
)
def test_with_no_discarder_everybody_pays_double(how, changes):
    assert won(READY, how, DiscDoubles=1, **PLAIN).position.changes == changes


def test_payments_are_not_capped():
    assert won(READY, "claims 4D", ScoreLimit=30).position.changes == (-60, 120, -30, -30)
