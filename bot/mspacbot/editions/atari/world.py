"""The whole state of a game, as one record that compiled code can copy and advance."""

import numpy as np

from mspacbot.core.compiled import inline_kernel, records
from mspacbot.core.records import ANY, COUNT, FLAG, Limits, below, stored_record_type
from mspacbot.core.state import GhostName, GhostState
from mspacbot.editions.atari import lattice
from mspacbot.editions.worlds import (
    GHOSTS,
    HEADINGS,
    LEFT,
    NO_DIRECTION,
    OUTCOMES,
    PLAYING,
    UP,
    World,
    Worlds,
)

GHOST_NAMES = (GhostName.ORANGE, GhostName.CYAN, GhostName.PINK, GhostName.RED)
RED = GHOST_NAMES.index(GhostName.RED)
GHOST_STATES = (GhostState.NORMAL, GhostState.EDIBLE, GhostState.FLASHING, GhostState.EYES)

# A ghost's mode. 0 to 3 head for a corner, clockwise from the top left.
CORNERS = 4
EYES = 4
CHASE = 5
ENTERING_PEN = 6
IN_PEN = 7
LEAVING_PEN = 8
WANDER = 9
"""In mode `WANDER + n` a ghost turns by the clock at `n` more nodes, then chases. `n` is 0 to 7."""

FLASH_TICKS = 13
"""Ghosts flash from this many ticks before fright ends."""
LATE_FRIGHT_TICKS = 8

_X, _Y = Limits(0, lattice.LAST_X), Limits(0, lattice.ROW_Y[-1])
WORLD = stored_record_type(
    [
        ("pills", np.int32, (lattice.ROWS,), below(1 << lattice.COLUMNS)),  # A bit for each column.
        ("points", np.int32, ANY),
        ("fruit_points", np.int16, COUNT),
        ("pills_eaten", np.int16, ANY),  # This and `pills_left` count power pills as well.
        ("pills_left", np.int16, ANY),
        ("x", np.int16, _X),
        ("y", np.int16, _Y),
        ("fruit_x", np.int16, _X),  # 0 while there is no fruit.
        ("fruit_y", np.int16, Limits(-64, 255)),
        ("clock", np.int16, below(256)),  # The cartridge's frame counter, 0 to 255.
        ("ghost_x", np.int16, (GHOSTS,), _X),
        ("ghost_y", np.int16, (GHOSTS,), _Y),
        ("ghost_heading", np.int8, (GHOSTS,), HEADINGS),  # In the pen: laps still to walk.
        ("mode", np.int8, (GHOSTS,), below(WANDER + 8)),
        ("edible", np.int8, (GHOSTS,), FLAG),
        ("tunnel_wait", np.int8, (GHOSTS,), FLAG),
        ("heading", np.int8, HEADINGS),
        ("chewing", np.int8, COUNT),  # Steps that she will still lose to the last pill.
        ("fruit_heading", np.int8, Limits(NO_DIRECTION, LEFT)),
        ("power_pills", np.int8, below(16)),  # A bit for each of `POWER_PILL_CELLS`.
        ("outcome", np.int8, OUTCOMES),
        ("pause_ticks", np.int8, COUNT),
        ("fright_ticks", np.int8, ANY),
        ("chain", np.int8, ANY),  # Ghosts eaten on this power pill.
        # A bit for each ghost that began to chase since the last scatter.
        ("chasers", np.int8, below(16)),
        ("all_chase", np.int8, FLAG),
        ("scatter_count", np.int8, ANY),
        ("full_fright_ticks", np.int8, ANY),  # This and the fields below are fixed for a level.
        ("slow_ghosts", np.int8, FLAG),
        ("chase_tick_frames", np.int16, COUNT),
        ("absent_ghosts", np.int8, below(GHOSTS)),
    ]
)


def new_worlds(count: int) -> Worlds:
    worlds = records(WORLD, count)
    worlds["fruit_heading"] = NO_DIRECTION
    return worlds


def set_level(world: World | Worlds, maze: int, fruit: int, lives: int, is_late: bool) -> None:
    """`fruit` is 0 for the cherry. `is_late` means level 8 or later, where any fruit may come."""
    early_ticks = (127 - 16 * fruit - lives) // 2
    world["full_fright_ticks"] = LATE_FRIGHT_TICKS if is_late else early_ticks
    world["slow_ghosts"] = fruit == 0
    world["chase_tick_frames"] = (8, 32, 64, 128)[maze - 1]


@inline_kernel
def place_at_start(world: World, red_corner: int) -> None:
    """Put everyone where each life and each level begins."""
    world.x, world.y, world.heading, world.chewing = lattice.START_X, lattice.START_Y, LEFT, 0
    for ghost in range(GHOSTS):
        world.ghost_x[ghost], world.ghost_y[ghost] = lattice.DOOR_X, lattice.PEN_BOTTOM
        world.ghost_heading[ghost] = (0, 2, 3, UP)[ghost]
        world.mode[ghost] = IN_PEN
        world.edible[ghost] = world.tunnel_wait[ghost] = 0
    world.ghost_y[RED], world.mode[RED] = lattice.DOOR_Y, red_corner
    world.outcome = PLAYING
    world.fruit_x = world.pause_ticks = world.fright_ticks = world.chain = 0
    world.chasers = world.all_chase = world.scatter_count = 0


@inline_kernel
def is_absent(world: World, ghost: int) -> bool:
    """The cartridge's easier variations leave out red, then pink, then cyan.

    Absent ghosts are hidden and harmless, but still move, delay the others and time the scatter.
    """
    return bool(ghost >= GHOSTS - world.absent_ghosts)


@inline_kernel
def is_eyes(mode: int) -> bool:
    return mode in (EYES, ENTERING_PEN)


@inline_kernel
def is_penned(mode: int) -> bool:
    return ENTERING_PEN <= mode <= LEAVING_PEN


@inline_kernel
def state_number(world: World, ghost: int) -> int:
    """The ghost's state, as an index of `GHOST_STATES`."""
    if world.edible[ghost]:
        return 2 if world.fright_ticks <= FLASH_TICKS else 1
    return 3 if is_eyes(world.mode[ghost]) else 0


def ghost_state(world: World, ghost: int) -> GhostState:
    return GHOST_STATES[state_number(world, ghost)]
