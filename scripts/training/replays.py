"""Estimate how many points a hand CANDIDATE gains on BASELINE, from the moves where they differ.

CANDIDATE plays each hand. Wherever BASELINE would have moved otherwise, the referee plays on from
both moves several times, with the undrawn tiles shuffled and BASELINE in the seat. A hand's gain is
the sum of those differences, which has no bias (the performance difference lemma).

Strategies are named as for mj-arena, but cannot be programs. Each must go by the position alone.
"""

import random
import statistics

import click
from attrs import evolve, frozen

from mjserver.rules.hand import Hand
from mjserver.rules.moves import Move
from mjserver.rules.options import Options
from robots.arena.contest import Contest
from robots.arena.table import play_out
from robots.arena.tally import margin_of
from robots.strategy import Strategy, StrategyError
from robots.threads import use_one_thread
from robots.tiers import strategy_for

_REPORT_EVERY = 100


@frozen
class Disagreement:
    before: list[Move]
    """Every seat's choices up to this one, in the order in which they were asked for."""
    candidate_move: Move
    baseline_move: Move
    undrawn: range


class _Recording(Strategy):
    """Plays all four seats, and notes where the baseline would not move as the candidate does."""

    def __init__(self, comparison, seat):
        super().__init__()
        self._comparison, self._seat, self._made = comparison, seat, []
        self.disagreements = []

    def choose(self, view, moves):
        if view.seat != self._seat:
            move = self._comparison.opponent.choose(view, moves)
        else:
            move = self._comparison.candidate.choose(view, moves)
            if (other := self._comparison.baseline.choose(view, moves)) != move:
                self.disagreements.append(Disagreement([*self._made], move, other, view.undrawn))
        self._made.append(move)
        return move


class _Scripted(Strategy):
    """Plays all four seats: some given choices first, and then each seat's own strategy."""

    def __init__(self, script, strategies):
        super().__init__()
        self._script, self._strategies = iter(script), strategies

    def choose(self, view, moves):
        return next(self._script, None) or self._strategies[view.seat].choose(view, moves)


@frozen
class Comparison:
    candidate: Strategy
    baseline: Strategy
    opponent: Strategy
    replays: int

    def gains(self, hand, seat, shuffle):
        """Play the hand, and return what the candidate gains by each decision that differs."""
        recording = _Recording(self, seat)
        play_out(hand, [recording] * 4)
        return [
            statistics.fmean(self._replay(hand, seat, each, shuffle) for _ in range(self.replays))
            for each in recording.disagreements
        ]

    def _replay(self, hand, seat, disagreement, shuffle):
        """Both moves get the same wall, so that much of the luck cancels."""
        ids = bytearray(hand.wall.ids)
        undrawn = slice(disagreement.undrawn.start, disagreement.undrawn.stop)
        shuffle(tiles := ids[undrawn])
        ids[undrawn] = tiles
        wall = evolve(hand.wall, ids=bytes(ids), seed=None)
        strategies = [self.baseline if each == seat else self.opponent for each in range(4)]

        def points_after(move):
            again = Hand(hand.position.options, hand.position.standing, wall)
            play_out(again, [_Scripted([*disagreement.before, move], strategies)] * 4)
            return again.position.changes[seat]

        return points_after(disagreement.candidate_move) - points_after(disagreement.baseline_move)


def _report(gains):
    totals = [sum(each) for each in gains]
    return (
        f"{len(gains)} hands, {sum(map(len, gains))} decisions differ: "
        f"{statistics.fmean(totals):+.1f} ±{margin_of(totals):.1f} points a hand"
    )


@click.command(help=__doc__)
@click.argument("candidate")
@click.argument("baseline")
@click.option("--against", default="moderate", show_default=True, help="The other three seats.")
@click.option("--hands", type=click.IntRange(2), default=1000, show_default=True)
@click.option(
    "--replays", type=click.IntRange(1), default=8, show_default=True, help="Of each decision."
)
@click.option("--seed", default=1, show_default=True, help="Of the walls.")
def main(candidate, baseline, against, hands, replays, seed):
    use_one_thread()
    contest, rng, gains = Contest((), Options(), seed), random.Random(seed), []
    try:
        comparison = Comparison(*map(strategy_for, (candidate, baseline, against)), replays)
        for wall in range(hands):
            # The prevailing wind changes with each wall, and the seat with every fourth.
            gains.append(comparison.gains(contest.hand(4 * wall + 1), wall // 4 % 4, rng.shuffle))
            if len(gains) % _REPORT_EVERY == 0 or len(gains) == hands:
                click.echo(_report(gains))
    except StrategyError as error:
        raise click.ClickException(f"{error}\n{error.details}".strip()) from None


if __name__ == "__main__":
    main()
