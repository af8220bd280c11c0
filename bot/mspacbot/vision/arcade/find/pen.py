"""Finding the ghosts' pen: a box of wall with a corridor round it, unlike the other blocks."""

from collections.abc import Iterator
from itertools import product

import cv2
import numpy as np

from mspacbot.core.arrays import Bools, Floats
from mspacbot.vision.arcade.find.scenery import CELLS, SQUARE, Scenery

_HEIGHTS, _WIDTHS = range(3, 14), range(4, 18)
"""The sizes that a pen may have, in tiles, with its walls."""
_MOST_BOXES, _LEAST_SIGNS = 30, 0.45
"""A pen's signs must exceed its flaws by `_LEAST_SIGNS`, where a clear sign counts 1. The weights
of signs and flaws were tuned on generated games."""


def find_pen(floor: Bools, scenery: Scenery) -> tuple[Bools, Bools]:
    """Masks of the pen's inside and its door. Both are all false if there is no pen."""
    pen, door, best = np.zeros_like(floor), np.zeros_like(floor), -0.6
    walls, others = scenery.walls.mean(axis=(2, 3)), scenery.others.mean(axis=(2, 3))
    is_deep = cv2.dilate(floor.view(np.uint8), SQUARE) == 0
    gaps = np.select([~floor, walls > 0.1, others > 0.25], [0, 0.02, 0.15], 1.0)
    for flaws, top, left, bottom, right in sorted(_boxes(floor, gaps))[:_MOST_BOXES]:
        inside, box, ring = (np.s_[top - n : bottom + n, left - n : right + n] for n in (-1, 0, 1))
        gap, signs = _door(floor[ring] | (others[ring] > 0.4), scenery.part(box))
        # Other signs are ghosts, a hollow where other walls are solid, and no pills round about.
        is_elsewhere = is_deep.copy()
        is_elsewhere[box] = False
        usual = np.quantile(walls[is_elsewhere], 0.9) if is_elsewhere.any() else 0
        signs += min(np.sum((others[inside] > 0.4) | (walls[inside] > usual + 0.5)) / 3, 1)
        signs += np.mean(walls[inside] < usual / 2 - 0.15)
        signs += 0.6 * (not scenery.pills[ring].any() and walls[inside].mean() < 0.2)
        flaws += 0.6 * (gaps[box][~gap].sum() - gaps[inside].sum())
        flaws += 0.15 * scenery.pills[box].sum() + 1.5 * np.mean(walls[inside] > 0.8)
        flaws += 1.2 * np.abs(np.divide((top + bottom, left + right), floor.shape) - 1).sum()
        if signs - flaws > _LEAST_SIGNS and (merit := min(signs, 2) / 5 - flaws) > best:
            best, pen[:], door[:] = merit, False, False
            pen[inside], door[box] = True, gap
    return pen, door


def _boxes(floor: Bools, gaps: Floats) -> Iterator[tuple[float, int, int, int, int]]:
    """Boxes with few gaps in their rims, each after a penalty for having no corridor round it."""
    layers, (rows, columns) = np.dstack([floor, gaps]), floor.shape
    for height, width in product(_HEIGHTS, _WIDTHS):
        sizes = ((width + more, height + more) for more in (2, 0, -2))
        outer, box, inner = (cv2.boxFilter(layers, -1, size, normalize=False) for size in sizes)
        flaws = 4 - 4 * (outer - box)[..., 0] / (2 * (height + width) + 4)
        for y, x in np.argwhere((flaws < 1.5) & ((box - inner)[..., 1] < 3.5)).tolist():
            top, left = y - height // 2, x - width // 2
            if 0 < top < rows - height and 0 < left < columns - width:
                yield flaws[y, x], top, left, top + height, left + width


def _door(around: Bools, box: Scenery) -> tuple[Bools, float]:
    """The door among the tiles of the box, and how plainly it shows."""
    door = np.zeros_like(box.pills)
    for turns in (0, 2, 1, 3):  # Each side in turn is put on top.
        walls, others = (np.rot90(np.rot90(it, turns)[0, 1:-1], turns, (1, 2)) for it in box[:2])
        is_way = walls[:, :, CELLS // 2 - 2 : CELLS // 2 + 2].any(axis=1).mean(axis=1) < 0.5
        is_way &= np.rot90(around, turns)[0, 2:-2]
        is_middle = np.abs(np.arange(len(walls)) - (len(walls) - 1) / 2) < 1
        is_plain = is_way.any() and others[is_way].mean() < 0.4
        if is_way[is_middle].any() and (is_plain or not turns):
            np.rot90(door, turns)[0, 1:-1] = is_middle
            return door, 0.6 + 0.4 * is_plain - 0.3 * bool(turns)
        if is_plain and np.ptp(np.flatnonzero(is_way)) < 2:
            np.rot90(door, turns)[0, 1:-1] = is_way
            return door, 0.4
    # A door that has the walls' own colour is usually in the middle of the top.
    door[0, (door.shape[1] - 1) // 2 : door.shape[1] // 2 + 1] = True
    return door, 0.0 if around[0, 1:-1][door[0]].all() else -1.0
