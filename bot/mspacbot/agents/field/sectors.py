"""The maze by bearing from her: the ghosts in each sector, and a target found by halving."""

import numpy as np

from mspacbot.agents.situation import Situation
from mspacbot.core.arrays import Floats, Ints

SECTORS, RINGS, HALVINGS = 10, 3, 5  # All three are as in the paper.
_DUE_RIGHT_BEARING = 0.385
"""The bearing of due right, in turns. With it, no corridor through her lies on a sector's edge."""


def turns_to_cells(situation: Situation) -> Floats:
    """Each cell's bearing, clockwise, in turns from 0 up to 1."""
    x, y = situation.offset_to(*situation.maze.centres.T)
    return np.asarray((np.arctan2(y, x) / (2 * np.pi) + _DUE_RIGHT_BEARING) % 1)


def sector_threats(turns: Floats, rings: Floats, hunters: list[int], spill: float) -> Floats:
    """For each cell, the ghosts in its sector. `rings` is its distance from her, in rings.

    From the outer ring inward, each sector passes a share of its ghosts to the three that touch it.
    """
    sectors = (turns * SECTORS).astype(np.intp) % SECTORS
    threats = np.zeros((RINGS + 1, SECTORS))
    np.add.at(threats, (np.minimum(rings[hunters], RINGS).astype(np.intp), sectors[hunters]), 1)
    around = np.arange(SECTORS)
    for ring in range(RINGS - 1, 0, -1):
        outer = threats[ring]
        threats[ring - 1] += spill * (outer[around - 1] + outer + outer[around + 1 - SECTORS])
    return np.asarray(threats[0, sectors])


def choose_target(turns: Floats, weights: Floats, breadth: float) -> int | None:
    """Halve the circle, keep the better half, and so on; then take the best cell that is left."""
    cells: Ints = np.flatnonzero(weights > -np.inf)
    if not len(cells):
        return None
    first, last = 0.0, 1.0
    for _ in range(HALVINGS):
        middle = (first + last) / 2
        is_early = turns[cells] < middle
        early, late = cells[is_early], cells[~is_early]
        if _score(weights[early], breadth) >= _score(weights[late], breadth):
            cells, last = early, middle
        else:
            cells, first = late, middle
    return int(cells[weights[cells].argmax()])


def _score(weights: Floats, breadth: float) -> float:
    if not len(weights):
        return -np.inf
    return float((1 - breadth) * weights.max() + breadth * weights.sum() / len(weights))
