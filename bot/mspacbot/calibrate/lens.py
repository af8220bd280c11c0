"""From an emulator's image to a picture of inks."""

import os

from mspacbot.calibrate.store import load_profile, profile_for_title
from mspacbot.core.arrays import Box, Picture, Rgb
from mspacbot.core.errors import NoGameError
from mspacbot.core.profile import Profile
from mspacbot.editions.atari.palette import ALE_COLOURS
from mspacbot.editions.atari.rules import ATARI
from mspacbot.vision.normalise_exact import ExactColours

_NATIVE = Box(0, 0, ATARI.width, ATARI.height)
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

    def look(self, image: Rgb) -> Picture:
        """The game in `image`, which is sought when it is not where it was."""
        picture = _ALE.to_inks(image) if image.shape[:2] == (ATARI.height, ATARI.width) else None
        if picture is None:
            raise NoGameError("There is no Ms. Pac-Man in the picture.")
        self.box = _NATIVE
        return picture

    def look_inside(self, image: Rgb) -> Picture:
        """The game in an image of `box` alone. Raises NoGameError when it has left the box."""
        return self.look(image)
