"""A binary heap of vertices in one array, for kernels.

An entry is a priority's bits above a vertex. Floats that are not negative sort as their bits do.
"""

import numpy as np

from mspacbot.core.arrays import Ints
from mspacbot.core.compiled import inner_kernel

VERTEX_BITS = 32


@inner_kernel
def push(heap: Ints, size: int, priority: float, vertex: int) -> int:
    """Returns the new size."""
    entry, slot = np.int64(np.float32(priority).view(np.int32)) << VERTEX_BITS | vertex, size
    while slot and entry < heap[(slot - 1) >> 1]:
        heap[slot] = heap[(slot - 1) >> 1]
        slot = (slot - 1) >> 1
    heap[slot] = entry
    return size + 1


@inner_kernel
def pop(heap: Ints, size: int) -> tuple[int, int]:
    """Returns the vertex of least priority, and the new size."""
    size -= 1
    first, last, slot, child = heap[0], heap[size], 0, 1
    while child < size:
        child += heap[child + 1] < heap[child]
        if last <= heap[child]:
            break
        heap[slot], slot, child = heap[child], child, 2 * child + 1
    heap[slot] = last
    return first & (1 << VERTEX_BITS) - 1, size
