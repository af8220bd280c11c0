"""The board part of a picture, in which blobs are found and templates are fitted."""

from typing import NamedTuple

import cv2
import numpy as np

from mspacbot.core.arrays import Box, Picture, Point
from mspacbot.editions.arcade.palette import COLOURS, GAPS
from mspacbot.vision.arcade.panel.text import grown
from mspacbot.vision.arcade.read.blobs import (
    IS_PALE,
    Blob,
    blobs_in,
    is_on_middle,
    place_of,
    shares_of,
)
from mspacbot.vision.arcade.read.cast import Sighting
from mspacbot.vision.arcade.read.fitting import FLOOR, Search, take_apart
from mspacbot.vision.arcade.scenery import BOARD_LINES
from mspacbot.vision.place import crop

_MARGIN, _EDGE_MARGIN = 12, 16
"""Pixels added round a blob, for the hidden rest of a sprite. At the board's edge it needs more."""
_BODY_SHARE, _PALE_BODY_SHARE = 0.16, 0.4
"""The share of a sprite's square that a body fills. A pale one needs more: eyes are pale too."""


class Patch(NamedTuple):
    """A blob and its position on the board."""

    box: Box
    blob: Blob
    place: Point
    is_off: bool
    """Whether it is off its tile's middle, as no power pill is."""
    edge_pixels: int
    """The distance to the board's nearest edge, which may have cut off a part of it."""


class Canvas:
    """Boxes are in the board's pixels, and places in the picture's."""

    def __init__(self, picture: Picture, floor: int) -> None:
        self._board, self.floor = picture[BOARD_LINES], floor
        _, drawn = cv2.threshold(self._board, COLOURS - 1, 0, cv2.THRESH_TOZERO_INV)
        self._drawn = np.asarray(drawn, np.uint8)

    def patches(self) -> list[Patch]:
        patches = []
        for box, blob in blobs_in(self._drawn, self.floor):
            place = place_of(box, blob.centroid)
            patches.append(
                Patch(box, blob, place, not is_on_middle(*place), self._edge_pixels(box))
            )
        return patches

    def _edge_pixels(self, box: Box) -> int:
        (rows, columns), (left, top, width, height) = self._board.shape, box
        return int(min(left, top, columns - left - width, rows - top - height))

    def fit(self, box: Box, search: Search) -> tuple[list[Sighting], int]:
        """The sprites whose templates explain the box, and how many pixels stay unexplained."""
        margin = _MARGIN if self._edge_pixels(box) else _EDGE_MARGIN
        corner, shown = box.moved(-margin, -margin), grown(box, margin, margin, self._board)
        area = np.zeros((box.height + 2 * margin, box.width + 2 * margin), np.uint8)
        is_floor = crop(self._board, shown) == self.floor
        crop(area, shown.moved(-corner.left, -corner.top))[is_floor] = FLOOR
        inside = area[margin:-margin, margin:-margin]
        inside |= crop(self._drawn, box)
        found = take_apart(area, search, self.floor)
        placed = [Sighting(who, *place_of(corner, Point(x, y))) for who, x, y, _ in found]
        return placed, int(np.count_nonzero(inside % FLOOR))

    def bodies(self, blob: Blob, size: float, is_sliver: bool = False) -> list[int]:
        """The colours of which the blob has enough pixels for a sprite of that size."""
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
