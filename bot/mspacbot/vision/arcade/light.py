"""The most that any look could gain at each place of a search, from a table of running sums."""

from typing import NamedTuple

import numpy as np

from mspacbot.core.arrays import Ints, Picture
from mspacbot.core.compiled import inline_kernel, kernel
from mspacbot.editions.arcade.lattice import LOOP_PIXELS
from mspacbot.vision.arcade.art import CENTRE_X, CENTRE_Y, SIZE
from mspacbot.vision.arcade.look_tables import PIXEL, pixel_gains

_REACH_PIXELS = 14
"""A search's reach and an art's usual shift. Much more would pass the canvas's last row."""
_WIDTH = 2 * _REACH_PIXELS + SIZE
_MOST_GAINS = pixel_gains().max(axis=0).astype(np.int32)
"""By the colour seen."""


class Light(NamedTuple):
    sums: Ints
    """Of the pixels above and to the left."""
    corner: Ints
    """The x and y on the canvas at which they begin."""


@kernel
def new_light() -> Light:
    return Light(np.zeros((_WIDTH + 1, _WIDTH + 1), dtype=np.int32), np.zeros(2, dtype=np.int64))


@inline_kernel
def sum_light(light: Light, canvas: Picture, x: int, y: int) -> None:
    """Round that place on the flattened canvas."""
    left, top, sums = x - _REACH_PIXELS - CENTRE_X, y - _REACH_PIXELS - CENTRE_Y, light.sums
    light.corner[0], light.corner[1] = left, top
    for row in range(_WIDTH):
        start, in_row = (top + row) * LOOP_PIXELS + left, 0
        for column in range(_WIDTH):
            in_row += _MOST_GAINS[canvas[np.uintp(start + column)]]
            sums[row + 1, column + 1] = sums[row, column + 1] + in_row


@inline_kernel
def light_at(light: Light, x: int, y: int) -> int:
    """Under a template that is drawn there. Beyond the sums it may be anything."""
    left, top = x - CENTRE_X - light.corner[0], y - CENTRE_Y - light.corner[1]
    if min(left, top) < 0 or max(left, top) + SIZE > _WIDTH:
        return SIZE * SIZE * PIXEL
    above, below = light.sums[top], light.sums[top + SIZE]
    return int(below[left + SIZE] - below[left] - above[left + SIZE] + above[left])
