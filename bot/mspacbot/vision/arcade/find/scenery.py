"""Which pixels are wall, learnt from what stands beside the corridors, and brought onto tiles."""

from typing import NamedTuple

import cv2
import numpy as np

from mspacbot.core.arrays import Bools, Box, Floats, Ints, Rgb
from mspacbot.vision.arcade.find.lattice import BINS, Lattice, bins_of, is_within, unlike
from mspacbot.vision.place import crop

TileBox = tuple[slice, slice]

CELLS = 12
"""A tile is divided into this many cells each way."""
SQUARE = np.ones((3, 3), np.uint8)

_MARGIN_TILES, _LEAST_TILES, _BEYOND_TILES = 8, 32, 3
"""The board is sought `_MARGIN_TILES` round the seeds, or `_LEAST_TILES` from the farthest seed if
that is more, but at most `_BEYOND_TILES` past the image's edge."""
_PATCH_TILES, _FEWEST_PATCHES, _LEAST_PATCH_SHARE = 3, 10, 0.14
"""A wall's colour shows in at least this many, and this share, of the maze's patches of 3×3 tiles.
A sprite's colour shows in fewer."""
_SPRITE_TILES, _POWER_PILL_TILES, _PLAIN_LEVELS = 2.4, 1.35, 90


class Scenery(NamedTuple):
    """Masks by row and column of tiles. `walls` and `others` have two more axes, for cells."""

    walls: Bools
    others: Bools
    """Neither floor, pill nor wall: sprites, a door, lettering, and what is beyond the image."""
    seeds: Bools
    pills: Bools
    dots: Bools
    """Pills, and what is much like one but may be a small wall."""
    spots: Bools
    """Large, plain dots. Those on the floor are power pills."""

    def part(self, box: TileBox) -> "Scenery":
        return Scenery(*(layer[box] for layer in self))


def scenery_of(image: Rgb, lattice: Lattice) -> tuple[Scenery, Floats]:
    """The scenery, and the place in the image of its first tile's top left corner."""
    pitch, seeds = lattice.pitch, lattice.tiles_of(lattice.seeds)
    margin = np.maximum(_MARGIN_TILES, _LEAST_TILES - np.ptp(seeds, axis=0))
    first, last = lattice.tiles_of(np.array([(0, 0), image.shape[1::-1]]))
    first = np.maximum(seeds.min(axis=0) - margin, first - _BEYOND_TILES)
    counts = np.minimum(seeds.max(axis=0) + margin, last + _BEYOND_TILES) + 1 - first
    corner = lattice.origin + pitch * (first - 0.5)
    start, end = np.maximum([corner, corner + pitch * counts + 1], 0).astype(int)
    image, dots = image[start[1] : end[1], start[0] : end[0]], lattice.pills - start
    seeds, lattice = lattice.seeds - start, lattice._replace(origin=corner + pitch / 2 - start)

    def marked(places: Floats) -> Bools:
        marks, tiles = np.zeros(counts[::-1], np.bool_), lattice.tiles_of(places)
        marks[*tiles[is_within(tiles, 0 * counts, counts - 1)].T[::-1]] = True
        return marks

    is_drawn, reach = unlike(image, lattice.floor_colour), lattice.pill_size / 2 + 1
    pills = dots[_is_typical(image, dots, reach)] if len(dots) else dots
    for left, top, right, bottom in np.c_[pills - reach, pills + reach].round().clip(0).astype(int):
        is_drawn[top:bottom, left:right] = False
    walls = _walls(image, is_drawn, lattice, marked(seeds))
    walls &= ~_sprites(is_drawn, walls, pitch)
    others = is_drawn & ~walls
    spots = np.r_[_spots(image, is_drawn, lattice), _spots(image, others, lattice)]
    cells = _on_cells(walls, lattice, counts, False), _on_cells(others, lattice, counts, True)
    return Scenery(*cells, *map(marked, (seeds, pills, dots, spots))), corner


def _is_typical(image: Rgb, dots: Floats, reach: Floats) -> Bools:
    size = np.ceil(2 * reach).astype(int).tolist()
    colours = [cv2.mean(cv2.getRectSubPix(image, size, dot)) for dot in (dots - 0.5).tolist()]
    misses = np.abs(colours - np.median(colours, axis=0)).max(axis=1)
    return np.asarray(misses <= 1.5 * np.quantile(misses, 0.9) + 3)


def _walls(image: Rgb, is_drawn: Bools, lattice: Lattice, seeds: Bools) -> Bools:
    columns, rows = lattice.tiles_of(np.arange(max(is_drawn.shape))[:, None] + 0.5).T
    is_near = np.pad(cv2.dilate(seeds.view(np.uint8), SQUARE) > 0, (0, 2))
    y, x = np.nonzero(is_drawn & is_near[rows[: len(image)]][:, columns[: image.shape[1]]])
    shows = np.zeros((*np.floor_divide(is_near.shape, _PATCH_TILES) + 1, BINS), np.bool_)
    shows[rows[y] // _PATCH_TILES, columns[x] // _PATCH_TILES, (bins := bins_of(image))[y, x]] = (
        True
    )
    least = max(_FEWEST_PATCHES, _LEAST_PATCH_SHARE * shows.any(axis=2).sum())
    return np.asarray(is_drawn & (shows.sum(axis=(0, 1)) >= least)[bins])


def _sprites(is_drawn: Bools, walls: Bools, pitch: Floats) -> Bools:
    """Small blobs with some colour that is not the walls', if only in their eyes.

    The rest of such a blob is no wall either, though its body or its blurred rim may look like one.
    """
    count, labels, stats, _ = cv2.connectedComponentsWithStats(is_drawn.view(np.uint8))
    eyes = cv2.erode((is_drawn & ~walls).view(np.uint8), SQUARE[1:, 1:]) > 0
    shares = np.bincount(labels[eyes], minlength=count) / np.maximum(stats[:, 4], 1)
    is_small = (stats[:, 2:4] < _SPRITE_TILES * pitch).all(axis=1)
    return np.asarray(np.take(is_small & (shares > 0.01), labels.astype(int)))


def _spots(image: Rgb, mask: Bools, lattice: Lattice) -> Floats:
    """The middles of large dots that have no eyes or mouth, or have a twin across the maze."""
    # The blurred edges of walls are taken away, since they may touch it.
    solid = cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, SQUARE)
    _, labels, stats, middles = cv2.connectedComponentsWithStats(solid)
    narrowest, widest = np.sort(stats[:, 2:4] / lattice.pitch).T
    is_spot = (widest <= _POWER_PILL_TILES) & (narrowest > widest / 2)
    is_spot &= stats[:, 4] > 1.6 * lattice.pill_size.prod()
    is_spot[is_spot] = lattice.is_on(middles[is_spot] + 0.5)
    for spot in (spots := np.flatnonzero(is_spot)):
        shape = crop(labels, box := Box(*stats[spot, :4])) == spot
        inner = cv2.erode(shape.view(np.uint8), SQUARE, borderValue=(0,)) > 0
        is_plain = inner.any() and np.ptp(crop(image, box)[inner], axis=0).max() < _PLAIN_LEVELS
        is_even = np.mean((shape == shape[::-1]) & (shape == shape[:, ::-1])) > 0.8
        across, down = np.abs((middles[spots] - middles[spot]) / lattice.pitch).T
        is_twin = (across > 12) & (down < 0.1) & (np.abs(stats[spots, 4] / shape.sum() - 1) < 0.1)
        is_spot[spot] = (is_plain and is_even and shape.mean() > 0.45) or is_twin.any()
    return np.asarray(middles[is_spot] + 0.5)


def _on_cells(mask: Bools, lattice: Lattice, counts: Ints, beyond: bool) -> Bools:
    """A cell is set if one of its pixels is, so that no thin line is lost."""
    cell = lattice.pitch / CELLS
    pixels = np.ceil(cell - 0.01).astype(int)
    grown = cv2.dilate(mask.view(np.uint8), np.ones(pixels[::-1], np.uint8), anchor=(0, 0))
    warp = np.c_[np.diag(cell), lattice.origin + (cell - lattice.pitch - pixels) / 2]
    how = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
    cells = cv2.warpAffine(grown, warp, (counts * CELLS).tolist(), flags=how, borderValue=(beyond,))
    return np.asarray(cells.reshape(counts[1], CELLS, counts[0], CELLS).swapaxes(1, 2) > 0)
