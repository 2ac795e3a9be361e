"""Train a value network of robots/data by temporal-difference learning on practice hands."""

import click
import numpy as np
from learner import BATCH, Learner
from solitaire import MILD, STERN, Solitaire

from robots.expert import layout as at
from robots.expert.features import features
from robots.expert.network import chance, read_network
from robots.expert.plans import ANY
from robots.expert.prospects import LOSER_SCORE_FLOOR, prospects

WIDTHS = [160, 64, 4]
TRACE = 0.6
REMEMBERED = 200_000
REPLAYS = 4
# Points for each column of the prospects, to anybody but East, whose are half as much again.
WINNER_SCORE, LOSER_SCORE = 68, 16
STAKES = np.array([0, 4, -4 / 3 * WINNER_SCORE, 0], "f4")
LOSERS_STAKES = np.array([0, 0, -8 / 3 * LOSER_SCORE, 8 / 3], "f4")


def settlement(outcomes, settings):
    return outcomes @ STAKES + outcomes @ LOSERS_STAKES * settings[:, at.LOSERS_SETTLE]


def best_of_each(values, hands):
    """The place of the highest value of each hand. `hands` is in order."""
    order = np.lexsort((values, hands))
    return order[np.append(np.flatnonzero(np.diff(hands)), len(hands) - 1)]


def practise(network, size, kind, rng, haste):
    """Play a batch of hands. Returns each position chosen, and what came of it.

    `haste` is points for a tile nearer to a win, which a network needs until it has seen wins.
    """
    table = Solitaire(size, rng, varied=0.25, kind=kind)
    # Some hands lean to one plan, or against claiming, so that these are tried at all.
    leanings = 30 * np.eye(24, 7, dtype="f4")[rng.integers(24, size=size)]
    turns = []
    while table.playing.any():
        hands, _, rows, settings = choices = table.advance()
        if not len(hands):
            continue
        seen = features(rows, settings)
        outcomes = prospects(network, seen)
        values = settlement(outcomes, settings) - haste * seen.missing[ANY]
        lean = (leanings[hands] * np.vstack([seen.missing, 2 * rows[:, at.EXPOSED]]).T).sum(axis=1)
        noise = rng.gumbel(size=len(hands)) * np.where(rng.random(size) < 0.06, 50, 2)[hands]
        best, chosen = best_of_each(values, hands), best_of_each(values - lean + noise, hands)
        who = hands[chosen]
        ended, still_open = table.ended[who], table.open[who]
        table.take(*choices, seen, chosen)
        # Long hands are cut short about as often as rivals would end them.
        cut = who[rng.random(len(who)) > still_open**0.7]
        table.playing[cut], table.ended[cut] = False, outcomes[chosen[np.isin(who, cut)]]
        bases = np.column_stack([seen.winning, seen.losing + LOSER_SCORE_FLOOR])[chosen]
        kept = ~np.isin(who, cut)
        turns.append(
            (
                who,
                ended,
                still_open,
                outcomes[best],
                outcomes[chosen],
                seen.inputs[chosen],
                bases,
                kept,
            )
        )
    returns, inputs, targets = table.ended, [], []
    for who, ended, still_open, best, chosen, position, bases, kept in reversed(turns):
        target = returns[who]
        returns[who] = ended + still_open[:, None] * (best + TRACE * (target - chosen))
        target[:, 1::2] /= bases
        inputs.append(position[kept])
        targets.append(target[kept])
    return np.vstack(inputs), np.vstack(targets), settlement(returns, table.settings).mean()


def slope(raw, target):
    win, win_score, loss, loss_score = target.T
    return np.column_stack(
        [
            2 * (chance(raw[:, 0]) - win),
            win - win_score * np.exp(-raw[:, 1]),
            0.5 * ((1 - win) * chance(raw[:, 2]) - loss),
            0.3 * (loss - loss_score * np.exp(-raw[:, 3])),
        ]
    )


@click.command()
@click.argument("path")
@click.argument("rounds", type=int)
@click.option("--hands", default=1024, help="In each round.")
@click.option("--start", help="Go on from the network in this file, in smaller steps.")
@click.option("--stern", is_flag=True, help="Practise against the harder rivals.")
def main(path, rounds, hands, start, stern):
    kind = STERN if stern else MILD
    rng = np.random.default_rng(rounds if start else 1)
    table = Solitaire(1, rng, 0, kind)
    width = features(table.hands, table.settings).inputs.shape[1]
    sample, _, _ = practise([np.zeros((width + 1, 4), "f4")], hands, kind, rng, haste=100)
    learner = Learner(sample, WIDTHS, rng)
    if start:
        learner.start_from(read_network(start))
    inputs, targets = np.zeros((REMEMBERED, width), "f4"), np.zeros((REMEMBERED, 4), "f4")
    count, gains = 0, []
    for done in range(rounds):
        haste = 0 if start else max(0, 100 - 8 * done)
        new, wanted, gain = practise(learner.network(), hands, kind, rng, haste)
        places = np.arange(count, count + len(new)) % REMEMBERED
        inputs[places], targets[places] = new, wanted
        count += len(new)
        rate = (min(5e-4, 5e-5 * (1 + done)) if start else 1.5e-3) * (1.05 - done / rounds)
        steps = REPLAYS * len(new) // BATCH
        learner.fit(inputs[:count], targets[:count], slope, steps, rate, memory=0.997)
        gains.append(gain)
        if done % 20 == 19 or done == rounds - 1:
            print(f"round {done + 1}: {count} positions, {np.mean(gains[-20:]):+.1f}", flush=True)
            learner.save(path)


if __name__ == "__main__":
    main()
