"""Learning a profile from the images of a file or a window."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import cv2
import numpy as np

from mspacbot.core.arrays import Box, Floats, Point, Rgb
from mspacbot.core.errors import InputError, NoGameError
from mspacbot.core.frame import Frame
from mspacbot.core.profile import Keys, Profile
from mspacbot.core.rules import MeasuredRules
from mspacbot.core.state import GameState
from mspacbot.devices.desktop.interface import overlap
from mspacbot.vision.calibrator import LEAST_CONFIDENCE, Calibrator, Examination
from mspacbot.vision.lens import Lens, is_worth_a_search
from mspacbot.vision.normaliser import Normaliser
from mspacbot.vision.place import crop, placement_of
from mspacbot.vision.readers import vision_of
from mspacbot.vision.refusal import COVERED, Guess, TitleError
from mspacbot.vision.view import View

MOST_IMAGES = 1800
"""So many images of the game are read: half a minute, in which the ghosts usually turn edible."""


class Marks(NamedTuple):
    """What the user has pointed out in an image."""

    region: Box | None = None
    corners: Floats | None = None
    """The maze's corners, clockwise from the top left."""
    her: Floats | None = None

    @property
    def box(self) -> Box | None:
        if self.corners is None:
            return self.region
        return Box(*cv2.boundingRect(self.corners.astype(np.float32)))

    def moved(self, right: int, down: int) -> "Marks":
        corners, her = (None if each is None else np.add(each, (right, down)) for each in self[1:])
        return Marks(self.region and self.region.moved(right, down), corners, her)


@dataclass(frozen=True, eq=False)
class Finding:
    """One image of a maze, what was made of it, and what was learnt from all the images."""

    image: Rgb
    guess: Guess
    """Its view is of the whole of `image`, whatever region of it was searched."""
    examination: Examination
    calibrator: Calibrator
    rules: MeasuredRules | None = None

    def to_profile(self, keys: Keys | None = None) -> Profile:
        """With no `keys`, it has the keys of the emulator that the picture suggests."""
        calibrator, view = self.calibrator, self.guess.view
        colours = {
            index.name.lower(): f"#{bytes(rgb).hex()}" for index, rgb in calibrator.colours.items()
        }
        return Profile.model_validate(
            {
                "version": 1,
                "edition": calibrator.edition.name,
                "confidence": round(self.examination.confidence, 3),
                "seen_templates": tuple(calibrator.seen_templates()),
                "keys": Keys(),
                "view": None if view.is_plain else view.to_settings(),
                "placement": placement_of(self.guess.place),
                "colours": colours,
                "rules": self.rules,
                **calibrator.settings(),
            }
            | ({"keys": keys} if keys else {})
        )


class Calibration:
    """It goes by the user's marks, and trusts nothing that an earlier profile says."""

    def __init__(self, marks: Marks | None = None) -> None:
        self.region, corners, self._her = marks or Marks()
        self.images = 0
        """How many images showed a maze."""
        self.failed_on: Rgb | None = None
        self._lens = Lens(corners=corners)
        self._calibrators: dict[Normaliser, Calibrator] = {}
        self._best: Finding | None = None
        self._rules: MeasuredRules | None = None
        self._refusal: NoGameError = TitleError()

    def see(self, image: Rgb, seconds: float) -> GameState | None:
        """`None` if the image shows no maze."""
        self.failed_on = image
        region = self._region_in(image)
        try:
            picture = self._lens.follow(crop(image, region))
        except NoGameError as refusal:
            self._refusal, self.failed_on = refusal, crop(image, region)
            return None
        normaliser = self._lens.normaliser
        assert normaliser is not None
        edition, view = normaliser.edition, normaliser.view
        inside = self._lens.as_shown(crop(image, region))
        if normaliser not in self._calibrators:
            self._calibrators[normaliser] = vision_of(edition).calibrator(normaliser)
        calibrator = self._calibrators[normaliser]
        if self._her is not None and picture.any():
            at = (view.to_flat(self._her) - normaliser.place[:2]) / normaliser.place[2:]
            calibrator.take_for_her(picture, Point(*at.tolist()))
            self._her = None
        examination = calibrator.examine(inside, Frame(picture, seconds, edition))
        if examination is None:
            self._refusal = TitleError()
            return None
        whole = Box(-region.left, -region.top, image.shape[1], image.shape[0])
        guess = Guess(normaliser.outline, normaliser.place, view.seen_in(whole))
        if view.is_plain:
            place = np.add(normaliser.place, (region.left, region.top, 0, 0))
            guess = Guess(normaliser.outline, place, View.plain(image))
        found = Finding(image, guess, examination, calibrator)
        self._best = max(filter(None, (found, self._best)), key=_quality)
        self._rules = examination.state.rules or self._rules
        self.images += 1
        return examination.state

    def see_all(self, images: Iterable[tuple[Rgb, float]]) -> None:
        """A search takes long, so where a video shows no maze, most images are skipped."""
        misses = 0
        for image, seconds in images:
            is_seen = is_worth_a_search(misses) and self.see(image, seconds)
            misses = 0 if is_seen else misses + 1
            if self.images == MOST_IMAGES:
                return

    def result(self) -> Finding:
        """The image that was read best. Raises NoGameError if none can be trusted."""
        if self._best is None:
            raise self._refusal
        if self._best.examination.confidence < LEAST_CONFIDENCE:
            self.failed_on = self._best.image
            y, x = np.nonzero(self._best.examination.unexplained)
            raise self._best.guess.refusal(COVERED, np.c_[x, y] + 0.5)
        return replace(self._best, rules=self._rules)

    def _region_in(self, image: Rgb) -> Box:
        whole = Box(0, 0, image.shape[1], image.shape[0])
        region = overlap(self.region or whole, whole)
        if region is None:
            raise InputError(
                f"The region lies outside the picture, which is {whole.width}×{whole.height}. "
                "Check --region."
            )
        return region


def _quality(finding: Finding) -> tuple[float, bool, int]:
    _, state, _, confidence = finding.examination
    return round(confidence, 2), state.player is not None, len(state.ghosts)
