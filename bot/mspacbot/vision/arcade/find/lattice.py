"""Finding the pills: many equal dots on a plain floor, which lie on a lattice."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from mspacbot.core.arrays import Bools, Floats, Ints, Rgb

BINS = 16**3
"""Colours are counted in bins of 16 levels a channel."""

_UNLIKE_LEVELS = 44
"""From the floor's colour, in some channel. Less is noise or shading."""
_FLOORS, _LEAST_FLOOR_SHARE = 4, 0.015
"""So many of the commonest colours are tried as the floor, if they have this share of the image."""
_KINDS = 4
"""So many of the commonest kinds of dot on a floor are tried as the pills."""
_FEWEST_DOTS, _MOST_DOTS = 12, 3000
_FEWEST_TILES = 10
"""Along the image's shorter side."""
_SAME_COLOUR_LEVELS = 70
_SMALLEST_TILE_PIXELS, _MOST_PILL_SHARE = 4, 0.72
"""A dot that takes more of its tile, both ways, is a block of wall."""
_ON_LATTICE_TILES = 0.22
_LEAST_CLEAR_SHARE = 0.75
_LOOP_LINKS = 15
"""What a loop is worth, in links. Tiles of wall can be equal dots too, but seldom make loops."""
_FEWEST_LINKS, _LEAST_LINKS_A_PILL = 25, 0.75
"""Pills lie in chains. Letters in lines of text are on a lattice too, but scattered over it."""


class Blobs(NamedTuple):
    """All that differs from one colour of floor, in connected parts. Part 0 is the floor."""

    floor: Floats
    labels: Ints
    sizes: Ints
    """Width and height."""
    areas: Ints
    middles: Floats
    colours: Floats
    """At the middle, or near it."""


class Lattice(NamedTuple):
    blobs: Blobs
    pills: Ints
    """Which of the blobs."""
    origin: Floats
    """The x and y of the middle of tile 0, 0. A pixel's own middle is at a half."""
    pitch: Floats
    """A tile's width and height."""
    merit: float

    def tiles_of(self, places: Floats) -> Ints:
        """Column and row."""
        return np.asarray(np.rint((places - self.origin) / self.pitch), np.int64)

    def is_on(self, places: Floats) -> Bools:
        misses = (places - self.origin) / self.pitch - self.tiles_of(places)
        return np.asarray(np.abs(misses).max(axis=1) < _ON_LATTICE_TILES)


def find_lattices(image: Rgb) -> list[Lattice]:
    """The likeliest first."""
    lattices = [
        lattice
        for floor in _floor_colours(image)
        for blobs in [_blobs_on(floor, image)]
        for dots in _equal_dots(blobs)
        if (lattice := _fit(blobs, dots))
    ]
    return sorted(lattices, key=lambda lattice: -lattice.merit)


def bins_of(image: Rgb) -> Ints:
    red, green, blue = np.moveaxis(image >> 4, -1, 0).astype(np.uint16)
    return np.asarray(red << 8 | green << 4 | blue)


def _floor_colours(image: Rgb) -> Iterator[Floats]:
    step = max(min(image.shape[:2]) // 200, 1)
    pixels = image[::step, ::step].reshape(-1, 3)
    least = _LEAST_FLOOR_SHARE * len(pixels)
    for _ in range(_FLOORS):
        bins = bins_of(pixels)
        commonest = pixels[bins == np.bincount(bins, minlength=1).argmax()]
        if len(commonest) < least:
            return
        yield (colour := np.median(commonest, axis=0))
        pixels = pixels[np.abs(pixels - colour).max(axis=1) > _UNLIKE_LEVELS]


def _blobs_on(floor: Floats, image: Rgb) -> Blobs:
    is_drawn = cv2.bitwise_not(cv2.inRange(image, floor - _UNLIKE_LEVELS, floor + _UNLIKE_LEVELS))
    _, labels, stats, middles = map(np.asarray, cv2.connectedComponentsWithStats(is_drawn))
    x, y = np.rint(np.nan_to_num(middles)).astype(int).T
    return Blobs(
        floor, labels, stats[:, 2:4], stats[:, 4], middles + 0.5, image[y, x].astype(float)
    )


def _equal_dots(blobs: Blobs) -> Iterator[Ints]:
    """Equal in size and colour, as far as resampling leaves them so."""
    dots = np.flatnonzero(blobs.sizes.max(axis=1) <= min(blobs.labels.shape) / _FEWEST_TILES)
    for _ in range(_KINDS):
        if len(dots) < _FEWEST_DOTS:
            return
        sizes, colours = blobs.sizes[dots], blobs.colours[dots]
        kinds = np.c_[sizes, colours // 64] @ (1 << 16, 64, 16, 4, 1)
        _, firsts, counts = np.unique(kinds, return_index=True, return_counts=True)
        example = firsts[counts.argmax()]
        is_alike = (np.abs(sizes - sizes[example]) <= 1 + sizes[example] // 4).all(axis=1)
        tints = _tints(blobs)[dots]
        is_alike &= np.abs(tints - tints[example]).max(axis=1) <= _SAME_COLOUR_LEVELS
        is_alike |= kinds == kinds[example]
        if _FEWEST_DOTS <= is_alike.sum() <= _MOST_DOTS:
            yield dots[is_alike]
        dots = dots[~is_alike]


def _fit(blobs: Blobs, dots: Ints) -> Lattice | None:
    size, tints = np.median(blobs.sizes[dots], axis=0), _tints(blobs)
    # Which dots are most alike depends on how they fall on the pixels, and would bias the pitch.
    is_dot = np.abs(tints - np.median(tints[dots], axis=0)).max(axis=1) <= _SAME_COLOUR_LEVELS
    is_dot &= (np.abs(blobs.sizes - size) <= 0.3 * size + 2).all(axis=1)
    dots = np.union1d(dots, np.flatnonzero(is_dot)[:_MOST_DOTS])
    places = blobs.middles[dots]
    across, down = _step(places, size[1]), _step(places[:, ::-1], size[0])
    if not (across or down):
        return None
    origin, pitch = np.transpose([*map(_comb, places.T, (across or down, down or across))])
    lattice = Lattice(blobs, dots, origin, pitch, 0.0)
    pills = dots[lattice.is_on(places)]
    is_too_close = pitch.min() < _SMALLEST_TILE_PIXELS or (size / pitch).min() > _MOST_PILL_SHARE
    if is_too_close or len(pills) < _FEWEST_DOTS:
        return None
    # Plain floor lies all round a pill. The holes in hollow tiles of wall have other holes near.
    round_them = blobs.middles[pills, None] + 0.45 * pitch * np.array(
        [(1, 0), (0, 1), (-1, 0), (0, -1)]
    )
    x, y = round_them.clip(0, np.array(blobs.labels.shape[::-1]) - 1).astype(int).T
    if np.mean(blobs.labels[y, x] == 0) < _LEAST_CLEAR_SHARE:
        return None
    merit = _merit(lattice.tiles_of(blobs.middles[pills]))
    if merit < max(_FEWEST_LINKS, _LEAST_LINKS_A_PILL * len(pills)):
        return None
    return lattice._replace(pills=pills, merit=merit)


def _tints(blobs: Blobs) -> Floats:
    """A small dot is dimmed by how it falls between pixels, so its colour is made full."""
    tints = blobs.colours - blobs.floor
    return np.asarray(255 * tints / np.maximum(np.abs(tints).max(axis=1, keepdims=True), 1))


def _step(places: Floats, leeway: float) -> float:
    """The usual distance from a dot to the next on its line. 0 if there is none."""
    x, y = places[np.argsort(places[:, 1])].T
    lines = np.r_[0, np.cumsum(np.diff(y) > max(leeway / 3, 1))]
    order = np.lexsort((x, lines))
    steps = np.diff(x[order])[np.diff(lines[order]) == 0]
    steps = np.sort(steps[steps >= _SMALLEST_TILE_PIXELS])
    if len(steps) < _FEWEST_DOTS // 2:
        return 0.0
    ends = np.searchsorted(steps, steps * 1.15 + 1.5, side="right")
    counts = ends - np.arange(len(steps))
    # Upright corridors that lie two or three tiles apart may outnumber the neighbours.
    first = int(np.argmax(counts >= max(counts.max() / 3, _FEWEST_DOTS // 2)))
    first += int(counts[first : ends[first]].argmax())
    return float(steps[first : ends[first]].mean())


def _comb(places: Floats, step: float) -> tuple[float, float]:
    """The start and the step, near that one, of the even marks that lie nearest to the places."""
    steps = step * np.linspace(0.85, 1.15, 601)
    sums = np.exp(2j * np.pi * (places - places.min()) / steps[:, None]).sum(axis=1)
    best = np.abs(sums).argmax()
    return places.min() + np.angle(sums[best]) / (2 * np.pi) * steps[best], steps[best]


def _merit(tiles: Ints) -> float:
    columns, rows = (tiles - tiles.min(axis=0)).T
    grid = np.zeros((rows.max() + 1, columns.max() + 1), np.uint8)
    grid[rows, columns] = 1
    across, down = grid[:, 1:] & grid[:, :-1], grid[1:] & grid[:-1]
    links, squares = int(across.sum() + down.sum()), int((across[1:] & across[:-1]).sum())
    parts = cv2.connectedComponents(grid, connectivity=4)[0] - 1
    loops = links - int(grid.sum()) + parts - squares
    return links - 2 * squares + _LOOP_LINKS * loops
