"""The stick that a person holds, by the game's four direction keys."""

from mspacbot.core.edition import Edition
from mspacbot.core.joystick import Direction, Joystick
from mspacbot.core.profile import Keys
from mspacbot.devices.desktop.interface import Desktop, Window
from mspacbot.devices.keyboard import code_of

_STICKS = {frozenset(stick.directions): stick for stick in Joystick}


class PersonsStick:
    """It asks for the state of those keys and listens to none, so it never learns of another."""

    def __init__(self, desktop: Desktop, keys: Keys, edition: Edition) -> None:
        self._desktop, self._has_diagonals = desktop, edition.has_diagonals
        self._ways = {code_of(getattr(keys, way.label), desktop): way for way in Direction}
        self._held: list[Direction] = []
        """In the order in which they went down."""

    def read(self, window: Window) -> Joystick:
        """Of two keys that cannot both count, the later does."""
        down = [self._ways[code] for code in self._desktop.keys_down(self._ways)]
        if not self._desktop.has_focus(window):
            down = []
        self._held = [way for way in self._held if way in down]
        self._held += sorted(set(down) - set(self._held))
        latest_by_axis = {way.dx == 0: way for way in self._held}
        return _STICKS[
            frozenset(latest_by_axis.values() if self._has_diagonals else self._held[-1:])
        ]
