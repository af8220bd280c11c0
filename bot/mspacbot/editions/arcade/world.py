"""The whole state of an arcade game.

Its x is the picture's plus 16, so that it runs from 0 to 255 and wraps round through a tunnel.
"""

import numpy as np

from mspacbot.core.arrays import Bools, Point
from mspacbot.core.compiled import inline_kernel, inner_kernel, int64, records
from mspacbot.core.maze import Maze
from mspacbot.core.records import (
    ANY,
    COUNT,
    FLAG,
    Limits,
    below,
    fill_records,
    stored_record_type,
)
from mspacbot.core.state import GhostName, GhostState
from mspacbot.editions.arcade import lattice
from mspacbot.editions.arcade.lattice import (
    DOOR_Y,
    FIRST_X,
    LOOP_COLUMNS,
    LOOP_PIXELS,
    PEN_Y,
    ROWS,
    START_Y,
    TILE,
    loop_cells_of,
)
from mspacbot.editions.arcade.levels import FLASH_FRAMES, FLASHING_FRAMES, LAST_LEVEL
from mspacbot.editions.arcade.rules import KNOWN_RULES, RULES
from mspacbot.editions.worlds import (
    DOWN,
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

GHOST_NAMES = (GhostName.RED, GhostName.PINK, GhostName.CYAN, GhostName.ORANGE)
RED, PINK, CYAN, ORANGE = range(GHOSTS)

OUTSIDE, EATEN, EYES, ENTERING_PEN, IN_PEN, LEAVING_PEN = range(6)
"""A ghost's mode. One that is `EATEN` is hidden until the pause ends."""

START_X = lattice.START_X - FIRST_X
DOOR_X = lattice.DOOR_X - FIRST_X
SEAT_X = (DOOR_X, DOOR_X, DOOR_X - 16, DOOR_X + 16)
PEN_TOP, PEN_BOTTOM = PEN_Y - 4, PEN_Y + 4
POWER_PILLS = 4

FIRST_Y, LAST_Y = TILE, (ROWS - 1) * TILE - 1
"""Sprites look a tile ahead, so they must keep a tile from the picture's top and bottom."""

_X, _Y = below(LOOP_PIXELS), Limits(0, LAST_Y)
_STATE = [
    ("chance", np.int64, ANY),
    ("pills", np.uint32, (ROWS,), ANY),  # A bit for each column. Power pills are here too.
    ("points", np.int32, ANY),
    ("fruit_points", np.int16, COUNT),
    ("pills_eaten", np.int16, ANY),
    ("pills_left", np.int16, ANY),
    ("x", np.int16, _X),
    ("y", np.int16, _Y),
    ("fruit_x", np.int16, _X),  # 0 while there is no fruit.
    ("fruit_y", np.int16, _Y),
    ("clock", np.int16, below(256)),  # Frames of play in this life, 0 to 255. A pause stops it.
    # The same, but fright stops it too, and it does not wrap.
    ("mode_frames", np.int16, COUNT),
    ("fright_frames", np.int16, COUNT),
    ("hungry_frames", np.int16, COUNT),
    ("pills_since_death", np.int16, ANY),  # -1 while each ghost's own count lets it out.
    ("pills_waited", np.int16, (GHOSTS,), ANY),
    ("ghost_x", np.int16, (GHOSTS,), _X),
    ("ghost_y", np.int16, (GHOSTS,), _Y),
    ("power_x", np.int16, (POWER_PILLS,), _X),
    ("power_y", np.int16, (POWER_PILLS,), _Y),
    ("ghost_heading", np.int8, (GHOSTS,), HEADINGS),
    # The way that it will take at the next tile's middle.
    ("gaze", np.int8, (GHOSTS,), HEADINGS),
    ("mode", np.int8, (GHOSTS,), Limits(OUTSIDE, LEAVING_PEN)),
    ("edible", np.int8, (GHOSTS,), FLAG),
    ("must_reverse", np.int8, (GHOSTS,), FLAG),
    ("may_leave", np.int8, (GHOSTS,), FLAG),
    ("heading", np.int8, HEADINGS),
    ("chewing", np.int8, COUNT),  # Frames that she will still lose to the last pill.
    ("fruit_heading", np.int8, Limits(NO_DIRECTION, LEFT)),
    ("fruit_laps", np.int8, ANY),
    ("power_pills", np.int8, below(1 << POWER_PILLS)),  # A bit for each of `power_x`.
    ("outcome", np.int8, OUTCOMES),
    ("pause_frames", np.int8, COUNT),
    ("chain", np.int8, COUNT),  # Ghosts eaten on this power pill.
    ("level", np.int8, Limits(0, LAST_LEVEL)),
    ("red_hurry", np.int8, Limits(0, 2)),  # 0, or which of its two speed-ups it has.
    ("red_is_calm", np.int8, FLAG),  # After a death, until orange has left the pen.
]
# A dtype of `np.record` forgets its alignment.
_ALIGNED_RULES = np.dtype([(name, RULES[name]) for name in RULES.names or ()], align=True)
WORLD = stored_record_type([*_STATE, ("rules", _ALIGNED_RULES, ANY)])


def new_worlds(count: int) -> Worlds:
    worlds = records(WORLD, count)
    worlds["rules"] = KNOWN_RULES[0]
    return worlds


def set_level(world: World, level: int) -> None:
    """With the known rules for it."""
    world["level"] = level = min(level, LAST_LEVEL)
    world["rules"] = KNOWN_RULES[level]


def fill_world(worlds: Worlds, text: str) -> None:
    """One world, from `records_to_text`."""
    if not fill_records(worlds, text):  # 0.2.0 stored no rules.
        set_level(worlds[0], worlds[0].level)


def to_screen(x: float, y: float) -> Point:
    return Point(float(x + FIRST_X), float(y))


def from_screen(x: float, y: float) -> tuple[int, int]:
    return (round(x) - FIRST_X) % LOOP_PIXELS, round(y)


def lay_pills(world: World, maze: Maze, pills: Bools, power_pills: Bools, eaten: int) -> None:
    """From a flag for each node."""
    tiles = np.zeros((ROWS, LOOP_COLUMNS), dtype=np.bool_)
    tiles[loop_cells_of(maze)] = pills | power_pills
    world["pills"] = np.packbits(tiles, axis=1, bitorder="little").view("<u4")[:, 0]
    world["pills_left"], world["pills_eaten"] = tiles.sum(), eaten
    nodes = np.flatnonzero(power_pills)[:POWER_PILLS]
    world["power_pills"] = (1 << len(nodes)) - 1
    for index, node in enumerate(nodes):
        world["power_x"][index], world["power_y"][index] = from_screen(*maze.points[node])


@inner_kernel
def place_at_start(world: World, after_a_death: bool) -> None:
    """Put everyone where each life and each level begins."""
    world.x, world.y, world.heading = START_X, START_Y, LEFT
    for ghost in range(GHOSTS):
        world.ghost_x[ghost], world.ghost_y[ghost] = SEAT_X[ghost], PEN_Y
        world.ghost_heading[ghost] = world.gaze[ghost] = (LEFT, DOWN, UP, UP)[ghost]
        world.mode[ghost] = IN_PEN
        world.edible[ghost] = world.must_reverse[ghost] = world.may_leave[ghost] = 0
        if not after_a_death:
            world.pills_waited[ghost] = 0
    world.ghost_y[RED], world.mode[RED] = DOOR_Y, OUTSIDE
    world.outcome, world.red_is_calm = PLAYING, after_a_death
    world.pills_since_death = 0 if after_a_death else -1
    world.clock = world.mode_frames = world.fright_frames = world.hungry_frames = 0
    world.fruit_x = world.pause_frames = world.chain = world.chewing = 0


@inline_kernel
def is_eyes(mode: int) -> bool:
    return EATEN <= mode <= ENTERING_PEN


@inline_kernel
def is_penned(mode: int) -> bool:
    return mode >= ENTERING_PEN


@inline_kernel
def pixels_to_ghost(world: World, ghost: int, x: int, y: int) -> int:
    """Across plus down, through a tunnel if that is shorter."""
    across, loop = abs(x - world.ghost_x[ghost]), LOOP_PIXELS - 2 * world.rules.tunnel_cut
    return int(min(across, abs(loop - across)) + abs(y - world.ghost_y[ghost]))


@inline_kernel
def through_tunnel(world: World, x: int) -> int:
    """Where a step to `x` leads."""
    cut = int64(world.rules.tunnel_cut)
    loop = LOOP_PIXELS - 2 * cut
    return x + loop if x < cut else x - loop if x >= cut + loop else x


def look_of(mode: int, is_edible: bool, fright_frames: int) -> GhostState:
    """Flashing means white in this frame."""
    if not is_edible:
        return GhostState.EYES if EATEN <= mode <= ENTERING_PEN else GhostState.NORMAL
    is_white = fright_frames <= FLASHING_FRAMES and (fright_frames - 1) // FLASH_FRAMES % 2 == 0
    return GhostState.FLASHING if is_white else GhostState.EDIBLE
