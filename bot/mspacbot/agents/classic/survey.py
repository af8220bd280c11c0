"""How far everything is from her, as it will be when the next move lands."""

from typing import NamedTuple

import numpy as np

from mspacbot.agents.classic.params import ClassicParams
from mspacbot.agents.situation import Situation
from mspacbot.core.arrays import Bools, Floats, Ints, Point
from mspacbot.core.maze import NO_NODE
from mspacbot.core.state import Ghost, GhostState
from mspacbot.editions.registry import EDITIONS
from mspacbot.search.corridors import Place


class Spot(NamedTuple):
    node: int
    distance: float
    """The distance from her along the corridors, in links."""


NOTHING = Spot(0, np.inf)


class Threat(NamedTuple):
    arrival: Floats
    """How soon the ghost can be at each node, in links."""
    parent: Ints
    """For each node, the node before it on the ghost's shortest route."""
    harmless_until: float


class Survey:
    def __init__(self, situation: Situation, params: ClassicParams) -> None:
        state = self.state = situation.state
        self.params, self.maze, self.corridors = params, situation.maze, situation.corridors
        self.place, self._lead = situation.place, situation.lead
        self.pills, self.power_pills = situation.pills, situation.power_pills
        self.exits = self.corridors.exits(self.place)
        self.spread = self.corridors.spread([(each.node, each.distance) for each in self.exits])
        if not self.pills.any():  # The level cannot end without the power pills.
            self.pills, self.power_pills = self.power_pills, self.pills
        self.pill = self.nearest(self.pills)
        self.power_pill = self.nearest(self.power_pills)
        self.fright_left = situation.fright_left - params.fright_margin
        self.fruit, self.fruit_points = NOTHING, 0
        if fruit := state.fruit:
            self.fruit = self.sight(self.corridors.nearest_node(fruit.x, fruit.y))
            self.fruit_points = EDITIONS[state.edition].fruit_points.get(fruit.kind, 0)
        self.edible_ghost = NOTHING
        self.hunters: list[tuple[Ghost, Spot]] = []
        """The dangerous ghosts that are out of the pen."""
        self.threats: list[Threat] = []
        for ghost in state.ghosts:
            if ghost.state is not GhostState.EYES:
                self._add_ghost(ghost)

    def ghost_paths(self) -> dict[str, tuple[Point, ...]]:
        """The worst that each hunter can do: its shortest way to her, as far as the search goes."""
        paths, parents = {}, self.spread.parent.tolist()
        for ghost, (node, _) in self.hunters:
            path: list[Point] = []
            while node != NO_NODE and len(path) < self.params.depth:
                path.append(self.maze.points[node])
                node = parents[node]
            if ghost.name:
                paths[ghost.name.value] = tuple(path)
        return paths

    def nearest(self, wanted: Bools) -> Spot:
        """The nearest of the nodes that are `wanted`."""
        distances = np.where(wanted, self.spread.distance, np.inf)
        node = int(distances.argmin())
        return Spot(node, float(distances[node]))

    def sight(self, node: int) -> Spot:
        return Spot(node, float(self.spread.distance[node]))

    def _add_ghost(self, ghost: Ghost) -> None:
        maze, harmless_until = self.maze, self.fright_left if ghost.is_edible else -np.inf
        if maze.door is not None and maze.in_pen(ghost.x, ghost.y):
            reach = self.corridors.spread([(maze.door, self.params.pen_links - self._lead)])
        else:
            place = self.corridors.locate(ghost.x, ghost.y, ghost.direction)
            reach = self.corridors.spread_from(place, -self._lead, self._turn_back(ghost, place))
            sighting = self.sight(self.corridors.next_node(place))
            if not ghost.is_edible:
                self.hunters.append((ghost, sighting))
            elif sighting.distance < self.edible_ghost.distance:
                self.edible_ghost = sighting
        arrival = reach.distance / self.params.ghost_speed
        self.threats.append(Threat(arrival, reach.parent, harmless_until))

    def _turn_back(self, ghost: Ghost, place: Place) -> float:
        """A ghost's cost of turning back. It is 0 if she would meet the ghost head on."""
        ahead, (depth, _, parent) = self.corridors.next_node(place), self.spread
        behind = self.corridors.neighbours[ahead][place.heading ^ 2]
        is_head_on = parent[behind] == ahead or depth[behind] == depth[ahead] == 0
        return 0 if is_head_on or ghost.direction != place.heading else self.params.turn_back_links
