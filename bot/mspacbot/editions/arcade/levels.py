"""What changes from level to level. Each table is indexed by the level, up to `LAST_LEVEL`.

`docs/arcade.md` has the sources.
"""

import numpy as np

from mspacbot.core.arrays import Ints

LAST_LEVEL = 21
"""All later levels have the rules of this one."""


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
"""Pixels in 16 frames for her, her in a fright, an edible ghost, a ghost in a tunnel (0 if it is
not slowed), and any other ghost."""

FRIGHT_FRAMES = 60 * np.array([0, 6, 5, 4, 3, 2, 5, 2, 2, 1, 5, 2, 1, 1, 3, 1, 1, 0, 1, 0, 0, 0])
FLASH_FRAMES = 14
FLASHING_FRAMES = 9 * FLASH_FRAMES
"""A fright ends with five white flashes and the four blue spells between them."""

SCATTER_FRAMES = _by_level({1: 420, 5: 300})
FIRST_CHASE_FRAMES = 1200
"""After this much chase the ghosts turn back once more, and then chase for good."""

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
"""The pills eaten at which red speeds up, first and second. Any maze is taken to have 244."""

PILLS_TO_LEAVE = _by_level({1: (0, 0, 30, 60), 2: (0, 0, 0, 50), 3: (0, 0, 0, 0)})
"""By ghost: the pills that she must eat while it is the next to leave the pen.
A ghost beyond the four waits as the last of them does."""
PILLS_TO_LEAVE_AFTER_A_DEATH = (0, 7, 17, 32)
HUNGRY_FRAMES = _by_level({1: 240, 5: 180})
"""When she eats nothing for this long, the next ghost leaves anyway."""

PILLS_FOR_FRUIT = (64, 176)
