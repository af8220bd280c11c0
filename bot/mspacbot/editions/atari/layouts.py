"""The four mazes as they are drawn. They only number a maze: play uses the walls it sees.

Each is the left half, up to the mirror line. A character is 4 pixels wide and 12 high.
"""

from functools import cache

import numpy as np

from mspacbot.core.arrays import Bools, Box
from mspacbot.editions.atari.lattice import ROW_HEIGHT

CELL_WIDTH = 4
MAZE_TOP, MAZE_BOTTOM = 2, 170
"""The picture's rows between the top and bottom walls."""
PEN = Box(68, 67, 24, 26)
"""The floor of the pen, whose top and bottom walls are thinner than a cell."""

LAYOUTS = {
    1: """
# . . . . # . . . . |
# o ### . # . ######|
# . . . . . . . . . |
### . # . ### . ####|
  . . # . . . . . . |
### . ####### . ####|
  # . . . . . . #   |
### . ####### . ####|
  . . # . . . . . . |
### . # . # . # . ##|
# . . . . # . # . . |
# . ### . # . . . ##|
# o ### . ##### . ##|
# . . . . . . . . . |
""",
    2: """
# . . . . . . . . . |
# o ####### . ##### |
# . . # . . . # . . |
### . # . # . # . ##|
### . # . # . . . . |
  . . . . ### . ####|
# . ### . . . . #   |
# . ### . ### . ####|
# . ### . # . . . . |
# . . . . . . ######|
##### . ### . # . . |
# . . . . # . . . # |
# o ### . # . ##### |
  . . . . # . . . . |
""",
    3: """
# . . . . . . # . . |
# o ### . # . . . ##|
# . . . . # . # . . |
##### . ### . ##### |
# . . . . . . . . . |
# . ### . ### . ####|
# . # . . . # . #   |
# . # . # . # . ####|
  . . . # . . . . . |
##### . ### . # . ##|
# . . . . . . # . . |
# . # . ### . . . ##|
# o # . ### . # . ##|
# . . . . . . # . . |
""",
    4: """
# . . . . . . . . . |
# o # . ### . ######|
# . # . . . . # . . |
# . ### . # . # . ##|
# . . . . # . . . . |
### . # . ### . ####|
  . . # . . . . #   |
####### . ### . ####|
  . . # . # . . . . |
### . # . # . # . ##|
# . . . . . . # . . |
# . # . ### . ##### |
# o # . ### . # . . |
# . . . . . . . . ##|
""",
}


@cache
def layout_cells(number: int) -> np.ndarray[tuple[int, ...], np.dtype[np.str_]]:
    """The whole maze, 14 rows of 40 characters."""
    half = np.array([list(line[:-1]) for line in LAYOUTS[number].strip("\n").splitlines()])
    return np.hstack([half, half[:, ::-1]])


def paint_walls(walls: Bools) -> Bools:
    """Turn a grid of wall cells into a mask of the picture's pixels."""
    mask = np.zeros((210, 160), dtype=np.bool_)
    mask[MAZE_TOP - 1 : MAZE_BOTTOM + 2] = True
    mask[MAZE_TOP:MAZE_BOTTOM] = walls.repeat(ROW_HEIGHT, axis=0).repeat(CELL_WIDTH, axis=1)
    mask[PEN.top : PEN.top + PEN.height, PEN.left : PEN.left + PEN.width] = False
    return mask


def wall_mask(number: int) -> Bools:
    """Which pixels of the picture are wall."""
    return paint_walls(layout_cells(number) == "#")
