"""Clear all that is not a sprite from what lies on a board's floor, before it is read or stored."""

from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np

from mspacbot.core.arrays import Bools, Box, Picture
from mspacbot.editions.arcade.lattice import TILE
from mspacbot.editions.arcade.palette import PALETTE
from mspacbot.vision.arcade.scenery import in_pixels, joined_to, widened
from mspacbot.vision.place import crop

_SPRITE_PIXELS = 3 * TILE
"""Across the widest sprite, or the points for a ghost."""
_LETTER_GAP_PIXELS = 3
"""Twice this joins letters and words into lines."""
_CORE_PIXELS, _LIMB_PIXELS = 5, 8
"""A sprite has a square of this side in it, as few letters have; and nothing further from that."""
_FEWEST_LINE_PIXELS, _LOWEST_LINE_PIXELS = 30, 3
_FEWEST_HIDDEN_TILES = 6
_PALE_LABEL_PIXELS, _LABEL_PIXELS = 30, 56
"""Most boxes are pale, and most ghosts are not."""
_IS_WHITE = (PALETTE.min(axis=1) > 215).astype(np.float32)
_IS_GREY = ((np.ptp(PALETTE, axis=1) < 70) & PALETTE.any(axis=1)) * (1 - _IS_WHITE)


class Cleared(NamedTuple):
    lines: list[Box]
    """Of lettering."""
    pixels: Bools | None = None
    """Those lines, and whatever hides the walls."""
    hides_walls: bool = False


def clear_foreign(
    drawn: Picture, has_lost_walls: bool, pen: Box, hidden_tiles: Callable[[], Bools]
) -> Cleared:
    joined = widened(drawn > 0, _LETTER_GAP_PIXELS, 0)
    things = boxes_of(joined)
    boxes = [box for box in things if box.width > _SPRITE_PIXELS + 2 * _LETTER_GAP_PIXELS]
    lines = [line for box in boxes if (line := _lettering_in(crop(drawn, box), box))]
    is_tall = any(box.height > _SPRITE_PIXELS for box in boxes)
    labels = [box for box in boxes if not _is_within(box, pen) and _is_label(crop(drawn, box))]
    labels += [box for box in things if box not in labels and _has_plate(crop(drawn, box))]
    for box in labels:
        crop(drawn, box)[:] = 0
    lines += labels
    if not (has_lost_walls or lines or is_tall):
        return Cleared([])
    covers = in_pixels(_covers_of(hidden_tiles()))
    if not (lines or covers.any()):
        return Cleared([])
    # Where text crosses upright corridors it shows in small pieces, so all such go too.
    is_hidden = bool(covers.any())
    is_kept, is_large = (_bodies(drawn * ~covers, _CORE_PIXELS + more) for more in (-1, 2))
    for line in lines:
        crop(is_kept, line)[:], crop(covers, line)[:] = crop(is_large, line), True
    drawn *= is_kept
    return Cleared(lines, covers, is_hidden)


def boxes_of(mask: Bools | Picture) -> list[Box]:
    outlines = cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return [Box(*cv2.boundingRect(outline)) for outline in outlines]


def _lettering_in(part: Picture, box: Box) -> Box | None:
    strokes = (part > 0) & ~_bodies(part, _CORE_PIXELS)
    line = Box(*cv2.boundingRect(strokes.view(np.uint8)))
    is_line = line.width > _SPRITE_PIXELS and line.height >= _LOWEST_LINE_PIXELS
    is_line &= 2 * strokes.any(axis=0).sum() > line.width and strokes.sum() >= _FEWEST_LINE_PIXELS
    return line.moved(box.left, box.top) if is_line else None


def _is_within(box: Box, pen: Box) -> bool:
    """Ghosts stand there side by side."""
    return pen.contains(box.left, box.top) and pen.contains(
        box.left + box.width, box.top + box.height
    )


def _is_label(part: Picture) -> bool:
    """Words in a box of their own have a longer line of one colour than sprites in a row make."""
    colour = np.bincount(part.ravel(), minlength=2)[1:].argmax() + 1
    line = np.ones(
        (1, _PALE_LABEL_PIXELS if PALETTE[colour].min() > 150 else _LABEL_PIXELS), np.uint8
    )
    return bool(cv2.erode((part == colour).view(np.uint8), line, borderValue=(0,)).any())


def _has_plate(part: Picture) -> bool:
    """A piece of a white label that walls have cut up: white, with grey strokes all through it."""
    if part.shape[1] < 2 * (TILE + _LETTER_GAP_PIXELS) or len(part) < TILE:
        return False
    white, grey = (
        cv2.blur(each.take(part), (2 * TILE, TILE), borderType=cv2.BORDER_CONSTANT)
        for each in (_IS_WHITE, _IS_GREY)
    )
    return bool(((white > 0.4) & (grey > 0.2) & (white + grey > 0.85)).any())


def _bodies(drawn: Picture, core: int) -> Bools:
    """The solid things, with what is joined to them."""
    is_drawn, square = drawn > 0, np.ones((core, core), np.uint8)
    cores = cv2.erode(is_drawn.view(np.uint8), square, borderValue=(0,)) > 0
    return np.asarray(joined_to(is_drawn, cores, 8) & widened(cores, _LIMB_PIXELS, _LIMB_PIXELS))


def _covers_of(hidden: Bools) -> Bools:
    """Each box in which many walls are hidden."""
    covers = np.zeros_like(hidden)
    for box in boxes_of(widened(hidden, 1, 1)):
        crop(covers, box)[:] |= crop(hidden, box).sum() >= _FEWEST_HIDDEN_TILES
    return covers
