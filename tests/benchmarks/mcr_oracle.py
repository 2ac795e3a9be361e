"""Our `mcr` scorer against PyMahjongGB 1.4.0 on fresh hands, which lean towards rare fan.

PyMahjongGB needs a C++ compiler, so it is not among the test packages: `pip install` it first.
"""

import argparse
import random
import sys
import time
from collections import Counter

from MahjongGB import MahjongFanCalculator

from mjserver.rules.melds import Shape
from mjserver.rules.sets.registry import rule_set
from tests.rules.random_hands import random_win

RULES = rule_set("mcr")
NAMES = [f"{suit}{n}" for suit in "WBT" for n in range(1, 10)] + [
    "F1",
    "F2",
    "F3",
    "F4",
    "J1",
    "J2",
    "J3",
]
PACKS = {Shape.CHOW: "CHI", Shape.PUNG: "PENG", Shape.KONG: "GANG"}


def oracle(hand):
    packs = tuple(
        (PACKS[meld.shape], NAMES[meld.tiles[1]], int(meld.exposed)) for meld in hand.melds
    )
    rows = MahjongFanCalculator(
        packs,
        tuple(NAMES[tile] for tile in hand.concealed),
        NAMES[hand.tile],
        len(hand.bonus),
        hand.self_drawn,
        hand.fourth,
        hand.kong_run > 0 or hand.source.value == "robbed",
        hand.last_tile,
        hand.seat,
        hand.wind,
        verbose=True,
    )
    return {name: points * count for points, count, _, name in rows}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=1)
    flags = parser.parse_args()
    rng, seen, spent, wrong = random.Random(flags.seed), Counter(), 0.0, 0
    for _ in range(flags.hands):
        hand = random_win(rng)
        start = time.process_time()
        ours = RULES.score(hand, RULES.options)
        spent += time.process_time() - start
        theirs = oracle(hand)
        seen.update(theirs.keys())
        if ours.total != sum(theirs.values()):
            wrong += 1
            print(hand, theirs, ours.explain(), sep="\n")
    print(f"{flags.hands - wrong:,} of {flags.hands:,} totals agree")
    rarest = ", ".join(f"{name} {count}" for name, count in seen.most_common()[-3:])
    fan = RULES.scoring_table(RULES.options)
    print(f"{len(seen)} of {len(fan)} fan came up; the rarest: {rarest}")
    print(f"{spent / flags.hands * 1e6:.0f} microseconds of CPU a hand")
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main()
