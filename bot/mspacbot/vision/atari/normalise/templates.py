"""Every way in which a sprite can appear.

Ghosts that share lines take turns to be drawn. MAME shows the mean of two frames, so there they are
half transparent, and the maximum of two frames tints them. Under Stella's phosphor they leave an
afterglow, which is not a sighting.
"""

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from functools import cache
from typing import NamedTuple, TypeAlias

import numpy as np

from mspacbot.core.arrays import Bools, Box, Floats, Rgb
from mspacbot.core.errors import InputError
from mspacbot.core.joystick import Direction
from mspacbot.core.profile import Blur
from mspacbot.editions.atari.palette import Colour
from mspacbot.editions.atari.shapes import (
    FRUIT_COLOURS,
    GHOST_COLOURS,
    SPRITE_HEIGHT,
    SPRITE_WIDTH,
    template,
)
from mspacbot.editions.scoring import FRUITS
from mspacbot.vision.atari.normalise.canvas import Canvas, Match, best_match, lay_sprite
from mspacbot.vision.atari.normalise.palette import Palette
from mspacbot.vision.atari.normalise.sampling import FROM_PLANES, MARGIN, TO_PLANES, matte_of
from mspacbot.vision.profiles import TEMPLATE_ADVICE, template_file

Art: TypeAlias = Mapping[str, Bools]
"""By a template's name, the shapes that a game shows in place of the cartridge's."""

EDIBLE_COLOURS = (Colour.EDIBLE_GHOST, Colour.WHITE)
_MOST_UNCERTAINTY = 6.0
"""A colour with more uncertainty than this has no blends tried, as a plain sprite might match."""
_SURELY_CHANGED = 0.7
"""A pixel's cover must change by this to alter a shape. Blends and afterglow change it by 0.5."""
_SHARP = Blur(brightness=(0.1, 0.1), colour=(0.1, 0.1))


class Blend(Enum):
    """How a sprite's colour is mixed with the floor's, in an image that is made of two frames."""

    HALF = auto()
    """The mean of two frames, only one of which has the sprite."""
    MOVING = auto()
    """The mean of two frames, between which the sprite moved."""
    MAXIMUM = auto()
    """Each channel has the greater of the sprite's value and the floor's."""
    AFTERGLOW = auto()
    """Stella's phosphor: each channel keeps the greater of its new value and half its last."""


class Template(NamedTuple):
    shape: Bools
    palette_index: Colour
    name: str = ""
    blend: Blend | None = None

    @property
    def is_ghost(self) -> bool:
        return self.palette_index in GHOST_COLOURS or self.palette_index in EDIBLE_COLOURS

    def colour_in(self, palette: Palette) -> Floats:
        colour, floor = palette.planes[self.palette_index], palette.planes[Colour.FLOOR]
        is_known = palette.pooling or palette.uncertainty[self.palette_index] <= _MOST_UNCERTAINTY
        if self.blend and not is_known:
            return np.full(3, 1e4)  # Nothing will match this.
        if self.blend in (None, Blend.HALF):  # For `HALF`, the matte is half transparent instead.
            return np.asarray(colour)
        if self.blend is Blend.MOVING:
            return np.asarray(floor + 0.75 * (colour - floor))
        glow = FROM_PLANES @ colour / (1 if self.blend is Blend.MAXIMUM else 2)
        return np.asarray(TO_PLANES @ np.maximum(FROM_PLANES @ floor, glow))


class Sprite(NamedTuple):
    template: Template
    match: Match

    @property
    def shows_its_colour(self) -> bool:
        """Whether its colour can be learnt from it. Eyes are too thin, and bears are no ghosts."""
        _, _, name, blend = self.template
        return self.match.is_clean and not blend and not name.endswith(("eyes", "bear"))

    def pixels_from(self, other: "Sprite") -> int:
        return max(abs(self.match.x - other.match.x), abs(self.match.y - other.match.y))

    def touches(self, other: "Sprite") -> bool:
        across = abs(self.match.x - other.match.x)
        return across <= SPRITE_WIDTH and abs(self.match.y - other.match.y) <= SPRITE_HEIGHT


class Matcher:
    """Templates of one size, as a given blur shows them."""

    def __init__(self, templates: Sequence[Template], blur: Blur) -> None:
        self._templates = templates
        keys = [(each.shape.tobytes(), 1 / (1 + (each.blend is Blend.HALF))) for each in templates]
        shapes = dict(zip(keys, templates, strict=True))
        self._mattes = [opacity * matte_of(it.shape, blur) for (_, opacity), it in shapes.items()]
        self._matte_of = np.array([list(shapes).index(key) for key in keys])
        # Pad the stack to a multiple of eight mattes, which vector instructions take at a time.
        self._stack = np.stack(self._mattes + self._mattes[:1] * (-len(shapes) % 8), axis=-1)
        self.masses: Floats = np.square(self._mattes).sum(axis=(1, 2, 3))[self._matte_of] / 3
        """For each template, the squared error that it removes for a unit of squared contrast."""
        self.colours: Floats = np.zeros(0)
        """Each template's colour, in the palette of the latest match."""
        self._coloured_by: Floats | None = None

    def match(self, canvas: Canvas, palette: Palette, corners: Box) -> Sprite:
        """The template that fits best with its top left corner at one of these places."""
        if self._coloured_by is not palette.rgb:
            self._coloured_by = palette.rgb
            self.colours = np.array([it.colour_in(palette) for it in self._templates], np.float32)
        match = Match(*best_match(canvas, self._stack, self._matte_of, self.colours, corners))
        return Sprite(self._templates[match.number], match)

    def lay(self, canvas: Canvas, sprite: Sprite) -> Sprite:
        match, hides = sprite.match, sprite.template.blend in (None, Blend.MOVING)
        matte = self._mattes[self._matte_of[match.number]]
        lay_sprite(canvas, matte, match.colour, match.x, match.y, hides)
        return sprite


@cache
def cartridge_templates() -> dict[str, Template]:
    """Every sprite of the maze, by the name that its template has in a profile."""
    found = [
        Template(template("eyes"), index, f"{index.name.lower()}_eyes") for index in GHOST_COLOURS
    ]
    found += [Template(template(name), FRUIT_COLOURS[name], name) for name in FRUITS]
    for name in (f"player_{heading.label}_{n}" for heading in Direction for n in range(3)):
        found.append(Template(template(name), Colour.PLAYER, name))
    for name, indices in (("ghost", GHOST_COLOURS), ("edible", EDIBLE_COLOURS)):
        for n, shape in enumerate((template(name), template(name)[:, ::-1])):
            found += [Template(shape, index, f"{index.name.lower()}_{n}") for index in indices]
    return {each.name: each for each in found}


def art_of(templates: Mapping[str, Rgb], blur: Blur | None) -> Art:
    """The shapes that differ from the cartridge's, with `blur` removed so they suit any scale."""
    art = {}
    for name in templates.keys() & cartridge_templates().keys():
        usual = cartridge_templates()[name].shape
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


def _change_of_cover(image: Rgb, matte: Floats) -> Floats:
    """How much more of each pixel the sprite covers than `matte` does, in whatever colours."""
    planes = (image @ TO_PLANES.T).transpose(2, 0, 1)
    planes -= np.median(planes[:, matte[0] <= np.quantile(matte[0], 0.2)], axis=1)[:, None, None]
    contrast = np.linalg.norm(planes, axis=0)
    index = np.median(planes[:, contrast >= contrast.max() / 2], axis=1)
    misses = planes - matte * index[:, None, None]
    return np.asarray(np.tensordot(index, misses, axes=1) / (index @ index + 1))
