"""Judge how well a pattern fits an image, and move it until it fits best.

A place is an array of left, top, scale_x and scale_y. Nothing here assumes any colour.
"""

from itertools import product

import cv2
import numpy as np

from mspacbot.core.arrays import Bools, Floats, Ints, Rgb
from mspacbot.core.compiled import kernel
from mspacbot.vision.atari.find.patterns import Pattern
from mspacbot.vision.atari.find.sampler import TO_PLANES

LEAST_IN_VIEW = 0.3
_SEARCH_POINTS = 400
_EDGE_REACH = 2.0
"""Pixels of the game that are read on each side of an edge."""
_LUMA_FIRST = TO_PLANES.T @ np.diag([1, 0.3, 0.3]) @ TO_PLANES
"""Video and television keep brightness sharper than colour."""


@kernel
def likeness(image: Rgb, places: Floats, points: Ints) -> Floats:
    """For each place, the share of the variance in colour that lit and unlit explain."""
    height, width, _ = image.shape
    shares, sums, counts = np.zeros(len(places)), np.zeros((2, 3)), np.zeros(2)
    for index in range(len(places)):
        left, top, scale_x, scale_y = places[index]
        sums[:], counts[:], squares = 0, 0, 0.0
        for point in range(len(points)):
            x = left + (points[point, 0] + 0.5) * scale_x
            y = top + (points[point, 1] + 0.5) * scale_y
            if 0 <= x < width and 0 <= y < height:
                counts[points[point, 2]] += 1
                for channel in range(3):
                    value = float(image[int(y), int(x), channel])
                    sums[points[point, 2], channel] += value
                    squares += value * value
        count = counts[0] + counts[1]
        if count < LEAST_IN_VIEW * len(points) or min(counts[0], counts[1]) < 4:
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
    """Nudge the pattern's four sides, by ever smaller steps."""
    points = pattern.points[:_SEARCH_POINTS]
    nudges = np.array(sorted(product(range(-2, 3), repeat=2), key=np.linalg.norm))
    for step, axis in product((2.0, 1.0, 0.5, 0.25), (0, 1)):
        first, last = points[:, axis].min(), points[:, axis].max() + 1
        pixels = step * min(1.0, (last - first) / 40) * place[2 + axis]
        stretch = (nudges[:, 1] - nudges[:, 0]) * pixels / (last - first)
        places = np.tile(place, (len(nudges), 1))
        places[:, axis] += nudges[:, 0] * pixels - first * stretch
        places[:, 2 + axis] += stretch
        place = places[likeness(image, places, points).argmax()]
    return place


def snap_to_edges(image: Rgb, pattern: Pattern, place: Floats) -> Floats:
    """Fit a line through where each wall's edge is, against where the pattern has it."""
    place = place.copy()
    unlit, lit = two_colours(image, place, pattern.inner_points[:_SEARCH_POINTS])
    axis_of_light = _LUMA_FIRST @ (lit - unlit)
    axis_of_light /= max(axis_of_light @ (lit - unlit), 1.0)
    offsets = (np.arange(32) - 15.5) * _EDGE_REACH / 16
    for axis in (0, 1) * 3:
        across, along, is_rising = pattern.edges[axis].T
        maps = [across[:, None] + offsets, along[:, None] + 0 * offsets][:: -1 if axis else 1]
        colours, in_view = _interpolate(image, place, *maps)
        light = (colours - unlit) @ axis_of_light
        light = np.where(is_rising[:, None], light, 1 - light)
        before, after = light[:, :3].mean(axis=1), light[:, -3:].mean(axis=1)
        is_clean = in_view & (np.abs(before) < 0.35) & (np.abs(after - 1) < 0.35)
        if len(np.unique(across[is_clean])) < 4:
            continue
        share = (light.mean(axis=1) - before)[is_clean] / (after - before)[is_clean]
        shift, stretch = _fit_line(across[is_clean], (1 - 2 * share) * _EDGE_REACH)
        place[axis] += shift * place[2 + axis]
        place[2 + axis] *= 1 + stretch
    return place


def _fit_line(x: Floats, y: Floats) -> Floats:
    """Edges that a sprite has bent are left out."""
    terms = np.stack([np.ones_like(x), x], axis=1)
    line = np.linalg.lstsq(terms, y)[0]
    errors = np.abs(terms @ line - y)
    kept = errors <= 4 * np.median(errors) + 0.3
    return np.asarray(np.linalg.lstsq(terms[kept], y[kept])[0])


def _interpolate(image: Rgb, place: Floats, x: Floats, y: Floats) -> tuple[Floats, Bools]:
    x, y = place[0] + x * place[2] - 0.5, place[1] + y * place[3] - 0.5
    in_view = (x >= 0) & (x <= image.shape[1] - 1) & (y >= 0) & (y <= image.shape[0] - 1)
    colours = cv2.remap(image, x.astype(np.float32), y.astype(np.float32), cv2.INTER_LINEAR)
    return colours.astype(np.float32), in_view.all(axis=1)


def colours_at(image: Rgb, place: Floats, points: Ints) -> tuple[Floats, Bools]:
    """The colour at each of the points that are in view, and whether that point is lit."""
    pixels = np.floor(place[:2] + (points[:, :2] + 0.5) * place[2:]).astype(np.intp)
    in_view = ((pixels >= 0) & (pixels < image.shape[1::-1])).all(axis=1)
    x, y = pixels[in_view].T
    return image[y, x].astype(np.float64), points[in_view, 2] > 0


def two_colours(image: Rgb, place: Floats, points: Ints) -> tuple[Floats, Floats]:
    """The usual colour of unlit points, and of lit ones."""
    colours, is_lit = colours_at(image, place, points)
    if is_lit.all() or not is_lit.any():
        return np.zeros(3), np.zeros(3)
    return np.median(colours[~is_lit], axis=0), np.median(colours[is_lit], axis=0)


def agreement(image: Rgb, place: Floats, points: Ints) -> float:
    """The share of lit or of unlit points that have their kind's colour, whichever is less."""
    unlit, lit = two_colours(image, place, points)
    contrast = np.linalg.norm(lit - unlit)
    if contrast < 15:
        return 0.0
    colours, is_lit = colours_at(image, place, points)
    agrees = np.linalg.norm(colours - np.where(is_lit[:, None], lit, unlit), axis=1) < contrast / 2
    return float(min(agrees[is_lit].mean(), agrees[~is_lit].mean()))


def misfits(image: Rgb, place: Floats, points: Ints) -> Bools:
    """Which of the points do not have their kind's colour."""
    unlit, lit = two_colours(image, place, points)
    colours, _ = _interpolate(image, place, *(points[:, :2, None] + 0.5).swapaxes(0, 1))
    gaps = np.linalg.norm(colours[:, 0] - np.where(points[:, 2:], lit, unlit), axis=1)
    return np.asarray(gaps >= np.linalg.norm(lit - unlit) / 2)
