"""From a seed to a wall and a deal, as MJPF has it; and walls given tile by tile."""

import hashlib
import random

import pytest

from mjserver.rules import events as ev
from mjserver.rules import moves as mv
from mjserver.rules.fairness import seed_digest, why_unfair
from mjserver.rules.game import Game
from mjserver.rules.options import Options
from mjserver.rules.seeds import MAX_SEED, SplitMix64, hand_seed, match_seed, shuffled
from mjserver.rules.wall import SINGLY, Schedule, Wall, WallError, kind_of
from protocol.tiles import BONUS, CODES, HIDDEN, PLAYING, format_tiles
from tests.support import needs
from tests.support.games import new_game, play

SEED = 12648430
PLAIN = [tile for tile in PLAYING for _ in range(4)]


@pytest.fixture(scope="module")
def vectors():
    return needs.vectors()


def codes(tiles):
    return [CODES[tile] for tile in tiles]


def mjpf_hands(ids, size):
    """The specification's deal: the hands dealt, those hands replaced, and East's first draw."""
    wall = [kind_of(tile_id) for tile_id in ids]
    hands = [wall[seat : 4 * size : 4] for seat in range(4)] + [[wall[4 * size]]]
    dealt = [codes(hand) for hand in hands[:4]]
    for hand in hands:
        while bonus := [tile for tile in hand if tile in BONUS]:
            hand.remove(bonus[0])
            hand.append(wall.pop())
    return dealt, [sorted(codes(hand)) for hand in hands[:4]], CODES[hands[4][0]]


def after_the_opening(seed, **options):
    game = new_game(seed, FlowersLoose=1, **options)
    game.deal()
    for seat, holding in enumerate(game.hand.position.holdings):
        while holding.tiles[-1] in BONUS:
            game.play(seat, mv.DeclareBonus(holding.tiles[-1]))
        game.play(seat, mv.FinishOpening())
    return [sorted(codes(holding.tiles)) for holding in game.hand.position.holdings]


def test_the_vectors_of_numbers_and_derived_seeds(vectors):
    assert set(vectors) == {"splitmix64", "hand_seeds", "match_seeds", "walls"}
    for vector in vectors["splitmix64"]:
        numbers = SplitMix64(int(vector["seed"]))
        assert [str(numbers.next()) for _ in vector["first"]] == vector["first"]
    for vector in vectors["hand_seeds"]:
        assert str(hand_seed(int(vector["match"]), vector["n"])) == vector["seed"]
    for vector in vectors["match_seeds"]:
        assert str(match_seed(int(vector["tournament"]), vector["i"])) == vector["seed"]


def test_the_vectors_of_walls(vectors):
    for vector in vectors["walls"]:
        ids = shuffled(list(range(vector["tiles"])), int(vector["seed"]))
        assert ids == vector["ids"]
        expected = vector["dealt"], vector["replaced"], vector["first_draw"]
        assert mjpf_hands(ids, vector["hand_size"]) == expected


def test_a_game_deals_and_replaces_as_the_vectors_say(vectors):
    playable = [v for v in vectors["walls"] if v["hand_size"] == 13 and v["tiles"] >= 136]
    assert len(playable) == 8
    for vector in playable:
        seed, flowers = int(vector["seed"]), vector["tiles"] == 144
        game = new_game(seed, Flowers=flowers)
        deal = game.deal()
        assert list(game.hand.wall.ids) == vector["ids"]
        dealt = [codes(e.tile for e in deal[:52] if e.seat == seat) for seat in range(4)]
        assert dealt == vector["dealt"]
        east, *others = vector["replaced"]
        expected = [sorted([*east, vector["first_draw"]]), *others]
        assert after_the_opening(seed, Flowers=flowers) == expected


def test_with_loose_flowers_every_seed_gives_the_hands_that_mjpf_gives():
    awkward = 0
    for seed in range(400):
        ids = shuffled(list(range(144)), seed)
        awkward += ids[52] >= 136
        _, (east, *others), first_draw = mjpf_hands(ids, 13)
        assert after_the_opening(seed) == [sorted([*east, first_draw]), *others]
        assert sorted(Wall.from_seed(seed, Options(flowers_loose=True)).ids) == list(range(144))
    assert awkward > 10


def test_known_values():
    assert SplitMix64(0).next() == 7960286522194355700
    assert SplitMix64(MAX_SEED).next() == 16490336266968443936
    assert hand_seed(SEED, 1) == 7226781558059641919
    assert match_seed(SEED, 3) == 1878641737993387478
    wall = Wall.from_seed(0, Options())
    assert list(wall.ids[:4] + wall.ids[-2:]) == [62, 4, 139, 17, 106, 126]
    assert format_tiles(wall.tiles[:52:4]) == "7D 4D 2F 4B SW 8B 6B 6C 9C 7D 3D 1F 8C"


@pytest.mark.parametrize("bound", [2**63 + 1, 2**63 + 2**61 + 1, 3 * 2**62 + 1])
def test_an_index_is_drawn_again_when_it_would_be_biased(bound):
    """With bounds so large, a quarter to a half of all numbers must be passed over."""
    numbers, indices = SplitMix64(1), SplitMix64(1)
    products = [numbers.next() * bound for _ in range(200)]
    kept = [product >> 64 for product in products if product % 2**64 >= 2**64 % bound]
    assert 70 < len(kept) < 180
    assert [indices.below(bound) for _ in kept] == kept


def test_which_seed_each_hand_gets():
    first, second = 11885676838612649606, 7226781558059641919
    assert [Schedule(SEED).seed_for(n) for n in (0, 1)] == [SEED, second]
    assert [Schedule(SEED, is_match=True).seed_for(n) for n in (0, 1)] == [first, second]
    game = play(new_game(SEED), until=lambda game: game.history and game.hand)
    assert [record.wall.seed for record in game.records()] == [SEED, second]


def test_a_given_wall_serves_every_hand_and_is_dealt_in_fours():
    wall = Wall.from_tiles(PLAIN)
    schedule = Schedule(SEED, wall=wall)
    assert (schedule.seed_for(1), schedule.wall_for(1, Options())) == (None, wall)
    game = Game(Options(flowers=False), schedule)
    game.deal()
    assert [format_tiles(holding.tiles) for holding in game.hand.position.holdings[:2]] == [
        "1C 1C 1C 1C 5C 5C 5C 5C 9C 9C 9C 9C 4D 5D",
        "2C 2C 2C 2C 6C 6C 6C 6C 1D 1D 1D 1D 4D",
    ]
    assert list(wall.ids) == list(range(136))


def test_a_secret_game_must_be_given_each_wall():
    assert Schedule().is_secret
    assert not Schedule(0).is_secret
    assert not Schedule(wall=Wall.from_tiles(PLAIN)).is_secret
    with pytest.raises(WallError, match="must be given"):
        Game().deal()


@pytest.mark.parametrize(
    ("tiles", "reason"),
    [
        ([0, *PLAIN[:-1]], "has 4 of 1C"),
        ([*PLAIN, *BONUS[:-1], BONUS[0]], "has 1 of 1F"),
        ([*PLAIN, HIDDEN], "has 0 of --"),
        (PLAIN[:-1], "not 135"),
        ([*PLAIN[:-1], BONUS[0]], "no flowers or seasons"),
    ],
)
def test_tiles_that_are_not_a_wall(tiles, reason):
    with pytest.raises(WallError, match=reason):
        Wall.from_tiles(tiles)


def test_a_deal_must_give_everybody_a_hand():
    with pytest.raises(WallError, match="East 14"):
        Wall.from_tiles(PLAIN, SINGLY[:-1] + b"\1")


def test_a_wall_that_does_not_suit_the_options_is_refused_at_the_deal():
    game = Game(schedule=Schedule(wall=Wall.from_tiles(PLAIN)))
    with pytest.raises(WallError, match="136 tiles, and with Flowers on it needs 144"):
        game.deal()
    game.play(0, mv.SetOption("Flowers", 0))
    assert len(game.deal()) == 53


def test_a_revealed_seed_is_checked_against_its_promise_and_the_tiles_seen():
    game = play(new_game(SEED, FlowersLoose=1), until=lambda game: game.history)
    seen = [ev.visible_to(1, event) for event in game.history[0].events()]
    assert any(isinstance(event, ev.Drew) and event.loose for event in seen)
    digest = hashlib.sha256(b"12648430:pepper").hexdigest()

    def verdict(seed=SEED, digest=digest, seen=seen):
        return why_unfair(digest, seed, "pepper", game.options, seen)

    assert verdict() is None
    assert "promised" in verdict(seed=SEED + 1)
    assert "promised" in verdict(seed=-1, digest=seed_digest(-1, "pepper"))
    assert "tile drawn" in verdict(seed=5, digest=seed_digest(5, "pepper"))
    assert "order" in verdict(seen=random.Random(1).sample(seen[:53], 53))
    assert "order" in verdict(seen=seen + [ev.Drew(0, HIDDEN)] * 144)
