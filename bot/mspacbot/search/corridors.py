"""Places between nodes, and breadth-first spread from them.

Lengths and times are in links: the maze's usual link, across or down, is 1 long, and she takes 1
to walk it.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mspacbot.core.arrays import Bools, Floats, Ints
from mspacbot.core.compiled import kernel
from mspacbot.core.joystick import DIRECTIONS, Direction
from mspacbot.core.maze import NO_NODE, Maze

ANY_DIRECTION = 0b1111


class Place(NamedTuple):
    """A point `along` links from `node` toward `heading`. If `along` is 0, a wall may be ahead."""

    node: int
    heading: Direction
    along: float


class Way(NamedTuple):
    """Pressing `direction` takes her to `node`, `distance` links off."""

    direction: Direction
    node: int
    distance: float
    onward: int
    """A bit for each direction in which this way may leave `node`."""


class Spread(NamedTuple):
    """A breadth-first traversal, with a value for each node."""

    depth: Ints
    """Each node's steps from a start node, or the number of nodes if there is no path."""
    distance: Floats
    parent: Ints
    """The node that each node was reached from, or `NO_NODE` for the start nodes."""


class Corridors:
    def __init__(self, maze: Maze) -> None:
        self.maze = maze
        axes = maze.link_pixels[:, 0::2], maze.link_pixels[:, 1::2]
        self._usual_pixels = [float(np.median(a[a > 0])) if a.any() else 1.0 for a in axes] * 2
        self.length_array = maze.link_pixels / self._usual_pixels
        self.junctions: Bools = (maze.neighbours != NO_NODE).sum(axis=1) > 2
        # Lists, because Python indexes them several times as fast as arrays.
        self.lengths: list[list[float]] = self.length_array.tolist()
        self.neighbours: list[list[int]] = maze.neighbours.tolist()

    def nearest_node(self, x: float, y: float) -> int:
        return _nearest(self.maze.centres, self.maze.width, self.maze.height, x, y)

    def next_node(self, place: Place) -> int:
        """The node that `place` is at, or else the one that it is coming to."""
        return self.neighbours[place.node][place.heading] if place.along else place.node

    def locate(self, x: float, y: float, heading: Direction | None) -> Place:
        node = self.nearest_node(x, y)
        nearby = self.neighbours[node]
        dx, dy = self.maze.offset(self.maze.points[node], x, y)
        offsets = [
            (pixels, way)
            for way, pixels in zip(DIRECTIONS, (-dy, dx, dy, -dx), strict=True)
            if pixels > 0 and nearby[way] != NO_NODE
        ]
        if not offsets:
            return Place(node, Direction.UP if heading is None else heading, 0.0)
        pixels, way = max(offsets)
        if heading is not None and (heading ^ way) & 1 and nearby[heading] != NO_NODE:
            # She is cutting a corner, and has left the old corridor already.
            pixels, way = max(dx * heading.dx + dy * heading.dy, 0.0), heading
        place = Place(node, way, pixels / self._usual_pixels[way])
        return self._reverse(place) if heading == way ^ 2 else place

    def walk(self, place: Place, held: Sequence[Direction], links: float) -> Place:
        """Her place after `links` with `held` down. She turns where she can, or keeps going."""
        if place.along == 0:
            place = self._turn(place.node, place.heading, held)
        elif place.heading ^ 2 in held:
            place = self._reverse(place)
        node, heading, along = place
        along += links
        while self.neighbours[node][heading] != NO_NODE:
            if along < self.lengths[node][heading]:
                return Place(node, heading, along)
            along -= self.lengths[node][heading]
            node, heading, _ = self._turn(self.neighbours[node][heading], heading, held)
        return Place(node, heading, 0.0)

    def exits(self, place: Place) -> list[Way]:
        """The next node in each open direction. Straight on comes first."""
        node, heading, along = place
        nearby, lengths = self.neighbours[node], self.lengths[node]
        if along > 0:
            ahead = _way(heading, nearby[heading], lengths[heading] - along)
            return [ahead, _way(DIRECTIONS[heading ^ 2], node, along)]
        ways = (DIRECTIONS[heading ^ turn] for turn in (0, 1, 3, 2))
        return [_way(way, nearby[way], lengths[way]) for way in ways if nearby[way] != NO_NODE]

    def spread(self, firsts: Sequence[tuple[int, float]]) -> Spread:
        """Search outward from some first nodes, each given with the distance to it."""
        starts = np.array(firsts, dtype=np.float64).reshape(-1, 2)
        return Spread(*_breadth_first(self.maze.neighbours, self.length_array, starts))

    def spread_from(self, place: Place, start: float, turn_back_links: float) -> Spread:
        """Search outward from `place`, at distance `start`. Turning back costs extra links."""
        node, heading, along = place
        ahead, firsts = self.next_node(place), [(node, start)]
        if along:
            onward = self.lengths[node][heading] - along
            firsts = [(ahead, onward + start), (node, along + start + turn_back_links)]
        lengths = self.length_array.copy()
        lengths[ahead, heading ^ 2] += turn_back_links
        return Spread(*_breadth_first(self.maze.neighbours, lengths, np.array(firsts, np.float64)))

    def _turn(self, node: int, heading: Direction, held: Sequence[Direction]) -> Place:
        way = next((way for way in held if self.neighbours[node][way] != NO_NODE), heading)
        return Place(node, way, 0.0)

    def _reverse(self, place: Place) -> Place:
        node, heading, along = place
        back = DIRECTIONS[heading ^ 2]
        return Place(self.neighbours[node][heading], back, self.lengths[node][heading] - along)


corridors_of = lru_cache(maxsize=8)(Corridors)


def _way(direction: Direction, node: int, distance: float) -> Way:
    """A way that may leave `node` in any direction but back."""
    return Way(direction, node, distance, ANY_DIRECTION ^ 1 << (direction ^ 2))


@kernel
def _nearest(centres: Floats, width: float, height: float, x: float, y: float) -> int:
    """The same as `Maze.nearest_node`, but ten times as fast."""
    nearest, least = 0, np.inf
    for node in range(len(centres)):
        across, down = abs(centres[node, 0] - x), abs(centres[node, 1] - y)
        pixels = min(across, abs(width - across)) + min(down, abs(height - down))
        if pixels < least:
            nearest, least = node, pixels
    return nearest


@kernel
def _breadth_first(neighbours: Ints, lengths: Floats, starts: Floats) -> tuple[Ints, Floats, Ints]:
    """Requeues a node if a path of more steps proves shorter, as can happen near a tunnel."""
    nodes = len(neighbours)
    depth = np.full(nodes, nodes, dtype=np.int32)
    distance = np.full(nodes, np.inf)
    parent = np.full(nodes, NO_NODE, dtype=np.int32)
    queue = [int(first) for first in starts[:, 0]]
    for index, node in enumerate(queue):
        depth[node], distance[node] = 0, starts[index, 1]
    done = 0
    while done < len(queue):
        node, done = queue[done], done + 1
        for way in range(4):
            neighbour = int(neighbours[node, way])
            if neighbour == NO_NODE or distance[neighbour] <= distance[node] + lengths[node, way]:
                continue
            distance[neighbour] = distance[node] + lengths[node, way]
            if depth[neighbour] == nodes:
                depth[neighbour], parent[neighbour] = depth[node] + 1, node
            queue.append(neighbour)
    return depth, distance, parent
