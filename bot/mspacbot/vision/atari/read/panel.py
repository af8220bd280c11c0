"""Read the panel below the maze: spare lives, the score, and the level's fruit or the bears."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from mspacbot.core.arrays import Bools, Picture
from mspacbot.editions.atari.lattice import WIDTH
from mspacbot.editions.atari.palette import Colour
from mspacbot.editions.atari.shapes import SPRITE_HEIGHT, SPRITE_WIDTH, template
from mspacbot.editions.scoring import FRUITS
from mspacbot.editions.worlds import GHOSTS

TOP, BOTTOM = 173, 194
SCORE_LINE = 187 - TOP
DIGIT_X = range(55, 103, 8)
LIFE_X = (12, 28, 44)
FRUIT_X = 126
BEAR_X = ((138,), (139, 123), (140, 124, 108))
"""A variation with one to three ghosts shows as many teddy bears in place of the fruit."""
DIGITS = tuple(f"digit_{digit}" for digit in range(10))
MOST_WRONG_PIXELS = 9
"""A digit or fruit may have this many wrong pixels. The copyright notice in its place has more."""
MOST_STRAY_PIXELS = 5
_BLACK = int(Colour.BLACK)
"""Black as a plain int, since numpy is slow to compare with an enum."""


class Panel(NamedTuple):
    score: int | None
    lives: int | None
    """The spare lives, or `None` if the whole panel is blank, which the cartridge's never is."""
    fruit: int | None
    """The level's fruit, as an index of `FRUITS`."""
    ghosts: int | None
    """How many ghosts the game has."""


def read_panel(picture: Picture) -> Panel:
    return _read(picture[TOP:BOTTOM].tobytes())


@lru_cache(maxsize=4)
def _read(pixels: bytes) -> Panel:
    lit = np.frombuffer(pixels, dtype=np.uint8).reshape(-1, WIDTH) != _BLACK
    if np.count_nonzero(lit) <= MOST_STRAY_PIXELS:
        return Panel(None, None, None, None)
    score = _score([_cell(lit[SCORE_LINE:], x) for x in DIGIT_X])
    return Panel(score, *_read_icons(lit[:SPRITE_HEIGHT].tobytes()))


@lru_cache(maxsize=4)
def _read_icons(lit: bytes) -> tuple[int, int | None, int | None]:
    """The lives, the fruit and the number of ghosts, which change less often than the score."""
    icons = np.frombuffer(lit, dtype=np.bool_).reshape(-1, WIDTH)
    fruit = _closest(_cell(icons, FRUIT_X).tobytes(), FRUITS)
    bears = (len(places) for places in BEAR_X if all(_is_bear(_cell(icons, x)) for x in places))
    lives = sum(int(np.count_nonzero(_cell(icons, x))) > 20 for x in LIFE_X)
    return lives, fruit, GHOSTS if fruit is not None else max(bears, default=None)


def _cell(strip: Bools, x: int) -> Bools:
    return strip[:, x : x + SPRITE_WIDTH]


def _is_bear(cell: Bools) -> bool:
    return bool(np.count_nonzero(cell != template("bear")) <= MOST_WRONG_PIXELS)


def _score(cells: Sequence[Bools]) -> int | None:
    score = None
    for cell in cells:
        if score is None and np.count_nonzero(cell) <= MOST_STRAY_PIXELS:
            continue
        digit = _closest(cell.tobytes(), DIGITS)
        if digit is None:
            return None
        score = 10 * (score or 0) + digit
    return None if score is None or score % 10 else score


@lru_cache(maxsize=256)
def _closest(cell: bytes, names: tuple[str, ...]) -> int | None:
    """The index of the one template that fits best, if it fits well."""
    pixels = np.frombuffer(cell, dtype=np.uint8).reshape(-1, SPRITE_WIDTH)
    strip = np.hstack([template(name) for name in names]).astype(np.uint8)
    wrong = np.rint(cv2.matchTemplate(strip, pixels, cv2.TM_SQDIFF)[0, ::SPRITE_WIDTH])
    best, second = np.argsort(wrong)[:2]
    return int(best) if wrong[best] <= MOST_WRONG_PIXELS and wrong[best] < wrong[second] else None
