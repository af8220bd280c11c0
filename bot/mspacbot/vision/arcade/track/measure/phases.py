"""Where each sprite stands in its pattern of strides. On the machine each keeps its own beat."""

from mspacbot.core.arrays import Ints
from mspacbot.core.compiled import inner_kernel, int64
from mspacbot.editions.arcade.ghosts import speed_of
from mspacbot.editions.arcade.strides import BEAT_FRAMES, SPEED_FRAMES, STRIDES
from mspacbot.editions.arcade.world import HER_INDEX, OUTSIDE
from mspacbot.editions.worlds import World
from mspacbot.vision.arcade.track.measure.speeds import NO_STEP, pixels_along
from mspacbot.vision.arcade.track.measure.tallies import Measures

KEPT_A_FRAME = 0.94
"""The share of misses kept each frame. A phase may show only once a beat, so they must last."""
MOST_FRAMES = 3
"""Pictures more frames apart than this are ignored, since all phases then look alike."""
LEAD_TO_CHANGE = 0.6
"""Another phase is adopted only if it has this many fewer misses."""


@inner_kernel
def watch_phases(measures: Measures, before: World, after: World, exits: Ints, seen: int) -> None:
    """Update each mover's phase. `seen` has a bit for each mover that is in both pictures."""
    for ghost in range(after.ghosts):
        speed = speed_of(after, exits, ghost)
        is_steady = speed == speed_of(before, exits, ghost) and before.mode[ghost] == OUTSIDE
        if seen >> ghost & 1 and is_steady:
            right = after.ghost_x[ghost] - before.ghost_x[ghost]
            down = after.ghost_y[ghost] - before.ghost_y[ghost]
            step = pixels_along(
                right, down, before.ghost_heading[ghost], after.ghost_heading[ghost]
            )
            _judge_stride(measures, before, after, ghost, speed, step)
    right, down = after.x - before.x, after.y - before.y
    is_steady = before.heading == after.heading and not before.chewing and not right * down
    if seen >> HER_INDEX & 1 and is_steady and right | down:
        speed = int64(after.rules.her_speed[1 if after.fright_frames else 0])
        step = pixels_along(right, down, before.heading, after.heading)
        _judge_stride(measures, before, after, HER_INDEX, speed, step)


@inner_kernel
def _judge_stride(
    measures: Measures, before: World, after: World, mover: int, speed: int, pixels: int
) -> None:
    frames, misses = (after.clock - before.clock) & 255, measures.phase_misses[mover]
    if pixels == NO_STEP or not 0 < frames <= MOST_FRAMES:
        return
    best = 0
    for phase in range(BEAT_FRAMES):
        expected = 0
        for frame in range(frames):
            expected += STRIDES[speed, (before.clock + frame + phase) % SPEED_FRAMES]
        misses[phase] = misses[phase] * KEPT_A_FRAME**frames + (pixels != expected)
        best = phase if misses[phase] < misses[best] else best
    if misses[best] < misses[after.phase[mover]] - LEAD_TO_CHANGE:
        after.phase[mover] = best
