"""Compare a profile with what an emulator shows now."""

from collections.abc import Mapping
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from mspacbot.calibrate.calibration import Finding
from mspacbot.core.arrays import Box, Floats, Rgb
from mspacbot.core.profile import Profile
from mspacbot.vision.place import box_at, place_of

_PIXELS_OFF = 0.75
"""Of the game's pixels, at the maze's corners."""
_LEVELS_OFF = 16
_TEMPLATE_OFF = 28
"""The root mean square, in levels of 255, by which a sprite may differ from its template."""


class Misfits(NamedTuple):
    expected: Floats | None
    """The place at which the profile has the game, if that is not where it is."""
    inks: tuple[IntEnum, ...]
    sentences: tuple[str, ...]


def find_misfits(profile: Profile, templates: Mapping[str, Rgb], finding: Finding) -> Misfits:
    calibrator, sentences, inks = finding.calibrator, [], []
    if profile.edition != (name := calibrator.edition.name):
        other = f"The profile is for the {profile.edition} edition; this is {name}."
        return Misfits(None, (), (other,))
    maze = finding.outline.maze
    expected = _misplaced(profile, finding.place, maze)
    if expected is not None:
        before, now = _describe(expected, maze), _describe(finding.place, maze)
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


def _misplaced(profile: Profile, place: Floats, maze: Box) -> Floats | None:
    if profile.placement is None:
        return None
    expected = place_of(profile.placement)
    change = expected - place
    corners = np.array([change[:2], change[:2] + change[2:] * (maze.width, maze.height)])
    return expected if np.abs(corners / place[2:]).max() > _PIXELS_OFF else None


def _describe(place: Floats, maze: Box) -> str:
    left, top, width, height = box_at(place, maze)
    return f"{left},{top}, {width}×{height}"
