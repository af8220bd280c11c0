"""When to call a turn, so that its key does the same whether it comes early or late."""

from mspacbot.core.arrays import Ints
from mspacbot.core.compiled import inner_kernel, kernel
from mspacbot.editions.forward import advance, run_keys
from mspacbot.editions.worlds import PLAYING, STICK_TOWARD, TICK_FRAMES, Worlds

_TRIAL_FRAMES = 2
"""A key is tried for this many frames, since on the Atari she moves on every second frame."""


@kernel
def run_up(seen: Worlds, exits: Ints, sticks: Ints, course: Worlds) -> None:
    """Fill `course` with the world before each of `sticks`."""
    for frame in range(len(sticks)):
        course[frame] = seen[0]
        run_keys(course[frame], exits, sticks[:frame])
        course[frame].outcome = PLAYING


@kernel
def next_turn(course: Worlds, start: int) -> tuple[int, int]:
    """The first frame from `start` whose key turns her, and her new heading; or the end and -1."""
    for frame in range(start, len(course) - 1):
        if course[frame + 1].heading != course[frame].heading:
            return frame, int(course[frame + 1].heading)
    return len(course) - 1, -1


@kernel
def key_window(course: Worlds, exits: Ints, turn: int) -> tuple[int, int]:
    """The first and the last frame on which a turn's key may land.

    They are the same where she turns back, or has waited at a wall.
    """
    way, trial = course[turn + 1].heading, course[:1].copy()
    last = turn
    while last > 0 and _changes_course(course, last - 1, exits, way, trial):
        last -= 1
        if turn - last > TICK_FRAMES:
            return turn, turn
    if way == course[turn].heading ^ 2:
        return turn, turn
    first = last
    while first > 0 and not _changes_course(course, first - 1, exits, way, trial):
        first -= 1
    return first, last + _grace(course, last, exits, way, trial)


@inner_kernel
def _grace(course: Worlds, frame: int, exits: Ints, way: int, trial: Worlds) -> int:
    """For how long after `frame` a key still makes the turn, though not quite as planned."""
    for frames in range(1, TICK_FRAMES + 1):
        trial[0] = course[frame]
        for count in range(frames + _TRIAL_FRAMES):
            advance(trial[0], exits, STICK_TOWARD[course[frame].heading if count < frames else way])
        if trial[0].heading != way:
            return frames - 1
    return TICK_FRAMES


@inner_kernel
def _changes_course(course: Worlds, frame: int, exits: Ints, way: int, trial: Worlds) -> bool:
    trial[0] = course[frame]
    for later in range(frame + 1, min(frame + 1 + _TRIAL_FRAMES, len(course))):
        if course[later].clock != course[later - 1].clock:  # In a pause no key matters.
            advance(trial[0], exits, STICK_TOWARD[way])
    return bool(trial[0].heading == way or trial[0].heading != course[later].heading)
