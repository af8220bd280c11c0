"""Watching a game for deaths, and keeping each one's cause and a clip of the seconds round it."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple, Protocol

from mspacbot.core.arrays import Plain
from mspacbot.core.joystick import Joystick
from mspacbot.core.state import Phase
from mspacbot.core.step import Step

AFTER_STEPS = 120
"""A clip runs on until the picture shows the death, for this many steps at most."""
BLAME_STEPS = 180
"""Her last chance is looked for this far back. A clip holds one to two times as many steps."""


class Clip(NamedTuple):
    steps: list[Step]
    snapshot: Plain
    """The pipeline's memory just before the first step."""


class RecentSteps:
    """The last seconds of a game, from which a clip can be written at any moment."""

    def __init__(self, snapshot: Callable[[], Plain]) -> None:
        self.held: list[Joystick] = []
        """What was held on every step of the game."""
        self._snapshot = snapshot
        self._parts = deque([Clip([], snapshot())], maxlen=2)

    def observe(self, step: Step) -> None:
        """Call after each step, before the pipeline takes another."""
        self.held.append(step.state.held)
        self._parts[-1].steps.append(step)
        if len(self._parts[-1].steps) == BLAME_STEPS:
            self._parts.append(Clip([], self._snapshot()))

    def clip(self) -> Clip:
        return Clip([step for part in self._parts for step in part.steps], self._parts[0].snapshot)


class Death(NamedTuple):
    frame: int
    """The frame's number in the recording, which does not count dropped frames."""
    cause: str
    detail: str


class Judge(Protocol):
    """Finds the cause of each death, from the true state of the game."""

    def observe(self, step: Step) -> Death | None:
        """Returns a death on the step on which she is caught."""


class DeathWatch:
    def __init__(
        self, judge: Judge, recent: RecentSteps, keep: Callable[[Clip, str], None]
    ) -> None:
        self.deaths: list[Plain] = []
        self._judge, self._recent, self._keep = judge, recent, keep
        self._clip: Clip | None = None
        self._name, self._steps_left = "", 0

    def observe(self, step: Step) -> None:
        """Call after each step that `recent` has seen, before the game advances."""
        if self._clip:
            self._clip.steps.append(step)
            self._steps_left -= 1
        if death := self._judge.observe(step):
            self.deaths.append({**death._asdict(), "level": step.state.level})
            self.finish()
            self._clip, self._steps_left = self._recent.clip(), AFTER_STEPS
            self._name = f"frame{death.frame}-{death.cause.replace(' ', '-')}"
        if step.state.phase in (Phase.DYING, Phase.GAME_OVER) or not self._steps_left:
            self.finish()

    def finish(self) -> None:
        """Keep the clip that is under way, if any. Call it when the game ends."""
        clip, self._clip = self._clip, None
        if clip:
            self._keep(clip, self._name)
