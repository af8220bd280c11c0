"""The spare lives and the row of fruit."""

from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from mspacbot.core.arrays import Box, Floats, Rgb
from mspacbot.vision.arcade.panel.glyphs import ICON
from mspacbot.vision.arcade.panel.text import Line, cut, gaps

_HER_SHARE, _RED_SHARE = 0.33, 0.12
"""Of an icon's box, in yellow and in red. A banana has less yellow than she has."""
_LIKE_COLOUR, _LIKE_SIZE, _LEAST_TILES, _MOST_FRUITS = 22, 0.25, 0.6, 7


class Icon(NamedTuple):
    size: int
    thumbnail: Floats
    is_yellow: bool
    is_red: bool

    def is_like(self, other: "Icon") -> bool:
        gap = cv2.norm(self.thumbnail, other.thumbnail, cv2.NORM_L1) / self.thumbnail.size
        return abs(self.size - other.size) <= _LIKE_SIZE * self.size and gap <= _LIKE_COLOUR


class IconCounter:
    life: Icon | None = None

    def count(self, lines: list[Line], image: Rgb, maze: Box, tile: float) -> tuple[int, int]:
        """The spare lives and the fruits. Lives are a row of equal icons, or a yellow one."""
        rows = [(line, icons) for line in lines if (icons := _icons_in(line, image, tile))]
        offers = [(self.life.is_yellow, np.inf, self.life)] if self.life else []
        for line, (first, *rest) in rows:
            alike = sum(map(first.is_like, rest))
            # A lone icon that heads a text is a window's, or a bullet.
            if alike == len(rest) > 0 or (first.is_yellow and (alike or len(line.glyphs) == 1)):
                offers.append((first.is_yellow, alike, first))
        self.life = max(offers, key=lambda offer: offer[:2])[2] if offers else None
        lives = fruits = 0
        for line, icons in rows:
            others = [icon for icon in icons if not (self.life and self.life.is_like(icon))]
            lives += (spare := len(icons) - len(others))
            # A window's buttons may be red too, but they stand above the game.
            if line.box.top > maze.top and any(icon.is_red for icon in others):
                tall = [box for box, *_ in line.glyphs if box.height >= 0.7 * line.box.height]
                fruits = 1 + sum(gaps(*pair)[0] > 0 for pair in pairwise(tall)) - spare
        return lives, min(fruits, _MOST_FRUITS)


def _icons_in(line: Line, image: Rgb, tile: float) -> list[Icon]:
    icons = []
    for box in (box for box, name, *_ in line.glyphs if name == ICON):
        if min(box.width, box.height) >= _LEAST_TILES * tile:
            yellow, red = yellow_and_red(pixels := cut(image, box))
            small = cv2.resize(pixels.astype(np.float32), (3, 3), interpolation=cv2.INTER_AREA)
            icons.append(Icon(box.height, small, yellow >= _HER_SHARE, red >= _RED_SHARE))
    return icons


def yellow_and_red(image: Rgb) -> list[float]:
    """The share of the pixels that have each. Her yellow may be greenish, but not orange."""
    turned = cv2.cvtColor(image, cv2.COLOR_BGR2HSV)  # As BGR, red is 120 and does not wrap round.
    masks = (cv2.inRange(turned, (a, 100, 110), (b, 255, 255)) for a, b in ((82, 95), (110, 130)))
    return [cv2.countNonZero(mask) / mask.size for mask in masks]
