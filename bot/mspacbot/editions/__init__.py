"""The editions of the game: their geometry, scoring and forward models."""

from mspacbot.core.edition import Edition
from mspacbot.editions.arcade.edition import ARCADE
from mspacbot.editions.atari.edition import ATARI

EDITIONS: dict[str, Edition] = {ATARI.name: ATARI, ARCADE.name: ARCADE}
