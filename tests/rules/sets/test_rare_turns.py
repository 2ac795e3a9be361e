"""Turns that the rule sets' pages provide for, but that ordinary play seldom reaches."""

import pytest

from mjserver.rules.standing import Standing
from tests.rules.staging import SOUTH, stage, won
from tests.support.games import new_game, play

HONGKONG, MCR, TAIWANESE, RIICHI = "hongkong", "mcr", "taiwanese16", "riichi-lite"


def items(table):
    position = table.position
    return [award.name for award in position.rules.score_of(position, SOUTH).awards]


@pytest.mark.parametrize("name", ["simplified", HONGKONG, MCR, RIICHI])
def test_of_three_who_claim_to_win_the_first_after_the_discarder_does(name):
    hands = {
        "north": "123B 456B 789B 11D 23C",
        "east": "123B 456B 789B 22D 23C",
        "south": "123B 456B 789B 33D 23C",
    }
    easy = {"MinimumFaan": 0} if name == HONGKONG else {}
    table = stage("West discards 4C", rules=name, live=20, **hands, **easy)
    table.play("South claims mah-jong; East claims mah-jong; North claims mah-jong")
    assert [win.seat for win in table.position.wins] == [3]


@pytest.mark.parametrize(
    ("name", "hand", "paid"),
    [
        ("simplified", "[123C] 456D 777B 99C 23B", (-1, 3, -1, -1)),
        # Robbing The Kong 8, and No Honors 1.
        (MCR, "[123C] 456D 777B 99C 23B", (-8, 33, -17, -8)),
        # The base, and 1 tai for the robbing.
        (TAIWANESE, "[123C] 678C 456D 777B 99C 23B", (0, 6, -6, 0)),
        # 1 han for the robbing, and 30 fu.
        (RIICHI, "[123C] 456D 777B 99C 23B", (0, 1000, -1000, 0)),
    ],
)
def test_the_owner_of_a_robbed_kong_pays_as_a_discarder(name, hand, paid):
    assert won(hand, "robs 4B", rules=name, live=20).position.changes == paid


@pytest.mark.parametrize(("loose", "between"), [("3B 4B", ""), ("1F 3B 4B", "South declares 1F;")])
def test_hong_kong_kong_on_kong_is_any_second_kong_in_one_turn(loose, between):
    table = stage("South draws 1C", rules=HONGKONG, south="111C 7777B 456D 99C 2B", loose=loose)
    table.play(f"South kongs 1C; all pass; {between} South kongs 7B; all pass; South goes out")
    assert "Kong on kong" in items(table)


def test_hong_kong_kongs_in_two_turns_are_not_kong_on_kong():
    table = stage(
        "South draws 1C",
        rules=HONGKONG,
        south="111C 777B 456D 99C 23B",
        loose="EW 4B",
        then="SW WW NW 7B",
    )
    table.play("South kongs 1C; all pass; South discards EW; all pass; West discards SW; all pass")
    table.play("North discards WW; all pass; East discards NW; all pass")
    table.play("South kongs 7B; all pass; South goes out")
    assert items(table) == ["Self-drawn", "Kong replacement", "No bonus tiles"]


def test_of_two_hong_kong_liabilities_the_later_stands():
    table = stage(
        "East discards WD",
        rules=HONGKONG,
        south="[RD RD RD] [GD GD GD] WD WD 33B 9D 1D 2D [1F]",
        then="3B 6C 7C 8C 9D",
    )
    table.play("South claims pung; the rest pass; South discards 1D; all pass; West discards 3B")
    table.play("South claims pung; the rest pass; South discards 2D; all pass")
    table.play("West discards 6C; all pass; North discards 7C; all pass; East discards 8C")
    table.play("all pass; South goes out")
    assert table.position.changes == (0, 6 * 128, -6 * 128, 0)


def test_eight_hong_kong_bonus_tiles_are_paid_as_self_drawn():
    table = stage("South draws 4S", rules=HONGKONG, south="[1234F 123S]")
    table.play("South declares 4S; South goes out")
    assert table.position.changes == (-128, 384, -128, -128)


def test_the_hong_kong_deal_can_pass_after_a_wash_out():
    table = stage("West discards EW", rules=HONGKONG, live=0, DealerStaysOnDraw=0)
    table.play("all pass")
    assert (table.game.standing.dealer, table.game.standing.totals) == (1, (0, 0, 0, 0))


def test_a_flower_that_replaced_a_competition_kong_ends_its_bonus():
    hand = "111C 123B 456B 78B 99D"
    table = stage("South draws 1C", rules=MCR, south=hand, loose="1F 9B")
    table.play("South kongs 1C; South declares 1F; South goes out")
    assert "Out with Replacement Tile" not in items(table)
    table = stage("South draws 1C", rules=MCR, south=hand, loose="9B")
    table.play("South kongs 1C; South goes out")
    assert "Out with Replacement Tile" in items(table)


def test_kept_competition_flowers_make_no_set_and_a_discarded_one_cannot_be_claimed():
    table = stage("South draws 3F", rules=MCR, south="123B 456B 789B 99D 12F", west="4F 1S")
    table.refuses("South goes out", "not complete")
    table.play("South discards 3F")
    assert table.offers("West passes")


def test_a_competition_game_has_four_rounds_of_four_hands():
    winds = [record.standing.wind for record in play(new_game(1, MCR)).history]
    assert winds == [wind for wind in range(4) for _ in range(4)]


def test_the_taiwanese_cap_does_not_cut_the_dealers_tai():
    hand = "111D 333D 555B 777B 999C 2C"
    table = won(hand, "draws 2C", rules=TAIWANESE, standing=Standing(counters=2), TaiCap=8)
    assert table.position.changes == (-(5 + 8 + 5), 44, -13, -13)


@pytest.mark.parametrize(("rest", "barred"), [("23B 55C", True), ("56B 55C", False)])
def test_a_taiwanese_kong_with_a_winning_tile_lets_the_win_pass(rest, barred):
    hand = f"[123C] 456D 789D 111B {rest}"
    table = stage("South draws 1B", rules=TAIWANESE, south=hand, loose="4B")
    table.play("South kongs 1B")
    if barred:
        table.refuses("South goes out", "let a win pass")
    else:
        assert table.play("South goes out")


def test_a_taiwanese_win_that_reached_the_minimum_by_being_drawn_was_let_pass():
    hand = "[123C] 678C 456D 777B 99C 23B"
    table = stage("South draws 4B", rules=TAIWANESE, south=hand, then="9C", MinimumTai=1)
    table.play("South discards 4B; all pass; West discards 9C")
    table.refuses("South claims pung", "let a win pass")


CLAIMS_A_KONG = "999D 678C 55C 456D 789B 23B"


@pytest.mark.parametrize(("north", "answers"), [("", ""), ("[234F 1234S]", "; all pass")])
def test_no_taiwanese_win_on_a_flowers_replacement_after_a_claimed_kong(north, answers):
    table = stage(
        "West discards 9D", rules=TAIWANESE, south=CLAIMS_A_KONG, north=north, loose="1F 1B"
    )
    table.play(f"South claims kong; the rest pass; South declares 1F{answers}")
    table.refuses("South goes out", "replacement for a claimed kong")


def test_a_taiwanese_flower_win_does_not_lift_the_ban_on_the_hand_itself():
    south = "999D 123D 345D 678D 11D 45D [234F 1234S]"
    table = stage("West discards 9D", rules=TAIWANESE, south=south, loose="1F 6D")
    table.play("South claims kong; the rest pass; South declares 1F; South goes out")
    assert items(table) == ["Eight flowers"]


def test_a_tile_that_was_added_to_a_pung_and_let_pass_makes_a_riichi_player_furiten():
    table = stage(
        "West draws 2B", rules=RIICHI, west="[222B]", south="234C 456D 777B 88C 34B", loose="5B"
    )
    table.play("West adds 2B; all pass; West discards 5B")
    table.refuses("South claims mah-jong", "furiten")


def test_a_tile_that_gives_no_yaku_makes_a_riichi_player_furiten_all_the_same():
    table = stage("West discards 1B", rules=RIICHI, south="[234C] 456D 777B 88C 23B", then="4B")
    table.refuses("South claims mah-jong", "a yaku")
    table.play("all pass; North discards 4B")
    table.refuses("South claims mah-jong", "furiten")
