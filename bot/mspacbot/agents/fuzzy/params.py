"""The rule file's keys. The defaults were tried on seeds from 1000 up."""

from pathlib import Path
from typing import Self

from pydantic import Field, model_validator

from mspacbot.agents.fuzzy.inference import System, TNorm
from mspacbot.agents.fuzzy.inputs import FAR_LINKS, INPUTS
from mspacbot.agents.fuzzy.language import SHAPES, parse_rules
from mspacbot.agents.params import Line, read_params_file
from mspacbot.agents.reachability import ReachabilityParams

_SHIPPED = read_params_file(Path(__file__).with_name("rules.toml")).values


class FuzzyParams(ReachabilityParams):
    waypoint_links: float = Field(
        1, ge=0, le=12, description="A waypoint lies at most this many links along its route."
    )
    turn_back_links: float = Field(
        1.5, ge=0, le=8, description="Turning back at the start adds this many links to a route."
    )
    t_norm: TNorm = Field("product", description="How `and` joins a rule's conditions.")
    pill_gain: float = Field(10, ge=0, le=100, description="How much pills attract her.")
    fruit_gain: float = Field(40, ge=0, le=200, description="How much fruit attracts her.")
    prey_gain: float = Field(100, ge=0, le=300, description="How much edible ghosts attract her.")
    power_gain: float = Field(40, ge=0, le=200, description="How much power pills attract her.")
    danger_gain: float = Field(200, ge=0, le=600, description="How much danger repels her.")
    sets: tuple[Line, ...] = Field(
        tuple(_SHIPPED["sets"]),
        min_length=1,
        max_length=100,
        description=(
            f"Each is `INPUT is LABEL: SHAPE NUMBERS`. Shapes: {', '.join(SHAPES)}. "
            f"Inputs: {', '.join(INPUTS)}. Angles and `turn` run from 0 to 180 degrees, "
            f"and the rest from 0 to {FAR_LINKS:g} links."
        ),
    )
    rules: tuple[Line, ...] = Field(
        tuple(_SHIPPED["rules"]),
        min_length=1,
        max_length=100,
        description=(
            "Each is `NAME: if INPUT is LABEL and INPUT is not LABEL then SUM`, where SUM adds up "
            "numbers, inputs and gains. Every open way is rated, and the highest is taken."
        ),
    )

    def system(self) -> System:
        gains = {name: value for name, value in self if name.endswith("_gain")}
        return System(parse_rules(self.sets, self.rules, INPUTS, gains), self.t_norm)

    @model_validator(mode="after")
    def _can_be_read(self) -> Self:
        self.system()
        return self
