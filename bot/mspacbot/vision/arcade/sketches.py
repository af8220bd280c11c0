"""The shapes that every version shares, for sprites that no template fits yet.

Lengths are in pixels from a template's middle, with y downwards.
"""

from collections.abc import Iterator
from itertools import product

import numpy as np

from mspacbot.core.arrays import Bools, Floats, Picture
from mspacbot.core.joystick import Direction
from mspacbot.editions.arcade.palette import Ink, nearest_colours
from mspacbot.vision.arcade.art import SIZE

_Y, _X = np.mgrid[:SIZE, :SIZE] - (SIZE - 1) / 2
_HER_RADII = 5.5, 6.6, 7.6
_MOUTHS = (25, 1.5), (45, 1.5), (58, 2.6)
"""Half the opening in degrees, and how far behind the middle it begins."""
_FRUIT_SCALES = 1.0, 0.85
_DIM_ORANGE = int(nearest_colours(np.array([191, 128, 64], dtype=np.uint8)))
"""A pretzel's thin loops lie differently in each art, and average to this."""
_POWER_PILL_RADII = 3.2, 4.1, 5.1, 5.9


def players() -> Iterator[tuple[Direction | None, Picture]]:
    """A yellow disc, with or without a wedge cut out."""
    for radius in _HER_RADII:
        disc = _oval(_X, _Y, radius, radius)
        yield None, _inked((disc, Ink.YELLOW))
        for way, (degrees, behind) in product(Direction, _MOUTHS):
            ahead, aside = _X * way.dx + _Y * way.dy, _X * way.dy + _Y * way.dx
            mouth = np.abs(aside) < np.tan(np.radians(degrees)) * (ahead + behind)
            yield way, _inked((disc & ~mouth, Ink.YELLOW))


def ghosts(ink: Ink) -> Iterator[Picture]:
    """Domes and a disc, with no face."""
    for half in (6, 7):
        is_skirt = (np.abs(_X) < half) & (_Y > 0) & (half - 1 > _Y)
        yield _inked((_oval(_X, _Y, half, half) | is_skirt, ink))
    yield _inked((_oval(_X, _Y, 6.6, 6.6), ink))


def eyes() -> Iterator[tuple[Direction, Picture]]:
    """The pupils look one way, and the whites may follow them."""
    for way, (glance, height) in product(Direction, ((1, 2.6), (0, 2.2))):
        x, y = _X - glance * way.dx, _Y + 1.5 - glance * (way.dy - (way is Direction.UP))
        pupils = _oval(np.abs(x - way.dx) - 3, y - height / 2 * way.dy, 1.1, 1.2)
        yield way, _inked((_oval(np.abs(x) - 3, y, 2.1, height), Ink.PALE), (pupils, Ink.BLUE))


def fruits() -> Iterator[tuple[str, Picture]]:
    for scale in _FRUIT_SCALES:
        yield from _fruits(_X / scale, _Y / scale).items()
    yield "cherry", _inked((_oval(np.abs(_X) - 3, _Y - 2, 3, 3), Ink.RED))


def power_pills(ink: Ink) -> Iterator[Picture]:
    return (_inked((_oval(_X, _Y, radius, radius), ink)) for radius in _POWER_PILL_RADII)


def _fruits(x: Floats, y: Floats) -> dict[str, Picture]:
    cherries = _oval(x + 3, y - 1, 3, 3) | _oval(x - 2, y - 3, 3, 3)
    stalk = _oval(x + y + 1, x - y - 7, 1.5, 4.5)
    berry = _oval(x, y + 1, 5.5, 7) & (y > -4) & (np.abs(x) < 8 - 1.15 * y)
    knot = _oval(np.abs(x) - 3, y + 2.3, 3.6, 3.6) | _oval(x, y - 1, 6, 5.4)
    banana = _oval(x + 3, y + 3, 8.6, 8.6) & ~_oval(x + 7, y + 7, 10.6, 10.6)
    return {
        "cherry": _inked((stalk, Ink.TAN), (cherries, Ink.RED)),
        "strawberry": _inked((berry, Ink.RED), (_oval(x, y + 4, 3.6, 1.3), Ink.GREEN)),
        "orange": _inked(
            (_oval(x, y - 1.3, 6.1, 4.8), Ink.ORANGE),
            (_oval(x - 2.5, y + 4.7, 2.6, 1.4), Ink.GREEN),
        ),
        "pretzel": _inked((knot, _DIM_ORANGE)),
        "apple": _inked((_oval(x, y - 0.3, 6.2, 5.5), Ink.RED), (_oval(x, y + 5.5, 1, 1), Ink.TAN)),
        "pear": _inked((_oval(x, y - 3, 4.6, 3.8) | _oval(x, y + 1, 2.7, 4.6), Ink.GREEN)),
        "banana": _inked((banana, Ink.YELLOW)),
    }


def _oval(x: Floats, y: Floats, across: float, down: float) -> Bools:
    return np.asarray(np.hypot(x / across, y / down) < 1)


def _inked(*layers: tuple[Bools, int]) -> Picture:
    picture = np.zeros((SIZE, SIZE), dtype=np.uint8)
    for shape, ink in layers:
        picture[shape] = ink
    return picture
