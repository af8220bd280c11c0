"""Compare a profile with what an emulator shows now."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from mspacbot.calibrate.store import colours_of
from mspacbot.calibrate.survey import Finding
from mspacbot.core.arrays import Rgb
from mspacbot.core.profile import Profile
from mspacbot.editions.atari.palette import Ink
from mspacbot.vision.atari.locate.patterns import MAZE
from mspacbot.vision.atari.locate.search import Fit
from mspacbot.vision.atari.normalise.looks import actor_looks

_PIXELS_OFF = 0.75
"""Of the game's pixels, at the maze's corners."""
_LEVELS_OFF = 16
_TEMPLATE_OFF = 28
"""The root mean square, in levels of 255, by which a sprite may differ from its template."""


class Misfits(NamedTuple):
    expected: Fit | None
    """Where the profile has the game, if that is not where it is."""
    inks: tuple[Ink, ...]
    sentences: tuple[str, ...]


def find_misfits(profile: Profile, templates: Mapping[str, Rgb], finding: Finding) -> Misfits:
    sentences = []
    expected = _misplaced(profile, finding.fit)
    if expected:
        sentences.append(
            f"The profile has the maze at {_describe(expected)}; it is at {_describe(finding.fit)}."
        )
    inks, now = [], finding.palette.colours
    for ink, colour in colours_of(profile).items():
        if (
            ink in finding.palette.seen
            and np.abs(np.subtract(colour, now[ink])).max() > _LEVELS_OFF
        ):
            inks.append(ink)
            sentences.append(
                f"The profile has {ink.name.lower()} as #{bytes(colour).hex()}; "
                f"it is #{bytes(now[ink]).hex()}."
            )
    if changed := _changed_sprites(templates, finding.templates.seen):
        inks += changed.values()
        sentences.append(f"These sprites no longer match their templates: {', '.join(changed)}.")
    return Misfits(expected, tuple(inks), tuple(sentences))


def _changed_sprites(before: Mapping[str, Rgb], now: Mapping[str, Rgb]) -> dict[str, Ink]:
    return {
        look.name: look.ink
        for look in actor_looks()
        if look.name in before and look.name in now and _differ(before[look.name], now[look.name])
    }


def _differ(template: Rgb, sprite: Rgb) -> bool:
    if template.shape != sprite.shape:
        return True
    return bool(np.sqrt(np.mean((template.astype(float) - sprite) ** 2)) > _TEMPLATE_OFF)


def _misplaced(profile: Profile, fit: Fit) -> Fit | None:
    if profile.placement is None:
        return None
    expected = fit._replace(place=np.array(list(profile.placement.model_dump().values())))
    change = expected.place - fit.place
    corners = np.array([change[:2], change[:2] + change[2:] * (MAZE.width, MAZE.height)])
    return expected if np.abs(corners / fit.place[2:]).max() > _PIXELS_OFF else None


def _describe(fit: Fit) -> str:
    left, top, width, height = fit.box(MAZE)
    return f"{left},{top}, {width}×{height}"
