"""The ways in which a ghost may choose at a junction. The tracker weighs them for each ghost."""

from mspacbot.core.arrays import Ints
from mspacbot.core.compiled import inline_kernel, int64
from mspacbot.editions.arcade.lattice import ROWS_ABOVE, TILE, TUNNEL_TILES
from mspacbot.editions.arcade.levels import SCATTER_FRAMES
from mspacbot.editions.arcade.tiles import NODES, STEPS_TO_NODE, tile_ahead
from mspacbot.editions.arcade.world import ORANGE, PINK, RED
from mspacbot.editions.worlds import DOWN, DX, DY, LEFT, RIGHT, UP, World

KNOWN, CHASE, AMBUSH, FLANK, SHY, SHORTEST, RANDOM = range(7)
"""`KNOWN` is the machine's rule for the ghost's colour, by the machine's timers. The next four are
the targets that red, pink, cyan and orange chase, whatever the colour and the time."""
TOP_LEFT, TOP_RIGHT, BOTTOM_LEFT, BOTTOM_RIGHT = range(7, 11)
"""These head for a corner, as ghosts do while they scatter."""

SHY_TILES = 8
"""Nearer to her than this, a shy ghost makes for its corner."""
PREFERENCE = (UP, LEFT, DOWN, RIGHT)
"""The order in which a ghost prefers ways that are equally good."""


@inline_kernel
def habit_in_effect(world: World, ghost: int, habit: int) -> int:
    """The plain habit that `KNOWN` stands for at this moment. A ghost with no name chases."""
    if habit != KNOWN:
        return habit
    if ghost > ORANGE:
        return CHASE
    if world.mode_frames > SCATTER_FRAMES[world.level]:
        return CHASE + ghost
    return RANDOM if ghost <= PINK else BOTTOM_LEFT if ghost == ORANGE else BOTTOM_RIGHT


@inline_kernel
def way_by_habit(
    world: World, exits: Ints, ghost: int, habit: int, ways: int, column: int, row: int
) -> int:
    """Which of `ways` the ghost takes from that tile. `habit` is neither `KNOWN` nor `RANDOM`."""
    if habit != SHORTEST:
        target_column, target_row = _target(world, ghost, habit)
        return nearest_way(ways, target_column - column, target_row - row)
    layer = STEPS_TO_NODE + exits[NODES, world.y // TILE, world.x // TILE]
    best, least = UP, 1 << 30
    for way in PREFERENCE:
        next_column, next_row = tile_ahead(world, column * TILE, row * TILE, way, True)
        if ways >> way & 1 and exits[layer, next_row, next_column] < least:
            best, least = way, int64(exits[layer, next_row, next_column])
    return best


@inline_kernel
def _target(world: World, ghost: int, habit: int) -> tuple[int, int]:
    """The column and row of the ghost's target. The corners lie just beyond the board."""
    column, row = int64(world.x) // TILE, int64(world.y) // TILE
    dx, dy = int64(DX[world.heading]), int64(DY[world.heading])
    if world.heading == UP:
        dx = -1
    if habit == AMBUSH:
        return column + 4 * dx, row + 4 * dy
    if habit == FLANK:
        red_column, red_row = world.ghost_x[RED] // TILE, world.ghost_y[RED] // TILE
        return 2 * (column + 2 * dx) - red_column, 2 * (row + 2 * dy) - red_row
    if habit == SHY:
        heading = world.ghost_heading[ghost]
        across = column - world.ghost_x[ghost] // TILE - DX[heading]
        down = row - world.ghost_y[ghost] // TILE - DY[heading]
        habit = BOTTOM_LEFT if across * across + down * down < SHY_TILES * SHY_TILES else CHASE
    if habit == CHASE:
        return column, row
    is_right, is_low = habit in (TOP_RIGHT, BOTTOM_RIGHT), habit >= BOTTOM_LEFT
    return TUNNEL_TILES + is_right * (world.columns - 1), is_low * (ROWS_ABOVE + world.rows)


@inline_kernel
def nearest_way(ways: int, across: int, down: int) -> int:
    """Which of `ways` leads nearest to a target that is so many tiles across and down."""
    best, least = UP, 1 << 30
    for way in PREFERENCE:
        distance = (across - DX[way]) ** 2 + (down - DY[way]) ** 2
        if ways >> way & 1 and distance < least:
            best, least = way, distance
    return best
