"""The short way from an image to inks, for images whose every colour is known exactly."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from mspacbot.core.arrays import Picture, Rgb
from mspacbot.core.compiled import inner_kernel

_SLOTS = 1021
_EMPTY = -1


class ExactColours:
    """A hash table from colours to inks."""

    def __init__(self, inks: Mapping[tuple[int, int, int], int]) -> None:
        self._colours = np.full(_SLOTS, _EMPTY, dtype=np.int32)
        self._inks = np.zeros(_SLOTS, dtype=np.uint8)
        for (red, green, blue), ink in inks.items():
            colour = red << 16 | green << 8 | blue
            slot = colour % _SLOTS
            while self._colours[slot] != _EMPTY:
                slot = (slot + 1) % _SLOTS
            self._colours[slot], self._inks[slot] = colour, ink

    def to_inks(self, native: Rgb) -> Picture | None:
        """The inks of an image of the edition's own size, or None if it has an unknown colour."""
        native = np.ascontiguousarray(native)
        picture = np.empty(native.shape[:2], dtype=np.uint8)
        words = native.reshape(len(native), -1).view(np.uint64)
        known = _look_up(native, words, self._colours, self._inks, picture, picture.view(np.uint64))
        return picture if known else None


@inner_kernel
def _look_up(
    native: Rgb,
    native_words: NDArray[np.uint64],
    colours: NDArray[np.int32],
    inks: NDArray[np.uint8],
    picture: Picture,
    picture_words: NDArray[np.uint64],
) -> bool:
    """Works in groups of eight pixels, most of which repeat the row above."""
    last_colour, ink = _EMPTY, 0
    for y in range(picture_words.shape[0]):
        row, above = native_words[y], native_words[y - 1]
        for group in range(picture_words.shape[1]):
            word = 3 * group
            change = (row[word] ^ above[word]) | (row[word + 1] ^ above[word + 1])
            if y > 0 and not change | (row[word + 2] ^ above[word + 2]):
                picture_words[y, group] = picture_words[y - 1, group]
                continue
            for x in range(8 * group, 8 * group + 8):
                pixel = native[y, x]
                colour = np.int64(pixel[0]) << 16 | np.int64(pixel[1]) << 8 | np.int64(pixel[2])
                if colour != last_colour:
                    slot = colour % _SLOTS
                    while colours[slot] != colour:
                        if colours[slot] == _EMPTY:
                            return False
                        slot = (slot + 1) % _SLOTS
                    last_colour, ink = int(colour), inks[slot]
                picture[y, x] = ink
    return True
