"""Bring a world back in line with a picture that it did not predict."""

from mspacbot.core.arrays import Ints
from mspacbot.core.chance import draw
from mspacbot.core.compiled import inner_kernel
from mspacbot.editions.atari import world as modes
from mspacbot.editions.atari.ghosts import ALL_GHOSTS, frighten
from mspacbot.editions.atari.lattice import (
    ACROSS,
    ALONG,
    DOOR_X,
    DOOR_Y,
    PEN_BOTTOM,
    PEN_LEFT,
    PEN_RIGHT,
    PEN_TOP,
    WIDTH,
)
from mspacbot.editions.atari.model import POWER_PILL_X, POWER_PILL_Y, eat_ghost
from mspacbot.editions.atari.world import CORNERS, FLASH_TICKS, is_eyes, is_penned
from mspacbot.editions.worlds import DOWN, GHOSTS, LEFT, RIGHT, UP, World
from mspacbot.vision.atari.read.sighting import BLUE, EYES_ONLY, WHITE, Sighting
from mspacbot.vision.atari.track.evidence import (
    BLUE_TICK_BITS,
    clock_fits,
    ghost_distance,
    state_of,
)
from mspacbot.vision.atari.track.notes import Notes

SHOWN_CLOCK_PERIOD = 32
"""The picture shows the clock's low five bits. The others are found by what the ghosts do."""
POWER_PILL_REACH = 20


@inner_kernel
def inside_pen(x: int, y: int) -> bool:
    is_on_lap = PEN_LEFT <= x <= PEN_RIGHT and PEN_TOP <= y <= PEN_BOTTOM
    return is_on_lap or (x == DOOR_X and DOOR_Y < y < PEN_TOP)


@inner_kernel
def is_along_track(track: int, heading: int) -> bool:
    return bool(track & (ACROSS if heading & 1 else ALONG))


@inner_kernel
def _outward(attempt: int) -> int:
    """The nth offset of the series 0, 1, -1, 2, -2 and so on."""
    return (attempt + 1) // 2 * (1 if attempt % 2 else -1)


@inner_kernel
def fit_clock(world: World, seen: Sighting) -> None:
    """Shift the clock by the least amount that makes it fit the picture."""
    for attempt in range(SHOWN_CLOCK_PERIOD):
        shift = _outward(attempt)
        if clock_fits((world.clock + shift) & 255, seen):
            world.clock = (world.clock + shift) & 255
            return


@inner_kernel
def fit_ghost(
    world: World, ghost: int, notes: Notes, seen: Sighting, entry: int, tracks: Ints
) -> bool:
    """Move a ghost to where it is seen. Returns whether it had gone another way, rather than being
    a pixel early or late."""
    if state_of(world, ghost) != seen.ghost_state[entry]:
        _repair_state(world, ghost, seen.ghost_state[entry], notes.last_x[ghost] == 0)
    distance = ghost_distance(world, ghost, seen, entry)
    if distance == 0:
        return False
    x, y = seen.ghost_x[entry], seen.ghost_y[entry]
    world.ghost_x[ghost], world.ghost_y[ghost] = x, y
    if inside_pen(x, y):
        _repair_in_pen(world, ghost, notes, distance)
        return distance > 1
    was_penned, expected = is_penned(world.mode[ghost]), world.ghost_heading[ghost]
    world.ghost_heading[ghost] = _heading_since_seen(world, ghost, notes, tracks[x, y])
    is_jitter = distance == 1 and not was_penned and not world.edible[ghost]
    if is_jitter and world.ghost_heading[ghost] == expected ^ 2:
        world.ghost_heading[ghost] = expected  # Only fright turns a ghost back.
    strayed = was_penned or distance > 3 or world.ghost_heading[ghost] != expected
    if is_eyes(world.mode[ghost]):
        world.mode[ghost] = modes.EYES
    elif strayed:
        _guess_mode(world, ghost, notes, was_penned and notes.last_x[ghost] != 0)
    return bool(strayed)


@inner_kernel
def _repair_state(world: World, ghost: int, state: int, is_new: bool) -> None:
    """Give a ghost the state seen. If it `is_new`, it already had that when the game was joined."""
    mode, is_edible = world.mode[ghost], state in (BLUE, WHITE)
    if state == EYES_ONLY:
        if is_new:
            world.mode[ghost] = modes.EYES
        else:
            eat_ghost(world, ghost)
    elif is_eyes(mode):
        world.mode[ghost] = modes.LEAVING_PEN if mode == modes.ENTERING_PEN else modes.CHASE
        if is_edible:  # The model had it eaten too soon.
            world.pause_ticks, world.chain = 0, max(world.chain - 1, 0)
    elif is_edible and not (is_new or world.edible[ghost]) and _take_near_power_pill(world):
        frighten(world)
    world.edible[ghost] = is_edible
    if is_edible:
        if is_new and not world.fright_ticks:
            world.fright_ticks = max(world.full_fright_ticks, FLASH_TICKS + 3)
        _repair_fright_ticks(world, state)


@inner_kernel
def _take_near_power_pill(world: World) -> bool:
    for index in range(4):
        gap = abs(world.x - POWER_PILL_X[index]) + abs(world.y - POWER_PILL_Y[index])
        if gap <= POWER_PILL_REACH and world.power_pills >> index & 1:
            world.power_pills ^= 1 << index
            return True
    return False


@inner_kernel
def _repair_fright_ticks(world: World, state: int) -> None:
    for attempt in range(128):
        ticks = world.fright_ticks - _outward(attempt)
        if 0 < ticks < 64 and state == (BLUE if ticks & BLUE_TICK_BITS else WHITE):
            world.fright_ticks = ticks
            return


@inner_kernel
def _repair_in_pen(world: World, ghost: int, notes: Notes, distance: int) -> None:
    mode, is_in_door = world.mode[ghost], world.ghost_y[ghost] < PEN_TOP
    if is_eyes(mode) and world.ghost_x[ghost] == DOOR_X and world.ghost_y[ghost] <= PEN_TOP:
        world.mode[ghost] = modes.ENTERING_PEN
        world.ghost_heading[ghost] |= 1  # Eyes reach the door going across, and keep that heading.
    elif is_in_door:
        world.mode[ghost], world.ghost_heading[ghost] = modes.LEAVING_PEN, 0
    elif mode != modes.IN_PEN or distance > 1 or draw(notes, 4) == 0:
        world.mode[ghost], world.ghost_heading[ghost] = modes.IN_PEN, draw(notes, 4)


@inner_kernel
def _heading_since_seen(world: World, ghost: int, notes: Notes, track: int) -> int:
    """The ghost's heading, judged from its last sighting and the corridor that it is on."""
    dx = dy = 0
    if notes.last_x[ghost]:
        dx = (world.ghost_x[ghost] - notes.last_x[ghost] + WIDTH * 3 // 2) % WIDTH - WIDTH // 2
        dy = world.ghost_y[ghost] - notes.last_y[ghost]
    if track & ACROSS and dx and (abs(dx) >= abs(dy) or not track & ALONG):
        return RIGHT if dx > 0 else LEFT
    if track & ALONG and dy:
        return DOWN if dy > 0 else UP
    heading = int(world.ghost_heading[ghost])
    if notes.last_x[ghost] and is_along_track(track, heading):
        return heading
    return 2 * draw(notes, 2) + (1 if track & ACROSS else 0)


@inner_kernel
def _guess_mode(world: World, ghost: int, notes: Notes, has_left_pen: bool) -> None:
    guess = draw(notes, CORNERS if has_left_pen else 9)
    if guess < CORNERS:
        world.mode[ghost] = guess
    else:
        world.mode[ghost] = modes.CHASE if guess < 7 else modes.WANDER + draw(notes, 8)
    world.chasers = 0
    for other in range(GHOSTS):
        world.chasers |= (world.mode[other] == modes.CHASE) << other
    world.all_chase = world.chasers == ALL_GHOSTS
    if world.all_chase:
        world.scatter_count = draw(notes, 8)
    else:
        world.scatter_count = min(world.scatter_count, 2)
