"""An agent's declared parameters as the genes of a genetic algorithm."""

import math
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from pymoo.core.variable import Choice, Real

from mspacbot.agents.params import check_params, did_you_mean, schemas_of
from mspacbot.core.agent import Agent
from mspacbot.core.arrays import Plain
from mspacbot.core.errors import InputError

SIGNIFICANT_DIGITS = 3


class Number(NamedTuple):
    """A numeric gene. Its scale is linear up to the starting value and logarithmic beyond.

    So a step suits a weight of 15 in a range of 0 to 500, as it does one of 400.
    """

    start: float
    low: float
    high: float
    is_whole: bool

    @property
    def variable(self) -> Real:
        edge = self.is_whole / 2  # Otherwise each end would be half as likely as other integers.
        return Real(bounds=(self.encode(self.low - edge), self.encode(self.high + edge)))

    def encode(self, value: float) -> float:
        return math.asinh(value / self._unit)

    def decode(self, gene: float) -> float:
        if math.isclose(gene, self.encode(self.start)):
            return self.start
        value = math.sinh(gene) * self._unit
        value = round(value) if self.is_whole else float(f"{value:.{SIGNIFICANT_DIGITS}g}")
        return min(max(value, self.low), self.high)

    @property
    def _unit(self) -> float:
        span = self.high - self.low
        return max(abs(self.start), span / 1000) if self.start else span / 2


class OneOf(NamedTuple):
    options: list[Any]

    @property
    def variable(self) -> Choice:
        return Choice(options=range(len(self.options)))

    def encode(self, value: Any) -> int:
        return self.options.index(value)

    def decode(self, gene: int) -> Any:
        return self.options[gene]


class Genome:
    """Parameters that are not genes keep their starting values."""

    def __init__(self, agent: Agent, only: Collection[str] = (), fixed: Collection[str] = ()):
        self._agent = type(agent)
        self.start: Plain = agent.params.model_dump(mode="json")
        genes = _genes_of(self._agent, self.start)
        if not genes:
            raise InputError(
                f"{agent.name} has nothing to tune. Declare a choice, or a number with both ends "
                "of its range, as in `depth: int = Field(8, ge=1, le=20)`."
            )
        for name in (*only, *fixed):
            if name not in genes and (name in only or name not in self.start):
                raise InputError(
                    f"{agent.name} has no `{name}` that can be tuned.{did_you_mean(name, genes)} "
                    f"Choose from: {', '.join(genes)}."
                )
        self.genes = {k: v for k, v in genes.items() if k in (only or genes) and k not in fixed}
        if not self.genes:
            raise InputError("--fixed leaves nothing to tune. Name fewer parameters.")

    def encode(self, params: Plain) -> Plain:
        return {name: gene.encode(params[name]) for name, gene in self.genes.items()}

    def decode(self, genes: Plain) -> Plain:
        """If the agent's own validation refuses the parameters, the starting ones are returned."""
        values = self.start | {name: gene.decode(genes[name]) for name, gene in self.genes.items()}
        try:
            return check_params(self._agent, values, "A candidate").model_dump(mode="json")
        except InputError:
            return self.start


def _genes_of(agent: type[Agent], start: Plain) -> dict[str, Number | OneOf]:
    genes = {name: _gene(field, start[name]) for name, field in schemas_of(agent).items()}
    return {name: gene for name, gene in genes.items() if gene}


def _gene(field: Mapping[str, Any], start: Any) -> Number | OneOf | None:
    if field.get("type") == "boolean":
        return OneOf([False, True])
    if len(field.get("enum", ())) > 1:
        return OneOf(field["enum"])
    low = field.get("minimum", field.get("exclusiveMinimum"))
    high = field.get("maximum", field.get("exclusiveMaximum"))
    if field.get("type") not in ("integer", "number") or None in (low, high) or low == high:
        return None
    return Number(start, low, high, field["type"] == "integer")
