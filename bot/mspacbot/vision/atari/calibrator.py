"""Learning an Atari emulator's colours, blur and sprites."""

from collections import defaultdict, deque
from enum import IntEnum
from typing import Any

import numpy as np

from mspacbot.core.arrays import Floats, Rgb
from mspacbot.core.frame import Frame
from mspacbot.core.joystick import Joystick
from mspacbot.core.profile import Blur, Keys
from mspacbot.editions.atari.palette import Colour
from mspacbot.vision.atari.normalise.palette import Palette, Pooling, profile_for_colours
from mspacbot.vision.atari.normalise.sampling import FROM_PLANES, matte_of
from mspacbot.vision.atari.normalise.templates import cartridge_templates
from mspacbot.vision.atari.normaliser import AtariNormaliser
from mspacbot.vision.atari.track.tracker import Tracker
from mspacbot.vision.calibrator import LEAST_CONFIDENCE, Calibrator, Examination
from mspacbot.vision.profiles import template_file

_SIGHTINGS = 15
"""Only a sprite's latest sightings count, since ghosts are named more surely as time goes on."""


class AtariCalibrator(Calibrator):
    _palette: Palette
    _blur: Blur

    def __init__(self, normaliser: AtariNormaliser) -> None:
        super().__init__(normaliser)
        self._normaliser, self._tracker = normaliser, Tracker()
        self._cuts: dict[str, deque[Floats]] = defaultdict(lambda: deque(maxlen=_SIGHTINGS))

    def examine(self, inside: Rgb, frame: Frame) -> Examination | None:
        converter, state = self._normaliser.converter, self._tracker.update(frame, Joystick.NOOP)
        assert converter is not None
        converter.redraw(inside)
        if state.maze is None or not (converter.scene and converter.blur):
            return None
        self._palette, self._blur, scene = converter.palette, converter.blur, converter.scene
        if (confidence := scene.share_explained()) >= LEAST_CONFIDENCE:
            for name, planes in scene.cut_outs().items():
                self._cuts[name].append(planes)
        return Examination(frame.picture, state, scene.unexplained(), confidence)

    @property
    def colours(self) -> dict[IntEnum, tuple[int, int, int]]:
        return {index: self._palette.colours[index] for index in self._palette.seen}

    def settings(self) -> dict[str, Any]:
        like = profile_for_colours(self._palette.colours)
        keys, is_mean = like.keys if like else Keys(), self._palette.pooling is Pooling.MEAN
        return {"keys": keys, "blends_frames": is_mean, "blur": self._blur}

    def seen_templates(self) -> dict[str, tuple[IntEnum, Rgb]]:
        return {
            name: (cartridge_templates()[name].palette_index, _rgb(np.median(cuts, axis=0)))
            for name, cuts in sorted(self._cuts.items())
        }

    def files(self) -> dict[str, Rgb]:
        """The template files. An unseen sprite is the cartridge's, in these colours and blur."""
        planes, seen, files = self._palette.planes[..., None, None], self.seen_templates(), {}
        for shape, index, name, _ in cartridge_templates().values():
            change = matte_of(shape, self._blur) * (planes[index] - planes[Colour.FLOOR])
            inferred = _rgb(planes[Colour.FLOOR] + change)
            files[template_file(name)] = seen[name][1] if name in seen else inferred
        return files


def _rgb(planes: Floats) -> Rgb:
    rgb = np.rint(planes.transpose(1, 2, 0) @ FROM_PLANES.T)
    return np.asarray(np.clip(rgb, 0, 255), dtype=np.uint8)
