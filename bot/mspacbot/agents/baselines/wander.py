"""The `random` agent, whose walk `chase` falls back on."""

from pydantic import Field

from mspacbot.agents.baselines.base import Baseline, BaselineMemory
from mspacbot.agents.situation import Situation, WayParams
from mspacbot.core.decision import Decision
from mspacbot.core.joystick import Direction, Joystick


class RandomParams(WayParams):
    hold_links: float = Field(
        1, ge=0, le=20, description="She keeps a random direction for this many links."
    )
    turn_back: float = Field(
        0.1, ge=0.001, le=1, description="The odds of turning back, against 1 for any other way."
    )


class Random(Baseline):
    """A baseline that takes open ways at random, blind to pills and ghosts."""

    name = "random"
    Params = RandomParams
    params: RandomParams

    def choose(self, situation: Situation) -> Decision:
        return wander(situation, self.memory, self.params, "the dice choose every way")


def wander(
    situation: Situation, memory: BaselineMemory, params: RandomParams, why: str
) -> Decision:
    ways, back = {way.direction: way for way in situation.ways}, situation.place.heading.opposite
    odds = {direction: params.turn_back if direction == back else 1 for direction in ways}
    chances = {direction: each / sum(odds.values()) for direction, each in odds.items()}
    memory.direction_age += situation.links_played
    if memory.direction not in ways or memory.direction_age >= params.hold_links:
        memory.direction, memory.direction_age = int(memory.pick(chances)), 0.0
    way = ways[Direction(memory.direction)]
    path = situation.points(situation.first_nodes(way))
    return Decision(
        Joystick.toward(way.direction), "Wander", why, target=path[-1], path=path, values=chances
    )
