"""The one list of editions. Each is `editions/NAME/`, `vision/NAME/` and an entry here.

An edition's vision is imported when it is first asked for, so that none pays for another's.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

from mspacbot.core.edition import Edition
from mspacbot.editions.arcade.edition import ARCADE
from mspacbot.editions.atari.edition import ATARI

if TYPE_CHECKING:
    from numpy.random import Generator

    from mspacbot.editions.atari.practice import Practice
    from mspacbot.vision.parts import Vision


def _arcade_vision() -> "Vision":
    from mspacbot.vision.arcade.parts import VISION

    return VISION


def _atari_vision() -> "Vision":
    from mspacbot.vision.atari.parts import VISION

    return VISION


_ENTRIES: "dict[Edition, Callable[[], Vision]]" = {ARCADE: _arcade_vision, ATARI: _atari_vision}
"""An image is searched for them in this order, the quickest search first."""

EDITIONS = {edition.name: edition for edition in _ENTRIES}
BUILT_IN = ATARI
"""The one that the built-in emulator runs. The others are benchmarked in simulation."""


def vision_of(edition: Edition) -> "Vision":
    return _ENTRIES[edition]()


def new_practice(random: "Generator") -> "Practice":
    """An endless game of the built-in edition, to train on."""
    from mspacbot.editions.atari.practice import Practice

    return Practice(random)
