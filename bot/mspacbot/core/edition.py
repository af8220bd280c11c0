"""The facts about one edition of the game that agents and tools may rely on."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from functools import partial
from typing import NamedTuple

import numpy as np

from mspacbot.core.arrays import Picture, Rgb
from mspacbot.core.maze import Grid


class Sizes(NamedTuple):
    """Widths and heights in pixels, for drawing over a picture. The defaults suit tiles of 8."""

    sprite: tuple[float, float] = (16, 16)
    pill: tuple[float, float] = (3, 3)
    power_pill: tuple[float, float] = (10, 10)
    cell: tuple[float, float] = (8, 8)
    """The distance from one node of the maze to the next."""
    pixel: tuple[float, float] = (1, 1)
    """The shape of one pixel on the game's own screen."""


@dataclass(frozen=True, eq=False)
class Edition:
    name: str
    width: int
    height: int
    frames_per_second: float
    palette: Rgb
    """256 rows of red, green and blue, indexed by a `Picture`."""
    named_colours: type[IntEnum]
    """The palette indices that have names. A profile may give each one a colour."""
    frames_per_link: float
    """About how long she takes from one node of the maze to the next."""
    fruit_points: Mapping[str, int]
    grid: Grid
    has_diagonals: bool = False
    """Whether the stick can be held two ways at once."""
    has_menus: bool = True
    """Whether games are started from screens without a maze, rather than by a console's switch."""
    sizes: Sizes = field(default_factory=Sizes)

    def to_rgb(self, picture: Picture) -> Rgb:
        return self.palette.take(picture, axis=0)

    def drawing(self, picture: Picture) -> Callable[[], Rgb]:
        """A function that calls `to_rgb` when the image is needed. It can be pickled."""
        return partial(np.take, self.palette, picture, axis=0)
