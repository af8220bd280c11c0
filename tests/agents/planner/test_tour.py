from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.trials import AtariLevel
from mspacbot.agents.planner.maze_tables import tables_of
from mspacbot.agents.planner.tour import apply_mend, best_mend, length_of, updated
from mspacbot.editions.atari.lattice import cells_of

NO_TOUR = np.zeros(0, dtype=np.int16)
quickly = settings(max_examples=40, deadline=None, derandomize=True)
levels = st.sampled_from([1, 3, 5, 7])


def nodes(least, most):
    return st.lists(st.integers(0, 150), min_size=least, max_size=most, unique=True)


def level_with(number, pills):
    level = AtariLevel(0, number)
    rows, columns = cells_of(level.maze)
    level.world.pills[:] = level.world.power_pills = 0
    for node in pills:
        level.world.pills[rows[node]] |= 1 << columns[node]
    return level, tables_of(level.maze, level.model)


def frames_along(tour, level, tables):
    here = tables.node_at[level.world.x, level.world.y]
    return length_of(np.array([here, *tour], dtype=np.int16), tables.frames_between)


@quickly
@given(levels, nodes(2, 30), st.data())
def test_a_mended_tour_begins_at_its_lead_and_is_as_long_as_was_said(number, pills, data):
    frames, tour = level_with(number, pills)[1].frames_between, np.array(pills, dtype=np.int16)
    lead, before = data.draw(st.integers(1, len(pills) - 1)), length_of(tour, frames)
    mend = best_mend(tour, lead, frames)
    skipping = np.array([pills[lead], *pills[:lead], *pills[lead + 1 :]], dtype=np.int16)
    apply_mend(tour, mend)
    assert (tour[0], sorted(tour)) == (pills[lead], sorted(pills))
    assert length_of(tour, frames) == before + mend.frames <= length_of(skipping, frames)


@quickly
@given(levels, nodes(0, 40), st.lists(st.integers(0, 400), max_size=40))
def test_whatever_the_old_tour_held_the_new_one_has_each_pill_once(number, pills, old):
    level, tables = level_with(number, pills)
    tour = updated(np.array(old, dtype=np.int16), level.worlds, tables)
    assert sorted(tour) == sorted(pills)


@quickly
@given(levels, nodes(1, 6))
def test_a_few_pills_are_toured_nearly_as_well_as_by_trying_every_order(number, pills):
    level, tables = level_with(number, pills)
    least = min(frames_along(order, level, tables) for order in permutations(pills))
    assert frames_along(updated(NO_TOUR, level.worlds, tables), level, tables) <= 1.15 * least


@pytest.mark.parametrize("number", [1, 3, 5, 7])
def test_a_whole_maze_is_toured_with_little_empty_corridor(number):
    level = AtariLevel(0, number)
    tables = tables_of(level.maze, level.model)
    tour = updated(NO_TOUR, level.worlds, tables)
    assert frames_along(tour, level, tables) < 1.2 * tables.link_frames * level.world.pills_left
