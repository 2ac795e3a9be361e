"""Claims on a discard, their precedence, kongs and robbing."""

import pytest

from mjserver.rules import events as ev
from mjserver.rules.melds import Meld, Shape
from mjserver.rules.position import Phase
from protocol.tiles import TILE_BY_CODE, parse_tiles
from tests.rules.staging import (
    CLOSED,
    EAST,
    MAJORS_ONCE,
    NORTH,
    READY,
    SOUTH,
    WEST,
    dealt,
    stage,
)

ALSO_READY = "[789B] 678D 234C 56D 99C"  # for 4D or 7D


def test_nothing_happens_until_all_three_have_answered():
    table = stage("East discards 4D", south=READY)
    assert table.play("South claims mah-jong") == ["South claims mah-jong"]
    assert table.play("West passes") == ["West passes"]
    assert table.position.awaited() == [NORTH]
    assert table.play("North times out") == [
        "North runs out of time",
        "South goes out on the discard",
    ]


def test_the_claims_that_are_offered():
    table = stage("East discards 4D", south="[123B] 23444D 56D 555C", west="23D 56D")
    assert table.offers(
        "South claims mah-jong; South claims kong; South claims pung; South passes;"
        "South claims chow Lower; South claims chow Middle; South claims chow Upper"
    )
    assert table.offers("West passes")


def test_a_pung_outranks_a_chow():
    table = stage("East discards 4D", south="23D", north="44D")
    assert table.play("South claims chow Upper; North claims pung; the rest pass") == [
        "South is outranked",
        "North takes 4D for a pung",
    ]
    assert table.position.awaited() == [NORTH]
    assert table.position.holdings[EAST].discards == []


def test_a_kong_outranks_a_chow_and_brings_a_loose_tile_with_no_robbing():
    table = stage("East discards 4D", south="23D", west="444D", loose="9C")
    assert table.play("South claims chow Upper; West claims kong; the rest pass") == [
        "South is outranked",
        "West takes 4D for a kong",
        "West draws 9C from the dead wall",
    ]


@pytest.mark.parametrize("claim", ["kong", "pung"])
def test_mah_jong_outranks_everything(claim):
    table = stage("East discards 4D", south="56D", west="444D", north=READY)
    table.play(f"South claims chow Lower; West claims {claim}")
    *outranked, result = table.play("North claims mah-jong")[1:]
    assert sorted(outranked) == ["South is outranked", "West is outranked"]
    assert result == "North goes out on the discard"


@pytest.mark.parametrize(("discarder", "winner"), [("East", SOUTH), ("West", NORTH)])
@pytest.mark.parametrize("order", [("South", "North"), ("North", "South")])
def test_of_two_mah_jongs_the_nearer_after_the_discarder_wins(discarder, winner, order):
    table = stage(f"{discarder} discards 4D", south=READY, north=ALSO_READY)
    table.play("".join(f"{name} claims mah-jong; " for name in order) + "the rest pass")
    assert table.position.win.seat == winner


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("West claims chow Upper", "Only the next player"),
        ("South claims chow Lower", "tiles for that chow with 4D"),
        ("South claims pung", "tiles for that pung"),
        ("North claims kong", "tiles for that kong"),
        ("North claims mah-jong", "4D does not complete"),
        ("East claims pung", "others have yet to answer"),
        ("South discards 2D", "Claim the tile or pass"),
        ("North takes pair", "Claim the tile or pass"),
    ],
)
def test_claims_that_are_refused(move, reason):
    table = stage("East discards 4D", south="234D", west="23D", north="44D", discarded="5555D")
    table.refuses(move, reason)


def test_a_discard_cannot_be_added_to_an_exposed_pung():
    table = stage("East discards 4D", west="[444D]")
    table.refuses("West claims kong", "do not hold")
    table.refuses("West adds 4D", "Claim the tile or pass")


@pytest.mark.parametrize(
    ("tile", "held"),
    [("9C", "12D"), ("1D", "89C"), ("1D", "9C 2D"), ("SW", "EW WW"), ("EW", "89B")],
)
def test_a_chow_stays_within_one_suit(tile, held):
    table = stage(f"East discards {tile}", south=f"[111C] [222C] [333C] {held} RD RD")
    table.refuses("South claims chow AnyPos", "do not hold")


@pytest.mark.parametrize(
    ("place", "chow"), [("Lower", "789D"), ("Middle", "678D"), ("Upper", "567D")]
)
def test_a_chow_is_made_in_the_place_named(place, chow):
    table = stage("North discards 7D", east="5689D")
    table.play(f"East claims chow {place}; the rest pass")
    (meld,) = table.position.holdings[EAST].melds
    assert (meld.tiles, meld.exposed) == (parse_tiles(chow), True)


def test_a_chow_claimed_with_no_place_is_placed_afterwards():
    table = stage("East discards 4D", south="235D", discarded="6666D")
    table.play("South claims chow AnyPos")
    assert table.play("the rest pass") == ["South must place 4D in a chow"]
    assert table.offers("South takes chow Middle; South takes chow Upper")
    table.refuses("South takes chow Lower", "do not hold")
    table.refuses("South discards 2D", "yet to place")
    assert table.play("South takes chow Middle") == ["South takes 4D for a chow"]
    assert table.position.phase is Phase.TURN


@pytest.mark.parametrize("claim", ["chow AnyPos", "mah-jong"])
def test_asking_again_for_a_place_does_not_lengthen_the_record(claim):
    table = stage("East discards 4D", south=READY)
    table.play(f"South claims {claim}; the rest pass")
    record = table.game.hand.record()
    assert table.play("South takes chow AnyPos") == ["South must place 4D in a chow"]
    assert table.game.hand.record() == record


def test_a_pass_may_become_a_claim_while_somebody_has_yet_to_answer():
    table = stage("East discards 4D", west="44D")
    table.play("West passes; South passes; West claims pung")
    assert table.play("the rest pass") == ["West takes 4D for a pung"]


def test_a_pass_that_is_out_of_place_is_ignored():
    table = stage("East draws 4D")
    assert table.play("South passes") == []
    assert table.play("East discards 4D; East passes") == []
    assert table.play("South passes; South passes") == []
    assert table.position.awaited() == [WEST, NORTH]


def test_passing_up_a_tile_does_not_bar_a_later_claim():
    table = stage("East discards 4D", north=READY, then="4D")
    table.play("all pass; South discards 4D; North claims mah-jong")
    assert table.play("the rest pass") == ["North goes out on the discard"]


def test_discards_and_kongs_are_numbered_together():
    table = dealt(east="7777B 5C")
    table.play("all finish; East kongs 7B; all pass; East discards 5C; South passes")
    numbered = [event for event in table.events if hasattr(event, "serial")]
    assert [event.serial for event in numbered] == [1, 1, 1, 1, 2, 2]


def test_an_annexed_kong_that_nobody_robs_brings_a_loose_tile():
    table = stage("West draws 9B", west="[444D] 4D", loose="9C")
    assert table.play("West adds 4D") == ["West adds 4D to a pung"]
    assert table.position.robbing
    assert table.play("all pass") == ["West draws 9C from the dead wall"]
    assert not table.position.robbing
    assert table.position.holdings[WEST].melds == [Meld(Shape.KONG, TILE_BY_CODE["4D"], True, True)]


def test_an_annexed_kong_is_robbed_for_any_hand_and_becomes_a_pung_again():
    table = stage("West draws 4D", west="[444D]", south=READY, north=ALSO_READY)
    table.play("West adds 4D")
    assert table.offers("North claims mah-jong; North passes")
    table.refuses("North claims chow Lower", "only for mah-jong")
    assert table.play("South claims mah-jong; North claims mah-jong; the rest pass") == [
        "South is outranked",
        "North goes out by robbing the kong of 4D",
    ]
    assert table.position.holdings[WEST].melds == [Meld(Shape.PUNG, TILE_BY_CODE["4D"], True)]


def test_a_concealed_kong_is_robbed_only_for_thirteen_unique_wonders():
    wonders = MAJORS_ONCE.replace("19D", "99D")
    table = stage("West draws 1D", west="111D", south=CLOSED, north=wonders)
    assert table.play("West kongs 1D") == ["West declares a concealed kong of 1D"]
    table.refuses("South claims mah-jong", "only for Thirteen Unique Wonders")
    table.play("North claims mah-jong; the rest pass")
    table.declare()
    assert table.items(WEST) == ["Concealed major pung"]
    assert {"Thirteen Unique Wonders", "Fully concealed"} < set(table.items(NORTH))


def test_a_kong_can_be_robbed_in_the_opening():
    table = dealt(east="1111D", north=MAJORS_ONCE.replace("19D", "99D"))
    table.play("East kongs 1D; North claims mah-jong; the rest pass")
    assert table.declare()[NORTH] == 4000


@pytest.mark.parametrize(
    ("event", "private"),
    [
        (ev.ClaimDenied(WEST), True),
        (ev.ChowGranted(WEST, 3), True),
        (ev.TileSwapped(WEST, 3, 4), True),
        (ev.Passed(WEST, 1, timed_out=True), True),
        (ev.Passed(WEST, 1), False),
        (ev.KongDeclared(WEST, 3, 1, annexed=False), False),
    ],
)
def test_who_is_told(event, private):
    assert ev.visible_to(WEST, event) == event
    for other in (EAST, SOUTH, NORTH, None):
        assert ev.visible_to(other, event) == (None if private else event)


def test_a_tile_is_added_to_the_pung_of_its_own_kind():
    table = stage("West draws 4D", west="[222B] [444D] [666C]")
    table.play("West adds 4D")
    melds = table.position.holdings[WEST].melds
    assert list(map(str, melds)) == ["2B 2B 2B", "4D 4D 4D 4D", "6C 6C 6C"]
