"""Cheapest paths through a maze whose nodes cost different amounts at different times."""

from typing import TypeAlias

import numpy as np

from mspacbot.core.arrays import Floats, Ints
from mspacbot.core.compiled import inner_kernel, kernel
from mspacbot.core.maze import NO_NODE, Maze

Route: TypeAlias = tuple[float, Ints]
"""A path's cost, which is infinite if there is no path, and its nodes from the start."""

EXPANDED = -1.0
"""Replaces an expanded vertex's cost. Nothing is cheaper, so it is never queued again."""
VERTEX_BITS = 32


class SpaceTime:
    """The graph whose vertices are (step, node), and whose every edge takes one step.

    `weights[step, node]` is the cost of entering that vertex, and is never negative. The last row
    holds for all later steps too, so a goal can lie beyond it.
    """

    def __init__(self, maze: Maze, weights: Floats) -> None:
        self.maze = maze
        self.weights = weights
        self._least = float(weights.min())
        if not self._least >= 0:
            raise ValueError(f"A weight is {self._least}, but none may be below 0.")

    def astar(self, start: int, goal: int) -> Route:
        """The cheapest way to `goal`, arriving at any time.

        The heuristic is the fewest links left, at the least weight each. On an open grid that is
        the Manhattan distance; unlike it, it never overestimates the way through a tunnel.
        """
        maze = self.maze
        return _search(maze.neighbours, self.weights, start, goal, maze.steps_between, self._least)

    def dijkstra(self, start: int) -> Route:
        """The cheapest way to the last row of weights, ending anywhere."""
        maze = self.maze
        return _search(maze.neighbours, self.weights, start, NO_NODE, maze.steps_between, 0.0)


@kernel
def _search(
    neighbours: Ints, weights: Floats, start: int, goal: int, links: Ints, least_weight: float
) -> Route:
    """Best-first search. A vertex is numbered `step * nodes + node`."""
    steps, nodes = weights.shape
    costs = np.full(weights.size, np.inf, dtype=np.float32)
    parents = np.empty(weights.size, dtype=np.int32)
    frontier = np.empty(steps * neighbours.size, dtype=np.int64)  # Room for every edge.
    costs[start], parents[start] = 0.0, NO_NODE
    size = _push(frontier, 0, 0.0, start)
    while size:
        vertex, size = _pop(frontier, size)
        so_far, costs[vertex] = costs[vertex], EXPANDED
        if so_far == EXPANDED:
            continue
        step, node = divmod(vertex, nodes)
        if node == goal or (goal == NO_NODE and step == steps - 1):
            return so_far, _trace(parents, vertex, nodes)
        later = min(step + 1, steps - 1)
        for way in range(4):
            neighbour = neighbours[node, way]
            if neighbour == NO_NODE:
                continue
            cost, successor = so_far + weights[later, neighbour], later * nodes + neighbour
            if cost < costs[successor]:
                costs[successor], parents[successor] = cost, vertex
                estimate = 0.0 if goal == NO_NODE else least_weight * links[goal, neighbour]
                size = _push(frontier, size, cost + estimate, successor)
    return np.inf, _trace(parents, start, nodes)


@kernel
def _trace(parents: Ints, end: int, nodes: int) -> Ints:
    length, vertex = 0, end
    while vertex != NO_NODE:
        length, vertex = length + 1, parents[vertex]
    path, vertex = np.empty(length, dtype=np.int32), end
    for index in range(length - 1, -1, -1):
        path[index], vertex = vertex % nodes, parents[vertex]
    return path


@inner_kernel
def _push(heap: Ints, size: int, priority: float, vertex: int) -> int:
    """Add to a binary heap, and return its new size.

    An entry has the priority in its high bits and the vertex in its low ones. Non-negative floats
    sort as their bits do. With `heapq`, a search takes 40% longer.
    """
    entry, slot = np.int64(np.float32(priority).view(np.int32)) << VERTEX_BITS | vertex, size
    while slot and entry < heap[(slot - 1) >> 1]:
        heap[slot] = heap[(slot - 1) >> 1]
        slot = (slot - 1) >> 1
    heap[slot] = entry
    return size + 1


@inner_kernel
def _pop(heap: Ints, size: int) -> tuple[int, int]:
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
