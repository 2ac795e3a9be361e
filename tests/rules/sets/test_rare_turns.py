"""Turns that the rule sets' pages provide for, but that ordinary play seldom reaches."""

import re

import pytest

from mjserver.rules.circumstances import Circumstances
from mjserver.rules.sets.registry import rule_set
from mjserver.rules.shapes import count_tiles
from mjserver.rules.standing import Standing
from mjserver.score import score_hand
from protocol.tiles import format_tiles, parse_tiles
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


@pytest.mark.parametrize(
    ("hand", "waits"),
    [
        ("2244C 6688D 3399B RD", "RD"),
        ("19C 19D 19B EW SW WW NW RD GD GD", "WD"),
        ("2222C 6688D 3399B RD", ""),
    ],
)
def test_a_riichi_hand_can_be_ready_for_seven_pairs_or_thirteen_orphans(hand, waits):
    rules, counts = rule_set(RIICHI), count_tiles(parse_tiles(hand))
    assert format_tiles(rules.waits(counts, [], rules.options)) == waits


def test_with_bonus_tiles_the_indicator_is_the_thirteenth_tile_from_the_back():
    game = new_game(7, RIICHI, Flowers=1)
    game.deal()
    assert game.hand.position.indicators == (game.hand.wall.tiles[144 - 13],)


def test_after_riichi_a_kong_in_another_suit_keeps_the_waits():
    hand = "111C 456D 789D 99B 23B"
    table = stage("South draws EW", rules=RIICHI, south=hand, then="SW WW NW 1C")
    table.play("South calls with EW; all pass; West discards SW; all pass; North discards WW")
    table.play("all pass; East discards NW; all pass")
    assert table.offers("South discards 1C; South kongs 1C")


def test_a_riichi_player_who_deals_in_later_loses_the_deposit_too():
    hands = {"west": "123C 123D 789D 99C EW EW", "south": "234C 456D 777B 88C 34B"}
    table = stage("West draws RD", rules=RIICHI, then="SW WW NW 5B", **hands)
    table.play("West calls with RD; all pass; North discards SW; all pass; East discards WW")
    table.play("all pass; South discards NW; all pass; West discards 5B")
    table.play("South claims mah-jong; the rest pass")
    assert table.position.changes == (0, 1300 + 1000, -1300 - 1000, 0)


def test_deposits_stay_on_the_table_when_the_last_dealer_is_ready():
    standing = Standing(dealer=3, totals=(-2000, 0, 0, 0), deposits=2000)
    east = "123C 456C 789C 123D 9B"
    table = stage("West discards EW", rules=RIICHI, live=0, standing=standing, east=east)
    table.play("all pass")
    assert (table.game.over, table.game.standing.deposits) == (False, 2000)


def test_a_furiten_player_is_warned_in_turn_and_out_of_it():
    def warning():
        return table.position.rules.warning(table.position, SOUTH)

    table = stage(
        "South draws 2B", rules=RIICHI, south="234C 456D 777B 88C 34B", then="SW WW NW RD"
    )
    assert warning() is None
    table.play("South discards 2B; all pass")
    assert "you have discarded 2B" in warning()
    table.play(
        "West discards SW; all pass; North discards WW; all pass; East discards NW; all pass"
    )
    assert "you have discarded 2B" in warning()


@pytest.mark.parametrize(
    ("name", "values", "total", "reason"),
    [
        (RIICHI, {}, 900, "it may be 1000$"),
        (RIICHI, {}, 9000, "it may be 8000 or 12000$"),
        (HONGKONG, {"MinimumFaan": 5, "Limit": 4}, 3, "needs 5 faan"),
        (HONGKONG, {"MinimumFaan": 5, "Limit": 4}, 4, "^None"),
    ],
)
def test_the_totals_that_players_can_give_for_a_win(name, values, total, reason):
    rules = rule_set(name)
    said = rules.why_not_total(total, Circumstances(seat="S"), rules.options.changed(values))
    assert re.search(reason, str(said))


def test_hong_kong_liability_does_not_cover_a_win_on_a_discard():
    south = "[222C] [555D] [888B] 33B 9D 1D [1F]"
    table = stage("East discards 3B", rules=HONGKONG, south=south, then="9D")
    table.play("South claims pung; the rest pass; South discards 1D; all pass; West discards 9D")
    table.play("South claims mah-jong; the rest pass")
    assert table.position.changes == (0, 32, -32, 0)


@pytest.mark.parametrize(
    ("how", "values", "paid"),
    [
        ({"drawn": True, "liable": "N"}, {}, {"N": 144}),
        ({"drawn": True, "liable": "N"}, {"Liability": 0}, {"E": 48, "W": 48, "N": 48}),
        ({"robbed": True}, {}, {"E": 96}),
        ({"robbed": True}, {"RobbedKongPaysSelfDraw": 1}, {"E": 144}),
        ({"last_tile": True}, {"RobbedKongPaysSelfDraw": 1}, {"E": 96}),
    ],
)
def test_who_pays_for_a_hong_kong_hand_of_real_tiles(how, values, paid):
    hand = "[123C] 789C RD RD RD EW EW 46C 1F +5C"  # Half Flush, a dragon pung and how it won: 5
    payments = score_hand(hand, HONGKONG, values, seat="S", **how)["payments"]
    assert {payment["payer"]: payment["amount"] for payment in payments} == paid


def test_the_replacement_for_an_added_taiwanese_kong_can_win():
    table = stage(
        "South draws 9D", rules=TAIWANESE, south="[999D] 678C 55C 456D 789B 23B", loose="1B"
    )
    table.play("South adds 9D; all pass; South goes out")
    assert "Replacement win" in items(table)


@pytest.mark.parametrize(
    ("latest", "then", "moves"),
    [
        ("West discards 4B", "9C", ""),
        ("South draws EW", "4B 9C", "South discards EW; all pass; West discards 4B;"),
    ],
)
def test_a_taiwanese_hand_under_the_minimum_has_let_no_win_pass(latest, then, moves):
    hand = "[123C] 678C 456D 777B 99C 23B"
    table = stage(latest, rules=TAIWANESE, south=hand, then=then, MinimumTai=1)
    table.play(f"{moves} all pass; North discards 9C")
    assert table.play("South claims pung; the rest pass") == ["South takes 9C for a pung"]


@pytest.mark.parametrize(
    ("hand", "fan", "earned"),
    [
        ("112233D 2222C 4C EW EW +3C", "Closed Wait", False),  # 4C would make seven pairs
        ("[123D] [123D] 2222C 4C EW EW +3C", "Closed Wait", True),
        ("[123C] 123C 789D 78D 55B +9D", "Three-Suited Terminal Chows", False),
        ("[555C] 46C 123D 789B EW EW +5C", "Last Tile", True),
    ],
)
def test_competition_fan_that_depend_on_the_rest_of_the_hand(hand, fan, earned):
    assert (fan in [item["name"] for item in score_hand(hand, MCR)["items"]]) == earned
