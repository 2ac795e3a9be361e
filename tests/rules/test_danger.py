"""Dangerous discards, liability and letting off a cannon."""

import pytest

from mjserver.rules.sets.classical.danger import Threat
from protocol.tiles import TILE_BY_CODE
from tests.rules.staging import EAST, MAJORS_ONCE, NORTH, READY, SOUTH, WEST, stage, won

BAMBOOS = "[123B] [456B] [789B]"
TWO_DRAGONS = "[RD RD RD] [GD GD GD]"


@pytest.mark.parametrize(
    ("sets", "tile", "threats"),
    [
        (BAMBOOS, "5B", {Threat.BAMBOOS}),
        ("[123C] [456C] [789C]", "5C", {Threat.CHARACTERS}),
        ("[123D] [456D] [789D] (1111B)", "5D", set()),
        ("[123D] [456D] [789D]", "5D", {Threat.CIRCLES}),
        (BAMBOOS, "5C", set()),
        ("[123B] [456B]", "5B", set()),
        ("[123B] [456B] (9999B)", "5B", set()),
        ("[123B] [456B] [RD RD RD]", "5B", set()),
        ("[EW EW EW] [SW SW SW] [RD RD RD]", "GD", {Threat.HONOURS}),
        ("[111B] [999C] [1111D]", "9D", {Threat.TERMINALS}),
        ("[111B] [999C] [123D]", "9D", set()),
        ("[234B] [666B] [GD GD GD]", "8B", {Threat.GREEN}),
        ("[234B] [666B] [GD GD GD]", "5B", set()),
        ("[234B] [666B] [888B]", "2B", {Threat.GREEN, Threat.BAMBOOS}),
        ("[EW EW EW] [SW SW SW] (WW WW WW WW)", "NW", {Threat.WINDS}),
        ("[EW EW EW] [SW SW SW] [WW WW WW]", "NW", {Threat.WINDS, Threat.HONOURS}),
        ("[EW EW EW] [SW SW SW] [123B]", "NW", set()),
        ("[RD RD RD] (GD GD GD GD)", "WD", {Threat.DRAGONS}),
        (TWO_DRAGONS, "EW", set()),
        ("[RD RD RD] [123B]", "WD", set()),
    ],
)
def test_threats(sets, tile, threats):
    position = stage("East draws 7C", south=sets).position
    assert position.threats(SOUTH, TILE_BY_CODE[tile]) == threats
    assert position.threats(WEST, TILE_BY_CODE[tile]) == set()


@pytest.mark.parametrize(
    ("live", "earlier", "dangerous"), [(4, "", True), (5, "", False), (4, "5B", False)]
)
def test_a_fresh_tile_is_dangerous_at_the_end_of_the_wall(live, earlier, dangerous):
    table = stage("East draws 5B", west="55B", east="7C", live=live, discarded=f"77C {earlier}")
    foreseen = table.position.threats(WEST, TILE_BY_CODE["5B"], discarding=True)
    assert foreseen == ({Threat.END} if dangerous else set())
    said = table.play("East discards 5B; West claims pung; the rest pass")
    assert said[1:] == ["East gave a dangerous tile"] * dangerous


def test_a_dangerous_tile_is_announced_and_its_supplier_becomes_liable():
    table = stage("East discards 5B", west=f"{BAMBOOS} 55B")
    assert table.play("West claims pung; the rest pass")[-1] == "East gave a dangerous tile"
    holding = table.position.holdings[WEST]
    assert (holding.liable, holding.liable_for) == (EAST, {Threat.BAMBOOS})


def test_the_set_that_makes_a_threat_is_not_itself_dangerous():
    table = stage("East discards 5B", west="[123B] [789B] 55B")
    assert table.play("West claims pung; the rest pass") == ["West takes 5B for a pung"]


def test_only_the_threats_of_the_claimant_count():
    table = stage("East discards 5B", south=BAMBOOS, west="55B")
    assert table.play("West claims pung; the rest pass") == ["West takes 5B for a pung"]


def test_a_tile_taken_for_a_kong_is_never_dangerous():
    table = stage("East discards WD", west=f"{TWO_DRAGONS} WD WD WD", loose="9C")
    said = table.play("West claims kong; the rest pass")
    assert said == ["West takes WD for a kong", "West draws 9C from the dead wall"]


def test_a_tile_taken_for_thirteen_unique_wonders_is_never_dangerous():
    table = won(MAJORS_ONCE, "claims 1B", live=2, west="5C", discarded="55C")
    assert table.position.changes[NORTH] < 0


@pytest.mark.parametrize(
    ("east", "setting", "no_choice"),
    [
        ("[111C] [222C] [333C] 89B WD WD", {"north": TWO_DRAGONS}, True),
        ("[111C] [222C] [333C] 89B WD WD", {}, False),
        (f"{TWO_DRAGONS} [333C] 89B WD WD", {}, False),
        ("[111C] [222C] [333C] 89B 7D 1F", {"live": 3, "discarded": "7D"}, True),
        ("[111C] [222C] [333C] 89B 7D 1F", {"live": 3, "discarded": "77D"}, False),
    ],
)
def test_a_supplier_with_only_dangerous_tiles_has_no_choice(east, setting, no_choice):
    table = stage("East discards 5B", east=east, west=f"{BAMBOOS} 55B", **setting)
    said = table.play("West claims pung; the rest pass")
    assert said[-1] == "East gave a dangerous tile" + ", having no choice" * no_choice
    assert table.position.holdings[WEST].liable == (None if no_choice else EAST)


def dragons_from_east(rest, **setting):
    """East has given South a third set of dragons. South has discarded, and West is on turn."""
    table = stage("East discards WD", south=f"{TWO_DRAGONS} WD WD NW {rest}", **setting)
    table.play("South claims pung; the rest pass; South discards NW; all pass")
    return table


def test_a_cannon_is_let_off_whoever_gives_the_winning_tile():
    table = dragons_from_east("23D 55C", then="4D", north="999B")
    table.play("West discards 4D; South claims mah-jong; the rest pass")
    assert table.declare() == (-4000, 4000, 0, 0)
    assert "East let off a cannon" in table.events[-1].explanation


def test_a_later_supplier_takes_over_the_liability():
    table = dragons_from_east("EW EW 5C 9C", then="EW")
    table.play("West discards EW; South claims pung; the rest pass")
    holding = table.position.holdings[SOUTH]
    assert (holding.liable, holding.liable_for) == (WEST, {Threat.HONOURS})


def test_a_supplier_with_no_choice_cancels_no_liability():
    table = dragons_from_east("EW EW 5C 9C", then="EW", west="[111C] [222C] [333C] SW SW WW WW")
    table.play("West discards EW; South claims pung; the rest pass")
    assert table.position.holdings[SOUTH].liable == EAST


def test_the_liabilities_of_one_supplier_add_up():
    table = dragons_from_east("EW EW 5C 9C", then="1B 2B EW")
    table.play("West discards 1B; all pass; North discards 2B; all pass")
    table.play("East discards EW; South claims pung; the rest pass")
    assert table.position.holdings[SOUTH].liable_for == {Threat.DRAGONS, Threat.HONOURS}


@pytest.mark.parametrize(
    ("hand", "how", "cannon"),
    [
        (f"{BAMBOOS} 23B 55B", "claims 4B", True),
        (f"{BAMBOOS} 23B RD RD", "claims 4B", False),
        (f"{BAMBOOS} 23B 55B", "draws 4B", False),
        ("[111B] [456B] [789B] 34B 55B", "robs 2B", True),
        ("[EW EW EW] [SW SW SW] [RD RD RD] GD GD NW NW", "claims GD", True),
        ("[EW EW EW] [SW SW SW] [RD RD RD] GD GD 55B", "claims GD", False),
        ("[111B] [999C] [111D] 99D 99B", "claims 9D", True),
        ("[111B] [999C] [111D] 99D RD RD", "claims 9D", False),
        ("[234B] [666B] [GD GD GD] 88B 22B", "claims 8B", True),
        ("[234B] [666B] [GD GD GD] 88B 55B", "claims 8B", False),
        ("[EW EW EW] [SW SW SW] [WW WW WW] 123B NW", "claims NW", True),
        ("[EW EW EW] [SW SW SW] [WW WW WW] 55B NW NW", "claims NW", True),
        (f"{TWO_DRAGONS} 123B 456C WD", "claims WD", True),
    ],
)
def test_a_cannon_needs_the_threat_to_be_fulfilled(hand, how, cannon):
    changes = won(hand, how).position.changes
    assert (changes[WEST] == -changes[SOUTH] and changes[EAST] == changes[NORTH] == 0) == cannon


def test_any_hand_fulfils_the_threat_of_the_end():
    table = won(READY, "claims 4D", live=4, west="9D", discarded="99D")
    assert table.position.changes == (0, 160, -160, 0)
