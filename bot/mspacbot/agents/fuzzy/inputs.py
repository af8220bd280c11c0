"""What the rules are told about each open way."""

import math
from typing import NamedTuple

import numpy as np

from mspacbot.agents.reachability import Reach, Reachability
from mspacbot.agents.situation import Situation
from mspacbot.core.arrays import Ints, Point
from mspacbot.core.joystick import Direction
from mspacbot.search.corridors import Way

FAR_LINKS = 40.0
"""Distances are capped at this. Anything absent or out of reach counts as this far."""
GOALS = ("pill", "power", "prey", "fruit")
INPUTS = (
    *(f"{thing}_{measure}" for thing in (*GOALS, "ghost") for measure in ("distance", "angle")),
    *("turn", "room", "crowd"),
)


class Route(NamedTuple):
    """The route to the nearest thing of one kind."""

    distance: float = FAR_LINKS
    nodes: tuple[int, ...] = ()
    waypoint: int | None = None
    offset: Point | None = None
    """The vector from her to the waypoint."""

    def angle(self, direction: Direction) -> float:
        """The angle from `direction` to the waypoint, from 0 to 180 degrees. With none, 180."""
        if self.offset is None:
            return 180.0
        x, y = self.offset
        along, across = x * direction.dx + y * direction.dy, x * direction.dy - y * direction.dx
        return math.degrees(math.atan2(abs(across), along))


class Inputs:
    def __init__(
        self,
        situation: Situation,
        reachability: Reachability,
        waypoint_links: float,
        turn_back_links: float,
    ) -> None:
        self._situation = situation
        self._waypoint_links, self._turn_back_links = waypoint_links, turn_back_links
        self._reaches = {way: reachability.reach(way) for way in situation.ways}
        self._power_pills = np.flatnonzero(situation.power_pills)
        pills = np.flatnonzero(situation.pills)
        goals = (
            pills if len(pills) else self._power_pills,  # The level cannot end without these.
            self._power_pills,
            np.array(reachability.prey),
            np.array(reachability.fruit),
        )
        self.routes = {name: self._route(each) for name, each in zip(GOALS, goals, strict=True)}
        if not self.routes[
            "pill"
        ].nodes:  # Ghosts bar every route, but she should stay near a pill.
            self.routes["pill"] = self._along(reachability.anywhere, goals[0], [])
        self.routes["ghost"] = self._along(
            reachability.anywhere, np.array(reachability.hunters), []
        )
        self._crowd = min(reachability.crowd(), FAR_LINKS)

    def of(self, way: Way) -> dict[str, float]:
        turn = (0.0, 90.0, 180.0, 90.0)[(way.direction - self._situation.place.heading) % 4]
        inputs = {"turn": turn, "room": self._room(self._reaches[way]), "crowd": self._crowd}
        for thing, route in self.routes.items():
            inputs[f"{thing}_distance"] = route.distance
            inputs[f"{thing}_angle"] = route.angle(way.direction)
        return inputs

    def _room(self, reach: Reach) -> float:
        """How far she can run before a ghost can cut her off. A power pill is a way out."""
        if reach.nearest(self._power_pills)[0] < np.inf:
            return FAR_LINKS
        return min(float(reach.distance.max(where=reach.distance < np.inf, initial=0)), FAR_LINKS)

    def _route(self, nodes: Ints) -> Route:
        """The shortest route to one of `nodes` on which she stays ahead of every ghost."""
        if not len(nodes):
            return Route()
        way = min(self._reaches, key=lambda way: self._two_nearest(way, nodes))
        return self._along(self._reaches[way], nodes, self._situation.first_nodes(way))

    def _two_nearest(self, way: Way, nodes: Ints) -> list[float]:
        """The two least distances. The second decides the turn if the first is on a junction."""
        extra = self._turn_back_links * (way.direction == self._situation.place.heading ^ 2)
        return [links + extra for links in sorted(self._reaches[way].distance[nodes].tolist())[:2]]

    def _along(self, reach: Reach, nodes: Ints, first_nodes: list[int]) -> Route:
        distance, goal = reach.nearest(nodes)
        if distance == np.inf:
            return Route()
        path = max(reach.path_to(goal), first_nodes, key=len)
        waypoint, offset = path[0], Point(0, 0)
        for node in path:  # A node at her feet gives no bearing, so the waypoint lies beyond it.
            if any(offset) and reach.distance[node] > self._waypoint_links:
                break
            waypoint, offset = node, self._situation.offset_to(*self._situation.maze.points[node])
        return Route(min(distance, FAR_LINKS), tuple(path), waypoint, offset)
