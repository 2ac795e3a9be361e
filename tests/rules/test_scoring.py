"""Every point, double and limit hand. The winner is South, in an East round unless it says so."""

import pytest

from mjserver.rules.option import DOUBLE, LIMIT_PERCENT
from mjserver.rules.standing import Standing
from tests.rules.staging import (
    CLOSED,
    EAST,
    MAJORS_ONCE,
    NORTH,
    READY,
    SIX_PAIRS,
    SOUTH,
    dealt,
    stage,
    won,
)

REST = "456B 789C 23D 55C"  # with one more set, waits for 1D or 4D
NO_PAIR = "[123B] 456B 789C 23D"
RED, GREEN, WHITE = (f"[{d}D {d}D {d}D]" for d in "RGW")
EASTS, SOUTHS, WESTS, NORTHS = (f"[{w}W {w}W {w}W]" for w in "ESWN")
SOUTH_ROUND = {"standing": Standing(wind=1)}
NOTHING = "No score hand"


def scores(hand, total, *items, how="claims 4D", **setting):
    return pytest.param(hand, how, setting, total, items, id=f"{'+'.join(items)} {how} {total}")


@pytest.mark.parametrize(
    ("hand", "how", "setting", "total", "items"),
    [
        scores(READY, 40, NOTHING),
        scores(f"[888D] {REST}", 22, "Exposed minor pung"),
        scores(f"888D {REST}", 24, "Concealed minor pung"),
        scores(f"[999D] {REST}", 24, "Exposed major pung"),
        scores(f"{WESTS} {REST}", 24, "Exposed major pung"),
        scores(f"999D {REST}", 28, "Concealed major pung"),
        scores(f"[8888D] {REST}", 28, "Exposed minor kong"),
        scores(f"[8888D+] {REST}", 28, "Exposed minor kong"),
        scores(f"[8888D] {REST}", 28, "Exposed minor kong", KongHas3Types=1),
        scores(f"(8888D) {REST}", 36, "Concealed minor kong"),
        scores(f"[9999D] {REST}", 36, "Exposed major kong"),
        scores(f"(9999D) {REST}", 52, "Concealed major kong"),
        scores("[123B] 456B 789C 44D 55C", 22, "Exposed minor pung"),
        scores(f"{NO_PAIR} RD RD", 22, "Pair of dragons"),
        scores(f"{NO_PAIR} SW SW", 22, "Pair of own wind"),
        scores(f"{NO_PAIR} EW EW", 22, "Pair of prevailing wind"),
        scores(
            f"{NO_PAIR} SW SW", 24, "Pair of own wind", "Pair of prevailing wind", **SOUTH_ROUND
        ),
        scores(f"{NO_PAIR} EW EW", 40, NOTHING, **SOUTH_ROUND),
        scores(f"{RED} {REST}", 48, "Exposed major pung", "Set of dragons"),
        scores(f"{SOUTHS} {REST}", 48, "Exposed major pung", "Set of own wind"),
        scores(f"{EASTS} {REST}", 48, "Exposed major pung", "Set of prevailing wind"),
        scores(
            f"{SOUTHS} {REST}",
            96,
            *("Exposed major pung", "Set of own wind", "Set of prevailing wind"),
            **SOUTH_ROUND,
        ),
        scores(READY, 44, NOTHING, "Winning from the wall", how="draws 4D"),
        scores(READY, 80, NOTHING, "Winning with a loose tile", how="draws loose 4D"),
        scores(READY, 80, NOTHING, "Robbing a kong", how="robs 4D"),
        scores(READY, 80, NOTHING, "Bottom of the sea", live=0),
        scores(READY, 40, NOTHING, live=1),
        scores(READY, 160, NOTHING, "Bottom of the sea", "Robbing a kong", how="robs 1D", live=0),
        scores("[123B] 456B 789C 1234D", 44, NOTHING, "Fishing the eyes, minor"),
        scores("[123B] 456B 789C 1234D", 48, NOTHING, "Fishing the eyes, major", how="claims 1D"),
        scores(
            "[123B] 456B 789C 23D 44D",
            48,
            *(NOTHING, "Fishing the eyes, minor", "Winning from the wall"),
            how="draws 4D",
        ),
        scores("[123B] 456B 789C 35D 55C", 44, NOTHING, "Filling the only place"),
        scores(READY, 44, NOTHING, "Filling the only place", discarded="1111D"),
        scores(READY, 44, NOTHING, "Filling the only place", north="(1111D)"),
        scores(READY, 44, NOTHING, "Filling the only place", north="[111D]", discarded="1D"),
        scores(READY, 40, NOTHING, north="1111D"),
        scores(READY, 40, NOTHING, discarded="111D"),
        scores("[123B] [789C] 1111234D", 30, "Concealed major pung", "Fishing the eyes, minor"),
        scores("[222B] [444C] [666D] 44D 55C", 56, *["Exposed minor pung"] * 4, "No chows"),
        scores(
            "222B 444C 888D 23D 99B", 64, *["Concealed minor pung"] * 3, "Three concealed pungs"
        ),
        scores("[222B] 444C 888D 23D 99B", 30, "Exposed minor pung", *["Concealed minor pung"] * 2),
        scores(CLOSED, 88, NOTHING, "Fully concealed", "Winning from the wall", how="draws 4D"),
        scores(CLOSED, 40, NOTHING),
        scores(CLOSED, 80, NOTHING, "Robbing a kong", how="robs 4D"),
        scores(CLOSED, 80, NOTHING, "Semi-concealed", ConcealedAlmost=DOUBLE),
        scores(READY, 40, NOTHING, ConcealedAlmost=DOUBLE),
        scores("[123B] 456B 789B 23B 55B", 320, NOTHING, "One suit only", how="claims 1B"),
        scores("[123B] 456B 789B 23B WW WW", 80, NOTHING, "One suit with honours", how="claims 1B"),
        scores(
            "[111B] [999C] [111D] 99D WW WW",
            144,
            *(*["Exposed major pung"] * 4, "No chows", "All majors"),
            how="claims 9D",
        ),
        scores(
            f"{RED} {GREEN} WD WD 123B 23D",
            240,
            *["Exposed major pung", "Set of dragons"] * 2,
            *("Pair of dragons", "Little Three Dragons"),
        ),
        scores(
            f"{RED} {GREEN} {WHITE} 23D 55C",
            1024,
            *(*["Exposed major pung", "Set of dragons"] * 3, "Big Three Dragons"),
            ScoreLimit=2000,
        ),
        scores(
            f"{EASTS} {WESTS} {NORTHS} SW SW 23D",
            272,
            *(*["Exposed major pung"] * 3, "Pair of own wind", "Set of prevailing wind"),
            *("Little Four Winds", "One suit with honours"),
        ),
        scores(SIX_PAIRS, 40, "Seven pairs", how="claims 8D", SevenPairs=1),
        scores(
            "1111B 2244C 66D WW WW 8D",
            84,
            *("Seven pairs", "Winning from the wall", "Fully concealed"),
            how="draws 8D",
            SevenPairs=1,
        ),
        scores(f"{READY} [1F] [3S]", 56, NOTHING, *["Flower or season"] * 2),
        scores(f"{READY} [2F]", 48, NOTHING, "Flower or season"),
        scores(
            f"{READY} [2F 2S]", 112, NOTHING, *["Flower or season"] * 2, "Own flower and season"
        ),
        scores(
            f"{READY} [2F]", 96, NOTHING, "Flower or season", "Own flower", FlowersOwnEach=DOUBLE
        ),
        scores(
            f"{READY} [2S]", 96, NOTHING, "Flower or season", "Own season", FlowersOwnEach=DOUBLE
        ),
        scores(f"{READY} [1234F]", 144, NOTHING, *["Flower or season"] * 4, "All four flowers"),
        scores(f"{READY} [1234S]", 144, NOTHING, *["Flower or season"] * 4, "All four seasons"),
        scores(f"{READY} [123F 134S]", 88, NOTHING, *["Flower or season"] * 6),
        scores(f"{READY} [1234F 2S]", 40, NOTHING, bonus_scores=False, FlowersOwnEach=DOUBLE),
    ],
)
def test_points_and_doubles(hand, how, setting, total, items):
    table = won(hand, how, **setting)
    assert sorted(table.items(SOUTH)) == sorted(["Going out", *items])
    assert table.position.holdings[SOUTH].score == total


@pytest.mark.parametrize(
    ("hand", "how", "total"),
    [
        # 20 + 16 + 2 + 2, and doubles for two winds, Big Four Winds (2), no chows and one suit.
        (f"{EASTS} {SOUTHS} {WESTS} {NORTHS} 5C", "claims 5C", 40 << 6),
        # 20 + 16 + 2 + 4 + 2, and two dragons, no chows, all majors and all honours (2).
        (f"{WESTS} {NORTHS} {RED} {GREEN} EW", "claims EW", 44 << 6),
        # 20 + 16 + 4 + 2, and no chows, all majors and all terminals (2).
        ("[111B] [999B] [111C] [999C] 1D", "claims 1D", 42 << 4),
    ],
)
def test_doubles_that_a_limit_would_hide(hand, how, total):
    assert won(hand, how, NoLimit=1, ScoreLimit=10).score(SOUTH).total == total


def limits(table, seat=SOUTH):
    return [award.name for award in table.score(seat).awards if award.limit_percent]


PLUM = "[123B] 456B 789C 34D 55C"
POLE = "[789B] 34B 789C 234D 55C"
GATES = "1112345678999C"
SEVEN = {"SevenPairs": 1}
THREE_KINDS = {"KongHas3Types": 1}


@pytest.mark.parametrize(
    ("name", "hand", "how", "setting"),
    [
        ("Gathering Plum Blossom from the Roof", PLUM, "draws loose 5D", {}),
        (None, PLUM, "draws loose 2D", {}),
        (None, PLUM, "draws 5D", {}),
        ("Catching the Moon from the Bottom of the Sea", READY, "draws 1D", {"live": 0}),
        (None, READY, "draws 1D", {"live": 1}),
        (None, READY, "draws 4D", {"live": 0}),
        (None, READY, "draws loose 1D", {"live": 0}),
        ("Scratching a Carrying Pole", POLE, "robs 2B", {}),
        (None, POLE, "robs 5B", {}),
        (None, POLE, "claims 2B", {}),
        ("Four Kongs", "[2222B] [3333C+] (4444D) [5555D] 9C", "claims 9C", {}),
        (None, "[2222B] [3333C+] (4444D) [555D] 9C", "claims 9C", {}),
        ("Buried Treasure", "222B 333C (4444D) 55D 99C", "draws 5D", {}),
        (None, "222B 333C (4444D) 555D 9C", "claims 9C", {}),
        (None, "222B 333C [4444D] 55D 99C", "draws 5D", {}),
        ("Buried Treasure", "222B 333C [4444D] 55D 99C", "draws 5D", THREE_KINDS),
        (None, "222B 333C [4444D+] 55D 99C", "draws 5D", THREE_KINDS),
        ("Three Great Scholars", f"{RED} {GREEN} {WHITE} 22B 55C", "claims 2B", {}),
        (None, f"{RED} {GREEN} {WHITE} 23B 55C", "claims 4B", {}),
        ("Four Blessings o'er the Door", f"{EASTS} {SOUTHS} {WESTS} {NORTHS} 5C", "claims 5C", {}),
        ("All Honours", f"{WESTS} {NORTHS} {RED} {GREEN} EW", "claims EW", {}),
        ("All Honours", "EW EW SW SW WW WW NW NW RD RD GD GD WD", "claims WD", SEVEN),
        ("Heads and Tails", "[111B] [999B] [111C] [999C] 1D", "claims 1D", {}),
        ("Heads and Tails", "111199B 1199C 119D", "claims 9D", SEVEN),
        ("Imperial Jade", "[234B] 234B 666B 88B GD GD", "claims 8B", {}),
        ("Imperial Jade", "[234B] 234B 666B 888B 2B", "claims 2B", {}),
        (None, "[234B] 234B 666B 888B 2B", "claims 5B", {}),
        *(("Nine Gates", GATES, f"claims {n}C", {}) for n in (1, 3, 4, 6, 7, 9)),
        ("Nine Gates", GATES.replace("C", "B"), "claims 3B", {}),
        (None, "1112334678999C", "claims 5C", {}),
        (None, "[111C] 2345678999C", "claims 4C", {}),
        ("Wriggling Snake", "[111D] 22D 345D 67D 999D", "claims 8D", {}),
        ("Wriggling Snake", "[1111D] 234D 55D 67D [999D]", "claims 8D", {}),
        ("Wriggling Snake", "[111D] [234D] 56D 88D [999D]", "claims 7D", {}),
        (None, "[111D] [234D] 45D 88D [999D]", "claims 6D", {}),
        (None, "[111D] [234D] 56D 88D [999C]", "claims 7D", {}),
        ("Concealed Clear Suit", "123B 456B 789B 23B 55B", "draws 1B", {}),
        ("Concealed Clear Suit", "1122445577889B", "draws 9B", SEVEN),
        (None, "123B 456B 789B 23B 55B", "claims 1B", {}),
        (None, "123B 456B 789B 23B WW WW", "draws 1B", {}),
        ("Thirteen Unique Wonders", MAJORS_ONCE, "draws RD", {}),
        ("Thirteen Unique Wonders", MAJORS_ONCE.replace("WD", "RD"), "claims WD", {}),
        ("Thirteen Unique Wonders", MAJORS_ONCE.replace("WD", "RD"), "robs WD", {}),
    ],
)
def test_limit_hands_and_their_near_misses(name, hand, how, setting):
    table = won(hand, how, ScoreLimit=5000, **setting)
    assert limits(table) == ([name] if name else [])
    assert (table.position.holdings[SOUTH].score == 5000) == bool(name)


def test_heavens_blessing_survives_replacements():
    table = dealt(east="7777B 1F 789C 23D 55C 45B", loose="6B", then="4D")
    table.play("East kongs 7B; all pass; all finish; East declares 1F; East goes out")
    table.declare()
    assert limits(table, EAST) == ["Heaven's Blessing"]


def test_earths_blessing_is_a_win_on_easts_first_discard_alone():
    def first_moves(moves):
        table = dealt(east="4D 9D", west=CLOSED, then="4D 4D")
        table.play(f"all finish; {moves}")
        table.declare()
        return limits(table, table.position.win.seat)

    claim = "West claims mah-jong; the rest pass"
    assert first_moves(f"East discards 4D; {claim}") == ["Earth's Blessing"]
    assert first_moves(f"East discards 9D; all pass; South discards 4D; {claim}") == []


def test_a_first_draw_that_wins_is_no_blessing():
    table = dealt(east="9D", south=CLOSED, then="4D")
    table.play("all finish; East discards 9D; all pass; South goes out")
    table.declare()
    assert table.score(SOUTH).total == 88


@pytest.mark.parametrize(
    ("latest", "hand", "first"),
    [
        ("South draws 1B", "111B 777C 456B", "South kongs 1B; all pass"),
        ("South draws 1B", "[111B] 777C 456B", "South adds 1B; all pass"),
        ("West discards 1B", "111B 777C 456B", "South claims kong; the rest pass"),
    ],
)
def test_kong_upon_kong_starts_with_a_kong_of_any_type(latest, hand, first):
    table = stage(latest, south=f"{hand} 23D 55C", loose="7C 4D")
    table.play(f"{first}; South kongs 7C; all pass; South goes out")
    table.declare()
    assert limits(table) == ["Kong upon Kong"]


def test_earlier_kongs_do_not_matter_to_kong_upon_kong():
    table = stage("South draws 1B", south="111B 9999D 777C 2D 55C", loose="3D 7C 4D")
    table.play("South kongs 1B; all pass; South kongs 9D; all pass; South kongs 7C; all pass")
    table.play("South goes out")
    table.declare()
    assert limits(table) == ["Kong upon Kong"]


def test_one_kong_of_the_tile_just_drawn_is_not_kong_upon_kong():
    table = stage(
        "West draws 9D", west="999D", south=f"111B {REST}", loose="WW 4D", then="RD GD WD 1B"
    )
    table.play("West kongs 9D; all pass; West discards WW; all pass; North discards RD; all pass")
    table.play("East discards GD; all pass; South discards WD; all pass; West discards 1B")
    table.play("South claims kong; the rest pass; South goes out")
    table.declare()
    assert limits(table) == []


@pytest.mark.parametrize(("seat", "wins", "limit"), [(EAST, 12, 1), (EAST, 11, 0), (SOUTH, 12, 0)])
def test_easts_thirteenth_win_is_a_limit_hand(seat, wins, limit):
    name = ["East", "South"][seat]
    table = stage(f"{name} draws 4D", standing=Standing(east_wins=wins), **{name.lower(): READY})
    table.play(f"{name} goes out")
    table.declare()
    assert limits(table, seat) == ["East's 13th consecutive win"] * limit


HALF = 50 * LIMIT_PERCENT


@pytest.mark.parametrize(
    ("options", "total"),
    [
        ({"ScoreLimit": 87}, 87),
        ({"ScoreLimit": 87, "NoLimit": 1}, 88),
        ({"ScoreLimit": 0}, 0),
        ({"ConcealedFully": 2 * DOUBLE + 3}, 200),
        ({"ConcealedFully": HALF, "ScoreLimit": 1001}, 500),
        ({"ConcealedFully": LIMIT_PERCENT}, 10),
        ({"ConcealedFully": LIMIT_PERCENT, "NoLimit": 1}, 44),
        ({"ConcealedFully": 3 * HALF}, 1500),
        ({"ConcealedFully": HALF, "MahJongScore": 70 * LIMIT_PERCENT}, 700),
        ({"ConcealedFully": HALF + DOUBLE}, 500),
        ({"ConcealedFully": HALF + DOUBLE, "NoLimit": 1}, 88),
        ({"ConcealedFully": HALF + 1, "NoLimit": 1}, 46),
        ({"ConcealedFully": HALF, "NoLimit": 1}, 500),
        ({"ConcealedFully": 99 * DOUBLE, "NoLimit": 1}, 100_000_000),
    ],
)
def test_how_the_total_is_reached(options, total):
    """22 points, a double for scoring nothing, and whatever a concealed hand is worth."""
    assert won(CLOSED, "draws 4D", **options).score(SOUTH).total == total


@pytest.mark.parametrize(
    ("hand", "setting", "total"),
    [
        ("222B 444C 888D", {}, 24),
        ("[2222C] 444C 888D", {}, 16),
        ("[2222C] 444C 888D", THREE_KINDS, 32),
        (f"{RED} GD GD GD WD WD", {}, 14 << 3),
        ("NW NW EW EW WW WW [4F 4S]", {}, 12 << 1),
        ("NW NW 4F 4S", {}, 2),
        (f"{RED} {GREEN} {WHITE}", {"ScoreLimit": 100}, 100),
        ("[4F]", {"FlowersOwnEach": HALF}, 500),
        ("[777B] [123B] 1255899B", {}, 2),
        ("[777B] [123B] 1255899B", {"LosersPurity": 1}, 2 << 3),
        ("[777B] [123B] 125589B 1F", {"LosersPurity": 1}, 2 << 3),
        ("[777B] [123B] 125589B RD", {"LosersPurity": 1}, 2 << 1),
        ("[999B] [111D] 1199C 99D RD", {"LosersPurity": 1}, 8 << 1),
        ("[999B] [111D] 1199C 99D 1B", {"LosersPurity": 1}, 8 << 3),
        ("[999B] [111D] 1199C 99D 1F", {"LosersPurity": 1}, 8),
        (f"{SOUTHS} {WESTS} EW NW RD RD GD WD WW", {"LosersPurity": 1}, 10 << 3),
        (f"{SOUTHS} {WESTS} EW NW RD RD GD WD 1F", {"LosersPurity": 1}, 10 << 1),
        ("888D", {"LosersPurity": 1, "ConcealedAlmost": DOUBLE}, 4 << 1),
        ("[888D]", {"LosersPurity": 1, "ConcealedAlmost": DOUBLE}, 2),
        ("888D", {"ConcealedAlmost": DOUBLE}, 4),
    ],
)
def test_what_north_scores_as_a_loser(hand, setting, total):
    table = won(READY, "draws 4D", north=hand, **setting)
    assert table.position.holdings[NORTH].score == total


def test_a_score_is_explained_item_by_item():
    table = won(f"{RED} 999B 456B SW SW 78C", "draws 9C")
    assert table.score(SOUTH).explain().splitlines() == [
        "Exposed major pung (RD RD RD)    4 points",
        "Concealed major pung (9B 9B 9B)  8 points",
        "Pair of own wind (SW SW)         2 points",
        "Going out                        20 points",
        "Winning from the wall            2 points",
        "Set of dragons (RD RD RD)        1 double",
        "36 points and 1 double: score 72",
    ]
    assert table.score(NORTH).explain() == "0 points: score 0"
    assert table.score(SOUTH).explain() in [getattr(e, "explanation", "") for e in table.events]


@pytest.mark.parametrize(
    ("options", "worth", "summary"),
    [
        ({"ScoreLimit": 88}, "1 double", "22 points and 2 doubles: score 88"),
        ({"ScoreLimit": 50}, "1 double", "22 points and 2 doubles, cut to the limit: score 50"),
        ({"ConcealedFully": 2 * HALF}, "the limit", "A limit hand: score 1000"),
        ({"ConcealedFully": HALF}, "50% of the limit", "50% of the limit: score 500"),
        (
            {"ConcealedFully": 30 * DOUBLE + 1, "NoLimit": 1},
            "1 point and 30 doubles",
            "23 points and 31 doubles, cut to the highest score there is: score 100000000",
        ),
    ],
)
def test_the_explanation_ends_with_how_the_total_was_reached(options, worth, summary):
    *_, last_item, last = won(CLOSED, "draws 4D", **options).score(SOUTH).explain().splitlines()
    assert (" ".join(last_item.split()), last) == (f"Fully concealed {worth}", summary)


def test_an_explanation_lists_points_then_doubles_then_limits():
    table = won(f"{RED} {GREEN} {WHITE} 22B 55C", "claims 2B", MahJongScore=HALF)
    kinds = [(award.limit_percent > 0, award.doubles > 0) for award in table.score(SOUTH).awards]
    assert kinds == [(False, False)] * 4 + [(False, True)] * 5 + [(True, False)] * 2


def test_thirteen_unique_wonders_on_a_discard_are_only_semi_concealed():
    table = won(MAJORS_ONCE, "claims RD", ConcealedAlmost=DOUBLE)
    assert {"Semi-concealed", "Fully concealed"} & set(table.items(SOUTH)) == {"Semi-concealed"}


def test_robbing_the_second_of_two_kongs_is_not_kong_upon_kong():
    table = stage("West draws 9D", west="[444D] 999D", south=READY, loose="4D")
    table.play("West kongs 9D; all pass; West adds 4D; South claims mah-jong; the rest pass")
    table.declare()
    assert table.score(SOUTH).total == 80
