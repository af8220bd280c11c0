"""What one picture of the arcade game shows. The tracker adds what takes memory."""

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
    """The same. They blink."""
    player: Player | None = None
    ghosts: tuple[Ghost, ...] = ()
    """Only a normal one has a name. `direction` is where its eyes point, which shows a turn
    a tile early. Flashing means white in this picture."""
    fruit: Fruit | None = None
    score: int | None = None
    lives: int | None = None
    level_fruits: int | None = None
    """How many fruits stand below the maze: the level, up to 7."""
    banner: Banner | None = None
    ghost_points: Point | None = None
    """Where the points for an eaten ghost stand, in place of it and her, while the game pauses."""
    has_white_walls: bool = False
    """They flash when a level is cleared."""
    has_strange_pixels: bool = False
    """Whether something the size of a sprite lies in the maze, and is like none."""
    level: int | None = None
    """If it is written as a number."""
    may_have_score: bool = False
    """Whether none was read, though something stands beside the maze."""
    has_strange_digits: bool = False
    """Whether the score has a digit that could not be named for sure."""
    has_unsure_sprites: bool = False
    """Whether only its appearance tells what some sprite is, and that is not plain."""
    rough: frozenset[Ghost] = frozenset()
    """The ghosts that touch something else, and so may be misread."""
