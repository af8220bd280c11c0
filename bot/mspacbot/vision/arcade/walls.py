"""Rebuild the floor from the walls' pixels."""

from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from mspacbot.core.arrays import Bools, Ints, Picture
from mspacbot.core.compiled import inline_kernel, inner_kernel, kernel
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
_MAY_BE_WALL = np.ones((ROWS, COLUMNS), dtype=np.bool_)
_MAY_BE_WALL[_ROUND_THE_PEN] = False
_IS_JUDGED = _MAY_BE_WALL.copy()
_MAY_BE_WALL[_PEN] = True
_OUTLINE_ROW, _FILL_ROW = 23, 25
"""Of the top wall. On the machine its outline is a row lower."""
_LEAST_PIXELS = 3
_LEAST_FLOOR_TILES = 150
"""The four mazes have about 300."""


def _probes() -> tuple[Ints, int]:
    """A tile and 2 pixels beyond, where no wall reaches if the tile is floor.

    Its own pill is left out, and so are its neighbours' power pills. Those beyond it come first.
    """
    y, x = np.mgrid[-2 : TILE + 2, -2 : TILE + 2]
    is_inside = (y // TILE == 0) & (x // TILE == 0)
    radii, pixels = np.hypot(x % TILE - 3.5, y % TILE - 3.5), np.dstack([y * _WIDTH + x, x])
    beyond, inside = pixels[~is_inside & (radii > 4.4)], pixels[is_inside & (radii > 2.5)]
    return np.vstack([beyond, inside]), len(beyond)


_PROBES, _PROBES_BEYOND = _probes()
"""From a tile's corner: each one's place along the flattened picture, and its x."""


class WallColours(NamedTuple):
    fill: int
    """That of the outline, if the walls are hollow."""
    outline: int


def wall_colours(picture: Picture) -> WallColours:
    return WallColours(*_wall_colours(picture))


def find_walls(picture: Picture, colours: WallColours, expected: Bools) -> Bools:
    """By tile. `HIDDEN` pixels may be wall or not. The pen is wall, and the way round it floor.

    Where a wall is `expected`, any light will do: blur and lossy coding discolour thin walls.
    """
    walls = _MAY_BE_WALL.copy()
    _judge(picture.reshape(-1), _shades_of(colours), expected, _IS_JUDGED, walls)
    return walls


def with_expected(walls: Bools, picture: Picture, colours: WallColours, expected: Bools) -> Bools:
    """`walls`, found in the same picture, once more of them are expected."""
    walls = walls.copy()
    _judge(picture.reshape(-1), _shades_of(colours), expected, expected & _IS_JUDGED, walls)
    return walls


def floor_within(walls: Bools) -> Bools | None:
    """What can be reached from the pen's door. `None` if that is no maze of narrow corridors."""
    parts = cv2.connectedComponents((~walls).view(np.uint8), connectivity=4)[1]
    floor: Bools = parts == parts[DOOR_Y // TILE, DOOR_X // TILE]
    is_wide = floor[1:, 1:] & floor[:-1, 1:] & floor[1:, :-1] & floor[:-1, :-1]
    return None if is_wide.any() or np.count_nonzero(floor) < _LEAST_FLOOR_TILES else floor


@kernel
def _wall_colours(picture: Picture) -> tuple[int, int]:
    outline = _commonest(picture, _OUTLINE_ROW, _OUTLINE_ROW + 1, 1, 1)
    outline = outline or _commonest(picture, _OUTLINE_ROW + 1, _OUTLINE_ROW + 2, 1, 1)
    light = 0.0
    for colour in picture[_FILL_ROW]:
        light += BRIGHTNESS[colour]
    is_hollow = light / _WIDTH < 0.45
    return outline if is_hollow else _commonest(picture, 3 * TILE, 34 * TILE, 5, 7), outline


@kernel
def _commonest(picture: Picture, top: int, bottom: int, down: int, across: int) -> int:
    """Of pixels so far apart. Dark colours count for less."""
    counts, best = np.zeros(len(BRIGHTNESS), dtype=np.int64), 0
    for y in range(top, bottom, down):
        for x in range(0, _WIDTH, across):
            counts[picture[y, x]] += 1
    for colour in range(len(counts)):
        if counts[colour] * BRIGHTNESS[colour] > counts[best] * BRIGHTNESS[best]:
            best = colour
    return best


@lru_cache(maxsize=16)
def _shades_of(colours: WallColours) -> Bools:
    """Those that surely are wall, and those that may be. The outline may be a ghost's colour."""
    fill, outline = PALETTE[list(colours)].astype(np.float64)
    gaps = HUE_GAPS[nearest_colours(np.linspace(fill, outline, 6)[:3])].min(axis=0)
    least = 0.55 * fill.max() / 255
    return np.array([(gaps < 50) & (least < BRIGHTNESS), min(least, 0.3) < BRIGHTNESS])


@inner_kernel
def _judge(pixels: Picture, shades: Bools, expected: Bools, tiles: Bools, walls: Bools) -> None:
    """Mazes are symmetrical, so what shows on one side alone is a sprite."""
    for row in range(_FIRST_ROW, _LAST_ROW + 1):
        for left in range(COLUMNS // 2):
            if tiles[row, left]:
                right, is_wall_colour = COLUMNS - 1 - left, shades[int(expected[row, left])]
                vote = _vote(pixels, is_wall_colour, row, left)
                is_wall = vote >= 0 and vote + _vote(pixels, is_wall_colour, row, right) > 0
                walls[row, left] = walls[row, right] = is_wall


@inline_kernel
def _vote(pixels: Picture, is_wall_colour: Bools, row: int, column: int) -> int:
    """1 for wall, -1 for floor, and 0 if too much is hidden to tell."""
    seen = hidden = 0
    left = column * TILE
    corner, is_at_side = row * TILE * _WIDTH + left, column in (0, COLUMNS - 1)
    is_power_pill = True  # Or solid wall, which shows beyond the tile as well.
    for y, x in ((2, 2), (2, 5), (5, 2), (5, 5)):
        is_power_pill &= is_wall_colour[pixels[corner + y * _WIDTH + x]]
    for probe in range(_PROBES_BEYOND if is_power_pill else len(_PROBES)):
        if not is_at_side or 0 <= left + _PROBES[probe, 1] < _WIDTH:
            colour = pixels[np.uintp(corner + _PROBES[probe, 0])]
            hidden += colour == HIDDEN
            seen += is_wall_colour[colour]
            if seen >= _LEAST_PIXELS:
                return 1
    return 0 if seen + hidden >= _LEAST_PIXELS else -1
