"""The play and payments of the rule sets other than Classical, row by row of their pages."""

import re

import pytest

from mjserver.rules import events as ev
from mjserver.rules import moves as mv
from mjserver.rules.game import Game
from mjserver.rules.legality import legal_moves, shortfall
from mjserver.rules.payments import Settlement
from mjserver.rules.sets.registry import RULE_SETS, UnknownRules, rule_set
from mjserver.rules.standing import Standing
from mjserver.rules.wall import Schedule, Wall
from protocol.tiles import CODES, HIDDEN, TILE_BY_CODE
from tests.rules.staging import EAST, MAJORS_ONCE, NORTH, SOUTH, WEST, stage, won
from tests.support import needs
from tests.support.games import new_game, play

HONGKONG, MCR, TAIWANESE, RIICHI = "hongkong", "mcr", "taiwanese16", "riichi-lite"
OTHERS = [rules.id for rules in RULE_SETS.values() if rules.automatic]


def changes(name, score, winner, supplier, counters=0, **values):
    rules = rule_set(name)
    payments = rules.payments(score, winner, supplier, rules.options.changed(values), counters)
    return Settlement(tuple(payments)).changes


def test_a_rule_set_is_found_in_any_letter_case():
    assert rule_set(" MCR ").id == MCR
    with pytest.raises(UnknownRules, match="only classical, simplified, hongkong"):
        rule_set("american")


def test_no_file_outside_the_rule_sets_tests_an_id():
    ids = "|".join(RULE_SETS)
    test = re.compile(rf"""(==|!=|\bin|case) [(\[{{]?["']({ids})["']|["']({ids})["'] (==|!=)""")
    files = [p for d in ("mjserver", "robots", "webtable") for p in (needs.ROOT / d).rglob("*.py")]
    assert [p for p in files if "sets" not in p.parts and test.search(p.read_text("utf-8"))] == []


# The wall


@pytest.mark.parametrize("name", OTHERS)
def test_the_opening_is_mjpfs(name):
    rules = rule_set(name)
    size = {"simplified": 108, RIICHI: 136}.get(name, 144)
    walls = needs.vectors()["walls"]
    walls = [w for w in walls if (w["tiles"], w["hand_size"]) == (size, rules.hand_size)]
    assert walls
    for wall in walls:
        game = new_game(int(wall["seed"]), name)
        game.deal()
        position = game.hand.position
        while bonus := [m for m in legal_moves(position, EAST) if isinstance(m, mv.DeclareBonus)]:
            game.play(EAST, bonus[0])
        assert list(game.hand.wall.ids) == wall["ids"]
        east, *others = wall["replaced"]
        held = [sorted(CODES[tile] for tile in holding.tiles) for holding in position.holdings]
        assert held == [*map(sorted, [[*east, wall["first_draw"]], *others])]
        assert CODES[position.holdings[EAST].last_drawn] == wall["first_draw"]
        assert position.live_tiles == size - 14 - 4 * rules.hand_size - 1


@pytest.mark.parametrize(
    ("name", "dead_wall", "live", "dead"),
    [(MCR, 1, 30, 13), (MCR, 0, 29, 0), (HONGKONG, 14, 29, 14), (TAIWANESE, 16, 29, 16)],
)
def test_only_the_rule_books_walls_are_shortened_by_a_replacement(name, dead_wall, live, dead):
    table = stage("South draws 1F", rules=name, live=30, DeadWall=dead_wall)
    table.play("South declares 1F")
    assert (table.position.live_tiles, table.position.dead_tiles) == (live, dead)


def test_with_no_replacement_left_there_is_no_kong_and_a_bonus_tile_draws_the_hand():
    table = stage("South draws 5B", rules=HONGKONG, south="555B", then="1F")
    for _ in range(14):
        table.position.apply(ev.Drew(NORTH, 0, loose=True))
    table.position.apply(ev.Drew(SOUTH, 0))
    table.refuses("South kongs 5B", "No replacement is left")
    table.position.apply(ev.Drew(SOUTH, TILE_BY_CODE["1F"]))
    assert table.play("South declares 1F")[-1] == "the hand is a wash-out"


@pytest.mark.parametrize("name", [HONGKONG, MCR, TAIWANESE, RIICHI])
def test_the_end_of_the_wall(name):
    table = stage("West draws 5B", rules=name, west="9999C", south="55B", live=0)
    table.refuses("West kongs 9C", "live wall is empty")
    table.play("West discards 5B")
    table.refuses("South claims pung", "only to win")
    assert table.play("all pass")[-1] == "the hand is a wash-out"


def test_in_the_simplified_game_the_last_discard_is_like_any_other():
    table = stage("West discards 5B", rules="simplified", south="55B", live=0)
    assert table.play("South claims pung; the rest pass") == ["South takes 5B for a pung"]


@pytest.mark.parametrize("name", [HONGKONG, TAIWANESE])
def test_a_bonus_tile_must_be_declared(name):
    assert stage("South draws 1F", rules=name, south="9999C").offers("South declares 1F")


def test_a_competition_flower_may_be_kept_or_discarded_but_not_declared_last():
    assert stage("South draws 1F", rules=MCR).play("South discards 1F")
    assert stage("South draws 1F", rules=MCR, south="5B").play("South discards 5B")
    stage("South draws 1F", rules=MCR, live=0).refuses("South declares 1F", "wall is empty")


# Claims


@pytest.mark.parametrize("name", OTHERS)
def test_after_a_claim_one_can_only_discard(name):
    fifth = "345C" if name == TAIWANESE else ""
    table = stage("West discards 5B", rules=name, south=f"555B 9999C 2D {fifth}", live=20)
    table.play("South claims pung; the rest pass")
    assert {type(move) for move in legal_moves(table.position, SOUTH)} == {mv.Discard}


@pytest.mark.parametrize("name", ["simplified", MCR, RIICHI])
def test_a_hand_completed_by_a_claim_for_a_set_cannot_go_out(name):
    table = stage("East discards 3B", rules=name, south="12456789B 222C 99C", live=20)
    table.play("South claims chow Upper; the rest pass")
    table.refuses("South goes out", "you must discard")


@pytest.mark.parametrize("name", [TAIWANESE, RIICHI])
@pytest.mark.parametrize(
    ("claim", "banned"),
    [("pung", "4B"), ("chow Lower", "4B 7B"), ("chow Middle", "4B"), ("chow Upper", "1B 4B")],
)
def test_the_swap_ban(name, claim, banned):
    table = stage("East discards 4B", rules=name, south="123444567B")
    table.play(f"South claims {claim}; the rest pass")
    free = {move.tile for move in legal_moves(table.position, SOUTH)}
    assert [CODES[tile] for tile in sorted(set(table.tiles(SOUTH)) - free)] == banned.split()


def test_a_claim_that_leaves_no_legal_discard_is_refused():
    table = stage("East discards 4B", rules=RIICHI, south="[111C] [222C] [333C] 4567B")
    table.refuses("South claims chow Lower", "no tile that you may discard")


@pytest.mark.parametrize("name", OTHERS)
def test_only_hong_kong_lets_a_concealed_kong_be_robbed(name):
    table = stage("West draws 9C", rules=name, west="999C", loose="5D", live=20)
    said = table.play("West kongs 9C")
    assert (said[-1] == "West draws 5D from the dead wall") == (name != HONGKONG)


def test_thirteen_orphans_alone_rob_a_hong_kong_concealed_kong():
    orphans = MAJORS_ONCE.replace("19C", "11C")
    table = stage(
        "West draws 9C", rules=HONGKONG, west="999C", south=orphans, north="78C 234D 567D 345B 88B"
    )
    table.play("West kongs 9C")
    table.refuses("North claims mah-jong", "only for Thirteen")
    assert "South scores 10" in table.play("South claims mah-jong; the rest pass")


@pytest.mark.parametrize("name", [MCR, TAIWANESE])
def test_a_face_down_kong_is_secret_until_the_hand_ends(name):
    table = stage("West draws 9C", rules=name, west="999C", loose="5D")
    table.play("West kongs 9C")
    told = [ev.visible_to(seat, table.events[0]).tile for seat in (EAST, WEST, None)]
    assert told == [HIDDEN, TILE_BY_CODE["9C"], HIDDEN]
    assert [meld.tile for meld in table.position.melds_seen_by_others(WEST)] == [HIDDEN]
    assert table.play("West leaves")[0] == "West turns over a kong of 9C"


# Hong Kong

LADDERS = [
    (1, 2, 4, 8, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384),
    (1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192),
    (1, 2, 4, 8, 16, 16, 16, 32, 32, 32, 64, 64, 64, 64),
]


@pytest.mark.parametrize("ladder", range(3))
def test_hong_kong_payments(ladder):
    for faan, u in enumerate(LADDERS[ladder]):
        assert changes(HONGKONG, faan, SOUTH, None, Ladder=ladder) == (
            -2 * u,
            6 * u,
            -2 * u,
            -2 * u,
        )
        assert changes(HONGKONG, faan, SOUTH, WEST, Ladder=ladder) == (0, 4 * u, -4 * u, 0)
        half = changes(HONGKONG, faan, SOUTH, WEST, Ladder=ladder, DiscarderPays=1)
        assert half == (-u, 4 * u, -2 * u, -u)


@pytest.mark.parametrize(
    ("hand", "how", "paid"),
    [
        ("[123C] 456C 789C RD RD RD EW", "claims EW", (0, 64, -64, 0)),
        ("[222C] 555D 888B SW SW SW 9D", "draws 9D", (-48, 144, -48, -48)),
        ("[RD RD RD] GD GD GD 123C 456D WD", "claims WD", (0, 96, -96, 0)),
        ("[111C] 999D SW SW SW NW NW NW 1B", "claims 1B", (0, 96, -96, 0)),
        ("[123D] 345D 678D 999D 5D", "claims 5D", (0, 192, -192, 0)),
        ("[222B] 444B 666B 888B 9B", "draws 9B", (-256, 768, -256, -256)),
    ],
)
def test_the_hong_kong_examples(hand, how, paid):
    assert won(f"{hand} [1F]", how, rules=HONGKONG).position.changes == paid


def test_a_hand_under_the_minimum_is_told_what_it_lacks():
    hand = "[123C] 456D 789B 234B RD [1F]"
    table = stage("South draws RD", rules=HONGKONG, south=hand)
    table.refuses("South goes out", "complete, but it has 2 faan and needs 3 faan")
    assert "needs 3 faan" in shortfall(table.position, SOUTH)
    assert won(hand, "draws RD", rules=HONGKONG, MinimumFaan=2).position.changes[SOUTH] == 24


def test_a_robbed_hong_kong_kong_is_paid_as_a_discard_or_by_option_as_self_drawn():
    hand = "[123C] 789C RD RD RD EW EW 46C [1F]"  # Half Flush, a dragon pung and the robbing: 5
    assert won(hand, "robs 5C", rules=HONGKONG).position.changes == (0, 96, -96, 0)
    table = won(hand, "robs 5C", rules=HONGKONG, RobbedKongPaysSelfDraw=1)
    assert table.position.changes == (0, 144, -144, 0)


@pytest.mark.parametrize(
    ("hand", "tile", "liability", "paid"),
    [
        ("[222C] [555D] [888B] 33B 9D 1D", "3B", 1, (-96, 96, 0, 0)),
        ("[222C] [555D] [888B] 33B 9D 1D", "3B", 0, (-32, 96, -32, -32)),
        ("[222C] [555D] 888B 33B 9D 1D", "3B", 1, (-32, 96, -32, -32)),
        ("[RD RD RD] [GD GD GD] WD WD 234B 9D 1D", "WD", 1, (-576, 576, 0, 0)),
    ],
)
def test_hong_kong_liability(hand, tile, liability, paid):
    table = stage(
        f"East discards {tile}",
        rules=HONGKONG,
        south=f"{hand} [1F]",
        then="6C 7C 8C 9D",
        Liability=liability,
    )
    table.play("South claims pung; the rest pass; South discards 1D; all pass")
    table.play(
        "West discards 6C; all pass; North discards 7C; all pass; East discards 8C; all pass"
    )
    table.play("South goes out")
    assert table.position.changes == paid


def test_a_seventh_hong_kong_bonus_tile_wins_until_the_next_discard():
    def seventh():
        table = stage("South draws 3S", rules=HONGKONG, south="[1234F 12S]", loose="5D", then="6C")
        table.play("South declares 3S")
        return table

    assert seventh().play("South goes out")[-1].endswith("East -16, South +48, West -16, North -16")
    declined = seventh()
    declined.play("South discards 5D")
    declined.position.apply(ev.Drew(SOUTH, 0))
    declined.refuses("South goes out", "not complete")
    eighth = stage("South draws 4S", rules=HONGKONG, south="[1234F 123S]")
    assert "South scores 8" in eighth.play("South declares 4S; South goes out")


# The Competition Rules, and the simplified game


def test_competition_and_simplified_payments():
    assert changes(MCR, 9, SOUTH, WEST) == (-8, 33, -17, -8)
    assert changes(MCR, 9, EAST, None) == (51, -17, -17, -17)
    assert changes("simplified", 3, SOUTH, WEST) == (-3, 9, -3, -3)
    assert changes("simplified", 3, SOUTH, None) == (-3, 9, -3, -3)


def test_flowers_are_paid_for_but_do_not_reach_the_competition_minimum():
    table = stage("West discards 8B", rules=MCR, south="[2222C] (5555D) 234B 67B 99C [123F]")
    table.refuses("South claims mah-jong", "has 6 points without its bonus tiles and needs 8")
    table = won("[123C] 234D 345B 67B 99D [12F]", "claims 8B", rules=MCR)
    assert table.position.changes == (-8, 35, -19, -8)


def test_the_referee_knows_the_last_of_a_kind():
    table = won("[123C] 234D 345B 67B 99D", "claims 8B", rules=MCR, discarded="888B")
    assert table.position.holdings[SOUTH].score == 9 + 4


# Taiwanese

TWO_SIDED = "[123C] 678C 55C 456D 789B 23B"


def test_taiwanese_payments():
    assert changes(TAIWANESE, 0, SOUTH, WEST) == (0, 5, -5, 0)
    assert changes(TAIWANESE, 2, EAST, WEST, counters=2) == (12, 0, -12, 0)
    assert changes(TAIWANESE, 2, SOUTH, EAST, Base=30, PerTai=10) == (-60, 60, 0, 0)
    table = won(
        "123C 678C 55C 456D 789B 13B", "draws 2B", rules=TAIWANESE, standing=Standing(counters=1)
    )
    assert table.position.changes == (-12, 30, -9, -9)


def test_taiwanese_kongs():
    stage("East discards 5B", rules=TAIWANESE, south="555B").refuses(
        "South claims kong", "previous"
    )
    table = stage(
        "West discards 9D", rules=TAIWANESE, south="999D 678C 55C 456D 789B 23B", loose="1B"
    )
    table.play("South claims kong; the rest pass")
    table.refuses("South goes out", "replacement for a claimed kong")


def test_a_passed_taiwanese_win_bars_wins_and_claims_until_another_discard():
    table = stage("West discards 1B", rules=TAIWANESE, south=TWO_SIDED, then="5C 4B EW 1B")
    table.play("all pass; North discards 5C")
    table.refuses("South claims pung", "let a win pass")
    table.play("all pass; East discards 4B")
    table.refuses("South claims mah-jong", "let a win pass")
    table.play("all pass; South discards EW; all pass; West discards 1B")
    assert table.play("South claims mah-jong; the rest pass")[0] == "South goes out on the discard"


def test_a_passed_taiwanese_win_bars_a_self_drawn_one():
    table = stage("East discards 1B", rules=TAIWANESE, south=TWO_SIDED, then="4B")
    table.play("all pass")
    table.refuses("South goes out", "let a win pass")


@pytest.mark.parametrize(
    ("claimants", "winners"), [("South North", [SOUTH]), ("South West North", [SOUTH, WEST, NORTH])]
)
def test_two_taiwanese_claims_have_one_winner_and_three_have_three(claimants, winners):
    hands = {
        "south": "[123C] [789C] [456D] [789B] 55C 23B",
        "west": "[123C] [789C] [456D] [789B] 66C 23B",
        "north": "[123C] [789C] [456D] [789B] 44C 23B",
    }
    table = stage("East discards 1B", rules=TAIWANESE, live=20, **hands)
    table.play("; ".join(f"{name} claims mah-jong" for name in claimants.split()) + "; all pass")
    # Each has All Chows, and is paid the base and the dealer's tai too.
    assert table.position.changes == (-8 * len(winners), *(8 * (s in winners) for s in (1, 2, 3)))


def test_taiwanese_flower_wins():
    seven = {"rules": TAIWANESE, "south": "[1234F 123S]"}
    table = stage("South draws 4S", **seven)
    table.play("South declares 4S; South goes out")
    assert table.position.changes == (-14, 40, -13, -13)
    table = stage("West draws 4S", **seven)
    table.play("West declares 4S; South claims mah-jong; the rest pass")
    assert table.position.changes == (0, 13, -13, 0)
    table = stage("West draws 4S", loose="5D", **seven)
    assert table.play("West declares 4S; all pass") == ["West draws 5D from the dead wall"]
    table = stage("South draws 3S", rules=TAIWANESE, south="[1234F 12S]", north="[4S]")
    table.play("South declares 3S; South goes out")
    assert table.position.changes == (0, 13, 0, -13)


# Riichi

NO_YAKU = "123C 456D 777B 99C 23B"
"""Closed, and waits for 1B or 4B."""
SIMPLES = "234C 456D 777B 88C 34B"


@pytest.mark.parametrize(
    ("ron", "others", "east", "dealer_ron", "dealer_each"),
    [
        (1000, 300, 500, 1500, 500),
        (3900, 1000, 2000, 5800, 2000),
        (7700, 2000, 3900, 11600, 3900),
        (8000, 2000, 4000, 12000, 4000),
        (1600, 400, 800, 2400, 800),
        (1300, 400, 700, 2000, 700),
    ],
)
def test_riichi_payments(ron, others, east, dealer_ron, dealer_each):
    tsumo = east + 2 * others
    assert changes(RIICHI, ron, SOUTH, WEST) == (0, ron, -ron, 0)
    assert changes(RIICHI, tsumo, SOUTH, None) == (-east, tsumo, -others, -others)
    assert changes(RIICHI, dealer_ron, EAST, WEST, counters=2)[WEST] == -dealer_ron - 600
    assert changes(RIICHI, 3 * dealer_each, EAST, None, counters=2)[1:] == (-dealer_each - 200,) * 3


def test_the_dora_indicator_is_the_fifth_tile_from_the_back():
    game = new_game(7, RIICHI)
    game.deal()
    assert game.hand.position.indicators == (game.hand.wall.tiles[131],)


@pytest.mark.parametrize(("indicator", "score"), [("1C", 2600), ("1F", 1300)])
def test_the_indicator_names_a_dora_unless_it_is_a_bonus_tile(indicator, score):
    table = stage("West discards 5B", rules=RIICHI, south=SIMPLES, Flowers=1)
    table.position.apply(ev.IndicatorShown(TILE_BY_CODE[indicator]))
    assert f"South scores {score}" in table.play("South claims mah-jong; the rest pass")


def test_a_hand_needs_a_yaku():
    stage("West discards 1B", rules=RIICHI, south=NO_YAKU).refuses(
        "South claims mah-jong", "a yaku"
    )


def test_what_riichi_needs():
    def drawn(hand, **setting):
        return stage("South draws EW", rules=RIICHI, south=hand, **setting)

    drawn(NO_YAKU).refuses("South calls with 9C", "would not be ready")
    drawn(NO_YAKU.replace("123C", "[123C]")).refuses("South calls with EW", "no claimed set")
    drawn(NO_YAKU, live=3).refuses("South calls with EW", "needs 4 tiles")
    drawn("123C 456D 789D 9999B").refuses("South calls with EW", "would not be ready")
    assert drawn(NO_YAKU, live=4).play("South calls with EW") == ["South discards EW with riichi"]


def after_riichi(hand, then, **setting):
    table = stage("South draws EW", rules=RIICHI, south=hand, then=then, **setting)
    table.play("South calls with EW; all pass")
    return table


def go_round(table, *codes):
    for code in codes:
        table.play(
            f"{('East', 'South', 'West', 'North')[table.position.turn]} discards {code}; all pass"
        )


def test_a_riichi_winner_takes_the_deposits_and_the_counters():
    table = after_riichi(NO_YAKU, "1B", standing=Standing(counters=2, deposits=1000))
    table.play("West discards 1B; South claims mah-jong; the rest pass")
    # Riichi alone, with 20 + 10 + 4 fu: 1,300.
    assert table.position.changes == (0, 1300 + 600 + 1000, -1900, 0)
    assert (table.game.standing.counters, table.game.standing.deposits) == (0, 0)


def test_riichi_costs_nothing_if_its_discard_is_won_on():
    table = stage("West draws 5B", rules=RIICHI, west="123C 123D 789D 99C EW EW", south=SIMPLES)
    table.play("West calls with 5B; South claims mah-jong; the rest pass")
    assert table.position.changes == (0, 1300, -1300, 0)


@pytest.mark.parametrize(
    ("hand", "tile", "allowed"), [(NO_YAKU, "7B", True), ("123C 456D 7778B 99C 9C", "7B", False)]
)
def test_after_riichi_the_hand_is_fixed_but_for_a_kong_that_keeps_its_waits(hand, tile, allowed):
    table = after_riichi(hand, f"SW WW NW {tile}")
    go_round(table, "SW", "WW", "NW")
    assert table.offers(f"South discards {tile}" + f"; South kongs {tile}" * allowed)


def test_there_are_at_most_four_kongs():
    table = stage(
        "South draws 5B",
        rules=RIICHI,
        south="555B",
        west="(1111C) [2222C]",
        north="(3333C) (4444C)",
    )
    table.refuses("South kongs 5B", "only four kongs")


def test_furiten_by_ones_own_discard_even_if_it_was_claimed():
    table = stage("South draws 2B", rules=RIICHI, south=SIMPLES, north="22B 5B", then="5B")
    table.play("South discards 2B; North claims pung; the rest pass; North discards 5B")
    table.refuses("South claims mah-jong", "furiten: you have discarded 2B")


def test_furiten_by_a_passed_tile_lasts_until_ones_next_discard():
    table = stage("West discards 2B", rules=RIICHI, south=SIMPLES, then="5B SW WW 5B")
    table.play("all pass; North discards 5B")
    table.refuses("South claims mah-jong", "pass since your last discard")
    table.play("all pass")
    go_round(table, "SW", "WW")
    assert table.play("West discards 5B; South claims mah-jong")


def test_after_riichi_furiten_lasts_the_hand_but_never_bars_a_self_drawn_win():
    table = after_riichi(NO_YAKU, "1B SW WW NW 4B SW WW 4B")
    go_round(table, "1B", "SW", "WW", "NW")
    table.play("West discards 4B")
    table.refuses("South claims mah-jong", "pass since riichi")
    table.play("all pass")
    go_round(table, "SW", "WW")
    assert table.play("South goes out")


READY_HANDS = [
    "123C 456C 789C 123D 9B",
    "123C 456C 789C 123D 8B",
    "123B 456B 456D 789D 7B",
    "123B 456B 456D 789D RD",
]


@pytest.mark.parametrize(
    ("ready", "paid"),
    [
        ("", (0, 0, 0, 0)),
        ("south", (-1000, 3000, -1000, -1000)),
        ("east north", (1500, -1500, -1500, 1500)),
        ("east south west", (1000, 1000, 1000, -3000)),
        ("east south west north", (0, 0, 0, 0)),
    ],
)
def test_ready_payments_and_who_deals_next(ready, paid):
    hands = dict(zip(ready.split(), READY_HANDS, strict=False))
    table = stage("West discards EW", rules=RIICHI, live=0, **hands)
    table.play("all pass")
    after = table.game.standing
    assert (after.totals, after.counters, after.dealer) == (paid, 1, int("east" not in ready))
    assert sum(holding.shown for holding in table.position.holdings) == len(hands)


@pytest.mark.parametrize(("dealer", "deposits", "leader"), [(2, 2000, 0), (3, 0, 2000)])
def test_deposits_stay_on_the_table_until_the_game_ends(dealer, deposits, leader):
    standing = Standing(dealer=dealer, totals=(-4000, 1000, 1000, 0), deposits=2000)
    table = stage("West discards EW", rules=RIICHI, live=0, standing=standing)
    table.play("all pass")
    after = table.game.standing
    assert (after.deposits, after.totals) == (deposits, (-4000, 1000 + leader, 1000, 0))
    assert table.game.over == (dealer == 3)


# The dealer, and the end


@pytest.mark.parametrize(
    ("name", "stays", "counters"),
    [
        ("simplified", (False, False, False), (0, 0, 0)),
        (MCR, (False, False, False), (0, 0, 0)),
        (HONGKONG, (True, False, True), (0, 0, 0)),
        (TAIWANESE, (True, False, True), (1, 0, 1)),
        (RIICHI, (True, False, False), (1, 0, 1)),
    ],
)
def test_who_deals_after_easts_win_anothers_and_a_wash_out(name, stays, counters):
    afters = []
    for event in (ev.WentOut(EAST, 0), ev.WentOut(WEST, 0), ev.WashedOut()):
        position = stage("South draws 5B", rules=name, live=20).position
        position.apply(event)
        afters.append(position.standing_after())
    assert [(a.dealer == 0, a.counters) for a in afters] == list(zip(stays, counters, strict=True))


def test_a_simplified_game_has_four_hands():
    assert play(new_game(1, "simplified")).standing.hands == 4


def test_only_the_clocks_and_the_rounds_change_during_a_hand():
    table = stage("South draws 5B", rules=HONGKONG)
    table.refuses("East sets MinimumFaan 0", "only between hands")
    table.refuses("East sets SevenPairs 1", "no option called 'SevenPairs' in the hongkong rules")
    assert table.play("East sets Timeout 0")


def test_a_wall_from_a_file_is_dealt_as_the_rule_set_deals():
    options = rule_set(TAIWANESE).options
    tiles = Wall.from_seed(5, options).tiles
    games = [Game(options, Schedule(wall=Wall.from_tiles(tiles))), Game(options, Schedule(5))]
    assert games[0].deal() == games[1].deal()
