"""From an image of a board at any scale to 8 pixels a tile."""

from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from mspacbot.core.arrays import Floats, Ints, Picture, Rgb
from mspacbot.editions.arcade.lattice import TILE
from mspacbot.editions.arcade.palette import COLOURS, PALETTE, Colour, nearest_colours
from mspacbot.vision.place import bgra_of, is_capture

CUBE = np.transpose(np.unravel_index(np.arange(32**3), (32, 32, 32))) * (255 / 31)
"""The RGB colour for each 15-bit index that a `Warp` returns."""

_MOST_SCALE_AT_ONCE = 2.3
"""Shrinking by more in one step would skip pixels, and so small pills."""
_SCANLINE_LOSS = 1.06
"""Filling scanlines multiplies an image's light by more than this. With none it adds up to 3%."""


class _Span(NamedTuple):
    """How one axis of the image is cropped and resized."""

    source: slice
    size: int
    """The length in pixels to which `source` is resized."""
    kept: slice
    missing: tuple[int, int]
    """Pixels of the board before the image begins, and after it ends."""


class Warp:
    """`corner` and `pitch` are those of a board of this `shape`, in images like `example`."""

    def __init__(self, corner: Floats, pitch: Floats, shape: tuple[int, ...], example: Rgb) -> None:
        sizes = np.multiply(shape[::-1], TILE)
        self._across, self._down = map(_span, corner, pitch / TILE, sizes, example.shape[1::-1])
        steps = 1 + (pitch / TILE > _MOST_SCALE_AT_ONCE)
        self._first_size: list[int] = (steps * (self._across.size, self._down.size)).tolist()
        part = np.ascontiguousarray(example[self._down.source, self._across.source][:, ::4])
        self._scanline = _scanline_in(part, pitch[1] / TILE)

    def __call__(self, image: Rgb) -> Ints:
        """Each pixel as an index of `CUBE`."""
        across, down = self._across, self._down
        part, to_cube = image[down.source, across.source], cv2.COLOR_RGB2BGR555
        if is_capture(part):
            part, to_cube = bgra_of(part), cv2.COLOR_BGRA2BGR555
        size = across.size, down.size
        board = cv2.resize(_without_scanlines(part, self._scanline), self._first_size)
        if board.shape[1::-1] != size:
            board = cv2.resize(board, size, interpolation=cv2.INTER_AREA)
        colours = cv2.cvtColor(board[down.kept, across.kept], to_cube).view(np.uint16)[..., 0]
        colours &= len(CUBE) - 1  # The top bit is opacity.
        missing = down.missing + across.missing
        return np.asarray(cv2.copyMakeBorder(colours, *missing, cv2.BORDER_REPLICATE))


@lru_cache(maxsize=4)
def colour_table(gain: float) -> Picture:
    """The palette index, never 0, for each colour of `CUBE` after it is brightened by `gain`."""
    colours = (CUBE * gain).clip(0, 255)
    table = 1 + nearest_colours(colours, PALETTE[1:COLOURS])
    for index in list(Colour)[1:]:  # A named colour must not give way to a blend beside it.
        table[np.abs(colours - PALETTE[index]).max(axis=1) < 8] = index
    return table


def _span(start: float, scale: float, count: int, limit: int) -> _Span:
    """Resizing is several times as fast as a warp, but needs whole pixels of the image. So the span
    begins and ends near the board's edges, wherever its pixels best line up with the image's."""
    ends = []
    for near in -np.arange(TILE), count + np.arange(TILE):
        within = near.clip(np.ceil((-0.5 - start) / scale), np.floor((limit + 0.5 - start) / scale))
        places = start + scale * within
        best = np.argmin(np.abs(places - np.rint(places)) + 0.01 * np.arange(TILE))
        ends.append((int(within[best]), min(max(round(places[best]), 0), limit)))
    (first, source_start), (last, source_end) = ends
    kept = slice(max(-first, 0), min(last, count) - first)
    missing = max(first, 0), max(count - last, 0)
    return _Span(slice(source_start, source_end), last - first, kept, missing)


def _scanline_in(image: Rgb, scale: float) -> int:
    """The most rows that a dark line between the game's rows can have; 0 if there are none."""
    rows = int(scale / 2 + 0.75) if scale > 1.4 else 0
    return rows if _without_scanlines(image, rows).sum() > _SCANLINE_LOSS * image.sum() else 0


def _without_scanlines(image: Rgb, rows: int) -> Rgb:
    """Fill dark lines of up to `rows` rows, without moving any edge."""
    if not rows:
        return image
    column = np.ones((rows + 1, 1), dtype=np.uint8)
    return np.asarray(cv2.erode(cv2.dilate(image, column, anchor=(0, 0)), column, anchor=(0, rows)))
