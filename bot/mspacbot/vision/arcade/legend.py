"""A picture's legend: all that the normaliser found in an image but the sprites.

It is stored in the picture's first pixels, as hexadecimal digits in 16 colours that show black.
"""

import struct
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mspacbot.core.arrays import Picture
from mspacbot.editions.arcade.lattice import ROWS_ABOVE, ROWS_BELOW, TILE
from mspacbot.vision.arcade.reading import Banner, Figures

_ZERO = 240
_HEAD = struct.Struct(">ibbh??Bb??")
_HEAD_DIGITS = 2 * _HEAD.size
_BANNERS = (None, *Banner)


class Tile(IntEnum):
    WALL = 0
    FLOOR = 1
    PEN = 2
    DOOR = 3
    PILL = 4
    """A flag that is added to any of the other kinds."""


class Head(NamedTuple):
    figures: Figures = Figures()
    floor_colour: int = 0
    banner: Banner | None = None
    has_white_walls: bool = False
    is_covered: bool = False
    """Whether something that lay over the maze has been left out."""


def write_legend(picture: Picture, head: Head, tiles: Picture) -> None:
    digits = np.concatenate([_digits_of(head), tiles.ravel()])
    picture.reshape(-1)[: len(digits)] = _ZERO + digits


def has_legend(picture: Picture) -> bool:
    return bool(picture.size and picture.item(0) >= _ZERO)


def read_legend(picture: Picture) -> tuple[Head, Picture] | None:
    """The legend's head and the board's tiles, or `None` if the picture has no legend."""
    rows, columns = len(picture) // TILE - ROWS_ABOVE - ROWS_BELOW, picture.shape[1] // TILE
    colours = picture.ravel()[: _HEAD_DIGITS + rows * columns]
    if rows < 1 or picture.size != TILE**2 * (rows + ROWS_ABOVE + ROWS_BELOW) * columns:
        return None
    if colours.min() < _ZERO:
        return None
    digits = colours - _ZERO
    return _head_of(digits[:_HEAD_DIGITS].tobytes()), digits[_HEAD_DIGITS:].reshape(rows, columns)


@lru_cache(maxsize=4)
def _digits_of(head: Head) -> Picture:
    figures = (-1 if each is None else each for each in head.figures)
    packed = _HEAD.pack(*figures, head.floor_colour, _BANNERS.index(head.banner), *head[3:])
    return np.array([int(digit, 16) for digit in packed.hex()], np.uint8)


@lru_cache(maxsize=4)
def _head_of(digits: bytes) -> Head:
    *figures, floor_colour, banner, is_white, is_covered = _HEAD.unpack(
        bytes.fromhex(digits.hex()[1::2])
    )
    panel = Figures._make(None if each < 0 else each for each in figures)
    return Head(panel, floor_colour, _BANNERS[banner % len(_BANNERS)], is_white, is_covered)
