"""Which pixels are wall, learnt from what stands beside the pills."""

from typing import NamedTuple

import cv2
import numpy as np

from mspacbot.core.arrays import Bools, Box, Floats, Ints, Rgb
from mspacbot.vision.arcade.find.lattice import BINS, Lattice, bins_of
from mspacbot.vision.place import crop

_PROBE_TILES = 1.4
"""From a pill, the wall beside it is nearer than this."""
_FEWEST_WALL_TILES, _LEAST_WALL_SHARE = 10, 0.04
"""A colour of the walls shows in so many of the tiles beside pills. A sprite's shows in fewer."""
_SAME_TINT_LEVELS = 22
_BIN_COLOURS = np.transpose(np.unravel_index(np.arange(BINS), (16, 16, 16))) * 16 + 8
_MOST_POWER_PILLS, _PLAIN_LEVELS = 12, 90
_SPRITE_TILES, _POWER_PILL_TILES = 2.4, 1.35
"""Across the widest."""


class Scenery(NamedTuple):
    walls: Bools
    others: Bools
    """Neither floor, pill nor wall: sprites, a door, lettering."""
    power_pills: Floats
    """Their middles."""
    clearance: Floats
    """From a corridor's middle to its walls, across and down, in tiles."""


def scenery_of(image: Rgb, lattice: Lattice) -> Scenery:
    is_kept = np.ones(len(lattice.blobs.areas), np.bool_)
    is_kept[[0, *lattice.pills]] = False
    is_drawn, bins = is_kept[lattice.blobs.labels], bins_of(image)
    x, y = _probes(lattice)
    # A few equal spots are power pills, though the probes meet them often. Many are wall.
    labels, spots, middles = _spots(image, is_drawn, lattice)
    colours = bins[*middles[:, ::-1].astype(int).T]
    is_few = np.bincount(colours, minlength=BINS)[colours] <= _MOST_POWER_PILLS
    hits = is_drawn[y, x] & ~np.isin(labels[y, x], spots[is_few])
    # Each colour counts once for each tile that it shows in.
    met = lattice.tiles_of(np.c_[x[hits], y[hits]]) @ (1, 1 << 12)
    counts = np.bincount(np.unique(met * BINS + bins[y, x][hits]) % BINS, minlength=BINS)
    is_wall_colour = counts >= max(_FEWEST_WALL_TILES, _LEAST_WALL_SHARE * len(set(met)))
    walls = is_drawn & is_wall_colour[bins]
    # A thin line has another shade wherever it falls otherwise on the pixels.
    is_thin = (
        cv2.morphologyEx(is_drawn.view(np.uint8), cv2.MORPH_TOPHAT, np.ones((3, 3), np.uint8)) > 0
    )
    walls |= is_thin & _is_tint_of(_BIN_COLOURS[counts.argmax()], lattice.blobs.floor)[bins]
    walls = _without_sprites(walls, is_drawn, lattice.pitch)
    gaps = [each[each.any(axis=1)].argmax(axis=1) for each in walls[y, x]]
    reaches = [np.quantile(each, 0.3) if len(each) else 0 for each in gaps]
    others = is_drawn & ~walls
    return Scenery(
        walls,
        others,
        _spots(image, others, lattice)[2],
        np.array(reaches) * _PROBE_TILES / x.shape[-1],
    )


def _spots(image: Rgb, mask: Bools, lattice: Lattice) -> tuple[Ints, Ints, Floats]:
    """Plain ones on a tile's middle, where a sprite would have eyes or a mouth.

    Returns a label for each pixel, the labels of the spots, and their middles.
    """
    # The blurred edges of walls are taken away, since they may touch it.
    solid = cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    _, labels, stats, middles = cv2.connectedComponentsWithStats(solid)
    sizes, pill = stats[:, 2:4] / lattice.pitch, np.median(lattice.blobs.areas[lattice.pills])
    is_spot = (sizes.max(axis=1) <= _POWER_PILL_TILES) & (sizes.min(axis=1) > sizes.max(axis=1) / 2)
    is_spot &= lattice.is_on(middles + 0.5) & (stats[:, 4] > 1.3 * pill)
    for spot in np.flatnonzero(is_spot):
        box = Box(*stats[spot, :4])
        shape = crop(labels, box) == spot
        inner = cv2.erode(shape.view(np.uint8), np.ones((3, 3), np.uint8), borderValue=(0,)) > 0
        is_plain = np.ptp(crop(image, box)[inner], axis=0).max() < _PLAIN_LEVELS
        is_spot[spot] = is_plain and np.mean(shape == shape[::-1, ::-1]) > 0.85
    return np.asarray(labels), np.flatnonzero(is_spot), middles[is_spot] + 0.5


def _is_tint_of(colour: Floats, floor: Floats) -> Bools:
    """For each bin, whether it is that colour, or has more or less of it against the floor."""
    middles, tint = _BIN_COLOURS - floor, colour - floor
    shares = (middles @ tint / max(float(tint @ tint), 1)).clip(0, 2)
    return np.asarray(np.abs(middles - shares[:, None] * tint).max(axis=1) < _SAME_TINT_LEVELS)


def _probes(lattice: Lattice) -> Ints:
    """The x and y of the pixels on short lines from each pill: those across, then those down."""
    pitch, limits = lattice.pitch, np.array(lattice.blobs.labels.shape[::-1]) - 1
    middles = lattice.origin + pitch * lattice.tiles_of(lattice.blobs.middles[lattice.pills])
    steps = np.linspace(0, _PROBE_TILES, round(_PROBE_TILES * pitch.max()) + 1)[:, None]
    lines = [
        np.concatenate([middles[:, None] + side * steps * way for side in (-1, 1)])
        for way in np.diag(pitch)
    ]
    return np.moveaxis(np.asarray(np.clip(lines, 0, limits), np.int64), -1, 0)


def _without_sprites(walls: Bools, is_drawn: Bools, pitch: Floats) -> Bools:
    """A sprite may have the walls' colour, but then it has eyes of another."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(walls.view(np.uint8))
    # Its thin parts are left out, since the blurred edges of a small wall have other colours too.
    eyes = cv2.erode((is_drawn & ~walls).view(np.uint8), np.ones((2, 2), np.uint8))
    sums, (left, top, width, height, area) = cv2.integral(eyes), stats.T
    right, bottom = left + width, top + height
    within = sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]
    is_wall = (stats[:, 2:4] > _SPRITE_TILES * pitch).any(axis=1) | (within <= area / 40)
    is_wall[0] = False
    # A mouth of the walls' colour may touch a wall, but has the sprite's body round it.
    bodies = cv2.morphologyEx(
        eyes, cv2.MORPH_CLOSE, np.ones(np.ceil(pitch[::-1] * 0.7).astype(int))
    )
    return np.asarray(is_wall[labels] & (bodies == 0))
