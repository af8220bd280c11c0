"""Deaths: the last chance to escape each, its cause, and a clip of the seconds round it."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from mspacbot.core.arrays import Ints, Plain
from mspacbot.core.joystick import DIRECTIONS, Joystick
from mspacbot.core.state import Phase
from mspacbot.core.step import Step
from mspacbot.editions.worlds import CAUGHT, World

AFTER_STEPS = 120
"""A clip runs on until the picture shows the death, for this many steps at most."""
BLAME_STEPS = 180
"""Her last chance is looked for this far back. A clip holds one to two times as many steps."""
OUTLIVE_FRAMES = 60
"""A way out keeps her alive for this long after the death."""
_MOVE_FRAMES = 2
"""The search for a way out holds each move for this long."""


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


class Moment(NamedTuple):
    step: Step
    frame: int
    """The game's own count, which includes dropped frames."""
    world: World
    """The true world on which the step's move acts."""
    shown: World
    """The true world that the step's picture shows."""


class LastChance:
    """The last moment at which she could have escaped a death, found in the true world.

    It tries every sequence of moves from each moment before the death, the latest first.
    """

    def __init__(
        self,
        moments: Sequence[Moment],
        death_frame: int,
        advance: Callable[[World, Ints, int], None],
        exits: Ints,
    ) -> None:
        self._advance, self._exits, self._end = advance, exits, death_frame + OUTLIVE_FRAMES
        self._doomed: set[tuple[object, ...]] = set()
        self._moments = moments
        self._index: int | None = None
        """The index of the last moment with a way out. What happened next was fatal."""
        self.was_move_right = False
        """Whether the move chosen then would have left a way out, had it acted at once."""
        next_frame = death_frame
        for index, (step, frame, world, _) in reversed(list(enumerate(moments))):
            if self._has_way_out(world, frame):
                moved = self._after(world, step.decision.move, next_frame - frame)
                self._index, self.was_move_right = index, self._has_way_out(moved, next_frame)
                return
            next_frame = frame

    @property
    def exists(self) -> bool:
        return self._index is not None

    @property
    def when(self) -> str:
        return f"at frame {self.since(0)[0].step.state.frame}, her last chance"

    def since(self, delay: int) -> Sequence[Moment]:
        """The moments from `delay` frames before the last chance, when its move was chosen."""
        assert self._index is not None
        return self._moments[max(self._index - delay, 0) :]

    def landed_late(self) -> str:
        return f"the move chosen {self.when}, was right but landed late"

    def trapped_by(self, ghost: str) -> str:
        if not self.exists:
            return f"{ghost} caught her, and she had long had no way out"
        return f"the agent did not take the way out {self.when}, and {ghost} caught her"

    def _has_way_out(self, world: World, frame: int) -> bool:
        fields = ("x", "y", "heading", "ghost_x", "ghost_y")
        key = frame, *(world[name].tobytes() for name in fields)
        if world["outcome"] == CAUGHT or key in self._doomed:
            return False
        if frame >= self._end or any(
            self._has_way_out(self._after(world, stick, _MOVE_FRAMES), frame + _MOVE_FRAMES)
            for stick in map(Joystick.toward, DIRECTIONS)
        ):
            return True
        self._doomed.add(key)
        return False

    def _after(self, world: World, stick: Joystick, frames: int) -> World:
        later: World = world.copy()
        for _ in range(frames):
            self._advance(later, self._exits, stick.value)
        return later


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
