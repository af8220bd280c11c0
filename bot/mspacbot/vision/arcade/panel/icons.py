"""The spare lives and the row of fruit."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from mspacbot.core.arrays import Box, Floats, Rgb
from mspacbot.vision.arcade.panel.glyphs import ICON
from mspacbot.vision.arcade.panel.text import Line, gaps, union
from mspacbot.vision.place import crop

_HER_SHARE, _RED_SHARE = 0.33, 0.12  # Shares of an icon's box. A banana is less yellow than she is.
_LIKE_COLOUR, _LIKE_SIZE, _LEAST_TILES, _MOST_FRUITS = 26, 0.25, 0.6, 7


class Icon(NamedTuple):
    size: int
    thumbnail: Floats  # Scaled to one brightness, since a game may fade in.
    is_yellow: bool
    is_red: bool

    def is_like(self, other: "Icon") -> bool:
        gap = cv2.norm(self.thumbnail, other.thumbnail, cv2.NORM_L2) / self.thumbnail.size**0.5
        most = _LIKE_COLOUR * (2 if self.is_yellow and other.is_yellow else 1)
        return abs(self.size - other.size) <= _LIKE_SIZE * self.size and gap <= most


class IconCounter:
    life: Icon | None = None

    def count(self, lines: list[Line], image: Rgb, maze: Box, tile: float) -> list[int | None]:
        """Count spare lives and fruits. Lives are a row of equal icons, or a yellow icon."""
        rows = [(line, icons) for line in lines if (icons := [*icons_in(line, image, tile)])]
        offers = [(self.life.is_yellow, 1, self.life)] if self.life else []
        for line, icons, icon in ((*row, it) for row in rows for it in row[1]):
            alike, is_alone = sum(map(icon.is_like, icons)), len(line.clusters) == 1  # Not a logo.
            if alike == len(icons) > 1 or (icon.is_yellow and (alike > 1 or is_alone)):
                offers.append((icon.is_yellow, alike, icon))
        self.life = max(offers, key=lambda offer: offer[:2])[2] if offers else None
        lives, fruits, has_row = 0, None, bool(self.life)
        for line, icons in rows:
            others = [icon for icon in icons if not (self.life and self.life.is_like(icon))]
            lives += len(icons) - len(others)
            # A window's buttons may be red too, but they stand above the game.
            if line.box.top > maze.top and any(icon.is_red for icon in others):
                fruits = min(len(others), _MOST_FRUITS)
                has_row |= gaps(line.box, maze)[1] >= 0  # The machine has both below the maze.
        return [lives if has_row else None, fruits]


def icons_in(line: Line, image: Rgb, tile: float) -> Iterator[Icon]:
    """The line's icons. In a row of icons, one that is read as letters (a pretzel) counts too."""
    names = "".join(glyph.name for glyph in line.glyphs)
    is_row = not names.isdigit() and len(set(names) - {ICON}) <= max(names.count(ICON), 1) + 1
    for cluster in (
        each for each in line.clusters if is_row or all(it.name == ICON for it in each)
    ):
        *_, width, height = box = union(*(glyph.box for glyph in cluster))
        if min(width, height) >= _LEAST_TILES * tile and height >= 0.75 * line.box.height:
            touching = max(min(round(width / height), sum(it.name == ICON for it in cluster)), 1)
            for pixels in np.array_split(crop(image, box), touching, axis=1):
                yield _icon_of(pixels.tobytes(), height)


@lru_cache(maxsize=64)
def _icon_of(pixels: bytes, height: int) -> Icon:
    yellow, red = yellow_and_red(icon := np.frombuffer(pixels, np.uint8).reshape(height, -1, 3))
    small = cv2.resize(icon, (3, 3), interpolation=cv2.INTER_AREA).astype(np.float32)
    return Icon(height, small * 200 / max(small.max(), 1), yellow >= _HER_SHARE, red >= _RED_SHARE)


def yellow_and_red(image: Rgb) -> list[float]:
    """The shares of yellow and of red pixels. Her yellow may be greenish, but not orange."""
    turned = cv2.cvtColor(image, cv2.COLOR_BGR2HSV)  # As BGR, red is 120 and does not wrap round.
    masks = (cv2.inRange(turned, (a, 100, 110), (b, 255, 255)) for a, b in ((82, 95), (110, 130)))
    return [cv2.countNonZero(mask) / mask.size for mask in masks]
