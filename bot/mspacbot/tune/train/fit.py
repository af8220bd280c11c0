"""Fitting the network to labelled moves, with scikit-learn."""

import math

import numpy as np
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

from mspacbot.agents.neural.network import LABELS, Network
from mspacbot.tune.train.examples import Examples

NEURONS = 25  # The paper's.
BATCH_MOVES = 512
LEARNING_RATE = 0.003
FEWEST_PASSES = 30
FEWEST_BATCHES = 400
"""A small set is gone through more often, so that it is not held back by fewer updates."""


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
