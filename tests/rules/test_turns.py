"""The opening, a turn, Original Call, and the table's rulings."""

import pytest

from mjserver.rules.hand import MAX_MOVES
from mjserver.rules.legality import legal_moves
from mjserver.rules.position import Phase
from protocol.tiles import parse_tiles
from tests.rules.staging import CLOSED, EAST, NORTH, READY, SIX_PAIRS, SOUTH, WEST, dealt, stage


def test_the_opening_goes_from_east_to_north_and_then_east_discards():
    table = dealt(east="5B")
    for seat, name in enumerate(["East", "South", "West", "North"]):
        assert table.position.phase is Phase.OPENING
        assert table.position.awaited() == [seat]
        assert table.play(f"{name} finishes") == [f"{name} has no more to declare"]
    assert table.position.phase is Phase.TURN
    table.refuses("East finishes", "your turn to discard")
    assert table.play("East discards 5B") == ["East discards 5B"]


def test_the_opening_allows_only_bonus_tiles_and_concealed_kongs_in_turn():
    table = dealt(east="1F 7777B 5C", south="2F")
    assert table.offers("East declares 1F; East kongs 7B; East finishes")
    table.refuses("East discards 5C", "Only bonus tiles and concealed kongs")
    table.refuses("South declares 2F", "not your turn")


def test_a_dealt_win_waits_for_the_end_of_the_opening():
    dealt(east=f"{CLOSED} 4D").refuses("East goes out", "before play starts")


def test_a_replacement_in_the_opening_may_be_declared_too():
    table = dealt(south="1F 777B", then="2F 7B", loose="9C")
    table.play("East finishes")
    assert table.play("South declares 1F") == ["South declares 1F", "South draws 2F"]
    table.play("South declares 2F")
    assert table.play("South kongs 7B; all pass") == ["South draws 9C from the dead wall"]
    assert (table.position.phase, table.position.turn) == (Phase.OPENING, SOUTH)
    assert table.position.holdings[SOUTH].bonus == list(parse_tiles("12F"))


def test_a_bonus_tile_may_be_kept_and_declared_later():
    table = stage("South draws 5B", south="3S", then="9C")
    assert table.play("South declares 3S") == ["South declares 3S", "South draws 9C"]


def test_a_bonus_tile_may_be_discarded_and_nobody_can_use_it():
    table = stage("South discards 3S", west=READY)
    assert table.offers("West passes")
    table.refuses("West claims chow AnyPos", "do not hold the tiles")


def test_a_hand_that_holds_a_bonus_tile_is_not_complete():
    table = stage("South draws 1F", south=READY)
    table.refuses("South goes out", "not complete")


def test_the_moves_of_a_turn():
    table = stage("South draws 1F", south="[555B] [123C] [456C] 5B 999D")
    assert table.offers(
        "South discards 5B; South discards 9D; South discards 1F; South declares 1F; South adds 5B"
    )
    assert [legal_moves(table.position, seat) for seat in (EAST, WEST, NORTH)] == [[], [], []]


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("West discards 7C", "not your turn"),
        ("South discards 7C", "hold no 7C"),
        ("South discards --", "hold no --"),
        ("South declares 5B", "5B is not a flower or a season"),
        ("South declares 1F", "hold no 1F"),
        ("South kongs 9D", "do not hold four of 9D"),
        ("South adds 9D", "no exposed pung of 9D"),
        ("South adds 1C", "no exposed pung of 1C"),
        ("South goes out", "not complete"),
        ("South claims pung", "your turn to discard"),
        ("South forms pung 9D", "your turn to discard"),
        ("South shows", "your turn to discard"),
    ],
)
def test_what_a_turn_does_not_allow(move, reason):
    stage("South draws 5B", south="[123C] 999D 1C", west="7C").refuses(move, reason)


def test_an_unclaimed_discard_gives_the_next_player_a_tile():
    table = stage("North discards 5B", then="9C")
    assert table.play("all pass") == ["East draws 9C"]
    assert table.position.holdings[NORTH].discards == list(parse_tiles("5B"))


def test_after_a_claim_the_kind_claimed_may_be_discarded():
    table = stage("East discards 5B", west="555B")
    assert table.play("West claims pung; the rest pass; West discards 5B") == ["West discards 5B"]


AFTER_A_CLAIM = ["West declares 1F", "West kongs 9C", "West adds 2D", "West adds 5B"]


@pytest.mark.parametrize(
    ("protocol", "allowed"),
    [(1111, ["West adds 5B"]), (1110, ["West adds 5B"]), (1109, []), (1010, []), (1009, None)],
)
@pytest.mark.parametrize("move", AFTER_A_CLAIM)
def test_what_may_be_declared_after_a_claim_depends_on_the_protocol(protocol, allowed, move):
    table = stage("East discards 5B", west="[222D] 2D 555B 9999C 1F", protocol=protocol)
    table.play("West claims pung; the rest pass")
    if allowed is None or move in allowed:
        assert table.play(move)
    else:
        table.refuses(move, "must discard")


def called(**setting):
    """South has made an Original Call, and West has discarded the first of `then`."""
    table = dealt(east="NW", **setting)
    table.play("all finish; East discards NW; all pass; South calls with WW; all pass")
    return table


def test_original_call_is_offered_with_the_first_discard_only():
    table = dealt(east="1112223334445B 5B")
    table.play("all finish")
    assert sum(getattr(move, "calling", 0) for move in legal_moves(table.position, EAST)) == 5
    assert table.play("East calls with 5B") == ["East discards 5B with Original Call"]
    late = dealt(east="5B 6B", then="1C 2C 3C 4C")
    late.play("all finish; East discards 5B; all pass; South discards 1C; all pass")
    late.play("West discards 2C; all pass; North discards 3C; all pass")
    late.refuses("East calls with 6B", "first discard")


def test_a_declared_set_bars_original_call():
    table = dealt(east="7777B 5C 9D", south="55C 1D")
    table.play("East kongs 7B; all pass; all finish")
    table.refuses("East calls with 9D", "before you declare any set")
    table.play("East discards 5C; South claims pung; the rest pass")
    table.refuses("South calls with 1D", "before you declare any set")


def test_bonus_tiles_and_the_claims_of_others_do_not_bar_original_call():
    table = dealt(east="5C", west="55C 9D", north="1F", then="2B 3B")
    table.play("East finishes; South finishes; West finishes; North declares 1F; North finishes")
    table.play("East discards 5C; West claims pung; the rest pass; West discards 9D; all pass")
    assert table.play("North calls with 3B") == ["North discards 3B with Original Call"]


def test_a_caller_claims_nothing_but_mah_jong_and_earns_a_double():
    table = called(south=CLOSED, then="WW 5C 4D")
    table.play("West discards 5C")
    table.refuses("South claims pung", "only mah-jong")
    table.play("all pass; North discards 4D; South claims mah-jong; the rest pass")
    table.declare()
    assert table.items(SOUTH) == ["Going out", "No score hand", "Original Call"]
    assert table.score(SOUTH).total == 80


def test_a_caller_must_use_the_tile_just_drawn():
    table = called(south="888D 123B 456B 23D 59C", then="WW RD GD WD 1F 8D", loose="7C")
    table.play("West discards RD; all pass; North discards GD; all pass")
    table.play("East discards WD; all pass")
    assert table.offers("South discards 1F; South declares 1F")
    table.refuses("South discards 9C", "just drawn")
    table.play("South declares 1F")
    assert table.offers("South discards 8D; South kongs 8D")
    table.play("South kongs 8D; all pass; South discards 7C")
    assert table.position.holdings[SOUTH].calling


def test_a_swap_puts_the_old_tile_in_the_place_of_the_new():
    table = stage("South draws WW", south=READY, then="4D", discarded="444D")
    assert table.play("South swaps WW 4D") == ["South swaps WW for 4D"]
    assert table.tiles(SOUTH) == tuple(sorted(parse_tiles("456B 789C 234D 55C")))
    assert table.play("South discards 5C; all pass") == ["West draws WW"]


def test_a_tile_swapped_for_the_one_just_drawn_can_win():
    table = stage("South draws WW", south=READY, then="4D")
    assert table.play("South swaps WW 4D; South goes out") == ["South goes out on 4D"]
    table.refuses("South swaps 4D WW", "promised")


def test_swaps_that_are_refused():
    table = stage("East discards 5B", south="55B 1C", west="1C", discarded="9999D", then="2D")
    table.refuses("South swaps 9D 2D", "holds no 9D")
    table.refuses("South swaps 1C 9D", "No 9D is left")
    table.play("South claims pung")
    table.refuses("South swaps 5B 2D", "promised")
    assert table.play("West passes; West swaps 1C 2D") == ["West swaps 1C for 2D"]


def test_an_abandoned_hand_is_a_wash_out_even_after_mah_jong():
    table = stage("South draws 4D", south=READY)
    assert table.play("South goes out; West leaves") == ["the hand is abandoned"]
    assert (table.game.standing.dealer, table.game.standing.totals) == (0, (0, 0, 0, 0))
    table.refuses("West leaves", "No hand")


@pytest.mark.parametrize("moves", ["South claims mah-jong", "South claims mah-jong; the rest pass"])
def test_seven_pairs_stay_on_for_somebody_who_is_going_out(moves):
    table = stage("West discards 8D", south=SIX_PAIRS, SevenPairs=1)
    table.play(moves)
    table.refuses("East sets SevenPairs 0", "going out")
    assert table.play("East sets SevenPairs 1; East sets NoLimit 1") == ["NoLimit is set to 1"]


def test_rulings_cannot_lengthen_a_hand_for_ever():
    table = stage("South draws 5B")
    while len(table.game.hand.moves) < MAX_MOVES:
        table.play("East sets Timeout 3")
    table.refuses("East sets Timeout 3", "too many changes")
    assert table.play("South discards 5B; East leaves") == ["the hand is abandoned"]
