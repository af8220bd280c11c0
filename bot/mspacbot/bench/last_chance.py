"""The last moment at which she could have escaped a death, found in the game's true state."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from mspacbot.core.arrays import Ints
from mspacbot.core.joystick import DIRECTIONS, Joystick
from mspacbot.core.step import Step
from mspacbot.editions.worlds import CAUGHT, World

OUTLIVE_FRAMES = 60
"""A way out keeps her alive for this long after the death."""
_MOVE_FRAMES = 2
"""The search for a way out holds each move for this long."""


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
