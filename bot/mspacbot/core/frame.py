"""The two ends of the loop: pictures that come in, and the stick that moves go to."""

from typing import NamedTuple, Protocol

from mspacbot.core.arrays import Picture
from mspacbot.core.edition import Edition
from mspacbot.core.joystick import Joystick


class Frame(NamedTuple):
    picture: Picture
    """The array is never changed afterwards: a source hands over a new one each time."""
    time: float
    """Seconds, on the source's own clock."""
    edition: Edition


class Controls(Protocol):
    @property
    def held(self) -> Joystick:
        """The position really held, which is not always the one that was asked for."""

    def hold(self, stick: Joystick) -> None: ...
