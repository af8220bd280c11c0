"""A lattice from the pills: many equal dots on a plain floor, which lie in chains."""

from collections.abc import Iterator

import numpy as np

from mspacbot.core.arrays import Ints
from mspacbot.vision.arcade.find.lattice import PILL_TILES, Drawing, Lattice, comb, in_cluster

_KINDS = 5
"""So many of the commonest kinds of dot on a floor are tried as the pills."""
_FEWEST_DOTS, _MOST_DOTS, _SAME_TINT_LEVELS = 12, 10_000, 70
_FEWEST_TILES, _SMALLEST_TILE_PIXELS = 10, 3.5
_FEWEST_LINKS, _LEAST_LINKS_A_PILL = 25, 0.6
"""Letters in lines of text are on a lattice too, but scattered over it, or linked one way."""


def lattices_of_pills(drawings: list[Drawing]) -> list[Lattice]:
    """The likeliest first."""
    fits = (_fit(each, dots) for each in drawings for dots in _equal_dots(each))
    return sorted(filter(_merit, filter(None, fits)), key=_merit, reverse=True)


def _equal_dots(drawing: Drawing) -> Iterator[Ints]:
    """Equal in size and colour, as far as resampling leaves them so."""
    sizes, tints = drawing.sizes, drawing.tints
    is_left = sizes.max(axis=1) <= min(drawing.is_drawn.shape) / _FEWEST_TILES
    kinds = np.c_[sizes, np.rint(tints / 128) + 2] @ (1 << 20, 125, 25, 5, 1)
    for _ in range(_KINDS):
        if is_left.sum() < _FEWEST_DOTS:
            return
        values, counts = np.unique(kinds[is_left], return_counts=True)
        is_kind = kinds == values[counts.argmax()]
        size, tint = sizes[is_kind][0], np.median(tints[is_kind], axis=0)
        is_alike = is_kind | (np.abs(tints - tint).max(axis=1) <= _SAME_TINT_LEVELS)
        # Which dots are most alike depends on how they fall on the pixels, and biases the pitch.
        dots = np.flatnonzero(is_alike & (np.abs(sizes - size) <= 0.3 * size + 2).all(axis=1))
        if _FEWEST_DOTS <= len(dots) <= _MOST_DOTS:
            yield dots
        is_left &= ~(is_alike & (np.abs(sizes - size) <= size // 4 + 1).all(axis=1))


def _fit(drawing: Drawing, dots: Ints) -> Lattice | None:
    places, size = drawing.middles[dots], np.median(drawing.sizes[dots], axis=0)
    distances = np.abs(places[:: len(places) // 50 + 1, None] - places).max(axis=2)
    step = np.median(np.partition(distances, 1)[:, 1])
    if step < max(_SMALLEST_TILE_PIXELS, size.min() / PILL_TILES):
        return None
    # Another game in the image has another origin, so only the largest cluster sets it.
    cluster = places[in_cluster(places / step / 1.5)]
    cluster = cluster if min(len(set(lines)) for lines in cluster.T // step) > 8 else places
    origin, pitch = np.transpose([comb(each, step / 1.7, 1.7 * step) for each in cluster.T])
    lattice = Lattice(drawing.floor_colour, origin, pitch, places, size, places).fitted(cluster)
    if lattice.is_on(cluster, 0.05 + 0.35 / step).mean() < 0.5:
        return None
    lattice = lattice.fitted(places)
    pills = places[lattice.is_on(places)]
    return lattice._replace(pills=pills, seeds=pills)


def _merit(lattice: Lattice) -> float:
    """By the links between neighbouring pills. 0 if they do not lie as pills do."""
    tiles = lattice.tiles_of(lattice.pills)
    columns, rows = (tiles - tiles.min(axis=0)).T
    grid = np.zeros((rows.max() + 1, columns.max() + 1), np.uint8)
    grid[rows, columns] = 1
    across, down = grid[:, 1:] & grid[:, :-1], grid[1:] & grid[:-1]
    links, squares = int(across.sum() + down.sum()), int((across[1:] & across[:-1]).sum())
    # Tiles of wall can be equal dots too, but they lie in blocks, and are larger.
    chains, room = links - 1.5 * squares, 1 - min(lattice.pill_size / lattice.pitch)
    is_chained = chains >= max(_FEWEST_LINKS, _LEAST_LINKS_A_PILL * len(tiles))
    return chains * room**2 if is_chained and min(across.sum(), down.sum()) >= links / 8 else 0
