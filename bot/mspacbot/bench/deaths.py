"""Class each death by its cause, with the cartridge's memory as the judge."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from mspacbot.bench.accuracy import GHOST_PIXELS, PLAYER_PIXELS, pixels_off
from mspacbot.bench.memory import Memory
from mspacbot.core.arrays import Plain
from mspacbot.core.compiled import copy_records
from mspacbot.core.state import Phase
from mspacbot.core.step import Step
from mspacbot.devices.console import Console
from mspacbot.editions.atari.lattice import exits_of, to_screen
from mspacbot.editions.atari.model import STICK_TOWARD, advance, gap_to_ghost
from mspacbot.editions.atari.world import GHOST_NAMES, GHOSTS, Belief

SNAPSHOT_STEPS = 180
"""A death is kept with between one and two times this many steps before it."""
BLAME_STEPS = 60
"""A cause is looked for this far back."""
FORESIGHT_STEPS = 16


class _Moment(NamedTuple):
    step: Step
    frame: int
    drawn: Memory
    """What the step's sprites show."""


class DeathWatch:
    """The first cause that applies, in this order, is the one given.

    misread: she or the ghost that caught her was read in the wrong place or state.
    model error: that ghost went where the tracker's model, given her true path, did not take it.
    lag: she strayed from where the moves made, at the measured lag, should have taken her.
    trapped: none of those. All went as foreseen, and the agent saw the danger too late.
    """

    def __init__(
        self,
        console: Console,
        keep: Callable[[list[Step], Plain, str], None] | None,
        snapshot: Callable[[], Plain],
    ) -> None:
        self.deaths: list[Plain] = []
        self._console, self._keep, self._snapshot = console, keep, snapshot
        self._moments: deque[_Moment] = deque(maxlen=2 * SNAPSHOT_STEPS + 1)
        self._snapshots: deque[tuple[int, Plain]] = deque(maxlen=2)
        self._last, self._last_frame = Memory.of(console), console.frames

    def observe(self, step: Step) -> None:
        """Call after each step, before the console advances."""
        now, frame = Memory.of(self._console), self._console.frames
        # After dropped frames the memory behind the sprites was not seen. This is 2 pixels on.
        self._moments.append(
            _Moment(step, frame, self._last if frame == self._last_frame + 1 else now)
        )
        if now.phase is Phase.DYING and self._last.phase is not Phase.DYING:
            self._note_death(step, now)
        if self._keep and step.state.frame % SNAPSHOT_STEPS == 0:
            self._snapshots.append((step.state.frame, self._snapshot()))
        self._last, self._last_frame = now, frame

    def _note_death(self, step: Step, now: Memory) -> None:
        killer = min(range(GHOSTS), key=lambda ghost: gap_to_ghost(now.world, ghost))
        recent = [m for m in self._moments if m.drawn.phase is Phase.PLAY][-BLAME_STEPS:]
        cause, detail = _cause(recent, killer)
        frame = self._console.frames
        self.deaths.append(
            {"frame": frame, "level": step.state.level, "cause": cause, "detail": detail}
        )
        if self._keep and self._snapshots:
            after, snapshot = self._snapshots[0]
            steps = [moment.step for moment in self._moments if moment.step.state.frame > after]
            self._keep(steps, snapshot, f"frame{frame}-{cause.replace(' ', '-')}")


def _cause(moments: list[_Moment], killer: int) -> tuple[str, str]:
    name = GHOST_NAMES[killer]
    for moment in moments:
        if not _is_read_right(moment, killer):
            return "misread", f"she or {name} was misread at frame {moment.frame}"
    for moment in moments:
        if _took_unforeseen_way(moment, killer):
            return "model error", f"{name} had been misjudged by frame {moment.frame}"
    for index, moment in enumerate(moments[:-1]):
        if _was_key_late(moment, moments[index + 1 : index + FORESIGHT_STEPS]):
            return "lag", f"a move made by frame {moment.frame} landed late"
    return "trapped", f"{name} caught her with nothing unforeseen"


def _is_read_right(moment: _Moment, killer: int) -> bool:
    state, drawn = moment.step.state, moment.drawn
    ghost = next((ghost for ghost in state.ghosts if ghost.name is GHOST_NAMES[killer]), None)
    return (
        state.player is not None
        and ghost is not None
        and pixels_off(drawn.player, state.player.x, state.player.y) <= PLAYER_PIXELS
        and pixels_off(drawn.ghost(killer), ghost.x, ghost.y) <= GHOST_PIXELS
        and ghost.state is drawn.ghost_state(killer)
    )


def _took_unforeseen_way(moment: _Moment, killer: int) -> bool:
    """Whether belief and truth, given the same moves, soon have that ghost in different places."""
    state = moment.step.state
    if state.maze is None or not isinstance(state.inferred, Belief):
        return False
    believed, true = copy_records(state.inferred.worlds[:1])[0], moment.drawn.world.copy()
    for _ in range(FORESIGHT_STEPS):
        for world in (believed, true):
            advance(world, exits_of(state.maze), STICK_TOWARD[moment.drawn.player_direction])
    place = to_screen(believed.ghost_x[killer], believed.ghost_y[killer])
    return pixels_off(place, *to_screen(true.ghost_x[killer], true.ghost_y[killer])) > GHOST_PIXELS


def _was_key_late(moment: _Moment, later: list[_Moment]) -> bool:
    state = moment.step.state
    if state.maze is None or not isinstance(state.inferred, Belief):
        return False
    expected = copy_records(state.inferred.worlds[:1])[0]
    sticks = [*state.inferred.coming.tolist(), moment.step.decision.move.value]
    for stick in sticks:
        advance(expected, exits_of(state.maze), stick)
    landed = next((m.drawn for m in later if m.drawn.world.clock == expected.clock), None)
    return landed is not None and landed.player_direction != expected.heading
