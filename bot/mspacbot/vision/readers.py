"""Each edition's reading parts. They are imported on demand, so only those in use are loaded."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from mspacbot.core.arrays import Picture
from mspacbot.core.edition import Edition
from mspacbot.core.state import GameState
from mspacbot.vision.calibrator import Calibrator
from mspacbot.vision.normaliser import Normaliser
from mspacbot.vision.tracker import BaseTracker


class Vision(NamedTuple):
    """What an edition provides so that it can be seen."""

    normaliser: type[Normaliser]
    tracker: type[BaseTracker]
    calibrator: Callable[[Any], Calibrator]
    """Makes the calibrator from the edition's normaliser."""
    sample_picture: Callable[[int], Picture]
    """Makes up a picture of play from a frame number, to run every kernel before a real game."""
    paint: Callable[[GameState], Picture]
    """Draws a moment that only the forward model has seen."""


@cache
def vision_of(edition: Edition) -> Vision:
    return {"arcade": _arcade, "atari": _atari}[edition.name]()


def _arcade() -> Vision:
    from mspacbot.vision.arcade.calibrator import ArcadeCalibrator
    from mspacbot.vision.arcade.normaliser import ArcadeNormaliser
    from mspacbot.vision.arcade.paint import paint_state
    from mspacbot.vision.arcade.sample import sample_picture
    from mspacbot.vision.arcade.track.tracker import Tracker

    return Vision(ArcadeNormaliser, Tracker, ArcadeCalibrator, sample_picture, paint_state)


def _atari() -> Vision:
    from mspacbot.vision.atari.calibrator import AtariCalibrator
    from mspacbot.vision.atari.normaliser import AtariNormaliser
    from mspacbot.vision.atari.paint import paint_state, sample_picture
    from mspacbot.vision.atari.track.tracker import Tracker

    return Vision(AtariNormaliser, Tracker, AtariCalibrator, sample_picture, paint_state)
