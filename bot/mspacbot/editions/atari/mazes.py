"""From cells of wall to a maze's graph."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product

import numpy as np

from mspacbot.core.arrays import Bools, Box
from mspacbot.core.joystick import Direction
from mspacbot.core.maze import NO_NODE, Link, Maze
from mspacbot.core.paths import distances_from
from mspacbot.editions.atari import lattice
from mspacbot.editions.atari.lattice import COLUMN_X, COLUMNS, ROW_HEIGHT, ROW_Y, ROWS, WIDTH
from mspacbot.editions.atari.layouts import CELL_WIDTH, LAYOUTS, MAZE_TOP, PEN, layout_cells

CELLS = WIDTH // CELL_WIDTH
CELL_OF_COLUMN = [(x - lattice.X_OFFSET) // CELL_WIDTH for x in COLUMN_X]
POWER_PILL_RISE = 1.5
FEWEST_NODES = 100
"""A graph with fewer nodes is no maze. The four mazes have about 200; noise connects far fewer."""
_CENTRES = [lattice.to_screen(x, y) for y in ROW_Y for x in COLUMN_X]


@lru_cache(maxsize=32)
def maze_from_cells(cells: bytes) -> Maze | None:
    """The corridors that she can reach from her starting place, if they make a maze."""
    walls = np.frombuffer(cells, dtype=np.bool_).reshape(ROWS, CELLS)
    grid = Maze(_CENTRES, _open_links(walls), WIDTH)
    start = _CENTRES.index(lattice.to_screen(lattice.START_X, lattice.START_Y))
    places = np.flatnonzero(distances_from(grid.neighbours, grid.link_pixels, start) < np.inf)
    if len(places) < FEWEST_NODES or (grid.neighbours[places] != NO_NODE).sum(axis=1).min() < 2:
        return None
    node = {place: index for index, place in enumerate(places.tolist())}
    links = [Link(node[a], node[b], way) for a, b, way in grid.links if a in node]
    centres = [_CENTRES[place] for place in node]
    number = next((n for n in LAYOUTS if np.array_equal(layout_cells(n) == "#", walls)), None)
    maze = Maze(centres, links, WIDTH, _pen(walls), number, POWER_PILL_RISE)
    return Maze.from_plain(maze.to_plain())


def _open_links(walls: Bools) -> Iterator[Link]:
    """The links that no wall blocks, between places that are numbered as in `_CENTRES`."""
    for place, (row, column) in enumerate(product(range(ROWS), range(COLUMNS))):
        cell, right = CELL_OF_COLUMN[column], (column + 1) % COLUMNS
        reach = (CELL_OF_COLUMN[right] - cell) % CELLS + 1
        if not walls[row].take(range(cell, cell + reach), mode="wrap").any():
            yield Link(place, row * COLUMNS + right, Direction.RIGHT)
        if row + 1 < ROWS and not walls[row : row + 2, cell].any():
            yield Link(place, place + COLUMNS, Direction.DOWN)


def _pen(walls: Bools) -> Box | None:
    """The closed room in the middle of the maze, between its two side walls, if there is one."""
    middle = walls[(PEN.top + PEN.height // 2 - MAZE_TOP) // ROW_HEIGHT, : CELLS // 2]
    if middle[-1] or not middle.any():
        return None
    left = (int(np.flatnonzero(middle)[-1]) + 1) * CELL_WIDTH
    return Box(left, PEN.top, WIDTH - 2 * left, PEN.height)
