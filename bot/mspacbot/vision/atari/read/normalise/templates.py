"""Each sprite as an emulator shows it: cut from its images where seen, and inferred otherwise."""

from collections import defaultdict, deque
from collections.abc import Mapping

import numpy as np

from mspacbot.core.arrays import Floats, Rgb
from mspacbot.core.errors import InputError
from mspacbot.core.profile import Blur
from mspacbot.editions.atari.palette import Ink
from mspacbot.vision.atari.find.sampler import FROM_PLANES, TO_PLANES
from mspacbot.vision.atari.read.normalise.blur import MARGIN, matte_of
from mspacbot.vision.atari.read.normalise.looks import Art, cartridge_looks
from mspacbot.vision.atari.read.normalise.palette import Palette
from mspacbot.vision.profiles import TEMPLATE_ADVICE, template_file

_SIGHTINGS = 15
"""The latest count, because ghosts are named more surely as more of them are seen."""
_SURELY_CHANGED = 0.7
"""Of a pixel's cover. Blended frames and afterglow change it by a half."""
_SHARP = Blur(brightness=(0.1, 0.1), colour=(0.1, 0.1))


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
        for look in cartridge_looks().values():
            contrast = planes[look.ink] - planes[Ink.FLOOR]
            inferred[look.name] = _rgb(planes[Ink.FLOOR] + matte_of(look.shape, blur) * contrast)
        return {template_file(name): image for name, image in (inferred | self.seen).items()}


def art_of(templates: Mapping[str, Rgb], blur: Blur | None) -> Art:
    """The templates' shapes, free of the `blur` that they were cut in, so good at any scale."""
    art = {}
    for name in templates.keys() & cartridge_looks().keys():
        usual = cartridge_looks()[name].shape
        matte = matte_of(usual, blur or _SHARP)
        if templates[name].shape[:2] != matte.shape[1:]:
            raise InputError(
                f"The profile's {template_file(name)} should be {matte.shape[2]}×{matte.shape[1]} "
                f"pixels. {TEMPLATE_ADVICE}"
            )
        change = _change_of_cover(templates[name], matte)[MARGIN:-MARGIN, MARGIN:-MARGIN]
        shape = np.where(np.abs(change) > _SURELY_CHANGED, change > 0, usual)
        if not np.array_equal(shape, usual):
            art[name] = shape
    return art


def _change_of_cover(template: Rgb, matte: Floats) -> Floats:
    """How much more of each pixel the sprite covers than `matte` does, in whatever colours."""
    planes = (template @ TO_PLANES.T).transpose(2, 0, 1)
    planes -= np.median(planes[:, matte[0] <= np.quantile(matte[0], 0.2)], axis=1)[:, None, None]
    contrast = np.linalg.norm(planes, axis=0)
    ink = np.median(planes[:, contrast >= contrast.max() / 2], axis=1)
    misses = planes - matte * ink[:, None, None]
    return np.asarray(np.tensordot(ink, misses, axes=1) / (ink @ ink + 1))


def _rgb(planes: Floats) -> Rgb:
    rgb = np.rint(planes.transpose(1, 2, 0) @ FROM_PLANES.T)
    return np.asarray(np.clip(rgb, 0, 255), dtype=np.uint8)
