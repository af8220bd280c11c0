"""The colours that the arcade game is drawn with.

The inks come first. A coarse cube of colours follows, for the blends at smooth edges.
"""

from enum import IntEnum
from itertools import product

import numpy as np

from mspacbot.core.arrays import Floats, Picture, Rgb


class Ink(IntEnum):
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
_INKS = bytes.fromhex(
    "000000 ff0000 ffb8ff 00ffff ffb851 ffff00 2121ff ffffff "
    "dedeff ffb8ae 47b8ff de9751 ffb8de 00ff00 ffcc33"
)
_BLENDS = bytes(np.ravel(list(product((0, 64, 128, 191, 255), repeat=3))).tolist())
COLOURS = len(_INKS + _BLENDS) // 3

PALETTE: Rgb = np.frombuffer((_INKS + _BLENDS).ljust(3 * 256, b"\0"), np.uint8).reshape(256, 3)
BRIGHTNESS: Floats = PALETTE.max(axis=1) / 255

_HUES = PALETTE / np.maximum(BRIGHTNESS, 1e-6)[:, None]
HUE_GAPS: Floats = np.linalg.norm(_HUES[:, None] - _HUES, axis=2)
"""Between each two colours at full brightness, in levels of 255."""

MAZE_INKS = {
    1: (Ink.SALMON, Ink.RED, Ink.PALE),
    2: (Ink.SKY, Ink.PALE, Ink.YELLOW),
    3: (Ink.TAN, Ink.PALE, Ink.RED),
    4: (Ink.BLUE, Ink.ORANGE, Ink.PALE),
}
"""Of each maze's walls, their outline, and its pills."""


def nearest_colours(image: Rgb | Floats) -> Picture:
    colours = PALETTE[:COLOURS].astype(np.float32)
    gaps = (colours**2).sum(axis=1) - 2 * image.astype(np.float32) @ colours.T
    return np.asarray(gaps.argmin(axis=-1), dtype=np.uint8)
