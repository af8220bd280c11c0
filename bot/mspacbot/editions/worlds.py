"""What the editions' forward models have in common.

A world is the whole state of a game, as one record that compiled code can copy and advance.
"""

from typing import Any, Protocol, TypeAlias

import numpy as np

from mspacbot.core.arrays import Ints
from mspacbot.core.joystick import Direction, Joystick
from mspacbot.core.records import below


class World(Protocol):
    """One world. Every edition has these fields, and its `WORLD` lists the rest."""

    clock: int
    outcome: int
    points: int
    x: int
    y: int
    heading: int
    pills: Ints
    pills_left: int
    power_pills: int
    ghost_x: Ints
    ghost_y: Ints
    ghost_heading: Ints
    edible: Ints
    chain: int
    fruit_x: int
    fruit_y: int
    fruit_points: int

    def __getattr__(self, field: str) -> Any: ...
    def __setattr__(self, field: str, value: Any) -> None: ...
    def __getitem__(self, field: str) -> Any: ...
    def __setitem__(self, field: str, value: Any) -> None: ...


Worlds: TypeAlias = Any
"""An array of worlds."""

UP, RIGHT, DOWN, LEFT = map(int, Direction)
NO_DIRECTION = -1
DX = np.array([direction.dx for direction in Direction], dtype=np.int8)
DY = np.array([direction.dy for direction in Direction], dtype=np.int8)
STICK_TOWARD = tuple(Joystick.toward(way).value for way in Direction)

GHOSTS = 4
"""The number of ghosts that have names. An arcade game may have fewer ghosts, or more."""
PLAYING, CAUGHT, CLEARED, WAITING = range(4)
"""A world's `outcome`."""
HEADINGS, OUTCOMES, STICKS = below(len(Direction)), below(WAITING + 1), below(len(Joystick))
"""The valid ranges of a heading, an outcome and a joystick value in a stored record."""

TICK_FRAMES = 8
"""The Atari counts pauses and fright in ticks. In either edition a plan's step lasts one."""
SURVIVAL_FRAMES = 110
"""In training, a move is fatal if she is caught within this time: about nine links."""


def _way_of(stick: Joystick, heading: Direction) -> int:
    """The way that a stick asks for. Of a diagonal she takes the half that is not her heading, or
    else the horizontal half."""
    ways = [way for way in stick.directions if way != heading or len(stick.directions) == 1]
    return max(ways, key=lambda way: way & 1, default=NO_DIRECTION)


WAY_OF_STICK = np.array([[_way_of(stick, way) for way in Direction] for stick in Joystick])
"""The direction that she tries to take, for each `Joystick` value and each heading."""
