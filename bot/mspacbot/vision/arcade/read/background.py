"""What a board looks like with no sprite on it, learnt from one image.

Whatever differs from it is a pill, a sprite or something foreign.
"""

from copy import copy
from typing import NamedTuple

import cv2
import numpy as np

from mspacbot.core.arrays import Bools, Box, Floats, Ints, Picture, Rgb
from mspacbot.core.compiled import inner_kernel, int64
from mspacbot.editions.arcade.lattice import TILE
from mspacbot.editions.arcade.palette import AS_SCENERY, GAPS, Colour, nearest_colours
from mspacbot.vision.arcade.find.board import FoundBoard
from mspacbot.vision.arcade.legend import Tile
from mspacbot.vision.arcade.read.pills import Pills
from mspacbot.vision.arcade.read.warp import CUBE, Warp, colour_table
from mspacbot.vision.arcade.scenery import Scenery, WallColours, joined_to, tracks_of, widened

_FLOOR_LEVELS, _DRAWN_LEVELS, _PLAIN_LEVELS = 26, 48, 70
"""A pixel is floor within `_FLOOR_LEVELS` of the floor's colour, drawn beyond `_DRAWN_LEVELS`, and
may be wall beyond `_PLAIN_LEVELS`. The gaps keep noise from changing what a pixel is."""
_DARK_LEVELS, _FULL_LEVELS, _DIMMEST_LEVELS = 40, 180, 90
"""An image whose peak is below `_FULL_LEVELS` is brightened. Below `_DIMMEST_LEVELS` it is not
read: behind its menu the remake is dimmed to 50. A floor up to `_DARK_LEVELS` counts as black."""
_CLEAR_SHARE = 0.8
"""Walls begin at the distance from the corridors' middle where less than this share is floor."""
_REGIONS, _MOST_LOST_SHARE, _MOST_LOST_REGIONS = 4, 0.08, 0.6
"""A cover hides walls in a few of the board's 4×4 regions. A move or a new maze does so in most."""
_SAMPLES, _LOST_WALL_PIXELS, _HIDDEN_PIXELS = 64, 24, 57
_REACH_PIXELS, _FEWEST_WALL_PIXELS, _BODY_PIXELS = 10, 60, 5
_MOST_DRAWN_SHARE, _LEAST_WALL_SHARE = 0.6, 0.04
_ZONE, _REACH, _PROBE = 1, 2, 4
"""Bits of a pixel's kind: on the floor; within a sprite's reach; on a wall's outline."""


class Difference(NamedTuple):
    """How one image differs from the background. In `drawn`, bare floor is 0."""

    drawn: Picture
    """Only what lies on the floor, and what has come over the walls beside it."""
    hidden_tiles: Bools
    """The wall tiles that are unlike the background. No sprite hides a whole one."""
    has_lost_walls: bool
    is_recoloured: bool


class Background:
    def __init__(self, board: FoundBoard, image: Rgb, gain: float | None = None) -> None:
        """Pass an earlier background's `gain`, so that sprites keep their colours."""
        self.board = board
        self.warp = Warp(board.corner, board.pitch, board.floor.shape, image)
        kinds = board.floor, board.pen, board.door
        self.tiles = np.select(kinds, (Tile.FLOOR, Tile.PEN, Tile.DOOR)).astype(np.uint8)
        cube, tracks, pen = self.warp(image), tracks_of(board.floor), tracks_of(board.pen)
        floor = np.median(CUBE[cube[widened(tracks, 2, 2)][::7]], axis=0)
        contrasts, peak = np.abs(CUBE - floor).max(axis=1), CUBE[cube[::2, ::2]].max()
        self.is_bright = peak >= _DIMMEST_LEVELS
        gain = gain or (1.0 if peak >= _FULL_LEVELS else round(255 / max(peak, _DIMMEST_LEVELS), 1))
        self.gain = gain
        self.floor_rgb: Floats = floor
        self.floor_colour = int(AS_SCENERY[nearest_colours(gain * floor)])
        self.floor_colour *= bool(floor.max() > _DARK_LEVELS)
        self._table = colour_table(gain) * (contrasts > _DRAWN_LEVELS)
        self._colours, contrast = self._table[cube], contrasts[cube]

        is_floor = contrast <= _FLOOR_LEVELS
        reach = [_clearance(is_floor, tracks, way) for way in ((1, 0), (0, 1))]
        clear, under_sprites = _zones(is_floor, self._colours, tracks, pen, reach)
        zone = clear | under_sprites
        self._most_drawn = _MOST_DRAWN_SHARE * zone.sum()
        is_wall = ~zone & (contrast > _PLAIN_LEVELS)
        # Only the outline, since the rest of a wall may go dark as it flashes.
        is_probe = is_wall & widened(~is_wall, 1, 1) & widened(tracks, TILE, TILE)
        self._probes = is_probe.reshape(len(zone) // TILE, TILE, -1, TILE).sum(axis=(1, 3))
        self._half_probes = np.maximum(self._probes, 4) // 2
        is_near = widened(tracks | pen, _REACH_PIXELS, _REACH_PIXELS)
        self._kinds = (_ZONE * zone + _REACH * is_near + _PROBE * is_probe).astype(np.uint8)
        self._later_kinds = self._kinds - (under_sprites > (clear | widened(pen, 4, 4)))
        self._samples = np.flatnonzero(is_wall)[:: 1 + np.count_nonzero(is_wall) // _SAMPLES]
        self._sample_colours = cube.take(self._samples)
        is_open = widened(tracks, *reach) | widened(pen, *np.minimum(reach, TILE // 2))
        fill = _commonest(self._colours[~widened(is_open, 2, 2)]) or self.floor_colour
        colours = WallColours(fill, _commonest(self._colours[is_probe]) or Colour.WHITE)
        self.scenery = Scenery(is_open, self.tiles, colours, self.floor_colour)
        self.pen = Box(*cv2.boundingRect(widened(pen, 2 * TILE, 2 * TILE).view(np.uint8)))
        """The pen's box in the board's pixels, including its walls."""
        counts = np.bincount(self._colours[~zone], minlength=256)
        is_unlike = GAPS[counts >= _FEWEST_WALL_PIXELS].min(axis=0, initial=255) >= _PLAIN_LEVELS
        self._unlike_walls = (np.arange(256) * is_unlike).astype(np.uint8)
        self.pills = Pills(self._colours * zone, board.floor, self.floor_colour)

    def moved(self, board: FoundBoard, image: Rgb) -> "Background":
        """A copy of this background for the same board at a new place."""
        other = copy(self)
        other.board, other.warp = board, Warp(board.corner, board.pitch, board.floor.shape, image)
        return other

    def forget_sprites(self) -> None:
        """Call once sprites move, since bits of wall taken for their parts would stay drawn."""
        self._kinds = self._later_kinds

    def compare(self, image: Rgb) -> Difference | None:
        """`None` if the image's walls are not where the background's are."""
        cube = self.warp(image)
        drawn, lost = np.empty_like(self._kinds), np.zeros((2, *self.tiles.shape), np.int32)
        is_recoloured = _is_recoloured(cube.take(self._samples), self._sample_colours)
        tables = self._table, self._unlike_walls * (not is_recoloured), GAPS
        pixels, lost_pixels = _compare(cube, self._colours, self._kinds, *tables, drawn, lost)
        has_lost_walls = lost_pixels > _LOST_WALL_PIXELS
        if pixels > self._most_drawn or (has_lost_walls and self._is_spread(lost[0])):
            return None
        hidden = (lost[0] > self._half_probes) | (lost[1] > _HIDDEN_PIXELS)
        return Difference(drawn, hidden > self.board.floor, has_lost_walls, is_recoloured)

    def _is_spread(self, lost: Ints) -> bool:
        probes, gone = (
            cv2.resize(each.astype(np.float32), (_REGIONS, _REGIONS), interpolation=cv2.INTER_AREA)
            for each in (self._probes, lost)
        )
        return bool(np.mean(gone >= _MOST_LOST_SHARE * probes) > _MOST_LOST_REGIONS)


@inner_kernel
def _compare(
    cube: Ints,
    usual: Picture,
    kinds: Picture,
    table: Picture,
    unlike_walls: Picture,
    gaps: Picture,
    drawn: Picture,
    lost: Ints,
) -> tuple[int, int]:
    """Fill `drawn`, and count each tile's lost outline pixels in `lost[0]` and its changed pixels
    in `lost[1]`. Return the totals of pixels drawn and of outline pixels lost."""
    pixels = gone = 0
    for y in range(len(cube)):
        for x in range(cube.shape[1]):
            colour, kind = table[cube[y, x]], kinds[y, x]
            shown = colour * (kind & _ZONE)
            if colour != usual[y, x]:
                shown |= unlike_walls[colour] if kind & _REACH else 0
                is_gone = kind & _PROBE > 0 and colour == 0
                lost[0, y // TILE, x // TILE] += is_gone
                lost[1, y // TILE, x // TILE] += gaps[colour, usual[y, x]] > _FLOOR_LEVELS
                gone += is_gone
            drawn[y, x] = shown
            pixels += shown > 0
    return pixels, gone


@inner_kernel
def _is_recoloured(samples: Ints, usual: Ints) -> bool:
    changed = 0
    for index in range(len(samples)):
        gap, one, other = 0, int64(samples[index]), int64(usual[index])
        for shift in (0, 5, 10):
            gap = max(gap, abs((one >> shift & 31) - (other >> shift & 31)))
        changed += gap * 255 > _FLOOR_LEVELS * 31
    return 2 * changed > len(samples)


def _zones(
    is_floor: Bools, colours: Picture, tracks: Bools, pen: Bools, reach: list[int]
) -> tuple[Bools, Bools]:
    """Masks of the clear floor, and of the floor under sprites. A sprite is solid, lies on a track
    or in the pen, and beyond the corridors' usual width has colours that no wall has."""
    across, down = reach
    oval = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * across + 1, 2 * down + 1))
    in_corridor = cv2.dilate(tracks.view(np.uint8), oval) > 0
    is_clear = in_corridor | widened(pen, 1, 1)
    counts = np.bincount(colours[~is_clear & ~is_floor], minlength=256)
    is_other = (counts < _LEAST_WALL_SHARE * counts.sum())[colours]
    is_other |= _bodies_in(colours, pen & ~is_other, ~is_clear)
    # The pen may be smaller than its tiles.
    is_clear &= in_corridor | ~joined_to(~is_floor & ~is_other, ~is_clear)
    may_be_sprite = ~is_floor & (is_clear | (is_other & widened(tracks | pen, TILE, TILE)))
    bulk = widened(~widened(~may_be_sprite, 1, 1), 1, 1)
    near = widened(tracks | pen, 2, 2)  # A ghost in the pen's door is on no track.
    clear = is_floor | joined_to(~is_floor & is_clear, tracks | pen) | widened(tracks, 2, 2)
    return clear, widened(joined_to(bulk, near), 2, 2) & may_be_sprite


def _bodies_in(colours: Picture, pen: Bools, walls: Bools) -> Bools:
    """A mask of the ghosts in the pen whose colour the walls have too, but only as thin lines."""
    square = np.ones((_BODY_PIXELS, _BODY_PIXELS), np.uint8)
    is_solid = (cv2.morphologyEx(colours, cv2.MORPH_GRADIENT, square) == 0) & (colours > 0)
    is_fill = np.bincount(colours[is_solid & walls], minlength=256) >= _FEWEST_WALL_PIXELS
    return widened(is_solid & pen & ~is_fill[colours], _BODY_PIXELS, _BODY_PIXELS)


def _clearance(is_floor: Bools, tracks: Bools, way: tuple[int, int]) -> int:
    """The pixels of clear floor between the corridors' middle lines and the walls, along `way`."""
    inner = widened(tracks, *np.multiply(way, 2))
    for reach in range(3, TILE):
        outer = widened(tracks, *np.multiply(way, reach))
        if is_floor[outer & ~inner].mean() < _CLEAR_SHARE:
            return reach - 1
        inner = outer
    return TILE - 1


def _commonest(colours: Picture) -> int:
    return int(np.bincount(colours, minlength=1).argmax())
