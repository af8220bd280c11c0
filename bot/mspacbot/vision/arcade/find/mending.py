"""The likeliest floor, given how this maze's walls look and how mazes are built.

Sprites and lettering hide some walls, and pass for others. But a wall is drawn alike wherever it
lies as far from the floor, and that is learnt from the first floor. So each tile has a cost for
each of the 512 ways in which it and its eight neighbours can be floor, and the sum is made least.
"""

from itertools import product

import cv2
import numpy as np

from mspacbot.core.arrays import Bools, Floats, Ints
from mspacbot.vision.arcade.find.scenery import CELLS, Scenery

_STRAY_SHARE, _SURE_SHARE = 0.15, 0.98
"""The lower and upper limits on the chance that a cell has the walls' colour."""
_DEAD_END, _ROOM_EDGE, _TUNNEL, _PILL_IN_WALL = 0.9, 0.07, 0.2, 3.0
"""Costs, in units of what a clearly seen wall tile gains. Tuned on generated games."""
_MOVES = (1, 1), (1, 2), (2, 1), (1, 3), (3, 1), (2, 2), (1, 4), (4, 1)
"""The heights and widths of the boxes of tiles that are tried as all floor, and as all wall."""
_MOST_ROUNDS = 12
_BITS = 1 << np.arange(9).reshape(3, 3)
_PATTERNS = (np.arange(512)[:, None, None] & _BITS) > 0
_IS_FLOOR = _PATTERNS[:, 1, 1]
_IS_DEAD_END = _IS_FLOOR & (_PATTERNS[:, (0, 1, 1, 2), (1, 0, 2, 1)].sum(axis=1) < 2)
_ROOMS = [_PATTERNS[:, y : y + 2, x : x + 2].all(axis=(1, 2)) for y, x in ((0, 0), (0, 1), (1, 0))]
_ROOM_EDGES = np.not_equal(_ROOMS[0], _ROOMS[1:]).sum(axis=0)
"""A room is floor at least two tiles wide. Only its outline costs, so no wall is put into it."""
_STEPS = np.array([np.arange(CELLS) + 1, np.zeros(CELLS, int), CELLS - np.arange(CELLS)])
_DEPTHS = np.maximum(_STEPS[:, None, :, None], _STEPS[:, None]).reshape(9, -1)
"""The distance in cells from each of the nine tiles to each cell of the middle one."""
_NEAREST = np.where(_PATTERNS.reshape(512, 9, 1), _DEPTHS, CELLS + 1).min(axis=1)
_KINDS = _NEAREST * CELLS**2 + np.arange(CELLS**2)
"""Each cell's kind, by pattern. Cells of a kind share a place in the tile and a depth in wall."""
_CORES = slice(CELLS // 2 * CELLS**2, (CELLS + 1) * CELLS**2)
"""The kinds of cell that lie from half a tile to a tile deep in a wall."""


def costs_of(scenery: Scenery, floor: Bools) -> Floats | None:
    """The cost of each pattern, by row and column. `None` if the floor has hardly any walls."""
    kinds = _KINDS[patterns := _patterns(floor).ravel()].ravel()
    walls = scenery.walls.reshape(floor.size, -1).astype(np.float32)
    clear = (1 - walls) * ~scenery.others.reshape(walls.shape)
    seen, met = (np.bincount(kinds, it.ravel(), _KINDS.max() + 1) for it in (walls, walls + clear))
    chances = (seen / (met + 1)).clip(_STRAY_SHARE, _SURE_SHARE).astype(np.float32)[_KINDS]
    chances[_IS_FLOOR] = _STRAY_SHARE
    # Pattern 0 is a tile far from the floor. It may be as solid as the walls' cores, or hollow.
    chances[0] = np.maximum(chances[0], seen[_CORES].sum() / (met[_CORES].sum() + 1))
    costs = walls @ np.log(_STRAY_SHARE / chances.T)
    chances[0] = _STRAY_SHARE
    costs += clear @ np.log((1 - _STRAY_SHARE) / (1 - chances.T))
    gains = -costs[np.arange(floor.size), patterns][~floor.ravel() & (patterns > 0)]
    if not len(gains) or (gain := np.median(gains)) < CELLS / 2:
        return None
    costs = (costs / gain).reshape(*floor.shape, -1)
    costs += _ROOM_EDGE * _ROOM_EDGES + _TUNNEL * _IS_FLOOR
    costs[1:-1, 1:-1] += _DEAD_END * _IS_DEAD_END - _TUNNEL * _IS_FLOOR  # Within the outer wall.
    costs[scenery.pills & floor] += _PILL_IN_WALL * ~_IS_FLOOR
    return np.asarray(costs)


def cost_by_tile(costs: Floats, floor: Bools) -> Floats:
    return np.take_along_axis(costs, _patterns(floor)[..., None], axis=2)[..., 0]


def mended(floor: Bools, costs: Floats, walls: Bools) -> Bools:
    """The floor, changed wherever that lowers the cost. Tiles in `walls` are forced to be wall."""
    floor, costs = floor & ~walls, costs + np.float32(100) * (walls[..., None] & _IS_FLOOR)
    for _ in range(_MOST_ROUNDS):
        if not sum(_improve(floor, costs, *move) for move in product(_MOVES, (False, True))):
            break
    return floor


def _improve(floor: Bools, costs: Floats, size: tuple[int, int], is_floor: bool) -> bool:
    """Set boxes of that size to floor, or to wall, where it gains most. Return whether any were."""
    patterns, firsts = _patterns(floor), np.arange(floor.size).reshape(floor.shape) * 512
    before, (height, width) = costs.take(firsts + patterns), size
    rows, columns = np.subtract(floor.shape, size) + 1
    gains, after = np.zeros((rows, columns)), np.zeros(np.add(floor.shape, 2))
    for (y, x), bits in np.ndenumerate(_patterns(np.pad(np.ones(size, np.bool_), 1))):
        changed = patterns | bits if is_floor else patterns & ~bits
        after[1:-1, 1:-1] = before - costs.take(firsts + changed)
        gains += after[y : y + rows, x : x + columns]
    is_best = gains == cv2.dilate(gains, np.ones((2 * height + 3, 2 * width + 3), np.uint8))
    boxes = np.argwhere(is_best & (gains > 0.01))
    for y, x in boxes:
        floor[y : y + height, x : x + width] = is_floor
    return len(boxes) > 0


def _patterns(floor: Bools) -> Ints:
    sums = cv2.filter2D(floor.view(np.uint8), cv2.CV_16S, _BITS.astype(np.float32), borderType=0)
    return np.asarray(sums, np.int64)
