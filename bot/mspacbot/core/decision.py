"""A move, and why it was chosen."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from mspacbot.core.arrays import Floats, Point
from mspacbot.core.joystick import Direction, Joystick


@dataclass(frozen=True, slots=True, eq=False)
class Decision:
    """Only `move` is required. The rest are its reasons, which the viewer shows."""

    move: Joystick
    state: str | None = None
    """The agent's own name for what it is doing, such as "Eat Pills"."""
    why: str | None = None
    """Why the agent entered `state`."""
    behaviours: tuple[str, ...] = ()
    target: Point | None = None
    path: tuple[Point, ...] = ()
    values: Mapping[Direction, float] = field(default_factory=dict)
    """How good each open direction looked. Higher is better."""
    weights: Floats | None = None
    """For each step of search time and each node of the maze, what it costs to be there."""
    weight_shares: Mapping[str, Floats] = field(default_factory=dict, kw_only=True)
    """What each behaviour added to `weights` or took from them, by the behaviour's name."""
    ghost_paths: Mapping[str, tuple[Point, ...]] = field(default_factory=dict)
    """Where each ghost, by name, is expected to go."""
    notes: tuple[str, ...] = ()
    """Anything unusual that the agent met."""
    then: Direction | None = None
    """The turn after `move`, to advise a person. It defaults to the path's, and is not recorded."""
