"""From cells of wall to a maze's graph."""

from functools import lru_cache

import networkx as nx
import numpy as np

from mspacbot.core.arrays import Bools, Box
from mspacbot.core.joystick import Direction
from mspacbot.core.maze import Link, Maze
from mspacbot.editions.atari import lattice
from mspacbot.editions.atari.lattice import COLUMN_X, COLUMNS, ROW_HEIGHT, ROW_Y, ROWS, WIDTH
from mspacbot.editions.atari.layouts import CELL_WIDTH, LAYOUTS, MAZE_TOP, PEN, layout_cells

CELLS = WIDTH // CELL_WIDTH
CELL_OF_COLUMN = [(x - lattice.X_OFFSET) // CELL_WIDTH for x in COLUMN_X]
POWER_PILL_RISE = 1.5
FEWEST_NODES = 100
"""The four mazes have about 200; noise leaves far fewer connected."""


@lru_cache(maxsize=32)
def maze_from_cells(cells: bytes) -> Maze | None:
    """The corridors that she can reach from her starting place, if they make a maze."""
    walls = np.frombuffer(cells, dtype=np.bool_).reshape(ROWS, CELLS)
    grid = _open_grid(walls)
    start = (ROW_Y.index(lattice.START_Y), COLUMN_X.index(lattice.START_X))
    places = sorted(nx.node_connected_component(grid, start)) if start in grid else []
    if len(places) < FEWEST_NODES or min(grid.degree[place] for place in places) < 2:
        return None
    node = {place: index for index, place in enumerate(places)}
    links = [
        Link(node[a], node[b], Direction.RIGHT if a[0] == b[0] else Direction.DOWN)
        for a in places
        for b in ((a[0], (a[1] + 1) % COLUMNS), (a[0] + 1, a[1]))
        if grid.has_edge(a, b)
    ]
    centres = [lattice.to_screen(COLUMN_X[column], ROW_Y[row]) for row, column in places]
    number = next((n for n in LAYOUTS if np.array_equal(layout_cells(n) == "#", walls)), None)
    maze = Maze(centres, links, WIDTH, _pen(walls), number, POWER_PILL_RISE)
    return Maze.from_plain(maze.to_plain())


def _open_grid(walls: Bools) -> "nx.Graph[tuple[int, int]]":
    grid: nx.Graph[tuple[int, int]] = nx.Graph()
    for row in range(ROWS):
        for column, cell in enumerate(CELL_OF_COLUMN):
            right = (column + 1) % COLUMNS
            reach = (CELL_OF_COLUMN[right] - cell) % CELLS + 1
            if not walls[row].take(range(cell, cell + reach), mode="wrap").any():
                grid.add_edge((row, column), (row, right))
            if row + 1 < ROWS and not walls[row : row + 2, cell].any():
                grid.add_edge((row, column), (row + 1, column))
    return grid


def _pen(walls: Bools) -> Box | None:
    """The closed room in the middle, from its side wall to that wall's twin."""
    middle = walls[(PEN.top + PEN.height // 2 - MAZE_TOP) // ROW_HEIGHT, : CELLS // 2]
    if middle[-1] or not middle.any():
        return None
    left = (int(np.flatnonzero(middle)[-1]) + 1) * CELL_WIDTH
    return Box(left, PEN.top, WIDTH - 2 * left, PEN.height)
