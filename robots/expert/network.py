"""Small fitted functions: layers of weights, as scripts/training writes them."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Network = Sequence[tuple[Floats, Floats]]
"""The weights and the biases of each layer. Inputs and outputs have a column for each case."""

DATA = Path(__file__).parents[1] / "data"


def read_network(path: Path) -> Network:
    with np.load(path) as stored:
        arrays = [stored[name] for name in stored.files]
    return list(zip(arrays[::2], arrays[1::2], strict=True))


@cache
def fitted(name: str) -> Network:
    return read_network(DATA / f"{name}.npz")


def relu(sums: Floats) -> Floats:
    return np.maximum(sums, 0, out=sums)


def gated_tanh(sums: Floats) -> Floats:
    """It fits smooth figures, such as a hand's value, more closely than `relu` does."""
    gates = np.tanh(sums)
    gates += 1
    sums *= gates
    return sums


def run(network: Network, inputs: Floats, activation: Callable[[Floats], Floats]) -> Floats:
    for depth, (weights, biases) in enumerate(network):
        inputs = weights @ (activation(inputs) if depth else inputs)
        inputs += biases
    return inputs


def sigmoid(logit: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * logit), np.float32)
