"""A maze as the forward model looks it up: by tile."""

from functools import lru_cache

import numpy as np

from mspacbot.core.arrays import Bools, Ints
from mspacbot.core.compiled import inline_kernel, int64
from mspacbot.core.maze import NO_NODE, Maze
from mspacbot.editions.arcade.lattice import (
    FIRST_Y,
    MIDDLE_X,
    MIDDLE_Y,
    MOST_COLUMNS,
    MOST_ROWS,
    TILE,
    TUNNEL_TILES,
    is_on_board,
    loop_cells_of,
)
from mspacbot.editions.worlds import DOWN, DX, DY, LEFT, RIGHT, UP, World

WAYS = 15
"""The mask of a tile's low bits: one for each direction in which a corridor leads."""
IN_TUNNEL = 16
TO_PEN_SHIFT, TO_TUNNEL_SHIFT = 5, 7
"""The positions of the two-bit directions that lead the fruit to the pen, and to a tunnel."""
ENDS_LAP = 512
"""The flag of the bottom right corner of the corridor round the pen."""
PEN_TILE = 1024

TILES, NODES, STEPS_TO_NODE = range(3)
"""The layers of `exits_of`: a tile's bits, its node, then a layer of steps to each node."""


@lru_cache(maxsize=16)
def exits_of(maze: Maze) -> Ints:
    """The maze's table, indexed by layer, the picture's row, and column from the tunnel's end."""
    layers = np.zeros((STEPS_TO_NODE + len(maze), MOST_ROWS, MOST_COLUMNS), dtype=np.int16)
    exits, cells = layers[TILES], loop_cells_of(maze)
    layers[NODES:, *cells] = np.vstack([np.arange(len(maze)), maze.steps_between])
    clockwise = np.full_like(exits, -1)
    if maze.pen:
        left, top, width, height = (pixels // TILE for pixels in maze.pen)
        left += TUNNEL_TILES
        exits[top : top + height, left : left + width] = PEN_TILE
        ring = clockwise[top - 1 : top + height + 1, left - 1 : left + width + 1]
        ring[:] = UP
        ring[-1:, 1:], ring[:-1, -1:], ring[:1, :-1] = LEFT, DOWN, RIGHT
    on_ring = clockwise[cells] >= 0
    to_pen = np.where(on_ring, clockwise[cells], _ways_toward(maze, on_ring))
    to_tunnel = _ways_toward(maze, np.array([not is_on_board(maze, *at) for at in maze.points]))
    ways = (maze.neighbours != NO_NODE) @ (1 << np.arange(4))
    exits[cells] = ways | to_pen << TO_PEN_SHIFT | to_tunnel << TO_TUNNEL_SHIFT
    if maze.pen:
        exits[top + height :, left + width :][:1, :1] |= ENDS_LAP
    for start, end, way in maze.tunnels:
        for node, inward in ((start, way.opposite), (end, way)):
            _mark_tunnel(exits, maze, node, inward)
    return layers


def _mark_tunnel(exits: Ints, maze: Maze, node: int, inward: int) -> None:
    """Flag a tunnel's tiles, from its far end to the first corner or junction."""
    rows, columns = loop_cells_of(maze)
    while exits[rows[node], columns[node]] & (WAYS | IN_TUNNEL) == 1 << inward | 1 << (inward ^ 2):
        exits[rows[node], columns[node]] |= IN_TUNNEL
        node = maze.neighbours[node, inward]


def _ways_toward(maze: Maze, is_goal: Bools) -> Ints:
    steps = maze.steps_between[:, is_goal].min(axis=1, initial=len(maze))
    beside = np.where(maze.neighbours == NO_NODE, len(maze) + 1, steps[maze.neighbours])
    return np.asarray(beside.argmin(axis=1))


@inline_kernel
def tile_at(exits: Ints, x: int, y: int) -> int:
    return int(exits[TILES, y // TILE, x // TILE])


@inline_kernel
def past_middle(x: int, y: int, heading: int) -> int:
    """Pixels by which a place lies beyond its tile's middle, going that way."""
    return int((x % TILE - MIDDLE_X) * DX[heading] + (y % TILE - MIDDLE_Y) * DY[heading])


@inline_kernel
def off_middle(x: int, y: int) -> int:
    return int(abs(x % TILE - MIDDLE_X) + abs(y % TILE - MIDDLE_Y))


@inline_kernel
def moved(world: World, x: int, y: int, heading: int, pixels: int, cut: int) -> tuple[int, int]:
    """The place `pixels` further on (a tile at most), in tunnels shortened by `cut` at each end."""
    x, y = x + pixels * DX[heading], y + pixels * DY[heading] - FIRST_Y
    if not (cut <= x < world.width - cut and cut <= y < world.height - cut):
        x, y = cut + (x - cut) % (world.width - 2 * cut), cut + (y - cut) % (world.height - 2 * cut)
    return x, y + FIRST_Y


@inline_kernel
def tile_ahead(world: World, x: int, y: int, heading: int, has_passed: bool) -> tuple[int, int]:
    """The column and row of a place's tile, or of the next once its middle is passed."""
    x, y = moved(world, x, y, heading, TILE * int64(has_passed), 0)
    return x // TILE, y // TILE
