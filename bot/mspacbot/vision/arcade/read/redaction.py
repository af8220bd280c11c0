"""Clear all that is not a sprite from what lies on a board's floor, before it is read or stored."""

from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from mspacbot.core.arrays import Bools, Box, Picture
from mspacbot.editions.arcade.lattice import TILE
from mspacbot.editions.arcade.palette import PALETTE
from mspacbot.vision.arcade.scenery import in_pixels, joined_to, widened
from mspacbot.vision.place import crop

_SPRITE_PIXELS = 3 * TILE
"""The width of the widest sprite, or of the points for a ghost."""
_LETTER_GAP_PIXELS = 3
"""Shapes are widened by this on each side, which joins letters and words into lines."""
_LETTER_GAP = np.ones((1, 2 * _LETTER_GAP_PIXELS + 1), np.uint8)
_NARROWEST_PIXELS, _WIDEST_PIXELS = (2 * _LETTER_GAP_PIXELS + n for n in (2 * TILE, _SPRITE_PIXELS))
"""After that widening: the width of the narrowest piece of a label, and of the widest sprite."""
_CORE_PIXELS, _LIMB_PIXELS = 5, 8
"""Unlike most letters, a sprite has a solid square core, and is within `_LIMB_PIXELS` of it."""
_FEWEST_LINE_PIXELS, _LOWEST_LINE_PIXELS = 30, 3
_FEWEST_HIDDEN_TILES = 6
_PALE_LABEL_PIXELS, _LABEL_PIXELS = 30, 56
"""The run of one colour that marks a label. A pale run may be shorter, as few ghosts are pale."""
_IS_WHITE = (PALETTE.min(axis=1) > 215).astype(np.float32)
_IS_GREY = ((np.ptp(PALETTE, axis=1) < 70) & PALETTE.any(axis=1)) * (1 - _IS_WHITE)


class Cleared(NamedTuple):
    lines: list[Box]
    """The boxes of the lines of lettering."""
    pixels: Bools | None = None
    """A mask of those lines, and of whatever hides the walls."""
    hides_walls: bool = False


def clear_foreign(drawn: Picture, has_lost_walls: bool, pen: Box, hidden_tiles: Bools) -> Cleared:
    lines, is_tall = [], False
    joined = np.asarray(cv2.dilate(drawn, _LETTER_GAP), np.uint8)
    for box in (box for box in boxes_of(joined) if box.width >= _NARROWEST_PIXELS):
        part = crop(drawn, box)
        line, is_label = _words_in(part.tobytes(), len(part), _is_within(box, pen))
        lines += [line.moved(box.left, box.top)] * bool(line.width) + [box] * is_label
        part *= not is_label
        is_tall |= box.width > _WIDEST_PIXELS and box.height > _SPRITE_PIXELS
    may_hide = (has_lost_walls or is_tall) and hidden_tiles.sum() >= _FEWEST_HIDDEN_TILES
    if not (lines or may_hide):
        return Cleared([])
    covers = in_pixels(_covers_of(hidden_tiles))
    if not (lines or covers.any()):
        return Cleared([])
    # Where text crosses upright corridors it shows in small pieces, so all such go too.
    is_hidden = bool(covers.any())
    is_kept, is_large = (_bodies(drawn * ~covers, _CORE_PIXELS + more) for more in (-1, 2))
    if not is_hidden and all(_is_within(line, pen) for line in lines):
        is_kept[:] = True  # No corridor crosses the pen, and thin ghosts in it look like a word.
    for line in lines:
        crop(is_kept, line)[:], crop(covers, line)[:] = crop(is_large, line), True
    drawn *= is_kept
    return Cleared(lines, covers, is_hidden)


def boxes_of(mask: Bools | Picture) -> list[Box]:
    outlines = cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return [Box(*cv2.boundingRect(outline)) for outline in outlines]


@lru_cache(maxsize=256)
def _words_in(pixels: bytes, rows: int, is_in_pen: bool) -> tuple[Box, bool]:
    """The box of any lettering in one shape (else an empty box), and whether it is all a label."""
    part = np.frombuffer(pixels, np.uint8).reshape(rows, -1)
    is_wide = part.shape[1] > _WIDEST_PIXELS
    is_label = not is_in_pen and ((is_wide and _is_label(part)) or _has_plate(part))
    return _lettering_in(part) if is_wide else Box(0, 0, 0, 0), is_label


def _lettering_in(part: Picture) -> Box:
    strokes = (part > 0) & ~_bodies(part, _CORE_PIXELS)
    line = Box(*cv2.boundingRect(strokes.view(np.uint8)))
    is_line = line.width > _SPRITE_PIXELS and line.height >= _LOWEST_LINE_PIXELS
    is_line &= 2 * strokes.any(axis=0).sum() > line.width and strokes.sum() >= _FEWEST_LINE_PIXELS
    return line if is_line else Box(0, 0, 0, 0)


def _is_within(box: Box, pen: Box) -> bool:
    """Whether the box lies in the pen, where ghosts side by side can look like a word."""
    return pen.contains(box.left, box.top) and pen.contains(
        box.left + box.width, box.top + box.height
    )


def _is_label(part: Picture) -> bool:
    """Whether it is words on a box, which has a longer run of one colour than a row of sprites."""
    colour = np.bincount(part.ravel(), minlength=2)[1:].argmax() + 1
    line = np.ones(
        (1, _PALE_LABEL_PIXELS if PALETTE[colour].min() > 150 else _LABEL_PIXELS), np.uint8
    )
    return bool(cv2.erode((part == colour).view(np.uint8), line, borderValue=(0,)).any())


def _has_plate(part: Picture) -> bool:
    """Whether it has a piece of a white label cut up by walls: white, full of grey strokes."""
    if len(part) < TILE:
        return False
    white, grey = (
        cv2.blur(each.take(part), (2 * TILE, TILE), borderType=cv2.BORDER_CONSTANT)
        for each in (_IS_WHITE, _IS_GREY)
    )
    return bool(((white > 0.4) & (grey > 0.2) & (white + grey > 0.85)).any())


def _bodies(drawn: Picture, core: int) -> Bools:
    """A mask of the shapes that hold a solid square of side `core`, out to `_LIMB_PIXELS`."""
    is_drawn, square = drawn > 0, np.ones((core, core), np.uint8)
    cores = cv2.erode(is_drawn.view(np.uint8), square, borderValue=(0,)) > 0
    return np.asarray(joined_to(is_drawn, cores, 8) & widened(cores, _LIMB_PIXELS, _LIMB_PIXELS))


def _covers_of(hidden: Bools) -> Bools:
    """A mask of the boxes in which many wall tiles are hidden."""
    covers = np.zeros_like(hidden)
    for box in boxes_of(widened(hidden, 1, 1)):
        crop(covers, box)[:] |= crop(hidden, box).sum() >= _FEWEST_HIDDEN_TILES
    return covers
