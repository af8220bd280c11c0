"""Compare a profile with what an emulator shows now, and draw that for a person to judge."""

from collections.abc import Mapping
from enum import IntEnum
from typing import NamedTuple

import cv2
import numpy as np

from mspacbot.calibrate.calibration import Finding
from mspacbot.core.arrays import Rgb
from mspacbot.core.profile import Profile
from mspacbot.vision.place import place_of, straightened
from mspacbot.vision.refusal import FOUND, WRONG, Guess
from mspacbot.vision.view import View

_PIXELS_OFF = 0.75
"""The maze's outline may be so many of the game's pixels from where the profile has it."""
_LEVELS_OFF = 16
"""A colour may differ from the profile's by so many levels of 255 in each channel."""
_SAME_LEVELS = 8
"""Pixels this near to a wrong colour are marked with it."""
_TEMPLATE_OFF = 28
"""The root mean square, in levels of 255, by which a sprite may differ from its template."""


class Misfits(NamedTuple):
    expected: Guess | None
    """Where the profile has the game, if that is not where it is."""
    indices: tuple[IntEnum, ...]
    sentences: tuple[str, ...]


def find_misfits(profile: Profile, templates: Mapping[str, Rgb], finding: Finding) -> Misfits:
    calibrator, sentences, indices = finding.calibrator, [], []
    if profile.edition != (name := calibrator.edition.name):
        other = f"The profile is for the {profile.edition} edition; this is {name}."
        return Misfits(None, (), (other,))
    guess, expected = finding.guess, _misplaced(profile, finding.guess)
    if expected is not None:
        before, now = _describe(expected), _describe(guess)
        sentences.append(f"The profile has the maze at {before}; it is at {now}.")
    for index, colour in calibrator.colours.items():
        text = profile.colours.get(index.name.lower())
        if text and np.abs(np.subtract(list(bytes.fromhex(text[1:])), colour)).max() > _LEVELS_OFF:
            indices.append(index)
            sentences.append(
                f"The profile has {index.name.lower()} as {text}; it is #{bytes(colour).hex()}."
            )
    changed = {
        name: index
        for name, (index, sprite) in calibrator.seen_templates().items()
        if name in templates and _differ(templates[name], sprite)
    }
    if changed:
        indices += changed.values()
        sentences.append(f"These sprites no longer match their templates: {', '.join(changed)}.")
    return Misfits(expected, tuple(indices), tuple(sentences))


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


def preview(finding: Finding, reading: Rgb) -> Rgb:
    """The captured maze as the lens sees it, with what is unexplained in red, beside `reading`."""
    (whole, *_), place, view, _ = finding.guess
    unexplained = finding.examination.unexplained
    height, width, _ = reading.shape
    captured = straightened(view.flatten(_maze_alone(finding)), place, whole, width // whole.width)
    missed = np.zeros((whole.height, whole.width), dtype=np.uint8)
    missed[: len(unexplained)] = unexplained
    missed_large = cv2.resize(missed, (width, height), interpolation=cv2.INTER_NEAREST)
    captured[missed_large > 0] = WRONG
    return np.hstack([captured, reading]).astype(np.uint8)


def misfit_picture(finding: Finding, misfits: Misfits) -> Rgb:
    """The maze alone, outlined in green; in red, the profile's outline and wrong colours."""
    image, guess = _maze_alone(finding), finding.guess
    places = guess.view.to_flat(np.indices(image.shape[1::-1]).T + 0.5)
    pixels = ((places - guess.place[:2]) / guess.place[2:] - 0.5).astype(np.float32)
    is_wrong = np.isin(finding.examination.picture, misfits.indices).astype(np.uint8)
    wrong = cv2.remap(is_wrong, pixels[..., 0], pixels[..., 1], cv2.INTER_NEAREST) > 0
    for index, colour in finding.calibrator.colours.items():  # The picture may be recoloured.
        if index in misfits.indices:
            wrong |= cv2.inRange(image, *np.add.outer((-_SAME_LEVELS, _SAME_LEVELS), colour)) > 0
    stripes = np.add.outer(np.arange(image.shape[0]), np.arange(image.shape[1])) % 8 < 3
    image[wrong & stripes] = WRONG
    for each, colour in (guess, FOUND), (misfits.expected, WRONG):
        if each is not None:
            cv2.polylines(image, [np.rint(each.rim()).astype(np.int32)], True, colour, 2)
    return image


def _maze_alone(finding: Finding) -> Rgb:
    """Black out all but the maze, since another window or a page's text may lie beside it."""
    is_maze = np.zeros(finding.image.shape[:2], dtype=np.uint8)
    cv2.fillPoly(is_maze, [np.rint(finding.guess.rim() - 0.5).astype(np.int32)], (1,))
    return finding.image * is_maze[..., None]
