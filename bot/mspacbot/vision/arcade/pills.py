"""Which tiles show a pill or a power pill, once the sprites are hidden."""

import numpy as np

from mspacbot.core.arrays import Bools, Ints, Picture
from mspacbot.core.compiled import inline_kernel, inner_kernel, kernel
from mspacbot.editions.arcade.lattice import COLUMNS, ROWS, TILE
from mspacbot.editions.arcade.palette import BRIGHTNESS, HUE_GAPS, Ink
from mspacbot.vision.arcade.ground import HIDDEN, MARGIN, POWER_PILL_COLUMNS

PILL_RADIUS, POWER_PILL_RADIUS = 1.0, 4.0
_WIDEST_PILL, _WIDEST_SPOT = 5, 8
"""A wider spot may be a fruit."""
_LIT = 0.4
_IS_LIT = BRIGHTNESS > _LIT
_IS_BLUE = _IS_LIT & (HUE_GAPS[Ink.BLUE] < 110)


def ring(inner: float, outer: float) -> Ints:
    """The pixels, from a tile's corner, that lie so far from its middle: rows, then columns."""
    y, x = np.mgrid[-TILE : 2 * TILE, -TILE : 2 * TILE]
    radii = np.hypot(x - 3.5, y - 3.5)
    return np.array([y, x])[:, (radii >= inner) & (radii < outer)].copy()


_MIDDLE, _BETWEEN, _OUTSIDE = ring(0, PILL_RADIUS), ring(2.4, 3.3), ring(5.1, 5.8)


@kernel
def find_pills(canvas: Picture, floor: Bools, specks: Bools) -> tuple[Bools, Bools]:
    """Pills and power pills, by tile. Each is a bright spot with darkness round it.

    `specks` were found before the sprites were hidden, and some may have been their eyes.
    """
    pills, power_pills = np.zeros_like(floor), np.zeros_like(floor)
    for row in range(ROWS):
        for column in range(COLUMNS):
            top, left = row * TILE, MARGIN + column * TILE
            if specks[row, column] and canvas[top + TILE // 2, left + TILE // 2] != HIDDEN:
                pills[row, column] = True
            elif floor[row, column]:
                pills[row, column], power_pills[row, column] = _by_rings(canvas, top, left, 2)
    return pills, power_pills


@kernel
def set_pills_aside(canvas: Picture, floor: Bools) -> tuple[Bools, Bools]:
    """By tile, the pills that nothing touches, and such power pills in their usual columns.

    They need not be tried as sprites. The power pills become `HIDDEN`.
    """
    specks, power_pills = np.zeros_like(floor), np.zeros_like(floor)
    for row in range(ROWS):
        for column in range(COLUMNS):
            if floor[row, column]:
                top, left = row * TILE, MARGIN + column * TILE
                width = _spot_width(canvas, top, left)
                specks[row, column] = 0 < width <= _WIDEST_PILL
                if column in POWER_PILL_COLUMNS:
                    is_wide = width > _WIDEST_PILL
                    power_pills[row, column] = is_wide or _by_rings(canvas, top, left, 0)[1]
    for row in range(ROWS):
        for column in POWER_PILL_COLUMNS:
            if power_pills[row, column]:
                top, left = row * TILE, MARGIN + column * TILE
                canvas[top : top + TILE, left : left + TILE] = HIDDEN
    return specks, power_pills


@inner_kernel
def _by_rings(canvas: Picture, top: int, left: int, most_outside: int) -> tuple[bool, bool]:
    """Whether a tile has a pill, and whether a power pill."""
    lit_middle, dark_middle = _count(canvas, _MIDDLE, top, left)
    if dark_middle > lit_middle:
        return False, False
    lit, dark = _count(canvas, _BETWEEN, top, left)
    # Beside a sprite, part of a pill is not enough: it may be the sprite's own fringe.
    is_whole = lit_middle >= 3 + (lit + dark < _BETWEEN.shape[1])
    if lit < 6 or dark > 1:
        return is_whole and lit <= 2 and dark >= 3, False
    lit, dark = _count(canvas, _OUTSIDE, top, left)
    return False, lit <= most_outside and dark >= 6


@inner_kernel
def _spot_width(canvas: Picture, top: int, left: int) -> int:
    """Of a bright spot in a tile, which may be blurred or a pixel or two aside. Otherwise 0."""
    peak, peak_y, peak_x = _LIT, 0, 0
    for y in range(top + 2, top + TILE - 2):
        for x in range(left + 2, left + TILE - 2):
            if BRIGHTNESS[canvas[y, x]] > peak:
                peak, peak_y, peak_x = BRIGHTNESS[canvas[y, x]], y, x
    if not peak_y:
        return 0
    # A box grows from the brightest pixel until darkness lies all round it.
    top, bottom, left, right, dark = peak_y - 1, peak_y + 1, peak_x - 1, peak_x + 1, 0.55 * peak
    while max(bottom - top, right - left) <= _WIDEST_SPOT + 1:
        if _is_touched(canvas, top, top, left, right, dark):
            top -= 1
        elif _is_touched(canvas, bottom, bottom, left, right, dark):
            bottom += 1
        elif _is_touched(canvas, top, bottom, left, left, dark):
            left -= 1
        elif _is_touched(canvas, top, bottom, right, right, dark):
            right += 1
        else:
            narrow, wide = min(bottom - top, right - left) - 1, max(bottom - top, right - left) - 1
            is_noise = wide == 1 and peak < 2 * _LIT
            is_eye = _holds_blue(canvas, top, bottom, left, right)
            is_digit = BRIGHTNESS[canvas[(top + bottom) // 2, (left + right) // 2]] <= dark
            return 0 if is_noise or is_eye or is_digit or wide > narrow + 1 else wide
    return 0


@inline_kernel
def _holds_blue(canvas: Picture, top: int, bottom: int, left: int, right: int) -> bool:
    for y in range(top + 1, bottom):
        for x in range(left + 1, right):
            if _IS_BLUE[canvas[y, x]]:
                return True
    return False


@inline_kernel
def _is_touched(canvas: Picture, top: int, bottom: int, left: int, right: int, dark: float) -> bool:
    for y in range(top, bottom + 1):
        for x in range(left, right + 1):
            if canvas[y, x] == HIDDEN or BRIGHTNESS[canvas[y, x]] > dark:
                return True
    return False


@inline_kernel
def _count(canvas: Picture, pixels: Ints, top: int, left: int) -> tuple[int, int]:
    """The lit pixels and the dark ones."""
    lit = shown = 0
    for index in range(pixels.shape[1]):
        colour = canvas[top + pixels[0, index], left + pixels[1, index]]
        lit += _IS_LIT[colour]
        shown += colour != HIDDEN
    return lit, shown - lit
