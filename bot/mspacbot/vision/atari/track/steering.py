"""Work out when the joystick's moves reached the game, from where she went."""

from typing import NamedTuple

from mspacbot.core.arrays import Ints
from mspacbot.core.compiled import inner_kernel
from mspacbot.editions.atari.lattice import WIDTH
from mspacbot.editions.atari.model import advance
from mspacbot.editions.worlds import DX, DY, PLAYING, STICK_TOWARD, World, Worlds
from mspacbot.vision.atari.read.sighting import UNKNOWN, Sighting
from mspacbot.vision.atari.track.notes import MOST_LAG_FRAMES, Notes
from mspacbot.vision.lag import charge_lags

LONGEST_STRIDE = 2
"""No sprite moves more pixels than this in one frame."""


class Trial(NamedTuple):
    """What it takes to run the frames since the last picture again, under other moves."""

    best: World
    scratch: Worlds
    notes: Notes
    seen: Sighting
    exits: Ints
    sticks: Ints
    """The moves being tried, oldest first."""


@inner_kernel
def sticks_at_lag(notes: Notes, lag: int, frames: int, sticks: Ints) -> None:
    """The joystick on each of the frames that led to the picture's sprites, oldest first."""
    for frame in range(frames):
        sticks[frame] = notes.history[frames - frame + lag]


@inner_kernel
def pixels_apart(x: int, y: int, other_x: int, other_y: int) -> int:
    across = abs(x - other_x)
    return min(across, WIDTH - across) + abs(y - other_y)


@inner_kernel
def is_behind(dx: int, dy: int, heading: int) -> bool:
    across = (dx + WIDTH // 2) % WIDTH - WIDTH // 2
    return bool(across * DX[heading] + dy * DY[heading] < 0)


@inner_kernel
def is_she_smeared(clock: int, seen: Sighting) -> bool:
    return bool(seen.is_pooled and clock % 2 == 0)


@inner_kernel
def player_miss(world: World, seen: Sighting) -> int:
    if seen.x == 0:
        return 0
    distance = pixels_apart(world.x, world.y, seen.x, seen.y)
    if is_she_smeared(world.clock, seen):
        was_there = is_behind(seen.x - world.x, seen.y - world.y, world.heading)
        return 0 if was_there and distance <= LONGEST_STRIDE else distance
    return distance + int(seen.heading != UNKNOWN and seen.heading != world.heading)


@inner_kernel
def run_copy(trial: Trial, frames: int) -> World:
    trial.scratch[0] = trial.best
    world: World = trial.scratch[0]
    for frame in range(frames):
        advance(world, trial.exits, trial.sticks[frame])
    return world


@inner_kernel
def measure_lag(trial: Trial, frames: int) -> None:
    """Credit each lag under which the moves made would have put her where she is."""
    notes, seen = trial.notes, trial.seen
    has_moved = False
    for age in range(1, frames + MOST_LAG_FRAMES):
        has_moved |= notes.history[age] != notes.history[age + 1]
    if seen.x == 0 or trial.best.outcome != PLAYING or not has_moved:
        return
    if seen.is_pooled and seen.x == trial.best.x and seen.y == trial.best.y:
        return  # That may be the earlier of its two frames.
    fitting = 0
    for lag in range(MOST_LAG_FRAMES + 1):
        sticks_at_lag(notes, lag, frames, trial.sticks)
        world = run_copy(trial, frames)
        is_there = world.x == seen.x and world.y == seen.y
        fitting |= (is_there and player_miss(world, seen) == 0) << lag
    notes.lag = charge_lags(notes.lag_errors, fitting, notes.lag)


@inner_kernel
def explain_her_path(trial: Trial, frames: int) -> None:
    """Fill `sticks` with moves that take her to where she is seen.

    The ghosts' choices depend on her place on every frame, drawn or not. The moves really made come
    first, at each lag; then, as a person may be playing, any direction from any frame on.
    """
    notes, seen, sticks = trial.notes, trial.seen, trial.sticks
    least_miss, choice = 1000, 0
    for attempt in range(2 + MOST_LAG_FRAMES + 4 * frames):
        _fill_attempt(notes, attempt, frames, sticks)
        miss = player_miss(run_copy(trial, frames), seen)
        if miss == 0:
            return
        if miss < least_miss:
            least_miss, choice = miss, attempt
    _fill_attempt(notes, choice, frames, sticks)


@inner_kernel
def _fill_attempt(notes: Notes, attempt: int, frames: int, sticks: Ints) -> None:
    guess = attempt - 2 - MOST_LAG_FRAMES
    if guess < 0:
        sticks_at_lag(notes, attempt - 1 if attempt else notes.lag, frames, sticks)
    else:
        for frame in range(frames):
            sticks[frame] = STICK_TOWARD[guess % 4] if frame >= guess // 4 else 0
