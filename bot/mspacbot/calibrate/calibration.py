"""Watch images of one emulator, and write down what they teach as a profile."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from mspacbot.core.arrays import Box, Floats, Rgb
from mspacbot.core.errors import InputError, NoGameError
from mspacbot.core.frame import Frame
from mspacbot.core.profile import Keys, Profile
from mspacbot.core.rules import MeasuredRules
from mspacbot.core.state import GameState
from mspacbot.devices.desktop.interface import overlap
from mspacbot.vision.calibrator import LEAST_CONFIDENCE, Calibrator, Examination
from mspacbot.vision.lens import Lens
from mspacbot.vision.place import crop, placement_of
from mspacbot.vision.readers import vision_of
from mspacbot.vision.refusal import COVERED, ONLY_THE_TITLE, Outline

MOST_IMAGES = 1800
"""Of the game: half a minute's worth, in which the ghosts usually turn edible."""
_SEARCH_EVERY = 15


@dataclass(frozen=True, eq=False)
class Finding:
    """One image of a maze, what was made of it, and what was learnt from all the images."""

    image: Rgb
    place: Floats
    """In the coordinates of `image`, whatever region of it was searched."""
    outline: Outline
    """Of that image's board. A later level's may have another size."""
    examination: Examination
    calibrator: Calibrator
    rules: MeasuredRules | None = None

    def to_profile(self, keys: Keys | None = None) -> Profile:
        """With no `keys`, those of the emulator that the picture suggests."""
        calibrator = self.calibrator
        colours = {
            ink.name.lower(): f"#{bytes(rgb).hex()}" for ink, rgb in calibrator.colours.items()
        }
        return Profile.model_validate(
            {
                "version": 1,
                "edition": calibrator.edition.name,
                "confidence": round(self.examination.confidence, 3),
                "seen_templates": tuple(calibrator.seen_templates()),
                "keys": keys or calibrator.usual_keys(),
                "placement": placement_of(self.place),
                "colours": colours,
                "rules": self.rules,
                **calibrator.settings(),
            }
        )


class Calibration:
    """It looks only inside `region`, and trusts nothing that an earlier profile says."""

    def __init__(self, region: Box | None = None) -> None:
        self.region = region
        self.images = 0
        """How many showed a maze."""
        self.failed_on: Rgb | None = None
        self._lens = Lens()
        self._calibrators: dict[str, Calibrator] = {}
        self._best: Finding | None = None
        self._rules: MeasuredRules | None = None
        self._refusal = NoGameError(ONLY_THE_TITLE)

    def see(self, image: Rgb, seconds: float) -> GameState | None:
        """`None` if the image shows no maze."""
        self.failed_on = image
        region = self._region_in(image)
        try:
            picture = self._lens.follow(crop(image, region))
        except NoGameError as refusal:
            self._refusal = refusal
            return None
        normaliser = self._lens.normaliser
        assert normaliser is not None
        edition, inside = normaliser.edition, crop(crop(image, region), normaliser.box)
        if edition.name not in self._calibrators:
            self._calibrators[edition.name] = vision_of(edition).calibrator(normaliser)
        calibrator = self._calibrators[edition.name]
        examination = calibrator.examine(inside, Frame(picture, seconds, edition))
        if examination is None:
            self._refusal = NoGameError(ONLY_THE_TITLE)
            return None
        place = np.add(normaliser.place, (region.left, region.top, 0, 0))
        found = Finding(image, place, calibrator.outline, examination, calibrator)
        self._best = max(filter(None, (found, self._best)), key=_merit)
        self._rules = examination.state.rules or self._rules
        self.images += 1
        return examination.state

    def see_all(self, images: Iterable[tuple[Rgb, float]]) -> None:
        """A search takes long, so where a video shows no maze, most images are skipped."""
        misses = 0
        for image, seconds in images:
            is_skipped = misses > _SEARCH_EVERY and misses % _SEARCH_EVERY
            misses = misses + 1 if is_skipped or not self.see(image, seconds) else 0
            if self.images == MOST_IMAGES:
                return

    def result(self) -> Finding:
        """The image that was read best. Raises NoGameError if none can be trusted."""
        if self._best is None:
            raise self._refusal
        if self._best.examination.confidence < LEAST_CONFIDENCE:
            self.failed_on = self._best.image
            raise NoGameError(COVERED)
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


def _merit(finding: Finding) -> tuple[float, bool, int]:
    _, state, _, confidence = finding.examination
    return round(confidence, 2), state.player is not None, len(state.ghosts)
