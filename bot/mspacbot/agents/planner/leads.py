"""Her lead over the ghosts at the junctions round her, whatever routes they take.

It uses only their speeds and whether they turn back, so it holds where the model is wrong about
their choices. Leads are in frames at her full speed.
"""

from mspacbot.agents.planner.maze_tables import ROUTE_LEGS, MazeTables
from mspacbot.core.arrays import Floats
from mspacbot.core.bits import bit_length
from mspacbot.core.compiled import inline_kernel, inner_kernel, int64
from mspacbot.editions.forward import (
    frames_to_door,
    fright_frames,
    ghost_count,
    ghost_slowness,
    is_eyes,
    is_leaving_pen,
    is_penned,
    power_pill_place,
    turn_back_percent,
)
from mspacbot.editions.worlds import TICK_FRAMES, World

HER_SLOWNESS = 1.05
"""Her time along a corridor with some pills in it, divided by her time at full speed."""
MOST_LEAD = 60.0
SAFE_LEAD = 10.0
"""With a lead of fewer frames than this, she may be caught on the junction itself."""
RARE_PERCENT = 20
TURN_BACK_FRAMES = 600
"""A ghost that often turns back is taken to do so after this, divided by its percent chance."""


@inline_kernel
def is_deadly(world: World, ghost: int, frames_from_now: float) -> bool:
    if is_eyes(world, ghost):
        return False
    return not world.edible[ghost] or fright_frames(world) - TICK_FRAMES < frames_from_now


@inline_kernel
def first_leg(world: World, tables: MazeTables, turn_back: int) -> tuple[int, int]:
    """The leg that she is on, onward or back, and the frames to its end."""
    leg = tables.leg_at[world.x, world.y, world.heading]
    frames = tables.frames_to_leg_end[world.x, world.y, world.heading]
    return int64(leg ^ turn_back), int64(tables.leg_frames[leg] - frames if turn_back else frames)


@inner_kernel
def measure_leads(world: World, tables: MazeTables, leads: Floats) -> None:
    """Fill `leads[turn_back, index]` for each leg of her routes onward (0) and back (1).

    Each is her least lead on the way to the end of that leg.
    """
    for turn_back in range(2):
        for index in range(ROUTE_LEGS):
            leads[turn_back, index] = MOST_LEAD
    for ghost in range(ghost_count(world)):
        x, y, heading = world.ghost_x[ghost], world.ghost_y[ghost], world.ghost_heading[ghost]
        if is_leaving_pen(world, ghost):
            for about in range(0, 4, 2):
                door_x, door_y, way = tables.door
                wait = frames_to_door(world, ghost)
                _race(world, tables, ghost, door_x, door_y, way ^ about, wait, leads)
        elif not is_penned(world, ghost) and not is_eyes(world, ghost):
            _race(world, tables, ghost, x, y, heading, 0, leads)
            percent = turn_back_percent(world, ghost)
            if percent >= RARE_PERCENT:
                _race(world, tables, ghost, x, y, heading ^ 2, TURN_BACK_FRAMES // percent, leads)
    for turn_back in range(2):
        leg, _ = first_leg(world, tables, turn_back)
        for index in range(1, ROUTE_LEGS):
            before = leads[turn_back, tables.routes[leg, index].before]
            leads[turn_back, index] = min(leads[turn_back, index], before)


@inline_kernel
def _race(
    world: World,
    tables: MazeTables,
    ghost: int,
    x: int,
    y: int,
    heading: int,
    wait_frames: int,
    leads: Floats,
) -> None:
    """Lower `leads` to her leads over one ghost, which sets out from (x, y) after a wait."""
    own, left = tables.leg_at[x, y, heading], tables.frames_to_leg_end[x, y, heading]
    slowness = ghost_slowness(world, ghost)
    harmless_frames = world.edible[ghost] * (fright_frames(world) - TICK_FRAMES)
    for turn_back in range(2):
        leg, frames = first_leg(world, tables, turn_back)
        is_ahead = tables.leg_frames[leg] - left <= frames
        for index in range(ROUTE_LEGS):
            route = tables.routes[leg, index]
            is_head_on = own == route.leg ^ 1 and (index > 0 or is_ahead)
            way = 0 if is_head_on else left + tables.frames_to_junction[own, route.junction]
            soonest = max((wait_frames + way) * slowness, harmless_frames)
            lead = soonest - (frames + route.frames) * HER_SLOWNESS
            leads[turn_back, index] = min(leads[turn_back, index], lead)


@inline_kernel
def lead_to_power_pill(world: World, tables: MazeTables) -> float:
    """Her lead over the ghosts at the power pill where that lead is greatest."""
    here, best = tables.node_at[world.x, world.y], -MOST_LEAD
    for index in range(bit_length(world.power_pills)):
        if world.power_pills >> index & 1:
            frames = tables.frames_between[tables.node_at[power_pill_place(world, index)]]
            lead = MOST_LEAD
            for ghost in range(ghost_count(world)):
                if not is_eyes(world, ghost) and not is_penned(world, ghost):
                    node = tables.node_at[world.ghost_x[ghost], world.ghost_y[ghost]]
                    soonest = frames[node] * ghost_slowness(world, ghost)
                    lead = min(lead, soonest - frames[here] * HER_SLOWNESS)
            best = max(best, lead)
    return best


@inner_kernel
def has_escape(world: World, tables: MazeTables, leads: Floats) -> bool:
    """Whether she surely gets to a junction and to the next one too. `leads` is scratch space."""
    measure_leads(world, tables, leads)
    for turn_back in range(2):
        for index in range(1, ROUTE_LEGS):
            if leads[turn_back, index] >= SAFE_LEAD:
                return True
    return False
