"""Finding the ghosts' pen: an empty box of wall with no pills, and with a door or ghosts in it."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from mspacbot.core.arrays import Bools, Ints

_HEIGHTS, _WIDTHS = range(3, 13), range(3, 17)
"""In tiles, with its walls."""
_WIDEST_DOOR, _LEAST_RIM_SHARE = 2, 0.6
_SIGN_TILES = 10
"""Ghosts inside, or a door on top, each count for as much as so many tiles of wall."""

_Box = tuple[slice, slice]


class Signs(NamedTuple):
    """By tile."""

    floor: Bools
    pills: Bools
    has_wall: Bools
    has_other: Bools
    """A sprite or lettering, which may hide a wall."""
    is_way_down: Bools
    """Whether no wall crosses the line down through its middle."""
    is_way_across: Bools


class _Candidate(NamedTuple):
    merit: int
    box: _Box
    door: Bools
    """Among the tiles of the box."""


def find_pen(signs: Signs) -> tuple[Bools, Bools]:
    """Its inside and its door. Both are all false if there is none."""
    pen, door = np.zeros_like(signs.floor), np.zeros_like(signs.floor)
    candidates = filter(None, (_judge(signs, box) for box in _empty_boxes(signs)))
    if best := max(candidates, key=lambda each: each.merit, default=None):
        pen[best.box][1:-1, 1:-1], door[best.box] = True, best.door
    return pen, door


def _empty_boxes(signs: Signs) -> Iterator[_Box]:
    """Those with no pill, with wall or sprites nearly all along the rim, and with none inside."""
    is_covered = signs.has_wall | signs.has_other
    layers = (
        cv2.integral(each.view(np.uint8)) for each in (signs.pills, signs.has_wall, is_covered)
    )
    sums = np.array(list(layers))
    for height, width in product(_HEIGHTS, _WIDTHS):
        pills, walls, covered = _in_boxes(sums, height, width)
        _, walls_inside, covered_inside = _in_boxes(sums[:, 1:-1, 1:-1], height - 2, width - 2)
        rim = 2 * (height + width) - 4
        fits = (pills == 0) & (walls_inside <= (height > 3))  # A ghost may have the walls' colour.
        fits &= (covered - covered_inside >= rim - _WIDEST_DOOR) & (walls >= _LEAST_RIM_SHARE * rim)
        yield from (np.s_[y : y + height, x : x + width] for y, x in np.argwhere(fits).tolist())


def _in_boxes(sums: Ints, height: int, width: int) -> Ints:
    lines = sums[:, height:] - sums[:, :-height]
    return np.asarray(lines[..., width:] - lines[..., :-width])


def _judge(signs: Signs, box: _Box) -> _Candidate | None:
    rows, columns = box
    outside = np.pad(signs.floor, 1)[rows.start : rows.stop + 2, columns.start : columns.stop + 2]
    door, walls = np.zeros_like(signs.floor[box]), int(signs.has_wall[box].sum())
    ghosts = int(signs.has_other[box][1:-1, 1:-1].sum())
    for turns in (0, 2, 1, 3):  # Each side in turn is put on top.
        is_way = (signs.is_way_across if turns % 2 else signs.is_way_down)[box]
        leads_out = np.rot90(outside, turns)[0, 2:-2]
        gap = np.flatnonzero(np.rot90(is_way, turns)[0, 1:-1] & leads_out) + 1
        if len(gap) and gap[-1] - gap[0] < _WIDEST_DOOR and len(gap) < len(leads_out):
            np.rot90(door, turns)[0, gap] = True
            # Lettering may hide a pen's wall, but a sprite may as well stand in a corridor.
            may_hide = signs.has_other[box] & (ghosts >= 2 and min(door.shape) > _HEIGHTS[0])
            is_open = signs.floor[box] & ~door & ~may_hide
            if is_open.sum() > is_open[1:-1, 1:-1].sum():
                return None  # A corridor goes through it.
            return _Candidate(walls + _SIGN_TILES * (bool(ghosts) + (turns == 0)), box, door)
    # A door of the walls' own colour does not show. It is usually in the middle of the top.
    door[0, (door.shape[1] - 1) // 2 : door.shape[1] // 2 + 1] = True
    is_pen = ghosts >= 2 and outside[0, 1:-1][door[0]].all()
    return _Candidate(walls, box, door) if is_pen else None
