"""The fast way from an image to palette indices, for when every colour is known exactly."""

from collections.abc import Mapping

import numpy as np

from mspacbot.core.arrays import Ints, Picture, Rgb
from mspacbot.core.compiled import inline_kernel, inner_kernel, int64
from mspacbot.editions.atari.edition import ATARI
from mspacbot.vision.atari.find.patterns import COMB_WIDTH, DRAWN, FLOOR
from mspacbot.vision.atari.normalise.sampling import Sampler

_SLOTS = 1021
_EMPTY = -1
_GROUP = np.arange(8)
_FIRST_LINE, _LAST_LINE = DRAWN.top, DRAWN.top + DRAWN.height - 1
_FLOOR_TOP, _FLOOR_BOTTOM, _WIDTH = FLOOR.top, FLOOR.top + FLOOR.height, FLOOR.width
_LETTER_LINES = 4
"""No legible letter is shorter than this, so only one line in this many is searched for letters."""
_LEAST_BLACKOUT = 0.2 * FLOOR.width * FLOOR.height
"""The fewest black pixels that the cartridge shows in a maze: it blacks out all walls or floor."""


class ExactColours:
    """A hash table from colours to palette indices."""

    def __init__(self, indices: Mapping[tuple[int, int, int], int]) -> None:
        self._colours = np.full(_SLOTS, _EMPTY, dtype=np.int32)
        self._indices = np.zeros(_SLOTS, dtype=np.uint8)
        for (red, green, blue), index in indices.items():
            colour = red << 16 | green << 8 | blue
            slot = colour % _SLOTS
            while self._colours[slot] != _EMPTY:
                slot = (slot + 1) % _SLOTS
            self._colours[slot], self._indices[slot] = colour, index

    def to_indices(self, native: Rgb) -> Picture | None:
        """The picture of an image of the edition's own size, or None if a colour is unknown."""
        picture = np.empty(native.shape[:2], dtype=np.uint8)
        known = _read_native(np.ascontiguousarray(native), self._colours, self._indices, picture)
        return picture if known else None

    def sample(self, image: Rgb, sampler: Sampler) -> Picture | None:
        """Like `to_indices`, for an image of any scale."""
        picture = np.zeros((ATARI.height, ATARI.width), dtype=np.uint8)
        rows = np.ascontiguousarray(sampler.rows[:, : sampler.lines])
        known = _read_scaled(image, rows, sampler.columns, self._colours, self._indices, picture)
        return picture if known else None


@inner_kernel
def _has_black_marks(picture: Picture) -> bool:
    """Whether black lettering lies over the maze. Every palette has black, so lookup accepts it."""
    black = 0
    for y in range(_FLOOR_TOP, _FLOOR_BOTTOM, _LETTER_LINES):
        in_line = np.uint8(0)  # Bytes let the compiler count sixteen pixels at once.
        for x in range(COMB_WIDTH, _WIDTH):
            in_line = np.uint8(in_line + (picture[np.uintp(y), np.uintp(x)] == 0))
        black += _LETTER_LINES * int64(in_line)
    return 0 < black < _LEAST_BLACKOUT


@inner_kernel
def _read_native(native: Rgb, colours: Ints, indices: Picture, picture: Picture) -> bool:
    """Works in groups of eight pixels, most of which repeat the row above."""
    native_words = native.reshape(len(native), -1).view(np.uint64)
    picture_words = picture.view(np.uint64)
    for y in range(picture_words.shape[0]):
        row, above = native_words[y], native_words[y - 1]
        for group in range(picture_words.shape[1]):
            word, x = 3 * group, 8 * group
            change = (row[word] ^ above[word]) | (row[word + 1] ^ above[word + 1])
            if y > 0 and not change | (row[word + 2] ^ above[word + 2]):
                picture_words[y, group] = picture_words[y - 1, group]
            elif not _look_up(native[y, x:], _GROUP, colours, indices, picture[y, x:]):
                return False
    return not _has_black_marks(picture)


@inner_kernel
def _read_scaled(
    image: Rgb, rows: Ints, columns: Ints, colours: Ints, indices: Picture, picture: Picture
) -> bool:
    for y in range(_FIRST_LINE, min(_LAST_LINE + 1, rows.shape[1])):
        is_known = _look_up(image[rows[0, y]], columns, colours, indices, picture[y])
        if not (is_known or _look_up(image[rows[1, y]], columns, colours, indices, picture[y])):
            return False
    return not _has_black_marks(picture)


@inline_kernel
def _look_up(row: Rgb, columns: Ints, colours: Ints, indices: Picture, line: Picture) -> bool:
    """Fill `line` from these columns of `row`, unless one has an unknown colour."""
    last_colour, slot = _EMPTY, 0
    for index in range(len(columns)):
        x = np.uintp(columns[index])
        colour = int64(row[x, 0]) << 16 | int64(row[x, 1]) << 8 | int64(row[x, 2])
        if colour != last_colour:
            last_colour, slot = colour, colour % _SLOTS
            while colours[slot] != colour:
                if colours[slot] == _EMPTY:
                    return False
                slot = (slot + 1) % _SLOTS
        line[index] = indices[slot]
    return True
