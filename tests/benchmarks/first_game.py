"""How a player who knows only what the lessons teach does in the game that follows them."""

import random
import statistics

from mjserver.rules import moves as mv
from mjserver.rules.hand import Hand
from mjserver.rules.options import Options
from mjserver.rules.standing import Standing
from mjserver.rules.wall import Wall
from protocol.tiles import HONOURS
from robots.arena.table import play_out
from robots.robot import Robot
from robots.tiers import robot_for
from webtable.wording import tiles_of

GAMES = 200
OPTIONS = Options().changed({"NumRounds": 1})


def neighbours(tile):
    near = () if tile in HONOURS else (tile - 1, tile + 1)
    return [other for other in near if other // 9 == tile // 9]


class Learner(Robot):
    """Throws the tile with the fewest twins and neighbours, and takes every pung and kong.

    It takes a chow unless a tile that it would use is in a pair or a run of three. It looks at no
    discard and no score, and makes the share `slips` of its discards and claims at random.
    """

    def __init__(self, seed, slips):
        super().__init__(seed)
        self.chance, self.slips = random.Random(seed), slips

    def weigh(self, view, moves):
        slipped = self.chance.random() < self.slips
        return [self.chance.random() + (not slipped) * self.value(view, move) for move in moves]

    def value(self, view, move):
        counts = view.mine.counts
        if isinstance(move, mv.Discard):
            held = sum(counts[other] > 0 for other in neighbours(move.tile))
            return -2 * (counts[move.tile] - 1) - 2 * held
        if isinstance(move, mv.Chow):
            used = [tile for tile in tiles_of(move, view) if tile != view.offer]
            busy = counts[view.offer] or any(
                counts[tile] > 1 or sum(counts[other] > 0 for other in neighbours(tile)) == 2
                for tile in used
            )
            return -2 if busy else 2
        return 0 if isinstance(move, mv.Pass) else 4


def play(seed, slips, tier):
    """The learner's place, total, hands won and hands played."""
    chance, own = random.Random(seed), seed % 4
    players = [Learner(seed, slips) if n == own else robot_for(tier) for n in range(4)]
    standing, won = Standing(), 0
    while True:
        hand = Hand(OPTIONS, standing, Wall.from_seed(chance.getrandbits(31), OPTIONS))
        play_out(hand, [players[standing.player_at(seat)] for seat in range(4)])
        won += hand.record().result.winner == standing.seat_of(own)
        before, standing = standing, hand.position.standing_after()
        if standing.ends_game(before, OPTIONS.num_rounds):
            total = standing.totals[own]
            return 1 + sum(other > total for other in standing.totals), total, won, standing.hands


def main():
    for tier, slips in (("basic", 0), ("basic", 0.1), ("basic", 0.25), ("moderate", 0.1)):
        games = [play(seed, slips, tier) for seed in range(GAMES)]
        places, totals, won, hands = zip(*games, strict=True)
        print(
            f"{tier}, {slips:.0%} at random: first in {places.count(1) / GAMES:.0%} of games, "
            f"wins a hand in {1 - won.count(0) / GAMES:.0%}, {sum(won) / sum(hands):.0%} of hands, "
            f"mean total {statistics.mean(totals):+.0f}, {statistics.mean(hands):.1f} hands a game"
        )


if __name__ == "__main__":
    main()
