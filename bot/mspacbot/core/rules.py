"""A program's rules, as far as its pictures have shown them."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

Speed = Annotated[int, Field(ge=1, le=250)]
"""A speed in the edition's pixels a second."""
Percent = Annotated[int, Field(ge=0, le=100)]
ByGhost = Annotated[tuple[Percent, ...], Field(min_length=4, max_length=8)]


class MeasuredRules(BaseModel):
    """An unmeasured rule is `None`. Ghosts are in the order red, pink, cyan, orange, others."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    level: int = Field(default=1, ge=1, le=255)
    """The level that these speeds and this fright apply to."""
    ticks_per_second: int = Field(default=60, ge=1, le=250)
    """The program's update rate. The measurement cannot exceed the rate of the pictures read."""
    her_speed: Speed
    ghost_speed: Speed
    edible_speed: Speed | None = None
    cuts_corners: bool | None = None
    fright_seconds: float | None = Field(default=None, ge=0, le=60)
    lag_frames: int = Field(default=0, ge=0, le=15)
    is_exact: bool = False
    """Whether sprites follow the known rules to the pixel."""
    obedience: ByGhost = (100, 100, 100, 100)
    """For each ghost, the percentage of its turns that the model predicted."""
    turns_back: ByGhost = (0, 0, 0, 0)
    """For each ghost, the percent chance that it reverses unpredictably within four seconds."""

    def __str__(self) -> str:
        corners = "cuts corners" if self.cuts_corners else "cuts no corners"
        parts = [
            f"{self.ticks_per_second} ticks a second",
            f"she moves {self.her_speed} pixels a second and ghosts {self.ghost_speed}",
            self.cuts_corners is not None and f"she {corners}",
            self.fright_seconds is not None and f"fright lasts {self.fright_seconds:g} s",
            "ghosts obey " + ", ".join(f"{share}%" for share in self.obedience),
        ]
        return "; ".join(part for part in parts if part)
