"""What a seat is told must follow from what it may see, under every rule set."""

import random

import pytest

from mjserver.rules import moves as mv
from mjserver.rules.game import Game
from mjserver.rules.legality import why_not
from mjserver.rules.melds import PLACES
from mjserver.rules.sets.registry import RULE_SETS, rule_set
from mjserver.rules.view import View
from mjserver.rules.wall import Schedule, Wall
from mjserver.table.catch_up import catch_up
from protocol.codec import VERSION
from protocol.tiles import BONUS, FIRST_FLOWER, HIDDEN, PLAYING, TILE_BY_CODE
from tests.support.games import new_game, steps

CLAIMS = [mv.MahJong(), mv.Kong(), mv.Pung(), mv.Pass(), *map(mv.Chow, PLACES)]
EVERY_MOVE = CLAIMS + [
    move
    for tile in range(HIDDEN)
    for move in (
        mv.Discard(tile),
        mv.Discard(tile, calling=True),
        mv.ConcealedKong(tile),
        mv.AddToPung(tile),
        mv.DeclareBonus(tile),
    )
]


@pytest.mark.parametrize("name", RULE_SETS)
def test_a_refusal_says_only_what_the_seat_could_work_out(name):
    game, rng = new_game(2, name), random.Random(2)
    hand, views = None, []
    for _, _, events in steps(game, rng):
        hand = hand or game.hand
        views = views or [View(game.options, game.standing, seat) for seat in range(4)]
        for view in views:
            for event in events:
                view.observe(event)
            for move in (*CLAIMS, *rng.sample(EVERY_MOVE, 5)):
                assert why_not(hand.position, view.seat, move) == why_not(view, view.seat, move)
        if game.history:
            break
    assert len(hand.moves) > 20


def after_easts_kong(name, code):
    """Two such games differ only in the kind of the kong, and in the dead wall."""
    rules, kind = rule_set(name), TILE_BY_CODE[code]
    kinds = [TILE_BY_CODE["RD"], TILE_BY_CODE["GD"]]
    kinds.remove(kind)
    tiles = [tile for _ in range(4) for tile in PLAYING if tile not in (kind, *kinds)]
    tiles[-1:-1] = [*BONUS, *kinds * 4]
    for place in (0, 4, 8, 12):
        tiles.insert(place, kind)
    game = Game(rules.options, Schedule(wall=Wall.from_tiles(tiles)))
    game.deal()
    game.play(0, mv.ConcealedKong(kind))
    game.play(0, mv.Discard(game.hand.position.holdings[0].last_drawn))
    return game


def all_that_is_told(game, seat):
    position, view = game.hand.position, View(game.options, game.standing, seat)
    for event in game.hand.record().events():
        view.observe(event)
    return (
        catch_up(game, (1, 2, 3, 4), seat, 0, VERSION, ""),
        [why_not(position, seat, move) for move in EVERY_MOVE],
        [view.unseen(tile) for tile in range(FIRST_FLOWER)],
        position.melds_seen_by_others(0),
    )


@pytest.mark.parametrize(
    "name", [rules.id for rules in RULE_SETS.values() if rules.face_down_kongs]
)
def test_the_kind_of_a_face_down_kong_changes_nothing_that_the_others_are_told(name):
    red, green = (after_easts_kong(name, code) for code in ("RD", "GD"))
    same = [all_that_is_told(red, seat) == all_that_is_told(green, seat) for seat in range(4)]
    assert same == [False, True, True, True]
    watched = [catch_up(game, (1, 2, 3, 4), None, 0, VERSION, "") for game in (red, green)]
    assert watched[0] == watched[1]
