"""Learning an Atari emulator's colours, blur and sprites."""

from enum import IntEnum
from typing import Any

from mspacbot.core.arrays import Rgb
from mspacbot.core.frame import Frame
from mspacbot.core.joystick import Joystick
from mspacbot.core.profile import Blur, Keys
from mspacbot.vision.atari.normaliser import AtariNormaliser
from mspacbot.vision.atari.read.normalise.looks import cartridge_looks
from mspacbot.vision.atari.read.normalise.palette import Palette, Pooling, profile_for_colours
from mspacbot.vision.atari.read.normalise.templates import Templates
from mspacbot.vision.atari.track.tracker import Tracker
from mspacbot.vision.calibrator import LEAST_CONFIDENCE, Calibrator, Examination


class AtariCalibrator(Calibrator):
    _palette: Palette
    _blur: Blur

    def __init__(self, normaliser: AtariNormaliser) -> None:
        super().__init__(normaliser)
        self._normaliser, self._tracker, self._templates = normaliser, Tracker(), Templates()

    def examine(self, inside: Rgb, frame: Frame) -> Examination | None:
        converter, state = self._normaliser.converter, self._tracker.update(frame, Joystick.NOOP)
        assert converter is not None
        converter.redraw(inside)
        if state.maze is None or not (converter.scene and converter.blur):
            return None
        self._palette, self._blur = converter.palette, converter.blur
        unexplained = converter.scene.unexplained()
        confidence = converter.scene.share_explained()
        if confidence >= LEAST_CONFIDENCE:
            self._templates.learn(converter.scene.cut_outs())
        return Examination(frame.picture, state, unexplained, confidence)

    @property
    def colours(self) -> dict[IntEnum, tuple[int, int, int]]:
        return {ink: self._palette.colours[ink] for ink in self._palette.seen}

    def usual_keys(self) -> Keys:
        like = profile_for_colours(self._palette.colours)
        return like.keys if like else Keys()

    def settings(self) -> dict[str, Any]:
        return {"blends_frames": self._palette.pooling is Pooling.MEAN, "blur": self._blur}

    def seen_templates(self) -> dict[str, tuple[IntEnum, Rgb]]:
        looks = cartridge_looks()
        return {name: (looks[name].ink, image) for name, image in self._templates.seen.items()}

    def files(self) -> dict[str, Rgb]:
        return self._templates.files(self._palette, self._blur)
