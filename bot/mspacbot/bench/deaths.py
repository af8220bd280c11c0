"""Note each death with its cause, and keep the seconds round it."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple, Protocol

from mspacbot.core.arrays import Plain
from mspacbot.core.state import Phase
from mspacbot.core.step import Step

SNAPSHOT_STEPS = 180
"""A death is kept with between one and two times this many steps before it."""
AFTER_STEPS = 120
"""A clip runs on until the picture shows the death, for this many steps at most."""
BLAME_STEPS = 60
"""A cause is looked for this far back."""


class Death(NamedTuple):
    frame: int
    cause: str
    detail: str


class Judge(Protocol):
    """It knows the true state of the game."""

    def observe(self, step: Step) -> Death | None:
        """A death comes with the step on which she is caught."""


class DeathWatch:
    def __init__(
        self,
        judge: Judge,
        keep: Callable[[list[Step], Plain, str], None] | None,
        snapshot: Callable[[], Plain],
    ) -> None:
        self.deaths: list[Plain] = []
        self._judge, self._keep, self._snapshot = judge, keep, snapshot
        self._steps: deque[Step] = deque(maxlen=2 * SNAPSHOT_STEPS + 1)
        self._snapshots: deque[tuple[int, Plain]] = deque(maxlen=2)
        self._clip: tuple[list[Step], Plain, str] | None = None
        self._steps_left = 0

    def observe(self, step: Step) -> None:
        """Call after each step, before the game advances."""
        self._steps.append(step)
        if self._clip:
            self._clip[0].append(step)
            self._steps_left -= 1
        if death := self._judge.observe(step):
            self._note_death(step, death)
        if step.state.phase in (Phase.DYING, Phase.GAME_OVER) or not self._steps_left:
            self.finish()
        if self._keep and step.state.frame % SNAPSHOT_STEPS == 0:
            self._snapshots.append((step.state.frame, self._snapshot()))

    def finish(self) -> None:
        """Keep the clip that is under way, if any. Call it when the game ends."""
        clip, self._clip = self._clip, None
        if clip and self._keep:
            self._keep(*clip)

    def _note_death(self, step: Step, death: Death) -> None:
        self.deaths.append({**death._asdict(), "level": step.state.level})
        if self._keep and self._snapshots:
            self.finish()
            after, snapshot = self._snapshots[0]
            steps = [each for each in self._steps if each.state.frame > after]
            name = f"frame{death.frame}-{death.cause.replace(' ', '-')}"
            self._clip, self._steps_left = (steps, snapshot, name), AFTER_STEPS
