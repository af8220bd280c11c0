"""What a board looks like with no sprite on it, learnt from one image.

Whatever differs from it is a pill, a sprite or something foreign.
"""

from copy import copy
from typing import NamedTuple

import cv2
import numpy as np

from mspacbot.core.arrays import Bools, Box, Floats, Ints, Picture, Rgb
from mspacbot.editions.arcade.lattice import TILE
from mspacbot.editions.arcade.palette import AS_SCENERY, GAPS, Ink, nearest_colours
from mspacbot.vision.arcade.find.board import FoundBoard
from mspacbot.vision.arcade.legend import Tile
from mspacbot.vision.arcade.read.pills import Pills
from mspacbot.vision.arcade.read.warp import CUBE, Warp, colour_table
from mspacbot.vision.arcade.scenery import Scenery, WallColours, joined_to, tracks_of, widened

_FLOOR_LEVELS, _DRAWN_LEVELS, _PLAIN_LEVELS = 26, 48, 70
"""From the floor's colour. The gaps between them keep noise from changing what a pixel is."""
_DARK_LEVELS, _FULL_LEVELS, _DIMMEST_LEVELS = 40, 180, 90
"""Behind its menu the remake is dimmed to 50."""
_CLEAR_SHARE = 0.8
"""Of the pixels at one distance from the corridors' middle, that are floor where no wall is."""
_REGIONS, _MOST_LOST_SHARE, _MOST_LOST_REGIONS = 4, 0.08, 0.6
"""Something over the maze takes away walls in a few regions. A move or a new maze, in most."""
_SAMPLES, _LOST_WALL_PIXELS = 64, 24
_REACH_PIXELS, _FEWEST_WALL_PIXELS = 10, 60
_MOST_DRAWN_SHARE, _LEAST_WALL_SHARE = 0.6, 0.04


class View(NamedTuple):
    """Of one image, by the board's pixels. The floor is 0."""

    colours: Picture
    drawn: Picture
    """Only what lies on the floor, and what has come over the walls beside it."""
    has_lost_walls: bool
    is_recoloured: bool


class Background:
    def __init__(self, board: FoundBoard, image: Rgb) -> None:
        self.board = board
        self.warp = Warp(board.corner, board.pitch, board.floor.shape, image)
        kinds = board.floor, board.pen, board.door
        self.tiles = np.select(kinds, (Tile.FLOOR, Tile.PEN, Tile.DOOR)).astype(np.uint8)
        cube, tracks, pen = self.warp(image), tracks_of(board.floor), tracks_of(board.pen)
        floor = np.median(CUBE[cube[widened(tracks, 2, 2)][::7]], axis=0)
        contrasts, peak = np.abs(CUBE - floor).max(axis=1), CUBE[cube[::2, ::2]].max()
        self.is_bright = peak >= _DIMMEST_LEVELS
        gain = 1.0 if peak >= _FULL_LEVELS else round(255 / max(peak, _DIMMEST_LEVELS), 1)
        self.floor_rgb: Floats = floor
        self.floor_colour = int(AS_SCENERY[nearest_colours(gain * floor)])
        self.floor_colour *= bool(floor.max() > _DARK_LEVELS)
        self._table = colour_table(gain) * (contrasts > _DRAWN_LEVELS)
        self._colours, contrast = self._table[cube], contrasts[cube]

        is_floor = contrast <= _FLOOR_LEVELS
        reach = [_clearance(is_floor, tracks, way) for way in ((1, 0), (0, 1))]
        zone = _zone(is_floor, self._colours, tracks, pen, reach)
        self._zone, self._most_drawn = zone * np.uint8(255), _MOST_DRAWN_SHARE * zone.sum()
        is_wall = ~zone & (contrast > _PLAIN_LEVELS)
        # Only the outline, since the rest of a wall may go dark as it flashes.
        self._is_probe = is_wall & widened(~is_wall, 1, 1) & widened(tracks, TILE, TILE)
        self._probes = np.flatnonzero(self._is_probe)
        rows, columns = np.divmod(self._probes, zone.shape[1])
        self._regions = rows * _REGIONS // len(zone) * _REGIONS + columns * _REGIONS // len(zone.T)
        self._samples = np.flatnonzero(is_wall)[:: 1 + np.count_nonzero(is_wall) // _SAMPLES]
        self._sample_colours = CUBE[cube.take(self._samples)]
        is_open = widened(tracks, *reach) | widened(pen, *np.minimum(reach, TILE // 2))
        fill = _commonest(self._colours[~widened(is_open, 2, 2)]) or self.floor_colour
        colours = WallColours(fill, _commonest(self._colours[self._is_probe]) or Ink.WHITE)
        self.scenery = Scenery(is_open, self.tiles, colours, self.floor_colour)
        self.pen = Box(*cv2.boundingRect(widened(pen, 2 * TILE, 2 * TILE).view(np.uint8)))
        """With its walls."""
        self._reach = widened(tracks | pen, _REACH_PIXELS, _REACH_PIXELS) * np.uint8(255)
        counts = np.bincount(self._colours[~zone], minlength=256)
        is_unlike = GAPS[counts >= _FEWEST_WALL_PIXELS].min(axis=0, initial=255) >= _PLAIN_LEVELS
        self._unlike_walls = (np.arange(256) * is_unlike).astype(np.uint8)
        self.pills = Pills(self._colours & self._zone, board.floor, self.floor_colour)

    def moved(self, board: FoundBoard, image: Rgb) -> "Background":
        """The same, where `board` now lies."""
        other = copy(self)
        other.board, other.warp = board, Warp(board.corner, board.pitch, board.floor.shape, image)
        return other

    def view_of(self, image: Rgb) -> View | None:
        """`None` if its walls are not where these are."""
        cube = self.warp(image)
        colours = self._table.take(cube)
        drawn, lost = colours & self._zone, np.flatnonzero(colours.take(self._probes) == 0)
        if cv2.countNonZero(drawn) > self._most_drawn or self._is_spread(lost):
            return None
        gaps = np.abs(CUBE[cube.take(self._samples)] - self._sample_colours).max(axis=1)
        is_recoloured = 2 * int(np.count_nonzero(gaps > _FLOOR_LEVELS)) > len(gaps)
        if not is_recoloured:
            is_new = cv2.compare(colours, self._colours, cv2.CMP_NE) & self._reach
            drawn |= cv2.LUT(colours, self._unlike_walls) & is_new
        return View(colours, drawn, len(lost) > _LOST_WALL_PIXELS, is_recoloured)

    def _is_spread(self, lost: Ints) -> bool:
        if len(lost) <= _MOST_LOST_SHARE * _MOST_LOST_REGIONS * len(self._probes):
            return False
        regions = self._regions, self._regions[lost]
        probes, gone = (np.bincount(each, minlength=_REGIONS**2) for each in regions)
        return bool(np.mean(gone >= _MOST_LOST_SHARE * probes) > _MOST_LOST_REGIONS)

    def hidden_tiles(self, colours: Picture) -> Bools:
        """Those of the walls that are unlike the background. No sprite hides a whole one."""
        is_changed, probes = GAPS[colours, self._colours] > _FLOOR_LEVELS, _sums(self._is_probe)
        is_lost = 2 * _sums(self._is_probe & (colours == 0)) > np.maximum(probes, 4)
        return np.asarray((is_lost | (_sums(is_changed) > 0.9 * TILE**2)) & ~self.board.floor)


def _zone(is_floor: Bools, colours: Picture, tracks: Bools, pen: Bools, reach: list[int]) -> Bools:
    """The floor, with that under the sprites. A sprite has bulk, lies on a track or in the pen, and
    beyond the corridors' usual width it has colours that the walls have not."""
    across, down = reach
    oval = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * across + 1, 2 * down + 1))
    is_clear = (cv2.dilate(tracks.view(np.uint8), oval) > 0) | widened(pen, 1, 1)
    counts = np.bincount(colours[~is_clear & ~is_floor], minlength=256)
    is_other = (counts < _LEAST_WALL_SHARE * counts.sum())[colours]
    may_be_sprite = ~is_floor & (is_clear | (is_other & widened(tracks | pen, TILE, TILE)))
    bulk = widened(~widened(~may_be_sprite, 1, 1), 1, 1)
    near = widened(tracks | pen, 2, 2)  # A ghost in the pen's door is on no track.
    sprites = widened(joined_to(bulk, near), 2, 2) & may_be_sprite
    return np.asarray(
        is_floor | sprites | joined_to(~is_floor & is_clear, tracks | pen) | widened(tracks, 2, 2)
    )


def _clearance(is_floor: Bools, tracks: Bools, way: tuple[int, int]) -> int:
    """Pixels from the middle lines to the walls, that way. No wall may reach within it."""
    inner = widened(tracks, *np.multiply(way, 2))
    for reach in range(3, TILE):
        outer = widened(tracks, *np.multiply(way, reach))
        if is_floor[outer & ~inner].mean() < _CLEAR_SHARE:
            return reach - 1
        inner = outer
    return TILE - 1


def _commonest(colours: Picture) -> int:
    return int(np.bincount(colours, minlength=1).argmax())


def _sums(mask: Bools) -> Ints:
    """By tile."""
    return np.asarray(mask.reshape(len(mask) // TILE, TILE, -1, TILE).sum(axis=(1, 3)))
