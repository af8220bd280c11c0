"""From an emulator's image to a picture of inks."""

import os
from functools import cached_property

import numpy as np

from mspacbot.calibrate.refusal import COVERED, no_game, the_one_game
from mspacbot.calibrate.store import load_profile, profile_for_title, reference_palettes
from mspacbot.core.arrays import Box, Picture, Rgb
from mspacbot.core.errors import NoGameError
from mspacbot.core.profile import Profile
from mspacbot.editions.atari.palette import ALE_COLOURS
from mspacbot.editions.atari.rules import ATARI
from mspacbot.vision.atari.locate.patterns import BANNER, WHOLE, area
from mspacbot.vision.atari.locate.search import SURE, Fit, find_games, fit_near
from mspacbot.vision.atari.normalise.exact import ExactColours
from mspacbot.vision.atari.normalise.normaliser import Normaliser
from mspacbot.vision.atari.normalise.palette import Palette

_ALE = ExactColours({colour: ink for ink, colour in ALE_COLOURS.items()})


class Lens:
    """With no profile, the window's `title` chooses the keys."""

    def __init__(
        self, profile: str | os.PathLike[str] | Profile | None = None, title: str = ""
    ) -> None:
        if profile is None:
            profile = profile_for_title(title) or Profile(version=1)
        self.profile = profile if isinstance(profile, Profile) else load_profile(profile)
        self.box: Box | None = None
        """Where the game lay in the last image given to `look`."""
        self.fit: Fit | None = None
        self.normaliser: Normaliser | None = None
        self._image_size: tuple[int, ...] = ()

    def look(self, image: Rgb) -> Picture:
        """The game in `image`, which is sought when it is not where it was."""
        if image.shape[:2] == (ATARI.height, ATARI.width):
            picture = _ALE.to_inks(image)
            if picture is not None:
                self.box, self.fit, self.normaliser = WHOLE, None, None
                return picture
        return self.follow(image)

    def follow(self, image: Rgb) -> Picture:
        """As `look`, but even a frame of ale-py's has to show this game."""
        if self.normaliser and self.box and image.shape == self._image_size:
            picture = self.normaliser.read(crop(image, self.box))
            if picture is not None:
                return picture
        return self._find(image)

    def look_inside(self, image: Rgb) -> Picture:
        """The game in an image of `box` alone. Raises NoGameError when it has left the box."""
        picture = None
        if self.box and image.shape[:2] == (self.box.height, self.box.width):
            picture = self.normaliser.read(image) if self.normaliser else _ALE.to_inks(image)
        if picture is None:
            raise NoGameError("The game is no longer where it was.")
        return picture

    def _find(self, image: Rgb) -> Picture:
        """Seek the game afresh. If there is none, the last fit is kept for its return."""
        if not image.size:
            raise no_game(image)
        as_before = self._fit_as_in_profile(image)
        fit = the_one_game(image, [as_before] if as_before else find_games(image))
        blur = self.profile.blur if as_before else None
        box = _within(fit.box(WHOLE), image)
        inside = crop(image, box)
        fit_inside = fit._replace(place=fit.place - (box.left, box.top, 0, 0))
        normaliser = Normaliser(inside, fit_inside, self._palette, blur)
        # Even where colours are exact: so nothing is left to load or compile in mid-game.
        picture = None if normaliser.redraw(inside) is None else normaliser.read(inside)
        if picture is None:
            raise no_game(image) if fit.pattern.maze is None else NoGameError(COVERED)
        if normaliser.scene and normaliser.scene.unexplained()[area(BANNER)].mean() > 0.25:
            raise NoGameError(COVERED)
        self.box, self.fit, self.normaliser, self._image_size = box, fit, normaliser, image.shape
        return picture

    def _fit_as_in_profile(self, image: Rgb) -> Fit | None:
        fit = self.profile.placement and fit_near(image, self.profile.placement)
        return fit if fit and fit.agreement >= SURE else None

    @cached_property
    def _palette(self) -> Palette:
        return Palette(reference_palettes(self.profile))


def _within(box: Box, image: Rgb) -> Box:
    corners = np.clip([box[:2], np.add(box[:2], box[2:])], 0, image.shape[1::-1])
    return Box(*corners[0].tolist(), *(corners[1] - corners[0]).tolist())


def crop(image: Rgb, box: Box) -> Rgb:
    return image[box.top : box.top + box.height, box.left : box.left + box.width]
