"""A guard against dithering, for agents that decide afresh on every frame."""

from dataclasses import replace
from itertools import islice
from typing import ClassVar

from pydantic import Field

from mspacbot.agents.situation import WayAgent, WayParams
from mspacbot.core.agent import AgentParams
from mspacbot.core.decision import Decision
from mspacbot.core.state import GameState

HOLD_COURSE = "Hold Course"


class SteadyParams(WayParams):
    commit_frames: int = Field(
        4, ge=0, le=12, description="She turns back at most once in this many frames."
    )


class SteadyAgent(WayAgent):
    """Turning back on every frame, she would hop to and fro over a junction and never take it."""

    Params: ClassVar[type[AgentParams]] = SteadyParams

    def decide(self, state: GameState) -> Decision:
        decision = super().decide(state)
        turns_back = any(way.opposite in state.held.directions for way in decision.move.directions)
        if turns_back and decision.move in islice(reversed(self._held), self.params.commit_frames):
            return replace(
                decision, move=state.held, behaviours=(*decision.behaviours, HOLD_COURSE)
            )
        return decision
