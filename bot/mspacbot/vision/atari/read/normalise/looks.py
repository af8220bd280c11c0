"""Every way in which a sprite can appear.

Ghosts that share lines take turns to be drawn. MAME shows the mean of two frames, so there they are
half transparent, and the maximum of two frames tints them. Under Stella's phosphor they leave an
afterglow, which is not a sighting.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple, TypeAlias

import numpy as np

from mspacbot.core.arrays import Bools, Box, Floats, Picture
from mspacbot.core.joystick import Direction
from mspacbot.core.profile import Blur
from mspacbot.editions.atari.palette import Ink
from mspacbot.editions.atari.shapes import (
    FRUIT_INKS,
    GHOST_INKS,
    SPRITE_HEIGHT,
    SPRITE_WIDTH,
    template,
)
from mspacbot.editions.scoring import FRUITS
from mspacbot.vision.atari.find.patterns import stamp
from mspacbot.vision.atari.find.sampler import FROM_PLANES, TO_PLANES
from mspacbot.vision.atari.read.normalise.blur import matte_of
from mspacbot.vision.atari.read.normalise.canvas import Canvas, SpriteFit, best_match, lay_sprite
from mspacbot.vision.atari.read.normalise.palette import Palette, Pooling

Art: TypeAlias = Mapping[str, Bools]
"""By a look's name, the shapes that a game shows in place of the cartridge's."""

_EDIBLE_INKS = (Ink.EDIBLE_GHOST, Ink.WHITE)
_MOST_DOUBT = 6.0
"""While an ink is less sure, a ghost that is off colour would pass for two, or for an afterglow."""
_THIN_TINT = 0.35
"""Measured on eyes in H.264 at the game's own size."""
_AFTERGLOW = 0.5
"""Stella's default: each channel keeps the greater of its new value and half its last."""


class Look(NamedTuple):
    shape: Bools
    ink: Ink
    opacity: float = 1.0
    mixed_with: Ink | None = None
    """Where frames are blended: a second ghost's ink, or the floor's under a sprite that moves."""
    share: float = 1.0
    """Of `ink` in that mixture."""
    glow: float | None = None
    """Each channel has the greater of the floor's value and this share of the ink's."""
    tint: float = 1.0
    """Of its hue, against the floor's. Video keeps little colour in thin lines."""
    name: str = ""

    @property
    def is_ghost(self) -> bool:
        return self.ink in GHOST_INKS or self.ink in _EDIBLE_INKS

    @property
    def is_afterglow(self) -> bool:
        return self.glow == _AFTERGLOW

    @property
    def pooling(self) -> Pooling | None:
        """That which alone can show a sprite so."""
        return Pooling.MAXIMUM if self.glow == 1 else Pooling.MEAN if self.share == 0.5 else None

    @property
    def matte_key(self) -> tuple[bytes, float]:
        return self.shape.tobytes(), self.opacity


class Sprite(NamedTuple):
    look: Look
    match: SpriteFit

    @property
    def shows_its_ink(self) -> bool:
        """Whether its colour can be learnt from it. Eyes are too thin for that."""
        is_plain = self.look.opacity == 1 and self.look.mixed_with is self.look.glow is None
        return self.match.is_clean and is_plain and not self.look.name.endswith(("eyes", "bear"))

    def pixels_from(self, other: "Sprite") -> int:
        return max(abs(self.match.x - other.match.x), abs(self.match.y - other.match.y))

    def touches(self, other: "Sprite") -> bool:
        across = abs(self.match.x - other.match.x)
        return across <= SPRITE_WIDTH and abs(self.match.y - other.match.y) <= SPRITE_HEIGHT

    def echoes(self, other: "Sprite") -> bool:
        """Whether this is `other` again, as an earlier frame showed it."""
        pixels = self.pixels_from(other)
        if self.look.ink == other.look.ink:
            return pixels < 3 or self.look.ink not in _EDIBLE_INKS
        return pixels < 4 and self.look.ink is not Ink.PLAYER and not self.match.is_clean

    def paint(self, picture: Picture) -> None:
        """In the cartridge's shape, so that no later stage need know the art."""
        shape = cartridge_looks().get(self.look.name, self.look).shape
        stamp(picture, shape, self.look.ink, self.match.x, self.match.y)


class Looks:
    """Looks of one size, as a given blur shows them."""

    def __init__(self, looks: Sequence[Look], blur: Blur) -> None:
        self._looks = looks
        distinct = {look.matte_key: look for look in looks}
        self._mattes = [matte_of(look.shape, blur) * look.opacity for look in distinct.values()]
        self._matte_of = np.array([list(distinct).index(look.matte_key) for look in looks])
        # Vector instructions take eight at a time.
        self._stack = np.stack(self._mattes + self._mattes[:1] * (-len(distinct) % 8), axis=-1)
        self.masses: Floats = np.array([(each**2).sum() / 3 for each in self._mattes])[
            self._matte_of
        ]
        """For each look, the squared error that it removes for each unit of squared contrast."""
        self._colours: Floats = np.zeros(0)
        self._coloured_by: Floats | None = None

    def colours(self, palette: Palette) -> Floats:
        if self._coloured_by is not palette.rgb:
            self._coloured_by = palette.rgb
            self._colours = np.array([_colour(look, palette) for look in self._looks], np.float32)
        return self._colours

    def match(self, canvas: Canvas, palette: Palette, span: Box) -> SpriteFit:
        colours = self.colours(palette)
        return SpriteFit(*best_match(canvas, self._stack, self._matte_of, colours, span))

    def lay(self, canvas: Canvas, match: SpriteFit) -> Sprite:
        look = self._looks[match.look]
        hides = look.opacity == 1 and look.glow is None
        matte = self._mattes[self._matte_of[match.look]]
        lay_sprite(canvas, matte, match.colour, match.x, match.y, hides)
        return Sprite(look, match)


def _colour(look: Look, palette: Palette) -> Floats:
    colour = palette.planes[look.ink]
    doubt = max(palette.doubt[look.ink], palette.doubt[look.mixed_with or look.ink])
    if (look.mixed_with or look.glow) and doubt > _MOST_DOUBT:
        return np.full(3, 1e4)
    if look.mixed_with is not None:
        return np.asarray(look.share * colour + (1 - look.share) * palette.planes[look.mixed_with])
    if look.glow:
        floor = FROM_PLANES @ palette.planes[Ink.FLOOR]
        return np.asarray(TO_PLANES @ np.maximum(floor, look.glow * FROM_PLANES @ colour))
    floor = palette.planes[Ink.FLOOR]
    return np.asarray(floor + (1, look.tint, look.tint) * (colour - floor))


@cache
def cartridge_looks() -> dict[str, Look]:
    """Every sprite of the maze, by the name that its template has in a profile."""
    looks = [Look(template("eyes"), ink, name=f"{ink.name.lower()}_eyes") for ink in GHOST_INKS]
    looks += [Look(template(name), FRUIT_INKS[name], name=name) for name in FRUITS]
    for name in (f"player_{heading.label}_{n}" for heading in Direction for n in range(3)):
        looks.append(Look(template(name), Ink.PLAYER, name=name))
    for name, inks in (("ghost", GHOST_INKS), ("edible", _EDIBLE_INKS)):
        for n, shape in enumerate((template(name), template(name)[:, ::-1])):
            looks += [Look(shape, ink, name=f"{ink.name.lower()}_{n}") for ink in inks]
    return {look.name: look for look in looks}


def actor_looks(art: Art, fruits: Sequence[str] = FRUITS) -> list[Look]:
    return [
        look._replace(shape=art.get(name, look.shape))
        for name, look in cartridge_looks().items()
        if name in fruits or name not in FRUITS
    ]


def with_traces(looks: list[Look], pooling: Pooling | None) -> list[Look]:
    """The looks, and what two frames make of them. With no `pooling`, enough to notice one."""
    if pooling is Pooling.MEAN:
        return _with_blends(looks)
    if pooling is Pooling.MAXIMUM:
        return looks + [look._replace(glow=1) for look in looks]
    large = [look for look in looks if look.shape.sum() > 50]
    ghosts = [look for look in large if look.ink in GHOST_INKS]
    return [
        *looks,
        *(look._replace(tint=_THIN_TINT) for look in looks if look.name.endswith("eyes")),
        *(look._replace(glow=_AFTERGLOW) for look in large),
        *(look._replace(glow=1) for look in ghosts),
        *(look._replace(mixed_with=Ink.FLOOR, share=0.5) for look in ghosts),
    ]


def _with_blends(looks: list[Look]) -> list[Look]:
    halves = [look._replace(opacity=0.5) for look in looks]
    moving = [look._replace(mixed_with=Ink.FLOOR, share=0.75) for look in looks]
    ghosts = [look for look in looks if look.ink in GHOST_INKS and look.name[-1].isdigit()]
    pairs = [
        look._replace(mixed_with=other.ink, share=0.5)
        for look, other in combinations(ghosts, 2)
        if look.name[-1] == other.name[-1]  # All are mirrored at once.
    ]
    return looks + halves + moving + pairs
