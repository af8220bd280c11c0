"""Read one picture, with no memory of earlier ones: its walls, then its sprites and pills."""

from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from mspacbot.core.arrays import Bools, Picture
from mspacbot.core.compiled import inline_kernel, inner_kernel, kernel, records
from mspacbot.core.maze import Maze
from mspacbot.editions.atari import lattice
from mspacbot.editions.atari.lattice import COLUMN_X, ROW_Y, ROWS, WIDTH
from mspacbot.editions.atari.layouts import CELL_WIDTH, MAZE_TOP, PEN, paint_walls
from mspacbot.editions.atari.mazes import CELLS, maze_from_cells
from mspacbot.editions.atari.palette import WALL_COLOURS
from mspacbot.vision.atari.read import sighting
from mspacbot.vision.atari.read.panel import Panel, read_panel
from mspacbot.vision.atari.read.sighting import SIGHTING, Sighting
from mspacbot.vision.atari.read.sprites import BLACK, FLOOR, all_shapes, find_sprites

_PEN_WALL_TOPS = (MAZE_TOP + 5 * lattice.ROW_HEIGHT, MAZE_TOP + 7 * lattice.ROW_HEIGHT)
PILL_WIDTH, PILL_HEIGHT = 4, 2
_LEFT = np.array(COLUMN_X) - lattice.X_OFFSET - PILL_WIDTH // 2
_TOP = np.array(ROW_Y) + lattice.Y_OFFSET - PILL_HEIGHT // 2
# A power pill's lines, counted from a plain pill's top. The right ones are a line higher.
POWER_PILL_FIRST_LINE, POWER_PILL_LINES = -5, 8


class Reading(NamedTuple):
    maze: Maze
    wall: int
    """The colour of the walls and the pills."""
    panel: Panel
    sightings: Any
    """What the maze holds, as an array of one `SIGHTING`."""


def read_picture(picture: Picture) -> Reading | None:
    """`None` if the picture shows no maze."""
    picture = np.ascontiguousarray(picture)
    walls = np.zeros((ROWS, CELLS), dtype=np.bool_)
    wall, cells = _find_walls(picture, walls), walls.tobytes()
    if wall not in WALL_COLOURS or (maze := maze_from_cells(cells)) is None:
        return None
    sightings = records(SIGHTING)
    _find_contents(picture, wall, *_masks(cells, maze), all_shapes(), sightings)
    return Reading(maze, wall, read_panel(picture), sightings)


@lru_cache(maxsize=8)
def _masks(cells: bytes, maze: Maze) -> tuple[Bools, Bools]:
    """Two masks: the pixels that may be wall or pill, and the cells that have nodes."""
    scenery = paint_walls(np.frombuffer(cells, dtype=np.bool_).reshape(ROWS, CELLS))
    for top, left in product(_TOP, _LEFT[list(lattice.PILL_COLUMNS)]):
        scenery[top : top + PILL_HEIGHT, left : left + PILL_WIDTH] = True
    for row, column in lattice.POWER_PILL_CELLS:
        top, left = _TOP[row] + POWER_PILL_FIRST_LINE, _LEFT[column]
        scenery[top : top + POWER_PILL_LINES, left : left + PILL_WIDTH] = True
    is_node = np.zeros((ROWS, lattice.COLUMNS), dtype=np.bool_)
    is_node[lattice.cells_of(maze)] = True
    return scenery, is_node


@kernel
def _find_contents(
    picture: Picture, wall: int, scenery: Bools, is_node: Bools, shapes: Any, sightings: Any
) -> None:
    seen, flags = sightings[0], picture[sighting.POOLED_PIXEL]
    if flags & sighting.POOLED:
        seen.is_pooled, seen.has_more_ghosts = True, flags & sighting.GHOSTS_LEFT_OUT != 0
        seen.parity = flags & (sighting.ON_EVEN_FRAME | sighting.ON_ODD_FRAME)
    find_sprites(picture, wall, scenery, shapes, seen)
    _find_pills(picture, wall, is_node, seen)


@inner_kernel
def _top_wall_colour(picture: Picture) -> int:
    """The colour of most of the line above the maze, or -1."""
    line = picture[MAZE_TOP - 1]
    for x in (WIDTH // 4, WIDTH // 2, 3 * WIDTH // 4):
        same = 0
        for colour in line:
            same += colour == line[x]
        if same > WIDTH * 0.7:
            return int(line[x])
    return -1


@inner_kernel
def _find_walls(picture: Picture, walls: Bools) -> int:
    """Fill `walls`, and return their colour.

    Walls are mirrored, so each cell is judged with its twin, and a sprite on one does no harm.
    Only a cell's first and last lines count: pills lie between, and the pen's walls fill one each.
    """
    colour = _top_wall_colour(picture)
    for row in range(ROWS):
        top = MAZE_TOP + row * lattice.ROW_HEIGHT
        for cell in range(CELLS // 2):
            # One twin alone proves nothing: it may be a pear, or a power pill, with a ghost on the
            # other. The pen's thin walls are the exception, since sprites do cover those.
            is_pen = PEN.left <= cell * CELL_WIDTH and top in _PEN_WALL_TOPS
            for y in (top, top + lattice.ROW_HEIGHT - 1):
                if _wall_votes(picture, colour, cell, y) > (-1 if is_pen else CELL_WIDTH):
                    walls[row, cell] = walls[row, CELLS - 1 - cell] = True
    return colour


@inline_kernel
def _wall_votes(picture: Picture, colour: int, cell: int, y: int) -> int:
    """Wall pixels less twice the floor's, in a cell and its twin. Black counts as wall, so that
    under Stella's comb on the left edge the twin decides."""
    votes = 0
    for left in (cell * CELL_WIDTH, WIDTH - (cell + 1) * CELL_WIDTH):
        for x in range(CELL_WIDTH):  # No branches, since it runs for every picture.
            pixel = picture[np.uintp(y), np.uintp(left + x)]
            votes += ((pixel == colour) | (pixel == BLACK)) - 2 * (pixel == FLOOR)
    return votes


@inner_kernel
def _find_pills(picture: Picture, wall: int, is_node: Bools, seen: Sighting) -> None:
    """Call after `find_sprites`: a pear can look like a pill."""
    for row in range(ROWS):
        present = absent = 0
        for column in lattice.PILL_COLUMNS:
            if is_node[row, column] and not _under_fruit(seen, row, column):
                votes = _pill_votes(picture, wall, _LEFT[column], _TOP[row], PILL_HEIGHT)
                present |= (votes >= 3) << column
                absent |= (votes <= -3) << column
        seen.pills[row], seen.no_pills[row] = present, absent
    for index, (row, column) in enumerate(lattice.POWER_PILL_CELLS):
        seen.pills[row] &= ~(1 << column)
        if is_node[row, column] and not _under_fruit(seen, row, column):
            top = _TOP[row] + POWER_PILL_FIRST_LINE + 1
            votes = _pill_votes(picture, wall, _LEFT[column], top, POWER_PILL_LINES - 2)
            seen.power_pills |= (votes >= 6) << index
            seen.no_power_pills |= (votes <= -6) << index


@inner_kernel
def _under_fruit(seen: Sighting, row: int, column: int) -> bool:
    is_beside = seen.fruit_x != 0 and abs(seen.fruit_x - COLUMN_X[column]) < 6
    return bool(is_beside and abs(seen.fruit_y - ROW_Y[row]) < 10)


@inner_kernel
def _pill_votes(picture: Picture, wall: int, left: int, top: int, lines: int) -> int:
    """The number of pixels in the wall's colour, minus the number in the floor's."""
    votes = 0
    for y in range(top, top + lines):
        for x in range(left, left + PILL_WIDTH):
            votes += int(picture[y, x] == wall) - int(picture[y, x] == FLOOR)
    return votes
