"""From an image of the game at any scale to a picture."""

from collections.abc import Mapping
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from mspacbot.core.arrays import Floats, Ints, Picture, Rgb
from mspacbot.core.compiled import inline_kernel, int64, kernel
from mspacbot.editions.arcade.palette import BRIGHTNESS, PALETTE, Ink, nearest_colours
from mspacbot.vision.arcade.locate import WHOLE

Colours: TypeAlias = Mapping[Ink, tuple[int, int, int]]
"""How an emulator shows each ink."""

_BITS = 5
_STEP = 256 >> _BITS
_ONE = 256
"""Weights and gains are fractions of this."""
_HEADER_ROWS = 27
"""Down to the top wall. In play they always hold a colour at full brightness."""
_STIFFNESS = 0.02
"""How strongly colours that were not seen are held to their usual values."""


class Sampler:
    """`place` is the picture's left, top and scales in images of `shape`."""

    def __init__(self, place: Floats, shape: tuple[int, ...], colours: Colours) -> None:
        self._columns = _taps(place[0], place[2], WHOLE.width, shape[1])
        self._rows = _taps(place[1], place[3], WHOLE.height, shape[0])
        self._table = _colour_table(tuple(sorted(colours.items())))
        self._full_level = max(
            (max(rgb) / BRIGHTNESS[ink] for ink, rgb in colours.items() if ink and any(rgb)),
            default=255,
        )

    def sample(self, image: Rgb) -> tuple[Picture, bool]:
        """A dim image is brightened. Also whether it is bright enough for that to be a game."""
        level = _peak(image, self._rows[:_HEADER_ROWS], self._columns) / self._full_level
        gain = round(_ONE / level) if 0.5 <= level < 0.95 else _ONE
        return _sample(image, self._rows, self._columns, gain, self._table), level >= 0.5


def _taps(start: float, scale: float, count: int, limit: int) -> Ints:
    """For each pixel of the picture: two of the image's to mix, and the weight of the second."""
    middles = start + scale * (np.arange(count) + 0.5) - 0.5
    gap = max(1, int(scale / 2 + 0.25))
    first = np.floor(middles - (gap - 1) / 2)
    taps = np.clip([first, first + gap], 0, limit - 1)
    return np.column_stack([*taps, np.rint(_ONE * (middles - first) / gap)]).astype(np.uint32)


@lru_cache(maxsize=4)
def _colour_table(seen: tuple[tuple[Ink, tuple[int, int, int]], ...]) -> Picture:
    """The palette's colour for each of the image's, once the emulator's distortion is undone."""
    levels = np.linspace(0, 255, 1 << _BITS)
    cube = np.stack(np.meshgrid(levels, levels, levels, indexing="ij"), axis=-1).reshape(-1, 3)
    shown = np.array([colour for _, colour in seen], dtype=float).reshape(-1, 3)
    meant = PALETTE[[ink for ink, _ in seen]]
    terms = np.vstack([np.c_[shown / 255, np.ones(len(shown))], _STIFFNESS**0.5 * np.eye(4)])
    change = np.linalg.lstsq(terms, np.vstack([meant - shown, np.zeros((4, 3))]))[0]
    corrected = cube + cube / 255 @ change[:3] + change[3]
    table = nearest_colours(corrected)
    # An ink must not give way to a blend that happens to lie beside it.
    for ink in Ink:
        table[np.abs(corrected - PALETTE[ink]).max(axis=1) < _STEP] = ink
    for ink, colour in seen:
        table[np.abs(cube - colour).max(axis=1) < _STEP] = ink
    return table


@kernel
def _peak(image: Rgb, rows: Ints, columns: Ints) -> int:
    peak = 0
    for row in range(len(rows)):
        for column in range(len(columns)):
            y, x = rows[row, 0], columns[column, 0]
            peak = max(peak, image[y, x, 0], image[y, x, 1], image[y, x, 2])
            if peak == 255:
                return peak
    return peak


@kernel
def _sample(image: Rgb, rows: Ints, columns: Ints, gain: int, table: Picture) -> Picture:
    picture = np.empty((len(rows), len(columns)), dtype=np.uint8)
    for y in range(len(rows)):
        upper, lower, down = image[rows[y, 0]], image[rows[y, 1]], int64(rows[y, 2])
        for x in range(len(columns)):
            left, right, across = columns[x, 0], columns[x, 1], int64(columns[x, 2])
            index = 0
            for channel in range(3):
                above = _mix(upper[left, channel], upper[right, channel], across)
                below = _mix(lower[left, channel], lower[right, channel], across)
                level = _mix(above, below, down) * gain >> (32 - _BITS)
                index = index << _BITS | min(level, (1 << _BITS) - 1)
            picture[y, x] = table[np.uintp(index)]
    return picture


@inline_kernel
def _mix(first: int, second: int, weight: int) -> int:
    return int64(first) * (_ONE - weight) + int64(second) * weight
