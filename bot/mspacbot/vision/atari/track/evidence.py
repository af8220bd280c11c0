"""How badly a world disagrees with a picture.

A pooled picture is made from two frames, so whoever moved between them is smeared: she on even
frames, and the ghosts on odd ones. A smeared sprite may be read as the earlier frame had it.
"""

from mspacbot.core.arrays import Ints
from mspacbot.core.compiled import inner_kernel
from mspacbot.editions.atari.shapes import (
    BLINK_BIT,
    MIRROR_BIT,
    MOUTHS,
    SPRITE_HEIGHT,
    SPRITE_WIDTH,
)
from mspacbot.editions.atari.world import is_absent, is_eyes, is_penned
from mspacbot.editions.worlds import GHOSTS, PLAYING, WAITING, World
from mspacbot.vision.atari.read.sighting import (
    BLUE,
    EYES_ONLY,
    NORMAL,
    ON_EVEN_FRAME,
    ON_ODD_FRAME,
    UNKNOWN,
    WHITE,
    Sighting,
)
from mspacbot.vision.atari.track.notes import Notes
from mspacbot.vision.atari.track.steering import (
    LONGEST_STRIDE,
    is_behind,
    is_she_smeared,
    pixels_apart,
)

LEFT_POWER_PILLS, RIGHT_POWER_PILLS = 0b0101, 0b1010
BLUE_TICK_BITS = 0x32
"""Edible ghosts are white while the fright ticks left have none of these bits."""
SHARED_LINES = 24
"""Ghosts take turns to be drawn if they are within this many lines. Measured: 22."""
LONG_UNSEEN_FRAMES = 6
"""Even four ghosts that take turns are each drawn sooner than this."""
WRONG_LOOK = 3
WRONG_CLOCK = 4
"""These two are costs, in pixels of a ghost's miss."""
# In pixels: how much nearer a ghost must be to be taken for an edible one when it was not.
NOT_EDIBLE_HANDICAP = 8
NEVER_SEEN_DISTANCE = 12


@inner_kernel
def clock_fits(clock: int, seen: Sighting) -> bool:
    """Her mouth shows the clock as the sprites' frame left it; the other signs, a frame later."""
    now = clock + 1
    if seen.parity == (ON_EVEN_FRAME if clock % 2 else ON_ODD_FRAME):
        return False
    shows_mouth = seen.mouth != UNKNOWN and not is_she_smeared(clock, seen)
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
def look_of(world: World, ghost: int) -> int:
    if world.edible[ghost]:
        return BLUE if world.fright_ticks & BLUE_TICK_BITS else WHITE
    return EYES_ONLY if is_eyes(world.mode[ghost]) else NORMAL


@inner_kernel
def ghost_distance(world: World, ghost: int, seen: Sighting, entry: int) -> int:
    x, y = world.ghost_x[ghost], world.ghost_y[ghost]
    seen_x, seen_y = seen.ghost_x[entry], seen.ghost_y[entry]
    distance, heading = pixels_apart(x, y, seen_x, seen_y), world.ghost_heading[ghost]
    was_there = is_penned(world.mode[ghost]) or is_behind(seen_x - x, seen_y - y, heading)
    if was_there and distance <= LONGEST_STRIDE and _are_ghosts_smeared(world.clock, seen):
        return 0
    return 0 if distance <= seen.ghost_slack[entry] else distance


@inner_kernel
def identify(world: World, notes: Notes, seen: Sighting, identities: Ints) -> None:
    """Say which ghost each sprite is. An edible one is the nearest that is not accounted for."""
    taken = 0
    for entry in range(seen.ghosts):
        identities[entry] = seen.ghost_identity[entry]
        if identities[entry] != UNKNOWN:
            taken |= 1 << identities[entry]
    while True:
        least, best_entry, best_ghost = 1000, UNKNOWN, UNKNOWN
        for entry in range(seen.ghosts):
            for ghost in range(GHOSTS):
                if identities[entry] != UNKNOWN or taken >> ghost & 1 or is_absent(world, ghost):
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
        identities[best_entry] = best_ghost
        taken |= 1 << best_ghost


@inner_kernel
def disagreement(world: World, notes: Notes, seen: Sighting, identities: Ints) -> int:
    """0 if the ghosts and the clock are exactly as drawn."""
    total = 0 if clock_fits(world.clock, seen) else WRONG_CLOCK
    identify(world, notes, seen, identities)
    for entry in range(seen.ghosts):
        ghost = identities[entry]
        total += min(ghost_distance(world, ghost, seen, entry), 4)
        total += WRONG_LOOK if look_of(world, ghost) != seen.ghost_look[entry] else 0
    return total


@inner_kernel
def is_missing(world: World, ghost: int, notes: Notes, seen: Sighting) -> bool:
    """Whether it has long been unseen, though nothing would keep it from being drawn there."""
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
