"""How near she is to being cut off by ghosts that the model cannot foresee.

It is the proof of escape made deeper and graded: her lead over any ghost, by any route, at each of
the next three junctions on her best way.
"""

import numpy as np

from mspacbot.agents.planner.maze_tables import NO_LEG, MazeTables
from mspacbot.agents.planner.safety import HER_SLOWNESS, NEVER, first_leg, is_deadly, soonest
from mspacbot.agents.planner.tour import has_pill
from mspacbot.core.arrays import Floats
from mspacbot.core.bits import bit_length
from mspacbot.core.compiled import inline_kernel, inner_kernel, kernel
from mspacbot.editions.forward import (
    chews,
    ghost_count,
    ghost_slowness,
    is_eyes,
    power_pill_place,
    slack_pixels,
    waywardness,
)
from mspacbot.editions.worlds import World, Worlds

SAFE_LEAD_FRAMES, LOST_LEAD_FRAMES = 12.0, 2.0
FIRST, SECOND, THIRD = 0.5, 0.33, 0.17
"""The share of the peril that lies in losing the race to each junction."""
SLACK_FRAMES = 3
"""More lead that she needs, for each pixel by which places may be out."""
RECOVERY_FRAMES = 32.0
"""An edible ghost is no peril while more fright than this is left: there is time to leave it."""
FULL_SPEED_SHARE = 0.85
"""The tables' frames in a real one: she reaches full speed only on later levels."""


@kernel
def slowness_by_leg(worlds: Worlds, tables: MazeTables) -> Floats:
    """Her time along each leg with the pills that it has, over that at full speed."""
    slowness = np.ones(len(tables.leg_frames))
    for node in range(len(tables.node_row) if chews(worlds[0]) else 0):
        if has_pill(worlds[0], tables, node):
            for leg in (tables.node_leg[node] ^ 0, tables.node_leg[node] ^ 1):
                share = tables.link_frames / max(tables.leg_frames[leg], 1)
                slowness[leg] = min(slowness[leg] + share * (HER_SLOWNESS - 1), HER_SLOWNESS)
    return slowness


@inner_kernel
def peril(world: World, seen: World, tables: MazeTables, slowness: Floats) -> float:
    """From 0 to 1. `seen` is this world, or an earlier one since which wayward ghosts were free."""
    least = 1.0
    for turn_back in range(2):
        leg, frames = first_leg(world, tables, turn_back)
        arrival = frames * slowness[leg] + SLACK_FRAMES * slack_pixels(world)
        first = _loss(world, seen, tables, leg, frames, arrival)
        least = min(least, FIRST * first + SECOND + THIRD)
        for choice in range(3):
            onward = tables.next_legs[leg, choice]
            if onward == NO_LEG or first >= least:
                break
            later = arrival + tables.leg_frames[onward] * slowness[onward]
            second = max(
                first, _loss(world, seen, tables, onward, tables.leg_frames[onward], later)
            )
            so_far = FIRST * first + SECOND * second
            for last_choice in range(3):
                last = tables.next_legs[onward, last_choice]
                if last == NO_LEG or so_far + THIRD * second >= least:
                    break
                length = tables.leg_frames[last]
                third = _loss(world, seen, tables, last, length, later + length * slowness[last])
                least = min(least, so_far + THIRD * max(second, third))
    return least


@inline_kernel
def _loss(
    world: World, seen: World, tables: MazeTables, leg: int, frames_on_leg: int, arrival: float
) -> float:
    """From 0 if she is surely first at the leg's end to 1 if she need not be."""
    first_ghost = NEVER
    for ghost in range(ghost_count(world)):
        if is_deadly(world, ghost, min(arrival + SAFE_LEAD_FRAMES, RECOVERY_FRAMES)):
            head_start = _head_start(world, seen, ghost)
            frames = soonest(seen if head_start else world, tables, ghost, leg, frames_on_leg)
            first_ghost = min(first_ghost, frames - head_start)
    lacking = SAFE_LEAD_FRAMES - (first_ghost - arrival)
    return min(max(lacking / (SAFE_LEAD_FRAMES - LOST_LEAD_FRAMES), 0.0), 1.0)


@inline_kernel
def _head_start(world: World, seen: World, ghost: int) -> float:
    if waywardness(world, ghost) and not world.edible[ghost] and not is_eyes(seen, ghost):
        return ((world.clock - seen.clock) & 255) * FULL_SPEED_SHARE
    return 0.0


@inner_kernel
def has_refuge(world: World, seen: World, tables: MazeTables) -> bool:
    """Whether she is surely nearer to a power pill than any ghost."""
    here = tables.node_at[world.x, world.y]
    for index in range(bit_length(world.power_pills)):
        if world.power_pills >> index & 1:
            pill = tables.node_at[power_pill_place(world, index)]
            arrival = tables.frames_between[here, pill] * HER_SLOWNESS + SAFE_LEAD_FRAMES
            is_first = True
            for ghost in range(ghost_count(world)):
                head_start = _head_start(world, seen, ghost)
                known = seen if head_start else world
                node = tables.node_at[known.ghost_x[ghost], known.ghost_y[ghost]]
                frames = tables.frames_between[node, pill] * ghost_slowness(world, ghost)
                is_first &= frames - head_start >= arrival or is_eyes(world, ghost)
            if is_first:
                return True
    return False
