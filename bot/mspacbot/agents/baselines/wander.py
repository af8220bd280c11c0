"""The `random` agent."""

from pydantic import Field

from mspacbot.agents.baselines.memory import Baseline
from mspacbot.agents.bearings import Bearings, WayParams
from mspacbot.core.decision import Decision
from mspacbot.core.joystick import Direction, Joystick


class RandomParams(WayParams):
    hold_links: float = Field(
        1, ge=0, le=20, description="Links for which a drawn direction is kept, while it is open."
    )
    turn_back: float = Field(
        0.1, ge=0.001, le=1, description="The odds of turning back, against 1 for any other way."
    )


class Random(Baseline):
    """A baseline that takes open ways at random, blind to pills and ghosts."""

    name = "random"
    Params = RandomParams
    params: RandomParams

    def choose(self, bearings: Bearings) -> Decision:
        memory, back = self.memory, bearings.place.heading.opposite
        ways = {way.direction: way for way in bearings.ways}
        odds = {direction: self.params.turn_back if direction == back else 1 for direction in ways}
        chances = {direction: each / sum(odds.values()) for direction, each in odds.items()}
        memory.age += bearings.links_played
        if memory.plan not in ways or memory.age >= self.params.hold_links:
            memory.begin(int(memory.pick(chances)))
        direction = Direction(memory.plan)
        path = bearings.points(bearings.first_nodes(ways[direction]))
        return Decision(
            Joystick.toward(direction),
            state="Wander",
            why=f"the dice chose {direction.label}",
            target=path[-1],
            path=path,
            values=chances,
        )
