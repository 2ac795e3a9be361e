"""Fit two networks to games that xmj's server logged with --logfile.

opponent_model.npz imitates those players in the simulator. rivals.npz reads them, for robots/data.
"""

from pathlib import Path

import click
import numpy as np

from robots.expert import layout as at
from robots.expert import rivals
from robots.expert.network import sigmoid
from scripts.training import tables as tb
from scripts.training.encoding import encode
from scripts.training.logs import decisions, logged_hands, steps_of
from scripts.training.opponent_model import INPUTS, MOST_MOVES, move_inputs
from scripts.training.optimiser import Layers, save
from scripts.training.scores import winning_score
from scripts.training.tables import compiled

CHOICES_A_STEP, POSITIONS_A_STEP = 128, 24


@compiled
def choices(tables, made, distances):
    """The inputs of every move, where each table's moves start, and which moves were made."""
    inputs = np.empty((len(tables) * 14, INPUTS), np.int8)
    starts, taken = np.zeros(len(tables) + 1, np.int64), np.zeros(len(inputs), np.float32)
    moves = np.empty((MOST_MOVES, 2), np.int64)
    for index in range(len(tables)):
        table, start = tables[index], starts[index]
        seat, claiming = np.int64(table.agent), table.phase == tb.CLAIMS
        count = tb.list_moves(
            table, table.hands[seat], claiming, seat == (table.turn + 1) % 4, moves
        )
        move_inputs(table, seat, moves, count, distances, inputs[start : start + count])
        for each in range(count):
            taken[start + each] = (moves[each] == made[index]).all()
        starts[index + 1] = start + count
    return inputs, starts, taken


def fit_opponent_model(tables, made, steps, rng):
    inputs, starts, taken = choices(tables, made, tb.DISTANCES)
    layers, agreed = Layers(inputs[: min(starts[-1], 100_000)].T, [96, 48, 1], rng), []
    for step in range(steps):
        places = rng.integers(len(tables), size=CHOICES_A_STEP)
        sizes = starts[places + 1] - starts[places]
        firsts = np.cumsum(sizes) - sizes
        rows = np.arange(sizes.sum()) + np.repeat(starts[places] - firsts, sizes)
        (logits,) = layers.forward(inputs[rows].T)
        odds = np.exp(logits - np.repeat(np.maximum.reduceat(logits, firsts), sizes))
        agreed.append(taken[rows] @ (odds == 1) / CHOICES_A_STEP)
        odds /= np.repeat(np.add.reduceat(odds, firsts), sizes)
        layers.learn((odds - taken[rows])[None], 4e-3 * (1.02 - step / steps), 0.99)
    print(f"opponent model: {len(tables)} choices, {np.mean(agreed[-200:]):.1%} made alike")
    return layers.network()


@compiled
def truths(tables, places, following, distances):
    """By tile, rival and position: their score on it, how many they hold, if they throw it next."""
    truth = np.zeros((3, at.KINDS, 3, len(places)), np.float32)
    for index, place in enumerate(places):
        table = tables[place]
        for rival in range(3):
            seat = (table.agent + rival + 1) % 4
            hand = table.hands[seat]
            truth[1, :, rival, index] = hand[: at.KINDS]
            for tile in range(at.KINDS if tb.missing(hand, distances) == 1 else 0):
                truth[0, tile, rival, index] = winning_score(
                    table, hand, seat, tile, True, distances
                )
            if following[place, seat] >= 0:
                truth[2, following[place, seat], rival, index] = 1
    return truth


def reading_gradient(raw, settings, seats, truth):
    (score, held, thrown), unseen = truth, settings[at.UNSEEN][:, None]
    waits, pungs, holds = sigmoid(raw[: rivals.GROWTH])
    gradient = np.empty_like(raw)
    gradient[rivals.WAITS] = 2 * (waits - (score > 0))
    gradient[rivals.PUNGS] = (pungs - (held >= 2)) * (unseen >= 2)
    gradient[rivals.HOLDS] = 0.5 * (holds * unseen - held)
    gradient[rivals.GROWTH] = (score > 0) - score / seats[at.WINNING, 1:] * np.exp(
        -raw[rivals.GROWTH]
    )
    share = unseen / unseen.sum(axis=0) * thrown.sum(axis=0)
    gradient[rivals.THROWS] = np.exp(np.minimum(raw[rivals.THROWS], 3)) * share - thrown
    return gradient


def fit_reading(tables, following, steps, rng):
    turns = np.flatnonzero(tables["phase"] == tb.TURN)
    sample = rivals.reading_inputs(*encode(tables, rng.choice(turns, 1000)))
    layers = Layers(sample.reshape(len(sample), -1), [48, 32, 5], rng)
    for step in range(steps):
        places = rng.choice(turns, POSITIONS_A_STEP)
        settings, seats = encode(tables, places)
        inputs = rivals.reading_inputs(settings, seats)
        raw = layers.forward(inputs.reshape(len(inputs), -1)).reshape(-1, *inputs.shape[1:])
        gradient = reading_gradient(
            raw, settings, seats, truths(tables, places, following, tb.DISTANCES)
        )
        layers.learn(gradient.reshape(len(gradient), -1), 4e-3 * (1.02 - step / steps), 0.998)
    return layers.network()


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("logs", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--steps", default=30_000, help="Of learning, for each network.")
def main(folder, logs, steps):
    hands = [(wind, steps_of(events)) for log in logs for wind, events in logged_hands(log)]
    if not hands:
        raise click.ClickException("These logs hold no finished hand in the format of xmj's server")
    print(f"{len(hands)} hands")
    parts = zip(*(decisions(*hand) for hand in hands), strict=True)
    tables, made, following = (np.concatenate(part) for part in parts)
    rng = np.random.default_rng(1)
    save(
        folder / "opponent_model.npz", fit_opponent_model(tables.astype(tb.TABLE), made, steps, rng)
    )
    save(folder / "rivals.npz", fit_reading(tables.astype(tb.TABLE), following, steps, rng))


if __name__ == "__main__":
    main()
