"""What an edition provides so that a `Lens` can find it and read it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from mspacbot.core.arrays import Box, Floats, Picture, Plain, Rgb
from mspacbot.core.edition import Edition
from mspacbot.core.profile import Profile


class Normaliser(ABC):
    """Each edition has one, in `vision/NAME/normaliser.py`. It remembers its last find."""

    edition: ClassVar[Edition]
    box: Box
    """The image's pixels that show the game."""
    place: Floats
    middle: ClassVar[tuple[int, int]] = (0, 0)
    """From a sprite's place to its true middle, in the picture's pixels."""

    def __init__(self, profile: Profile, templates: Mapping[str, Rgb]) -> None:
        """Another edition's profile says nothing of this one."""
        is_ours = profile.edition == self.edition.name
        self.profile, self.templates = (profile, templates) if is_ours else (Profile(version=1), {})

    def to_image(self, x: float, y: float) -> Floats:
        """A place in the picture, in the pixels of the image in which the game was last found."""
        return np.asarray(self.place[:2] + self.place[2:] * np.add((x, y), self.middle))

    def art(self) -> Plain | None:
        """What the tracker must know of the profile."""
        return None

    def take_native(self, image: Rgb) -> Picture | None:
        """From an image of just the edition's size, if it needs no search, whatever it shows."""
        return None

    @abstractmethod
    def find(self, image: Rgb) -> Picture | None:
        """`None` if this edition is not there. Raises NoGameError if it is, but cannot be read."""

    @abstractmethod
    def read(self, inside: Rgb) -> Picture | None:
        """From an image of `box` alone. `None` if the game is no longer to be seen there."""

    def refusal(self, image: Rgb) -> str | None:
        """What to say of an image in which no game was found, if it is known for something else."""
        return None

    def is_interval(self, inside: Rgb) -> bool:
        """Whether an image with no maze may be the game's own menu or intermission."""
        return False
