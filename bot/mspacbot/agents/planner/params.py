"""The planner's parameters. Rewards and costs are in points of score; all are tuned."""

import logging
from functools import cache
from typing import Any

from pydantic import Field, model_validator

from mspacbot.core.agent import AgentParams


class PlannerParams(AgentParams):
    width: int = Field(24, ge=4, le=400, description="Futures kept at each step.")
    depth: int = Field(32, ge=2, le=60, description="Steps of 8 frames to look ahead.")
    half_life_frames: float = Field(
        300, ge=30, le=5000, description="A reward this far off counts half."
    )
    pill: float = Field(
        140, ge=1, le=1000, description="A pill's worth: its points, and the time that it saves."
    )
    stranding: float = Field(
        5.3, ge=0, le=50, description="Cost of each frame of empty floor between the pills left."
    )
    frames_a_gap: int = Field(27, ge=0, le=100, description="What each such gap counts besides.")
    pill_distance: float = Field(
        5, ge=0, le=20, description="Cost of each frame's distance from the nearest pill."
    )
    reversal: float = Field(
        15, ge=0, le=500, description="Cost of turning back, the one move that lag makes inexact."
    )
    inexact_reversal: float = Field(
        150, ge=0, le=2000, description="What it costs besides where the rules are inexact."
    )
    late_frames: int = Field(
        3, ge=0, le=8, description="There, how much later than measured a key may land."
    )
    margin_pixels: int = Field(
        10, ge=5, le=15, description="Nearer than this to a deadly ghost has a cost."
    )
    closeness: float = Field(30, ge=0, le=2000, description="That cost, by squared pixels within.")
    cornered: float = Field(
        120, ge=0, le=10000, description="Cost of a step on which no escape can be proved."
    )
    wariness: float = Field(
        600, ge=0, le=10000, description="The same among wayward ghosts, which defy the model."
    )
    exposure: float = Field(
        4000,
        ge=0,
        le=50000,
        description="Cost of a next step with no escape from all that wayward ghosts might do.",
    )
    hedge: float = Field(
        3000,
        ge=0,
        le=50000,
        description="Cost of dying if the ghosts' modes or random turns are misjudged.",
    )
    risk_half_life_frames: float = Field(
        80, ge=10, le=2000, description="Risk this far off counts half: there is time to replan."
    )
    reserve_early: float = Field(
        550, ge=0, le=3000, description="What a power pill must earn when fright is longest."
    )
    reserve_late: float = Field(
        100, ge=0, le=3000, description="What it must earn when fright is shortest."
    )
    patience_frames: float = Field(
        170, ge=10, le=5000, description="With nothing eaten for this long, any power pill will do."
    )
    lure_early: float = Field(
        1150, ge=0, le=5000, description="Worth of being at a power pill with all ghosts near."
    )
    lure_late: float = Field(350, ge=0, le=5000, description="The same when fright is shortest.")
    harvest_haste: float = Field(
        0.3, ge=0.02, le=1, description="In a harvest, the share of the pills' prices that applies."
    )
    harvest_reserve: float = Field(
        2000, ge=0, le=3000, description="In a harvest, what a power pill must earn at best."
    )
    harvest_lure: float = Field(3000, ge=0, le=5000, description="In a harvest, the lure's worth.")
    harvest_patience_frames: float = Field(
        1200, ge=10, le=5000, description="In a harvest, how long she waits with nothing eaten."
    )
    wayward_haste: float = Field(
        0.9,
        ge=0.02,
        le=1,
        description="`harvest_haste` among ghosts that the model cannot foresee.",
    )
    wayward_share: float = Field(
        0.7, ge=0, le=1, description="Among those, the share of the harvest's reserve and lure."
    )
    wayward_patience_frames: float = Field(
        250, ge=10, le=5000, description="Among those, how long she waits with nothing eaten."
    )
    chase: float = Field(
        0.7, ge=0, le=1, description="Trust in the chain of ghosts expected beyond the search."
    )
    fruit: float = Field(1, ge=0, le=1, description="Share of the fruit's points that she seeks.")
    next_fruit: float = Field(
        1, ge=0, le=1, description="The same for the next level's, set by when this one ends."
    )
    use_lag: bool = Field(True, description="Plan from where all will be when the key lands.")
    lead_frames: int = Field(8, ge=0, le=16, description="How early a turn may be pressed.")

    @model_validator(mode="before")
    @classmethod
    def _drop_method(cls, values: Any) -> Any:
        """Files and recordings of 0.2.0 have it."""
        if not isinstance(values, dict) or values.get("method") not in ("beam", "rollouts"):
            return values
        if values["method"] == "rollouts":
            _say_rollouts_are_gone()
        return {name: value for name, value in values.items() if name != "method"}


@cache
def _say_rollouts_are_gone() -> None:
    logging.getLogger(__name__).warning(
        'The planner no longer has `method = "rollouts"`, and plays with its beam search. '
        "Delete `method` from its parameters."
    )
