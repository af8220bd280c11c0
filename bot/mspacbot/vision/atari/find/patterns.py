"""What the game is recognised by, in any colours: a maze's walls, or the title's lettering."""

from functools import cache, cached_property

import cv2
import numpy as np

from mspacbot.core.arrays import Bools, Box, Ints, Picture
from mspacbot.editions.atari import lattice
from mspacbot.editions.atari.edition import ATARI
from mspacbot.editions.atari.lattice import COLUMN_X, ROW_Y
from mspacbot.editions.atari.layouts import LAYOUTS, MAZE_BOTTOM, MAZE_TOP, PEN, wall_mask
from mspacbot.editions.atari.palette import Colour

WHOLE = Box(0, 0, ATARI.width, ATARI.height)
MAZE = Box(0, MAZE_TOP - 1, ATARI.width, MAZE_BOTTOM - MAZE_TOP + 3)
FLOOR = Box(0, MAZE_TOP, ATARI.width, MAZE_BOTTOM - MAZE_TOP)
DRAWN = Box(0, MAZE.top, ATARI.width, 193)
"""The maze and the panel below it. The rest of the picture is always black."""
PANEL = Box(0, MAZE.top + MAZE.height, ATARI.width, DRAWN.height - MAZE.height)
COMB_WIDTH = 8
"""The width of the black comb: real consoles, Stella and MAME blank the start of some lines."""
BANNER = Box(48, 183, 64, 11)

COPYRIGHT_AT = Box(55, 187, 48, 7)
_COPYRIGHT = """
 #####      #  ##   #  ##      #   #          #
##   ##    ##  # # # # # #    # #  #
# ### #     #  # # # #   #    # # ### ##  ### #
# ##  #     #  ###  #  ##     ###  #    # #   #
# ### #     #    # # # #      # #  #  ### #   #
##   ##     #    # # # #      # #  # ## # #   #
 #####     ### ##   #  ###    # #  ## #####   ##
"""
_LOGO_AT = Box(55, 186, 48, 8)
_LOGO = """
#   #        ###    #     ###  #   #   #   #   #
## ##        ####  ###   ##### ## ##  ###  ##  #
#####  ###   ## #  ###  ####   #####  ###  ### #
##### ####   ####  ###  ##     #####  ###  #####
##### ###    ###  ## ## ##     ##### ## ## #####
#####  ###   ##   ##### ####   ##### ##### #####
##### #### # ##   #####  ##### ##### ##### #####
##### ###  # ##   #####   ###  ##### ##### #####
"""


class Pattern:
    """Within the mask `known`, pixels have one colour where `lit` and another elsewhere."""

    def __init__(self, maze: int | None, lit: Bools, known: Bools, anchors: list[Box]) -> None:
        self.maze = maze
        """The maze's number, or None on the title screen."""
        self.lit, self.known = lit, known
        self.anchors = anchors
        """Boxes that stand out as outlines. Finding any one of them places the whole pattern."""

    @cached_property
    def points(self) -> Ints:
        """Rows of x, y and lit, shuffled so that the first few cover the whole pattern."""
        return self._shuffled(self.known)

    @cached_property
    def inner_points(self) -> Ints:
        """The points that lie away from edges, so that blur leaves them alone."""
        return self._shuffled(self.known & self._is_inner)

    @cached_property
    def edge_points(self) -> Ints:
        """The points whose colour a shift of one pixel would change."""
        return self._shuffled(self.known & ~self._is_inner)

    @cached_property
    def _is_inner(self) -> Bools:
        outline = cv2.morphologyEx(self.lit.astype(np.uint8), cv2.MORPH_GRADIENT, np.ones((3, 3)))
        return np.asarray(outline == 0)

    def _shuffled(self, chosen: Bools) -> Ints:
        y, x = np.nonzero(chosen)
        order = np.random.default_rng(0).permutation(len(x))
        return np.stack([x, y, self.lit[y, x]], axis=1)[order]


def area(box: Box) -> tuple[slice, slice]:
    return slice(box.top, box.top + box.height), slice(box.left, box.left + box.width)


@cache
def pill_boxes(maze: int) -> tuple[Box, ...]:
    """Every place where the maze can show a pill or a power pill."""
    boxes = []
    for row, y in enumerate(ROW_Y):
        for column in lattice.PILL_COLUMNS:
            box = Box(COLUMN_X[column] - lattice.X_OFFSET - 2, y + lattice.Y_OFFSET - 1, 4, 2)
            if (row, column) in lattice.POWER_PILL_CELLS:
                box = Box(box.left, box.top - (5 if column else 4), 4, 7)
            boxes.append(box)
    walls = wall_mask(maze)
    return tuple(b for b in boxes if not walls[area(b)].any() and not PEN.contains(b.left, b.top))


@cache
def maze_patterns() -> tuple[Pattern, ...]:
    return tuple(_maze_pattern(maze) for maze in LAYOUTS)


@cache
def title_patterns() -> tuple[Pattern, Pattern]:
    """The copyright notice, and the logo on its banner."""
    round_c = COPYRIGHT_AT._replace(width=7)
    return (
        Pattern(None, _lettering(_COPYRIGHT, COPYRIGHT_AT), mask_of(BANNER), [round_c]),
        Pattern(None, _lettering(_LOGO, _LOGO_AT), mask_of(BANNER), [BANNER]),
    )


def _maze_pattern(maze: int) -> Pattern:
    walls, known = wall_mask(maze), mask_of(MAZE)
    known[:, :COMB_WIDTH] = False
    for box in pill_boxes(maze):
        known[area(box)] = False
    stats = cv2.connectedComponentsWithStats(walls.astype(np.uint8))[2][1:]
    islands = [Box(*map(int, box)) for box in stats[:, :4] if box[0] > 0 and box[2] >= 8]
    return Pattern(maze, walls, known, [WHOLE, DRAWN, MAZE, FLOOR, PEN, *islands])


def mask_of(box: Box) -> Bools:
    mask = np.zeros((ATARI.height, ATARI.width), dtype=np.bool_)
    mask[area(box)] = True
    return mask


def empty_maze(walls: Bools, colour: Colour) -> Picture:
    picture = mask_of(MAZE) * np.uint8(Colour.FLOOR)
    picture[walls] = colour
    return picture


def stamp(picture: Picture, shape: Bools, colour: Colour, left: int, top: int) -> None:
    rows, columns = shape.nonzero()
    picture[(top + rows) % ATARI.height, (left + columns) % ATARI.width] = colour


def _lettering(text: str, box: Box) -> Bools:
    mask = mask_of(box)
    lines = [line.ljust(box.width)[: box.width] for line in text.strip("\n").splitlines()]
    mask[area(box)] = [[letter == "#" for letter in line] for line in lines]
    return mask
