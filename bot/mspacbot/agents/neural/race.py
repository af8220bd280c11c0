"""Who is first at each node, if neither she nor the ghosts turn back. Times are in links."""

import numpy as np

from mspacbot.agents.situation import ANY_DIRECTION
from mspacbot.core.arrays import Floats, Ints
from mspacbot.core.compiled import kernel
from mspacbot.core.maze import NO_NODE

FAR_LINKS = 200.0
"""Beyond any walk in a maze. Unlike infinity, it can be subtracted from itself."""


@kernel
def race(
    neighbours: Ints, lengths: Floats, origin: int, ways: int, start: float, rival: Floats
) -> tuple[Floats, Floats]:
    """Leave `origin` at time `start` by any of `ways`, which has a bit for each direction.

    For each node: when it is reached, and the least lead over `rival`'s times on the way there.
    """
    links = np.full(len(neighbours), FAR_LINKS)
    lead = np.full(len(neighbours), -FAR_LINKS)
    queue = np.full(len(neighbours), origin)
    is_reached = np.zeros(len(neighbours), dtype=np.bool_)
    links[origin], lead[origin], is_reached[origin] = start, rival[origin] - start, True
    done, queued = 0, 1
    while done < queued:
        node, done = queue[done], done + 1
        for way in range(4):
            after = neighbours[node, way]
            if after == NO_NODE or is_reached[after] or not ways >> way & 1:
                continue
            links[after] = links[node] + lengths[node, way]
            lead[after] = min(lead[node], rival[after] - links[after])
            is_reached[after], queue[queued], queued = True, after, queued + 1
        ways = ANY_DIRECTION
    return links, lead
