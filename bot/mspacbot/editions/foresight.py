"""What an edition must tell an agent that plans with its forward model.

This is the part that runs in Python. The compiled part is in `forward.py`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mspacbot.core.arrays import Floats, Ints, Point
from mspacbot.core.maze import Maze
from mspacbot.core.state import GameState, GhostName
from mspacbot.editions.worlds import Worlds


@dataclass(frozen=True, eq=False)
class Foresight(ABC):
    """Places are in the model's own coordinates, which `to_screen` converts."""

    belief_type: type[Any]
    """Of `GameState.inferred`. It has `worlds`, and the sticks that are `coming`."""
    new_worlds: Callable[[int], Worlds]
    ghost_names: tuple[GhostName, ...]
    to_screen: Callable[[float, float], Point]
    from_screen: Callable[[float, float], tuple[int, int]]
    exits_of: Callable[[Maze], Ints]
    """The table that `forward.advance` takes."""
    places: tuple[int, int]
    """Every x and every y is below these."""
    door: tuple[int, int]
    frames_a_pixel: tuple[float, float, float, float]
    """By direction, at her full speed."""
    link_frames: int
    longest_link_frames: int
    corner_pixels: int
    """How far from the middle of a corridor she may be as she cuts a corner."""
    turn_frames: int
    """A key must be down this many frames before the turn that it makes."""
    pause_stops_clock: bool
    fright_runs_out: bool
    """Whether late levels have none. Then power pills are a scarce harvest, and time is cheap."""

    @abstractmethod
    def pill_bits(self, maze: Maze) -> tuple[Ints, Ints, Ints]:
        """For each node: its row and bit in a world's `pills`, and its mask in `power_pills`."""

    @abstractmethod
    def nearest_nodes(self, maze: Maze) -> Ints:
        """By x and y. For the pen, its door."""

    @abstractmethod
    def best_world(self, state: GameState) -> Worlds:
        """A copy of what is believed, with the fruit in it."""

    @abstractmethod
    def full_fright_frames(self, state: GameState) -> int:
        """What a power pill gives on this level."""

    @abstractmethod
    def fruit_lost_by_ending(self, state: GameState) -> tuple[float, Floats | float]:
        """The points of fruit still to come on this level; and, by the tick of the last pill,
        how far the next level's falls short of the best."""
