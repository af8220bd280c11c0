"""Where, on a given floor, sprites can stand and walls cannot be drawn."""

from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from mspacbot.core.arrays import Bools, Box, Picture
from mspacbot.core.maze import Maze
from mspacbot.editions.arcade.lattice import (
    COLUMNS,
    DOOR_X,
    DOOR_Y,
    FIRST_X,
    MIDDLE_X,
    MIDDLE_Y,
    PEN_Y,
    ROWS,
    TILE,
    TUNNEL_COLUMNS,
    cells_of,
)

MARGIN = -FIRST_X
"""A canvas is a picture with this much more on each side, for sprites that are partly off it."""
HIDDEN = 255
"""On a canvas: a pixel that says nothing of sprites, or that one has already explained."""

PEN_INSIDE = Box(90, 129, 45, 22)
_DOORWAY = np.ix_([123, 124, 127, 128], range(MARGIN + 106, MARGIN + 119))
"""Above the door and below it."""
_SEAT_PIXELS, _PACING_PIXELS = 16, 4
_CLEAR_PIXELS = 7
"""From a corridor's middle line. Walls begin at 9, and may be blurred."""
_CORNERING_PIXELS, _BOBBING_PIXELS = 3, 4


class Ground(NamedTuple):
    """By the pixels of a canvas."""

    cover: Picture
    """`HIDDEN` where no sprite shows on black, and 0 elsewhere."""
    places: Bools
    """For each `Actor`, where its centre can be."""


def ground_of(floor: Bools, slip: int, red_shift: int) -> Ground:
    """Sprites are drawn `slip` pixels left of their places in the maze, and as far above."""
    return _ground_of(floor.tobytes(), slip, red_shift)


def canvas_of(picture: Picture, ground: Ground) -> Picture:
    canvas = ground.cover.copy()
    canvas[:, MARGIN:-MARGIN] |= picture
    return canvas


def floor_of(maze: Maze) -> Bools:
    floor = np.zeros((ROWS, COLUMNS), dtype=np.bool_)
    rows, columns = cells_of(maze)
    floor[rows, columns.clip(0, COLUMNS - 1)] = True
    return floor


def tracks_of(floor: Bools) -> Picture:
    """1 on the middle lines of the corridors."""
    loop = np.pad(floor, ((0, 0), (TUNNEL_COLUMNS, TUNNEL_COLUMNS)), mode="edge")
    tracks = np.zeros(np.multiply(loop.shape, TILE), dtype=np.uint8)
    for row, column in np.argwhere(loop).tolist():
        x, y = column * TILE + MIDDLE_X, row * TILE + MIDDLE_Y
        tracks[y, x : x + 1 + TILE * int(loop[row, column + 1 : column + 2].sum())] = 1
        tracks[y : y + 1 + TILE * int(loop[row + 1 : row + 2, column].sum()), x] = 1
    return tracks


def widened(mask: Picture, across: int, down: int) -> Picture:
    block = np.ones((2 * down + 1, 2 * across + 1), dtype=np.uint8)
    return np.asarray(cv2.dilate(mask, block), dtype=np.uint8)


@lru_cache(maxsize=8)
def _ground_of(tiles: bytes, slip: int, red_shift: int) -> Ground:
    tracks = tracks_of(np.frombuffer(tiles, np.bool_).reshape(ROWS, COLUMNS))
    # Corridors are drawn a pixel right of the middle line, and a pixel above it.
    is_clear = np.roll(widened(tracks, _CLEAR_PIXELS, _CLEAR_PIXELS), (-1, 1), axis=(0, 1))
    left, top, width, height = PEN_INSIDE
    is_clear[top : top + height, MARGIN + left : MARGIN + left + width] = 1
    is_clear[_DOORWAY] = 1
    is_clear[:, :MARGIN] = is_clear[:, -MARGIN:] = 0

    across, down = tracks & np.roll(tracks, 1, axis=1), tracks & np.roll(tracks, 1, axis=0)
    corners = widened(across, 0, _CORNERING_PIXELS) & widened(down, _CORNERING_PIXELS, 0)
    in_pen, door = np.zeros_like(tracks), MARGIN + DOOR_X
    in_pen[PEN_Y, door] = 1
    in_pen = widened(in_pen, _SEAT_PIXELS, _PACING_PIXELS)
    in_pen[DOOR_Y:PEN_Y, door] = 1
    ghosts, fruit = tracks | in_pen, widened(tracks, 1, _BOBBING_PIXELS)
    places = np.array(
        [tracks | corners, ghosts, fruit, ghosts | np.roll(ghosts, red_shift, axis=1)]
    )
    cover = np.where(is_clear, 0, HIDDEN).astype(np.uint8)
    return Ground(cover, np.roll(places, -slip, axis=(1, 2)).astype(np.bool_))
