"""A picture's board, with its sprites' pixels set apart."""

from collections.abc import Container
from functools import lru_cache

import cv2
import numpy as np

from mspacbot.core.arrays import Box, Picture, Point
from mspacbot.editions.arcade.lattice import MIDDLE_X, MIDDLE_Y, TILE
from mspacbot.editions.arcade.palette import COLOURS, GAPS, Ink
from mspacbot.editions.scoring import FRUITS
from mspacbot.vision.arcade.own_art import own_art
from mspacbot.vision.arcade.read.blobs import IS_PALE, Blob, blobs_in
from mspacbot.vision.arcade.read.cast import Character, Sighting
from mspacbot.vision.arcade.read.guess import trimmed
from mspacbot.vision.arcade.read.overlaps import take_apart
from mspacbot.vision.arcade.read.tints import shares_of
from mspacbot.vision.arcade.scenery import BOARD_LINES, stamp
from mspacbot.vision.place import crop

MACHINES_SIZE = 14.0
"""Of its sprites, and our own."""
OFF_MIDDLE_PIXELS = 2.0
"""The most that a power pill may lie beside its tile's middle."""

_SPRITE_COLOURS = np.where(np.arange(256) < COLOURS, np.arange(256), 0).astype(np.uint8)
_SKETCHES = {Ink.YELLOW: "player_left_0", Ink.BLUE: "edible_0", Ink.WHITE: "flashing_0"}
_MOST_SPRITES = 9
"""In one heap."""
_MARGIN, _EDGE_MARGIN = 12, 16
"""Round a blob, for the rest of a sprite of which only a part shows."""
_BODY_SHARE, _PALE_BODY_SHARE = 0.16, 0.4
"""Of a sprite's square. Eyes are pale too, and several pairs add up."""


class Canvas:
    """Boxes are in the board's pixels, and places in the picture's."""

    def __init__(self, picture: Picture, floor: int) -> None:
        self._board, self.floor = picture[BOARD_LINES], floor
        self._drawn = np.asarray(cv2.LUT(self._board, _SPRITE_COLOURS), np.uint8)

    def blobs(self) -> list[tuple[Box, Blob]]:
        return blobs_in(self._drawn, self.floor)

    def edge_pixels(self, box: Box) -> int:
        """From the board's nearest edge, which may have cut off a part."""
        (rows, columns), (left, top, width, height) = self._board.shape, box
        return int(min(left, top, columns - left - width, rows - top - height))

    def fit(
        self,
        box: Box,
        cast: list[Character],
        present: Container[Character],
        most: int = _MOST_SPRITES,
    ) -> tuple[list[Sighting], int]:
        """Those whose templates explain the box, and how many pixels they leave over."""
        margin = _MARGIN if self.edge_pixels(box) else _EDGE_MARGIN
        corner, sides = box.moved(-margin, -margin), (margin,) * 4
        padded = cv2.copyMakeBorder(crop(self._drawn, box), *sides, cv2.BORDER_CONSTANT)
        drawn = np.asarray(padded, np.uint8)
        is_floor = np.zeros_like(drawn)
        stamp(is_floor, (self._board == self.floor).view(np.uint8), -corner.left, -corner.top)
        found = take_apart(drawn, is_floor.view(np.bool_), cast, present, self.floor, most)
        placed = [Sighting(who, *place_of(corner, Point(x, y))) for who, x, y, _ in found]
        return placed, int(np.count_nonzero(drawn))

    def bodies(self, blob: Blob, size: float, is_sliver: bool = False) -> list[int]:
        """The colours of which it has enough for a sprite of that size."""
        size /= 1 + is_sliver
        counts, colours = np.bincount(blob.pixels.ravel(), minlength=len(GAPS)), []
        counts[0] = 0
        while counts.max() > _BODY_SHARE * size**2 / 2:
            colour = int(counts.argmax())
            is_like = (shares_of(colour, self.floor) > 0) | (GAPS[colour] < 20)
            share = _PALE_BODY_SHARE if IS_PALE[colour] else _BODY_SHARE
            if counts[is_like].sum() >= share * size**2:
                colours.append(colour)
            counts[is_like] = 0
        return colours

    def sketch(self, colour: int, size: float) -> Blob:
        """One of our own sprites, in that colour and size."""
        names = (name for ink, name in _SKETCHES.items() if shares_of(ink, 0)[colour] > 0.6)
        return _sketch(next(names, "ghost_left_0"), colour, round(size), self.floor)

    def fruits(self, colour: int, size: float) -> list[Blob]:
        """Those of our own that have about that colour."""
        inks = {f"{kind}_0": trimmed(own_art().sprites[f"{kind}_0"]).colour for kind in FRUITS}
        names = (name for name, ink in inks.items() if shares_of(ink, 0)[colour] > 0.6)
        return [_sketch(name, colour, round(size), self.floor) for name in names]


@lru_cache(maxsize=64)
def _sketch(name: str, colour: int, size: int, floor: int) -> Blob:
    own, scale = trimmed(own_art().sprites[name]), max(size, 4) / MACHINES_SIZE
    pixels = np.where(own.pixels == own.colour, colour, own.pixels).astype(np.uint8)
    resized = cv2.resize(pixels, None, None, scale, scale, cv2.INTER_NEAREST_EXACT)
    return trimmed(np.asarray(resized), floor)


def place_of(box: Box, point: Point) -> Point:
    """A sprite's middle is the top right corner of the pixel that is its place."""
    return Point(box.left + point.x - 1, BOARD_LINES.start + box.top + point.y)


def off_middle(x: float, y: float) -> float:
    """From a place to the middle of its tile."""
    half = TILE / 2
    return max(abs((x - MIDDLE_X + half) % TILE - half), abs((y - MIDDLE_Y + half) % TILE - half))
