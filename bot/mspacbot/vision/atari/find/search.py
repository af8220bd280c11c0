"""Find the game in an image, at any place and scale and in any colours.

Every outline in the image is tried as every anchor of a pattern. The few guesses that look at all
like the pattern are then fitted closely, and judged.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from mspacbot.core.arrays import Floats, Ints, Rgb
from mspacbot.core.profile import Placement
from mspacbot.vision.atari.find.fit import SEARCH_POINTS, agreement, likeness, refine, search
from mspacbot.vision.atari.find.patterns import MAZE, Pattern, maze_patterns, title_patterns
from mspacbot.vision.place import box_at, place_of

SURE = 0.94
"""A maze needs this agreement. Sprites cost up to 0.03, and a wrong maze gets under 0.8."""
PARTLY = 0.7
"""From this agreement up, a maze is taken to be there, but covered or cut off."""
_SURE_TITLE = 0.55
_LEVELS = (12, 40, 70, 100, 130, 165, 200, 235)
_COARSEST_PIXELS = 250_000
_SMALLEST_SCALE = 0.3
_MOST_STRETCH = 7.0
_MOST_OUTLINES = 600
_COARSE_POINTS = 96
_MOST_CLOSE_FITS = 10


class Fit(NamedTuple):
    pattern: Pattern
    place: Floats
    agreement: float


def find_games(image: Rgb) -> list[Fit]:
    """Every maze in the image, best first; failing those, title screens, then parts of mazes."""
    image = np.require(image, requirements=("C", "W"))
    parts: list[Fit] = []
    every_outline = []
    for outlines in _outlines_by_size(image):
        fits = _fit_mazes(image, outlines)
        if sure := [fit for fit in fits if fit.agreement >= SURE]:
            return sure
        parts += fits
        every_outline.append(outlines)
    titles = [] if parts else _fit_titles(image, np.vstack(every_outline))
    return titles or sorted(parts, key=lambda fit: -fit.agreement)


def fit_near(image: Rgb, placement: Placement) -> Fit:
    """The best fit of any maze at about this place."""
    return _fit_maze(np.require(image, requirements=("C", "W")), place_of(placement))


def _fit_mazes(image: Rgb, outlines: Ints) -> list[Fit]:
    fits: list[Fit] = []
    tries = 0
    for pattern, place in _guesses(image, outlines, maze_patterns()):
        if any(fit.agreement >= SURE and _same_game(fit, place) for fit in fits):
            continue
        place = search(image, pattern, place)
        if _likeness_at(image, place, pattern.points[:SEARCH_POINTS]) > 0.3:
            fits.append(_fit_maze(image, place))
        if (tries := tries + 1) == _MOST_CLOSE_FITS:
            break
    return _distinct([fit for fit in fits if fit.agreement >= PARTLY])


def _fit_maze(image: Rgb, place: Floats) -> Fit:
    pattern = max(maze_patterns(), key=lambda each: _likeness_at(image, place, each.points[:1000]))
    place = refine(image, pattern, search(image, pattern, place))
    return Fit(pattern, place, agreement(image, place, pattern.inner_points[:4000])[0])


def _fit_titles(image: Rgb, outlines: Ints) -> list[Fit]:
    """Fit the title's lettering. It is small, so the fit serves to start a game but not to play."""
    fits = []
    for pattern, place in _guesses(image, outlines, title_patterns())[:_MOST_CLOSE_FITS]:
        place = search(image, pattern, search(image, pattern, place))
        share = _likeness_at(image, place, pattern.points)
        if share >= _SURE_TITLE:
            fits.append(Fit(pattern, place, share))
    return _distinct(fits)


def _likeness_at(image: Rgb, place: Floats, points: Ints) -> float:
    return float(likeness(image, place[None], points, 0.0)[0])


def _distinct(fits: list[Fit]) -> list[Fit]:
    kept: list[Fit] = []
    for fit in sorted(fits, key=lambda fit: -fit.agreement):
        if not any(_same_game(other, fit.place) for other in kept):
            kept.append(fit)
    return kept


def _same_game(fit: Fit, place: Floats) -> bool:
    middle = place[:2] + place[2:] * (MAZE.width / 2, MAZE.height / 2)
    return box_at(fit.place, MAZE).contains(*middle)


def _guesses(
    image: Rgb, outlines: Ints, patterns: Sequence[Pattern]
) -> list[tuple[Pattern, Floats]]:
    """The likeliest places, best first."""
    guesses = []
    for pattern in patterns:
        anchors = np.array(pattern.anchors)
        scales = outlines[:, None, 2:] / anchors[:, 2:]
        places = np.dstack([outlines[:, None, :2] - anchors[:, :2] * scales, scales]).reshape(-1, 4)
        least, most = places[:, 2:].min(axis=1), places[:, 2:].max(axis=1)
        places = places[(least >= _SMALLEST_SCALE) & (most <= _MOST_STRETCH * least)]
        coarse = likeness(image, places, pattern.points[:_COARSE_POINTS], 0.0)
        places = places[np.argsort(-coarse)[:300]]
        shares = likeness(image, places, pattern.points[:SEARCH_POINTS], 0.0)
        guesses += [(s, pattern, p) for s, p in zip(shares, places, strict=True) if s > 0.12]
    return [guess[1:] for guess in sorted(guesses, key=lambda guess: -guess[0])]


def _outlines_by_size(image: Rgb) -> Iterator[Ints]:
    """Outlines at each size, smallest first, which is quick and smooths noise and scanlines."""
    pyramid = [image]
    while pyramid[-1].size >= 3 * 4 * _COARSEST_PIXELS and min(pyramid[-1].shape[:2]) > 1:
        half = cv2.resize(pyramid[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        pyramid.append(np.asarray(half, dtype=np.uint8))
    for halvings, smaller in reversed(list(enumerate(pyramid))):
        whole = (0, 0, *image.shape[1::-1])  # For a region that was cut round the game.
        yield np.vstack([_outlines(smaller) << halvings, whole])


def _outlines(image: Rgb) -> Ints:
    """The boxes of patches of light or dark, in each channel: the squarest and largest."""
    merit: dict[tuple[int, ...], float] = {}
    for channel, level in product(cv2.split(image), _LEVELS):
        mask = cv2.threshold(channel, level, 1, cv2.THRESH_BINARY)[1]
        for contour in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]:
            if len(contour) < 16:
                continue
            left, top, width, height = cv2.boundingRect(contour)
            size = cv2.contourArea(contour, oriented=True)
            fullness = abs(size) / max((width - 1) * (height - 1), 1)
            if fullness > 0.6 and min(width, height) >= 6:
                rim = int(size > 0)  # A hole's contour runs on the pixels around it.
                box = (left + rim, top + rim, width - 2 * rim, height - 2 * rim)
                merit[box] = merit.get(box, 0) + fullness**4 * min(width, height) ** 0.5
    best = sorted(merit, key=merit.__getitem__, reverse=True)[:_MOST_OUTLINES]
    return np.array(best, dtype=np.int64).reshape(-1, 4)
