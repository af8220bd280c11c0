"""What an edition provides so that it can be seen."""

from collections.abc import Callable
from typing import Any, NamedTuple

from mspacbot.core.arrays import Picture
from mspacbot.core.state import GameState
from mspacbot.vision.calibrator import Calibrator
from mspacbot.vision.normaliser import Normaliser
from mspacbot.vision.tracker import BaseTracker


class Vision(NamedTuple):
    """Each edition has one, in `vision/NAME/parts.py`."""

    normaliser: type[Normaliser]
    tracker: type[BaseTracker]
    calibrator: Callable[[Any], Calibrator]
    """It takes that edition's normaliser."""
    sample_picture: Callable[[int], Picture]
    """By frame: a made-up moment of play, to run every kernel on before a real game begins."""
    paint: Callable[[GameState], Picture]
    """A picture of a moment that only the forward model has seen."""
