"""Finding lines of lettering on black, and parting them into words and glyphs."""

import re
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from mspacbot.core.arrays import Bools, Box, Picture
from mspacbot.editions.arcade.palette import BRIGHTNESS
from mspacbot.vision.arcade.glyphs import UNKNOWN, Shape, name_of, shape_of

_LEVELS = np.rint(255 * BRIGHTNESS).astype(np.uint8)
_LIT = 100
"""Of 255. Fainter pixels are the fringes of glyphs."""
_HEIGHTS = range(5, 19)
_TWO_LINES = 13
"""Rows. A band this high may be two lines that blur has joined."""
_BLOCK_GAP = 16
"""Columns of black that part texts whose lines need not be level."""
_SURE, _SURE_ALONE = 0.8, 0.97
"""The least chance at which a glyph is named; and at which it is not tried as several."""
_COMMA_CHANCE, _THICKEST_CUT_CHANCE = 0.3, 0.02
# These are in heights of the line.
_WIDEST, _NARROWEST, _WIDEST_BROKEN = 1.5, 0.3, 0.85
_WIDEST_PITCH, _NARROWEST_SPACE = 1.65, 0.35


class Glyph(NamedTuple):
    left: int
    right: int
    name: str
    shape: Shape


class Word(NamedTuple):
    top: int
    height: int
    glyphs: tuple[Glyph, ...]

    @property
    def text(self) -> str:
        return "".join(glyph.name for glyph in self.glyphs)

    @property
    def box(self) -> Box:
        left, right = self.glyphs[0].left, self.glyphs[-1].right
        return Box(left, self.top, right - left, self.height)


def words_in(strip: Picture, top: int = 0, digits: tuple[Shape, ...] = ()) -> list[Word]:
    """`top` is the strip's, in the picture."""
    levels = np.asarray(cv2.LUT(strip, _LEVELS), np.uint8)
    levels[_is_faint_stroke(levels)] = _LIT
    words = []
    for left, right in runs_of(levels.max(axis=0) >= _LIT, _BLOCK_GAP):
        for first, last in _lines_of(levels[:, left:right]):
            line = levels[first:last, left:right].tobytes()
            words += _words_of(line, Box(left, top + first, right - left, last - first), digits)
    return words


def runs_of(flags: Bools, gap: int = 1) -> list[tuple[int, int]]:
    """The start and the end of each, where it takes `gap` false ones to end a run."""
    pattern = rb"\x01+(?:\x00{1,%d}\x01+)*" % (gap - 1) if gap > 1 else rb"\x01+"
    return [run.span() for run in re.finditer(pattern, flags.tobytes())]


def cut_close(levels: Picture) -> Picture:
    left, top, width, height = cv2.boundingRect((levels >= _LIT).view(np.uint8))
    return levels[top : top + height, left : left + width]


def _is_faint_stroke(levels: Picture) -> Bools:
    """An upright one that is no fringe. It counts as a glyph with no name, since a thin 1 that
    went unseen would leave another number."""
    is_upright = cv2.morphologyEx(levels, cv2.MORPH_OPEN, np.ones((_HEIGHTS[0], 1), np.uint8)) > 0
    return np.asarray(is_upright & (cv2.dilate(levels, np.ones((1, 3), np.uint8)) < _LIT))


def _lines_of(block: Picture) -> list[tuple[int, int]]:
    lines, ink, least = [], block.sum(axis=1), _HEIGHTS[0]
    for first, last in runs_of(block.max(axis=1) >= _LIT):
        if last - first >= _TWO_LINES:
            seam = first + least + int(ink[first + least : last - least].argmin())
            if 2 * ink[seam] < min(ink[first:seam].mean(), ink[seam + 1 : last].mean()):
                lines.append((first, seam))
                first = seam + 1
        lines.append((first, last))
    return [(first, last) for first, last in lines if last - first in _HEIGHTS]


@lru_cache(maxsize=64)
def _words_of(pixels: bytes, box: Box, digits: tuple[Shape, ...]) -> list[Word]:
    line = np.frombuffer(pixels, np.uint8).reshape(box.height, box.width)
    words: list[list[Glyph]] = []
    for left, right in _blots_of(line):
        for start, end, name, shape in _glyphs_of(line[:, left:right].tobytes(), len(line), digits):
            glyph = Glyph(box.left + left + start, box.left + left + end, name, shape)
            if not words or _is_parted(words[-1][-1], glyph, len(line)):
                words.append([])
            words[-1].append(glyph)
    named = (tuple(glyph for glyph in word if glyph.name) for word in words)
    return [Word(box.top, box.height, glyphs) for glyphs in named if glyphs]


def _blots_of(line: Picture) -> list[tuple[int, int]]:
    """Runs of lit columns. Narrow ones that a faint stroke joins may be the halves of a 0."""
    peaks, blots = line.max(axis=0), list[tuple[int, int]]()
    for left, right in runs_of(peaks >= _LIT):
        start, end = blots[-1] if blots else (-len(line), 0)
        is_one = right - start <= _WIDEST_BROKEN * len(line) and peaks[end:left].all()
        blots.append((blots.pop()[0] if is_one else left, right))
    return blots


def _is_parted(before: Glyph, glyph: Glyph, height: int) -> bool:
    """A thin 1 may stand well clear of other digits, so those go by their middles."""
    if before.name == ":" or before.name.isalpha():
        return glyph.left - before.right >= _NARROWEST_SPACE * height
    return glyph.left + glyph.right - before.left - before.right > 2 * _WIDEST_PITCH * height


@lru_cache(maxsize=512)
def _glyphs_of(pixels: bytes, height: int, digits: tuple[Shape, ...]) -> list[Glyph]:
    """Glyphs may touch. Of the ways to part them at faint columns, the likeliest is taken."""
    run = np.frombuffer(pixels, np.uint8).reshape(height, -1)
    width = run.shape[1]
    whole, chance = _glyph_at(run, 0, width, digits)
    if chance >= _SURE_ALONE:
        return [whole]
    ink = run.sum(axis=0).tolist()
    faint = [x for x in range(1, width - 1) if ink[x] <= min(ink[x - 1], ink[x + 1])]
    cuts = sorted({0, width, *faint, *(x + 1 for x in faint)})
    best = {0: (1.0, list[Glyph]())}
    for end in cuts[1:]:
        severed = min(ink[end - 1], ink[end]) / max(ink) if end < width else 0.0
        for start in [each for each in best if end - each <= _WIDEST * height]:
            glyph, chance = _glyph_at(run, start, end, digits)
            is_narrow = end - start < _NARROWEST * height
            is_comma = not glyph.name and run[: height // 2, start:end].max() < _LIT
            chance *= best[start][0] * (_COMMA_CHANCE * is_comma if is_narrow else bool(glyph.name))
            chance *= _THICKEST_CUT_CHANCE**severed
            if chance > best.get(end, (0.0,))[0]:
                best[end] = chance, [*best[start][1], glyph]
    glyphs = best.get(width, (0.0, [whole]))[1]
    is_a_guess = width <= height and (whole.name != UNKNOWN or UNKNOWN in (g.name for g in glyphs))
    return [whole] if is_a_guess else glyphs


def _glyph_at(run: Picture, start: int, end: int, digits: tuple[Shape, ...]) -> tuple[Glyph, float]:
    """With the chance that it is a glyph that has a name. A comma or a speck has an empty one."""
    pixels = cut_close(run[:, start:end])
    if 2 * len(pixels) <= len(run):
        return Glyph(start, end, "", ""), 1.0
    shape = shape_of(pixels)
    name, chance = name_of(shape, digits)
    if name == UNKNOWN or pixels.max() == _LIT or pixels.shape[1] > _WIDEST * len(run):
        name, chance = UNKNOWN, 0.05
    return Glyph(start, end, name if chance >= _SURE else UNKNOWN, shape), chance
