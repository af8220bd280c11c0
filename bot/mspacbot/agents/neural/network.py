"""The network: one hidden layer, in numpy."""

from typing import NamedTuple

import numpy as np

from mspacbot.core.arrays import Floats

FATAL, IDLE, RIGHT_WAY = LABELS = (-1, 0, 1)


class Odds(NamedTuple):
    """For each move, the chances of the labels `FATAL` and `RIGHT_WAY`. `IDLE` has the rest."""

    fatal: Floats
    right_way: Floats

    def values(self, caution: float) -> Floats:
        """Each move's value. With a `caution` of 1 it is the expected label."""
        return self.right_way - caution * self.fatal


class Network(NamedTuple):
    hidden_weights: Floats
    """A row for each feature, a column for each neuron."""
    hidden_biases: Floats
    output_weights: Floats
    """A row for each neuron, a column for each of `LABELS`."""
    output_biases: Floats

    def odds(self, features: Floats) -> Odds:
        hidden = np.maximum(features @ self.hidden_weights + self.hidden_biases, 0)
        output = hidden @ self.output_weights + self.output_biases
        chances = np.exp(output - output.max(axis=1, keepdims=True))
        fatal, _, right_way = chances.T / chances.sum(axis=1)
        return Odds(fatal, right_way)
