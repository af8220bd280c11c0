"""Telling a game that runs from a still picture of one, or from one that has frozen."""

import math

import numpy as np

from mspacbot.core.arrays import Picture
from mspacbot.core.state import Ghost, Phase
from mspacbot.core.step import Step

_STILL_SECONDS = 1.5
"""A game is frozen after this long. Play halts for 1 s at most, as an arcade ghost is eaten."""
READY_SECONDS = 6.0
"""A ready screen counts as running for this long. The longest, the Atari's first, lasts 4.4 s."""
_STRIDE_PIXELS = 2, 16
"""The range of a ghost's step. Less is noise in the reading, and more is another picture."""
_OUT_OF_PLAY_SHARE = 0.2
"""Deaths and ready screens hold still for seconds, so only this share of their time counts."""
_LAST_DEATH_SHARE = 0.15
"""The share that counts in her last death. With no GAME OVER, the end is known only after 8.5 s."""


class Motion:
    """Tells whether a game runs by watching the ghosts, which move whatever the keys do.

    A paused game is often dimmed or has words over it, and may be read as anything. So a freeze is
    ended only by moving ghosts, or by a ready screen that has just appeared.
    """

    def __init__(self) -> None:
        self.expects_ready = False
        """Whether a ready screen would be a new one, and not a picture that was there all along."""
        self.is_animated = False
        """Whether the latest picture differs from the one before."""
        self.ghost_moved_at = self._runs_until = -math.inf
        self._ghosts: tuple[Ghost, ...] = ()
        self._picture: Picture | None = None
        self._phase: Phase | None = None
        self._score: int | None = None
        self._time = self._still_seconds = 0.0

    def is_running(self, time: float) -> bool:
        return time < self._runs_until and not self.is_frozen

    @property
    def is_frozen(self) -> bool:
        return self._still_seconds > _STILL_SECONDS

    def watch(self, step: Step) -> None:
        state, is_first = step.state, self._picture is None
        self.is_animated = self._picture is None or not np.array_equal(step.frame, self._picture)
        is_caught = state.phase is Phase.DYING and self._phase in (Phase.PLAY, Phase.PAUSE)
        if is_caught and not self.is_frozen:
            self._still_seconds = 0.0  # A death may directly follow the halt for an eaten ghost.
        if state.maze is not None:
            share = 1.0 if state.phase in (Phase.PLAY, Phase.PAUSE) else _OUT_OF_PLAY_SHARE
            if state.phase is Phase.DYING and not state.lives:
                share = _LAST_DEATH_SHARE
            self._still_seconds += share * min(state.time - self._time, _STILL_SECONDS / 4)
        if state.phase is not Phase.READY:
            self._runs_until = min(self._runs_until, state.time + _STILL_SECONDS)
        elif self._phase is not Phase.READY and self.expects_ready and self.is_animated:
            self._run_until(state.time + READY_SECONDS)
            self.expects_ready = False
        # One eaten ghost's halt may follow another's.
        if state.score != self._score and self.is_running(state.time):
            self._run_until(state.time + _STILL_SECONDS)
        if self.is_animated:
            self._follow(state.ghosts, state.time)
        self.is_animated &= not is_first
        self._picture, self._phase, self._time = step.frame, state.phase, state.time
        self._score = state.score

    def _follow(self, ghosts: tuple[Ghost, ...], time: float) -> None:
        strides = [
            min((_pixels_between(ghost, old) for old in self._ghosts), default=math.inf)
            for ghost in ghosts
            if not ghost.unseen_frames
        ]
        shortest, longest = _STRIDE_PIXELS
        if any(shortest <= stride <= longest for stride in strides):
            # A single step may be only a change of picture.
            if time - self.ghost_moved_at < _STILL_SECONDS:
                self._run_until(time + _STILL_SECONDS)
                self.expects_ready = True
            self.ghost_moved_at = time
        if max(strides, default=0) >= shortest:
            self._ghosts = ghosts

    def _run_until(self, time: float) -> None:
        self._runs_until, self._still_seconds = max(self._runs_until, time), 0.0


def _pixels_between(one: Ghost, other: Ghost) -> float:
    return abs(one.x - other.x) + abs(one.y - other.y)
