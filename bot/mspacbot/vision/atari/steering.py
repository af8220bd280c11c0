"""Work out when the joystick's moves reached the game, from where she went."""

from mspacbot.core.arrays import Ints
from mspacbot.core.compiled import inner_kernel
from mspacbot.editions.atari.lattice import WIDTH
from mspacbot.editions.atari.model import advance
from mspacbot.editions.worlds import PLAYING, STICK_TOWARD, World, Worlds
from mspacbot.vision.atari.sighting import UNKNOWN, Sighting
from mspacbot.vision.atari.trail import HISTORY_FRAMES, MOST_LAG_FRAMES, Trail

LAG_ERROR = 1000
LAG_MEMORY = 40
"""About how many telling moves the lag is averaged over."""


@inner_kernel
def remember_stick(trail: Trail, stick: int, frames: int) -> None:
    for age in range(HISTORY_FRAMES - 1, -1, -1):
        trail.history[age] = stick if age < frames else trail.history[age - frames]


@inner_kernel
def sticks_at_lag(trail: Trail, lag: int, frames: int, sticks: Ints) -> None:
    """The joystick on each of the frames that led to the picture's sprites, oldest first."""
    for frame in range(frames):
        sticks[frame] = trail.history[frames - frame + lag]


@inner_kernel
def pixels_apart(x: int, y: int, other_x: int, other_y: int) -> int:
    across = abs(x - other_x)
    return min(across, WIDTH - across) + abs(y - other_y)


@inner_kernel
def player_miss(world: World, seen: Sighting) -> int:
    if seen.x == 0:
        return 0
    turned = seen.heading != UNKNOWN and seen.heading != world.heading
    return pixels_apart(world.x, world.y, seen.x, seen.y) + int(turned)


@inner_kernel
def run_copy(best: World, scratch: Worlds, exits: Ints, sticks: Ints, frames: int) -> World:
    scratch[0] = best
    world: World = scratch[0]
    for frame in range(frames):
        advance(world, exits, sticks[frame])
    return world


@inner_kernel
def measure_lag(
    best: World,
    scratch: Worlds,
    trail: Trail,
    seen: Sighting,
    exits: Ints,
    sticks: Ints,
    frames: int,
) -> None:
    """Credit each lag under which the moves made would have put her where she is."""
    has_moved = False
    for age in range(1, frames + MOST_LAG_FRAMES):
        has_moved |= trail.history[age] != trail.history[age + 1]
    if seen.x == 0 or best.outcome != PLAYING or not has_moved:
        return
    fitting = 0
    for lag in range(MOST_LAG_FRAMES + 1):
        sticks_at_lag(trail, lag, frames, sticks)
        fitting |= (player_miss(run_copy(best, scratch, exits, sticks, frames), seen) == 0) << lag
    if fitting in (0, (2 << MOST_LAG_FRAMES) - 1):
        return
    for lag in range(MOST_LAG_FRAMES + 1):
        trail.lag_errors[lag] -= trail.lag_errors[lag] // LAG_MEMORY
        trail.lag_errors[lag] += 0 if fitting >> lag & 1 else LAG_ERROR
    for lag in range(MOST_LAG_FRAMES + 1):
        if trail.lag_errors[lag] < trail.lag_errors[trail.lag]:
            trail.lag = lag


@inner_kernel
def explain_her_path(
    best: World,
    scratch: Worlds,
    trail: Trail,
    seen: Sighting,
    exits: Ints,
    sticks: Ints,
    frames: int,
) -> None:
    """Fill `sticks` with moves that take her to where she is seen.

    The ghosts' choices depend on her place on every frame, drawn or not. The moves really made come
    first, at each lag; then, as a person may be playing, any direction from any frame on.
    """
    least_miss, choice = 1000, 0
    for attempt in range(2 + MOST_LAG_FRAMES + 4 * frames):
        _fill_attempt(trail, attempt, frames, sticks)
        miss = player_miss(run_copy(best, scratch, exits, sticks, frames), seen)
        if miss == 0:
            return
        if miss < least_miss:
            least_miss, choice = miss, attempt
    _fill_attempt(trail, choice, frames, sticks)


@inner_kernel
def _fill_attempt(trail: Trail, attempt: int, frames: int, sticks: Ints) -> None:
    guess = attempt - 2 - MOST_LAG_FRAMES
    if guess < 0:
        sticks_at_lag(trail, attempt - 1 if attempt else trail.lag, frames, sticks)
    else:
        for frame in range(frames):
            sticks[frame] = STICK_TOWARD[guess % 4] if frame >= guess // 4 else 0
