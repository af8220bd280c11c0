"""What an edition tells an agent that plans with its forward model, so that one planner serves all.

Every kernel here takes a world first, and that world's type picks the edition's own.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from mspacbot.core.arrays import Floats, Ints, Point
from mspacbot.core.compiled import by_record_type, register
from mspacbot.core.maze import Maze
from mspacbot.core.state import GameState, Ghost, GhostName
from mspacbot.editions.worlds import World, Worlds

advance: Callable[[World, Ints, int], None] = by_record_type("advance")
"""Run the world for one frame of its own clock, with this joystick held."""
run_keys: Callable[[World, Ints, Ints], None] = by_record_type("run_keys")
"""Run one frame of the screen for each joystick given. Frames of a pause count too."""
ways_ahead: Callable[[World, Ints], int] = by_record_type("ways_ahead")
"""A bit for each direction worth holding: on, back, and any turn within a tick's walk."""
ghost_count: Callable[[World], int] = by_record_type("ghost_count")
"""The number of ghosts. A ghost that the game lacks may count as one that stays in the pen."""
gap_to_ghost: Callable[[World, int], int] = by_record_type("gap_to_ghost")
"""The distance from her to the ghost, in pixels. They collide at about 4."""
is_eyes: Callable[[World, int], bool] = by_record_type("is_eyes")
is_penned: Callable[[World, int], bool] = by_record_type("is_penned")
is_leaving_pen: Callable[[World, int], bool] = by_record_type("is_leaving_pen")
intent: Callable[[World, int], int] = by_record_type("intent")
"""A number that differs between two worlds if the ghost, from one place, will move differently."""
fright_frames: Callable[[World], int] = by_record_type("fright_frames")
guesses: Callable[[World], int] = by_record_type("guesses")
"""How many random turns of edible ghosts the model has guessed at, in this fright."""
ghost_slowness: Callable[[World, int], float] = by_record_type("ghost_slowness")
"""The ghost's least time to walk a distance, divided by hers at full speed."""
turn_back_percent: Callable[[World, int], int] = by_record_type("turn_back_percent")
"""The ghost's chance of turning back within a few seconds, when the model has no reason for it."""
unpredictability: Callable[[World, int], float] = by_record_type("unpredictability")
"""From 0 for a ghost that obeys the model to 1 for one that may take any way."""
frames_to_door: Callable[[World, int], int] = by_record_type("frames_to_door")
"""How many frames a ghost that is leaving the pen needs to reach its door."""
slack_pixels: Callable[[World], int] = by_record_type("slack_pixels")
"""How far from the model's place a sprite may be with nothing amiss."""
power_pill_place: Callable[[World, int], tuple[int, int]] = by_record_type("power_pill_place")
draw_sample: Callable[[World, int], None] = by_record_type("draw_sample")
"""Reseed all that is random in the world. Each number gives a different sample."""

MODELS: list["ForwardModel"] = []
"""The forward models of the editions that have been imported."""


@dataclass(frozen=True, eq=False)
class ForwardModel(ABC):
    """The Python side of a model. Places are in its own coordinates, not the screen's."""

    new_worlds: Callable[[int], Worlds]
    ghost_names: tuple[GhostName | None, ...]
    to_screen: Callable[[float, float], Point]
    from_screen: Callable[[float, float], tuple[int, int]]
    exits_of: Callable[[Maze], Ints]
    """The table that `advance` takes."""
    places: tuple[int, int]
    """The width and the height of the model's coordinates."""
    frames_a_pixel: tuple[float, float, float, float]
    """For each direction, the frames that she takes for a pixel at full speed."""
    link_frames: int
    corner_pixels: int
    """How far from the middle of a corridor she may be as she cuts a corner."""
    turn_frames: int
    """A key must be down this many frames before the turn that it makes."""
    most_stall_pixels: int
    """Each frame of a computer's stall widens her margin from ghosts by a pixel, up to this."""
    pause_stops_clock: bool
    fruit_frames: int
    """About how long a fruit stays."""
    fright_runs_out: bool
    """Whether late levels have no fright. Then power pills are scarce, and time is cheap."""

    def register(self, kernels: Mapping[Any, Any]) -> None:
        """Register this edition's version of each kernel that this module declares."""
        register(self.new_worlds(1).dtype, kernels)
        MODELS.append(self)

    def believed_world(self, state: GameState) -> Worlds:
        """`best_world` without any margin of safety."""
        return self.best_world(state)

    def tunnel_cut(self, state: GameState) -> int:
        """The pixels at each end of the model's tunnels that this program leaves out."""
        return 0

    def pixel_on(self, maze: Maze, x: float, y: float, cut: int) -> tuple[tuple[int, int], bool]:
        """`from_screen` for a link's pixel, and whether sprites pass it when tunnels are `cut`."""
        return self.from_screen(x, y), True

    @abstractmethod
    def door_of(self, maze: Maze) -> tuple[int, int, int]:
        """Where ghosts come out of the pen, and a direction of the corridor there."""

    @abstractmethod
    def pill_bits(self, maze: Maze) -> tuple[Ints, Ints, Ints]:
        """For each node: its word and bit in a world's `pills`, and its mask in `power_pills`."""

    @abstractmethod
    def nearest_nodes(self, maze: Maze) -> Ints:
        """A table of the nearest node to each x and y. Inside the pen, that is the door."""

    @abstractmethod
    def best_world(self, state: GameState) -> Worlds:
        """A copy of the tracker's most likely world, with the fruit in it."""

    @abstractmethod
    def ghosts_of(self, world: World) -> tuple[Ghost, ...]:
        """The world's ghosts, as a `GameState` gives them."""

    @abstractmethod
    def full_fright_frames(self, worlds: Worlds) -> int:
        """The frames of fright that a power pill gives on this level."""

    @abstractmethod
    def fruit_lost_by_ending(self, state: GameState) -> tuple[float, Floats | float]:
        """The fruit points lost by ending now: those still to come on this level, and, for each
        tick of the last pill, how far the next level's fruit falls short of the best."""


class Plannable(Protocol):
    """A `GameState.inferred` that can be planned from."""

    model: ForwardModel
    coming: Ints
    """The joystick on the next frames, as far as moves already made decide it."""
