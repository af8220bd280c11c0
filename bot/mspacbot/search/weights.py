"""Node weights for the space-time graph. Lower is better.

Each function changes `weights[step, node]` in place. `depth`, `distance` and `parent` are of her
breadth-first traversal.
"""

import numpy as np

from mspacbot.core.arrays import Bools, Floats, Ints
from mspacbot.core.compiled import kernel
from mspacbot.core.maze import NO_NODE


@kernel
def weigh_empty_nodes(
    weights: Floats, depth: Ints, pills: Bools, power_pills: Bools, empty: float, pill: float
) -> None:
    """A pill is cheap only at the step at which she first reaches it, or pacing would pay."""
    weights[:] = empty
    for node in range(len(depth)):
        if (pills[node] or power_pills[node]) and depth[node] < len(weights):
            weights[depth[node], node] = pill


@kernel
def weigh_power_pills(
    weights: Floats,
    depth: Ints,
    parent: Ints,
    pills: Bools,
    power_pills: Bools,
    power_pill: float,
    pill: float,
) -> None:
    """A power pill is dear only after an empty node, so she eats the pills up to it."""
    for node in range(len(depth)):
        if not power_pills[node]:
            continue
        weights[:, node] = power_pill
        if parent[node] != NO_NODE and pills[parent[node]] and depth[node] < len(weights):
            weights[depth[node], node] = pill


@kernel
def add_ghost_weights(
    weights: Floats,
    depth: Ints,
    distance: Floats,
    arrival: Floats,
    harmless_until: float,
    margin: float,
    ghost: float,
) -> None:
    """Add `ghost * (1 - step / max depth)` wherever a ghost can be by the time she is there.

    The weight grows from nothing over the `margin` before its `arrival`, so that a near miss is
    worse than a wide one and better than a meeting.
    """
    max_depth = len(weights) - 1
    for node in range(len(depth)):
        for step in range(depth[node], max_depth):
            time = distance[node] + step - depth[node]
            late = time - arrival[node]
            if time >= harmless_until and late > -margin:
                weights[step, node] += ghost * (1 - step / max_depth) * min(1, 1 + late / margin)


@kernel
def add_way_out(weights: Floats, neighbours: Ints, depth: Ints, goal: int, share: float) -> None:
    """Add to `goal` a share of the cheapest way on from it, which a search for it never sees."""
    onward, before = np.zeros(len(depth)), np.zeros(len(depth))
    added = np.zeros(len(weights))
    for step in range(len(weights) - 2, depth[goal] - 1, -1):
        onward, before = before, onward
        for node in range(len(depth)):
            if depth[node] > step:
                continue
            onward[node] = np.inf
            for way in range(4):
                ahead = neighbours[node, way]
                if ahead != NO_NODE:
                    onward[node] = min(onward[node], weights[step + 1, ahead] + before[ahead])
        added[step] = share * onward[goal]
    for step in range(len(weights)):
        weights[step, goal] += added[step]
