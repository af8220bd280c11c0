"""Watch images of one emulator, and write down what they teach as a profile."""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from mspacbot.calibrate.lens import Lens
from mspacbot.calibrate.refusal import COVERED
from mspacbot.calibrate.store import profile_for_colours, profile_for_title
from mspacbot.calibrate.templates import Templates
from mspacbot.core.arrays import Bools, Box, Picture, Rgb
from mspacbot.core.errors import InputError, NoGameError
from mspacbot.core.frame import Frame
from mspacbot.core.joystick import Joystick
from mspacbot.core.profile import Blur, Keys, Profile
from mspacbot.core.state import GameState
from mspacbot.devices.desktop import overlap
from mspacbot.vision.atari.locate.search import Fit
from mspacbot.vision.atari.normalise.palette import Palette
from mspacbot.vision.atari.tracker import Tracker
from mspacbot.vision.place import crop

LEAST_CONFIDENCE = 0.95
MOST_IMAGES = 1800
"""Of the game: half a minute's worth, in which the ghosts usually turn edible."""
_SEARCH_EVERY = 15
_CELL = (8, 12)
_ONLY_THE_TITLE = (
    "The picture shows only Ms. Pac-Man's title screen. Start a game, so that the maze shows."
)


@dataclass(frozen=True, eq=False)
class Finding:
    """One image of a maze, and what was made of it."""

    image: Rgb
    fit: Fit
    """In the coordinates of `image`, whatever region of it was searched."""
    blur: Blur
    palette: Palette
    templates: Templates
    picture: Picture
    state: GameState
    unexplained: Bools

    @property
    def confidence(self) -> float:
        """The share of the game's cells in which walls, pills and sprites explain the image."""
        cells = self.unexplained.shape[1] // _CELL[0], self.unexplained.shape[0] // _CELL[1]
        missed = cv2.resize(
            self.unexplained.astype(np.float32), cells, interpolation=cv2.INTER_AREA
        )
        return float(np.mean(missed < 0.15))

    def to_profile(self, keys: Keys | None = None, title: str = "") -> Profile:
        """With no `keys`, those of the emulator that the window's title or the colours suggest."""
        like = profile_for_title(title) or profile_for_colours(self.palette.colours)
        colours = {
            ink.name.lower(): f"#{bytes(self.palette.colours[ink]).hex()}"
            for ink in self.palette.seen
        }
        return Profile(
            version=1,
            confidence=round(self.confidence, 3),
            blends_frames=self.palette.nearest.blends_frames,
            seen_templates=tuple(self.templates.seen),
            keys=keys or (like.keys if like else Keys()),
            placement=self.fit.placement,
            blur=self.blur,
            colours=colours,
        )


class Survey:
    """It looks only inside `region`, and trusts nothing that an earlier profile says."""

    def __init__(self, region: Box | None = None) -> None:
        self.region = region
        self.images = 0
        """How many showed a maze."""
        self.failed_on: Rgb | None = None
        self._lens, self._tracker, self._templates = Lens(), Tracker(), Templates()
        self._best: Finding | None = None
        self._refusal = NoGameError(_ONLY_THE_TITLE)

    def see(self, image: Rgb, seconds: float) -> GameState | None:
        """`None` if the image shows no maze."""
        self.failed_on = image
        region = self._region_in(image)
        try:
            picture = self._lens.follow(crop(image, region))
        except NoGameError as refusal:
            self._refusal = refusal
            return None
        lens, state = (
            self._lens.optics,
            self._tracker.update(Frame(picture, seconds), Joystick.NOOP),
        )
        assert lens.normaliser
        normaliser = lens.normaliser
        normaliser.redraw(crop(crop(image, region), lens.box))
        if state.maze is None or not (normaliser.scene and normaliser.blur):
            self._refusal = NoGameError(_ONLY_THE_TITLE)
            return None
        fit = lens.fit._replace(place=np.add(lens.fit.place, (region.left, region.top, 0, 0)))
        unexplained = normaliser.scene.unexplained()
        learnt = normaliser.blur, normaliser.palette, self._templates
        found = Finding(image, fit, *learnt, picture, state, unexplained)
        if found.confidence >= LEAST_CONFIDENCE:
            self._templates.learn(normaliser.scene.cut_outs())
        self._best = max(filter(None, (found, self._best)), key=_merit)
        self.images += 1
        return state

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
        if self._best.confidence < LEAST_CONFIDENCE:
            self.failed_on = self._best.image
            raise NoGameError(COVERED)
        return self._best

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
    state = finding.state
    return round(finding.confidence, 2), state.player is not None, len(state.ghosts)
