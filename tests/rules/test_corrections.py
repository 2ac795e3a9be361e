"""Where the reference departs from its own manual, and we follow the manual."""

import pytest

from mjserver.rules.option import DOUBLE, OptionError
from mjserver.rules.options import Options
from mjserver.rules.standing import Standing
from protocol.tiles import TILE_BY_CODE
from tests.rules.staging import CLOSED, EAST, MAJORS_ONCE, READY, SOUTH, WEST, dealt, stage, won


def test_the_moon_can_be_caught_on_the_last_discard():
    table = stage("South discards 1D", west=CLOSED, live=0)
    table.play("West claims mah-jong; the rest pass")
    table.declare()
    assert table.score(WEST).total == 1000


def test_east_can_win_with_the_hand_as_dealt():
    table = dealt(east="123B 456B 789C 234D 55C")
    assert table.play("all finish; East goes out") == ["East goes out on 5C"]
    table.declare()
    assert "Heaven's Blessing" in table.items(EAST)


def test_the_winning_tile_of_a_dealt_hand_is_the_last_that_east_received():
    table = dealt(east="123B 456B 44D 789D 789C", south="1F", then="4D", NoLimit=1, ScoreLimit=10)
    table.play("East finishes; South declares 1F; all finish; East goes out")
    table.declare()
    assert table.score(EAST).total == 88


def test_a_claimed_kong_that_counts_as_concealed_leaves_a_hand_semi_concealed():
    table = won("[8888D] 123B 456B 23D 55C", "claims 4D", KongHas3Types=1, ConcealedAlmost=DOUBLE)
    assert table.score(SOUTH).total == 56


def test_a_claim_is_final():
    table = stage("East discards 4D", south="2344D")
    assert table.play("South claims pung; South passes") == []
    table.refuses("South claims chow Upper", "final")
    assert table.play("the rest pass") == ["South takes 4D for a pung"]


@pytest.mark.parametrize(
    ("hand", "move"),
    [
        ("8888D 123B 456B 23D 5C", "South kongs 8D"),
        ("888D 123B 456B 23D 5C 1F", "South declares 1F"),
    ],
)
def test_a_hand_cannot_change_after_original_call(hand, move):
    table = dealt(east="NW", south=hand, then="WW RD GD WD 5C")
    table.play("all finish; East discards NW; all pass; South calls with WW; all pass")
    table.play(
        "West discards RD; all pass; North discards GD; all pass; East discards WD; all pass"
    )
    table.refuses(move, "just drawn")


@pytest.mark.parametrize("move", ["East kongs 7C", "East declares 1F", "East finishes"])
def test_the_owner_of_a_kong_waits_for_the_chance_to_rob_it(move):
    table = dealt(east="1111B 7777C 1F")
    table.play("East kongs 1B; South passes")
    table.refuses(move, "others have yet to answer")


def test_silence_is_a_pass_on_a_kong_in_the_opening():
    table = dealt(east="1111B", loose="9C")
    said = table.play("East kongs 1B; South times out; West times out; North times out")
    assert said[-1] == "East draws 9C from the dead wall"
    assert table.play("East finishes") == ["East has no more to declare"]


def test_only_the_player_who_won_a_chow_can_place_it():
    table = stage("East discards 8D", south="67D", west="79D")
    table.play("South claims chow AnyPos; the rest pass")
    table.refuses("West takes chow Middle", "yet to place")
    assert table.play("South takes chow Upper") == ["South takes 8D for a chow"]


def test_a_chow_placed_afterwards_is_announced_as_dangerous():
    table = stage("East discards 4B", south="[111B] [456B] [789B] 23B")
    said = table.play("South claims chow AnyPos; the rest pass; South takes chow Upper")
    assert said == ["South takes 4B for a chow", "East gave a dangerous tile"]


def test_a_chow_placed_afterwards_scores_as_any_other_winning_discard():
    table = stage("East discards 3D", south="123B 456B 789C 24D 55C", ConcealedAlmost=DOUBLE)
    table.play("South claims chow AnyPos; the rest pass; South takes chow Middle; South goes out")
    table.declare()
    assert (table.position.win.tile, table.score(SOUTH).total) == (TILE_BY_CODE["3D"], 88)


def test_thirteen_unique_wonders_are_not_a_no_score_hand():
    assert won(MAJORS_ONCE, "draws RD", NoLimit=1, ScoreLimit=10).score(SOUTH).total == 88


@pytest.mark.parametrize(
    ("hand", "tiles", "moves"),
    [
        ("111B 7777C 456B 2D 55C", {"loose": "3D 4D"}, "South kongs 7C; all pass"),
        (
            "111B 777C 456B 23D 55C",
            {"loose": "1F 7C 4D", "FlowersLoose": 1},
            "South declares 1F; South kongs 7C; all pass",
        ),
        (
            "111B 777C 456B 23D 55C",
            {"loose": "7C 1F 4D", "FlowersLoose": 1},
            "South kongs 7C; all pass; South declares 1F",
        ),
    ],
)
def test_kong_upon_kong_needs_an_unbroken_chain_of_loose_tiles(hand, tiles, moves):
    table = stage("South draws 1B", south=hand, **tiles)
    table.play(f"South kongs 1B; all pass; {moves}; South goes out")
    table.declare()
    assert "Winning with a loose tile" in table.items(SOUTH)
    assert "Kong upon Kong" not in table.items(SOUTH)


@pytest.mark.parametrize(
    ("limit", "score"), [(30_000_000,) * 2, (50_000_000,) * 2, (2**31 - 1, 100_000_000)]
)
def test_a_huge_limit_does_not_overflow(limit, score):
    table = won(MAJORS_ONCE, "draws RD", ScoreLimit=limit)
    assert table.position.changes == (-2 * score, 4 * score, -score, -score)


@pytest.mark.parametrize("setting", ["ScoreLimit -5", "MahJongScore -100"])
def test_a_negative_score_option_is_refused(setting):
    stage("South draws 5B").refuses(f"East sets {setting}", "from 0 to")


@pytest.mark.parametrize(("dealer", "over"), [(3, True), (2, False)])
def test_a_game_shortened_too_late_ends_with_the_round_in_play(dealer, over):
    table = stage("South draws 4D", south=READY, standing=Standing(dealer, wind=1, rounds=1))
    table.play("East sets NumRounds 1; South goes out")
    table.declare()
    assert table.game.over == over


def test_three_rounds_are_refused_wherever_they_are_asked_for():
    with pytest.raises(OptionError, match="1, 2 or a multiple of 4"):
        Options().changed({"NumRounds": 3})


def test_a_given_wall_deals_the_first_hand_and_every_other():
    table = dealt(east=f"{CLOSED} 4D")
    hand = table.tiles(EAST)
    table.play("all finish; East goes out")
    table.declare()
    table.game.deal()
    assert table.game.hand.position.holdings[EAST].tiles == hand
