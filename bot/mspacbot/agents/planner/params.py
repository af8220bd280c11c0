"""The planner's parameters. Rewards and costs are in points of score."""

import logging
from functools import cache
from typing import Any

from pydantic import Field, model_validator

from mspacbot.core.agent import AgentParams

_RETIRED: dict[str, list[object]] = {
    "method": ["beam"],
    "pill": [140],
    "stranding": [5.3],
    "frames_a_gap": [27],
    "pill_distance": [5],
    "cornered": [120],
    "far_every_steps": [10],
    "half_life_frames": [300, 1500],
    "risk_half_life_frames": [80],
    "inexact_reversal": [130],
    "late_frames": [3],
    "exposure": [3000],
    "reserve_late": [100, 300],
    "lure_late": [350, 1400],
    "lure_reach_frames": [38],
    "lure_wait_frames": [65],
    "doubt": [0.14],
    "harvest_lure": [3000, 2100],
    "wayward_haste": [1.8],
    "wayward_reserve": [1200],
    "wayward_lure": [2500],
    "wayward_patience_frames": [700],
    "lead_frames": [8],
}
"""Removed parameters that old files and recordings still name, with their released defaults."""


class PlannerParams(AgentParams):
    width: int = Field(24, ge=4, le=400, description="Futures kept at each step of a quick search.")
    depth: int = Field(
        32, ge=2, le=60, description="Steps of 8 frames that a quick search looks ahead."
    )
    far_width: int = Field(
        66, ge=4, le=400, description="Futures kept at each step of a far search."
    )
    far_depth: int = Field(96, ge=4, le=128, description="Steps that a far search looks ahead.")
    haste: float = Field(3.9, ge=0.1, le=50, description="Cost of a frame of time, in points.")
    reversal: float = Field(
        10, ge=0, le=500, description="Cost of a turn whose key must land on an exact frame."
    )
    margin_pixels: int = Field(
        10, ge=5, le=15, description="Passing nearer than this to a deadly ghost has a cost."
    )
    closeness: float = Field(
        30, ge=0, le=2000, description="Cost of being inside `margin_pixels`, per pixel squared."
    )
    wariness: float = Field(
        750,
        ge=0,
        le=100000,
        description="Price of her chance of being caught, among ghosts that cannot be foreseen.",
    )
    hedge: float = Field(
        5000,
        ge=0,
        le=50000,
        description="Cost of dying if keys land late, or the ghosts turn otherwise than foreseen.",
    )
    reserve_early: float = Field(
        900,
        ge=0,
        le=3000,
        description="Points that a power pill must earn on the Atari's level 1. Later it is less.",
    )
    lure_early: float = Field(
        2000, ge=0, le=5000, description="Value of being at a power pill with all ghosts near."
    )
    patience_frames: float = Field(
        250, ge=10, le=5000, description="Frames without a pill before she stops luring ghosts."
    )
    harvest_haste: float = Field(
        0.4, ge=0.02, le=5, description="The share of `haste` that applies in the arcade game."
    )
    harvest_reserve: float = Field(
        2250, ge=0, le=3000, description="Points that a power pill must earn in the arcade game."
    )
    harvest_patience_frames: float = Field(
        5000, ge=10, le=20000, description="`patience_frames` on arcade levels that have fright."
    )
    chase: float = Field(
        0.9,
        ge=0,
        le=1,
        description="Weight of the ghosts that she expects to eat after a plan ends.",
    )
    fruit: float = Field(1, ge=0, le=1, description="Share of the fruit's points that she seeks.")
    next_fruit: float = Field(
        1,
        ge=0,
        le=1,
        description="Share of the next level's fruit that she seeks by timing this level's end.",
    )
    use_lag: bool = Field(
        True, description="Plan from where all will be when the key lands, and press turns early."
    )

    @model_validator(mode="before")
    @classmethod
    def _drop_retired(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        stored = [name for name in _RETIRED if name in values]
        if changed := tuple(name for name in stored if values[name] not in _RETIRED[name]):
            _say_they_are_gone(changed)
        return {name: value for name, value in values.items() if name not in _RETIRED}


@cache
def _say_they_are_gone(names: tuple[str, ...]) -> None:
    logging.getLogger(__name__).warning(
        "The planner no longer has %s, so it plays without that change. Take it out of the "
        "parameters; `mspacbot agents planner` lists those that it has.",
        " or ".join(f"`{name}`" for name in names),
    )
