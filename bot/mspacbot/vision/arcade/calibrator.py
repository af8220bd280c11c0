"""Calibrating the arcade edition: what play would learn by itself is written down."""

from enum import IntEnum
from typing import Any

from mspacbot.core.arrays import Bools, Picture, Rgb
from mspacbot.core.frame import Frame
from mspacbot.core.joystick import Joystick
from mspacbot.core.profile import Keys
from mspacbot.editions.arcade.palette import BRIGHTNESS, PALETTE
from mspacbot.vision.arcade.art import Art
from mspacbot.vision.arcade.ground import HIDDEN, MARGIN, floor_of, ground_of, widened
from mspacbot.vision.arcade.lettering import BANNER_BOX, PLAYER_BOX
from mspacbot.vision.arcade.normaliser import OUTLINE, ArcadeNormaliser
from mspacbot.vision.arcade.paint import paint
from mspacbot.vision.arcade.reading import Reading
from mspacbot.vision.arcade.tracker import Tracker
from mspacbot.vision.calibrator import Calibrator, Examination
from mspacbot.vision.place import crop
from mspacbot.vision.profiles import load_profile, template_file

_LIT = 0.45
_SLACK_PIXELS = 2
"""By which a sprite may reach beyond its template."""
_MAME_KEYS = Keys(start=("5", "1"))
"""A coin, then one player."""


class ArcadeCalibrator(Calibrator):
    outline = OUTLINE

    def __init__(self, normaliser: ArcadeNormaliser) -> None:
        super().__init__(normaliser)
        self._normaliser, self._tracker = normaliser, Tracker()

    def examine(self, inside: Rgb, frame: Frame) -> Examination | None:
        reading = self._tracker.learner.read(frame.picture)
        if reading is None:
            return None
        # The frame has been cleared of what could not be explained, so it is sampled again.
        is_lit = _lit_in_corridors(self._normaliser.sampler.sample(inside)[0], reading)
        unexplained = is_lit & (
            widened(paint(reading, self._art), _SLACK_PIXELS, _SLACK_PIXELS) == 0
        )
        share = 1 - int(unexplained.sum()) / max(int(is_lit.sum()), 1)
        state = self._tracker.follow(reading, frame.time, Joystick.NOOP)
        return Examination(frame.picture, state, unexplained, share)

    @property
    def colours(self) -> dict[IntEnum, tuple[int, int, int]]:
        return dict(sorted(self._normaliser.colours.items()))

    def usual_keys(self) -> Keys:
        """Only the remake sets its walls in from the grid."""
        return load_profile("remake").keys if self._normaliser.grid.inset else _MAME_KEYS

    def settings(self) -> dict[str, Any]:
        """Poses are numbered as they turn up, so `--check` has nothing to compare them by."""
        return {"art": self._art.settings, "seen_templates": sorted(self._art.sprites)}

    def files(self) -> dict[str, Rgb]:
        return {template_file(name): PALETTE[each] for name, each in self._art.sprites.items()}

    @property
    def _art(self) -> Art:
        return self._tracker.learner.art


def _lit_in_corridors(picture: Picture, reading: Reading) -> Bools:
    is_clear = ground_of(floor_of(reading.maze)).cover[:, MARGIN:-MARGIN] != HIDDEN
    is_lit: Bools = is_clear & (BRIGHTNESS[picture] > _LIT)
    if reading.banner:
        crop(is_lit, BANNER_BOX)[:] = crop(is_lit, PLAYER_BOX)[:] = False
    return is_lit
