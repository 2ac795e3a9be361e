import random
from itertools import chain, combinations_with_replacement

import numpy as np
import pytest

from mjserver.rules.melds import Meld, Shape
from mjserver.rules.options import Options
from mjserver.rules.sets.classical.complete import waits
from mjserver.rules.sets.registry import DEFAULT_RULES
from mjserver.rules.shapes import count_tiles
from protocol.tiles import HONOURS, MAJORS, PLAYING, SUITS, parse_tiles
from robots.expert import plans
from robots.expert.encoding import hand_of, setting_of
from robots.families import missing_without, nearest_form, nearest_sets
from tests.robots.seats import view_of
from tests.rules.staging import EAST, dealt

PUNGS = [[tile] * 3 for tile in PLAYING]
CHOWS = [[tile, tile + 1, tile + 2] for suit in SUITS for tile in suit[:7]]
DECLARED = [Meld(Shape.CHOW, 0, True), Meld(Shape.CHOW, 3, True)]


def nearest(counts, seven_pairs):
    return nearest_form(DEFAULT_RULES.forms(Options(seven_pairs=seven_pairs)), counts, 4)


def complete_hands(sets, pairs, count):
    """Every hand of so many of these sets and a pair, as counts."""
    chosen = combinations_with_replacement(sets, count)
    bodies = np.array([count_tiles(chain(*each))[:34] for each in chosen], np.int8)
    hands = (bodies[:, None] + 2 * np.eye(34, dtype=np.int8)[list(pairs)]).reshape(-1, 34)
    return np.asfortranarray(hands[hands.max(axis=1) <= 4])  # `lacking` reads whole columns


def lacking(targets, counts):
    shared = sum(np.minimum(targets[:, tile], counts[tile]) for tile in PLAYING if counts[tile])
    return targets[0].sum() - shared.max()


def random_hands(size, count):
    rng = random.Random(size)
    for _ in range(count):
        kinds = rng.choice([PLAYING, [*SUITS[0], *HONOURS], SUITS[0], range(14)])
        yield count_tiles(rng.sample([*kinds] * 4, size))


def test_distance_is_that_to_the_nearest_of_all_complete_hands():
    targets = complete_hands(PUNGS + CHOWS, PLAYING, 2)
    for counts in random_hands(7, 60):
        assert nearest_sets(counts, 2, ())[0] == lacking(targets, counts)
        tile = counts.index(max(counts))
        (after,) = missing_without(DEFAULT_RULES.forms(Options()), counts, 2, [tile])
        counts[tile] -= 1
        assert after == lacking(targets, counts)


def test_a_waiting_hand_has_the_waits_that_the_rules_give():
    waiting = 0
    for counts in random_hands(13, 500):
        missing, helpers = nearest(counts, seven_pairs=True)
        expected = [tile for tile in waits(counts, [], True) if counts[tile] < 4]
        assert (helpers if missing == 1 else []) == expected
        waiting += missing == 1
    assert waiting > 30


@pytest.mark.parametrize(
    ("hand", "seven_pairs", "missing", "helpers"),
    [
        ("1112345678999B", False, 1, parse_tiles("123456789B")),
        ("19B 19C 19D EW SW WW NW RD GD WD", False, 1, MAJORS),
        ("19B 19C 159D EW SW WW NW RD RD", False, 2, parse_tiles("GD WD")),
        ("1199B 1199C 1199D EW", True, 1, parse_tiles("EW")),
        ("1199B 1199C 1199D EW", False, 4, parse_tiles("19B 19C 19D")),
    ],
)
def test_special_hands_count(hand, seven_pairs, missing, helpers):
    assert nearest(count_tiles(parse_tiles(hand)), seven_pairs) == (missing, sorted(helpers))


@pytest.mark.parametrize(
    ("plan", "sets", "pairs", "melds"),
    [
        (plans.ANY, PUNGS + CHOWS, PLAYING, DECLARED),
        (plans.ALL_CHOWS, CHOWS, [*range(27), 28, 29, 30], DECLARED),
        (plans.ONE_SUIT, PUNGS[:9] + CHOWS[:7], SUITS[0], DECLARED),
        (
            plans.SUIT_AND_HONOURS,
            PUNGS[:9] + PUNGS[27:] + CHOWS[:7],
            [*range(9), *HONOURS],
            DECLARED,
        ),
        (plans.ALL_PUNGS, PUNGS, PLAYING, [Meld(Shape.KONG, 20), Meld(Shape.KONG, 21)]),
    ],
    ids=["any", "chows", "one suit", "suit and honours", "pungs"],
)
def test_each_plan_is_as_far_as_its_nearest_hand(plan, sets, pairs, melds):
    targets, hands = complete_hands(sets, pairs, 2), list(random_hands(7, 40))
    columns = np.array([hand_of(counts, melds) for counts in hands]).T
    settings = setting_of(view_of(dealt(), EAST)).repeat(len(hands), axis=1)
    missing, helping, _ = plans.plans(columns, settings)
    furthest = 6 if plan == plans.ALL_CHOWS else 14
    assert missing[plan].tolist() == [min(furthest, lacking(targets, h)) for h in hands]
    for counts, helps in list(zip(hands, helping[plan].T, strict=True))[:8]:
        now = min(furthest, lacking(targets, counts))
        for tile in (tile for tile in PLAYING if counts[tile] < 4):
            assert helps[tile] == (lacking(targets, np.add(counts, count_tiles([tile]))) < now)
