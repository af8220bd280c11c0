"""Beam search: at each step keep the best future for each place, and of those the best few."""

from typing import NamedTuple

import numpy as np

from mspacbot.agents.planner.futures import (
    FUTURE,
    Futures,
    expected_gain,
    take_step,
    try_step,
    ways_worth_trying,
)
from mspacbot.agents.planner.maze_tables import MazeTables
from mspacbot.agents.planner.selection import PLACE_SLOTS, most_kept, select
from mspacbot.agents.planner.tour import Tours, length_of, shorten
from mspacbot.agents.planner.value import Prices
from mspacbot.core.arrays import Floats, Ints
from mspacbot.core.compiled import inner_kernel, kernel, record_type
from mspacbot.editions.forward import draw_sample
from mspacbot.editions.worlds import NO_DIRECTION, Worlds

TRIED = record_type([("value", np.float32), ("parent", np.int16), ("way", np.int8)])
TOUR_TRIES_A_FUTURE = 24
"""Tries at shortening the tour for each unit of beam width: a fixed share of a search's time."""
_A_STEP_LONGER = 1e7
"""A bonus for each step that a future stays in the beam. It outweighs any difference in value."""


class Beam(NamedTuple):
    """A search under way. `worlds`, `samples` and `futures` have two rows: parents and children."""

    worlds: Worlds
    samples: Worlds
    """For each future, the sampled worlds in which its keys are also tried."""
    futures: Futures
    tried: Futures
    """By step: the value, parent and direction of every future that was tried."""
    tried_counts: Ints
    kept: Ints
    """The indices of the futures to extend, with the best first and -1 after the last."""
    slots: Ints
    tours: Tours
    width: int


def new_beam(roots: Worlds, pills: int, width: int, depth: int, samples: int) -> Beam:
    room = 4 * most_kept(width)
    rows = np.empty((room * depth + 1, pills), dtype=np.int16)
    return Beam(
        np.empty((2, room), dtype=roots.dtype),
        np.empty((2, room, samples), dtype=roots.dtype),
        np.empty((2, room), dtype=FUTURE),
        np.empty((depth, room), dtype=TRIED),
        np.zeros(depth, dtype=np.int64),
        np.full(room + 1, -1, dtype=np.int64),
        np.zeros(PLACE_SLOTS, dtype=np.int16),
        Tours(rows, np.ones(1, dtype=np.int64)),
        width,
    )


@inner_kernel
def set_root(beam: Beam, roots: Worlds, tour: Ints, tables: MazeTables, prices: Prices) -> None:
    beam.worlds[0, 0] = roots[0]
    for sample in range(prices.samples):
        beam.samples[0, 0, sample] = roots[0]
        draw_sample(beam.samples[0, 0, sample], sample)
    for index in range(len(tour)):
        beam.tours.rows[0, index] = tour[index]
    root = beam.futures[0, 0]
    root.value = root.tour = root.eaten = root.first_way = root.turns = beam.kept[0] = 0
    root.is_timed = prices.is_turning_back
    root.is_old_plan, root.tour_frames = 1, length_of(tour, tables.frames_between)
    root.expected = expected_gain(roots[0], root, 0, beam.tours, tables, prices)


@kernel
def grow(
    beam: Beam,
    roots: Worlds,
    steps: tuple[int, int],
    old_ways: Ints,
    settled_steps: int,
    tables: MazeTables,
    prices: Prices,
) -> None:
    """Search from `steps[0]` up to `steps[1]`. The first `settled_steps` follow `old_ways`.

    The old plan always stays in the beam, so she changes her mind only for something better.
    """
    values = np.empty(beam.futures.shape[1])
    for step in range(steps[0], steps[1]):
        count = beam.tried_counts[step] = _branch(
            beam, step, settled_steps, old_ways[step], tables, prices
        )
        worlds, futures = beam.worlds[~step & 1, :count], beam.futures[~step & 1, :count]
        select(worlds, futures, roots[0], beam.width, beam.slots, values, beam.kept)


@inner_kernel
def _branch(
    beam: Beam, step: int, settled_steps: int, old_way: int, tables: MazeTables, prices: Prices
) -> int:
    old, new, count = step & 1, ~step & 1, 0
    for parent in beam.kept:
        if parent < 0:
            break
        before = beam.worlds[old, parent]
        own_way = old_way if beam.futures[old, parent].is_old_plan else NO_DIRECTION
        ways = ways_worth_trying(before, beam.futures[old, parent], own_way, tables, prices)
        if step < settled_steps and own_way != NO_DIRECTION:
            ways = 1 << own_way
        for way in range(4):
            if ways >> way & 1:
                beam.worlds[new, count], beam.futures[new, count] = (
                    before,
                    beam.futures[old, parent],
                )
                future, entry = beam.futures[new, count], beam.tried[step, count]
                future.first_way = future.first_way if step > settled_steps else way
                future.is_old_plan = way == own_way
                after = beam.worlds[new, count]
                take_step(before, after, future, way, step, beam.tours, tables, prices)
                for sample in range(prices.samples if step < prices.sampled_steps else 0):
                    worlds = beam.samples[:, :, sample]
                    worlds[new, count] = worlds[old, parent]
                    try_step(worlds[new, count], after, sample, future, way, step, tables, prices)
                entry.value, entry.parent, entry.way = future.value, parent, way
                count += 1
    return count


@kernel
def read_best(beam: Beam, ways: Ints, values: Floats, tour: Ints, tables: MazeTables) -> None:
    """Fill in the best future's ways, the value of each way at each of its steps, and its tour."""
    depth, index = len(ways), beam.kept[0]
    best, end = beam.futures[depth & 1, index], beam.worlds[depth & 1, index]
    for place in range(len(tour)):
        tour[place] = beam.tours.rows[best.tour, place]
    tries = TOUR_TRIES_A_FUTURE * beam.width
    shorten(tour[best.eaten :], tables.node_at[end.x, end.y], tries, tables)
    # A direction's value is the best value, less the gap between its longest-lived descendant
    # and the leader of the step at which that descendant left the beam.
    lasts, parents_lasts = np.zeros(beam.tried.shape[1]), np.zeros(beam.tried.shape[1])
    for step in range(depth - 1, -1, -1):
        tried, lead = beam.tried[step, : beam.tried_counts[step]], -np.inf
        ways[step], chosen_parent = tried[index].way, tried[index].parent
        for entry in tried:
            lead = max(lead, entry.value)
        for child in range(len(tried)):
            entry = tried[child]
            last = max(lasts[child], (step + 1) * _A_STEP_LONGER + entry.value - lead)
            parents_lasts[entry.parent], lasts[child] = max(parents_lasts[entry.parent], last), 0
            if entry.parent == chosen_parent:
                values[step, entry.way] = best.value - (-last) % _A_STEP_LONGER
        index, lasts, parents_lasts = chosen_parent, parents_lasts, lasts
