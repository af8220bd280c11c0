"""Which colours are blends of one colour with the floor, as a sprite's smooth edges are."""

from functools import lru_cache

import numpy as np

from mspacbot.core.arrays import Floats
from mspacbot.editions.arcade.palette import COLOURS, PALETTE

_MOST_MISS_LEVELS = 36
"""A little more than the palette's own error."""
_MOST_SHARE = 1.3


@lru_cache(maxsize=256)
def shares_of(colour: int, floor: int) -> Floats:
    """For each of the palette's, how much of that colour it holds; 0 if it is no blend of it."""
    others = PALETTE.astype(np.float32) - PALETTE[floor]
    shares = others @ others[colour] / max(others[colour] @ others[colour], 1)
    misses = np.abs(others - shares[:, None] * others[colour]).max(axis=1)
    is_blend = (misses <= _MOST_MISS_LEVELS) & (shares < _MOST_SHARE)
    is_blend[0] = is_blend[COLOURS:] = False
    return np.asarray(shares.clip(0, 1) * is_blend, np.float32)
