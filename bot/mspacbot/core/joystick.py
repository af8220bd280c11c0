"""The four directions and the nine positions of the joystick."""

from enum import Enum, IntEnum


class Direction(IntEnum):
    """Clockwise from up, so that `direction ^ 2` is the opposite and odd ones are horizontal."""

    UP = 0
    RIGHT = 1
    DOWN = 2
    LEFT = 3

    @property
    def opposite(self) -> "Direction":
        return Direction(self ^ 2)

    @property
    def dx(self) -> int:
        return (0, 1, 0, -1)[self]

    @property
    def dy(self) -> int:
        return (-1, 0, 1, 0)[self]

    @property
    def label(self) -> str:
        return self.name.lower()


DIRECTIONS = tuple(Direction)
"""The directions by their numbers. Indexing this is many times quicker than calling `Direction`."""


class Joystick(Enum):
    """A position of the stick. Names and values are those of ale-py's minimal action set."""

    NOOP = 0
    UP = 1
    RIGHT = 2
    LEFT = 3
    DOWN = 4
    UPRIGHT = 5
    UPLEFT = 6
    DOWNRIGHT = 7
    DOWNLEFT = 8

    @classmethod
    def toward(cls, direction: int | None) -> "Joystick":
        return cls.NOOP if direction is None else _STRAIGHT[direction]

    @property
    def directions(self) -> tuple[Direction, ...]:
        """The arrow keys that this position holds down."""
        return _KEYS[self]


_STRAIGHT = tuple(Joystick[direction.name] for direction in Direction)
_KEYS = {stick: tuple(d for d in Direction if d.name in stick.name) for stick in Joystick}
