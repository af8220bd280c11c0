"""The coach's parameters: the planner's, and what a person's hand costs. Costs are in points.

The defaults were chosen with `benchmarks/coach.py`, on seeds below 100.
"""

from pydantic import Field

from mspacbot.agents.coach.hand import MOST_REACTION_SECONDS, REACTION_SECONDS
from mspacbot.agents.planner.params import PlannerParams


class CoachParams(PlannerParams):
    reaction_seconds: float = Field(
        REACTION_SECONDS,
        ge=0,
        le=MOST_REACTION_SECONDS,
        description="The person's reaction time, as assumed until it has been measured.",
    )
    turn: float = Field(15, ge=1, le=1000, description="Cost of any turn.")
    quick_turn: float = Field(300, ge=0, le=5000, description="Cost of a turn soon after another.")
    calm_frames: int = Field(
        44, ge=8, le=120, description="Turns closer than this many frames cost `quick_turn`."
    )
    timed_key: float = Field(
        300, ge=0, le=5000, description="Cost of turning back, or of stopping at a wall."
    )
    slip: float = Field(
        3, ge=0, le=50, description="How many times more a turn costs beside a deadly ghost."
    )
    changed_key: float = Field(
        1000, ge=0, le=10000, description="Cost of taking back the key that has been called."
    )
    changed_turn: float = Field(
        600, ge=0, le=10000, description="Cost of changing the turn that is shown next."
    )
    # These are the planner's, with other defaults: more room, and less waiting for ghosts.
    margin_pixels: int = Field(
        13, ge=5, le=30, description="Passing nearer than this to a deadly ghost has a cost."
    )
    closeness: float = Field(
        18, ge=0, le=2000, description="Cost of being inside `margin_pixels`, per pixel squared."
    )
    harvest_haste: float = Field(
        1, ge=0.02, le=5, description="In the arcade, the share of `haste` that applies."
    )
    harvest_patience_frames: float = Field(
        1000, ge=10, le=20000, description="`patience_frames` on arcade levels that have fright."
    )
