"""The grid of 8-pixel tiles. A place is the pixel at a sprite's centre, in a board's picture.

That picture has three rows of tiles above the board and two below, as the machine's 224×288 has.
"""

from functools import lru_cache

import numpy as np

from mspacbot.core.arrays import Bools, Box, Ints, Point
from mspacbot.core.maze import Grid, Maze
from mspacbot.core.records import require

TILE = 8
MIDDLE_X, MIDDLE_Y = 3, 4
"""The pixel of a tile on which corridors run."""
MOST_TILES = 64
"""The most tiles that a board may have on a side."""
ROWS_ABOVE, ROWS_BELOW = 3, 2
TUNNEL_TILES = 2
"""A tunnel runs on for this many tiles beyond each edge of the board, and has nodes there."""
FIRST_X, FIRST_Y = -TUNNEL_TILES * TILE, (ROWS_ABOVE - TUNNEL_TILES) * TILE
MOST_ROWS, MOST_COLUMNS = ROWS_ABOVE + MOST_TILES + TUNNEL_TILES, MOST_TILES + 2 * TUNNEL_TILES
"""The size of the model's tables, whatever the board, so that no place lies outside them."""

# The machine's picture:
ROWS, COLUMNS = 36, 28
PICTURE_SIZE = COLUMNS * TILE, ROWS * TILE
MAZE_ROWS = slice(ROWS_ABOVE, ROWS - ROWS_BELOW)
START_X, START_Y = 111, 212
DOOR_X, DOOR_Y = 111, 116
PEN_Y = 140
PEN = Box(80, 120, 64, 40)


def grid_for(picture_size: tuple[int, int] | None, has_upright_tunnels: bool) -> Grid:
    rows, columns = _shape_in(picture_size)
    require(min(rows, columns) > 0 and max(rows, columns) <= MOST_TILES, "the board's size")
    beyond = TUNNEL_TILES * has_upright_tunnels
    xs = tuple(tile_centre(0, at).x for at in range(-TUNNEL_TILES, columns + TUNNEL_TILES))
    ys = tuple(tile_centre(ROWS_ABOVE + at, 0).y for at in range(-beyond, rows + beyond))
    return Grid(xs, ys, len(xs) * TILE, len(ys) * TILE if beyond else None, grid_for)


def shape_of(maze: Maze) -> tuple[int, int]:
    """The board's rows and columns."""
    return _shape_in(maze.picture_size)


def _shape_in(picture_size: tuple[int, int] | None) -> tuple[int, int]:
    width, height = picture_size or PICTURE_SIZE
    return height // TILE - ROWS_ABOVE - ROWS_BELOW, width // TILE


def tile_centre(row: int, column: int) -> Point:
    """The middle of a tile. `row` counts from the top of the picture, not of the board."""
    return Point(float(column * TILE + MIDDLE_X), float(row * TILE + MIDDLE_Y))


def is_on_board(maze: Maze, x: float, y: float) -> bool:
    """Whether a place is within the board. In the tunnel beyond it, a sprite is not drawn."""
    rows, columns = shape_of(maze)
    return 0 <= x < columns * TILE and 0 <= y - ROWS_ABOVE * TILE < rows * TILE


def above_middle(pen: Box) -> Point:
    """Where ghosts come out of a pen whose maze names no doorway."""
    return Point(pen.left + pen.width // 2 - 1, pen.top - TILE + MIDDLE_Y)


@lru_cache(maxsize=16)
def cells_of(maze: Maze) -> tuple[Ints, Ints]:
    """The picture's row and column of each node. A tunnel's first columns are -2 and -1."""
    columns, rows = (maze.centres // TILE).astype(np.intp).T
    return rows, columns


@lru_cache(maxsize=16)
def loop_cells_of(maze: Maze) -> tuple[Ints, Ints]:
    """`cells_of` as the forward model counts: column 0 is the far end of the left tunnel."""
    rows, columns = cells_of(maze)
    return rows, columns + TUNNEL_TILES


def on_nodes(maze: Maze, tiles: Bools) -> Bools:
    """From a flag for each tile of the board, or of its whole picture, to one for each node."""
    above = ROWS_ABOVE if len(tiles) == shape_of(maze)[0] else 0
    return np.pad(tiles, ((above, TUNNEL_TILES), (TUNNEL_TILES, TUNNEL_TILES)))[loop_cells_of(maze)]
