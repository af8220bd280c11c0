"""Finding and reading the Atari 2600 edition."""

from functools import cached_property

import numpy as np

from mspacbot.core.arrays import Box, Ints, Picture, Rgb
from mspacbot.core.profile import Blur
from mspacbot.editions.atari.edition import ATARI
from mspacbot.editions.atari.palette import Colour
from mspacbot.vision.atari.find.fit import agreement
from mspacbot.vision.atari.find.patterns import DRAWN, MAZE, WHOLE
from mspacbot.vision.atari.find.search import SURE, Fit, find_games, fit_near
from mspacbot.vision.atari.normalise.converter import Converter
from mspacbot.vision.atari.normalise.exact import ExactColours
from mspacbot.vision.atari.normalise.palette import Palette, reference_palettes
from mspacbot.vision.atari.normalise.templates import Art, art_of
from mspacbot.vision.atari.read.panel import read_panel
from mspacbot.vision.normaliser import Normaliser
from mspacbot.vision.place import box_at, crop, within
from mspacbot.vision.refusal import COVERED, Guess, Outline, RefusalError
from mspacbot.vision.view import MIRROR, UPRIGHT, View

OUTLINE = Outline(WHOLE, DRAWN, MAZE)
_NEEDED = Box(3, MAZE.top, MAZE.width - 6, MAZE.height)
"""The part that must be in view. The side walls are 4 pixels thick, and 1 of them is enough."""
_PROBES, _STRAIGHT = 2000, 0.965
"""In a straight maze, the share `_STRAIGHT` of `_PROBES` pixels beside wall edges is right."""
_LIKELY = 0.85
"""A maze that is partly out of view needs this much agreement to be taken for the cartridge's."""
_NATIVE_PLACE = np.array([0.0, 0.0, 1.0, 1.0])
_ALE = ExactColours({index.ale_colour: index for index in Colour})


class AtariNormaliser(Normaliser):
    edition, outline = ATARI, OUTLINE
    converter: Converter | None = None
    """The converter for the last find, or `None` for ale-py's own frames."""
    _fit: Fit
    _has_read_a_score = False

    def take_native(self, image: Rgb) -> Picture | None:
        """Accept any image with exactly ale-py's size and colours, unless its score is flipped."""
        is_pooled = self.converter and self.converter.palette.pooling
        if self._art or is_pooled or (picture := _ALE.to_indices(image)) is None:
            return None
        if not self._has_read_a_score:  # Only the score shows that a frame is flipped.
            self._has_read_a_score = _has_score(picture)
            flips = picture[::-1], picture[:, ::-1], picture[::-1, ::-1]
            if not self._has_read_a_score and any(map(_has_score, flips)):
                return None
        self.box, self.place, self.converter = WHOLE, _NATIVE_PLACE, None
        return picture

    def read(self, inside: Rgb) -> Picture | None:
        return self.converter.read(inside) if self.converter else _ALE.to_indices(inside)

    def find(self, image: Rgb) -> Picture | None:
        as_before = self._fit_as_in_profile(image)
        fits = [as_before] if as_before else find_games(image)
        fits = [it for it in fits if it.agreement >= _LIKELY or not _cut_sides(it, self.view)]
        if not fits:
            return None
        fit = _the_one_game(image, fits, self.view)
        picture = self._settle(image, fit, self.profile.blur if as_before else None)
        if picture is None and fit.pattern.maze is not None:
            raise _covered(image, fit, self.view)
        return picture

    def upright_turn(self, image: Rgb) -> Ints:
        """The mazes are their own mirror images, so only the score shows a mirror."""
        fit, (left, top, scale_x, scale_y) = self._fit, self.place
        place = np.array([image.shape[1] - left - scale_x * ATARI.width, top, scale_x, scale_y])
        twin = AtariNormaliser(self.profile, self.templates, self.view)
        picture = twin._settle(np.ascontiguousarray(image[:, ::-1]), fit._replace(place=place))
        return MIRROR if picture is not None and _has_score(picture) else UPRIGHT

    def _settle(self, image: Rgb, fit: Fit, blur: Blur | None = None) -> Picture | None:
        """Read the game at this fit, and keep the fit if that succeeds."""
        box = within(box_at(fit.place, WHOLE), image)
        inside = crop(image, box)
        fit_inside = fit._replace(place=fit.place - (box.left, box.top, 0, 0))
        converter = Converter(inside, fit_inside, self._palette, self._art, blur)
        # It is redrawn even if its colours are exact, so that no kernel is compiled in mid-game.
        picture = None if converter.redraw(inside) is None else converter.read(inside)
        if picture is not None:
            self.box, self.place, self.converter, self._fit = box, fit.place, converter, fit
            is_title = fit.pattern.maze is None
            probes = fit.pattern.edge_points[:_PROBES]
            self.straightness = 0.0 if is_title else agreement(image, fit.place, probes)[0]
            self.is_beyond_doubt = is_title or self.straightness >= _STRAIGHT
            self.is_surely_upright = is_title or _has_score(picture)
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


def _has_score(picture: Picture) -> bool:
    return read_panel(picture).score is not None


def _the_one_game(image: Rgb, fits: list[Fit], view: View) -> Fit:
    """Choose the fit to play by. Raises RefusalError rather than return a doubtful one."""
    fit, (guess, *others) = fits[0], (Guess(OUTLINE, it.place, view, it.agreement) for it in fits)
    is_title = fit.pattern.maze is None
    if is_title or fit.agreement >= SURE:
        guess.require_alone(others)
    guess.require_size()
    if sides := _cut_sides(fit, view):
        raise guess.cut_off(
            "The game is partly off the screen or the picture, at the {}. "
            "Bring the whole maze into view.",
            sides,
        )
    if not is_title:
        if fit.agreement < SURE:
            raise _covered(image, fit, view)
        guess.require_colour(image)
    return fit


def _cut_sides(fit: Fit, view: View) -> list[str]:
    return Guess(OUTLINE, fit.place, view).sides_beyond(_NEEDED) if fit.pattern.maze else []


def _covered(image: Rgb, fit: Fit, view: View) -> RefusalError:
    wrong = agreement(image, fit.place, fit.pattern.inner_points)[1][:, :2] + 0.5
    return Guess(OUTLINE, fit.place, view, fit.agreement).refusal(COVERED, wrong)
