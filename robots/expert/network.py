"""Small fitted functions: layers of weights, as scripts/training writes them."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Network = Sequence[Floats]
"""A matrix for each layer. Its last row is the layer's biases."""

DATA = Path(__file__).parents[1] / "data"


def read_network(path: Path) -> Network:
    with np.load(path) as layers:
        return [layers[name] for name in layers.files]


@cache
def fitted(name: str) -> Network:
    return read_network(DATA / f"{name}.npz")


def run(network: Network, inputs: Floats) -> Floats:
    for depth, layer in enumerate(network):
        if depth:
            np.maximum(inputs, 0, out=inputs)
        inputs = inputs @ layer[:-1]
        inputs += layer[-1]
    return inputs


def chance(logit: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * logit), np.float32)
