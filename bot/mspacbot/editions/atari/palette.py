"""The colours that the cartridge draws with."""

from enum import IntEnum

import numpy as np

from mspacbot.core.arrays import Rgb


class Ink(IntEnum):
    """The console's own colour numbers: hue in the high four bits, brightness in the low."""

    BLACK = 0x00
    GREY = 0x08  # The third maze.
    WHITE = 0x0C  # Flashing ghosts, and the walls when a level is cleared.
    PRETZEL = 0x16
    SPARE_LIFE = 0x18
    ORANGE_GHOST = 0x26
    BANANA = 0x28  # Also the score.
    PLAYER = 0x2A
    ORANGE_FRUIT = 0x36
    RED_FRUIT = 0x44
    RED_GHOST = 0x46
    SALMON = 0x4A  # The first maze.
    TITLE = 0x54
    PINK_GHOST = 0x58
    VIOLET = 0x8A  # The second maze.
    FLOOR = 0x90
    EDIBLE_GHOST = 0x96
    CYAN_GHOST = 0xB8
    GREEN = 0xD6  # The fourth maze, and the pear.


WALL_INKS = (Ink.SALMON, Ink.VIOLET, Ink.GREY, Ink.GREEN, Ink.WHITE)

ALE_COLOURS = {
    Ink.BLACK: (0, 0, 0),
    Ink.GREY: (170, 170, 170),
    Ink.WHITE: (214, 214, 214),
    Ink.PRETZEL: (162, 162, 42),
    Ink.SPARE_LIFE: (187, 187, 53),
    Ink.ORANGE_GHOST: (180, 122, 48),
    Ink.BANANA: (195, 144, 61),
    Ink.PLAYER: (210, 164, 74),
    Ink.ORANGE_FRUIT: (198, 108, 58),
    Ink.RED_FRUIT: (184, 50, 50),
    Ink.RED_GHOST: (200, 72, 72),
    Ink.SALMON: (228, 111, 111),
    Ink.TITLE: (168, 48, 143),
    Ink.PINK_GHOST: (198, 89, 179),
    Ink.VIOLET: (101, 111, 228),
    Ink.FLOOR: (0, 28, 136),
    Ink.EDIBLE_GHOST: (66, 114, 194),
    Ink.CYAN_GHOST: (84, 184, 153),
    Ink.GREEN: (110, 156, 66),
}
"""Measured on ale-py's frames."""

PALETTE: Rgb = np.zeros((256, 3), dtype=np.uint8)
PALETTE[list(ALE_COLOURS)] = list(ALE_COLOURS.values())
