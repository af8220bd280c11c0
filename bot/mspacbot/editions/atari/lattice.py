"""The grid that all four mazes are drawn on.

The forward model counts in the cartridge's own coordinates, since its rules do arithmetic on them.
`to_screen` and `from_screen` convert to and from centres in the picture.
"""

from functools import lru_cache

import numpy as np

from mspacbot.core.arrays import Ints, Point
from mspacbot.core.joystick import Direction
from mspacbot.core.maze import NO_NODE, Grid, Maze

WIDTH = 160
X_OFFSET = 8
Y_OFFSET = 6
FIRST_X = 12
"""Beyond `FIRST_X` and `LAST_X` a tunnel wraps round."""
LAST_X = FIRST_X + WIDTH - 1

ROWS = 14
ROW_HEIGHT = 12
ROW_Y = tuple(2 + ROW_HEIGHT * row for row in range(ROWS))
COLUMN_X = (*range(18, 83, 8), 88, *range(94, 159, 8))
COLUMNS = len(COLUMN_X)
MIDDLE_COLUMN = COLUMNS // 2
PILL_COLUMNS = tuple(column for column in range(COLUMNS) if column != MIDDLE_COLUMN)
POWER_PILL_CELLS = ((1, 0), (1, COLUMNS - 1), (12, 0), (12, COLUMNS - 1))
"""The row and column of each power pill. Those with even indices are on the left."""

START_X, START_Y = 88, 98
DOOR_X, DOOR_Y = 88, 50
PEN_LEFT, PEN_RIGHT, PEN_TOP, PEN_BOTTOM = 82, 94, 66, 80
"""The sides of the rectangle that ghosts walk round in the pen."""

TUNNEL_COLUMN = COLUMNS
"""An extra column, for a place in the tunnel where the cartridge also considers turning."""
NOWHERE = -1


def _lookup(places: dict[int, int]) -> Ints:
    table = np.full(256, NOWHERE, dtype=np.int8)
    table[list(places)] = list(places.values())
    return table


ROW_AT = _lookup({y: row for row, y in enumerate(ROW_Y)})
TURN_COLUMN_AT = _lookup(
    {x: column for column, x in enumerate(COLUMN_X) if x != 94} | {166: TUNNEL_COLUMN}
)
"""Each x's column, if a turn is considered there. The cartridge skips 94: it has no side turn."""
NEAREST_ROW = _lookup({y: int(np.abs(np.subtract(ROW_Y, y)).argmin()) for y in range(256)})
NEAREST_COLUMN = _lookup({x: int(np.abs(np.subtract(COLUMN_X, x)).argmin()) for x in range(256)})


def to_screen(x: float, y: float) -> Point:
    return Point(float(x - X_OFFSET) % WIDTH, float(y + Y_OFFSET))


def from_screen(x: float, y: float) -> tuple[int, int]:
    return (round(x) + X_OFFSET - FIRST_X) % WIDTH + FIRST_X, round(y) - Y_OFFSET


GRID = Grid(
    tuple(to_screen(x, 0).x for x in COLUMN_X), tuple(to_screen(0, y).y for y in ROW_Y), WIDTH
)


@lru_cache(maxsize=16)
def cells_of(maze: Maze) -> tuple[Ints, Ints]:
    """The row and the column of each node."""
    x, y = np.array([from_screen(*point) for point in maze.points]).T
    return NEAREST_ROW[y].astype(np.intp), NEAREST_COLUMN[x].astype(np.intp)


@lru_cache(maxsize=16)
def exits_of(maze: Maze) -> Ints:
    """For each row and column, bit `direction` is set if a corridor leads that way."""
    exits = np.zeros((ROWS, COLUMNS + 1), dtype=np.uint8)
    exits[cells_of(maze)] = (maze.neighbours != NO_NODE) @ (1 << np.arange(4))
    exits[:, TUNNEL_COLUMN] = 1 << Direction.LEFT | 1 << Direction.RIGHT
    return exits


@lru_cache(maxsize=16)
def power_pill_bits(maze: Maze) -> Ints:
    """For each node: its bit in a world's `power_pills`, or 0."""
    rows, columns = cells_of(maze)
    bits = np.zeros(len(maze), dtype=np.int8)
    for index, (row, column) in enumerate(POWER_PILL_CELLS):
        bits[(rows == row) & (columns == column)] = 1 << index
    return bits


ACROSS, ALONG = 1, 2


@lru_cache(maxsize=16)
def tracks_of(maze: Maze) -> Ints:
    """For each x and y: `ACROSS` if on a horizontal corridor, plus `ALONG` if on a vertical one."""
    tracks = np.zeros((256, 256), dtype=np.uint8)
    for start, _, direction in maze.links:
        for pixels in range(int(maze.link_pixels[start, direction]) + 1):
            x, y = maze.points[start]
            place = from_screen(x + pixels * direction.dx, y + pixels * direction.dy)
            tracks[place] |= ACROSS if direction.dx else ALONG
    return tracks
