"""What changes from level to level. Each table is indexed by the level, up to `LAST_LEVEL`.

`docs/arcade.md` has the sources.
"""

import numpy as np

from mspacbot.core.arrays import Ints

LAST_LEVEL = 21
"""All later ones are like it."""


def _by_level(values_from_level: dict[int, object]) -> Ints:
    begun = [
        max(first for first in values_from_level if first <= max(level, 1))
        for level in range(LAST_LEVEL + 1)
    ]
    return np.array([values_from_level[first] for first in begun], dtype=np.int16)


SPEEDS = _by_level(
    {
        1: (16, 18, 10, 8, 15),
        2: (18, 19, 11, 9, 17),
        4: (18, 19, 11, 0, 17),
        5: (20, 20, 12, 0, 19),
        21: (18, 18, 12, 0, 19),
    }
)
"""Pixels in 16 frames: she, she in a fright, an edible ghost, one slowed by a tunnel, any other."""

FRIGHT_FRAMES = 60 * np.array([0, 6, 5, 4, 3, 2, 5, 2, 2, 1, 5, 2, 1, 1, 3, 1, 1, 0, 1, 0, 0, 0])
FLASH_FRAMES = 14
FLASHING_FRAMES = 9 * FLASH_FRAMES
"""Five white spells end a fright."""

SCATTER_FRAMES = _by_level({1: 420, 5: 300})
FIRST_CHASE_FRAMES = 1200
"""Then the ghosts turn back once more, and chase for good."""

PILLS_TO_HURRY = 244 - _by_level(
    {
        1: (20, 10),
        2: (30, 15),
        3: (40, 20),
        6: (50, 25),
        9: (60, 30),
        12: (80, 40),
        15: (100, 50),
        19: (120, 60),
    }
)
"""How many must be eaten for red's two speed-ups. They are counted from 244 in any maze."""

PILLS_TO_LEAVE = _by_level({1: (0, 0, 30, 60), 2: (0, 0, 0, 50), 3: (0, 0, 0, 0)})
"""By ghost: how many she must eat while it is the next to leave the pen.
A ghost beyond the four waits as the last of them does."""
PILLS_TO_LEAVE_AFTER_A_DEATH = (0, 7, 17, 32)
HUNGRY_FRAMES = _by_level({1: 240, 5: 180})
"""When she eats nothing for this long, the next ghost leaves anyway."""

PILLS_FOR_FRUIT = (64, 176)
