"""The editions of the game: their geometry, scoring and forward models."""

from mspacbot.core.edition import Edition
from mspacbot.editions.atari.rules import ATARI

EDITIONS: dict[str, Edition] = {ATARI.name: ATARI}
