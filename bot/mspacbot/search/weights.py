"""Node weights for the space-time graph. Lower is better.

A function that takes `weights[step, node]` changes it in place. `depth`, `distance` and `parent`
come from a breadth-first traversal from her place.
"""

import numpy as np

from mspacbot.core.arrays import Bools, Floats, Ints
from mspacbot.core.compiled import kernel
from mspacbot.core.maze import NO_NODE


@kernel
def weigh_empty_nodes(
    weights: Floats, depth: Ints, pills: Bools, power_pills: Bools, empty: float, pill: float
) -> None:
    """A pill is cheap only at the step when she first reaches it, or going to and fro would pay."""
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
    """Make power pills costly, except straight after a pill, so she eats the pills up to one."""
    for node in range(len(depth)):
        if not power_pills[node]:
            continue
        weights[:, node] = power_pill
        if parent[node] != NO_NODE and pills[parent[node]] and depth[node] < len(weights):
            weights[depth[node], node] = pill


@kernel
def thin_at_junctions(weight: float, share: float, parent: Ints, junctions: Bools) -> Floats:
    """For each node, what is left of a ghost's weight if only a share gets past each junction."""
    left = np.full(len(parent), weight)
    for node in range(len(parent)):
        passed = parent[node]
        while passed != NO_NODE:
            if junctions[passed]:
                left[node] *= share
            passed = parent[passed]
    return left


@kernel
def add_ghost_weights(
    weights: Floats,
    depth: Ints,
    distance: Floats,
    ghost: Floats,
    arrival: Floats,
    harmless_until: float,
    margin: float,
    by_time: bool,
) -> None:
    """Add `ghost[node] * (1 - step / max depth)` wherever a ghost can be by the time she is there.

    The weight grows from 0 over the `margin` before the ghost's `arrival`, so a near miss costs
    more than a wide one and less than a meeting. `by_time` uses the time in place of the step;
    otherwise a first step back to the node just left makes every danger seem a link later.
    """
    max_depth = len(weights) - 1
    for node in range(len(depth)):
        for step in range(depth[node], max_depth):
            time = distance[node] + step - depth[node]
            late = time - arrival[node]
            if time >= harmless_until and late > -margin:
                nearness = max(0, 1 - (time if by_time else step) / max_depth)
                weights[step, node] += ghost[node] * nearness * min(1, 1 + late / margin)
