"""Find the grid of an arcade maze in an image, whatever the maze and its colours.

The pen, a hollow box that nothing round the game can touch, gives a guess. The walls' edges, which
all lie near the middles of tiles, then give place and scale.
"""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from mspacbot.core.arrays import Bools, Box, Floats, Picture, Rgb
from mspacbot.editions.arcade.lattice import COLUMNS, ROWS, TILE
from mspacbot.vision.place import box_at

WHOLE = Box(0, 0, COLUMNS * TILE, ROWS * TILE)
MAZE = Box(0, 3 * TILE, WHOLE.width, 31 * TILE)

# Measured in the remake: the middle of the pen, and its size outside and inside its walls.
_PEN_MIDDLE = np.array([112.0, 140.0])
_PEN_OUTSIDE, _PEN_INSIDE = np.array([55.0, 31.0]), np.array([47.0, 23.0])
_LEVELS = (50, 170)
_SMALLEST_SCALE, _MOST_STRETCH = 0.4, 1.5
_MOST_GUESSES = 10
_LEAST_RESEMBLANCE = 0.3
_STRAIGHT_PIXELS = 10
"""Pills, power pills and letters have no edge so long."""
_HOLLOW_PIXELS = 7
"""Of a wall that is darker within than at its outline. That inside has no edge of the grid."""
_INSETS = 0.25, -1.0, 1.75
"""By which walls may stop short of the middles of tiles."""
_EDGE_REACH = 1.5
_SNAP_PIXELS = 0.3
_FEWEST_LINES, _ON_LINES_SHARE = 9, 0.5
"""Edges at random would have 0.3 of their weight near the grid's lines."""


class _Axis(NamedTuple):
    start: float
    scale: float
    inset: float


class Grid(NamedTuple):
    place: Floats
    """The picture's left and top in the image, then its scale across and down."""
    inset: float
    """How far the edges of walls lie from those of pixels: 0.5 in the remake, 0 on the machine."""

    @property
    def sampled(self) -> Floats:
        """The place from which the edges of walls fall between pixels, and stay sharp."""
        shift = self.inset * self.place[2:] * (-1, 1)
        return np.concatenate([self.place[:2] + shift, self.place[2:]])

    def box(self, rows: slice = slice(0, WHOLE.height)) -> Box:
        """The image's pixels that show these rows of the game, and those that are sampled."""
        part = WHOLE._replace(top=rows.start, height=rows.stop - rows.start)
        shown, sampled = box_at(self.place, part), box_at(self.sampled, part)
        width = shown.left + shown.width - sampled.left
        return Box(sampled.left, shown.top, width, sampled.top + sampled.height - shown.top)


def brightness_of(image: Rgb) -> Picture:
    return np.maximum(np.maximum(image[..., 0], image[..., 1]), image[..., 2])


def without_scanlines(image: Picture, rows: int) -> Picture:
    """Dark lines of up to so many rows are filled, and edges stay where they are."""
    if not rows:
        return image
    column = np.ones((rows + 1, 1), dtype=np.uint8)
    widened = cv2.dilate(image, column, anchor=(0, 0))
    return np.asarray(cv2.erode(widened, column, anchor=(0, rows)), dtype=np.uint8)


def guess_places(brightness: Picture) -> Iterator[Floats]:
    """The likeliest first."""
    guesses = np.vstack([guess for level in _LEVELS for guess in _pens(brightness > level)])
    scales = guesses[:, 2:]
    least, most = scales.min(axis=1), scales.max(axis=1)
    guesses = guesses[(least >= _SMALLEST_SCALE) & (most <= _MOST_STRETCH * least)]
    merits = _resemblance(brightness, guesses)
    middles = guesses[:, :2] + guesses[:, 2:] * _PEN_MIDDLE
    for _ in range(min(_MOST_GUESSES, len(guesses))):
        best = int(merits.argmax())
        if merits[best] < _LEAST_RESEMBLANCE:
            return
        yield guesses[best]
        # The fit would end the same from any guess that is nearly this one.
        is_near = (np.abs(middles - middles[best]) < guesses[best, 2:]).all(axis=1)
        merits[is_near & (np.abs(guesses[:, 2:] / guesses[best, 2:] - 1) < 0.02).all(axis=1)] = 0


def fit_grid(brightness: Picture, guess: Floats) -> Grid | None:
    corner = np.rint(guess[:2] + guess[2:] * MAZE[:2]).astype(int)
    left, top = np.maximum(corner, 0)
    right, bottom = np.maximum(np.rint(corner + guess[2:] * MAZE[2:]).astype(int), 0)
    maze = brightness[top:bottom, left:right]
    if min(maze.shape) < _STRAIGHT_PIXELS:
        return None
    across = _fit_axis(maze, guess[0] - left, guess[2], _PEN_MIDDLE[0])
    down = _fit_axis(maze.T, guess[1] - top, guess[3], _PEN_MIDDLE[1])
    if across is None or down is None:
        return None
    place = np.array([across.start + left, down.start + top, across.scale, down.scale])
    return _snapped(Grid(place, round(across.inset + down.inset) % 2 / 2))


def _snapped(grid: Grid) -> Grid:
    """To whole pixels if it nearly lies on them, so that pixel art is read without blur."""
    whole = np.rint(grid.sampled)
    error = whole - grid.sampled
    if np.abs([error[:2], error[:2] + error[2:] * WHOLE[2:]]).max() > _SNAP_PIXELS:
        return grid
    return grid._replace(place=Grid(whole, -grid.inset).sampled)


def _pens(is_lit: Bools) -> Iterator[Floats]:
    """A place for each outline as the pen's outside or inside."""
    outlines = cv2.findContours(is_lit.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
    long = [outline for outline in outlines if len(outline) > 50]
    boxes = np.array([cv2.boundingRect(outline) for outline in long], dtype=float).reshape(-1, 4)
    # A hole's outline runs on the pixels round it.
    for pen, rim in (
        (_PEN_OUTSIDE, 0),
        (_PEN_OUTSIDE + 3, 0),
        (_PEN_OUTSIDE - 3, 0),
        (_PEN_INSIDE, 1),
    ):
        size, end = boxes[:, 2:] - 2 * rim, boxes[:, :2] + boxes[:, 2:] - rim
        # A ghost in the door spoils the height, so square pixels are tried as well.
        for scales in (size / pen, size[:, [0, 0]] / pen[0]):
            yield np.hstack([end - (_PEN_MIDDLE + pen / 2) * scales, scales])


def _resemblance(brightness: Picture, places: Floats) -> Floats:
    """How much more often the pen's walls are lit than the corridor round it, from 0 to 1."""

    def lit_share(half_width: float, half_height: float) -> Floats:
        along = np.linspace(-0.8, 0.8, 9)
        unit = np.vstack([np.c_[along, np.full(9, side)] for side in (-1, 1)])
        points = _PEN_MIDDLE + np.vstack([unit, unit[:, ::-1]]) * (half_width, half_height)
        pixels = (places[:, None, :2] + places[:, None, 2:] * points).astype(int)
        x, y = np.clip(pixels, 0, np.subtract(brightness.shape[::-1], 1)).transpose(2, 0, 1)
        return np.asarray(brightness[y, x] > _LEVELS[0])

    half_width, half_height = _PEN_OUTSIDE / 2
    walls = np.any([lit_share(half_width - gap, half_height - gap) for gap in (0.5, 1.5, 3.5)], 0)
    corridor = lit_share(half_width + 4, half_height + 4)
    beyond = np.any([lit_share(half_width + gap, half_height + gap) for gap in (17, 18, 19, 20)], 0)
    merit = walls.mean(axis=1) - corridor.mean(axis=1) + np.minimum(beyond.mean(axis=1), 0.5)
    # Blocks of wall pass for small pens, but are solid.
    return np.asarray(merit - 0.5 - 0.3 * lit_share(half_width - 6, half_height - 6).mean(axis=1))


def _fit_axis(maze: Picture, start: float, scale: float, pivot: float) -> _Axis | None:
    """Along the rows of `maze`. `None` unless its edges keep to a grid."""
    upright = np.ones((round(_STRAIGHT_PIXELS * scale), 1), dtype=np.uint8)
    across = np.ones((1, 2 * round(_HOLLOW_PIXELS * scale / 2) + 1), dtype=np.uint8)
    lines = cv2.erode(np.ascontiguousarray(maze), upright)
    steps = np.diff(np.asarray(cv2.morphologyEx(lines, cv2.MORPH_CLOSE, across)).mean(axis=0))
    if not steps.any():
        return None
    at, weights, signs = np.arange(1.0, len(steps) + 1), np.abs(steps), np.sign(steps)

    # The guess is best at the pivot, so the scale is varied about it.
    scales = scale * np.linspace(0.95, 1.05, 41)[:, None, None]
    middles = start + scale * (pivot + np.linspace(-2, 2, 9)[:, None])
    is_edge = weights > 0.02 * weights.max()
    at, weights, signs = at[is_edge], weights[is_edge], signs[is_edge]
    pixels = (at - middles) / scales + pivot - np.multiply.outer(_INSETS, signs)[:, None, None]
    fits = np.exp(-3 * np.cos(2 * np.pi * pixels / TILE)) @ weights
    style, row, column = np.unravel_index(fits.argmax(), fits.shape)
    scale = float(scales[row, 0, 0])
    start, inset = float(middles[column, 0]) - scale * pivot, _INSETS[style]

    for _ in range(4):
        pixels = (at - start) / scale - signs * inset
        nearest = pixels // TILE * TILE + TILE / 2
        trust = np.sqrt(weights * np.clip(2 * (_EDGE_REACH - np.abs(pixels - nearest)), 0, 1))
        terms = np.column_stack([np.ones_like(at), nearest, signs]) * trust[:, None]
        start, fitted, shift = np.linalg.lstsq(terms, at * trust)[0]
        if abs(fitted / scale - 1) > 0.05:
            return None
        scale, inset = fitted, shift / fitted
    on_lines = np.unique(nearest[trust**2 > 0.05 * weights.max()])
    is_regular = len(on_lines) >= _FEWEST_LINES and trust @ trust > _ON_LINES_SHARE * weights.sum()
    return _Axis(start, scale, inset) if is_regular else None
