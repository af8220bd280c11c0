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
from mspacbot.agents.situation import Situation
from mspacbot.core.arrays import Point
from mspacbot.core.decision import Decision
from mspacbot.core.joystick import Joystick
from mspacbot.core.maze import Maze
from mspacbot.core.state import GhostState


class ChaseParams(RandomParams):
    sight_links: float = Field(
        4, ge=0, le=40, description="She sees a dangerous ghost within this many links."
    )
    food_sight_links: float = Field(
        8, ge=0, le=40, description="She sees what she can eat within this many links."
    )
    evade_chance: float = Field(
        0.95, ge=0, le=1, description="The chance that she evades a ghost in sight."
    )
    chase_chance: float = Field(
        0.85, ge=0, le=1, description="The chance that she chases food in sight."
    )
    think_links: float = Field(
        3, ge=0, le=30, description="She chooses her state again after this many links."
    )


class Mode(IntEnum):
    WANDER = 0
    CHASE = 1
    EVADE = 2


class Neighbour(NamedTuple):
    links: float
    """The distance in a straight line."""
    name: str
    place: Point


class Chase(Baseline):
    """A baseline that chases and evades what it sees nearby, with random lapses."""

    name = "chase"
    Params = ChaseParams
    params: ChaseParams

    def choose(self, situation: Situation) -> Decision:
        called_for, seen = self._look(situation)
        memory = self.memory
        memory.age += situation.links_played
        if memory.cue != called_for or memory.age >= self.params.think_links:
            memory.cue = int(called_for)
            memory.begin(int(self._draw(called_for)))
        state = Mode(memory.plan)
        if seen is None or state is Mode.WANDER:
            why = f"the dice chose to ignore {seen.name}" if seen else "nothing is in sight"
            return wander(situation, memory, self.params, why)
        return _steer(situation, state, seen, may_turn_back=memory.age == 0)

    def _look(self, situation: Situation) -> tuple[Mode, Neighbour | None]:
        """The state that her surroundings call for: danger first, then prey, fruit and pills."""
        state, maze, params = situation.state, situation.maze, self.params
        ghosts = [ghost for ghost in state.ghosts if not maze.in_pen(ghost.x, ghost.y)]
        hunters = [(each.x, each.y) for each in ghosts if each.state is GhostState.NORMAL]
        if seen := _nearest(situation, "a ghost", hunters, params.sight_links):
            return Mode.EVADE, seen
        foods: dict[str, ArrayLike] = {
            "an edible ghost": [(each.x, each.y) for each in ghosts if each.is_edible],
            "a fruit": [state.fruit[1:]] if state.fruit else [],
            "a pill": maze.centres[situation.pills | situation.power_pills],
        }
        for name, places in foods.items():
            if seen := _nearest(situation, name, places, params.food_sight_links):
                return Mode.CHASE, seen
        return Mode.WANDER, None

    def _draw(self, called_for: Mode) -> Mode:
        if called_for is Mode.WANDER:
            return called_for
        chance = self.params.evade_chance if called_for is Mode.EVADE else self.params.chase_chance
        return self.memory.pick({called_for: chance, Mode.WANDER: 1 - chance})


def _nearest(situation: Situation, name: str, places: ArrayLike, radius: float) -> Neighbour | None:
    points = np.reshape(places, (-1, 2))
    links = np.hypot(*situation.offset_to(*points.T)) / _link_pixels(situation.maze)
    if not (links <= radius).any():
        return None
    return Neighbour(float(links.min()), name, Point(*points[links.argmin()].tolist()))


@lru_cache(maxsize=8)
def _link_pixels(maze: Maze) -> float:
    return float(maze.link_pixels[maze.link_pixels > 0].mean())


def _steer(situation: Situation, state: Mode, seen: Neighbour, may_turn_back: bool) -> Decision:
    """Take the open way that points most toward `seen` in a straight line, or away from it."""
    x, y = situation.offset_to(*seen.place)
    sign = (1 if state is Mode.CHASE else -1) / (math.hypot(x, y) or 1)
    values = {
        way.direction: sign * (x * way.direction.dx + y * way.direction.dy)
        for way in situation.ways
    }
    back = situation.place.heading.opposite
    ways = [way for way in situation.ways if may_turn_back or way.direction != back]
    way = max(ways or situation.ways, key=lambda way: values[way.direction])
    return Decision(
        Joystick.toward(way.direction),
        state=state.name.title(),
        why=f"{seen.name} is {seen.links:.1f} links off",
        target=seen.place,
        path=situation.points(situation.first_nodes(way)),
        values=values,
    )
