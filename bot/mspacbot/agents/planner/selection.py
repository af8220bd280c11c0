"""Which futures a beam goes on with."""

import numpy as np

from mspacbot.agents.planner.futures import Futures
from mspacbot.core.arrays import Floats, Ints
from mspacbot.core.compiled import inline_kernel, inner_kernel
from mspacbot.editions.forward import fright_frames
from mspacbot.editions.worlds import CAUGHT, World, Worlds

PLACE_SLOTS = 8191
BEFORE_FRIGHT, IN_FRIGHT, AFTER_FRIGHT = range(3)
"""A future's stage. Values differ too much between stages to compete, so each has a quota."""
OTHER_STAGE_SHARE = 3
"""The quota of a stage that she is not in now is the beam's width divided by this."""
_SCATTER = 1_000_003
_ALWAYS_KEPT = 6
"""Futures kept beyond the quotas: the best, the old plan, and the best for each first move."""


def most_kept(width: int) -> int:
    return width + 2 * (width // OTHER_STAGE_SHARE) + _ALWAYS_KEPT


@inner_kernel
def select(
    worlds: Worlds,
    futures: Futures,
    root: World,
    width: int,
    slots: Ints,
    values: Floats,
    kept: Ints,
) -> None:
    """Fill `kept` as `Beam.kept` describes. `slots` must be all 0; `values` is scratch space."""
    best = 0
    for index in range(len(futures)):
        future = futures[index]
        future.slot, future.stage = _slot(worlds[index]), _stage(worlds[index], root)
        future.is_kept = future.is_old_plan
        holder = slots[future.slot] - 1
        if worlds[index].outcome != CAUGHT and (holder < 0 or futures[holder].value < future.value):
            slots[future.slot] = index + 1
        best = index if future.value > futures[best].value else best
    for stage in range(AFTER_FRIGHT + 1):
        room = width if stage == _stage(root, root) else width // OTHER_STAGE_SHARE
        _keep_best(futures, stage, room, slots, values, kept)
    for way in range(4):
        _keep_best_of_way(futures, way)
    kept[0], count = best, 1
    for index in range(len(futures)):
        slots[futures[index].slot] = 0
        if futures[index].is_kept and index != best:
            kept[count] = index
            count += 1
    kept[count] = -1


@inline_kernel
def _keep_best(
    futures: Futures, stage: int, room: int, slots: Ints, values: Floats, indices: Ints
) -> None:
    count = 0
    for index in range(len(futures)):
        if futures[index].stage == stage and slots[futures[index].slot] == index + 1:
            values[count], indices[count] = futures[index].value, index
            count += 1
    _bring_greatest_forward(values, indices, count, room)
    for rank in range(min(count, room)):
        futures[indices[rank]].is_kept = 1


@inline_kernel
def _keep_best_of_way(futures: Futures, way: int) -> None:
    best, most = -1, -np.inf
    for index in range(len(futures)):
        if futures[index].first_way == way and futures[index].value > most:
            best, most = index, futures[index].value
    if best >= 0:
        futures[best].is_kept = 1


@inner_kernel
def _bring_greatest_forward(values: Floats, indices: Ints, count: int, wanted: int) -> None:
    """Quickselect. numba's own allocates, and takes seconds to compile."""
    first, last = 0, count - 1
    while first < wanted <= last:
        pivot, low, high = values[wanted], first, last
        while low <= high:
            while values[low] > pivot:
                low += 1
            while values[high] < pivot:
                high -= 1
            if low <= high:
                values[low], values[high] = values[high], values[low]
                indices[low], indices[high] = indices[high], indices[low]
                low, high = low + 1, high - 1
        first, last = low if high < wanted else first, high if wanted < low else last


@inline_kernel
def _stage(world: World, root: World) -> int:
    if fright_frames(world):
        return IN_FRIGHT
    return BEFORE_FRIGHT if world.power_pills == root.power_pills else AFTER_FRIGHT


@inline_kernel
def _slot(world: World) -> int:
    """A hash that futures share if she is at about the same place with the same prizes."""
    place = ((world.x + 2) // 4 * 72 + (world.y + 2) // 4) * 4 + world.heading
    prizes = world.power_pills * 16 + world.chain * 2 + (world.fruit_x > 0)
    prizes += (world.power_pills >> 4) * _SCATTER  # Bits beyond four would overlap `place`.
    return int(((place * 256 + prizes) * 4 + world.outcome) % PLACE_SLOTS)
