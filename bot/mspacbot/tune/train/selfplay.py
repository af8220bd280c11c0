"""Data from self-play: every move that is open to her is tried, and labelled by its outcome."""

from collections.abc import Iterator

import numpy as np

from mspacbot.agents.neural.features import FEATURES, describe
from mspacbot.agents.neural.network import FATAL, IDLE, RIGHT_WAY, Network
from mspacbot.agents.situation import Situation
from mspacbot.core.arrays import Floats, Ints
from mspacbot.editions.registry import new_practice
from mspacbot.editions.scoring import PILL_POINTS
from mspacbot.search.corridors import Way
from mspacbot.tune.train.examples import Examples

DECISION_FRAMES = 6
"""A move lasts half a link, so that she passes no junction without a choice of its turns."""
DECISIONS_PER_EXAMPLE = 2
RANDOM_SHARE = 0.05
"""This share of the moves is random, to show the network places that it would not choose."""
CAUTION = 4.0
"""The caution is lower than in play, so that she meets danger often enough to learn from it."""
RIGHT_WAY_SHARE = 0.95
"""A move is labelled right if it is worth this share of the best move."""
_NEAR_PILL = FEATURES.index("near_pill")


class SelfPlay:
    def __init__(self, seed: int) -> None:
        self._random = np.random.default_rng(seed)
        self._game = new_practice(self._random)

    def positions(self, player: Network | None) -> Iterator[Examples]:
        """Yields positions for ever. With no network yet, she moves at random."""
        while True:
            for decision in range(DECISIONS_PER_EXAMPLE):
                state = self._game.state()
                assert state.maze is not None
                assert state.player is not None
                situation = Situation(state, state.maze, state.player, pending_moves=())
                features = describe(situation)
                if decision == 0:
                    yield Examples(features, self._labels(situation, features))
                if player is None or self._random.random() < RANDOM_SHARE:
                    choice = self._random.integers(len(features))
                else:
                    choice = player.odds(features).values(CAUTION).argmax()
                self._game.hold(situation.ways[choice].direction, DECISION_FRAMES)

    def _labels(self, situation: Situation, features: Floats) -> Ints:
        """Where no move earns anything soon, the way to the nearest pill is the right one."""
        points = np.array([self._points(situation, way) for way in situation.ways])
        is_fatal = points < 0
        worth = np.where(is_fatal, 0, points + PILL_POINTS * features[:, _NEAR_PILL])
        is_right = worth >= RIGHT_WAY_SHARE * worth.max()
        return np.select([is_fatal, is_right], [FATAL, RIGHT_WAY], IDLE)

    def _points(self, situation: Situation, way: Way) -> float:
        node, seed = situation.first_nodes(way)[-1], int(self._random.integers(2**31))
        return self._game.best_playout(way.direction, node, seed)
