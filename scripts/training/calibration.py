"""Play simulated hands with the networks in FOLDER, and compare what they expect with what comes.

The look a turn ahead rests on a model of the rivals. A sort of hand whose ratios are far from 1
shows a fault in that model, which no amount of training would mend.
"""

from pathlib import Path

import click
import numpy as np

from robots.expert import layout as at
from robots.expert import plans
from robots.expert.prospects import LOSS, LOSS_SCORE, WIN, WIN_SCORE
from scripts.training import simulator
from scripts.training import tables as tb
from scripts.training.rollouts import agent_in
from scripts.training.scores import gains

_AT_ONCE = 200


def _sorts(agent, chosen):
    missing, discards = agent.missing[:, chosen], agent.settings[at.DISCARDS]
    quickest = missing == missing[plans.ANY]
    return {
        "all": discards >= 0,
        "early": discards < 16,
        "late": discards >= 40,
        "waiting": missing[plans.ANY] == 1,
        "four chows": quickest[plans.ALL_CHOWS],
        "one suit": quickest[plans.SUIT_AND_HONOURS],
        "all pungs": quickest[plans.ALL_PUNGS],
    }


def calibrate(agent, tables):
    """By sort of position: the sums of what was expected, and of what came."""
    noted = []
    simulator.begin(tables, agent.model)
    while len(places := np.flatnonzero(tables["phase"] != tb.OVER)):
        agent.consider(tables, places)
        chosen = agent.best(agent.values)
        told, ahead, worth = agent.told[chosen], agent.ahead[:, chosen], agent.stakes.worth
        sorts = _sorts(agent, chosen)
        counted = np.array([*sorts.values()]) & (told[:, simulator.MOVE] != tb.MAH_JONG)
        noted.append((places, ahead, worth, counted))
        simulator.take(tables, places, told, agent.model)
    places, ahead, worth, counted = map(np.hstack, zip(*noted, strict=True))
    winner, seat = tables["winner"][places], tables["agent"][places]
    own, won = tables["scores"][places, seat], winner == seat
    lost = ~won & (winner != tb.NOBODY)
    came = won, won * own, lost * own, lost * (gains(tables)[places] - own * worth[LOSS_SCORE])
    expected = ahead[WIN], ahead[WIN_SCORE], ahead[LOSS_SCORE], ahead[LOSS] * worth[LOSS]
    return [*sorts], np.inner(counted, np.array([expected, came]))


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("hands", type=click.IntRange(2))
@click.option("--seed", default=1, help="Of the walls.")
def main(folder, hands, seed):
    agent, rng = agent_in(folder), np.random.default_rng(seed)
    points, sums = [], 0
    for start in range(0, hands, _AT_ONCE):
        tables = simulator.dealt_tables(min(_AT_ONCE, hands - start), rng)
        sorts, more = calibrate(agent, tables)
        sums += more
        points.extend(gains(tables))
    print(f"{np.mean(points):+.1f} ±{1.96 * np.std(points) / hands**0.5:.1f} points a hand")
    print("came over expected  wins  winning score  losing score  owed")
    for sort, (expected, came) in zip(sorts, sums, strict=True):
        if expected.all():
            print("{:18}{:6.2f}{:15.2f}{:14.2f}{:6.2f}".format(sort, *came / expected))


if __name__ == "__main__":
    main()
