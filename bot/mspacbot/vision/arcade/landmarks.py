"""What every maze on this grid has: a wall above, a wall below, the pen, and symmetry."""

import cv2
import numpy as np

from mspacbot.core.arrays import Floats, Ints, Picture
from mspacbot.core.compiled import kernel
from mspacbot.editions.arcade.lattice import COLUMNS, MAZE_ROWS, ROWS, TILE
from mspacbot.editions.arcade.palette import BRIGHTNESS, HUE_GAPS, Ink

_LEVELS = np.rint(255 * BRIGHTNESS).astype(np.uint8)
_IS_LIT = (BRIGHTNESS > 0.25).astype(np.float64)
_IS_DRAWN = (BRIGHTNESS > 0).astype(np.float64)

# Strips are left, top, width and height.
_WALLS = np.array(
    [
        (16, 23, 192, 6),  # Above the maze,
        (16, 267, 192, 6),  # below it,
        (90, 150, 44, 7),  # and on three sides of the pen.
        (83, 130, 6, 20),
        (136, 130, 6, 20),
    ]
)
_BESIDE_WALLS = np.array([(16, 31, 192, 1), (16, 264, 192, 1), (76, 158, 72, 1)])
_ROUND_THE_PEN = np.array([(76, 110, 72, 1), (76, 158, 72, 1), (70, 112, 1, 56), (153, 112, 1, 56)])
_BEYOND = np.array([(76, 101, 72, 8), (76, 171, 72, 8), (61, 112, 8, 56), (155, 112, 8, 56)])
_LEAST_LIT, _MOST_LIT = 0.9, 0.7
"""Shares of a strip's length. Sprites and spurs of wall cross those beside the walls."""
_EDGES = np.array(
    [(16, y, 192, 1) for y in (22, 23, 271, 272)] + [(x, 130, 1, 20) for x in (84, 85, 139, 140)]
)
_UNLIKE_LEVELS, _MOST_UNLIKE_TILES = 110, 44
"""Six sprites may make about so many tiles unlike their twins."""
BELOW_THE_PEN = np.s_[158:170, 76:148:2]
_BLUR_PIXELS = 2
_ABOVE, _BELOW = 24 - _BLUR_PIXELS, 272 + _BLUR_PIXELS
_PANEL_ROWS = np.array([(0, y, COLUMNS * TILE, 1) for y in (*range(_ABOVE), *range(_BELOW, 288))])
_MOST_PANEL_SHARE = 0.8
"""Of a row. Five spare lives and seven fruits cover about two thirds."""


def shows_a_maze(picture: Picture) -> bool:
    has_walls = _along(picture, _WALLS, _IS_LIT).min() >= _LEAST_LIT
    return bool(has_walls and _along(picture, _BESIDE_WALLS, _IS_LIT).max() <= _MOST_LIT)


def shows_a_pen(picture: Picture) -> bool:
    """With a corridor round it, and walls beyond that."""
    has_walls = _along(picture, _WALLS[2:], _IS_LIT).min() >= _LEAST_LIT
    has_corridor = _along(picture, _ROUND_THE_PEN, _IS_LIT).max() <= _MOST_LIT
    return bool(has_walls and has_corridor and _along(picture, _BEYOND, _IS_LIT).min() > 0.25)


def edge_levels(picture: Picture) -> Floats:
    """The brightness on each side of a few walls' edges: it changes if the maze moves a pixel."""
    return _along(picture, _EDGES, BRIGHTNESS)


def is_mirrored(picture: Picture) -> bool:
    """Every maze is, unless something lies over it."""
    levels = cv2.LUT(picture[::2], _LEVELS)  # Half the rows tell as much.
    tiles = cv2.resize(levels, (COLUMNS, ROWS), interpolation=cv2.INTER_AREA)
    gaps = cv2.absdiff(tiles, cv2.flip(tiles, 1))[MAZE_ROWS]
    return bool(np.count_nonzero(gaps > _UNLIKE_LEVELS) <= _MOST_UNLIKE_TILES)


def rows_of_game(picture: Picture) -> slice:
    """Above and below the maze, the game goes on for as long as its background does."""
    is_foreign = (_along(picture, _PANEL_ROWS, _IS_DRAWN) > _MOST_PANEL_SHARE).tobytes()
    above, below = is_foreign.rfind(1, 0, _ABOVE), is_foreign.find(1, _ABOVE)
    top = 0 if above < 0 else above + 1 + _BLUR_PIXELS
    return slice(top, len(picture) if below < 0 else _BELOW + below - _ABOVE - _BLUR_PIXELS)


def has_blue_lines(picture: Picture) -> bool:
    """As Pac-Man's walls are: blue lines and nothing else."""
    left, top, width, height = _WALLS[0]
    wall = picture[top : top + height, left : left + width]
    colours = wall[wall != Ink.BLACK]
    return bool(len(colours) > width and HUE_GAPS[Ink.BLUE].take(colours).max() < 90)


@kernel
def _along(picture: Picture, strips: Ints, values: Floats) -> Floats:
    """For each strip, the mean along it of the highest value across it."""
    means = np.zeros(len(strips))
    for index in range(len(strips)):
        left, top, width, height = strips[index]
        for step in range(max(width, height)):
            highest = 0.0
            for side in range(min(width, height)):
                x, y = (step, side) if width > height else (side, step)
                highest = max(highest, values[picture[top + y, left + x]])
            means[index] += highest
        means[index] /= max(width, height)
    return means
