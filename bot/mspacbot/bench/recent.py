"""The last seconds of a game, from which a clip can be written at any moment."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from mspacbot.core.arrays import Plain
from mspacbot.core.joystick import Joystick
from mspacbot.core.step import Step

SNAPSHOT_STEPS = 180
"""A clip has between one and two times this many steps, unless the game is shorter."""


class Clip(NamedTuple):
    steps: list[Step]
    snapshot: Plain
    """Saved just before the first step."""


class RecentSteps:
    def __init__(self, snapshot: Callable[[], Plain]) -> None:
        self.held: list[Joystick] = []
        """On every step of the game."""
        self._snapshot = snapshot
        self._parts = deque([Clip([], snapshot())], maxlen=2)

    def observe(self, step: Step) -> None:
        """Call after each step, before the pipeline takes another."""
        self.held.append(step.state.held)
        self._parts[-1].steps.append(step)
        if len(self._parts[-1].steps) == SNAPSHOT_STEPS:
            self._parts.append(Clip([], self._snapshot()))

    def clip(self) -> Clip:
        return Clip([step for part in self._parts for step in part.steps], self._parts[0].snapshot)
