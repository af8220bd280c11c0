"""Rebuild the maze from the walls in a picture."""

import numpy as np

from mspacbot.core.arrays import Bools, Picture
from mspacbot.core.compiled import inline_kernel, inner_kernel
from mspacbot.editions.atari.lattice import ROW_HEIGHT, ROWS, WIDTH
from mspacbot.editions.atari.layouts import CELL_WIDTH, MAZE_TOP, PEN
from mspacbot.editions.atari.mazes import CELLS
from mspacbot.editions.atari.palette import WALL_INKS, Ink

FLOOR, BLACK = int(Ink.FLOOR), int(Ink.BLACK)
_WALL_INKS = {int(ink): ink for ink in WALL_INKS}
_PEN_WALL_TOPS = (MAZE_TOP + 5 * ROW_HEIGHT, MAZE_TOP + 7 * ROW_HEIGHT)


def read_walls(picture: Picture) -> tuple[Ink | None, bytes]:
    """The walls' ink, and a byte for each cell that is 1 for a wall."""
    walls = np.zeros((ROWS, CELLS), dtype=np.bool_)
    return _WALL_INKS.get(_find_walls(picture, walls)), walls.tobytes()


@inner_kernel
def _top_wall_ink(picture: Picture) -> int:
    """The ink of most of the line above the maze, or -1."""
    line = picture[MAZE_TOP - 1]
    for x in (WIDTH // 4, WIDTH // 2, 3 * WIDTH // 4):
        same = 0
        for ink in line:
            same += ink == line[x]
        if same > WIDTH * 0.7:
            return int(line[x])
    return -1


@inner_kernel
def _find_walls(picture: Picture, walls: Bools) -> int:
    """Walls are mirrored, so each cell is judged with its twin, and a sprite on one does no harm.

    Only a cell's first and last lines count: pills lie between, and the pen's walls fill one each.
    """
    ink = _top_wall_ink(picture)
    for row in range(ROWS):
        top = MAZE_TOP + row * ROW_HEIGHT
        for cell in range(CELLS // 2):
            # One twin alone proves nothing: it may be a pear, or a power pill, with a ghost on the
            # other. The pen's thin walls are the exception, since sprites do cover those.
            is_pen = PEN.left <= cell * CELL_WIDTH and top in _PEN_WALL_TOPS
            for y in (top, top + ROW_HEIGHT - 1):
                if _wall_votes(picture, ink, cell, y) > (-1 if is_pen else CELL_WIDTH):
                    walls[row, cell] = walls[row, CELLS - 1 - cell] = True
    return ink


@inline_kernel
def _wall_votes(picture: Picture, ink: int, cell: int, y: int) -> int:
    """Black counts as wall, so under Stella's comb on the left edge the twin decides."""
    votes = 0
    for left in (cell * CELL_WIDTH, WIDTH - (cell + 1) * CELL_WIDTH):
        for x in range(CELL_WIDTH):  # No branches, since it runs for every picture.
            pixel = picture[np.uintp(y), np.uintp(left + x)]
            votes += ((pixel == ink) | (pixel == BLACK)) - 2 * (pixel == FLOOR)
    return votes
