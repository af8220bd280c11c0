"""Words and numbers in the maze, among what no sprite explains."""

import re

import cv2
import numpy as np

from mspacbot.core.arrays import Bools, Box, Picture, Point
from mspacbot.core.compiled import inner_kernel
from mspacbot.editions.arcade.palette import BRIGHTNESS, HUE_GAPS, Ink
from mspacbot.vision.arcade.ground import MARGIN
from mspacbot.vision.arcade.reading import Banner
from mspacbot.vision.arcade.text import words_in

BANNER_BOX = Box(72, 159, 80, 10)
PLAYER_BOX = BANNER_BOX._replace(top=111)
"""PLAYER ONE stands here before the first READY!"""
BANNER_INKS = {Banner.READY: Ink.YELLOW, Banner.GAME_OVER: Ink.RED}
POINTS_SHIFT = 1
"""Measured: pixels by which an eaten ghost's points stand right of her place, and above it."""

_BANNER_LETTERS = {Banner.READY: re.compile("REA"), Banner.GAME_OVER: re.compile("AME|VER")}
_IS_LIT = BRIGHTNESS > 0.4
_IS_INK = (HUE_GAPS < 75) & _IS_LIT
_IS_CYAN = ((HUE_GAPS[Ink.CYAN] < 75) & (BRIGHTNESS > 0.2)).view(np.uint8)
"""However dim: the points are drawn in thin lines."""
_LEAST_BANNER_PIXELS, _LEAST_BANNER_COLUMNS = 70, 22
"""More ink than a row of pills has, and wider than a sprite."""
_POINTS_WIDTHS, _POINTS_HEIGHTS = range(10, 24), range(5, 12)
_LEAST_POINTS_PIXELS = 20


def find_banner(canvas: Picture) -> Banner | None:
    """Words that cannot be read are taken to have the machine's colours."""
    left, top, width, height = BANNER_BOX
    strip = canvas[top : top + height, MARGIN + left : MARGIN + left + width]
    if not _is_lettering(strip, _IS_LIT):
        return None
    text = "".join(word.text for word in words_in(strip))
    by_letters = (banner for banner, letters in _BANNER_LETTERS.items() if letters.search(text))
    by_ink = (each for each, ink in BANNER_INKS.items() if _is_lettering(strip, _IS_INK[ink]))
    return next(by_letters, None) or next(by_ink, None)


@inner_kernel
def _is_lettering(strip: Picture, is_ink: Bools) -> bool:
    pixels = columns = 0
    for x in range(strip.shape[1]):
        before = pixels
        for y in range(len(strip)):
            pixels += is_ink[strip[y, x]]
        columns += pixels > before
    return pixels >= _LEAST_BANNER_PIXELS and columns >= _LEAST_BANNER_COLUMNS


def find_ghost_points(canvas: Picture) -> Point | None:
    """The middle of a short number in cyan."""
    is_cyan = cv2.LUT(canvas, _IS_CYAN)
    if cv2.countNonZero(is_cyan) < _LEAST_POINTS_PIXELS:
        return None
    # Gaps between digits are closed, and the fringe of a blurred ghost, which is thin, is dropped.
    joined = cv2.morphologyEx(is_cyan, cv2.MORPH_CLOSE, np.ones((5, 5), dtype=np.uint8))
    blocks = cv2.morphologyEx(joined, cv2.MORPH_OPEN, np.ones((3, 3), dtype=np.uint8))
    for outline in cv2.findContours(blocks, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        left, top, width, height = cv2.boundingRect(outline)
        if width in _POINTS_WIDTHS and height in _POINTS_HEIGHTS:
            return Point(
                float(left - MARGIN + (width - 1) // 2 - POINTS_SHIFT),
                float(top + height // 2 + POINTS_SHIFT),
            )
    return None
