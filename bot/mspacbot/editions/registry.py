"""The list of editions. Each is `editions/NAME/`, with its reader in `vision/readers.py`."""

from typing import TYPE_CHECKING

from mspacbot.editions.arcade.edition import ARCADE
from mspacbot.editions.atari.edition import ATARI

if TYPE_CHECKING:
    from numpy.random import Generator

    from mspacbot.editions.atari.practice import Practice

EDITIONS = {edition.name: edition for edition in (ATARI, ARCADE)}
"""An image is searched for them in this order, since the arcade's finder takes any maze."""
BUILT_IN = ATARI
"""The edition that the built-in emulator runs. The others are benchmarked in simulation."""


def new_practice(random: "Generator") -> "Practice":
    """An endless game of the built-in edition, to train on."""
    from mspacbot.editions.atari.practice import Practice

    return Practice(random)
