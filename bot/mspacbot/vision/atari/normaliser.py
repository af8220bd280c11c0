"""Finding and reading the Atari 2600 edition."""

from functools import cached_property

import numpy as np

from mspacbot.core.arrays import Box, Picture, Rgb
from mspacbot.core.errors import NoGameError
from mspacbot.editions.atari.edition import ATARI
from mspacbot.editions.atari.palette import ALE_COLOURS
from mspacbot.vision.atari.find.patterns import DRAWN, MAZE, WHOLE
from mspacbot.vision.atari.find.search import SURE, Fit, find_games, fit_near
from mspacbot.vision.atari.read.normalise.converter import Converter
from mspacbot.vision.atari.read.normalise.exact import ExactColours
from mspacbot.vision.atari.read.normalise.looks import Art
from mspacbot.vision.atari.read.normalise.palette import Palette, reference_palettes
from mspacbot.vision.atari.read.normalise.templates import art_of
from mspacbot.vision.normaliser import Normaliser
from mspacbot.vision.place import box_at, crop, within
from mspacbot.vision.refusal import COVERED, Outline

OUTLINE = Outline(WHOLE, DRAWN, MAZE)
_NEEDED = Box(3, MAZE.top, MAZE.width - 6, MAZE.height)
"""The side walls are four pixels thick, and a little of them is enough."""
_NATIVE_PLACE = np.array([0.0, 0.0, 1.0, 1.0])
_ALE = ExactColours({colour: ink for ink, colour in ALE_COLOURS.items()})


class AtariNormaliser(Normaliser):
    edition = ATARI
    converter: Converter | None = None
    """`None` for ale-py's own frames."""

    def take_native(self, image: Rgb) -> Picture | None:
        """At once, if it has just the size and the colours of ale-py's, whatever it shows."""
        is_like_ale = image.shape[:2] == (ATARI.height, ATARI.width) and not self._art
        is_like_ale &= not (self.converter and self.converter.palette.pooling)
        picture = _ALE.to_inks(image) if is_like_ale else None
        if picture is not None:
            self.box, self.place, self.converter = WHOLE, _NATIVE_PLACE, None
        return picture

    def read(self, inside: Rgb) -> Picture | None:
        return self.converter.read(inside) if self.converter else _ALE.to_inks(inside)

    def find(self, image: Rgb) -> Picture | None:
        as_before = self._fit_as_in_profile(image)
        fits = [as_before] if as_before else find_games(image)
        if not fits:
            return None
        fit = _the_one_game(image, fits)
        blur = self.profile.blur if as_before else None
        box = within(box_at(fit.place, WHOLE), image)
        inside = crop(image, box)
        fit_inside = fit._replace(place=fit.place - (box.left, box.top, 0, 0))
        converter = Converter(inside, fit_inside, self._palette, self._art, blur)
        # Even where colours are exact: so nothing is left to load or compile in mid-game.
        picture = None if converter.redraw(inside) is None else converter.read(inside)
        if picture is None and fit.pattern.maze is None:
            return None
        if picture is None:
            raise NoGameError(COVERED)
        self.box, self.place, self.converter = box, fit.place, converter
        return picture

    def _fit_as_in_profile(self, image: Rgb) -> Fit | None:
        fit = self.profile.placement and fit_near(image, self.profile.placement)
        return fit if fit and fit.agreement >= SURE else None

    @cached_property
    def _art(self) -> Art:
        return art_of(self.templates, self.profile.blur)

    @cached_property
    def _palette(self) -> Palette:
        return Palette(reference_palettes(self.profile))


def _the_one_game(image: Rgb, fits: list[Fit]) -> Fit:
    """The fit to play by. Raises NoGameError rather than give a doubtful one."""
    fit = fits[0]
    is_title = fit.pattern.maze is None
    if is_title or fit.agreement >= SURE:
        OUTLINE.require_one([each.place for each in fits], image)
    OUTLINE.require_size(fit.place)
    if not is_title:
        OUTLINE._replace(drawn=_NEEDED).require_whole(fit.place, image)
        if fit.agreement < SURE:
            raise NoGameError(COVERED)
        OUTLINE.require_colour(fit.place, image)
    return fit
