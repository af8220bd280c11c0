"""The palettes of the emulators that are known, from their profiles."""

import math
from functools import cache

import numpy as np

from mspacbot.core.profile import Profile
from mspacbot.editions.atari.palette import Ink
from mspacbot.vision.atari.read.normalise.palette import Colours, Palette, Reference
from mspacbot.vision.profiles import FILE_NAME, load_profile, seen_colours, shipped_folder


def profile_for_colours(colours: Colours) -> Profile | None:
    """The shipped profile of the emulator that draws in just these colours."""
    for profile in _atari_profiles():
        if all(math.dist(colours[ink], own) < 10 for ink, own in colours_of(profile).items()):
            return profile
    return None


@cache
def _atari_profiles() -> tuple[Profile, ...]:
    profiles = map(load_profile, sorted(shipped_folder().glob(f"*/{FILE_NAME}")))
    return tuple(profile for profile in profiles if profile.edition == "atari" and profile.colours)


def reference_palettes(profile: Profile) -> list[Reference]:
    """Whole palettes to start from: the profile's own, with its gaps filled, then those shipped."""
    shipped = [Reference(colours_of(each), each.blends_frames) for each in _atari_profiles()]
    if "blends_frames" in profile.model_fields_set:
        shipped = [each._replace(blends_frames=profile.blends_frames) for each in shipped]
    own = colours_of(profile)
    if not own:
        return shipped
    inferred = Palette(shipped)
    for ink, colour in own.items():
        inferred.fix(ink, np.array(colour))
    return [inferred.nearest._replace(colours={**inferred.colours, **own}), *shipped]


def colours_of(profile: Profile) -> Colours:
    return seen_colours(profile, Ink)
