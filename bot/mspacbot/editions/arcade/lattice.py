"""The grid of 8-pixel tiles. A place is the pixel at a sprite's centre, in the 224×288 picture."""

from functools import lru_cache

import numpy as np

from mspacbot.core.arrays import Bools, Box, Ints, Point
from mspacbot.core.joystick import Direction
from mspacbot.core.maze import Grid, Link, Maze

TILE = 8
ROWS, COLUMNS = 36, 28
MAZE_ROWS = slice(3, 34)
MIDDLE_X, MIDDLE_Y = 3, 4
"""The pixel of a tile on which corridors run."""

TUNNEL_COLUMNS = 2
"""A tunnel runs on for this many tiles beyond each side of the picture, and has nodes there."""
LOOP_COLUMNS = COLUMNS + 2 * TUNNEL_COLUMNS
LOOP_PIXELS = LOOP_COLUMNS * TILE
FIRST_X = -TUNNEL_COLUMNS * TILE

START_X, START_Y = 111, 212
DOOR_X, DOOR_Y = 111, 116
PEN_Y = 140
PEN = Box(80, 120, 64, 40)
GRID = Grid(
    tuple(range(FIRST_X + MIDDLE_X, FIRST_X + LOOP_PIXELS, TILE)),
    tuple(range(MIDDLE_Y, ROWS * TILE, TILE))[MAZE_ROWS],
    LOOP_PIXELS,
)


def tile_centre(row: int, column: int) -> Point:
    return Point(float(column * TILE + MIDDLE_X), float(row * TILE + MIDDLE_Y))


def build_maze(floor: Bools, number: int | None) -> Maze:
    """A node for each tile that she can walk on, in reading order. Equal floors give one object."""
    loop = np.pad(floor, ((0, 0), (TUNNEL_COLUMNS, TUNNEL_COLUMNS)))
    is_tunnel = floor[:, 0] & floor[:, -1]
    loop[is_tunnel, :TUNNEL_COLUMNS] = loop[is_tunnel, -TUNNEL_COLUMNS:] = True
    nodes = {(row, column): node for node, (row, column) in enumerate(np.argwhere(loop).tolist())}
    links = [
        Link(node, nodes[beside], way)
        for (row, column), node in nodes.items()
        for way in (Direction.RIGHT, Direction.DOWN)
        if (beside := (row + way.dy, (column + way.dx) % LOOP_COLUMNS)) in nodes
    ]
    centres = [tile_centre(row, column - TUNNEL_COLUMNS) for row, column in nodes]
    return Maze.from_plain(Maze(centres, links, LOOP_PIXELS, PEN, number).to_plain())


@lru_cache(maxsize=16)
def cells_of(maze: Maze) -> tuple[Ints, Ints]:
    """The row and the column of each node. Columns off the picture are -2, -1, 28 and 29."""
    columns, rows = (maze.centres // TILE).astype(np.intp).T
    return rows, columns


@lru_cache(maxsize=16)
def loop_cells_of(maze: Maze) -> tuple[Ints, Ints]:
    """The same as the forward model counts them, with columns from the tunnel's far end."""
    rows, columns = cells_of(maze)
    return rows, columns + TUNNEL_COLUMNS


def on_nodes(maze: Maze, tiles: Bools) -> Bools:
    """From a flag for each tile of the picture to one for each node."""
    beyond = np.zeros((ROWS, LOOP_COLUMNS), dtype=np.bool_)
    beyond[:, :COLUMNS] = tiles
    return beyond[cells_of(maze)]
