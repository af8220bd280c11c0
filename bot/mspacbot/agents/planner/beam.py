"""Beam search: at each step keep the best future for each place, and of those the best few."""

import numpy as np

from mspacbot.agents.planner.futures import (
    FUTURE,
    HEDGE_STEPS,
    Futures,
    hedge_step,
    take_step,
    ways_worth_trying,
)
from mspacbot.agents.planner.maze_tables import MazeTables
from mspacbot.agents.planner.value import Prices, promise
from mspacbot.core.arrays import Floats, Ints
from mspacbot.core.compiled import inner_kernel, kernel
from mspacbot.editions.worlds import CAUGHT, NO_DIRECTION, World, Worlds

PLACE_SLOTS = 4093


@kernel
def beam_search(
    roots: Worlds, plan: Ints, width: int, tables: MazeTables, prices: Prices
) -> Floats:
    """Replace `plan` with the best found, and return the value of each first direction.

    `roots` holds the world believed and its rival, and so does each row of `worlds`.
    The old plan always stays in the beam, so she changes her mind only for something better.
    So does the best future of each first direction.
    """
    room = 4 * (width + 5)
    worlds, parents = np.zeros((room, 2), dtype=roots.dtype), np.zeros((room, 2), dtype=roots.dtype)
    futures = np.zeros((len(plan) + 1, room), dtype=FUTURE)
    kept, slots = np.zeros(room, dtype=np.int64), np.zeros(PLACE_SLOTS, dtype=np.int16)
    parents[0, 0], parents[0, 1] = roots[0], roots[1]
    futures[0, 0].is_old_plan = count = 1
    futures[0, 0].promised = promise(roots[0], tables, prices)
    for step in range(len(plan)):
        before, after = futures[step], futures[step + 1]
        born = _branch(
            parents, before, kept, count, worlds, after, step, plan[step], tables, prices
        )
        count = _select(worlds, after, born, width, slots, kept)
        parents, worlds = worlds, parents
    values = np.full(4, -np.inf)
    for index in kept[:count]:
        last = futures[len(plan), index]
        values[last.first_way] = max(values[last.first_way], last.value)
    index = kept[0]
    for step in range(len(plan), 0, -1):
        plan[step - 1], index = futures[step, index].way, futures[step, index].parent
    return values


@inner_kernel
def _branch(
    parents: Worlds,
    before: Futures,
    kept: Ints,
    count: int,
    worlds: Worlds,
    after: Futures,
    step: int,
    old_way: int,
    tables: MazeTables,
    prices: Prices,
) -> int:
    born = 0
    for rank in range(count):
        parent = kept[rank]
        ways = ways_worth_trying(parents[parent, 0], tables)
        is_old_plan = before[parent].is_old_plan and old_way != NO_DIRECTION
        if is_old_plan:
            ways |= 1 << old_way
        for way in range(4):
            if ways >> way & 1:
                worlds[born, 0], after[born] = parents[parent, 0], before[parent]
                future = after[born]
                future.parent, future.way = parent, way
                future.first_way = future.first_way if step else way
                future.is_old_plan = is_old_plan and way == old_way
                take_step(parents[parent, 0], worlds[born, 0], future, step, tables, prices)
                if step < HEDGE_STEPS and prices.hedge:
                    worlds[born, 1] = parents[parent, 1]
                    hedge_step(worlds[born, 1], future, step, tables, prices)
                born += 1
    return born


@inner_kernel
def _select(
    worlds: Worlds, futures: Futures, born: int, width: int, slots: Ints, kept: Ints
) -> int:
    """Fill `kept` with the futures to go on with, best first."""
    for index in range(born):
        rank = index
        while rank and futures[kept[rank - 1]].value < futures[index].value:
            kept[rank] = kept[rank - 1]
            rank -= 1
        kept[rank] = index
    count = first_ways = 0
    for rank in range(born):
        index = kept[rank]
        future, slot = futures[index], _slot(worlds[index, 0])
        is_new_place = count < width and not slots[slot] and worlds[index, 0].outcome != CAUGHT
        if is_new_place or future.is_old_plan or not first_ways >> future.first_way & 1:
            slots[slot], kept[count] = 1, index
            first_ways |= 1 << future.first_way
            count += 1
    for rank in range(count):
        slots[_slot(worlds[kept[rank], 0])] = 0
    return count


@inner_kernel
def _slot(world: World) -> int:
    """Futures compete if she is at about the same place with the same prizes."""
    place = ((world.x + 2) // 4 * 48 + (world.y + 2) // 4) * 4 + world.heading
    prizes = world.power_pills * 8 + world.chain * 2 + (world.fruit_x > 0)
    return int(((place * 128 + prizes) * 4 + world.outcome) % PLACE_SLOTS)
