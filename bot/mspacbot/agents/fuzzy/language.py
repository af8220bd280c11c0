"""Sets and rules as they are written. Each mistake is a `ValueError` that says what is allowed."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence

from mspacbot.agents.fuzzy import inference
from mspacbot.agents.fuzzy.inference import Condition, FuzzySet, Rule
from mspacbot.agents.params import one_of, parse_lines

MAX_NUMBER = 1_000_000
MIN_SIGMA = 0.001
SHAPES: dict[str, tuple[Callable[..., float], int]] = {
    "triangle": (inference.triangle, 3),
    "gaussian": (inference.gaussian, 2),
    "trapezoid": (inference.trapezoid, 4),
    "inverse_trapezoid": (inference.inverse_trapezoid, 4),
}
"""Each shape's function, and how many numbers it takes."""

_SET = re.compile(r"(\w+) is (\w+) ?: ?(\w+)(.*)")
_RULE = re.compile(r"(?:([^:]*):)? ?if (.+?),? then (.+)", re.IGNORECASE)
_CONDITION = re.compile(r"(\w+) is (not )?(\w+)")
_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?"
_TERM = re.compile(rf" ?([+-]) ?(?:(?:({_NUMBER}) ?\* ?)?([a-z_]\w*)|({_NUMBER}))")


def parse_rules(
    sets: Sequence[str], rules: Sequence[str], inputs: Collection[str], gains: Mapping[str, float]
) -> list[Rule]:
    """`gains` are constants that a conclusion may name."""
    language = _Language(inputs, gains)
    parse_lines("sets", sets, language.add_set)
    return parse_lines("rules", rules, language.rule)


class _Language:
    def __init__(self, inputs: Collection[str], gains: Mapping[str, float]) -> None:
        self._sets: dict[str, dict[str, FuzzySet]] = {name: {} for name in inputs}
        self._gains = gains

    def add_set(self, line: str) -> None:
        name, label, shape_name, rest = _parts(
            _SET, line.lower(), "a set", "room is tight: trapezoid 0 0 3 8"
        )
        labels = self._sets[one_of(name, self._sets, "input")]
        if label in labels:
            raise ValueError(f"`{name} is {label}` stands twice. Keep one.")
        shape, count = SHAPES[one_of(shape_name, SHAPES, "shape")]
        if (comma := re.search(r"[\d.]+,\d+", rest)) and " " in rest.strip(" ()"):
            raise ValueError(
                f"`{comma[0]}` may be one number or two. Write a decimal point, or add a space."
            )
        numbers = tuple(map(_number, re.findall(r"[^ ,()]+", rest)))
        if len(numbers) != count:
            raise ValueError(f"`{shape_name}` takes {count} numbers, not {len(numbers)}.")
        if shape is inference.gaussian and numbers[1] < MIN_SIGMA:
            raise ValueError(f"`gaussian` takes a mean, then a width of at least {MIN_SIGMA}.")
        if shape is not inference.gaussian and list(numbers) != sorted(numbers):
            raise ValueError(f"the numbers of `{shape_name}` must not fall from left to right.")
        labels[label] = FuzzySet(name, label, shape, numbers)

    def rule(self, line: str) -> Rule:
        name, premise, conclusion = _parts(
            _RULE, line, "a rule", "Flee: if room is tight and turn is not back then 2 * room - 50"
        )
        conditions = tuple(map(self._condition, premise.lower().split(" and ")))
        name = name.strip() or str(conditions[0])
        return Rule(name, conditions, *self._conclusion(conclusion.lower()))

    def _condition(self, text: str) -> Condition:
        name, negation, label = _parts(
            _CONDITION, text, f"`{text}`: a condition, joined to others by `and`,", "room is tight"
        )
        labels = self._sets[one_of(name, self._sets, "input")]
        return Condition(labels[one_of(label, labels, f"`{name}` set")], bool(negation))

    def _conclusion(self, text: str) -> tuple[float, dict[str, float]]:
        signed = text if text[0] in "+-" else f"+{text}"
        if _TERM.sub("", signed):
            raise ValueError(f"`{text}` must be a sum like `2 * room - danger_gain + 5`.")
        constant, slopes = 0.0, dict[str, float]()
        for sign, factor, name, number in _TERM.findall(signed):
            value = _number(sign + (factor or number or "1"))
            if not name:
                constant += value
            elif one_of(name, [*self._sets, *self._gains], "input or gain") in self._gains:
                constant += value * self._gains[name]
            else:
                slopes[name] = slopes.get(name, 0.0) + value
        return constant, slopes


def _parts(form: re.Pattern[str], text: str, kind: str, example: str) -> tuple[str, ...]:
    if (match := form.fullmatch(text)) is None:
        raise ValueError(f"{kind} must read like `{example}`.")
    return match.groups("")


def _number(text: str) -> float:
    if not re.fullmatch(f"[+-]?{_NUMBER}", text) or abs(float(text)) > MAX_NUMBER:
        raise ValueError(f"`{text}` must be a number from -{MAX_NUMBER} to {MAX_NUMBER}.")
    return float(text)
