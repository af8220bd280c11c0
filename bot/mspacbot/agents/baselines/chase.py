"""The `chase` agent."""

import math
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from mspacbot.agents.baselines.base import Baseline
from mspacbot.agents.baselines.wander import RandomParams, wander
from mspacbot.agents.bearings import Bearings
from mspacbot.core.arrays import Point
from mspacbot.core.decision import Decision
from mspacbot.core.joystick import Joystick
from mspacbot.core.maze import Maze
from mspacbot.core.state import GhostState


class ChaseParams(RandomParams):
    sight_links: float = Field(
        4, ge=0, le=40, description="The radius within which she sees a dangerous ghost."
    )
    food_sight_links: float = Field(
        8, ge=0, le=40, description="The radius within which she sees what she can eat."
    )
    evade_chance: float = Field(
        0.95, ge=0, le=1, description="The chance that she evades a ghost in sight."
    )
    chase_chance: float = Field(
        0.85, ge=0, le=1, description="The chance that she chases food in sight."
    )
    think_links: float = Field(
        3, ge=0, le=30, description="Links after which she draws her state again."
    )


class State(IntEnum):
    WANDER = 0
    CHASE = 1
    EVADE = 2


class Sighting(NamedTuple):
    links: float
    """In a straight line."""
    name: str
    place: Point


class Chase(Baseline):
    """A baseline that chases and evades what it sees nearby, by the throw of a die."""

    name = "chase"
    Params = ChaseParams
    params: ChaseParams

    def choose(self, bearings: Bearings) -> Decision:
        called_for, seen = self._look(bearings)
        memory = self.memory
        memory.age += bearings.links_played
        if memory.cue != called_for or memory.age >= self.params.think_links:
            memory.cue = int(called_for)
            memory.begin(int(self._draw(called_for)))
        state = State(memory.plan)
        if seen is None or state is State.WANDER:
            why = f"the dice chose to ignore {seen.name}" if seen else "nothing is in sight"
            return wander(bearings, memory, self.params, why)
        return _steer(bearings, state, seen, may_turn_back=memory.age == 0)

    def _look(self, bearings: Bearings) -> tuple[State, Sighting | None]:
        """The state that the view calls for. Danger comes first, then prey, fruit and pills."""
        state, maze, params = bearings.state, bearings.maze, self.params
        ghosts = [ghost for ghost in state.ghosts if not maze.in_pen(ghost.x, ghost.y)]
        hunters = [(each.x, each.y) for each in ghosts if each.state is GhostState.NORMAL]
        if seen := _nearest(bearings, "a ghost", hunters, params.sight_links):
            return State.EVADE, seen
        foods: dict[str, ArrayLike] = {
            "an edible ghost": [(each.x, each.y) for each in ghosts if each.is_edible],
            "a fruit": [state.fruit[1:]] if state.fruit else [],
            "a pill": maze.centres[bearings.pills | bearings.power_pills],
        }
        for name, places in foods.items():
            if seen := _nearest(bearings, name, places, params.food_sight_links):
                return State.CHASE, seen
        return State.WANDER, None

    def _draw(self, called_for: State) -> State:
        if called_for is State.WANDER:
            return called_for
        chance = self.params.evade_chance if called_for is State.EVADE else self.params.chase_chance
        return self.memory.pick({called_for: chance, State.WANDER: 1 - chance})


def _nearest(bearings: Bearings, name: str, places: ArrayLike, radius: float) -> Sighting | None:
    points = np.reshape(places, (-1, 2))
    links = np.hypot(*bearings.offset_to(*points.T)) / _link_pixels(bearings.maze)
    if not (links <= radius).any():
        return None
    return Sighting(float(links.min()), name, Point(*points[links.argmin()].tolist()))


@lru_cache(maxsize=8)
def _link_pixels(maze: Maze) -> float:
    return float(maze.link_pixels[maze.link_pixels > 0].mean())


def _steer(bearings: Bearings, state: State, seen: Sighting, may_turn_back: bool) -> Decision:
    """The open way that points most at it, or most away. Walls between are not thought of."""
    x, y = bearings.offset_to(*seen.place)
    sign = (1 if state is State.CHASE else -1) / (math.hypot(x, y) or 1)
    values = {
        way.direction: sign * (x * way.direction.dx + y * way.direction.dy) for way in bearings.ways
    }
    back = bearings.place.heading.opposite
    ways = [way for way in bearings.ways if may_turn_back or way.direction != back]
    way = max(ways or bearings.ways, key=lambda way: values[way.direction])
    return Decision(
        Joystick.toward(way.direction),
        state=state.name.title(),
        why=f"{seen.name} is {seen.links:.1f} links off",
        target=seen.place,
        path=bearings.points(bearings.first_nodes(way)),
        values=values,
    )
