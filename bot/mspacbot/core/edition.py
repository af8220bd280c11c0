"""The facts about one edition of the game that agents and tools may rely on."""

from collections.abc import Mapping
from dataclasses import dataclass

from mspacbot.core.arrays import Picture, Rgb


@dataclass(frozen=True, eq=False)
class Edition:
    name: str
    width: int
    height: int
    frames_per_second: float
    palette: Rgb
    """256 rows of red, green and blue, indexed by a `Picture`."""
    frames_per_link: float
    """About how long she takes from one node of the maze to the next."""
    fruit_points: Mapping[str, int]

    def to_rgb(self, picture: Picture) -> Rgb:
        return self.palette.take(picture, axis=0)
