"""The spare lives and the row of fruit, above or below the maze."""

from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from mspacbot.core.arrays import Picture
from mspacbot.editions.arcade.palette import BRIGHTNESS, HUE_GAPS, PALETTE, Ink
from mspacbot.editions.scoring import FRUITS
from mspacbot.vision.arcade.art import Art
from mspacbot.vision.arcade.numbers import ABOVE, BELOW
from mspacbot.vision.arcade.text import runs_of

_IS_LIT = BRIGHTNESS > 0.4
_RED, _GREEN, _BLUE = PALETTE.T / np.maximum(PALETTE.max(axis=1), 1)
_IS_YELLOW = _IS_LIT & (_GREEN > 0.78) & (_RED > 0.7) & (_BLUE < 0.6)
"""It may be greenish, but not orange."""
_IS_RED = _IS_LIT & (HUE_GAPS[Ink.RED] < 90)
_IS_SKY = _IS_LIT & (HUE_GAPS[Ink.SKY] < 60)
_CORE = np.ones((3, 3), dtype=np.uint8)
"""What fits in an icon, and not in the strokes of a letter."""
_NARROWEST_ICON, _WIDEST_ICON, _LEAST_ICON_ROWS = 5, 17, 8
_PRETZEL_PIXELS = 11
"""Its strokes are as thin as a letter's, but it is larger each way."""


class Icons(NamedTuple):
    lives: int | None
    """`None` if there are neither lives nor fruit, as in a program that shows no such thing."""
    fruits: int


def count_icons(picture: Picture) -> Icons:
    lives, fruits = _icons_in(picture[BELOW].tobytes(), picture.shape[1])
    if not lives and not fruits:
        lives, fruits = _icons_in(picture[ABOVE].tobytes(), picture.shape[1])
    return Icons(lives if lives or fruits else None, fruits)


def shows_cookie_man(picture: Picture, art: Art) -> bool:
    """The remake's own game, whose spare lives are blue."""
    spare_lives = _IS_SKY.take(picture[BELOW, slice(*art.settings.lives)])
    return bool(cv2.erode(spare_lives.view(np.uint8), _CORE, borderValue=(0,)).any())


@lru_cache(maxsize=8)
def _icons_in(pixels: bytes, width: int) -> tuple[int, int]:
    strip = np.frombuffer(pixels, np.uint8).reshape(-1, width)
    lives = fruits = 0
    for left, right in runs_of(_IS_LIT.take(strip).max(axis=0), _WIDEST_ICON):
        icons = _parted(strip[:, left:right])
        kinds = "".join(map(_kind_of, icons)).strip()
        # A row of fruit has a red one, and is not one icon again and again, as hearts would be.
        is_varied = len(icons) == 1 or len({icon.tobytes() for icon in icons}) > 1
        if "r" in kinds and is_varied:
            fruits, kinds = min(len(kinds), len(FRUITS)), kinds[: -len(FRUITS)]
        lives += kinds.count("y")
    return lives, fruits


def _parted(strip: Picture) -> list[Picture]:
    """Icons that touch are taken to be equally wide."""
    return [
        icon
        for left, right in runs_of(_IS_LIT.take(strip).max(axis=0))
        if right - left >= _NARROWEST_ICON
        for icon in np.array_split(strip[:, left:right], -((left - right) // _WIDEST_ICON), axis=1)
    ]


def _kind_of(icon: Picture) -> str:
    """ "y" for her yellow, "r" for red, "o" for any other; a space if it is more like a letter."""
    is_lit = _IS_LIT.take(icon)
    has_core = cv2.erode(is_lit.view(np.uint8), _CORE, borderValue=(0,)).any()
    rows = np.count_nonzero(is_lit.any(axis=1))
    if not has_core or rows < _LEAST_ICON_ROWS:
        return "o" if min(rows, icon.shape[1]) >= _PRETZEL_PIXELS else " "
    yellow, red = (table.take(icon).sum() / is_lit.sum() for table in (_IS_YELLOW, _IS_RED))
    return "y" if yellow > 0.5 else "r" if red > 0.3 else "o"
