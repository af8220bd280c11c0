"""Rebuild the maze from the walls in a picture."""

from functools import lru_cache

import networkx as nx
import numpy as np

from mspacbot.core.arrays import Bools, Box, Picture
from mspacbot.core.compiled import inline_kernel, kernel
from mspacbot.core.joystick import Direction
from mspacbot.core.maze import Link, Maze
from mspacbot.editions.atari import lattice
from mspacbot.editions.atari.lattice import COLUMN_X, COLUMNS, ROW_HEIGHT, ROW_Y, ROWS, WIDTH
from mspacbot.editions.atari.layouts import CELL_WIDTH, LAYOUTS, MAZE_TOP, PEN, layout_cells
from mspacbot.editions.atari.palette import WALL_INKS, Ink

CELLS = WIDTH // CELL_WIDTH
FLOOR, BLACK = int(Ink.FLOOR), int(Ink.BLACK)
POWER_PILL_RISE = 1.5
FEWEST_NODES = 100
"""The four mazes have about 200; noise leaves far fewer connected."""
_WALL_INKS = {int(ink): ink for ink in WALL_INKS}
_CELL_OF_COLUMN = [(x - lattice.X_OFFSET) // CELL_WIDTH for x in COLUMN_X]

_PEN_WALL_TOPS = (MAZE_TOP + 5 * ROW_HEIGHT, MAZE_TOP + 7 * ROW_HEIGHT)


def wall_ink(picture: Picture) -> Ink | None:
    return _WALL_INKS.get(_top_wall_ink(picture))


def read_maze(picture: Picture) -> Maze | None:
    ink = wall_ink(picture)
    return None if ink is None else maze_from_cells(wall_cells(picture, int(ink)).tobytes())


@kernel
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


@kernel
def wall_cells(picture: Picture, ink: int) -> Bools:
    """Walls are mirrored, so each cell is judged with its twin, and a sprite on one does no harm.

    Only a cell's first and last lines count: pills lie between, and the pen's walls fill one each.
    """
    walls = np.zeros((ROWS, CELLS), dtype=np.bool_)
    for row in range(ROWS):
        top = MAZE_TOP + row * ROW_HEIGHT
        for cell in range(CELLS // 2):
            # One twin alone proves nothing: it may be a pear, or a power pill, with a ghost on the
            # other. The pen's thin walls are the exception, since sprites do cover those.
            is_pen = PEN.left <= cell * CELL_WIDTH and top in _PEN_WALL_TOPS
            for y in (top, top + ROW_HEIGHT - 1):
                if _wall_votes(picture, ink, cell, y) > (-1 if is_pen else CELL_WIDTH):
                    walls[row, cell] = walls[row, CELLS - 1 - cell] = True
    return walls


@inline_kernel
def _wall_votes(picture: Picture, ink: int, cell: int, y: int) -> int:
    """Stella's black comb on the left edge goes with the twin."""
    votes = 0
    for x in range(cell * CELL_WIDTH, (cell + 1) * CELL_WIDTH):
        for pixel in (picture[y, x], picture[y, WIDTH - 1 - x]):
            votes += 1 if pixel in (ink, BLACK) else -2 if pixel == FLOOR else 0
    return votes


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
        for column, cell in enumerate(_CELL_OF_COLUMN):
            right = (column + 1) % COLUMNS
            reach = (_CELL_OF_COLUMN[right] - cell) % CELLS + 1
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
