"""Training in rounds: gather more moves, then fit a new network to all so far."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

from mspacbot.agents.neural.network import LABELS, Network
from mspacbot.agents.neural.weights import Weights
from mspacbot.core.errors import InputError
from mspacbot.tune.train.examples import Examples

GROWTH = 10
FEWEST_MOVES = 100


NEURONS = 25  # As in the paper.
BATCH_MOVES = 512
LEARNING_RATE = 0.003
FEWEST_PASSES = 30
FEWEST_BATCHES = 400
"""A small set is gone through more often, so that it is not held back by fewer updates."""

Positions = Callable[[Network | None], Iterator[Examples]]
"""Given the network that is to play, yields the labelled moves of one position after another."""


class TrainingRound(NamedTuple):
    moves: int
    """How many moves this round and those before it have gathered."""
    label_counts: dict[int, int]
    weights: Weights


def round_sizes(moves: int) -> list[int]:
    smaller = moves // GROWTH
    return [*(round_sizes(smaller) if smaller >= FEWEST_MOVES else []), moves]


def train(
    positions: Positions, moves: int, seed: int, command: str, report: Callable[[int], None]
) -> Iterator[TrainingRound]:
    """Each round is played by the last one's network. `report` is told the moves gathered."""
    examples, player, fitted = Examples.join([]), None, 0
    for size in round_sizes(moves):
        examples = _gather(examples, positions(player), size, report)
        used = examples.first(size)
        if len(used.labels) < FEWEST_MOVES:
            raise InputError(
                f"The recordings hold {len(used.labels)} moves to learn from, "
                f"but training needs {FEWEST_MOVES}. Record more play."
            )
        if len(used.labels) == fitted:
            return
        fitted = len(used.labels)
        weights = Weights.of(network_of(fit_classifier(used, seed)), command)
        player = weights.network()
        yield TrainingRound(
            fitted, {label: int((used.labels == label).sum()) for label in LABELS}, weights
        )


def _gather(
    examples: Examples, positions: Iterator[Examples], size: int, report: Callable[[int], None]
) -> Examples:
    """Add to `examples` until there are `size` of them, or the source runs out."""
    parts, moves = [examples], len(examples.labels)
    while moves < size and (position := next(positions, None)):
        parts.append(position)
        moves += len(position.labels)
        report(moves)
    return Examples.join(parts)


def fit_classifier(examples: Examples, seed: int) -> MLPClassifier:
    moves = len(examples.labels)
    classifier = MLPClassifier(
        (NEURONS,),
        batch_size=min(BATCH_MOVES, moves),
        learning_rate_init=LEARNING_RATE,
        random_state=np.random.RandomState(seed),
    )
    passes = max(FEWEST_PASSES, FEWEST_BATCHES // math.ceil(moves / BATCH_MOVES))
    # One thread adds in one order, so the weights do not depend on the number of cores.
    with threadpool_limits(1):
        for _ in range(passes):  # Unlike `fit`, this keeps an output for a label that is absent.
            classifier.partial_fit(examples.features, examples.labels, classes=LABELS)
    return classifier


def network_of(classifier: MLPClassifier) -> Network:
    weights, biases = classifier.coefs_, classifier.intercepts_
    return Network(weights[0], biases[0], weights[1], biases[1])
