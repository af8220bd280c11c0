"""The planner, but it gives a game up at a score, so that a series of live games ends.

python benchmarks/arcade_live.py --page pacman/index.htm --games 5 \
    --agent benchmarks/resigning.py:Resigning
"""

from pydantic import Field

from mspacbot import Decision, Joystick
from mspacbot.agents.planner.agent import Planner
from mspacbot.agents.planner.params import PlannerParams


class ResigningParams(PlannerParams):
    enough: int = Field(45_000, ge=1, description="At this score she lets go of the stick.")


class Resigning(Planner):
    Params = ResigningParams

    def decide(self, state):
        if (state.score or 0) >= self.params.enough:
            return Decision(Joystick.NOOP, "Resign", "she has enough points")
        return super().decide(state)
