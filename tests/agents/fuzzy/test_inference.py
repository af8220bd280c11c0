"""Written sets and rules, run by our system and by simpful."""

import pytest
import simpful
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from mspacbot.agents.fuzzy.inference import System
from mspacbot.agents.fuzzy.language import parse_rules

INPUTS, LABELS = ("x", "y", "z"), ("low", "high")
THEIR_SHAPES = {
    "triangle": simpful.Triangular_MF,
    "trapezoid": simpful.Trapezoidal_MF,
    "gaussian": simpful.Gaussian_MF,
    "inverse_trapezoid": simpful.Trapezoidal_MF,
}
NUMBERS = st.integers(-40, 40).map(lambda quarters: quarters / 4)


def corners(count):
    return st.lists(NUMBERS, min_size=count, max_size=count, unique=True).map(sorted)


SETS = st.one_of(
    st.tuples(st.just("triangle"), corners(3)),
    st.tuples(st.sampled_from(["trapezoid", "inverse_trapezoid"]), corners(4)),
    st.tuples(st.just("gaussian"), st.tuples(NUMBERS, st.integers(1, 8))),
)
CONDITIONS = st.tuples(st.sampled_from(INPUTS), st.booleans(), st.sampled_from(LABELS))
RULES = st.tuples(st.lists(CONDITIONS, min_size=1, max_size=3), st.tuples(*[NUMBERS] * 3))


def our_inference(sets, rules, t_norm, values):
    set_lines = [
        f"{name} is {label}: {shape} {' '.join(map(str, numbers))}"
        for (name, label), (shape, numbers) in sets.items()
    ]
    rule_lines = [
        "if "
        + " and ".join(f"{name} is {'not ' * negated}{label}" for name, negated, label in premise)
        + " then {} {:+} * x {:+} * y".format(*conclusion)
        for premise, conclusion in rules
    ]
    return System(parse_rules(set_lines, rule_lines, INPUTS, {}), t_norm).infer([values])


def their_terms(label, shape, numbers):
    """Its parser fails on NOT within AND, so each set comes with its complement."""
    function = THEIR_SHAPES[shape](*numbers)
    pair = [function, lambda x: 1 - function(x)][:: -1 if shape == "inverse_trapezoid" else 1]
    terms = zip(pair, (label, f"un{label}"), strict=True)
    return [simpful.FuzzySet(function=each, term=term) for each, term in terms]


def their_system(sets, rules, t_norm, values):
    operators = ["AND_PRODUCT"] if t_norm == "product" else None
    system = simpful.FuzzySystem(operators=operators, show_banner=False, verbose=False)
    for name in INPUTS:
        terms = [term for label in LABELS for term in their_terms(label, *sets[name, label])]
        system.add_linguistic_variable(name, simpful.LinguisticVariable(terms))
        system.set_variable(name, values[name])
    for index, (premise, conclusion) in enumerate(rules):
        clauses = [f"({name} IS {'un' * negated}{label})" for name, negated, label in premise]
        system.set_output_function(f"out{index}", "{} + ({})*x + ({})*y".format(*conclusion))
        system.add_rules([f"IF {' AND '.join(clauses)} THEN (result IS out{index})"])
    return system


@settings(max_examples=120, deadline=None, derandomize=True)
@given(
    sets=st.fixed_dictionaries({(name, label): SETS for name in INPUTS for label in LABELS}),
    rules=st.lists(RULES, min_size=1, max_size=5),
    t_norm=st.sampled_from(["minimum", "product"]),
    values=st.fixed_dictionaries(dict.fromkeys(INPUTS, NUMBERS)),
)
def test_activations_and_output_agree_with_simpful(sets, rules, t_norm, values):
    ours = our_inference(sets, rules, t_norm, values)
    theirs = their_system(sets, rules, t_norm, values)
    assert ours.activations[0].tolist() == pytest.approx(theirs.get_firing_strengths(), abs=1e-12)
    assume(ours.activations.sum() > 1e-6)
    assert ours.outputs[0] == pytest.approx(theirs.Sugeno_inference(["result"])["result"], abs=1e-6)


def infer(t_norm, x, y):
    sets = ["x is low: triangle 0 0 10", "y is low: trapezoid 0 0 0 10"]
    rules = ["if x is low and y is low then 2 * gain - x", "if y is low then 1"]
    return System(parse_rules(sets, rules, "xy", {"gain": 3}), t_norm).infer([{"x": x, "y": y}])


def test_lukasiewiczs_t_norm_is_the_sum_less_one_but_never_negative():
    assert infer("lukasiewicz", 2, 3).activations[0].tolist() == pytest.approx([0.5, 0.7])
    assert infer("lukasiewicz", 8, 3).activations[0].tolist() == pytest.approx([0, 0.7])


def test_an_upright_side_belongs_to_the_set_and_a_gain_is_a_constant():
    assert infer("product", 0, 0).outputs[0] == (6 + 1) / 2


def test_the_output_is_zero_where_no_rule_fires():
    assert infer("product", 10, 10).outputs[0] == 0
