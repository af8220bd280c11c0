"""A first-order Takagi-Sugeno system. It knows nothing of the game."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from mspacbot.core.arrays import Floats

TNorm: TypeAlias = Literal["product", "minimum", "lukasiewicz"]

_T_NORMS: dict[TNorm, Callable[[Floats], Floats]] = {
    "product": lambda degrees: degrees.prod(axis=-1),
    "minimum": lambda degrees: degrees.min(axis=-1),
    "lukasiewicz": lambda degrees: np.maximum(1 - (1 - degrees).sum(axis=-1), 0),
}


def trapezoid(x: float, a: float, b: float, c: float, d: float) -> float:
    """The degree is 1 from `b` to `c` inclusive, even where a side is upright, as with `a == b`."""
    if b <= x <= c:
        return 1.0
    if x <= a or x >= d:
        return 0.0
    return (x - a) / (b - a) if x < b else (d - x) / (d - c)


def inverse_trapezoid(x: float, a: float, b: float, c: float, d: float) -> float:
    return 1 - trapezoid(x, a, b, c, d)


def triangle(x: float, a: float, b: float, c: float) -> float:
    return trapezoid(x, a, b, b, c)


def gaussian(x: float, mean: float, sigma: float) -> float:
    return math.exp(-0.5 * ((x - mean) / sigma) ** 2)


class FuzzySet(NamedTuple):
    input: str
    label: str
    shape: Callable[..., float]
    numbers: tuple[float, ...]


class Condition(NamedTuple):
    set: FuzzySet
    is_negated: bool = False

    def degree(self, inputs: Mapping[str, float]) -> float:
        degree = self.set.shape(inputs[self.set.input], *self.set.numbers)
        return 1 - degree if self.is_negated else degree

    def __str__(self) -> str:
        return f"{self.set.input} is {'not ' * self.is_negated}{self.set.label}"


class Rule(NamedTuple):
    name: str
    conditions: tuple[Condition, ...]
    constant: float
    slopes: Mapping[str, float]
    """The conclusion is `constant`, plus each of these inputs times its slope."""


class Inference(NamedTuple):
    """Both arrays have a row for each case, and a column for each rule."""

    activations: Floats
    shares: Floats
    """What each rule adds to the output."""

    @property
    def outputs(self) -> Floats:
        """The conclusions' average, weighted by activation. It is 0 where no rule fires."""
        return np.asarray(self.shares.sum(axis=1))


class System:
    def __init__(self, rules: Sequence[Rule], t_norm: TNorm) -> None:
        self.rules = rules
        self._t_norm = _T_NORMS[t_norm]
        self._conditions = list(dict.fromkeys(each for rule in rules for each in rule.conditions))
        # Short rules are padded with a degree of 1 (column -1), which changes no t-norm's result.
        self._columns = np.full((len(rules), max(len(rule.conditions) for rule in rules)), -1)
        for row, rule in zip(self._columns, rules, strict=True):
            row[: len(rule.conditions)] = [self._conditions.index(c) for c in rule.conditions]

    def infer(self, cases: Sequence[Mapping[str, float]]) -> Inference:
        """Each case has a value for every input."""
        degrees = np.array([[c.degree(case) for c in self._conditions] + [1] for case in cases])
        activations = self._t_norm(degrees[:, self._columns])
        conclusions = np.array([[_conclude(rule, case) for rule in self.rules] for case in cases])
        totals = activations.sum(axis=1, keepdims=True)
        return Inference(activations, activations / np.where(totals, totals, 1) * conclusions)


def _conclude(rule: Rule, inputs: Mapping[str, float]) -> float:
    conclusion = rule.constant
    for name, slope in rule.slopes.items():
        conclusion += slope * inputs[name]
    return conclusion
