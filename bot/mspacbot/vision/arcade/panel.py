"""The score above the maze, and the spare lives and fruit below it."""

from functools import lru_cache

import cv2
import numpy as np

from mspacbot.core.arrays import Floats, Picture
from mspacbot.editions.arcade.palette import BRIGHTNESS, HUE_GAPS, Ink
from mspacbot.vision.arcade.art import Art, remake_templates

DIGIT_WIDTH, DIGIT_HEIGHT = 8, 9
MOST_DIGITS = 7
ICON_ROWS = slice(274, 286)

_SLACK = 2
"""Pixels by which a browser's lettering may stray from the grid."""
_LEAST_LIKENESS = 0.6
_LEAST_INK = 6.0
"""Pixels. The thinnest digit has about 18."""
_NARROWEST_ICON = 5
_IS_LIT = BRIGHTNESS > 0.4
_IS_YELLOW = _IS_LIT & (HUE_GAPS[Ink.YELLOW] < 90)
_IS_SKY = _IS_LIT & (HUE_GAPS[Ink.SKY] < 60)


def read_slip(picture: Picture, art: Art) -> int:
    """Pixels by which the walls and pills lie right of and below everything else.

    It is 1 if the remake's window was resized in a menu. Then the score's last digit no longer
    reaches the right and the bottom of its tile.
    """
    left, top = art.settings.score
    tile = BRIGHTNESS.take(picture[top : top + DIGIT_WIDTH, left : left + DIGIT_WIDTH])
    rows, columns = tile.max(axis=1), tile.max(axis=0)
    return int(art.settings.may_slip and rows[-1] < rows[0] and columns[-1] < 0.6 * columns[-2])


def read_score(picture: Picture, slip: int, art: Art) -> int | None:
    left, top = art.settings.score[0], art.settings.score[1] - 1 - slip
    strip = picture[top : top + DIGIT_HEIGHT + 2, : left + DIGIT_WIDTH + _SLACK]
    return _score_in(strip.tobytes(), left - slip, art)


def count_lives(picture: Picture, art: Art) -> int:
    return _count_icons(
        _IS_YELLOW.take(picture[ICON_ROWS, slice(*art.settings.lives)]).any(axis=0).tobytes()
    )


def shows_cookie_man(picture: Picture, art: Art) -> bool:
    """The remake's own game, whose spare lives are blue."""
    return bool(np.count_nonzero(_IS_SKY.take(picture[ICON_ROWS, slice(*art.settings.lives)])) > 20)


def count_fruits(picture: Picture, art: Art) -> int:
    return _count_icons(
        _IS_LIT.take(picture[ICON_ROWS, slice(*art.settings.fruits)]).any(axis=0).tobytes()
    )


@lru_cache(maxsize=16)
def _count_icons(is_column_lit: bytes) -> int:
    return sum(len(run) >= _NARROWEST_ICON for run in is_column_lit.split(b"\0"))


@lru_cache(maxsize=4)
def _score_in(pixels: bytes, last_left: int, art: Art) -> int | None:
    """From the right, each digit is sought one step from the last."""
    strip = BRIGHTNESS[np.frombuffer(pixels, np.uint8)].reshape(DIGIT_HEIGHT + 2, -1)
    strip = np.pad(strip.astype(np.float32), ((0, 0), (DIGIT_WIDTH, 0)))
    digits, left = "", last_left + DIGIT_WIDTH
    while left > _SLACK and strip[2:-1, left + 1 : left + DIGIT_WIDTH - 1].sum() > _LEAST_INK:
        likeness, digit, shift = _digit_in(
            strip[:, left - 1 : left + DIGIT_WIDTH + 1].tobytes(), art
        )
        if likeness < _LEAST_LIKENESS:
            return None
        digits, left = f"{digit}{digits}", left + shift - DIGIT_WIDTH
    return int(digits) if digits.endswith("0") else None


@lru_cache(maxsize=256)
def _digit_in(pixels: bytes, art: Art) -> tuple[float, int, int]:
    """How like a digit it is, which one, and how far right of the middle."""
    cell = np.frombuffer(pixels, np.float32).reshape(-1, DIGIT_WIDTH + 2)
    fine = _doubled(cell)
    fits = np.array(
        [cv2.matchTemplate(fine, shape, cv2.TM_CCOEFF_NORMED) for shape in _digits(art)]
    )
    digit, _, half_pixels = np.unravel_index(fits.argmax(), fits.shape)
    return float(fits.max()), int(digit), int((half_pixels - 2) / 2)


@lru_cache(maxsize=8)
def _digits(art: Art) -> list[Floats]:
    return [
        _doubled(remake_templates()[f"digit_{digit}"][..., 0].astype(np.float32))
        for digit in range(10)
    ]


def _doubled(image: Floats) -> Floats:
    """So that shapes can be matched to half a pixel."""
    return np.asarray(cv2.resize(image, None, fx=2, fy=2), dtype=np.float32)
