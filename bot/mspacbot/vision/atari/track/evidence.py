"""How badly a world disagrees with a picture.

A pooled picture is made from two frames, so whoever moved between them is smeared: she on even
frames, and the ghosts on odd ones. A smeared sprite may be read as the earlier frame had it.
"""

from mspacbot.core.arrays import Records
from mspacbot.core.compiled import inner_kernel
from mspacbot.editions.atari.lattice import DOOR_X, DOOR_Y, PEN_BOTTOM, START_X, START_Y, WIDTH
from mspacbot.editions.atari.shapes import (
    BLINK_BIT,
    MIRROR_BIT,
    MOUTHS,
    SPRITE_HEIGHT,
    SPRITE_WIDTH,
)
from mspacbot.editions.atari.world import is_absent, is_eyes, is_penned
from mspacbot.editions.worlds import DX, DY, GHOSTS, PLAYING, WAITING, World
from mspacbot.vision.atari.read import sighting
from mspacbot.vision.atari.read.sighting import UNKNOWN, Sighting
from mspacbot.vision.atari.track.notes import Notes

LEFT_POWER_PILLS, RIGHT_POWER_PILLS = 0b0101, 0b1010
BLUE_TICK_BITS = 0x32
"""Edible ghosts are white while the fright ticks left have none of these bits."""
SHARED_LINES = 24
"""Ghosts take turns to be drawn if they are within this many lines. Measured: 22."""
LONG_UNSEEN_FRAMES = 6
"""Even four ghosts that take turns are each drawn sooner than this."""
WRONG_STATE = 3
WRONG_CLOCK = 4
"""What a wrong state and a wrong clock cost, in pixels of error in a ghost's place."""
# Distances for `identify`, in pixels: extra for a ghost not edible, and fixed for one never seen.
NOT_EDIBLE_HANDICAP = 8
NEVER_SEEN_DISTANCE = 12
LONGEST_STRIDE = 2
"""No sprite moves more pixels than this in one frame."""
_IN_PEN, _AT_DOOR, _ELSEWHERE = 1, 2, 4


@inner_kernel
def pixels_apart(x: int, y: int, other_x: int, other_y: int) -> int:
    across = abs(x - other_x)
    return min(across, WIDTH - across) + abs(y - other_y)


@inner_kernel
def _is_behind(dx: int, dy: int, heading: int) -> bool:
    """Whether this offset from a sprite points back the way that it came."""
    across = (dx + WIDTH // 2) % WIDTH - WIDTH // 2
    return bool(across * DX[heading] + dy * DY[heading] < 0)


@inner_kernel
def _is_she_smeared(clock: int, seen: Sighting) -> bool:
    return bool(seen.is_pooled and clock % 2 == 0)


@inner_kernel
def player_miss(world: World, seen: Sighting) -> int:
    """Pixels between her place in the world and in the picture, and 1 for a wrong heading."""
    if seen.x == 0:
        return 0
    distance = pixels_apart(world.x, world.y, seen.x, seen.y)
    if _is_she_smeared(world.clock, seen):
        was_there = _is_behind(seen.x - world.x, seen.y - world.y, world.heading)
        return 0 if was_there and distance <= LONGEST_STRIDE else distance
    return distance + int(seen.heading != UNKNOWN and seen.heading != world.heading)


@inner_kernel
def clock_fits(clock: int, seen: Sighting) -> bool:
    """Whether the picture fits `clock`. Her mouth shows `clock`; other signs show `clock + 1`."""
    now = clock + 1
    if seen.parity == (sighting.ON_EVEN_FRAME if clock % 2 else sighting.ON_ODD_FRAME):
        return False
    shows_mouth = seen.mouth != UNKNOWN and not _is_she_smeared(clock, seen)
    if shows_mouth and seen.mouth != MOUTHS[clock >> 2 & 3]:
        return False
    shows_mirror = seen.mirrored != UNKNOWN and not (seen.is_pooled and now % MIRROR_BIT == 0)
    if shows_mirror and bool(seen.mirrored) != bool(now & MIRROR_BIT):
        return False
    if seen.is_pooled and now % BLINK_BIT == 0:
        return True  # One frame has the left power pills, and the other the right ones.
    return not seen.power_pills & (RIGHT_POWER_PILLS if now & BLINK_BIT else LEFT_POWER_PILLS)


@inner_kernel
def _are_ghosts_smeared(clock: int, seen: Sighting) -> bool:
    return bool(seen.is_pooled and clock % 2)


@inner_kernel
def state_of(world: World, ghost: int) -> int:
    if world.edible[ghost]:
        return sighting.BLUE if world.fright_ticks & BLUE_TICK_BITS else sighting.WHITE
    return sighting.EYES_ONLY if is_eyes(world.mode[ghost]) else sighting.NORMAL


@inner_kernel
def ghost_distance(world: World, ghost: int, seen: Sighting, entry: int) -> int:
    x, y = world.ghost_x[ghost], world.ghost_y[ghost]
    seen_x, seen_y = seen.ghost_x[entry], seen.ghost_y[entry]
    distance, heading = pixels_apart(x, y, seen_x, seen_y), world.ghost_heading[ghost]
    was_there = is_penned(world.mode[ghost]) or _is_behind(seen_x - x, seen_y - y, heading)
    if was_there and distance <= LONGEST_STRIDE and _are_ghosts_smeared(world.clock, seen):
        return 0
    return 0 if distance <= seen.ghost_slack[entry] else distance


@inner_kernel
def identify(world: World, notes: Notes, seen: Sighting) -> None:
    """Fill `seen.ghost_match`. An edible sprite is taken for the nearest ghost that is left."""
    taken = 0
    for entry in range(seen.ghosts):
        seen.ghost_match[entry] = seen.ghost_identity[entry]
        if seen.ghost_match[entry] != UNKNOWN:
            taken |= 1 << seen.ghost_match[entry]
    while True:
        least, best_entry, best_ghost = 1000, UNKNOWN, UNKNOWN
        for entry in range(seen.ghosts):
            for ghost in range(GHOSTS):
                if (
                    seen.ghost_match[entry] != UNKNOWN
                    or taken >> ghost & 1
                    or is_absent(world, ghost)
                ):
                    continue
                x, y = world.ghost_x[ghost], world.ghost_y[ghost]
                distance = pixels_apart(x, y, seen.ghost_x[entry], seen.ghost_y[entry])
                distance += ghost_distance(world, ghost, seen, entry) * seen.is_pooled
                if notes.last_x[ghost] == 0:
                    distance = NEVER_SEEN_DISTANCE
                elif not world.edible[ghost]:
                    # On the very spot it is likelier that the model has mistimed the fright.
                    distance += NOT_EDIBLE_HANDICAP if distance > 1 else 1
                if distance < least:
                    least, best_entry, best_ghost = distance, entry, ghost
        if best_entry == UNKNOWN:
            return
        seen.ghost_match[best_entry] = best_ghost
        taken |= 1 << best_ghost


@inner_kernel
def disagreement(world: World, notes: Notes, seen: Sighting) -> int:
    """The cost of a world's errors. It is 0 if the ghosts and the clock are exactly as drawn."""
    total = 0 if clock_fits(world.clock, seen) else WRONG_CLOCK
    identify(world, notes, seen)
    for entry in range(seen.ghosts):
        ghost = seen.ghost_match[entry]
        total += min(ghost_distance(world, ghost, seen, entry), 4)
        total += WRONG_STATE if state_of(world, ghost) != seen.ghost_state[entry] else 0
    return total


@inner_kernel
def is_missing(world: World, ghost: int, notes: Notes, seen: Sighting) -> bool:
    """Whether a ghost has long been unseen, though nothing would hide it where the world has it."""
    if notes.unseen[ghost] < LONG_UNSEEN_FRAMES or not notes.last_x[ghost] or not seen.ghosts:
        return False
    if seen.has_more_ghosts:
        return False
    x, y = world.ghost_x[ghost], world.ghost_y[ghost]
    for entry in range(seen.ghosts):
        if abs(seen.ghost_y[entry] - y) <= SHARED_LINES:
            return False
    return not (is_absent(world, ghost) or overlap(x, y, world.x, world.y))


@inner_kernel
def overlap(x: int, y: int, other_x: int, other_y: int) -> bool:
    """Whether sprites at the two places touch."""
    return pixels_apart(x, 0, other_x, 0) <= SPRITE_WIDTH and abs(y - other_y) <= SPRITE_HEIGHT


@inner_kernel
def is_halted(world: World) -> bool:
    """Whether the model has stopped the game, for a pause or for good."""
    return bool(world.pause_ticks or (world.outcome != PLAYING and world.outcome != WAITING))


@inner_kernel
def signs_of_start(sightings: Records, absent_ghosts: int) -> tuple[bool, bool]:
    """Whether all the sprites are at their starting places, and whether any has surely left.

    Red is at the door, and the others are on one spot in the pen, where one at a time shows.
    """
    seen = sightings[0]
    places = _IN_PEN if seen.has_more_ghosts else 0
    for entry in range(seen.ghosts):
        x, y = seen.ghost_x[entry], seen.ghost_y[entry]
        if x == DOOR_X and y in (DOOR_Y, PEN_BOTTOM):
            places |= _AT_DOOR if y == DOOR_Y else _IN_PEN
        else:
            places |= _ELSEWHERE
    is_she_there = seen.x == START_X and seen.y == START_Y
    are_ghosts_there = places == (_IN_PEN if absent_ghosts else _IN_PEN | _AT_DOOR)
    # Pooling mixes the ghosts in the pen, which may then be misplaced.
    has_ghost_left = places & _ELSEWHERE != 0 and not seen.is_pooled
    return is_she_there and are_ghosts_there, has_ghost_left or (seen.x != 0 and not is_she_there)
