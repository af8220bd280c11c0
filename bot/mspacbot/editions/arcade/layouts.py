"""Boards made from tiles or from text, and the machine's four numbered mazes."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mspacbot.core.arrays import Bools
from mspacbot.core.errors import InputError
from mspacbot.core.maze import Maze
from mspacbot.editions.arcade.building import build_maze
from mspacbot.editions.arcade.lattice import COLUMNS, MAZE_ROWS, ROWS, on_nodes

MAZES = 4
_MARKS = PILL, POWER_PILL, BARE_FLOOR, WALL, PEN_FLOOR, DOOR = ".o+#=-"

# The left half of each of the machine's mazes. The pen counts as wall.
_HALVES = """
##############  ##############  ##############  ##############
#......##.....  +++++++##.....  #.........##..  #.............
#o####.##.####  ######+##.####  #.#######.##.#  #.##.####.####
#.####.##.####  ######+##.####  #o#######.##.#  #o##.####.####
#.............  #o...........#  #.##.........#  #.##.####.##..
###.##.#####.#  #.#######.##.#  #.##.##.####.#  #.##......##.#
###.##.#####.#  #.#######.##.#  #....##.####.#  #.####.##.##.#
###.##.#####.#  #.##......##.#  ####.##.####.#  #.####.##.##.#
+++.##.......#  #.##.####+##..  ####.##.......  #......##....#
###.#####+####  #.##.####+####  +....####+####  ###.########+#
###.#####+####  #......##+####  #.##+####+####  ###.########+#
###.++++++++++  ######.##+++++  #.##++++++++++  ###....##+++++
###.#####+####  ######.##+####  #.####+##+####  ###+##.##+####
###.#####+####  #......##+####  #.####+##+####  ++++##.##+####
###.##++++####  #.####.##+####  #.+++++##+####  ######.+++####
###.##+##+####  #.####.+++####  #.##+####+####  ######.##+####
###.##+##+####  #...##.##+####  #.##+####+####  ++++##.##+####
+++.+++##+++++  ###.##.##+++++  #.##++++++++++  ###+##.##+++++
###.########+#  ###.##.####+##  #.####+#####+#  ###....#####+#
###.########+#  ###.##.####+##  #.####+#####+#  ###.##.#####+#
###.......+++#  ###.........##  #......##....#  ###.##....+++#
###.#####.####  ###.#######.##  ###.##.##.####  ###.#####.##+#
###.#####.####  ###.#######.##  ###.##.##.####  ###.#####.##+#
#............+  +++....##...++  #o..##.......+  #.........##++
#.####.#####.#  ###.##.##.####  #.####.#####.#  #.####.##.####
#.####.#####.#  ###.##.##.####  #.####.#####.#  #.####.##.####
#.####.##....#  #o..##.......#  #......##....#  #.##...##.....
#o####.##.####  #.####.#####.#  #.####.##.####  #o##.#######.#
#.####.##.####  #.####.#####.#  #.####.##.####  #.##.#######.#
#.............  #.............  #......##.....  #............#
##############  ##############  ##############  ##############
"""
_MACHINES_PEN = np.pad(np.ones((3, 6), dtype=np.bool_), ((13, 15), (11, 11)))


class Board(NamedTuple):
    """A maze as a level begins. The pills have a flag for each node, as in a `Reading`."""

    maze: Maze
    pills: Bools
    power_pills: Bools


@cache
def layout_cells(number: int) -> NDArray[np.str_]:
    """The marks of one of the machine's mazes, by row and column of the whole picture."""
    halves = [line.split()[number - 1] for line in _HALVES.strip().splitlines()]
    cells = np.full((ROWS, COLUMNS), WALL)
    cells[MAZE_ROWS] = [list(half + half[::-1]) for half in halves]
    return cells


@cache
def known_maze(number: int) -> Maze:
    return build_maze(layout_cells(number)[MAZE_ROWS] != WALL, _MACHINES_PEN, None, number)


@cache
def known_board(number: int) -> Board:
    return _with_pills(known_maze(number), layout_cells(number))


def maze_from_tiles(floor: Bools, pen: Bools | None = None, door: Bools | None = None) -> Maze:
    """Each array has a flag for each tile of the board, by row and column, outer walls included.

    `floor` is where she can walk; what is cut off from most of it is left out. Floor at both ends
    of a row or column is a tunnel. `pen` is the pen's inside, and with no `door` ghosts leave it
    upward. The maze has a number if its floor is one of the machine's in every tile.
    """
    number = number_of(floor)
    return known_maze(number) if number else build_maze(floor, pen, door, None)


def number_of(floor: Bools) -> int | None:
    numbers = range(1, MAZES + 1)
    return next(
        (n for n in numbers if np.array_equal(floor, layout_cells(n)[MAZE_ROWS] != WALL)), None
    )


def board_from_text(text: str) -> Board:
    """`#` is wall, `.` a pill, `o` a power pill, `+` bare floor, `=` the pen and `-` its door."""
    lines = text.split()
    if len(set(map(len, lines))) != 1 or not set("".join(lines)) <= set(_MARKS):
        raise InputError(f"Draw a board as lines of equal length, with only the marks {_MARKS}")
    cells = np.array([list(line) for line in lines])
    floor = np.isin(cells, (PILL, POWER_PILL, BARE_FLOOR))
    return _with_pills(maze_from_tiles(floor, cells == PEN_FLOOR, cells == DOOR), cells)


def _with_pills(maze: Maze, cells: NDArray[np.str_]) -> Board:
    return Board(maze, on_nodes(maze, cells == PILL), on_nodes(maze, cells == POWER_PILL))


def maze_of(floor: Bools) -> Maze:
    """The maze with the machine's pen and this floor, which covers the machine's whole picture."""
    return maze_from_tiles(floor[MAZE_ROWS], _MACHINES_PEN)


def maze_of_level(level: int) -> int:
    """Maze 1 on levels 1 and 2, maze 2 on 3 to 5, then mazes 3 and 4 in turn, four levels each."""
    return 1 if level <= 2 else 2 if level <= 5 else 3 + (level - 6) // 4 % 2
