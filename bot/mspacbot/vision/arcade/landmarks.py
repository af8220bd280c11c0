"""What every maze on this grid has: a wall above, a wall below, the pen, and symmetry."""

import numpy as np

from mspacbot.core.arrays import Floats, Ints, Picture
from mspacbot.core.compiled import inner_kernel, kernel
from mspacbot.editions.arcade.lattice import COLUMNS, MAZE_ROWS, TILE
from mspacbot.editions.arcade.palette import BRIGHTNESS, HUE_GAPS, Ink

_LEVELS = np.rint(255 * BRIGHTNESS).astype(np.uint8)
_IS_LIT = (BRIGHTNESS > 0.25).astype(np.float64)
_IS_DRAWN = BRIGHTNESS > 0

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
_FIRST_ROW, _END_ROW = MAZE_ROWS.start, MAZE_ROWS.stop
BELOW_THE_PEN = np.s_[158:170, 76:148:2]
_BLUR_PIXELS = 2
_ABOVE, _BELOW = 24 - _BLUR_PIXELS, 272 + _BLUR_PIXELS
_MOST_PANEL_SHARE = 0.8
"""Of a row. Five spare lives and seven fruits cover about two thirds."""


@kernel
def shows_a_maze(picture: Picture) -> bool:
    has_walls = min(_along(picture, _WALLS, _IS_LIT)) >= _LEAST_LIT
    return bool(has_walls and max(_along(picture, _BESIDE_WALLS, _IS_LIT)) <= _MOST_LIT)


def shows_a_pen(picture: Picture) -> bool:
    """With a corridor round it, and walls beyond that."""
    has_walls = _along(picture, _WALLS[2:], _IS_LIT).min() >= _LEAST_LIT
    has_corridor = _along(picture, _ROUND_THE_PEN, _IS_LIT).max() <= _MOST_LIT
    return bool(has_walls and has_corridor and _along(picture, _BEYOND, _IS_LIT).min() > 0.25)


def edge_levels(picture: Picture) -> Floats:
    """The brightness on each side of a few walls' edges: it changes if the maze moves a pixel."""
    return _along(picture, _EDGES, BRIGHTNESS)


@kernel
def edge_change(picture: Picture, before: Floats) -> float:
    """The most by which any of `edge_levels` has changed."""
    levels, most = _along(picture, _EDGES, BRIGHTNESS), 0.0
    for index in range(len(levels)):
        most = max(most, abs(levels[index] - before[index]))
    return most


@inner_kernel
def is_mirrored(picture: Picture) -> bool:
    """Every maze is, unless something lies over it."""
    unlike = 0
    for row in range(_FIRST_ROW, _END_ROW):
        for column in range(COLUMNS // 2):
            gap = _level_of(picture, row, column) - _level_of(picture, row, COLUMNS - 1 - column)
            unlike += 2 * (abs(gap) > _UNLIKE_LEVELS)
    return unlike <= _MOST_UNLIKE_TILES


@inner_kernel
def _level_of(picture: Picture, row: int, column: int) -> int:
    total, top, left = 0, np.uintp(row * TILE), np.uintp(column * TILE)
    for y in range(TILE // 2):  # Half the rows tell as much.
        for x in range(TILE):
            total += _LEVELS[picture[top + np.uintp(2 * y), left + np.uintp(x)]]
    return round(total / (TILE * TILE // 2))


def rows_of_game(picture: Picture) -> slice:
    """Above and below the maze, the game goes on for as long as its background does."""
    return slice(*_ends_of_game(picture))


@inner_kernel
def _ends_of_game(picture: Picture) -> tuple[int, int]:
    top = 0
    for y in range(_ABOVE):
        if _is_foreign(picture, y):
            top = y + 1 + _BLUR_PIXELS
    for y in range(_BELOW, len(picture)):
        if _is_foreign(picture, y):
            return top, y - _BLUR_PIXELS
    return top, len(picture)


@inner_kernel
def _is_foreign(picture: Picture, y: int) -> bool:
    drawn = 0
    for colour in picture[y]:
        drawn += _IS_DRAWN[colour]
    return bool(drawn > _MOST_PANEL_SHARE * picture.shape[1])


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
        length, breadth, total = max(width, height), min(width, height), 0.0
        for step in range(length):
            highest = 0.0
            for side in range(breadth):
                x, y = (step, side) if width > height else (side, step)
                highest = max(highest, values[picture[np.uintp(top + y), np.uintp(left + x)]])
            total += highest
        means[index] = total / length
    return means
