"""A lattice from the pills: many equal dots on a plain floor, which lie in chains."""

from collections.abc import Iterator

import numpy as np

from mspacbot.core.arrays import Bools, Floats, Ints
from mspacbot.vision.arcade.find.lattice import PILL_TILES, Drawing, Lattice, comb, in_cluster

_KINDS = 5
"""So many of the commonest kinds of dot on a floor are tried as the pills."""
_FEWEST_IN_ROWS, _MOST_DOTS, _SMALLEST_PIXELS, _SAME_TINT_LEVELS = 8, 10_000, 2.6, 70
_FEWEST_LINKS, _LEAST_LINKS_A_PILL, _FEWEST_TILES = 25, 0.6, 11
"""Pills have at least this many links to neighbours, in all and for each pill, and span this many
tiles each way. Letters lie on a lattice too, but are scattered."""


def lattices_of_pills(drawings: list[Drawing]) -> list[Lattice]:
    """The lattices that the dots suggest, the likeliest first."""
    fits = (_fit(each, dots) for each in drawings for dots in _equal_dots(each))
    return sorted(filter(_rating, filter(None, fits)), key=_rating, reverse=True)


def _in_rows(middles: Floats, sizes: Ints) -> Bools:
    """Which blobs stand apart at even steps in a row. Letters may be many, but seldom do that."""
    order = np.lexsort((middles[:, 0], middles[:, 1].round()))
    steps = np.diff(middles[order, 0])
    is_apart = steps[1:] * PILL_TILES >= np.maximum(sizes[order[1:-1], 0], _SMALLEST_PIXELS)
    return np.isin(np.arange(len(order)), order[1:-1][is_apart & (np.abs(np.diff(steps)) < 2.1)])


def _equal_dots(drawing: Drawing) -> Iterator[Bools]:
    """Masks of the blobs that are equal in size and colour, allowing for resampling."""
    sizes, tints, is_left = drawing.sizes, drawing.tints, _in_rows(drawing.middles, drawing.sizes)
    kinds = np.c_[sizes, np.rint(tints / 128) + 2] @ (1 << 20, 125, 25, 5, 1)
    for _ in range(_KINDS):
        if is_left.sum() < _FEWEST_IN_ROWS:
            return
        values, counts = np.unique(kinds[is_left], return_counts=True)
        is_kind = kinds == values[counts.argmax()]
        size, tint = sizes[is_kind][0], np.median(tints[is_kind], axis=0)
        is_alike = is_kind | (np.abs(tints - tint).max(axis=1) <= _SAME_TINT_LEVELS)
        is_alike &= (np.abs(sizes - size) <= 0.3 * size + 2).all(axis=1)
        is_left &= ~is_alike
        yield is_alike


def _fit(drawing: Drawing, is_dot: Bools) -> Lattice | None:
    places, sizes = drawing.middles[is_dot], drawing.sizes[is_dot]
    is_chained = _in_rows(places, sizes) | _in_rows(places[:, ::-1], sizes[:, ::-1])
    if not _FEWEST_IN_ROWS <= len(chained := places[is_chained]) <= _MOST_DOTS:
        return None
    distances = np.abs(chained[:: len(chained) // 60 + 1, None] - places).max(axis=2)
    step = max(np.median(np.partition(distances, 1)[:, 1]), _SMALLEST_PIXELS)
    # Another game in the image has another origin, so only the largest cluster sets it.
    cluster, size = chained[in_cluster(chained / step / 2)], np.median(sizes[is_chained], axis=0)
    cluster = cluster if min(len(set(lines)) for lines in cluster.T // step) > 8 else chained
    origin, pitch = np.transpose([comb(each, step / 1.7, 1.7 * step) for each in cluster.T])
    lattice = Lattice(drawing.floor_colour, origin, pitch, places, size, places).fitted(cluster)
    if lattice.is_on(cluster, 0.05 + 0.35 / step).mean() < 0.5:
        return None
    is_on, is_near = (lattice := lattice.fitted(chained)).is_on(places), distances.min(0) < 4 * step
    return lattice._replace(pills=places[is_on], seeds=places[is_on & (is_near | is_chained)])


def _rating(lattice: Lattice) -> float:
    """A rating that grows with the links between neighbouring dots. 0 if they are unlike pills."""
    tiles = lattice.tiles_of(lattice.seeds)
    columns, rows = (tiles - tiles.min(axis=0)).T
    grid = np.zeros((rows.max() + 1, columns.max() + 1), np.uint8)
    grid[rows, columns] = 1
    across, down = grid[:, 1:] & grid[:, :-1], grid[1:] & grid[:-1]
    links, squares = int(across.sum() + down.sum()), int((across[1:] & across[:-1]).sum())
    # Tiles of wall can be equal dots too, but they lie in blocks, and are larger.
    chains, room = links - 1.5 * squares, 1 - min(lattice.pill_size / lattice.pitch)
    is_chained = chains >= max(_FEWEST_LINKS, _LEAST_LINKS_A_PILL * len(tiles))
    is_spread = min(grid.shape) >= _FEWEST_TILES and min(across.sum(), down.sum()) >= links / 8
    return chains * room**2 if is_chained and is_spread else 0
