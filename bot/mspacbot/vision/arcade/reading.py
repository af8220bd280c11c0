"""What one picture of the arcade game shows. The tracker adds whatever needs memory."""

from enum import StrEnum
from typing import NamedTuple

from mspacbot.core.arrays import Bools, Point
from mspacbot.core.maze import Maze
from mspacbot.core.state import Fruit, Ghost, Player


class Banner(StrEnum):
    """The words over the maze."""

    READY = "ready"
    GAME_OVER = "game over"


class Figures(NamedTuple):
    """What the panel shows. The fields are those of a `Reading`."""

    score: int | None = None
    lives: int | None = None
    level_fruits: int | None = None
    level: int | None = None
    may_have_score: bool = False
    has_strange_digits: bool = False


class Reading(NamedTuple):
    """Places are whole pixels. What is absent, or off the picture in a tunnel, is left out."""

    maze: Maze
    pills: Bools
    """For each node, whether a pill is seen on it. A sprite may hide one."""
    power_pills: Bools
    """For each node, whether a power pill is seen on it. Power pills blink."""
    player: Player | None = None
    ghosts: tuple[Ghost, ...] = ()
    """Only a normal ghost has a name. `direction` is where its eyes point, which shows a turn a
    tile early. A flashing ghost is one that is white in this picture."""
    fruit: Fruit | None = None
    score: int | None = None
    lives: int | None = None
    level_fruits: int | None = None
    """How many fruits stand below the maze: the level, up to 7."""
    banner: Banner | None = None
    ghost_points: Point | None = None
    """Where an eaten ghost's points are shown. They replace it and her while the game pauses."""
    has_white_walls: bool = False
    """The walls flash white when a level is cleared."""
    has_strange_pixels: bool = False
    """Whether the maze is covered, or has something of a sprite's size that matches no sprite."""
    level: int | None = None
    """The level, if the panel shows it as a number."""
    may_have_score: bool = False
    """Whether no score was read, though the panel has text that may be one."""
    has_strange_digits: bool = False
    """Whether the score has a digit that could not be named for sure."""
    has_unsure_sprites: bool = False
    """Whether some sprite's role rests on its appearance alone, and that is ambiguous."""
    rough: frozenset[Ghost] = frozenset()
    """The ghosts that touch something else, and so may be misread."""
