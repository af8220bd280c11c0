"""How far everything is from her, as it will be when the next move lands."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mspacbot.agents.classic.params import ClassicParams
from mspacbot.core.arrays import Bools, Floats, Point
from mspacbot.core.joystick import Joystick
from mspacbot.core.maze import NO_NODE, Maze
from mspacbot.core.state import GameState, Ghost, GhostState, Player
from mspacbot.editions import EDITIONS
from mspacbot.search.corridors import Place, corridors_of


class Sighting(NamedTuple):
    node: int
    distance: float
    """In links, along the corridors."""


NOTHING = Sighting(0, np.inf)


class Threat(NamedTuple):
    arrival: Floats
    """How soon the ghost can be at each node, in links."""
    harmless_until: float


class Survey:
    def __init__(
        self,
        state: GameState,
        maze: Maze,
        player: Player,
        on_the_way: Sequence[Joystick],
        params: ClassicParams,
    ) -> None:
        """`on_the_way` holds a stick for each frame that will pass before a new one can act."""
        self.state, self.maze, self.params = state, maze, params
        self.corridors = corridors_of(maze)
        self.pills, self.power_pills = state.pills.copy(), state.power_pills
        self._links_per_frame = 1 / EDITIONS[state.edition].frames_per_link
        self._lead = len(on_the_way) * self._links_per_frame
        self.place = self._look_ahead(player, on_the_way)
        self.exits = self.corridors.exits(self.place)
        self.spread = self.corridors.spread([(each.node, each.distance) for each in self.exits])
        if not self.pills.any():  # The level cannot end without the power pills.
            self.pills, self.power_pills = self.power_pills, self.pills
        self.pill = self.nearest(self.pills)
        self.power_pill = self.nearest(self.power_pills)
        self.fright_left = state.fright_frames * self._links_per_frame - self._lead
        self.fruit, self.fruit_points = NOTHING, 0
        if fruit := state.fruit:
            self.fruit = self.sight(self.corridors.nearest_node(fruit.x, fruit.y))
            self.fruit_points = EDITIONS[state.edition].fruit_points.get(fruit.kind, 0)
        self.edible_ghost = NOTHING
        self.hunters: list[tuple[Ghost, Sighting]] = []
        """The dangerous ghosts that are out of the pen."""
        self.threats: list[Threat] = []
        for ghost in state.ghosts:
            if ghost.state is not GhostState.EYES:
                self._add_ghost(ghost, maze)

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

    def _look_ahead(self, player: Player, on_the_way: Sequence[Joystick]) -> Place:
        place = self.corridors.locate(*player)
        for stick in on_the_way:
            before, place = (
                place,
                self.corridors.walk(place, stick.directions, self._links_per_frame),
            )
            if place.node != before.node and place.along <= self._links_per_frame:
                self.pills[place.node] = False
        return place

    def nearest(self, wanted: Bools) -> Sighting:
        """Of the nodes that are `wanted`."""
        distances = np.where(wanted, self.spread.distance, np.inf)
        node = int(distances.argmin())
        return Sighting(node, float(distances[node]))

    def sight(self, node: int) -> Sighting:
        return Sighting(node, float(self.spread.distance[node]))

    def _add_ghost(self, ghost: Ghost, maze: Maze) -> None:
        harmless_until = self.fright_left if ghost.is_edible else -np.inf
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
        self.threats.append(Threat(reach.distance / self.params.ghost_speed, harmless_until))

    def _turn_back(self, ghost: Ghost, place: Place) -> float:
        """Nothing if her way to the node behind it is through it: she would meet it head on."""
        ahead, (depth, _, parent) = self.corridors.next_node(place), self.spread
        behind = self.corridors.neighbours[ahead][place.heading ^ 2]
        is_head_on = parent[behind] == ahead or depth[behind] == depth[ahead] == 0
        return 0 if is_head_on or ghost.direction != place.heading else self.params.turn_back_links
