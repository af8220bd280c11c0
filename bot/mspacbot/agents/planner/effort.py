"""What a step of a plan asks of a person's hand, in points. The bot's own keys cost nothing."""

from typing import NamedTuple, Protocol

import numpy as np

from mspacbot.agents.planner.leads import is_deadly
from mspacbot.agents.planner.maze_tables import MazeTables
from mspacbot.core.arrays import Ints
from mspacbot.core.compiled import inline_kernel, inner_kernel
from mspacbot.editions.forward import gap_to_ghost, ghost_count, is_penned, ways_ahead
from mspacbot.editions.worlds import NO_DIRECTION, TICK_FRAMES, World

_NEAR_PIXELS, _SOON_FRAMES = 48, 24.0
"""A wrong key may be fatal if a ghost within `_NEAR_PIXELS` is deadly within `_SOON_FRAMES`."""


class Turns(Protocol):
    """The turns that a future has asked the person to make."""

    turns: int
    turn_step: int
    """The step of the latest turn."""


class Effort(NamedTuple):
    """The coach's costs and its current advice. `CoachParams` explains the costs."""

    turn: float = 0.0
    """If this is 0, none of the other costs is charged either."""
    quick_turn: float = 0.0
    calm_frames: int = 1
    timed_key: float = 0.0
    slip: float = 0.0
    changed: tuple[float, float] = (0.0, 0.0)
    """The cost of going against each of `told`."""
    told: tuple[int, int] = (NO_DIRECTION, NO_DIRECTION)
    """The key that the person has been told to hold, and the turn that is shown after it."""
    first_turn: int = 0
    """The index in `told` of her next turn: 1 if she already heads the way of the key, else 0."""
    straight_frames: int = 0
    """The frames from her last turn to the start of the plan."""
    neighbours: Ints = np.zeros((0, 4), dtype=np.int32)
    """The maze's table of neighbouring nodes."""


@inner_kernel
def cost_of_step(
    before: World,
    after: World,
    future: Turns,
    way: int,
    step: int,
    tables: MazeTables,
    effort: Effort,
) -> float:
    """The cost in points of one step's key. A turn is also added to the future's count."""
    index = effort.first_turn + future.turns
    told = effort.told[index] if index < len(effort.told) else NO_DIRECTION
    was_standing = _is_at_a_wall(before, tables, effort)
    if after.heading == before.heading:
        stops = way == after.heading and not was_standing and _is_at_a_wall(after, tables, effort)
        # A key that is already down takes the first opening.
        passes = index == 0 and way != told and ways_ahead(before, tables.exits) >> told & 1 > 0
        return stops * effort.timed_key + passes * effort.changed[0]
    frames = TICK_FRAMES * step + effort.straight_frames
    if future.turns:
        frames = TICK_FRAMES * (step - future.turn_step)
    future.turns, future.turn_step = future.turns + 1, step
    if index == 0 and after.heading == told:
        return 0.0
    cost = effort.turn + effort.quick_turn * max(1 - frames / effort.calm_frames, 0.0) ** 2
    is_sudden = step == 0 and not was_standing  # A slow hand would miss this opening.
    if after.heading == before.heading ^ 2 or is_sudden:
        cost += effort.timed_key
    cost *= 1 + effort.slip * _nearness(after)
    return cost + (effort.changed[index] if NO_DIRECTION != told != after.heading else 0.0)


@inline_kernel
def _nearness(world: World) -> float:
    """How near the nearest deadly ghost is: 0 from `_NEAR_PIXELS` on, and 1 at contact."""
    pixels = _NEAR_PIXELS
    for ghost in range(ghost_count(world)):
        if is_deadly(world, ghost, _SOON_FRAMES) and not is_penned(world, ghost):
            pixels = min(pixels, gap_to_ghost(world, ghost))
    return 1 - pixels / _NEAR_PIXELS


@inline_kernel
def _is_at_a_wall(world: World, tables: MazeTables, effort: Effort) -> bool:
    node = tables.node_at[world.x, world.y]
    is_on_node = tables.frames_off_node[world.x, world.y] == 0
    return bool(is_on_node and effort.neighbours[node, world.heading] < 0)
