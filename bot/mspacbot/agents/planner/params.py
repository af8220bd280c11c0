"""The planner's parameters. Rewards and costs are in points of score."""

import logging
from functools import cache
from typing import Any

from pydantic import Field, model_validator

from mspacbot.core.agent import AgentParams

_RETIRED = {
    "method": "beam",
    "pill": 140,
    "stranding": 5.3,
    "frames_a_gap": 27,
    "pill_distance": 5,
    "cornered": 120,
}
"""With their defaults. Files and recordings of 0.2.0 have them."""


class PlannerParams(AgentParams):
    width: int = Field(24, ge=4, le=400, description="Futures kept at each step of a quick search.")
    depth: int = Field(32, ge=2, le=60, description="Steps of 8 frames that it looks ahead.")
    far_width: int = Field(66, ge=4, le=400, description="The same for a far search.")
    far_depth: int = Field(96, ge=4, le=128, description="The steps that a far search looks ahead.")
    far_every_steps: int = Field(10, ge=2, le=60, description="From one far search to the next.")
    half_life_frames: float = Field(
        1500, ge=30, le=5000, description="A reward this far off counts half."
    )
    haste: float = Field(3.9, ge=0.1, le=50, description="The points that a frame is worth.")
    reversal: float = Field(
        10, ge=0, le=500, description="Cost of a key that cannot be pressed early."
    )
    inexact_reversal: float = Field(
        400, ge=0, le=2000, description="What it costs besides where the rules are inexact."
    )
    late_frames: int = Field(
        3, ge=0, le=8, description="There, how much later than measured a key may land."
    )
    margin_pixels: int = Field(
        10, ge=5, le=15, description="Nearer than this to a deadly ghost has a cost."
    )
    closeness: float = Field(30, ge=0, le=2000, description="That cost, by squared pixels within.")
    wariness: float = Field(
        300, ge=0, le=10000, description="Cost of a step with no escape from wayward ghosts."
    )
    exposure: float = Field(
        3000,
        ge=0,
        le=50000,
        description="Cost of a next step with no escape from all that wayward ghosts might do.",
    )
    hedge: float = Field(
        5000,
        ge=0,
        le=50000,
        description="Cost of dying if keys land late, or random turns go otherwise.",
    )
    risk_half_life_frames: float = Field(
        80, ge=10, le=2000, description="Risk this far off counts half: there is time to replan."
    )
    reserve_early: float = Field(
        900, ge=0, le=3000, description="What a power pill must earn when fright is longest."
    )
    reserve_late: float = Field(
        300, ge=0, le=3000, description="What it must earn when fright is shortest."
    )
    patience_frames: float = Field(
        250, ge=10, le=5000, description="With nothing eaten for this long, any power pill will do."
    )
    lure_early: float = Field(
        2000, ge=0, le=5000, description="Worth of being at a power pill with all ghosts near."
    )
    lure_late: float = Field(1400, ge=0, le=5000, description="The same when fright is shortest.")
    lure_reach_frames: float = Field(
        38,
        ge=5,
        le=200,
        description="A ghost this far from the bait counts half; further in a long fright.",
    )
    lure_wait_frames: float = Field(
        65, ge=5, le=500, description="A lure counts half with her this far from its power pill."
    )
    doubt: float = Field(
        0.14, ge=0, le=1, description="What a catch loses for each random turn that it counts on."
    )
    harvest_haste: float = Field(
        0.4, ge=0.02, le=1, description="In a harvest, the share of `haste` that applies."
    )
    harvest_reserve: float = Field(
        2250, ge=0, le=3000, description="In a harvest, what a power pill must earn."
    )
    harvest_lure: float = Field(2100, ge=0, le=5000, description="In a harvest, the lure's worth.")
    harvest_patience_frames: float = Field(
        5000, ge=10, le=20000, description="In a harvest, how long she waits with nothing eaten."
    )
    wayward_haste: float = Field(
        1.8, ge=0.02, le=5, description="`harvest_haste` where the model cannot foresee the ghosts."
    )
    wayward_reserve: float = Field(1200, ge=0, le=3000, description="There, the reserve.")
    wayward_lure: float = Field(2500, ge=0, le=5000, description="There, the lure's worth.")
    wayward_patience_frames: float = Field(
        700, ge=10, le=5000, description="There, how long she waits with nothing eaten."
    )
    chase: float = Field(
        0.9, ge=0, le=1, description="Trust in the chain of ghosts expected beyond the search."
    )
    fruit: float = Field(1, ge=0, le=1, description="Share of the fruit's points that she seeks.")
    next_fruit: float = Field(
        1, ge=0, le=1, description="The same for the next level's, set by when this one ends."
    )
    use_lag: bool = Field(True, description="Plan from where all will be when the key lands.")
    lead_frames: int = Field(8, ge=0, le=16, description="How early a turn may be pressed.")

    @model_validator(mode="before")
    @classmethod
    def _drop_retired(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        if changed := tuple(name for name, old in _RETIRED.items() if values.get(name, old) != old):
            _say_they_are_gone(changed)
        return {name: value for name, value in values.items() if name not in _RETIRED}


@cache
def _say_they_are_gone(names: tuple[str, ...]) -> None:
    logging.getLogger(__name__).warning(
        "The planner no longer has %s: it plays with its beam search, and `haste` prices the "
        "pills. Take that out of its parameters.",
        " or ".join(f"`{name}`" for name in names),
    )
