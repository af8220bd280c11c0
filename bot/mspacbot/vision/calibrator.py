"""What an edition provides so that it can be calibrated."""

from abc import ABC, abstractmethod
from enum import IntEnum
from typing import Any, NamedTuple

from mspacbot.core.arrays import Bools, Picture, Point, Rgb
from mspacbot.core.frame import Frame
from mspacbot.core.state import GameState
from mspacbot.vision.normaliser import Normaliser

LEAST_CONFIDENCE = 0.95


class Examination(NamedTuple):
    """What a calibrator read in one image of a maze."""

    picture: Picture
    state: GameState
    unexplained: Bools
    """For each pixel of the picture's upper lines, whether the image differs from what was read."""
    confidence: float
    """The share of the game that walls, pills and sprites explain."""


class Calibrator(ABC):
    """Each edition has one, in `vision/NAME/calibrator.py`. It learns from every image."""

    def __init__(self, normaliser: Normaliser) -> None:
        self.edition = normaliser.edition

    @abstractmethod
    def examine(self, inside: Rgb, frame: Frame) -> Examination | None:
        """Learn from `inside`, the image's crop that gave `frame`. `None` if it shows no maze."""

    def take_for_her(self, picture: Picture, place: Point) -> None:  # noqa: B027
        """Note that the user says she is at `place` in the picture about to be examined."""

    @property
    @abstractmethod
    def colours(self) -> dict[IntEnum, tuple[int, int, int]]:
        """How the emulator shows each colour that was seen."""

    @abstractmethod
    def settings(self) -> dict[str, Any]:
        """The fields of a profile that only this edition fills."""

    def seen_templates(self) -> dict[str, tuple[IntEnum, Rgb]]:
        """Each sprite that was cut from the images, by name, with its colour."""
        return {}

    @abstractmethod
    def files(self) -> dict[str, Rgb]:
        """Pictures to keep, by their paths in a profile's folder."""
