"""Read which pills and power pills a picture shows."""

import numpy as np

from mspacbot.core.arrays import Bools, Picture
from mspacbot.core.compiled import inner_kernel
from mspacbot.editions.atari.lattice import (
    COLUMN_X,
    PILL_COLUMNS,
    POWER_PILL_CELLS,
    ROW_Y,
    ROWS,
    X_OFFSET,
    Y_OFFSET,
)
from mspacbot.editions.atari.layouts import paint_walls
from mspacbot.editions.atari.palette import Ink
from mspacbot.vision.atari.read.sighting import Sighting

FLOOR = int(Ink.FLOOR)
PILL_WIDTH, PILL_HEIGHT = 4, 2
_LEFT = np.array(COLUMN_X) - X_OFFSET - PILL_WIDTH // 2
_TOP = np.array(ROW_Y) + Y_OFFSET - PILL_HEIGHT // 2
# Lines of a power pill, from a pill's top. Those on the left and the right differ by one.
POWER_PILL_FIRST_LINE, POWER_PILL_LINES = -5, 8


def scenery_mask(walls: Bools) -> Bools:
    """Every pixel that can have the wall's ink without being a sprite."""
    mask = paint_walls(walls)
    for top in _TOP:
        for left in _LEFT[list(PILL_COLUMNS)]:
            mask[top : top + PILL_HEIGHT, left : left + PILL_WIDTH] = True
    for row, column in POWER_PILL_CELLS:
        top, left = _TOP[row] + POWER_PILL_FIRST_LINE, _LEFT[column]
        mask[top : top + POWER_PILL_LINES, left : left + PILL_WIDTH] = True
    return mask


@inner_kernel
def find_pills(picture: Picture, wall: int, is_node: Bools, seen: Sighting) -> None:
    """Call after `find_sprites`: a pear can look like a pill."""
    for row in range(ROWS):
        present = absent = 0
        for column in PILL_COLUMNS:
            if is_node[row, column] and not _under_fruit(seen, row, column):
                votes = _votes(picture, wall, _LEFT[column], _TOP[row], PILL_HEIGHT)
                present |= (votes >= 3) << column
                absent |= (votes <= -3) << column
        seen.pills[row], seen.no_pills[row] = present, absent
    seen.power_pills = seen.no_power_pills = 0
    for index, (row, column) in enumerate(POWER_PILL_CELLS):
        seen.pills[row] &= ~(1 << column)
        if is_node[row, column] and not _under_fruit(seen, row, column):
            top = _TOP[row] + POWER_PILL_FIRST_LINE + 1
            votes = _votes(picture, wall, _LEFT[column], top, POWER_PILL_LINES - 2)
            seen.power_pills |= (votes >= 6) << index
            seen.no_power_pills |= (votes <= -6) << index


@inner_kernel
def _under_fruit(seen: Sighting, row: int, column: int) -> bool:
    is_beside = seen.fruit_x != 0 and abs(seen.fruit_x - COLUMN_X[column]) < 6
    return bool(is_beside and abs(seen.fruit_y - ROW_Y[row]) < 10)


@inner_kernel
def _votes(picture: Picture, wall: int, left: int, top: int, lines: int) -> int:
    """Pixels of the wall's ink, less pixels of floor."""
    votes = 0
    for y in range(top, top + lines):
        for x in range(left, left + PILL_WIDTH):
            votes += int(picture[y, x] == wall) - int(picture[y, x] == FLOOR)
    return votes
