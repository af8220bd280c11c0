"""Each sprite as an emulator shows it: cut from its images where seen, and inferred otherwise."""

from collections import defaultdict, deque
from collections.abc import Mapping

import numpy as np

from mspacbot.core.arrays import Floats, Rgb
from mspacbot.core.profile import Blur
from mspacbot.editions.atari.palette import Ink
from mspacbot.vision.atari.normalise.blur import matte_of
from mspacbot.vision.atari.normalise.looks import actor_looks
from mspacbot.vision.atari.normalise.palette import Palette
from mspacbot.vision.atari.normalise.sample import FROM_PLANES
from mspacbot.vision.profiles import template_file

_SIGHTINGS = 15
"""The latest count, because ghosts are named more surely as more of them are seen."""


class Templates:
    def __init__(self) -> None:
        self._cuts: dict[str, deque[Floats]] = defaultdict(lambda: deque(maxlen=_SIGHTINGS))

    def learn(self, cuts: Mapping[str, Floats]) -> None:
        for name, planes in cuts.items():
            self._cuts[name].append(planes)

    @property
    def seen(self) -> dict[str, Rgb]:
        return {name: _rgb(np.median(cuts, axis=0)) for name, cuts in sorted(self._cuts.items())}

    def files(self, palette: Palette, blur: Blur) -> dict[str, Rgb]:
        """Every template, by its path in a profile's folder."""
        planes, inferred = palette.planes[..., None, None], {}
        for look in actor_looks():
            contrast = planes[look.ink] - planes[Ink.FLOOR]
            inferred[look.name] = _rgb(planes[Ink.FLOOR] + matte_of(look.shape, blur) * contrast)
        return {template_file(name): image for name, image in (inferred | self.seen).items()}


def _rgb(planes: Floats) -> Rgb:
    rgb = np.rint(planes.transpose(1, 2, 0) @ FROM_PLANES.T)
    return np.asarray(np.clip(rgb, 0, 255), dtype=np.uint8)
