"""The colours that the arcade game is drawn with.

The named colours come first, and then a coarse cube of colours for blends and other arts. Those
are for sprites. Walls and pills have colours of their own, so that a picture tells the two apart.
"""

from enum import IntEnum
from itertools import product

import numpy as np

from mspacbot.core.arrays import Floats, Picture, Rgb


class Colour(IntEnum):
    BLACK = 0
    RED = 1
    PINK = 2
    CYAN = 3
    ORANGE = 4
    YELLOW = 5
    BLUE = 6
    WHITE = 7
    PALE = 8
    SALMON = 9
    SKY = 10
    TAN = 11
    DOOR = 12
    GREEN = 13
    GOLD = 14


# Measured in the remake.
_NAMED = bytes.fromhex(
    "000000 ff0000 ffb8ff 00ffff ffb851 ffff00 2121ff ffffff "
    "dedeff ffb8ae 47b8ff de9751 ffb8de 00ff00 ffcc33"
)
_BLENDS, _SCENERY_BLENDS = (
    bytes(np.ravel(list(product(levels, repeat=3))).tolist())
    for levels in ((0, 64, 128, 191, 255), (0, 85, 170, 255))
)
_SPRITES, _SCENERY = _NAMED + _BLENDS, _NAMED + _SCENERY_BLENDS
COLOURS = len(_SPRITES) // 3
"""The number of colours for sprites. They come first in the palette."""

PALETTE: Rgb = np.frombuffer((_SPRITES + _SCENERY).ljust(3 * 256, b"\0"), np.uint8).reshape(256, 3)
GAPS: Picture = np.abs(PALETTE[:, None].astype(int) - PALETTE).max(axis=2).astype(np.uint8)
"""The difference between each two colours, in the channel in which they differ most."""

MAZE_COLOURS = {
    1: (Colour.SALMON, Colour.RED, Colour.PALE),
    2: (Colour.SKY, Colour.PALE, Colour.YELLOW),
    3: (Colour.TAN, Colour.PALE, Colour.RED),
    4: (Colour.BLUE, Colour.ORANGE, Colour.PALE),
}
"""By maze: the colours of its walls, their outline, and its pills."""


def nearest_colours(image: Rgb | Floats, among: Rgb = PALETTE[:COLOURS]) -> Picture:
    colours = among.astype(np.float32)
    gaps = (colours**2).sum(axis=1) - 2 * image.astype(np.float32) @ colours.T
    return np.asarray(gaps.argmin(axis=-1), dtype=np.uint8)


AS_SCENERY: Picture = COLOURS + nearest_colours(PALETTE, PALETTE[COLOURS:][: len(_SCENERY) // 3])
"""For each colour, the nearest of the colours for walls and pills."""
