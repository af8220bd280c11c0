"""Labelled moves, from self-play or from recordings."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from mspacbot.agents.neural.features import FEATURES
from mspacbot.core.arrays import Floats, Ints


class Examples(NamedTuple):
    features: Floats
    labels: Ints

    @staticmethod
    def join(parts: Iterable["Examples"]) -> "Examples":
        nothing = Examples(np.zeros((0, len(FEATURES))), np.zeros(0, dtype=np.int8))
        features, labels = zip(nothing, *parts, strict=True)
        return Examples(np.vstack(features, dtype=np.float32), np.concatenate(labels))

    def first(self, moves: int) -> "Examples":
        return Examples(self.features[:moves], self.labels[:moves])
