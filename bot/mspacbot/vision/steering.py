"""Which key moves her which way, in a game that is turned or mirrored on the screen.

The keys may follow the game's axes, as in MAME, or the screen's. And a maze with no score does
not show whether it is mirrored. So the keys are checked under each mapping, and the one that she
follows best is used.
"""

from dataclasses import replace

import numpy as np

from mspacbot.core.arrays import Ints
from mspacbot.core.joystick import DIRECTIONS, Direction, Joystick
from mspacbot.core.state import GameState
from mspacbot.vision.key_check import KeyCheck
from mspacbot.vision.view import MIRROR, TURNS, UPRIGHT

_Ways = tuple[Direction, ...]
"""A key mapping: for each key, the direction that she goes."""

_STICKS = {frozenset(stick.directions): stick for stick in Joystick}
_LAG_SECONDS = 0.3
_LEAD_TO_SWITCH, _LEAD_TO_SETTLE = 0.25, 1.5
"""Another mapping is used once she has ignored it for `_LEAD_TO_SWITCH` seconds less than the
current one. When one leads all others by `_LEAD_TO_SETTLE` seconds, they are dropped."""


class Steering:
    """Maps directions in the upright picture to the program's keys. `turn` is the view's turn."""

    def __init__(self, turn: Ints = UPRIGHT, is_surely_upright: bool = True) -> None:
        turns = [UPRIGHT, turn] if is_surely_upright else [UPRIGHT, turn, MIRROR, *TURNS]
        self._checks = {_ways_of(each): KeyCheck(True, _LAG_SECONDS) for each in turns}
        """A check of the keys for each mapping that is still possible, the likeliest first."""
        self.turn, self.has_begun = turn, False
        self.ways: _Ways = DIRECTIONS
        self._tried = {self.ways}

    def keys_for(self, stick: Joystick) -> Joystick:
        if self.ways == DIRECTIONS:
            return stick
        return _STICKS[frozenset(Direction(self.ways.index(way)) for way in stick.directions)]

    def stick_of(self, keys: Joystick) -> Joystick:
        return keys if self.ways == DIRECTIONS else _stick_of(keys, self.ways)

    def watch(self, state: GameState) -> bool:
        """Returns whether her refusals so far are excused, since another mapping is to be tried.

        In an upright view they are never excused, since that would only give a video more keys.
        """
        if len(self._checks) == 1:
            return False
        keys, checks = self.keys_for(state.held), self._checks
        self.has_begun |= keys is not Joystick.NOOP
        for ways, check in checks.items():
            check.watch(replace(state, held=_stick_of(keys, ways)), ghosts_move=True)
        best, second = sorted(checks, key=lambda ways: checks[ways].ignored_seconds)[:2]
        if checks[second].ignored_seconds - checks[best].ignored_seconds >= _LEAD_TO_SETTLE:
            self._checks = {best: checks[best]}
        if checks[self.ways].ignored_seconds - checks[best].ignored_seconds < _LEAD_TO_SWITCH:
            return False
        self.ways, is_new = best, best not in self._tried
        self._tried.add(best)
        return is_new and not np.array_equal(self.turn, UPRIGHT)


def _stick_of(keys: Joystick, ways: _Ways) -> Joystick:
    return _STICKS[frozenset(ways[key] for key in keys.directions)]


def _ways_of(turn: Ints) -> _Ways:
    by_step = {(way.dx, way.dy): way for way in Direction}
    return tuple(by_step[tuple(turn @ (key.dx, key.dy))] for key in Direction)
