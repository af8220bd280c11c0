"""From an emulator's image to a picture, of whichever edition it shows."""

import os

import numpy as np

from mspacbot.core.arrays import Box, Picture, Plain, Rgb
from mspacbot.core.edition import Edition
from mspacbot.core.errors import NoGameError
from mspacbot.core.frame import Frame
from mspacbot.core.profile import Profile
from mspacbot.editions.registry import EDITIONS
from mspacbot.vision.normaliser import Normaliser
from mspacbot.vision.place import crop
from mspacbot.vision.profiles import load_profile, load_templates
from mspacbot.vision.readers import vision_of
from mspacbot.vision.refusal import NO_MAZE_YET, no_game


class Lens:
    """Once the arcade game has been found, its menus and intermissions give black pictures."""

    def __init__(self, profile: str | os.PathLike[str] | Profile | None = None) -> None:
        if profile is None or isinstance(profile, Profile):
            self.profile, self._templates = profile or Profile(version=1), {}
        else:
            self.profile, self._templates = load_profile(profile), load_templates(profile)
        self.normaliser: Normaliser | None = None
        """Of the edition last found."""
        self._made: dict[Edition, Normaliser] = {}
        self._image_size: tuple[int, ...] = ()

    @property
    def edition(self) -> Edition:
        """Ask only once a game has been found."""
        assert self.normaliser is not None
        return self.normaliser.edition

    @property
    def box(self) -> Box | None:
        """Where the game lay in the last image given to `look`."""
        return None if self.normaliser is None else self.normaliser.box

    @property
    def art(self) -> Plain | None:
        """For the pipeline that reads these pictures."""
        return (
            self._normaliser_of(EDITIONS[self.profile.edition]).art() if self.profile.art else None
        )

    def look(self, image: Rgb) -> Picture:
        """The game in `image`, which is sought when it is not where it was."""
        for edition in EDITIONS.values():
            if image.shape[:2] == (edition.height, edition.width):
                normaliser = self._normaliser_of(edition)
                if (picture := normaliser.take_native(image)) is not None:
                    self.normaliser, self._image_size = normaliser, ()
                    return picture
        return self.follow(image)

    def frame(self, image: Rgb, time: float) -> Frame:
        return Frame(self.look(image), time, self.edition)

    def follow(self, image: Rgb) -> Picture:
        """As `look`, but even a frame of ale-py's has to show this game."""
        normaliser = self.normaliser
        if normaliser is None or image.shape != self._image_size:
            return self._find(image)
        inside = crop(image, normaliser.box)
        if (picture := normaliser.read(inside)) is not None:
            return picture
        if not normaliser.is_interval(inside):
            return self._find(image)
        picture = normaliser.find(image)  # It may have moved, and left a dark patch.
        return _black(normaliser.edition) if picture is None else picture

    def look_inside(self, image: Rgb) -> Picture:
        """The game in an image of `box` alone. Raises NoGameError when it has left the box."""
        normaliser = self.normaliser
        if normaliser and image.shape[:2] == (normaliser.box.height, normaliser.box.width):
            if (picture := normaliser.read(image)) is not None:
                return picture
            if normaliser.is_interval(image):
                return _black(normaliser.edition)
        raise NoGameError("The game is no longer where it was.")

    def _find(self, image: Rgb) -> Picture:
        """Seek the game afresh. If there is none, the last find is kept for its return."""
        expected = self._expected_edition()
        for edition in EDITIONS.values() if image.size else ():
            normaliser = self._normaliser_of(edition)
            if (picture := normaliser.find(image)) is not None:
                self.normaliser, self._image_size = normaliser, image.shape
                return picture
            if edition is expected and normaliser.is_interval(image):
                raise NoGameError(normaliser.refusal(image) or NO_MAZE_YET)
        refusals = (each.refusal(image) for each in self._made.values() if image.size)
        refusal = next(filter(None, refusals), None)
        raise NoGameError(refusal) if refusal else no_game(image)

    def _expected_edition(self) -> Edition | None:
        if self.normaliser:
            return self.edition
        is_named = "edition" in self.profile.model_fields_set
        return EDITIONS[self.profile.edition] if is_named else None

    def _normaliser_of(self, edition: Edition) -> Normaliser:
        if edition not in self._made:
            self._made[edition] = vision_of(edition).normaliser(self.profile, self._templates)
        return self._made[edition]


def _black(edition: Edition) -> Picture:
    """A dark image may be anything at all, so nothing of it is passed on."""
    return np.zeros((edition.height, edition.width), dtype=np.uint8)
