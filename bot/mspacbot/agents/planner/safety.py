"""Proof of escape: whatever the ghosts choose, can she reach a junction and leave it first?

The proof uses only their speeds and whether they turn back, so it holds where the model's
guess at their modes is wrong. A decision tells of it, and `peril` grades it for the search.
"""

from mspacbot.agents.planner.maze_tables import NO_LEG, MazeTables
from mspacbot.core.compiled import inline_kernel, int64
from mspacbot.editions.forward import (
    frames_to_door,
    fright_frames,
    ghost_count,
    ghost_slowness,
    is_eyes,
    is_leaving_pen,
    is_penned,
    may_turn_back,
)
from mspacbot.editions.worlds import TICK_FRAMES, World

HER_SLOWNESS = 1.15
"""Her time along a corridor with some pills in it, over that at full speed."""
SPARE_FRAMES = 8
"""She must be this far ahead at a junction, or she is caught on it."""
NEVER = 1e4
CORNERED, ONE_JUNCTION, WAY_OUT = range(3)


@inline_kernel
def is_deadly(world: World, ghost: int, frames_from_now: float) -> bool:
    if is_eyes(world, ghost):
        return False
    return not world.edible[ghost] or fright_frames(world) - TICK_FRAMES < frames_from_now


@inline_kernel
def escape(world: World, tables: MazeTables) -> int:
    """`ONE_JUNCTION` if she surely gets to a junction; `WAY_OUT` if to the next one too."""
    best = CORNERED
    for turn_back in range(2):
        leg, frames = first_leg(world, tables, turn_back)
        if not _wins_race(world, tables, leg, frames, frames):
            continue
        best = ONE_JUNCTION
        for choice in range(3):
            onward = tables.next_legs[leg, choice]
            if onward != NO_LEG:
                length = tables.leg_frames[onward]
                if _wins_race(world, tables, onward, length, frames + length):
                    return WAY_OUT
    return best


@inline_kernel
def first_leg(world: World, tables: MazeTables, turn_back: int) -> tuple[int, int]:
    """The leg that she is on, onward or back, and the frames to its end."""
    leg = tables.leg_at[world.x, world.y, world.heading]
    frames = tables.frames_to_leg_end[world.x, world.y, world.heading]
    return int64(leg ^ turn_back), int64(tables.leg_frames[leg] - frames if turn_back else frames)


@inline_kernel
def _wins_race(world: World, tables: MazeTables, leg: int, frames_on_leg: int, frames: int) -> bool:
    """Whether no ghost can meet her on the last `frames_on_leg` of a leg, `frames` from now."""
    arrival = frames * HER_SLOWNESS + SPARE_FRAMES
    for ghost in range(ghost_count(world)):
        is_threat = is_deadly(world, ghost, arrival)
        if is_threat and soonest(world, tables, ghost, leg, frames_on_leg) < arrival:
            return False
    return True


@inline_kernel
def soonest(world: World, tables: MazeTables, ghost: int, leg: int, frames_on_leg: int) -> float:
    """When the ghost can first bar the end of her leg, by any route."""
    if is_leaving_pen(world, ghost):
        door_x, door_y, way = tables.door
        frames = frames_to_door(world, ghost) + min(
            _ghost_frames(tables, door_x, door_y, way, leg, frames_on_leg),
            _ghost_frames(tables, door_x, door_y, way ^ 2, leg, frames_on_leg),
        )
    elif is_penned(world, ghost):
        return NEVER
    else:
        x, y, heading = world.ghost_x[ghost], world.ghost_y[ghost], world.ghost_heading[ghost]
        frames = _ghost_frames(tables, x, y, heading, leg, frames_on_leg)
        if may_turn_back(world, ghost):
            frames = min(frames, _ghost_frames(tables, x, y, heading ^ 2, leg, frames_on_leg))
    return frames * ghost_slowness(world, ghost)


@inline_kernel
def _ghost_frames(
    tables: MazeTables, x: int, y: int, heading: int, leg: int, frames_on_leg: int
) -> int:
    """How soon a ghost can be at the end of her leg; 0 if it is on the leg, coming at her."""
    own, left = tables.leg_at[x, y, heading], tables.frames_to_leg_end[x, y, heading]
    if own == leg ^ 1 and tables.leg_frames[leg] - left <= frames_on_leg:
        return 0
    return int(left + tables.frames_to_junction[own, tables.leg_end[leg]])
