"""Who gets where first: she, or a ghost. Lengths and times are in links."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from typing import ClassVar, NamedTuple

import numpy as np
from pydantic import Field

from mspacbot.agents.situation import Situation, WayAgent, WayParams
from mspacbot.core.agent import AgentParams
from mspacbot.core.arrays import Floats, Ints
from mspacbot.core.compiled import kernel
from mspacbot.core.decision import Decision
from mspacbot.core.joystick import Direction
from mspacbot.core.maze import NO_NODE
from mspacbot.core.state import GameState, Ghost, GhostState
from mspacbot.search.corridors import ANY_DIRECTION, Way

HOLD_COURSE = "Hold Course"
_SPARE_LINKS = 0.1
"""The safety margin shrinks until her best way is open by this much, however near a ghost is."""


class ReachabilityParams(WayParams):
    commit_frames: int = Field(
        4, ge=0, le=12, description="She turns back at most once in this many frames."
    )
    margin_links: float = Field(
        1.5, ge=0, le=6, description="She must reach a place this many links before a ghost can."
    )
    ghost_pace: float = Field(1, ge=0.5, le=1.5, description="A ghost's speed, as a share of hers.")
    pen_links: float = Field(
        5, ge=0, le=40, description="A ghost in the pen counts as this many links from its door."
    )
    chase_share: float = Field(
        0.8,
        ge=0,
        le=1.5,
        description="She chases a ghost that she can reach in this share of the fright left.",
    )


class SteadyAgent(WayAgent):
    """An agent that limits reversals. Otherwise she could hop to and fro at a junction for ever."""

    Params: ClassVar[type[AgentParams]] = ReachabilityParams

    def decide(self, state: GameState) -> Decision:
        decision = super().decide(state)
        turns_back = any(way.opposite in state.held.directions for way in decision.move.directions)
        if turns_back and decision.move in islice(reversed(self._held), self.params.commit_frames):
            return replace(
                decision, move=state.held, behaviours=(*decision.behaviours, HOLD_COURSE)
            )
        return decision


class Reach(NamedTuple):
    """The distance and the previous node for each node. One out of reach is infinitely far."""

    distance: Floats
    parent: Ints

    def nearest(self, nodes: Ints) -> tuple[float, int]:
        """The distance to the nearest of `nodes`, and which it is."""
        if not len(nodes):
            return np.inf, NO_NODE
        node = int(nodes[self.distance[nodes].argmin()])
        return float(self.distance[node]), node

    def path_to(self, node: int) -> list[int]:
        path = []
        while node != NO_NODE:
            path.append(node)
            node = int(self.parent[node])
        return path[::-1]


class Reachability:
    def __init__(self, situation: Situation, params: ReachabilityParams) -> None:
        self._situation, self._params = situation, params
        state, nodes = situation.state, len(situation.maze)
        self.lengths = situation.corridors.length_array
        self._never = np.full(nodes, np.inf)
        self.deadline: Floats = self._never.copy()
        """For each node, the time from which she cannot be there safely."""
        self.anywhere = self._flood(situation.ways, self._never)
        """Her shortest routes, ignoring the ghosts."""
        self.hunters: list[int] = []
        """The nodes of the dangerous ghosts that are out of the pen."""
        self.prey: list[int] = []
        """The nodes of the edible ghosts that she has time to reach."""
        self.fruit = [situation.corridors.nearest_node(*state.fruit[1:])] if state.fruit else []
        for ghost in state.ghosts:
            if ghost.state is not GhostState.EYES:
                self._add(ghost)
        head_start = max(map(self._head_start, situation.ways))
        self.deadline -= min(params.margin_links, head_start - _SPARE_LINKS)

    def reach(self, *ways: Way) -> Reach:
        """Where she can go by these ways, getting to every node on the route before any ghost."""
        return self._flood(ways, self.deadline)

    def crowd(self) -> float:
        """The distance to the second nearest hunter. A power pill pays when two are near."""
        distances = sorted(self.anywhere.distance[self.hunters].tolist())
        return float(distances[1]) if len(distances) > 1 else np.inf

    def danger(self) -> Floats:
        """Weights for a `Decision`: 1 where a ghost is due now, and less the later one can come."""
        return np.atleast_2d(1 / (1 + self.deadline.clip(min=0)))

    def _head_start(self, way: Way) -> float:
        """Her lead over the ghosts on a way. It caps the margin, so she can flee a near one."""
        nodes = self._situation.first_nodes(way)
        times = way.distance, way.distance + self.lengths[way.node, way.direction]
        return float(min(self.deadline[n] - time for n, time in zip(nodes, times, strict=False)))

    def _add(self, ghost: Ghost) -> None:
        situation, params, maze = self._situation, self._params, self._situation.maze
        if maze.door is not None and maze.in_pen(ghost.x, ghost.y):
            ways = [Way(Direction.UP, maze.door, params.pen_links, ANY_DIRECTION)]
        else:
            ways = self._ways_of(ghost)
            node = situation.corridors.nearest_node(ghost.x, ghost.y)
            if not ghost.is_edible:
                self.hunters.append(node)
            elif self.anywhere.distance[node] < situation.fright_left * params.chase_share:
                self.prey.append(node)
        arrival = self._flood(ways, self._never).distance / params.ghost_pace - situation.lead
        if ghost.is_edible:
            arrival = np.maximum(arrival, situation.fright_left)
        np.minimum(self.deadline, arrival, out=self.deadline)

    def _ways_of(self, ghost: Ghost) -> list[Way]:
        """A ghost does not turn back, but it is in the way at both ends of its link."""
        corridors = self._situation.corridors
        place = corridors.locate(ghost.x, ghost.y, ghost.direction)
        is_known = ghost.direction is not None
        if place.along == 0:
            back = is_known << place.heading.opposite
            return [Way(place.heading, place.node, 0.0, ANY_DIRECTION ^ back)]
        ahead, behind = corridors.exits(place)
        goes_on = ghost.direction == place.heading
        return [ahead, behind._replace(onward=0) if goes_on else behind]

    def _flood(self, ways: Iterable[Way], deadline: Floats) -> Reach:
        starts = np.array([way[1:] for way in ways], dtype=np.float64)
        return Reach(*_flood(self._situation.maze.neighbours, self.lengths, starts, deadline))


@kernel
def _flood(
    neighbours: Ints, lengths: Floats, starts: Floats, deadline: Floats
) -> tuple[Floats, Ints]:
    """A row of `starts` is a way's node, distance and onward bits."""
    distance = np.full(len(neighbours), np.inf)
    parent = np.full(len(neighbours), NO_NODE, dtype=np.int32)
    queue = [(int(row[0]), row[1], int(row[2])) for row in starts if row[1] < deadline[int(row[0])]]
    for node, time, _ in queue:
        distance[node] = time
    done = 0
    while done < len(queue):
        (node, time, onward), done = queue[done], done + 1
        for direction in range(4):
            after, later = int(neighbours[node, direction]), time + lengths[node, direction]
            is_open = after != NO_NODE and onward >> direction & 1
            if is_open and later < min(distance[after], deadline[after]):
                distance[after], parent[after] = later, node
                queue.append((after, later, ANY_DIRECTION ^ 1 << (direction ^ 2)))
    return distance, parent
