"""Which banner, if any, the lettering over a maze is."""

import numpy as np

from mspacbot.core.arrays import Box, Floats, Rgb
from mspacbot.editions.arcade.lattice import TILE
from mspacbot.vision.arcade.panel.banner import banner_of
from mspacbot.vision.arcade.read.background import Background
from mspacbot.vision.arcade.reading import Banner
from mspacbot.vision.arcade.scenery import widened
from mspacbot.vision.place import box_at, crop, within

_WORDS_PIXELS, _TEXT_LEVELS = 8 * TILE, 70


class Lettering:
    """Reading is slow, so a line is read once: when lettering first shows, or it stands still."""

    def __init__(self) -> None:
        self._lines: list[Box] = []
        self._banners: dict[Box, Banner | None] = {}

    def banner_among(self, lines: list[Box], image: Rgb, background: Background) -> Banner | None:
        """The lines are in the board's pixels."""
        known, due = self._banners, self._lines or lines
        self._lines = lines
        self._banners = {
            line: known[line] if line in known else _read(line, image, background)
            for line in lines
            if line in due
        }
        return next(filter(None, self._banners.values()), None)


def _read(line: Box, image: Rgb, background: Background) -> Banner | None:
    """Bold letters pass for sprites, so all of the line's colour to either side is read with it."""
    board, floor = background.board, background.floor_rgb
    place = np.concatenate([board.corner, board.pitch / TILE])
    left, top, width, height = line
    whole = Box(left - _WORDS_PIXELS, top - 2, width + 2 * _WORDS_PIXELS, height + 4)
    words, part = (crop(image, within(box_at(place, each), image)) for each in (whole, line))
    if not part.size:
        return None
    contrasts = _gaps(part, floor)
    from_text = _gaps(words, np.median(part[contrasts >= 0.8 * contrasts.max()], axis=0))
    is_text = from_text < np.minimum(_gaps(words, floor), _TEXT_LEVELS)
    return banner_of(
        np.where(widened(is_text, 1, 1)[..., None], words, floor).astype(np.uint8), floor
    )


def _gaps(image: Rgb, colour: Floats) -> Floats:
    return np.asarray(np.abs(image - colour).max(axis=2))
