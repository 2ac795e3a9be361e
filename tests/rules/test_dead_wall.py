"""The dead wall in its three forms, and wash-outs."""

import pytest

from mjserver.rules import events as ev
from tests.rules.staging import READY, SOUTH, dealt, stage

WASH_OUT = "the hand is a wash-out"


@pytest.mark.parametrize(
    ("options", "live", "dead"),
    [
        ({}, 77, 14),
        ({"Flowers": 0}, 69, 14),
        ({"DeadWall16": 1}, 75, 16),
        ({"DeadWall16": 1, "Flowers": 0}, 67, 16),
        ({"DeadWall": 0}, 91, 0),
        ({"DeadWall": 0, "DeadWall16": 1, "Flowers": 0}, 83, 0),
    ],
)
def test_the_wall_after_the_deal(options, live, dead):
    position = dealt(**options).position
    assert (position.live_tiles, position.dead_tiles) == (live, dead)


@pytest.mark.parametrize(
    ("options", "walls"),
    [
        ({}, [(40, 13), (38, 14), (38, 13), (36, 14)]),
        ({"DeadWall16": 1}, [(40, 15), (40, 14), (40, 13), (40, 12)]),
        ({"DeadWall": 0, "DeadWall16": 1}, [(39, 0), (38, 0), (37, 0), (36, 0)]),
    ],
)
def test_the_live_and_dead_walls_after_each_loose_tile(options, walls):
    table = stage("South draws 1F", loose="234F 9C", FlowersLoose=1, **options)
    for number, wall in enumerate(walls, 1):
        table.play(f"South declares {number}F")
        assert (table.position.live_tiles, table.position.dead_tiles) == wall


def test_replenishing_may_empty_the_live_wall_without_ending_the_hand():
    table = stage("South draws 1F", loose="2F 9C", live=1, FlowersLoose=1)
    table.play("South declares 1F; South declares 2F")
    assert table.position.live_tiles == 0
    assert table.play("South discards 9C; all pass") == [WASH_OUT]


def test_the_last_live_tile_is_drawn_and_then_the_hand_washes_out():
    table = stage("East discards 5B", then="9C", live=1)
    assert table.play("all pass") == ["South draws 9C"]
    assert table.play("South discards 9C; all pass") == [WASH_OUT]
    assert table.game.hand is None
    assert table.game.standing.totals == (0, 0, 0, 0)


def test_an_empty_live_wall_restricts_no_claim():
    table = stage("East discards 5B", south="34B 9C", north="999C", loose="1D", live=0)
    table.play("South claims chow Upper; the rest pass; South discards 9C; North claims kong")
    assert table.play("the rest pass")[-1] == "North draws 1D from the dead wall"


def test_a_bonus_tile_with_no_replacement_washes_the_hand_out():
    assert stage("South draws 1F", live=0).play("South declares 1F")[-1] == WASH_OUT


def test_a_kong_with_no_replacement_can_still_be_robbed():
    def konged():
        table = stage("West draws 4D", west="[444D]", south=READY, live=0, DeadWall=0)
        table.play("West adds 4D")
        return table

    assert konged().play("all pass") == [WASH_OUT]
    assert "robbing" in konged().play("South claims mah-jong; the rest pass")[0]


def test_without_a_dead_wall_the_last_tile_can_be_a_loose_one():
    table = stage("West draws 4D", west="[444D]", loose="9C", live=1, DeadWall=0, DeadWall16=1)
    assert table.play("West adds 4D; all pass") == ["West draws 9C from the dead wall"]


def test_a_dead_wall_of_sixteen_runs_out():
    table = stage("South draws 1F", south="2F", DeadWall16=1, FlowersLoose=1)
    for _ in range(15):
        table.position.apply(ev.Drew(SOUTH, 0, loose=True))
    assert "from the dead wall" in table.play("South declares 1F")[-1]
    assert table.play("South declares 2F")[-1] == WASH_OUT
    assert table.position.live_tiles == 40


@pytest.mark.parametrize("shown", [0, 1])
def test_hands_are_shown_at_a_wash_out_only_by_the_option(shown):
    table = stage("East discards WW", south="[111C] [222C] [333C] 1234B", live=0)
    said = table.play(f"East sets ShowOnWashout {shown}; all pass")
    assert len(said) == 1 + 4 * shown
    assert ("South shows 1B 2B 3B 4B" in said) == table.position.holdings[SOUTH].shown == shown


def test_a_hand_is_not_shown_twice_when_the_scoring_is_abandoned():
    table = stage("South draws 4D", south=READY, ShowOnWashout=1)
    said = table.play("South goes out; West shows; East leaves")
    assert [line.split()[0] for line in said[1:]] == ["East", "South", "North"]


@pytest.mark.parametrize(("sixteen", "result"), [(0, "from the dead wall"), (1, WASH_OUT)])
def test_a_dead_wall_turned_on_in_play_starts_empty(sixteen, result):
    table = stage("South draws 1F", DeadWall=0, DeadWall16=sixteen, FlowersLoose=1)
    assert result in table.play("East sets DeadWall 1; South declares 1F")[-1]
