"""What is drawn on each colour that may be the floor's, and a lattice of tiles among it."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from mspacbot.core.arrays import Bools, Floats, Ints, Rgb

BINS = 16**3
"""Colours are counted in bins of 16 levels a channel."""
_UNLIKE_LEVELS = 44
"""A drawn pixel differs from the floor by more in some channel. Less may be noise or shading."""
PILL_TILES = 0.72
"""A dot that takes more than this share of its tile, both ways, is a block of wall."""
_FLOORS, _LEAST_FLOOR_SHARE = 4, 0.003
"""So many of the commonest colours are tried as the floor, if they have this share of the image."""
_PITCH_INERTIA = 300
"""Damps a fit of the pitch, in square tiles. Places that are spread less say little about it."""


class Drawing(NamedTuple):
    """All that differs from one floor colour. `middles`, `sizes` and `tints` have a row a blob."""

    floor_colour: Floats
    is_drawn: Bools
    middles: Floats
    sizes: Ints
    tints: Floats
    """Each blob's colour at full strength, since a small dot dims as it falls between pixels."""

    def without(self, first: Floats, last: Floats) -> "Drawing":
        """Drop the blobs between two corners. It also fills that box of `is_drawn`, in place."""
        (left, top), (right, bottom) = np.maximum([first, last], 0).astype(int)
        self.is_drawn[top:bottom, left:right] = True
        is_kept = ~is_within(self.middles, first, last)
        return Drawing(*self[:2], self.middles[is_kept], self.sizes[is_kept], self.tints[is_kept])


class Lattice(NamedTuple):
    """A grid of tiles. Places are x and y in the image, where pixel 0's middle is at 0.5."""

    floor_colour: Floats
    origin: Floats
    """The middle of tile 0, 0."""
    pitch: Floats
    pills: Floats
    pill_size: Floats
    seeds: Floats
    """Places in corridors: most pills, or else places between parallel walls."""

    def tiles_of(self, places: Floats) -> Ints:
        """The column and row of each place."""
        return np.asarray(np.rint((places - self.origin) / self.pitch), np.int64)

    def is_on(self, places: Floats, tiles: float = 0.22) -> Bools:
        misses = (places - self.origin) / self.pitch - self.tiles_of(places)
        return np.asarray(np.abs(misses).max(axis=1) < tiles)

    def fitted(self, places: Floats) -> "Lattice":
        """Refit the grid by least squares to the places that lie near its tiles' middles."""
        if not len(places := places[self.is_on(places)]):
            return self
        tiles = self.tiles_of(places)
        spread, misses = tiles - tiles.mean(axis=0), places - self.origin - self.pitch * tiles
        change = (spread * misses).sum(axis=0) / ((spread**2).sum(axis=0) + _PITCH_INERTIA)
        pitch = self.pitch + change
        return self._replace(origin=(places - pitch * tiles).mean(axis=0), pitch=pitch)


def drawings_in(image: Rgb) -> Iterator[Drawing]:
    step = max(min(image.shape[:2]) // 200, 1)
    pixels, beside = image[::step, :-1:step].reshape(-1, 3), image[::step, 1::step].reshape(-1, 3)
    least = max(_LEAST_FLOOR_SHARE * len(pixels), 1)
    pixels = pixels[bins_of(pixels) == bins_of(beside)]  # A floor is plainer than a photograph.
    for _ in range(_FLOORS):
        bins = bins_of(pixels)
        commonest = pixels[bins == np.bincount(bins, minlength=1).argmax()]
        if len(commonest) < least:
            return
        colour = np.median(commonest, axis=0)
        is_drawn = unlike(image, colour)
        _, _, stats, middles = cv2.connectedComponentsWithStats(is_drawn.view(np.uint8))
        x, y = np.rint(middles[1:]).astype(int).T
        tints = image[y, x] - colour
        tints *= 255 / np.abs(tints).max(axis=1, keepdims=True, initial=1)
        yield Drawing(colour, is_drawn, middles[1:] + 0.5, np.asarray(stats[1:, 2:4]), tints)
        pixels = pixels[np.abs(pixels - colour).max(axis=1) > _UNLIKE_LEVELS / 2]


def unlike(image: Rgb, colour: Floats) -> Bools:
    return np.asarray(cv2.inRange(image, colour - _UNLIKE_LEVELS, colour + _UNLIKE_LEVELS) == 0)


def bins_of(image: Rgb) -> Ints:
    red, green, blue = np.moveaxis(image >> 4, -1, 0).astype(np.uint16)
    return np.asarray(red << 8 | green << 4 | blue)


def is_within(places: Floats | Ints, first: Floats | Ints, last: Floats | Ints) -> Bools:
    return np.asarray(((places >= first) & (places <= last)).all(axis=1))


def in_cluster(places: Floats) -> Bools:
    """Which places are in the largest cluster. Neighbouring unit squares are of one cluster."""
    x, y = places.astype(int).T
    squares = np.zeros((y.max() + 1, x.max() + 1), np.uint8)
    squares[y, x] = 1
    clusters = cv2.connectedComponents(squares)[1][y, x]
    return np.asarray(clusters == np.bincount(clusters).argmax())


def comb(places: Floats, least: float, most: float) -> tuple[float, float]:
    """Fit evenly spaced marks to places along one axis. Return their start and their step."""
    places, counts = np.unique(np.rint(places * 4) / 4, return_counts=True)
    steps = np.geomspace(most, least, 600)
    sums = np.exp(2j * np.pi * (places - places[0]) / steps[:, None]) @ np.log1p(counts)
    fits = np.abs(sums)  # Half the step fits as well as the step, so the first high peak is taken.
    best = np.argmax((fits >= 0.98 * fits.max()) & (fits >= np.r_[fits[1:], 0]))
    return places[0] + np.angle(sums[best]) / (2 * np.pi) * steps[best], steps[best]
