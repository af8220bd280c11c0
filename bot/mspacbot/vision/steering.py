"""Which key moves her which way, in a game that is turned or mirrored on the screen.

The keys may go by the game, as in MAME, or by the screen. And a maze with no score beside it does
not show whether it is mirrored. So each way of mapping the keys is judged by how she answers them.
"""

from collections import deque

import numpy as np

from mspacbot.core.arrays import Ints
from mspacbot.core.joystick import DIRECTIONS, Direction, Joystick
from mspacbot.core.maze import NO_NODE
from mspacbot.core.state import GameState, Phase
from mspacbot.vision.obedience import Course
from mspacbot.vision.view import MIRROR, TURNS, UPRIGHT

_STICKS = {frozenset(stick.directions): stick for stick in Joystick}
_HEAD_START = 0.1
"""In strikes, of each mapping over the next likeliest."""
_STANDING_SECONDS, _LAG_SECONDS, _KEPT_PRESSES = 0.2, 0.3, 120
"""A strike is a turn that no key asked for within that lag, or a key that she ignores as long."""
_SURE_LEAD = 3


class Steering:
    """`turn` is the view's. Ways are those of the upright picture, and keys are the program's."""

    def __init__(self, turn: Ints = UPRIGHT, is_surely_upright: bool = True) -> None:
        turns = [UPRIGHT, turn] if is_surely_upright else [UPRIGHT, turn, MIRROR, *TURNS]
        self._mappings = list(dict.fromkeys(map(_ways_of, turns)))
        """For each, the way that she goes for each key. The likeliest is first."""
        self._strikes = _HEAD_START * np.arange(len(self._mappings))
        self._tried = {0}
        self._course = Course()
        self._pressed: deque[tuple[float, Direction]] = deque(maxlen=_KEPT_PRESSES)
        self._refused_since = np.zeros(len(self._mappings))
        self.turn = turn
        self.ways = self._mappings[0]

    @property
    def is_sure(self) -> bool:
        return len(self._mappings) == 1

    @property
    def has_begun(self) -> bool:
        """Whether she has been steered."""
        return bool(self._pressed)

    def keys_for(self, stick: Joystick) -> Joystick:
        if self.ways == DIRECTIONS:
            return stick
        return _STICKS[frozenset(Direction(self.ways.index(way)) for way in stick.directions)]

    def stick_of(self, keys: Joystick) -> Joystick:
        if self.ways == DIRECTIONS:
            return keys
        return _STICKS[frozenset(self.ways[key] for key in keys.directions)]

    def watch(self, state: GameState) -> bool:
        """Returns whether her refusals so far are excused, since another mapping is to be tried.

        They never are in a plain view, where that would only give a video more keys.
        """
        if self.is_sure:
            return False
        keys = self.keys_for(state.held).directions
        self._pressed.extend((state.time, key) for key in keys)
        if state.phase is not Phase.PLAY or not (state.player and state.maze and keys):
            self._course, self._refused_since[:] = Course(), state.time
            return False
        course = self._course
        course.follow(state.player, state.time)  # With no way asked for, it reports every turn.
        recent = {key for at, key in self._pressed if 0 <= course.turned_at - at < _LAG_SECONDS}
        if state.time - course.moved_at < _STANDING_SECONDS:
            refused = set() if course.heading is None else {course.heading.opposite}
        else:
            exits = state.maze.neighbours[state.maze.nearest_node(*state.player[:2])]
            refused = {way for way in Direction if exits[way] != NO_NODE}
        for index, ways in enumerate(self._mappings):
            if course.has_turned_unasked and course.heading not in [ways[key] for key in recent]:
                self._strikes[index] += 1
            if not all(ways[key] in refused for key in keys):
                self._refused_since[index] = state.time
            elif state.time - self._refused_since[index] > _LAG_SECONDS:
                self._strikes[index] += 1
                self._refused_since[index] = state.time
        best, second = np.argsort(self._strikes)[:2].tolist()
        self.ways, is_new = self._mappings[best], best not in self._tried
        self._tried.add(best)
        if self._strikes[second] - self._strikes[best] >= _SURE_LEAD:
            self._mappings = [self.ways]
        return is_new and not np.array_equal(self.turn, UPRIGHT)


def _ways_of(turn: Ints) -> tuple[Direction, ...]:
    by_step = {(way.dx, way.dy): way for way in Direction}
    return tuple(by_step[tuple(turn @ (key.dx, key.dy))] for key in Direction)
