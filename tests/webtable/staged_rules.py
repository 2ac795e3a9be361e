"""Stacked walls for the rule sets in which the referee declares."""

from collections import Counter

from mjserver.rules import moves as mv
from mjserver.rules.game import Game
from mjserver.rules.sets.registry import rule_set
from mjserver.rules.standing import Standing
from mjserver.rules.wall import Wall, dealt_singly, kind_of, tile_ids
from protocol.tiles import parse_tiles
from tests.webtable.staged import played


def dealt(rules, *hands, draws="", loose="", moves="", standing=None, **options):
    """Hands that are short, or not given, are filled with what is left. East has the first draw."""
    rules = rule_set(rules)
    options = rules.options.changed({"Timeout": 0, **options})
    hands = [[*parse_tiles(hand)] for hand in (*hands, "", "", "")[:4]]
    drawn, back = parse_tiles(draws), parse_tiles(loose)[::-1]
    rest = Counter(map(kind_of, tile_ids(rules.honours, options.flowers)))
    rest -= Counter([*(tile for hand in hands for tile in hand), *drawn, *back])
    playing = [tile for tile in rest.elements() if tile < 34]
    # Every fifth of the sorted tiles makes few sets.
    spare = iter(
        [*(tile for n in range(5) for tile in playing[n::5]), *(t for t in rest if t >= 34)]
    )
    for hand in hands:
        hand += [next(spare) for _ in range(rules.hand_size - len(hand))]
    front = [tile for tiles in zip(*hands, strict=True) for tile in tiles]
    game = Game(options, standing=standing or Standing())
    game.deal(Wall.from_tiles([*front, *drawn, *spare, *back], dealt_singly(rules)))
    return played(game, moves)


def riichi_hand(**more):
    """East can declare riichi by discarding RD, and then draws 4B, which wins."""
    return dealt("riichi-lite", "123C 456C 789D 23B 99B", draws="RD NW NW NW 4B", **more)


def three_winners():
    """East has discarded 5B, West and North have claimed it to win, and so can South."""
    south = "123C 123C 123D 123D 46B RD RD"
    west, north = "456C 456C 456D 456D 46B GD GD", "789C 789C 789D 789D 46B WD WD"
    return dealt("taiwanese16", "5B", south, west, north, draws="EW", moves="Ed5B Wm Nm")


def face_down_kongs():
    """East has five kongs, and is about to discard."""
    moves = "EK2C EK3C EK2D EK3D EK7B"
    east, loose = "2222C 3333C 2222D 3333D", "777B EW 9B"
    return dealt("taiwanese16", east, draws="7B", loose=loose, moves=moves)


def last_draw():
    """East has declared riichi, nobody else is ready, and South has drawn the last tile."""
    game = riichi_hand(moves="EoRD")
    position = game.hand.position
    while position.live_tiles or position.offer is not None:
        seat = position.awaited()[0]
        drawn = position.holdings[seat].last_drawn
        game.play(seat, mv.Discard(drawn) if position.offer is None else mv.Pass())
    return game


def flush(rules):
    """East discards 1B, and then waits on the next four tiles. The others are far from a win."""
    east, odd = "123C 345C 567C 78C 99C", "124578D 124578B 1C"
    if rule_set(rules).hand_size == 16:
        east, odd = f"{east} 234C", f"{odd} 9D 9B 2C"
    return dealt(rules, east, odd, odd, odd.replace("2C", "8C"), draws="1B 666C 9C")
