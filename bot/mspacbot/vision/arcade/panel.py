"""The score above the maze, and the spare lives and fruit below it."""

from functools import cache, lru_cache

import cv2
import numpy as np

from mspacbot.core.arrays import Box, Floats, Picture
from mspacbot.editions.arcade.palette import BRIGHTNESS, HUE_GAPS, Ink
from mspacbot.vision.arcade.looks import template

DIGIT_BOX = Box(48, 8, 8, 9)
"""Of the score's last digit."""
MOST_DIGITS = 7
ICON_ROWS = slice(274, 286)
LIVES_COLUMNS, FRUIT_COLUMNS = slice(8, 96), slice(96, 208)

_SLACK = 2
"""Pixels by which a browser's lettering may stray from the grid."""
_LAST_DIGIT = np.s_[8:16, 48:56]
_LEAST_LIKENESS = 0.6
_LEAST_INK = 6.0
"""Pixels. The thinnest digit has about 18."""
_NARROWEST_ICON = 5
_IS_LIT = BRIGHTNESS > 0.4
_IS_YELLOW = _IS_LIT & (HUE_GAPS[Ink.YELLOW] < 90)
_IS_SKY = _IS_LIT & (HUE_GAPS[Ink.SKY] < 60)


def read_slip(picture: Picture) -> int:
    """Pixels by which the walls and pills lie right of and below everything else.

    It is 1 if the remake's window was resized in a menu. Then the score's last digit no longer
    reaches the right and the bottom of its tile.
    """
    tile = BRIGHTNESS.take(picture[_LAST_DIGIT])
    rows, columns = tile.max(axis=1), tile.max(axis=0)
    return int(rows[-1] < rows[0] and columns[-1] < 0.6 * columns[-2])


def read_score(picture: Picture, slip: int) -> int | None:
    top = DIGIT_BOX.top - 1 - slip
    strip = picture[top : top + DIGIT_BOX.height + 2, : DIGIT_BOX.left + DIGIT_BOX.width + _SLACK]
    return _score_in(strip.tobytes(), DIGIT_BOX.left - slip)


def count_lives(picture: Picture) -> int:
    return _count_icons(_IS_YELLOW.take(picture[ICON_ROWS, LIVES_COLUMNS]).any(axis=0).tobytes())


def shows_cookie_man(picture: Picture) -> bool:
    """The remake's own game, whose spare lives are blue."""
    return bool(np.count_nonzero(_IS_SKY.take(picture[ICON_ROWS, LIVES_COLUMNS])) > 20)


def count_fruits(picture: Picture) -> int:
    return _count_icons(_IS_LIT.take(picture[ICON_ROWS, FRUIT_COLUMNS]).any(axis=0).tobytes())


@lru_cache(maxsize=16)
def _count_icons(is_column_lit: bytes) -> int:
    return sum(len(run) >= _NARROWEST_ICON for run in is_column_lit.split(b"\0"))


@lru_cache(maxsize=4)
def _score_in(pixels: bytes, last_left: int) -> int | None:
    """From the right, each digit is sought one step from the last."""
    strip = BRIGHTNESS[np.frombuffer(pixels, np.uint8)].reshape(DIGIT_BOX.height + 2, -1)
    strip = np.pad(strip.astype(np.float32), ((0, 0), (DIGIT_BOX.width, 0)))
    digits, left = "", last_left + DIGIT_BOX.width
    while left > _SLACK and strip[2:-1, left + 1 : left + DIGIT_BOX.width - 1].sum() > _LEAST_INK:
        likeness, digit, shift = _digit_in(
            strip[:, left - 1 : left + DIGIT_BOX.width + 1].tobytes()
        )
        if likeness < _LEAST_LIKENESS:
            return None
        digits, left = f"{digit}{digits}", left + shift - DIGIT_BOX.width
    return int(digits) if digits.endswith("0") else None


@lru_cache(maxsize=256)
def _digit_in(pixels: bytes) -> tuple[float, int, int]:
    """How like a digit it is, which one, and how far right of the middle."""
    cell = np.frombuffer(pixels, np.float32).reshape(-1, DIGIT_BOX.width + 2)
    fine = _doubled(cell)
    fits = np.array([cv2.matchTemplate(fine, shape, cv2.TM_CCOEFF_NORMED) for shape in _digits()])
    digit, _, half_pixels = np.unravel_index(fits.argmax(), fits.shape)
    return float(fits.max()), int(digit), int((half_pixels - 2) / 2)


@cache
def _digits() -> list[Floats]:
    return [_doubled(template(f"digit_{digit}")[..., 0].astype(np.float32)) for digit in range(10)]


def _doubled(image: Floats) -> Floats:
    """So that shapes can be matched to half a pixel."""
    return np.asarray(cv2.resize(image, None, fx=2, fy=2), dtype=np.float32)
