"""Train robots/data/values.npz on simulated hands, by fitted value iteration.

FOLDER has the two files that rivals.py writes, and gets values.npz.
"""

from collections import deque
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import click
import numpy as np

from protocol.tiles import FIRST_WIND, PLAYING
from robots.expert import layout as at
from robots.expert.features import features
from robots.expert.network import gated_tanh, read_network, sigmoid
from robots.expert.prospects import (
    LOSER_SCORE_FLOOR,
    LOSS,
    LOSS_SCORE,
    WIN,
    WIN_SCORE,
    from_outputs,
    prospects,
    whole_hand,
)
from scripts.training.optimiser import Layers, derivative, save
from scripts.training.rollouts import SLOTS, Samples, agent_in
from scripts.training.simulator import dealt_tables

SUIT_WIDTH, WIDTHS = 128, [288, 128, 4]
BATCH_SIZE, REPLAY_RATIO = 256, 9
_MAX_CONTRAST_ERROR = 0.06
CONTRAST_WEIGHT = 50
"""The weight of errors between a position's slots. Only those change a choice."""
# A new network would never get near a win, so at first it is paid for each tile nearer.
_SHAPING, _SHAPING_ROUNDS = 30, 200


def _mirror(size, by_tile):
    """An order of rows that turns each suit round."""
    rows = np.arange(size)
    for tiles in by_tile:
        rows[tiles] = rows[tiles][[t + 8 - 2 * (t % 9) if t < FIRST_WIND else t for t in PLAYING]]
    return rows


_HAND_MIRROR = _mirror(at.HAND_SIZE, [at.HELD, at.OPEN_PUNGS])
_SETTING_MIRROR = _mirror(
    at.SETTING_SIZE, [at.UNSEEN, at.DRAWN, at.OFFERED, at.FROM_LEFT, at.DANGER]
)


def features_of(samples, mirrored=False):
    hands, settings = samples.hands.reshape(at.HAND_SIZE, -1), np.tile(samples.settings, SLOTS)
    if mirrored:
        hands, settings = hands[_HAND_MIRROR], settings[_SETTING_MIRROR]
    return features(hands.astype("f4"), settings)


def _weighted_errors(errors, contrast):
    errors = errors.reshape(len(errors), SLOTS, -1)
    # One outlier must not upset a whole step.
    apart = np.clip(
        errors - errors.mean(axis=1, keepdims=True), -_MAX_CONTRAST_ERROR, _MAX_CONTRAST_ERROR
    )
    apart -= apart.mean(axis=1, keepdims=True)
    # The level comes from the hand that was kept, since the best of several estimates runs high.
    return (np.clip(errors[:, :1], -1, 1) + contrast * apart).reshape(len(errors), -1)


def output_gradient(raw, seen, samples):
    """Of the loss. Errors count in points, as a share of what is at stake."""
    found, wanted = from_outputs(raw, seen), samples.outcomes.reshape(4, -1)
    worth = np.tile(samples.worth, SLOTS)
    size = np.tile(
        ((found * worth)[1::2].sum(axis=0) + 25 * worth[1])[: len(samples.worth.T)], SLOTS
    )
    errors = (found - wanted) / size
    parts = worth.copy()
    parts[WIN] = 10 * worth[WIN_SCORE]
    in_all = _weighted_errors((worth * errors).sum(axis=0)[None], CONTRAST_WEIGHT)
    by_found = worth * in_all + parts * _weighted_errors(parts * errors, CONTRAST_WEIGHT / 2)
    win, win_score, lost, lost_score = by_found * found / size
    wins, loses = sigmoid(raw[::2])
    step = seen.losing + LOSER_SCORE_FLOOR
    by_points = [
        (1 - wins) * (win + win_score) - wins * (lost + lost_score),
        win_score,
        (1 - loses) * (lost + lost_score),
        by_found[LOSS_SCORE] * found[LOSS] * step / size,
    ]
    # A deviance for each output keeps it sound where few points depend on it.
    growth = np.exp(-np.maximum(raw[WIN_SCORE], -1))
    by_deviance = [
        2 * (wins - wanted[WIN]),
        wanted[WIN] - wanted[WIN_SCORE] / seen.winning * growth,
        (1 - wanted[WIN]) * loses - wanted[LOSS],
        0.3 * (wanted[LOSS] * (raw[LOSS_SCORE] + seen.losing / step) - wanted[LOSS_SCORE] / step),
    ]
    return np.array(by_points) + 0.1 * np.array(by_deviance)


class Trainer:
    """The value network as it learns."""

    def __init__(self, sample, rng):
        seen = features_of(sample)
        self.suits = Layers(np.hstack(seen.suits), [SUIT_WIDTH], rng, gated_tanh)
        self.whole = Layers(self._whole_hand(seen), WIDTHS, rng, gated_tanh)
        self.whole.matrices[-1] *= 0.1
        self.whole.matrices[-1][:, -1] = -1, 0.5, 3, 0.4

    def start_from(self, network):
        self.suits.start_from(network[:1])
        self.whole.start_from(network[1:])

    def _whole_hand(self, seen):
        sums = self.suits.forward(np.hstack(seen.suits))
        self.derivatives = derivative(gated_tanh, sums)
        return whole_hand(gated_tanh(sums).reshape(SUIT_WIDTH, 3, -1).swapaxes(0, 1), seen)

    def train_step(self, samples, mirrored, rate, ema_decay):
        seen = features_of(samples, mirrored)
        by_output = output_gradient(self.whole.forward(self._whole_hand(seen)), seen, samples)
        back = self.whole.learn(by_output, rate, ema_decay, 2 * SUIT_WIDTH)[:, None]
        by_suit = back[:SUIT_WIDTH] + back[SUIT_WIDTH:] * seen.likeliest
        self.suits.learn(by_suit.reshape(SUIT_WIDTH, -1) * self.derivatives, rate, ema_decay)

    def network(self):
        return self.suits.network() + self.whole.network()


def blank_network():
    """It thinks the same of every hand."""
    seen = features(np.zeros((at.HAND_SIZE, 1), "f4"), np.ones((at.SETTING_SIZE, 1), "f4"))
    shapes = (1, seen.suits.shape[1]), (4, 2 + len(seen.overall))
    return [(np.zeros(shape, "f4"), np.zeros((shape[0], 1), "f4")) for shape in shapes]


def roll_out(folder, network, hands, seed, shaping):
    agent, rng = agent_in(folder, network), np.random.default_rng(seed)
    return agent.roll_out(dealt_tables(hands, rng, varied=0.16, stacked=0.3), rng, shaping)


def points_of(samples, ahead):
    return (ahead.reshape(4, SLOTS, -1) * samples.worth[:, None]).sum(axis=0)


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("rounds", type=int)
@click.option("--hands", default=200, help="In each round.")
@click.option(
    "--rates", type=(float, float), default=(3e-4, 3e-5), help="The first and last learning rate."
)
@click.option("--memory", default=60, help="How many rounds the replay buffer holds.")
@click.option("--start", type=Path, help="Go on from the network in this file.")
@click.option("--workers", default=2, help="Processes that play rollouts.")
def main(folder, rounds, hands, rates, memory, start, workers):
    rng = np.random.default_rng(rounds)
    network = read_network(start) if start else blank_network()
    trainer = Trainer(roll_out(folder, network, 2 * hands, 0, _SHAPING), rng)
    if start:
        trainer.start_from(network)
    pending, replay_buffer, errors = deque(), deque(maxlen=memory), []
    with ProcessPoolExecutor(workers) as pool:
        for done, rate in enumerate(np.linspace(*rates, rounds), 1):
            shaping = 0 if start else _SHAPING * max(0, 1 - done / _SHAPING_ROUNDS)
            while len(pending) <= workers:
                seed = rng.integers(2**62)
                pending.append(pool.submit(roll_out, folder, network, hands, seed, shaping))
            replay_buffer.append(fresh := pending.popleft().result())
            error = points_of(
                fresh, prospects(network, features_of(fresh)) - fresh.outcomes.reshape(4, -1)
            )
            errors.append([error.mean(), abs(error).mean(), abs(error[0] - error[1]).mean()])
            for step in range(1 + REPLAY_RATIO * len(fresh.worth.T) // BATCH_SIZE):
                samples = _sample(replay_buffer, rng)
                trainer.train_step(samples, step % 2, rate * min(1, done / 20), 1 - 0.5 / memory)
            network = trainer.network()
            if done % 25 == 0 or done == rounds:
                report = "round {}: {:+.2f} too high, {:.2f} off, {:.2f} off between discards"
                print(report.format(done, *np.mean(errors[-25:], axis=0)), flush=True)
                save(folder / "values.npz", network)


def _sample(replay_buffer, rng):
    picked = []
    for place in rng.integers(len(replay_buffer), size=4):
        some = rng.integers(len(replay_buffer[place].worth.T), size=BATCH_SIZE // 4)
        picked.append([part.take(some, axis=-1) for part in replay_buffer[place]])
    return Samples(*(np.concatenate(parts, axis=-1) for parts in zip(*picked, strict=True)))


if __name__ == "__main__":
    main()
