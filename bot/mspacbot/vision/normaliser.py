"""What an edition provides so that a `Lens` can find it and read it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from mspacbot.core.arrays import Box, Floats, Ints, Picture, Plain, Rgb
from mspacbot.core.edition import Edition
from mspacbot.core.profile import Profile
from mspacbot.vision.refusal import Outline
from mspacbot.vision.view import UPRIGHT, View


class Normaliser(ABC):
    """Each edition has one, in `vision/NAME/normaliser.py`. It remembers its last find.

    The images that it is given are the flat ones that its `view` makes.
    """

    edition: ClassVar[Edition]
    box: Box
    """The image's pixels that show the game."""
    place: Floats
    """Where the picture lies in the image, as `place.py` defines it."""
    middle: ClassVar[tuple[int, int]] = (0, 0)
    """The offset from a sprite's place to its true middle, in the picture's pixels."""
    finds_any_turn: ClassVar[bool] = False
    """Whether `find` finds a game that is on its side or upside down."""
    straightness = 1.0
    """The share of the last find's walls or pills that lay just where they should."""
    is_beyond_doubt = True
    """Whether the last find is too good for any other view to be worth a try."""
    is_surely_upright = True
    """Whether the last find is surely neither turned nor mirrored, as when its score was read."""
    has_true_colours = True
    """Whether the view's colours have been judged for this maze. The lens sets it."""
    can_tell_colours = False
    """Whether the last picture shows enough for `true_colours` to judge them."""

    def __init__(self, profile: Profile, templates: Mapping[str, Rgb], view: View) -> None:
        """A profile of another edition is ignored."""
        self.view = view
        is_ours = profile.edition == self.edition.name
        self.profile, self.templates = (profile, templates) if is_ours else (Profile(version=1), {})

    @property
    @abstractmethod
    def outline(self) -> Outline:
        """Where the maze and the panel lie in the last find's picture."""

    def to_image(self, places: ArrayLike) -> Floats:
        """Sprites' places, in the pixels of the screen on which the game was last found."""
        return self.view.to_image(self.place[:2] + self.place[2:] * np.add(places, self.middle))

    def art(self) -> Plain | None:
        """The profile's sprites, in the form that the tracker needs."""
        return None

    def take_native(self, image: Rgb) -> Picture | None:
        """The picture of an image that has just the edition's size, if it needs no search."""
        return None

    @abstractmethod
    def find(self, image: Rgb) -> Picture | None:
        """Seek the game. `None` if this edition is absent; RefusalError if it cannot be read."""

    @abstractmethod
    def read(self, inside: Rgb) -> Picture | None:
        """Read an image of `box` alone. `None` if the game is no longer to be seen there."""

    def upright_turn(self, image: Rgb) -> Ints:
        """The one of `TURNS` that would stand upright the game that was just found in `image`."""
        return UPRIGHT

    def true_colours(self, inside: Rgb, picture: Picture) -> Floats | None:
        """The `colours` that the view should have. `inside` is `picture`'s uncorrected image."""
        return self.view.colours

    def shows_title(self, image: Rgb) -> bool:
        """Whether an image in which no game was found is the game's title screen."""
        return False

    def is_interval(self, inside: Rgb) -> bool:
        """Whether an image with no maze may be the game's own menu or intermission."""
        return False
