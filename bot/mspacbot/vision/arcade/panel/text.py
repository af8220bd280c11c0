"""Finding lines of lettering or icons on any plain background, and parting them into glyphs."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from mspacbot.core.arrays import Box, Floats, Picture, Rgb
from mspacbot.vision.arcade.panel.glyphs import UNKNOWN, Digits, Shape, name_of, shape_of
from mspacbot.vision.place import crop

LIT, _FLAT, _LEAST_CONTRAST = 105, 16, 64
"""Levels of 255. Contrast is divided by the strongest nearby, or by `_LEAST_CONTRAST` if that is
more, so that noise stays faint. A pixel that then reaches `LIT` is part of a glyph."""
_MOST_BACKGROUNDS, _MOST_MARKS, _LEAST_ROWS = 3, 400, 5
_MOST_CUTS = 24
"""A cluster with more faint columns than this is no panel's word, and would be slow to split."""
_TALLEST_TILES, _WIDEST_TILES, _FRAME_TILES = 3, 14, 2.5
_SURE_ALONE, _UNKNOWN_CHANCE, _STUB_CHANCE, _THICKEST_CUT_CHANCE = 0.97, 0.05, 0.3, 0.1
_WIDEST, _NARROWEST, _NARROWEST_PAIR, _LOWEST, _LINE_GAP = 2.2, 0.3, 0.9, 0.45, 1.6
"""These five are in heights of the line."""


class Glyph(NamedTuple):
    box: Box
    name: str
    chance: float
    shape: Shape


class Line(NamedTuple):
    box: Box
    glyphs: list[Glyph]
    clusters: list[list[Glyph]]  # The same glyphs, grouped where they touch.


def lines_in(image: Rgb, at: Box, tile: int, digits: Digits) -> Iterator[Line]:
    """The lines on each background: a colour that stays flat for longer than any glyph or icon."""
    samples = np.ascontiguousarray(image[:: tile // 3 + 1, :: tile // 2 + 1])
    spread = cv2.morphologyEx(samples, cv2.MORPH_GRADIENT, np.ones((2, 7), np.uint8))
    flat = samples[_contrast(np.asarray(spread), np.zeros(3)) <= _FLAT][None]
    for tried in range(_MOST_BACKGROUNDS):
        if flat.size:  # A desktop may have more colours than are tried, but most panels are dark.
            colour = flat[0, flat.shape[1] // 2 if tried else flat[0].max(axis=1).argmin()]
            yield from lines_on(colour, image, at, tile, digits)
            flat = flat[:, _contrast(flat, colour)[0] > _FLAT]


def lines_on(colour: Floats, image: Rgb, at: Box, tile: int, digits: Digits = ()) -> Iterator[Line]:
    """The lines that stand out from `colour`. `at` is the image's place in a larger one."""
    contrast = _contrast(image, colour)
    nearby = cv2.max(cv2.dilate(contrast, np.ones((5, tile | 1), np.uint8)), (_LEAST_CONTRAST,))
    levels, blocks = np.asarray(cv2.divide(contrast, nearby, scale=255), np.uint8), list[Box]()
    marks = sorted(_marks_in((levels >= LIT).view(np.uint8), tile))
    for mark in marks if len(marks) <= _MOST_MARKS else []:  # More are a photograph, not a panel.
        near = [block for block in blocks if is_near(mark, block, _LINE_GAP)]
        blocks = [block for block in blocks if block not in near] + [union(mark, *near)]
    for block in blocks:
        behind = crop(contrast, grown(block, 2, 2, contrast)) <= 2 * _FLAT
        if block.height < _LEAST_ROWS or 5 * np.count_nonzero(behind) < behind.size:
            continue  # It is a speck, or it stands on another background.
        line, left, top, clusters = (
            crop(levels, block),
            at.left + block.left,
            at.top + block.top,
            [],
        )
        for run in re.finditer(b"\x01+", (line.max(axis=0) >= LIT).tobytes()):
            found = _glyphs_of(line[:, run.start() : run.end()].tobytes(), len(line), digits)
            clusters.append([Glyph(g.box.moved(left + run.start(), top), *g[1:]) for g in found])
        if glyphs := [glyph for cluster in clusters for glyph in cluster]:
            yield Line(
                block.moved(at.left, at.top), glyphs, [cluster for cluster in clusters if cluster]
            )


def _contrast(image: Rgb, colour: Floats) -> Picture:
    red, green, blue = cv2.split(cv2.absdiff(image, np.append(colour, 0).astype(float)))
    return np.asarray(cv2.max(cv2.max(red, green), blue))


def _marks_in(is_lit: Picture, tile: int) -> Iterator[Box]:
    """Boxes of lit shapes, except holes, walls, backgrounds, frames, buttons and window edges."""
    for outline in cv2.findContours(is_lit, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        left, _, width, height = box = Box(*cv2.boundingRect(outline))
        mark, corner = crop(is_lit, box), height // 4 + 1
        is_edge = left in (0, is_lit.shape[1] - width) and (width <= 2 or mark.mean() > 0.85)
        is_frame = width > _FRAME_TILES * tile and mark[[0, -1], corner:-corner].all()
        is_large = height > _TALLEST_TILES * tile or width > _WIDEST_TILES * tile
        if cv2.contourArea(outline, oriented=True) <= 0 and not (is_edge or is_frame or is_large):
            yield box


@lru_cache(maxsize=1024)
def _glyphs_of(pixels: bytes, height: int, digits: Digits) -> list[Glyph]:
    """Split glyphs that touch. Of all ways to cut at faint columns, the likeliest is taken."""
    cluster = np.frombuffer(pixels, np.uint8).reshape(height, -1)
    sums, width = cluster.sum(axis=0).tolist(), cluster.shape[1]
    whole, best = _glyph_at(cluster, 0, width, digits), {0: (1.0, list[Glyph]())}
    faint = [x for x in range(1, width - 1) if min(it := sums[x - 1 : x + 2]) == sums[x] < max(it)]
    if whole.chance >= _SURE_ALONE or len(faint) > _MOST_CUTS:
        return [whole] if whole.name else []
    for end in sorted({width, *faint, *(x + 1 for x in faint)}):
        severed = min(sums[end - 1], sums[end]) / max(sums) if end < width else 0.0
        for start in [each for each in best if end - each <= _WIDEST * height]:
            glyph = _glyph_at(cluster, start, end, digits)
            chance = best[start][0] * glyph.chance * _THICKEST_CUT_CHANCE**severed
            if not glyph.name or end - start < _NARROWEST * height:
                chance *= _STUB_CHANCE * (bool(glyph.name) or 2 * (end - start) < height)
            if chance > best.get(end, (0.0,))[0]:
                best[end] = chance, [*best[start][1], glyph]
    named = [glyph for glyph in best.get(width, (0.0, [whole]))[1] if glyph.name]
    return [whole] if len(named) > 1 and width < _NARROWEST_PAIR * height else named


def _glyph_at(cluster: Picture, start: int, end: int, digits: Digits) -> Glyph:
    """The glyph in those columns. A speck, a comma or a colon (unlit middle) has an empty name."""
    box = Box(*cv2.boundingRect((cluster[:, start:end] >= LIT).view(np.uint8))).moved(start, 0)
    pixels, least = crop(cluster, box), max(_LOWEST * len(cluster), _LEAST_ROWS)
    if box.height < least or pixels[box.height // 2].max() < LIT / 2:
        return Glyph(box, "", 1.0, "")
    name, chance = name_of(shape := shape_of(pixels), digits)
    if name == UNKNOWN or box.width > _WIDEST * len(cluster):
        name, chance = UNKNOWN, _UNKNOWN_CHANCE ** max(box.width / box.height, 1)
    return Glyph(box, name, chance, shape)


def union(*boxes: Box) -> Box:
    left, top = min(box.left for box in boxes), min(box.top for box in boxes)
    right = max(box.left + box.width for box in boxes)
    return Box(left, top, right - left, max(box.top + box.height for box in boxes) - top)


def gaps(a: Box, b: Box) -> tuple[int, int]:
    """The pixels between two boxes, across and down. A gap is negative where they overlap."""
    (x, y, width, height), (left, top, across, down) = a, b
    return max(x, left) - min(x + width, left + across), max(y, top) - min(y + height, top + down)


def is_near(a: Box, b: Box, heights: float) -> bool:
    """Whether they are on one line, and less than so many heights apart."""
    across, down = gaps(a, b)
    return across < heights * max(a.height, b.height) and -2 * down >= min(a.height, b.height)


def grown(box: Box, across: int, down: int, image: Rgb) -> Box:
    box = Box(box.left - across, box.top - down, box.width + 2 * across, box.height + 2 * down)
    across, down = gaps(box, Box(0, 0, image.shape[1], len(image)))
    return Box(max(box.left, 0), max(box.top, 0), -across, -down)
