"""Shortest paths in a graph that is given as each node's neighbours, with -1 for none."""

import numpy as np

from mspacbot.core.arrays import Floats, Ints
from mspacbot.core.compiled import kernel


@kernel
def distances_from(neighbours: Ints, lengths: Floats, start: int) -> Floats:
    """The distance to each node, or infinity. `lengths` has the shape of `neighbours`."""
    nodes = len(neighbours)
    distances, is_queued = np.full(nodes, np.inf), np.zeros(nodes, dtype=np.bool_)
    queue = np.full(nodes, start)
    distances[start], taken, added = 0.0, 0, 1
    while taken < added:
        node, taken = queue[taken % nodes], taken + 1
        is_queued[node] = False
        for way in range(neighbours.shape[1]):
            beside, distance = neighbours[node, way], distances[node] + lengths[node, way]
            if beside >= 0 and distance < distances[beside]:
                distances[beside] = distance
                if not is_queued[beside]:
                    queue[added % nodes], is_queued[beside] = beside, True
                    added += 1
    return distances


def all_distances(neighbours: Ints, lengths: Floats, most: int) -> Ints:
    """The distance between each two nodes, rounded, and capped at `most`."""
    table = np.empty((len(neighbours), len(neighbours)), dtype=np.int16)
    for node in range(len(neighbours)):
        table[node] = np.minimum(distances_from(neighbours, lengths, node), most).round()
    return table
