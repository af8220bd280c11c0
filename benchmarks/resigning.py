"""The planner, but it gives a game up after a time, so that a series of live games ends.

python benchmarks/arcade_live.py --page pacman/index.htm --games 5 \
    --agent benchmarks/resigning.py:Resigning
"""

from pydantic import Field

from mspacbot import Decision, Joystick
from mspacbot.agents.planner.agent import Planner
from mspacbot.agents.planner.params import PlannerParams


class ResigningParams(PlannerParams):
    seconds: float = Field(360, ge=1, le=36_000, description="Then she lets go of the stick.")


class Resigning(Planner):
    Params = ResigningParams
    _began = 0.0

    def decide(self, state):
        if not state.score:
            self._began = state.time
        if state.time - self._began > self.params.seconds:
            return Decision(Joystick.NOOP, "Resign", "her time is up")
        return super().decide(state)
