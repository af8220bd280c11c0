"""Learning an arcade emulator's colours, by comparing its images with what was read in them."""

from enum import IntEnum

import cv2
import numpy as np

from mspacbot.core.arrays import Bools, Box, Picture, Rgb
from mspacbot.core.frame import Frame
from mspacbot.core.joystick import Joystick
from mspacbot.core.profile import Keys
from mspacbot.editions.arcade.lattice import MAZE_ROWS, TILE
from mspacbot.editions.arcade.palette import BRIGHTNESS, Ink
from mspacbot.vision.arcade.ground import HIDDEN, MARGIN, floor_of, ground_of, widened
from mspacbot.vision.arcade.lettering import BANNER_BOX, PLAYER_BOX
from mspacbot.vision.arcade.normaliser import OUTLINE, ArcadeNormaliser
from mspacbot.vision.arcade.paint import paint
from mspacbot.vision.arcade.reader import read_picture
from mspacbot.vision.arcade.reading import Reading
from mspacbot.vision.arcade.tracker import Tracker
from mspacbot.vision.calibrator import Calibrator, Examination
from mspacbot.vision.place import crop, straightened
from mspacbot.vision.profiles import load_profile

_BLACK_BOX = Box(16, 19, 192, 2)
_PANEL_BOXES = {
    Ink.WHITE: Box(0, 8, 56, 9),  # The score.
    Ink.YELLOW: Box(16, 274, 16, 12),  # A spare life.
    Ink.RED: Box(192, 279, 14, 8),  # The first level's cherries.
}
_LEAST_CONTRAST = 60
_FEWEST_PIXELS = 10
_SAME_LEVELS = 6
_LIT = 0.45
_MAME_KEYS = Keys(start=("5", "1"))
"""A coin, then one player."""


class ArcadeCalibrator(Calibrator):
    outline = OUTLINE

    def __init__(self, normaliser: ArcadeNormaliser) -> None:
        super().__init__(normaliser)
        self._normaliser, self._tracker = normaliser, Tracker()
        self._colours: dict[Ink, tuple[int, int, int]] = {}

    def examine(self, inside: Rgb, frame: Frame) -> Examination | None:
        normaliser, picture = self._normaliser, frame.picture
        place = normaliser.grid.sampled - (normaliser.box.left, normaliser.box.top, 0, 0)
        captured = straightened(inside, place, OUTLINE.whole)
        panel = {
            ink: own for ink, own in _panel_pixels(captured).items() if ink not in self._colours
        }
        if self._learn(panel):
            picture = normaliser.recolour(self._colours, inside)
        reading = read_picture(picture)
        if reading and self._learn(_maze_pixels(captured, picture, reading)):
            picture = normaliser.recolour(self._colours, inside)
            reading = read_picture(picture)
        if reading is None:
            return None
        is_lit = _lit_in_corridors(picture, reading)
        unexplained = is_lit & (widened(paint(reading), 1, 1) == Ink.BLACK)
        share = 1 - int(unexplained.sum()) / max(int(is_lit.sum()), 1)
        state = self._tracker.follow(reading, frame.time, Joystick.NOOP)
        return Examination(picture, state, unexplained, 0.0 if reading.score is None else share)

    @property
    def colours(self) -> dict[IntEnum, tuple[int, int, int]]:
        return dict(sorted(self._colours.items()))

    def usual_keys(self) -> Keys:
        """Only the remake sets its walls in from the grid."""
        return load_profile("remake").keys if self._normaliser.grid.inset else _MAME_KEYS

    def _learn(self, seen: dict[Ink, Rgb]) -> bool:
        """From pixels of each ink. Returns whether anything was new."""
        is_new = False
        for ink, pixels in seen.items():
            if len(pixels) >= _FEWEST_PIXELS:
                red, green, blue = map(int, np.median(pixels, axis=0))
                known = self._colours.get(ink)
                if not known or np.abs(np.subtract(known, (red, green, blue))).max() > _SAME_LEVELS:
                    self._colours[ink], is_new = (red, green, blue), True
        return is_new


def _panel_pixels(captured: Rgb) -> dict[Ink, Rgb]:
    """These are known by their places alone, however wrong their colours."""
    seen = {Ink.BLACK: crop(captured, _BLACK_BOX).reshape(-1, 3)}
    floor = int(np.median(seen[Ink.BLACK]))
    for ink, box in _PANEL_BOXES.items():
        pixels = crop(captured, box).reshape(-1, 3)
        levels = pixels.max(axis=1)
        seen[ink] = pixels[levels >= max(0.9 * levels.max(), floor + _LEAST_CONTRAST)]
    return seen


def _maze_pixels(captured: Rgb, picture: Picture, reading: Reading) -> dict[Ink, Rgb]:
    """From flat patches alone, which blur does not dim."""
    if reading.maze.number is None or reading.has_white_walls:
        return {}
    expected, block = paint(reading), np.ones((3, 3), dtype=np.uint8)
    is_usable = cv2.erode(expected, block) == cv2.dilate(expected, block)
    is_usable &= BRIGHTNESS[picture] > _LIT
    is_usable[: MAZE_ROWS.start * TILE] = is_usable[MAZE_ROWS.stop * TILE :] = False
    inks, pixels = expected[is_usable], captured[is_usable]
    return {ink: pixels[inks == ink] for ink in Ink if ink not in (Ink.BLACK, Ink.DOOR)}


def _lit_in_corridors(picture: Picture, reading: Reading) -> Bools:
    is_clear = ground_of(floor_of(reading.maze), 0, 0).cover[:, MARGIN:-MARGIN] != HIDDEN
    is_lit: Bools = is_clear & (BRIGHTNESS[picture] > _LIT)
    if reading.banner:
        crop(is_lit, BANNER_BOX)[:] = crop(is_lit, PLAYER_BOX)[:] = False
    return is_lit
