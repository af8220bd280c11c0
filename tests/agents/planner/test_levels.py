"""Single levels in the forward models."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.trials import ArcadeLevel, AtariLevel, play
from mspacbot.agents.planner.agent import Planner
from mspacbot.agents.registry import create_agent


def test_she_takes_both_bananas_and_chains_of_ghosts_in_one_second_of_fright():
    outcomes = [play(Planner(), AtariLevel(1000 + level, level)) for level in (9, 10, 11, 12)]
    assert sum(each.ghosts for each in outcomes) >= 4 * 2400
    assert sum(each.fruit_missed + each.deaths for each in outcomes) <= 1


def test_in_the_arcade_she_waits_for_all_four_and_wastes_no_power_pill_on_the_levels_end():
    assert play(Planner(), ArcadeLevel(1000, 7)).ghosts >= 3 * 1400 + 3000


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(4, 9), st.integers(2, 9), st.integers(4, 20))
def test_any_sizes_of_search_give_a_plan_whose_ways_are_the_best_valued(width, depth, far_depth):
    sizes = {"width": width, "depth": depth, "far_depth": far_depth}
    planner, level = create_agent("planner", sizes), AtariLevel(1000, 1)
    for _ in range(200):
        plan, _ = planner.think(level.state(1))
        values, way = plan.values[plan.steps_done], plan.ways[plan.steps_done]
        assert np.isfinite(values[way])
        assert values[way] == values.max()
        level.hold(way, 1)


@pytest.mark.parametrize("is_restored", [False, True])
def test_a_snapshot_in_the_middle_of_a_far_search_changes_no_plan(is_restored):
    planner, twin, level, far_plans = Planner(), Planner(), AtariLevel(1000, 9), 0
    for _ in range(120):
        plan, twins = (each.think(level.state(1))[0] for each in (planner, twin))
        assert twins.ways.tolist() == plan.ways.tolist()
        saved = json.loads(json.dumps(twin.save()))
        far_plans += "next" in saved
        if is_restored:
            twin.restore(saved)
        level.hold(plan.ways[plan.steps_done], 1)
    assert far_plans > 16
