"""The spare lives and the row of fruit, above or below the maze."""

from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from mspacbot.core.arrays import Bools, Box, Ints, Picture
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
_CORE_PIXELS = 3
"""The side of a square that fits in an icon, and not in the strokes of a letter."""
_NARROWEST_ICON, _WIDEST_ICON, _LEAST_ICON_ROWS = 5, 17, 8
_PRETZEL_PIXELS = 11
"""Its strokes are as thin as a letter's, but it is larger each way."""


class Icons(NamedTuple):
    lives: int | None
    """`None` if there are neither lives nor fruit, as in a program that shows no such thing."""
    fruits: int


def count_icons(picture: Picture) -> Icons:
    lives, fruits = _icons_of(picture)
    return Icons(len(lives) if lives or fruits else None, len(fruits))


def icon_boxes(picture: Picture) -> list[Box]:
    return [box for boxes in _icons_of(picture) for box in boxes]


def shows_cookie_man(picture: Picture, art: Art) -> bool:
    """The remake's own game, whose spare lives are blue."""
    spare_lives = _IS_SKY.take(picture[BELOW, slice(*art.settings.lives)])
    return has_core(spare_lives)


def has_core(is_lit: Bools, side: int = _CORE_PIXELS) -> bool:
    square = np.ones((side, side), np.uint8)
    return bool(cv2.erode(is_lit.view(np.uint8), square, borderValue=(0,)).any())


def _icons_of(picture: Picture) -> tuple[list[Box], list[Box]]:
    """The spare lives, and the fruits."""
    below = _icons_in(picture[BELOW].tobytes(), BELOW.start, BELOW.stop)
    return below if any(below) else _icons_in(picture[ABOVE].tobytes(), ABOVE.start, ABOVE.stop)


@lru_cache(maxsize=8)
def _icons_in(pixels: bytes, top: int, bottom: int) -> tuple[list[Box], list[Box]]:
    strip = np.frombuffer(pixels, np.uint8).reshape(bottom - top, -1)
    lives, fruits = list[Box](), list[Box]()
    for left, right in runs_of(_IS_LIT.take(strip).max(axis=0), _WIDEST_ICON):
        parts = _parted(strip, left, right)
        icons = [strip[:, columns] for columns in parts]
        kinds = "".join(map(_kind_of, icons)).rstrip()
        boxes = [Box(int(each[0]), top, len(each), bottom - top) for each in parts[: len(kinds)]]
        # A row of fruit has a red one, and is not one icon again and again, as hearts would be.
        is_varied = len(icons) == 1 or len({icon.tobytes() for icon in icons}) > 1
        if "r" in kinds and is_varied:
            fruits, kinds = boxes[-min(len(kinds.lstrip()), len(FRUITS)) :], kinds[: -len(FRUITS)]
        lives += (box for box, kind in zip(boxes, kinds, strict=False) if kind == "y")
    return lives, fruits


def _parted(strip: Picture, start: int, stop: int) -> list[Ints]:
    """The columns of each icon between those two. Icons that touch are taken to be equally wide."""
    return [
        start + columns
        for left, right in runs_of(_IS_LIT.take(strip[:, start:stop]).max(axis=0))
        if right - left >= _NARROWEST_ICON
        for columns in np.array_split(np.arange(left, right), -((left - right) // _WIDEST_ICON))
    ]


def _kind_of(icon: Picture) -> str:
    """ "y" for her yellow, "r" for red, "o" for any other; a space if it is more like a letter."""
    is_lit = _IS_LIT.take(icon)
    rows = int(np.count_nonzero(is_lit.any(axis=1)))
    if not has_core(is_lit) or rows < _LEAST_ICON_ROWS:
        return "o" if min(rows, icon.shape[1]) >= _PRETZEL_PIXELS else " "
    yellow, red = (table.take(icon).sum() / is_lit.sum() for table in (_IS_YELLOW, _IS_RED))
    if not has_core(is_lit, max(rows // 3, _CORE_PIXELS + 1)):  # A banana, or a bold letter.
        return "o" if yellow > 0.5 else " "
    return "y" if yellow > 0.5 else "r" if red > 0.3 else "o"
