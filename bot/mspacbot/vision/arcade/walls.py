"""Rebuild the floor from the walls' pixels."""

from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from mspacbot.core.arrays import Bools, Ints, Picture
from mspacbot.core.compiled import inline_kernel, kernel
from mspacbot.editions.arcade.lattice import COLUMNS, DOOR_X, DOOR_Y, PEN, ROWS, TILE
from mspacbot.editions.arcade.palette import BRIGHTNESS, HUE_GAPS, PALETTE, nearest_colours
from mspacbot.vision.arcade.ground import HIDDEN

_WIDTH = COLUMNS * TILE
_FIRST_ROW, _LAST_ROW = 4, 32
_PEN = np.s_[
    PEN.top // TILE : (PEN.top + PEN.height) // TILE,
    PEN.left // TILE : (PEN.left + PEN.width) // TILE,
]
_ROUND_THE_PEN = tuple(slice(part.start - 1, part.stop + 1) for part in _PEN)
_OUTLINE_ROW, _FILL_ROW = 23, 25
"""Of the top wall. On the machine its outline is a row lower."""
_LEAST_PIXELS = 3
_LEAST_FLOOR_TILES = 150
"""The four mazes have about 300."""


def _probes() -> Ints:
    """A tile and 2 pixels beyond, where no wall reaches if the tile is floor.

    Its own pill is left out, and so are its neighbours' power pills.
    """
    y, x = np.mgrid[-2 : TILE + 2, -2 : TILE + 2]
    is_inside = (y // TILE == 0) & (x // TILE == 0)
    is_used = np.hypot(x % TILE - 3.5, y % TILE - 3.5) > np.where(is_inside, 2.5, 4.4)
    return np.column_stack([y[is_used], x[is_used]])


_PROBES = _probes()


class WallColours(NamedTuple):
    fill: int
    """That of the outline, if the walls are hollow."""
    outline: int


def wall_colours(picture: Picture) -> WallColours:
    outline = _commonest(picture[_OUTLINE_ROW]) or _commonest(picture[_OUTLINE_ROW + 1])
    is_hollow = BRIGHTNESS.take(picture[_FILL_ROW]).mean() < 0.45
    maze = picture[3 * TILE : 34 * TILE : 5, ::7]
    return WallColours(outline if is_hollow else _commonest(maze), outline)


def find_walls(picture: Picture, colours: WallColours, expected: Bools) -> Bools:
    """By tile. `HIDDEN` pixels may be wall or not. The pen is wall, and the way round it floor.

    Where a wall is `expected`, any light will do: blur and lossy coding discolour thin walls.
    """
    walls = _mirrored_walls(picture, _shades_of(colours), expected, _PROBES)
    walls[_ROUND_THE_PEN] = False
    walls[_PEN] = True
    return walls


def floor_within(walls: Bools) -> Bools | None:
    """What can be reached from the pen's door. `None` if that is no maze of narrow corridors."""
    parts = cv2.connectedComponents((~walls).view(np.uint8), connectivity=4)[1]
    floor: Bools = parts == parts[DOOR_Y // TILE, DOOR_X // TILE]
    is_wide = floor[1:, 1:] & floor[:-1, 1:] & floor[1:, :-1] & floor[:-1, :-1]
    return None if is_wide.any() or np.count_nonzero(floor) < _LEAST_FLOOR_TILES else floor


def _commonest(pixels: Picture) -> int:
    """Dark colours count for less."""
    return int(np.argmax(np.bincount(pixels.ravel(), minlength=256) * BRIGHTNESS))


@lru_cache(maxsize=16)
def _shades_of(colours: WallColours) -> Bools:
    """Those that surely are wall, and those that may be. The outline may be a ghost's colour."""
    fill, outline = PALETTE[list(colours)].astype(np.float64)
    gaps = HUE_GAPS[nearest_colours(np.linspace(fill, outline, 6)[:3])].min(axis=0)
    least = 0.55 * fill.max() / 255
    return np.array([(gaps < 50) & (least < BRIGHTNESS), min(least, 0.3) < BRIGHTNESS])


@kernel
def _mirrored_walls(picture: Picture, shades: Bools, expected: Bools, probes: Ints) -> Bools:
    """Mazes are symmetrical, so what shows on one side alone is a sprite."""
    walls = np.ones((ROWS, COLUMNS), dtype=np.bool_)
    for row in range(_FIRST_ROW, _LAST_ROW + 1):
        for left in range(COLUMNS // 2):
            right, is_wall_colour = COLUMNS - 1 - left, shades[int(expected[row, left])]
            vote = _vote(picture, is_wall_colour, probes, row, left)
            is_wall = vote >= 0 and vote + _vote(picture, is_wall_colour, probes, row, right) > 0
            walls[row, left] = walls[row, right] = is_wall
    return walls


@inline_kernel
def _vote(picture: Picture, is_wall_colour: Bools, probes: Ints, row: int, column: int) -> int:
    """1 for wall, -1 for floor, and 0 if too much is hidden to tell."""
    seen = hidden = 0
    top, left = row * TILE, column * TILE
    is_power_pill = True  # Or solid wall, which shows beyond the tile as well.
    for y, x in ((2, 2), (2, 5), (5, 2), (5, 5)):
        is_power_pill &= is_wall_colour[picture[top + y, left + x]]
    for probe in range(len(probes)):
        y, x = top + probes[probe, 0], left + probes[probe, 1]
        if 0 <= x < _WIDTH and not (is_power_pill and y // TILE == row and x // TILE == column):
            hidden += picture[y, x] == HIDDEN
            seen += is_wall_colour[picture[y, x]]
            if seen >= _LEAST_PIXELS:
                return 1
    return 0 if seen + hidden >= _LEAST_PIXELS else -1
