"""From an emulator's image to a picture, of whichever edition it shows."""

import os
from functools import cached_property
from pkgutil import resolve_name

import numpy as np

from mspacbot.calibrate.atari.optics import AtariOptics
from mspacbot.calibrate.optics import Optics
from mspacbot.calibrate.refusal import NO_MAZE_YET, no_game
from mspacbot.calibrate.store import load_profile
from mspacbot.core.arrays import Box, Picture, Rgb
from mspacbot.core.edition import Edition
from mspacbot.core.errors import NoGameError
from mspacbot.core.profile import Profile
from mspacbot.vision.place import crop

_OPTICS = {
    "arcade": "mspacbot.calibrate.arcade.optics:ArcadeOptics",
    "atari": "mspacbot.calibrate.atari.optics:AtariOptics",
}
"""The quickest search first. Each is imported only when it is needed."""


class Lens:
    """Once the arcade game has been found, its menus and intermissions give black pictures."""

    def __init__(self, profile: str | os.PathLike[str] | Profile | None = None) -> None:
        if profile is None:
            profile = Profile(version=1)
        self.profile = profile if isinstance(profile, Profile) else load_profile(profile)
        self.optics: Optics | None = None
        """Of the edition last found."""
        self._made: dict[str, Optics] = {}
        self._image_size: tuple[int, ...] = ()

    @property
    def edition(self) -> Edition | None:
        return None if self.optics is None else self.optics.edition

    @property
    def box(self) -> Box | None:
        """Where the game lay in the last image given to `look`."""
        return None if self.optics is None else self.optics.box

    def look(self, image: Rgb) -> Picture:
        """The game in `image`, which is sought when it is not where it was."""
        picture = self._atari.take_ale_frame(image)
        if picture is None:
            return self.follow(image)
        self.optics, self._image_size = self._atari, ()
        return picture

    def follow(self, image: Rgb) -> Picture:
        """As `look`, but even a frame of ale-py's has to show this game."""
        optics = self.optics
        if optics is None or image.shape != self._image_size:
            return self._find(image)
        inside = crop(image, optics.box)
        if (picture := optics.read(inside)) is not None:
            return picture
        if not optics.is_interval(inside):
            return self._find(image)
        picture = optics.find(image)  # It may have moved, and left a dark patch.
        return _black(optics.edition) if picture is None else picture

    def look_inside(self, image: Rgb) -> Picture:
        """The game in an image of `box` alone. Raises NoGameError when it has left the box."""
        optics = self.optics
        if optics and image.shape[:2] == (optics.box.height, optics.box.width):
            if (picture := optics.read(image)) is not None:
                return picture
            if optics.is_interval(image):
                return _black(optics.edition)
        raise NoGameError("The game is no longer where it was.")

    def _find(self, image: Rgb) -> Picture:
        """Seek the game afresh. If there is none, the last find is kept for its return."""
        expected = self._expected_edition()
        names = sorted(_OPTICS, key=lambda name: name != expected) if image.size else []
        for name in names:
            optics = self._optics_of(name)
            if (picture := optics.find(image)) is not None:
                self.optics, self._image_size = optics, image.shape
                return picture
            if name == expected and optics.is_interval(image):
                raise NoGameError(NO_MAZE_YET)
        raise no_game(image)

    def _expected_edition(self) -> str | None:
        if self.optics:
            return self.optics.edition.name
        return self.profile.edition if "edition" in self.profile.model_fields_set else None

    def _optics_of(self, name: str) -> Optics:
        if name not in self._made:
            self._made[name] = resolve_name(_OPTICS[name])(self.profile)
        return self._made[name]

    @cached_property
    def _atari(self) -> AtariOptics:
        optics = self._optics_of("atari")
        assert isinstance(optics, AtariOptics)
        return optics


def _black(edition: Edition) -> Picture:
    """A dark image may be anything at all, so nothing of it is passed on."""
    return np.zeros((edition.height, edition.width), dtype=np.uint8)
