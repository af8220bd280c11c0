"""Why she died on the Atari, with the cartridge's memory as the witness."""

from collections import deque
from typing import NamedTuple

from mspacbot.bench.deaths import BLAME_STEPS, Death
from mspacbot.bench.memory import Memory
from mspacbot.core.arrays import Point
from mspacbot.core.compiled import copy_records
from mspacbot.core.state import Phase
from mspacbot.core.step import Step
from mspacbot.devices.console import Console
from mspacbot.editions.atari.forward_model import Belief
from mspacbot.editions.atari.lattice import WIDTH, exits_of, to_screen
from mspacbot.editions.atari.model import advance, gap_to_ghost
from mspacbot.editions.atari.world import GHOST_NAMES
from mspacbot.editions.worlds import GHOSTS, STICK_TOWARD

PLAYER_PIXELS = 2
GHOST_PIXELS = 3
"""A sprite that is read within these is read right."""
FORESIGHT_STEPS = 16


class _Moment(NamedTuple):
    step: Step
    frame: int
    drawn: Memory
    """What the step's sprites show."""


class CartridgeJudge:
    """The first cause that applies, in this order, is the one given.

    misread: she or the ghost that caught her was read in the wrong place or state.
    model error: that ghost went where the tracker's model, given her true path, did not take it.
    lag: she strayed from where the moves made, at the measured lag, should have taken her.
    trapped: none of those. All went as foreseen, and the agent saw the danger too late.
    """

    def __init__(self, console: Console) -> None:
        self._console = console
        self._moments: deque[_Moment] = deque(maxlen=BLAME_STEPS)
        self._last, self._last_frame = Memory.of(console), console.frames

    def observe(self, step: Step) -> Death | None:
        now, frame = Memory.of(self._console), self._console.frames
        # After dropped frames the memory behind the sprites was not seen. This is 2 pixels on.
        drawn = self._last if frame == self._last_frame + 1 else now
        if drawn.phase is Phase.PLAY:
            self._moments.append(_Moment(step, frame, drawn))
        has_died = now.phase is Phase.DYING and self._last.phase is not Phase.DYING
        self._last, self._last_frame = now, frame
        if not has_died:
            return None
        killer = min(range(GHOSTS), key=lambda ghost: gap_to_ghost(now.world, ghost))
        return Death(frame, *_cause(list(self._moments), killer))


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
    believed, true = copy_records(state.inferred.worlds)[0], moment.drawn.world.copy()
    for _ in range(FORESIGHT_STEPS):
        for world in (believed, true):
            advance(world, exits_of(state.maze), STICK_TOWARD[moment.drawn.player_direction])
    place = to_screen(believed.ghost_x[killer], believed.ghost_y[killer])
    return pixels_off(place, *to_screen(true.ghost_x[killer], true.ghost_y[killer])) > GHOST_PIXELS


def _was_key_late(moment: _Moment, later: list[_Moment]) -> bool:
    state = moment.step.state
    if state.maze is None or not isinstance(state.inferred, Belief):
        return False
    expected = copy_records(state.inferred.worlds)[0]
    sticks = [*state.inferred.coming.tolist(), moment.step.decision.move.value]
    for stick in sticks:
        advance(expected, exits_of(state.maze), stick)
    landed = next((m.drawn for m in later if m.drawn.world.clock == expected.clock), None)
    return landed is not None and landed.player_direction != expected.heading


def pixels_off(place: Point, x: float, y: float) -> float:
    across = abs(place.x - x)
    return max(min(across, WIDTH - across), abs(place.y - y))
