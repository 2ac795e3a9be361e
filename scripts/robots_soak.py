"""Play our robots under random options and styles, and fail at the first refused move.

Usage, from the top of the project: python -m scripts.robots_soak HANDS [SEED [all]]

With `all`, each hand has a random rule set, and Classical has a minimum and a limit on chows.
"""

import random
import sys
from collections import Counter

from mjserver.rules.hand import Hand
from mjserver.rules.melds import Shape
from mjserver.rules.options import Options
from mjserver.rules.sets.registry import RULE_SETS
from mjserver.rules.standing import Standing
from mjserver.rules.wall import SINGLY, Wall
from mjserver.wire.versions import at_protocol
from protocol.tiles import MAJORS
from robots.arena.table import play_out
from robots.style import PLAIN, Personality, Style
from robots.threads import use_one_thread
from robots.tiers import robot_for
from tests.support.games import random_options

TIER_SHARES = {"basic": 12, "moderate": 80, "veryGood": 4, "wizard": 4}


def random_personality(rng):
    def style():
        flags = ("randomness", "hiddenness", "majorness", "suitness")
        values = {flag: rng.choice((0, 0, 0.4, 1)) for flag in flags}
        return Style(chowness=rng.choice((-1, -0.4, 0, 1)), **values)

    if rng.random() < 0.9:
        return PLAIN
    return Personality(tuple(style() for _ in range(rng.randint(1, 2))), rng.choice((0, 20)))


def random_wall(rng, options):
    """One in five deals a seat most of the Thirteen Unique Wonders, or six pairs."""
    wall = Wall.from_seed(rng.getrandbits(64), options)
    if rng.random() < 0.8:
        return wall
    gift = rng.choice([rng.sample(sorted(MAJORS), 12), 2 * rng.sample(range(34), 6)])
    tiles, seat = list(wall.tiles), rng.randrange(4)
    for tile in gift:
        tiles.remove(tile)
    for index, tile in enumerate(gift):
        tiles.insert(4 * index + seat, tile)
    return Wall.from_tiles(tiles, SINGLY)


def any_rules(rng):
    options = rng.choice([*RULE_SETS.values()]).options
    values = {
        option.name: rng.choice([value for value, _ in option.choices] or range(option.most + 1))
        for option in options.offered
        if not option.attribute and (option.choices or (option.most or 99) < 99)
    }
    values |= {"Flowers": rng.randrange(2)}
    if options.offered.get("MinimumScore"):
        values |= random_options(rng) | {"MinimumScore": rng.choice((0, 40, 100))}
    return options.changed(values)


def soak(hands, seed, every_rule_set=False):
    """Counts of how the hands ended."""
    endings = Counter()
    for number in range(hands):
        rng = random.Random(f"{seed} {number}")
        if every_rule_set:
            options, wind = any_rules(rng), rng.randrange(4)
            hand = Hand(options, Standing(wind=wind), Wall.from_seed(rng.getrandbits(64), options))
        else:
            options = Options().changed(random_options(rng))
            options = at_protocol(options, rng.choice([1111] * 8 + [1034, 1000]))
            hand = Hand(options, Standing(wind=rng.randrange(4)), random_wall(rng, options))
        tiers = rng.choices(list(TIER_SHARES), TIER_SHARES.values(), k=4)
        try:
            play_out(hand, [robot_for(tier, number, random_personality(rng)) for tier in tiers])
        except Exception as error:
            error.add_note(f"in hand {number} of seed {seed}")
            raise
        endings[ending_of(hand.position)] += 1
    return endings


def ending_of(position):
    if position.win is None:
        return "wash-out"
    if position.rules.automatic:
        return f"a win in {position.rules.id}"
    melds = position.holdings[position.win.seat].melds
    if melds[0].shape is Shape.WONDERS:
        return "Thirteen Unique Wonders"
    return "Seven Pairs" if len(melds) == 7 else "four sets and a pair"


if __name__ == "__main__":
    use_one_thread()
    endings = soak(int(sys.argv[1]), sys.argv[2] if sys.argv[2:] else 1, sys.argv[3:] == ["all"])
    print(f"{endings.total()} hands and no refused move: {dict(endings)}")
