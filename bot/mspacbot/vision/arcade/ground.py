"""Where, on a given floor, sprites can stand and walls cannot be drawn."""

from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from mspacbot.core.arrays import Bools, Box, Ints, Picture
from mspacbot.core.compiled import inner_kernel
from mspacbot.core.joystick import Direction
from mspacbot.core.maze import Maze
from mspacbot.editions.arcade.lattice import (
    COLUMNS,
    DOOR_X,
    DOOR_Y,
    FIRST_X,
    LOOP_COLUMNS,
    MIDDLE_X,
    MIDDLE_Y,
    PEN,
    PEN_Y,
    PICTURE_SIZE,
    ROWS,
    TILE,
    TUNNEL_TILES,
    cells_of,
)
from mspacbot.vision.place import crop

MARGIN = -FIRST_X
"""A canvas is a picture with this much more on each side, for sprites that are partly off it."""
HIDDEN = 255
"""On a canvas: a pixel that says nothing of sprites, or that one has already explained."""

USUAL_STRAY_PIXELS, MOST_STRAY_PIXELS = 2, 4
"""By which a sprite may be drawn off its track, besides the art's own shift. One program runs
a whole corridor half a tile too low."""

PEN_INSIDE = Box(90, 129, 45, 22)
_DOORWAY = np.ix_([123, 124, 127, 128], range(MARGIN + 106, MARGIN + 119))
"""Above the door and below it."""
_SEAT_PIXELS, _PACING_PIXELS = 16, 4
_CLEAR_PIXELS = 7
"""From a corridor's middle line. Walls begin at 9, and may be blurred."""
_CORNERING_PIXELS, _BOBBING_PIXELS = 3, 4
_TURNING_PIXELS = 9
"""Round a point half a tile ahead. Eyes show a turn a tile early, and she cuts corners."""
_RIM_PIXELS = 11
"""Half a template, and the most that an art may shift it."""
POWER_PILL_COLUMNS = 1, COLUMNS - 2
"""In the four mazes."""
_POWER_PILL_XS = [MARGIN + column * TILE + MIDDLE_X for column in POWER_PILL_COLUMNS]


class Ground(NamedTuple):
    """By the pixels of a canvas."""

    cover: Picture
    """`HIDDEN` where no sprite shows on black, and 0 elsewhere."""
    strays: Picture
    """For each `Actor`, how many pixels it is to the nearest place where its centre can be."""
    straights: Bools
    """For each direction, where a sprite that goes so is far from any turning, and all in view."""


def ground_of(floor: Bools) -> Ground:
    return _ground_of(floor.tobytes())


def on_track(ground: Ground, actor: int, x: int, y: int) -> tuple[int, int]:
    """The nearest place in the picture where that actor can be."""
    if not (reach := ground.strays.item(int(actor), y, MARGIN + x)):
        return x, y
    near = ground.strays[actor, y - reach : y + reach + 1, MARGIN + x - reach :][:, : 2 * reach + 1]
    steps = np.argwhere(near == 0) - reach
    down, right = steps[(steps**2).sum(axis=1).argmin()].tolist()
    return x + right, y + down


def canvas_of(picture: Picture, ground: Ground) -> Picture:
    canvas = np.empty_like(ground.cover)
    _cover(picture.view(np.uint64), ground.cover.view(np.uint64), canvas.view(np.uint64))
    return canvas


@inner_kernel
def _cover(picture: Ints, cover: Ints, canvas: Ints) -> None:
    """Each number is a tile's row of eight pixels."""
    for y in range(len(canvas)):
        for column in range(LOOP_COLUMNS):
            canvas[y, column] = cover[y, column]
        for column in range(COLUMNS):
            canvas[y, TUNNEL_TILES + column] |= picture[y, column]


def floor_of(maze: Maze) -> Bools:
    """By the tiles of its picture."""
    width, height = maze.picture_size or PICTURE_SIZE
    floor = np.zeros((height // TILE, width // TILE), dtype=np.bool_)
    rows, columns = cells_of(maze)
    floor[rows, columns.clip(0, width // TILE - 1)] = True
    return floor


def tracks_of(floor: Bools) -> Picture:
    """1 on the middle lines of the corridors."""
    loop = np.pad(floor, ((0, 0), (TUNNEL_TILES, TUNNEL_TILES)), mode="edge")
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
def _ground_of(tiles: bytes) -> Ground:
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
    power_pills = np.zeros_like(tracks)
    power_pills[MIDDLE_Y::TILE, _POWER_PILL_XS] = tracks[MIDDLE_Y::TILE, _POWER_PILL_XS]
    places = tracks | corners, tracks | in_pen, widened(tracks, 1, _BOBBING_PIXELS), power_pills
    strays = np.array([cv2.distanceTransform(1 - each, cv2.DIST_C, 3) for each in places])
    strays[2:] *= USUAL_STRAY_PIXELS  # Fruit has leeway already, and power pills stay put.
    cover = np.where(is_clear, 0, HIDDEN).astype(np.uint8)
    return Ground(cover, strays.clip(0, 255).astype(np.uint8), _straights(across, down))


def _straights(across: Picture, down: Picture) -> Bools:
    is_in_view = np.zeros(across.shape, dtype=np.bool_)
    is_in_view[:, MARGIN + _RIM_PIXELS : -MARGIN - _RIM_PIXELS - 1] = True
    crop(is_in_view[:, MARGIN:], PEN)[:] = False
    straights = []
    for way in Direction:
        along, crossing = (across, down) if way.dx else (down, across)
        reach = (_TURNING_PIXELS, TILE // 2) if way.dx else (TILE // 2, _TURNING_PIXELS)
        back = -TILE // 2 * way.dy, -TILE // 2 * way.dx
        is_near_a_turning = np.roll(widened(crossing, *reach), back, axis=(0, 1))
        straights.append(is_in_view & (widened(along, *reach) > is_near_a_turning))
    return np.array(straights)
