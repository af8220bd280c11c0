"""Judge how well a pattern fits an image, and move it until it fits best.

A place is an array of left, top, scale_x and scale_y. Nothing here assumes any colour.
"""

from itertools import product

import numpy as np

from mspacbot.core.arrays import Floats, Ints, Rgb
from mspacbot.core.compiled import kernel
from mspacbot.vision.atari.find.patterns import Pattern

_LEAST_IN_VIEW, _LEAST_CONTRAST = 0.3, 15
SEARCH_POINTS = 400
_NUDGES = np.array(sorted(product(range(-2, 3), repeat=2), key=np.linalg.norm))
_SCATTER_X, _SCATTER_Y = 0.7548776662, 0.5698402910
"""The fractional parts of these two numbers' multiples cover a square evenly (Roberts' R2)."""


@kernel
def likeness(image: Rgb, places: Floats, points: Ints, scatter: float) -> Floats:
    """For each place, the share of the colour variance explained by which points are lit.

    With a `scatter` of 0 each point is in the middle of its pixel, and with 1 anywhere in it.
    """
    height, width, _ = image.shape
    shares, sums, counts = np.zeros(len(places)), np.zeros((2, 3)), np.zeros(2)
    order = np.arange(len(points))
    across = points[:, 0] + 0.5 + scatter * (order * _SCATTER_X % 1 - 0.5)
    down = points[:, 1] + 0.5 + scatter * (order * _SCATTER_Y % 1 - 0.5)
    for index in range(len(places)):
        left, top, scale_x, scale_y = places[index]
        sums[:], counts[:], squares = 0, 0, 0.0
        for point in range(len(points)):
            x, y = left + across[point] * scale_x, top + down[point] * scale_y
            if 0 <= x < width and 0 <= y < height:
                counts[points[point, 2]] += 1
                for channel in range(3):
                    value = float(image[int(y), int(x), channel])
                    sums[points[point, 2], channel] += value
                    squares += value * value
        count = counts[0] + counts[1]
        if count < _LEAST_IN_VIEW * len(points) or min(counts[0], counts[1]) < 4:
            continue
        between = within = 0.0
        for channel in range(3):
            unlit, lit = sums[0, channel], sums[1, channel]
            between += unlit**2 / counts[0] + lit**2 / counts[1]
            within += (unlit + lit) ** 2 / count
        # The added variance keeps faint noise on a plain surface from counting as a fit.
        share = (between - within) / (squares - within + 25 * count)
        shares[index] = share * (count / len(points)) ** 0.25
    return shares


def search(image: Rgb, pattern: Pattern, place: Floats) -> Floats:
    """Improve a place until it is right to within about half a pixel of the game."""
    return _nudged(image, place, pattern.points[:SEARCH_POINTS], (2.0, 1.0, 0.5, 0.25), 0.0)


def refine(image: Rgb, pattern: Pattern, place: Floats) -> Floats:
    """Improve a place finely, by points scattered within the pixels beside the pattern's edges."""
    return _nudged(image, place, pattern.edge_points, (0.25, 0.1, 0.04, 0.015), 1.0)


def _nudged(
    image: Rgb, place: Floats, points: Ints, steps: tuple[float, ...], scatter: float
) -> Floats:
    """Move the pattern's four sides to where it fits best, by each size of step in turn."""
    for step, axis in product(steps, (0, 1)):
        first, last = points[:, axis].min(), points[:, axis].max() + 1
        pixels = step * min(1.0, (last - first) / 40) * place[2 + axis]
        stretch = (_NUDGES[:, 1] - _NUDGES[:, 0]) * pixels / (last - first)
        places = np.tile(place, (len(_NUDGES), 1))
        places[:, axis] += _NUDGES[:, 0] * pixels - first * stretch
        places[:, 2 + axis] += stretch
        place = places[likeness(image, places, points, scatter).argmax()]
    return place


def _colours_at(image: Rgb, place: Floats, points: Ints) -> tuple[Floats, Ints]:
    """The colours at those of the points that are in view, and those points."""
    pixels = np.floor(place[:2] + (points[:, :2] + 0.5) * place[2:]).astype(np.intp)
    in_view = ((pixels >= 0) & (pixels < image.shape[1::-1])).all(axis=1)
    x, y = pixels[in_view].T
    return image[y, x].astype(np.float64), points[in_view]


def two_colours(image: Rgb, place: Floats, points: Ints) -> Floats:
    """The usual colour of unlit points, and of lit ones."""
    colours, points = _colours_at(image, place, points)
    kinds = [colours[points[:, 2] == lit] for lit in (0, 1)]
    return np.array([np.median(each, axis=0) if len(each) else np.zeros(3) for each in kinds])


def agreement(image: Rgb, place: Floats, points: Ints) -> tuple[float, Ints]:
    """The share of points that have their kind's usual colour, taking the worse of lit and unlit.
    Also returns the points that do not have it."""
    usual, (colours, points) = two_colours(image, place, points), _colours_at(image, place, points)
    contrast, is_lit = np.linalg.norm(usual[1] - usual[0]), points[:, 2] > 0
    if contrast < _LEAST_CONTRAST or is_lit.all() or not is_lit.any():
        return 0.0, points
    agrees = np.linalg.norm(colours - usual[points[:, 2]], axis=1) < contrast / 2
    return float(min(agrees[is_lit].mean(), agrees[~is_lit].mean())), points[~agrees]
