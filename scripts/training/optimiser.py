"""Fitting layers by gradient descent, with a running average of their weights."""

import io
import itertools

import numpy as np

from mjserver.records.disk import write_atomically
from robots.expert.network import relu

_ROTATE_EVERY, _WEIGHT_DECAY = 20, 0.01


def derivative(activation, sums):
    """The slope of `relu` or `gated_tanh` at these sums."""
    if activation is relu:
        return sums > 0
    gates = np.tanh(sums)
    return (1 + gates) * (1 + sums * (1 - gates))


class Soap:
    """Adam, along the principal axes of a matrix's gradients (Vyas et al., 2024).

    Two discards differ in inputs that vary little otherwise, and plain Adam is slow to find them.
    """

    def __init__(self, shape):
        self.covariances = [np.eye(size, dtype="f4") * 1e-6 for size in shape]
        self.axes = [np.eye(size, dtype="f4") for size in shape]
        self.first, self.second = np.zeros((2, *shape), "f4")
        self.steps = 0

    def step(self, gradient):
        if self.steps % 2 == 0:
            for covariance, side in zip(self.covariances, (gradient, gradient.T), strict=True):
                covariance += 0.01 * (side @ side.T - covariance)
        if self.steps == 0:
            self.axes = [
                np.linalg.eigh(covariance)[1][:, ::-1].copy() for covariance in self.covariances
            ]
        elif self.steps % _ROTATE_EVERY == 0:
            self._rotate()
        self.steps += 1
        left, right = self.axes
        # The tiny term keeps the moments of unused weights out of the slow subnormal range.
        rotated = left.T @ gradient @ right + 1e-12
        self.first += 0.08 * (rotated - self.first)
        self.second += max(0.005, 1 / self.steps) * (rotated * rotated - self.second)
        floor = 0.01 * np.sqrt(self.second.mean())
        return left @ (self.first / (np.sqrt(self.second) + floor)) @ right.T

    def _rotate(self):
        first = self.axes[0] @ self.first @ self.axes[1].T
        for side, covariance in enumerate(self.covariances):
            grown = (covariance + np.eye(len(covariance), dtype="f4") * 1e-6) @ self.axes[side]
            order = np.argsort(-(self.axes[side] * grown).sum(axis=0))
            self.second = self.second.take(order, axis=side)
            self.axes[side] = np.linalg.qr(grown[:, order])[0]
        self.first = self.axes[0].T @ first @ self.axes[1]


class Layers:
    """A network while it learns. Its inputs are centred and scaled as those in `sample` need."""

    def __init__(self, sample, widths, rng, activation=relu):
        self.activation = activation
        self.mean = sample.mean(axis=1, keepdims=True, dtype="f8").astype("f4")
        self.scale = (1 / np.maximum(sample.std(axis=1, keepdims=True), 0.3)).astype("f4")
        gain = 1 if activation is relu else 0.5
        # The last column of each matrix is its biases.
        self.matrices = [
            np.pad(rng.normal(0, gain / fan_in**0.5, (width, fan_in)), [(0, 0), (0, 1)]).astype(
                "f4"
            )
            for fan_in, width in itertools.pairwise([len(sample), *widths])
        ]
        self.averages = [matrix.copy() for matrix in self.matrices]
        self.optimisers = [Soap(matrix.shape) for matrix in self.matrices]

    def start_from(self, network):
        (weights, biases), *rest = network
        first = weights / self.scale.T, biases + weights @ self.mean
        self.matrices = [np.hstack(layer) for layer in (first, *rest)]
        self.averages = [matrix.copy() for matrix in self.matrices]

    def forward(self, inputs):
        self.layer_inputs, self.derivatives = [(inputs - self.mean) * self.scale], [None]
        for matrix in self.matrices:
            outputs = matrix[:, :-1] @ self.layer_inputs[-1]
            outputs += matrix[:, -1:]
            if matrix is not self.matrices[-1]:
                self.derivatives.append(derivative(self.activation, outputs))
                self.layer_inputs.append(self.activation(outputs))
        return outputs

    def learn(self, delta, rate, ema_decay, passed_back=0):
        """Take a step, given the gradient of the loss by the last outputs.

        Returns the gradient by the first `passed_back` inputs.
        """
        for depth, inputs in reversed(list(enumerate(self.layer_inputs))):
            matrix, average, optimiser = (
                self.matrices[depth],
                self.averages[depth],
                self.optimisers[depth],
            )
            gradient = np.hstack([delta @ inputs.T, delta.sum(axis=1, keepdims=True)])
            if depth:
                delta = matrix[:, :-1].T @ delta * self.derivatives[depth]
            else:
                delta = matrix[:, :passed_back].T @ delta * self.scale[:passed_back]
            matrix -= np.float32(rate) * (optimiser.step(gradient) + _WEIGHT_DECAY * matrix)
            average += max(1 - ema_decay, 9 / (optimiser.steps + 9)) * (matrix - average)
        return delta

    def network(self):
        """The averaged weights, for inputs as they come."""
        (weights, biases), *rest = ((m[:, :-1].copy(), m[:, -1:].copy()) for m in self.averages)
        weights *= self.scale.T
        return [(weights, biases - weights @ self.mean), *rest]


def save(path, network):
    packed = io.BytesIO()
    np.savez(packed, *itertools.chain(*network))
    write_atomically(path, packed.getvalue())
