"""Cheapest paths through a maze whose nodes cost different amounts at different times."""

import heapq
from typing import NamedTuple

import numpy as np

from mspacbot.core.arrays import Floats, Ints
from mspacbot.core.compiled import kernel
from mspacbot.core.maze import NO_NODE, Maze


class Route(NamedTuple):
    cost: float
    """The weights of the nodes entered, so not the start's. Infinite if there is no way."""
    nodes: list[int]
    """From the start, one for each step of time."""


class SpaceTime:
    """The graph whose vertices are (step, node), and whose every edge takes one step.

    `weights[step, node]` is the cost of entering that vertex, and is never negative. The last row
    holds for all later steps too, so a goal can lie beyond it.
    """

    def __init__(self, maze: Maze, weights: Floats) -> None:
        self.maze = maze
        self.weights = weights
        self._least_weight = float(weights.min())

    def astar(self, start: int, goal: int) -> Route:
        """The cheapest way to `goal`, arriving at any time.

        The estimate is the fewest links left, at the least weight each. On an open grid that is
        the Manhattan distance; unlike it, it never overestimates the way through a tunnel.
        """
        links_left = self.maze.steps_between[goal]
        cost, nodes = _search(
            self.maze.neighbours, self.weights, start, goal, links_left, self._least_weight
        )
        return Route(cost, nodes.tolist())

    def dijkstra(self, start: int) -> Route:
        """The cheapest way to the last row of weights, ending anywhere."""
        unused = self.maze.steps_between[start]
        cost, nodes = _search(self.maze.neighbours, self.weights, start, NO_NODE, unused, 0.0)
        return Route(cost, nodes.tolist())


@kernel
def _search(
    neighbours: Ints, weights: Floats, start: int, goal: int, links_left: Ints, link_cost: float
) -> tuple[float, Ints]:
    """Best first. A vertex is numbered `step * nodes + node`."""
    steps, nodes = weights.shape
    costs = np.full(steps * nodes, np.inf)
    parents = np.empty(steps * nodes, dtype=np.int32)
    costs[start], parents[start] = 0.0, NO_NODE
    frontier = [(0.0, start)]
    while frontier:
        vertex = heapq.heappop(frontier)[1]
        step, node = divmod(vertex, nodes)
        if node == goal or (goal == NO_NODE and step == steps - 1):
            return costs[vertex], _trace(parents, vertex, nodes)
        later = min(step + 1, steps - 1)
        for way in range(4):
            neighbour = neighbours[node, way]
            if neighbour == NO_NODE:
                continue
            cost = costs[vertex] + weights[later, neighbour]
            successor = later * nodes + neighbour
            if cost < costs[successor]:
                costs[successor], parents[successor] = cost, vertex
                heapq.heappush(frontier, (cost + link_cost * links_left[neighbour], successor))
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
