"""A lattice from the walls alone: corridors are equally wide gaps between parallel walls."""

from collections.abc import Iterator

import cv2
import numpy as np

from mspacbot.core.arrays import Bools, Floats
from mspacbot.vision.arcade.find.lattice import PILL_TILES, Drawing, Lattice, comb, in_cluster

_ROW_STEP, _NARROWEST_PIXELS, _FEWEST_GAPS, _MOST_STRETCH = 2, 7, 30, 1.6
_WIDTHS = 3
"""This many of the commonest gap widths are tried as the upright corridors' width."""
_CORRIDOR_TILES, _LEEWAY = np.array([(2.3, 0.9), (0.87, 1.15)])
"""The widest and narrowest corridor in tiles (the machine's is 2), and each axis's pitch range."""


def lattices_of_corridors(drawing: Drawing) -> Iterator[Lattice]:
    across = _gaps(drawing.is_drawn)
    down = _gaps(cv2.transpose(drawing.is_drawn.view(np.uint8)).view(np.bool_))[:, (1, 0, 2)]
    for _ in range(_WIDTHS):
        if len(across) < _FEWEST_GAPS:
            return
        is_usual = _is_usual(across[:, 0], across[:, 2])
        upright, across, width = across[is_usual], across[~is_usual], across[is_usual, 2].mean()
        upright = upright[in_cluster(upright[:, :2] / (4 * width))]
        is_near = (np.abs(down - upright.mean(axis=0)) < np.ptp(upright, axis=0))[:, :2].all(axis=1)
        level = down[is_near & (np.abs(np.log(down[:, 2] / width)) < np.log(_MOST_STRETCH))]
        if min(len(upright), len(level)) >= _FEWEST_GAPS:
            yield from _fit(drawing, upright, level[_is_usual(level[:, 1], level[:, 2])])


def _fit(drawing: Drawing, *gaps: Floats) -> Iterator[Lattice]:
    axes = [(each[:, axis], float(np.median(each[:, 2]))) for axis, each in enumerate(gaps)]
    # Corridors often lie three tiles apart, so one axis alone may fit a step of one and a half.
    tiles = max(width / comb(places, *width / _CORRIDOR_TILES)[1] for places, width in axes)
    origin, pitch = np.transpose([comb(at, *width / tiles * _LEEWAY) for at, width in axes])
    # Along its corridor, a gap is moved to the middle of its tile.
    seeds, is_along = np.vstack(gaps)[:, :2], np.repeat([(0, 1), (1, 0)], [*map(len, gaps)], axis=0)
    seeds = np.where(is_along, origin + pitch * np.rint((seeds - origin) / pitch), seeds)
    lattice = Lattice(drawing.floor_colour, origin, pitch, seeds, pitch, seeds).fitted(seeds)
    is_on, lines = lattice.is_on(seeds), np.unique(seeds[is_along == 0], return_index=True)[1]
    if max(is_on.mean(), is_on[lines].mean()) > 0.7:
        is_near = np.abs(drawing.middles - seeds.mean(axis=0)) < 0.7 * np.ptp(seeds, axis=0)
        is_pill = (is_near & (drawing.sizes < PILL_TILES * pitch)).all(axis=1)
        is_pill &= lattice.is_on(drawing.middles)
        size = np.median(drawing.sizes[is_pill], axis=0) if is_pill.any() else pitch / 4
        yield lattice._replace(pills=drawing.middles[is_pill], pill_size=size, seeds=seeds[is_on])


def _gaps(is_drawn: Bools) -> Floats:
    """The x, y and width of each run of floor along a row that is the same in the next row."""
    rows = is_drawn[::_ROW_STEP]
    y, x = np.divmod(np.flatnonzero(rows[:, 1:] != rows[:, :-1]), rows.shape[1] - 1)
    is_gap = (np.diff(y) == 0) & (np.diff(x) >= _NARROWEST_PIXELS) & rows[y, x][:-1]
    y, left, right = y[:-1][is_gap], x[:-1][is_gap] + 1, x[1:][is_gap] + 1
    runs = left << 32 | right << 16 | y
    gaps = np.c_[(left + right) / 2, y * _ROW_STEP + 1, right - left]
    return np.asarray(gaps[np.isin(runs + 1, runs)])


def _is_usual(middles: Floats, widths: Floats) -> Bools:
    """Which gaps have the commonest width. One long gap, as beside a window, counts for little."""
    kinds, counts = np.unique(widths * 2**16 + middles, return_counts=True)
    weights = np.bincount((kinds // 2**16).astype(int), np.sqrt(counts * (kinds // 2**16)))
    usual = np.convolve(weights, (1, 2, 1), "same").argmax()
    return np.asarray(np.abs(widths - usual) <= 1 + usual // 12)
