"""Made-up scenes of the arcade game, and clips of the remake."""

from functools import cache
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from benchmarks.arcade_reader import labelled_images
from mspacbot.core.joystick import Direction
from mspacbot.core.state import Ghost, GhostName, GhostState, Player
from mspacbot.editions.arcade.lattice import on_nodes
from mspacbot.editions.arcade.layouts import PILL, POWER_PILL, known_maze, layout_cells
from mspacbot.editions.arcade.palette import PALETTE, Colour, nearest_colours
from mspacbot.vision.arcade.paint import paint
from mspacbot.vision.arcade.reading import Reading

CLIPS = Path(__file__).with_name("clips")

_GHOST = """
.....####.....
...########...
..##########..
.############.
.############.
.############.
##############
##############
##############
##############
##############
##############
##.###..###.##
#...##..##...#
"""
_EYES_LEFT = """
..............
..............
..............
..ww....ww....
.wwww..wwww...
.bbww..bbww...
.bbww..bbww...
..ww....ww....
"""
_SCARED_FACE = """
..............
..............
..............
..............
..............
....ss..ss....
....ss..ss....
..............
..............
..ss..ss..ss..
.s..ss..ss..s.
"""
_HER_RIGHT = """
...rr.........
..rrr####.....
.rrbr######...
rrbr#######rr.
rrr##..####...
.r###b###.....
.######.......
.####.........
.######.......
.##.#####.....
..#########...
..#########rr.
...########...
.....####.....
"""
_MARKS = {"w": Colour.PALE, "b": Colour.BLUE, "s": Colour.SALMON, "r": Colour.RED}


@cache
def frame_of(clip, index=0):
    """An image at scale 2, and its label."""
    return next(islice(labelled_images(CLIPS / f"{clip}.mkv"), index, None))


def full_maze(number, **rest):
    maze, cells = known_maze(number), layout_cells(number)
    pills, power_pills = on_nodes(maze, cells == PILL), on_nodes(maze, cells == POWER_PILL)
    return Reading(maze, pills, power_pills, **{"score": 0, "lives": 2, "level_fruits": 1} | rest)


def image_of(reading, art=None, scale=2):
    return PALETTE[paint(reading, art)].repeat(scale, axis=0).repeat(scale, axis=1)


def pixel_art():
    """A scene and its image at 1:1 in blocky art of our own, on a grid with no half pixels."""
    her = Player(51, 212, Direction.RIGHT)
    ghosts = (
        Ghost(GhostName.PINK, 120, 60, GhostState.NORMAL, Direction.LEFT),
        Ghost(None, 27, 130, GhostState.EDIBLE),
        Ghost(None, 150, 260, GhostState.EYES, Direction.LEFT),
    )
    picture = nearest_colours(image_of(full_maze(1), scale=1))
    # The walls grow by a pixel to the left and downwards, so that corridors are 16 wide.
    is_wall = np.isin(picture, (Colour.RED, Colour.SALMON)).astype(np.uint8)
    is_wall[:24] = is_wall[272:] = 0
    is_wall[:, :-1] |= is_wall[:, 1:].copy()
    is_wall[1:272] |= is_wall[:271].copy()
    is_wall[23] = picture[23] = 0
    picture[is_wall > 0] = Colour.RED
    picture[cv2.erode(is_wall, np.ones((3, 3))) > 0] = Colour.SALMON
    for sprite, art, colour in (
        (her, _HER_RIGHT, Colour.YELLOW),
        (ghosts[0], _GHOST, Colour.PINK),
        (ghosts[0], _EYES_LEFT, None),
        (ghosts[1], _GHOST, Colour.BLUE),
        (ghosts[1], _SCARED_FACE, None),
        (ghosts[2], _EYES_LEFT, None),
    ):
        marks = np.array([list(row) for row in art.split()])
        area = picture[sprite.y - 7 :, sprite.x - 6 :][: len(marks), :14]
        for mark in set(marks.flat) - {"."}:
            area[marks == mark] = _MARKS.get(mark, colour)
    return full_maze(1, player=her, ghosts=ghosts), PALETTE[picture]
