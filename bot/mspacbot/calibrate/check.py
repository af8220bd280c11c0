"""Compare a profile with what an emulator shows now."""

from collections.abc import Mapping
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from mspacbot.calibrate.calibration import Finding
from mspacbot.core.arrays import Rgb
from mspacbot.core.profile import Profile
from mspacbot.vision.place import place_of
from mspacbot.vision.refusal import Guess
from mspacbot.vision.view import View

_PIXELS_OFF = 0.75
"""The maze's outline may be so many of the game's pixels from where the profile has it."""
_LEVELS_OFF = 16
_TEMPLATE_OFF = 28
"""The root mean square, in levels of 255, by which a sprite may differ from its template."""


class Misfits(NamedTuple):
    expected: Guess | None
    """Where the profile has the game, if that is not where it is."""
    inks: tuple[IntEnum, ...]
    sentences: tuple[str, ...]


def find_misfits(profile: Profile, templates: Mapping[str, Rgb], finding: Finding) -> Misfits:
    calibrator, sentences, inks = finding.calibrator, [], []
    if profile.edition != (name := calibrator.edition.name):
        other = f"The profile is for the {profile.edition} edition; this is {name}."
        return Misfits(None, (), (other,))
    guess, expected = finding.guess, _misplaced(profile, finding.guess)
    if expected is not None:
        before, now = _describe(expected), _describe(guess)
        sentences.append(f"The profile has the maze at {before}; it is at {now}.")
    for ink, colour in calibrator.colours.items():
        text = profile.colours.get(ink.name.lower())
        if text and np.abs(np.subtract(list(bytes.fromhex(text[1:])), colour)).max() > _LEVELS_OFF:
            inks.append(ink)
            sentences.append(
                f"The profile has {ink.name.lower()} as {text}; it is #{bytes(colour).hex()}."
            )
    changed = {
        name: ink
        for name, (ink, sprite) in calibrator.seen_templates().items()
        if name in templates and _differ(templates[name], sprite)
    }
    if changed:
        inks += changed.values()
        sentences.append(f"These sprites no longer match their templates: {', '.join(changed)}.")
    return Misfits(expected, tuple(inks), tuple(sentences))


def _differ(template: Rgb, sprite: Rgb) -> bool:
    if template.shape != sprite.shape:
        return True
    return bool(np.sqrt(np.mean((template.astype(float) - sprite) ** 2)) > _TEMPLATE_OFF)


def _misplaced(profile: Profile, guess: Guess) -> Guess | None:
    if profile.placement is None:
        return None
    size = guess.view.source
    view = View.from_settings(profile.view) if profile.view else View(size, size)
    expected = Guess(guess.outline, place_of(profile.placement), view)
    change = (expected.rim() - guess.rim()) @ guess.view.turn.T
    return expected if np.abs(change / guess.place[2:]).max() > _PIXELS_OFF else None


def _describe(guess: Guess) -> str:
    start, end = np.rint([guess.rim().min(axis=0), guess.rim().max(axis=0)]).astype(int)
    view = "" if guess.view.is_plain else f", {guess.describe_view()}"
    return f"{start[0]},{start[1]}, {end[0] - start[0]}×{end[1] - start[1]}{view}"
