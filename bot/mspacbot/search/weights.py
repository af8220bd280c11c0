"""Node weights for the space-time graph. The numbers are Tate's; lower is better."""

import numpy as np

from mspacbot.core.arrays import Bools, Floats, Ints
from mspacbot.core.compiled import kernel
from mspacbot.core.maze import NO_NODE

PILL = 1.0
EMPTY = 10.0
POWER_PILL = 100.0
GHOST = 1000.0


@kernel
def pill_weights(
    max_depth: int,
    depth: Ints,
    parent: Ints,
    pills: Bools,
    power_pills: Bools,
    favor_pills: bool,
    avoid_power_pills: bool,
) -> Floats:
    """Steps 0 to `max_depth`, from the `depth` and `parent` of her breadth-first traversal.

    A pill is cheap only at the step at which the traversal reaches it, or pacing to and fro over
    one would pay. A power pill is dear only after an empty node, so she eats the pills up to it.
    """
    empty = EMPTY if favor_pills else PILL
    weights = np.full((max_depth + 1, len(depth)), empty, dtype=np.float32)
    for node in range(len(depth)):
        if power_pills[node] and avoid_power_pills:
            weights[:, node] = POWER_PILL
            if parent[node] == NO_NODE or not pills[parent[node]]:
                continue
        if (pills[node] or power_pills[node]) and depth[node] <= max_depth:
            weights[depth[node], node] = PILL
    return weights


@kernel
def add_ghost_weights(
    weights: Floats,
    depth: Ints,
    distance: Floats,
    arrival: Floats,
    harmless_until: float,
    margin: float,
) -> None:
    """Add `GHOST * (1 - step / max depth)` wherever a ghost can be by the time she is there.

    `depth` and `distance` are of her traversal, and `arrival` is of the ghost's. The weight grows
    from nothing over the `margin` before it arrives, so that a near miss is worse than a wide one
    and better than a meeting.
    """
    max_depth = len(weights) - 1
    for node in range(len(depth)):
        for step in range(depth[node], max_depth):
            time = distance[node] + step - depth[node]
            late = time - arrival[node]
            if time >= harmless_until and late > -margin:
                weights[step, node] += GHOST * (1 - step / max_depth) * min(1, 1 + late / margin)
