"""Which tiles show a pill or a power pill, once the sprites are hidden."""

import numpy as np

from mspacbot.core.arrays import Bools, Ints, Picture
from mspacbot.core.compiled import inline_kernel, inner_kernel, kernel
from mspacbot.editions.arcade.lattice import COLUMNS, ROWS, TILE
from mspacbot.editions.arcade.palette import BRIGHTNESS
from mspacbot.vision.arcade.ground import HIDDEN, MARGIN, POWER_PILL_COLUMNS

PILL_RADIUS, POWER_PILL_RADIUS = 1.0, 4.0
_LIT = 0.4
_IS_LIT = BRIGHTNESS > _LIT
_IS_USUAL = np.isin(np.arange(COLUMNS), POWER_PILL_COLUMNS)


def ring(inner: float, outer: float) -> Ints:
    """The pixels, from a tile's corner, that lie so far from its middle: rows, then columns."""
    y, x = np.mgrid[-TILE : 2 * TILE, -TILE : 2 * TILE]
    radii = np.hypot(x - 3.5, y - 3.5)
    return np.array([y, x])[:, (radii >= inner) & (radii < outer)].copy()


_RINGS = ring(0, PILL_RADIUS), ring(2.4, 3.3), ring(5.1, 5.8)


def find_pills(canvas: Picture, floor: Bools) -> tuple[Bools, Bools]:
    """Pills and power pills, by tile. Each is a bright spot with darkness round it."""
    return _find(canvas, floor, _IS_LIT, *_RINGS, 2)


def hide_power_pills(canvas: Picture, floor: Bools) -> Bools:
    """Those that stand alone in their usual columns, which need not be tried as sprites."""
    power_pills = _find(canvas, floor & _IS_USUAL, _IS_LIT, *_RINGS, 0)[1]
    for row, column in np.argwhere(power_pills).tolist():
        canvas[row * TILE : (row + 1) * TILE, MARGIN + column * TILE :][:, :TILE] = HIDDEN
    return power_pills


@kernel
def _find(
    canvas: Picture,
    floor: Bools,
    is_lit: Bools,
    middle: Ints,
    between: Ints,
    outside: Ints,
    most_outside: int,
) -> tuple[Bools, Bools]:
    pills, power_pills = np.zeros_like(floor), np.zeros_like(floor)
    for row in range(ROWS):
        for column in range(COLUMNS):
            if not floor[row, column]:
                continue
            top, left = row * TILE, MARGIN + column * TILE
            lit_middle, dark_middle = _count(canvas, is_lit, middle, top, left)
            pills[row, column] = _holds_a_speck(canvas, top, left)
            if dark_middle > lit_middle:
                continue
            lit, dark = _count(canvas, is_lit, between, top, left)
            # Beside a sprite, part of a pill is not enough: it may be the sprite's own fringe.
            is_whole = lit_middle >= 3 + (lit + dark < between.shape[1])
            pills[row, column] |= is_whole and lit <= 2 and dark >= 3
            if lit >= 6 and dark <= 1:
                lit, dark = _count(canvas, is_lit, outside, top, left)
                power_pills[row, column] = lit <= most_outside and dark >= 6
    return pills, power_pills


@inner_kernel
def _holds_a_speck(canvas: Picture, top: int, left: int) -> bool:
    """A pill that is blurred, tiny or a pixel aside, in a tile that nothing else touches."""
    peak = light = 0.0
    for y in range(top + 2, top + TILE - 2):
        for x in range(left + 2, left + TILE - 2):
            peak, light = max(peak, BRIGHTNESS[canvas[y, x]]), light + BRIGHTNESS[canvas[y, x]]
    if peak < _LIT or light < 0.8:
        return False
    for step in range(TILE):
        for y, x in ((0, step), (TILE - 1, step), (step, 0), (step, TILE - 1)):
            colour = canvas[top + y, left + x]
            if colour == HIDDEN or BRIGHTNESS[colour] > 0.55 * peak:
                return False
    return True


@inline_kernel
def _count(canvas: Picture, is_lit: Bools, pixels: Ints, top: int, left: int) -> tuple[int, int]:
    """The lit pixels and the dark ones."""
    lit = shown = 0
    for index in range(pixels.shape[1]):
        colour = canvas[top + pixels[0, index], left + pixels[1, index]]
        lit += is_lit[colour]
        shown += colour != HIDDEN
    return lit, shown - lit
