"""Fitting a network by gradient descent (Adam), with a running average of its weights."""

import itertools

import numpy as np

BATCH = 512


class Learner:
    def __init__(self, sample, widths, rng):
        """`sample` is typical inputs. They are centred and scaled by it while learning."""
        self.rng = rng
        self.mean, self.scale = sample.mean(axis=0), 1 / np.maximum(sample.std(axis=0), 0.3)
        self.layers = [
            np.vstack([rng.normal(0, fan_in**-0.5, (fan_in, width)), np.zeros(width)]).astype("f4")
            for fan_in, width in itertools.pairwise([sample.shape[1], *widths])
        ]
        self.layers[-1] *= 0.1
        self.average = [layer.copy() for layer in self.layers]
        self.moments = [np.zeros((2, *layer.shape), "f4") for layer in self.layers]
        self.steps = 0

    def start_from(self, network):
        weights, biases = network[0][:-1], network[0][-1]
        first = np.vstack([weights / self.scale[:, None], biases + self.mean @ weights])
        self.layers = [first, *(layer.copy() for layer in network[1:])]
        self.average = [layer.copy() for layer in self.layers]

    def fit(self, inputs, targets, slope, steps, rate, memory=0.99):
        """`slope(outputs, targets)` is the derivative of the loss by the outputs."""
        for _ in range(steps):
            rows = self.rng.integers(len(inputs), size=BATCH)
            self._step(inputs[rows], targets[rows], slope, rate)
            keep = min(memory, self.steps / (self.steps + 9))
            for average, layer in zip(self.average, self.layers, strict=True):
                average += (1 - keep) * (layer - average)

    def _step(self, inputs, targets, slope, rate):
        fed = [(inputs - self.mean) * self.scale]
        for layer in self.layers[:-1]:
            fed.append(np.maximum(fed[-1] @ layer[:-1] + layer[-1], 0))
        error = slope(fed[-1] @ self.layers[-1][:-1] + self.layers[-1][-1], targets)
        self.steps += 1
        rate *= (1 - 0.999**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        for depth in reversed(range(len(self.layers))):
            layer, (first, second) = self.layers[depth], self.moments[depth]
            # The tiny term keeps the moments of unused weights out of the slow subnormal range.
            gradient = np.vstack([fed[depth].T @ error, error.sum(axis=0)]) + 1e-12
            if depth:
                error = error @ layer[:-1].T * (fed[depth] > 0)
            first += 0.1 * (gradient - first)
            second += 0.001 * (gradient * gradient - second)
            layer -= rate * first / (np.sqrt(second) + 1e-4)

    def network(self):
        """The averaged weights, for inputs as they come."""
        weights = self.average[0][:-1] * self.scale[:, None]
        first = np.vstack([weights, self.average[0][-1] - self.mean @ weights])
        return [first, *(layer.copy() for layer in self.average[1:])]

    def save(self, path):
        np.savez(path, *self.network())
