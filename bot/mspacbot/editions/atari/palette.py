"""The colours that the cartridge draws with."""

from enum import IntEnum

import numpy as np

from mspacbot.core.arrays import Rgb


class Colour(IntEnum):
    """A palette index, and the colour in which ale-py shows it.

    The indices are the console's own: hue in the high four bits, brightness in the low.
    """

    ale_colour: tuple[int, int, int]

    def __new__(cls, index: int, ale_colour: tuple[int, int, int]) -> "Colour":
        colour = int.__new__(cls, index)
        colour._value_, colour.ale_colour = index, ale_colour
        return colour

    BLACK = 0x00, (0, 0, 0)
    GREY = 0x08, (170, 170, 170)  # The third maze.
    WHITE = 0x0C, (214, 214, 214)  # Flashing ghosts, and the walls when a level is cleared.
    PRETZEL = 0x16, (162, 162, 42)
    SPARE_LIFE = 0x18, (187, 187, 53)
    ORANGE_GHOST = 0x26, (180, 122, 48)
    BANANA = 0x28, (195, 144, 61)  # Also the score.
    PLAYER = 0x2A, (210, 164, 74)
    ORANGE_FRUIT = 0x36, (198, 108, 58)
    RED_FRUIT = 0x44, (184, 50, 50)
    RED_GHOST = 0x46, (200, 72, 72)
    SALMON = 0x4A, (228, 111, 111)  # The first maze.
    TITLE = 0x54, (168, 48, 143)
    PINK_GHOST = 0x58, (198, 89, 179)
    VIOLET = 0x8A, (101, 111, 228)  # The second maze.
    FLOOR = 0x90, (0, 28, 136)
    EDIBLE_GHOST = 0x96, (66, 114, 194)
    CYAN_GHOST = 0xB8, (84, 184, 153)
    GREEN = 0xD6, (110, 156, 66)  # The fourth maze, and the pear.


WALL_COLOURS = (Colour.SALMON, Colour.VIOLET, Colour.GREY, Colour.GREEN, Colour.WHITE)


PALETTE: Rgb = np.zeros((256, 3), dtype=np.uint8)
PALETTE[list(Colour)] = [colour.ale_colour for colour in Colour]
