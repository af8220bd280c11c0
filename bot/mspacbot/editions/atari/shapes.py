"""What the sprites look like. `tools/cut_templates.py` makes the templates."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np

from mspacbot.core.arrays import Bools
from mspacbot.editions.atari.palette import Colour

SPRITE_WIDTH = 8
SPRITE_HEIGHT = 10

# The picture shows the cartridge's frame counter, the clock, in three ways.
MOUTHS = (0, 1, 2, 1)
"""How wide her mouth is open, for each value of bits 2 and 3 of the clock."""
BLINK_BIT = 8
"""While this bit of the clock is set the left power pills are drawn, otherwise the right ones."""
MIRROR_BIT = 16
"""While this bit of the clock is set the ghosts are drawn mirrored."""

GHOST_COLOURS = (Colour.ORANGE_GHOST, Colour.CYAN_GHOST, Colour.PINK_GHOST, Colour.RED_GHOST)
FRUIT_COLOURS = {
    "cherry": Colour.RED_FRUIT,
    "strawberry": Colour.RED_FRUIT,
    "orange": Colour.ORANGE_FRUIT,
    "pretzel": Colour.PRETZEL,
    "apple": Colour.RED_FRUIT,
    "pear": Colour.GREEN,
    "banana": Colour.BANANA,
}


@cache
def template(name: str) -> Bools:
    # From bytes, because OpenCV cannot open paths with accents on Windows.
    png = np.fromfile(Path(__file__).with_name("templates") / f"{name}.png", dtype=np.uint8)
    return np.asarray(cv2.imdecode(png, cv2.IMREAD_GRAYSCALE)) > 0
