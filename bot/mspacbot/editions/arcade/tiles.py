"""A maze as the forward model looks it up: one number for each tile."""

from functools import lru_cache

import numpy as np

from mspacbot.core.arrays import Ints
from mspacbot.core.compiled import inline_kernel
from mspacbot.core.maze import NO_NODE, Maze
from mspacbot.editions.arcade.lattice import (
    COLUMNS,
    LOOP_COLUMNS,
    MIDDLE_X,
    MIDDLE_Y,
    ROWS,
    TILE,
    cells_of,
    loop_cells_of,
)
from mspacbot.editions.worlds import DOWN, DX, DY, LEFT, RIGHT, UP

WAYS = 15
"""The low bits: one for each direction in which a corridor leads."""
IN_TUNNEL = 16
TO_PEN_SHIFT, TO_TUNNEL_SHIFT = 5, 7
"""Where the two bits lie that give the fruit's way in, and its way out."""

RING_TOP, RING_BOTTOM, RING_LEFT, RING_RIGHT = 14, 20, 9, 18
"""The rows and columns of the corridor round the pen."""


@lru_cache(maxsize=16)
def exits_of(maze: Maze) -> Ints:
    """By row, and column from the tunnel's far end."""
    rows, columns = cells_of(maze)
    is_open = maze.neighbours != NO_NODE
    clockwise = np.array([_round_the_pen(*cell) for cell in zip(rows, columns, strict=True)])
    on_ring = clockwise >= 0
    to_pen = np.where(on_ring, clockwise, _ways_toward(maze, np.flatnonzero(on_ring)))
    to_tunnel = _ways_toward(maze, np.flatnonzero((columns < 0) | (columns >= COLUMNS)))
    exits = np.zeros((ROWS, LOOP_COLUMNS), dtype=np.int16)
    exits[loop_cells_of(maze)] = (
        is_open @ (1 << np.arange(4)) | to_pen << TO_PEN_SHIFT | to_tunnel << TO_TUNNEL_SHIFT
    )
    for row in np.flatnonzero(exits[:, 0]):
        for tiles in (exits[row], exits[row, ::-1]):
            tiles[: np.argmax(tiles & (1 << UP | 1 << DOWN) > 0)] |= IN_TUNNEL
    return exits


def _round_the_pen(row: int, column: int) -> int:
    if not (RING_TOP <= row <= RING_BOTTOM and RING_LEFT <= column <= RING_RIGHT):
        return -1
    if row == RING_TOP and column < RING_RIGHT:
        return RIGHT
    if column == RING_RIGHT and row < RING_BOTTOM:
        return DOWN
    return LEFT if row == RING_BOTTOM and column > RING_LEFT else UP


def _ways_toward(maze: Maze, goals: Ints) -> Ints:
    steps = maze.steps_between[:, goals].min(axis=1, initial=len(maze))
    beside = np.where(maze.neighbours == NO_NODE, len(maze) + 1, steps[maze.neighbours])
    return np.asarray(beside.argmin(axis=1))


@inline_kernel
def tile_at(exits: Ints, x: int, y: int) -> int:
    return int(exits[y // TILE, x // TILE])


@inline_kernel
def past_middle(x: int, y: int, heading: int) -> int:
    """Pixels by which a place lies beyond its tile's middle, going that way."""
    return int((x % TILE - MIDDLE_X) * DX[heading] + (y % TILE - MIDDLE_Y) * DY[heading])


@inline_kernel
def wrapped(x: int) -> int:
    return x & (LOOP_COLUMNS * TILE - 1)


@inline_kernel
def off_middle(x: int, y: int) -> int:
    return int(abs(x % TILE - MIDDLE_X) + abs(y % TILE - MIDDLE_Y))


@inline_kernel
def tile_ahead(x: int, y: int, heading: int, has_passed: bool) -> tuple[int, int]:
    """The column and row of a place's tile, or of the next once its middle is passed."""
    ahead = TILE if has_passed else 0
    return int(wrapped(x + ahead * DX[heading]) // TILE), int((y + ahead * DY[heading]) // TILE)
