"""The four mazes. The reader rebuilds a maze from pixels, and only numbers it by these."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from mspacbot.core.arrays import Bools
from mspacbot.core.maze import Maze
from mspacbot.editions.arcade.lattice import COLUMNS, MAZE_ROWS, ROWS, build_maze

MAZES = 4
PILL, POWER_PILL, BARE_FLOOR, WALL = ".o+#"

# The left half of each. The pen counts as wall.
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


@cache
def layout_cells(number: int) -> NDArray[np.str_]:
    """By row and column of the whole picture."""
    halves = [line.split()[number - 1] for line in _HALVES.strip().splitlines()]
    cells = np.full((ROWS, COLUMNS), WALL)
    cells[MAZE_ROWS] = [list(half + half[::-1]) for half in halves]
    return cells


@cache
def known_maze(number: int) -> Maze:
    return build_maze(layout_cells(number) != WALL, number)


def maze_of(floor: Bools) -> Maze:
    """The maze with this floor, by row and column. It has a number only if every tile agrees."""
    for number in range(1, MAZES + 1):
        if np.array_equal(floor, layout_cells(number) != WALL):
            return known_maze(number)
    return build_maze(floor, None)


def maze_of_level(level: int) -> int:
    """Levels 1 and 2; 3 to 5; then mazes 3 and 4 in turn, for four levels each."""
    return 1 if level <= 2 else 2 if level <= 5 else 3 + (level - 6) // 4 % 2
