"""The quick answers of the rules agree with asking about everything."""

import random

import pytest

from mjserver.rules import moves as mv
from mjserver.rules.hand import Hand
from mjserver.rules.legality import legal_moves, why_not
from mjserver.rules.melds import PLACES, Meld, Shape
from mjserver.rules.position import Phase
from mjserver.rules.sets.classical.complete import arrangements, is_complete, waits
from mjserver.rules.sets.registry import RULE_SETS
from mjserver.rules.shapes import count_tiles
from mjserver.rules.standing import Standing
from mjserver.rules.wall import Wall
from protocol.tiles import HIDDEN, MAJORS, PLAYING, TILE_BY_CODE, format_tiles, parse_tiles

BY_TILE = (mv.Discard, mv.DeclareBonus, mv.ConcealedKong, mv.AddToPung)
MOVES = [
    *(kind(tile) for kind in BY_TILE for tile in range(HIDDEN)),
    *(mv.Discard(tile, calling=True) for tile in range(HIDDEN)),
    *map(mv.Chow, PLACES),
    *(mv.Pass(), mv.Pung(), mv.Kong(), mv.MahJong(), mv.FinishOpening()),
]


@pytest.mark.parametrize("rules", RULE_SETS)
def test_the_legal_moves_are_those_that_are_not_refused(rules):
    options, rng = RULE_SETS[rules].options, random.Random(1)
    for seed in range(3):
        hand = Hand(options, Standing(), Wall.from_seed(seed, options))
        hand.deal()
        position = hand.position
        while position.phase not in (Phase.DECLARING, Phase.OVER):
            seat = position.awaited()[0]
            moves = legal_moves(position, seat)
            assert set(moves) == {m for m in MOVES if why_not(position, seat, m) is None}
            hand.play(seat, rng.choice(moves))


def test_no_complete_hand_or_wait_is_overlooked():
    rng = random.Random(1)
    for number in range(150):
        sets = [[t] * 3 for t in rng.sample(PLAYING, 4)]
        sets += [[t, t + 1, t + 2] for t in rng.sample(range(27), 12) if t % 9 < 7]
        whole = [
            [tile for each in rng.sample(sets, 4) for tile in each] + [rng.choice(PLAYING)] * 2,
            rng.choices(PLAYING, k=7) * 2,
            [*MAJORS, rng.choice(sorted(MAJORS))],
        ][number % 3]
        held, seven_pairs = rng.sample(whole, 13), rng.random() < 0.7
        hands = {tile: count_tiles([*held, tile]) for tile in PLAYING}
        winning = [t for t in PLAYING if any(arrangements(hands[t], [], seven_pairs))]
        assert winning or (number % 3 == 1 and not seven_pairs)
        assert waits(count_tiles(held), [], seven_pairs) == winning
        assert [t for t in PLAYING if is_complete(hands[t], [], seven_pairs)] == winning


@pytest.mark.parametrize(
    ("declared", "held", "winning"),
    [
        ("pung 1C, pung 2C, pung 3C", "2345B", "2B 5B"),
        ("pung 1C, pung 2C, pung 3C", "99D RD RD", "9D RD"),
        ("pung 1C, pung 2C, pair 3C", "123D 23B", "1B 4B"),
        ("pair 1C, pair 2C, pair 3C", "1199D EW EW RD", "RD"),
    ],
)
def test_the_waits_of_a_hand_with_declared_sets_or_pairs(declared, held, winning):
    words = map(str.split, declared.split(", "))
    melds = [Meld(Shape(shape), TILE_BY_CODE[code]) for shape, code in words]
    assert format_tiles(waits(count_tiles(parse_tiles(held)), melds, True)) == winning
