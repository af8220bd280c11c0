"""A path as a list of directions, such as "left, then up"."""

from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise

from mspacbot.core.arrays import Point
from mspacbot.core.joystick import Direction

_LONGEST_STRIDE_PIXELS = 80
"""A longer step between two points of a path is a jump through a tunnel."""


def route_of(path: Sequence[Point]) -> tuple[Direction, ...]:
    strides = ((end[0] - start[0], end[1] - start[1]) for start, end in pairwise(path))
    ways = (_way(dx, dy) for dx, dy in strides if 0 < abs(dx) + abs(dy) < _LONGEST_STRIDE_PIXELS)
    return tuple(way for way, _ in groupby(ways))


def in_words(route: Iterable[Direction]) -> str:
    return ", then ".join(way.label for way in route)


def _way(dx: float, dy: float) -> Direction:
    return max(Direction, key=lambda way: dx * way.dx + dy * way.dy)
