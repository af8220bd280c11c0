"""How badly a world disagrees with a picture."""

from mspacbot.core.arrays import Ints
from mspacbot.core.compiled import inner_kernel
from mspacbot.editions.atari.shapes import BLINK_BIT, MIRROR_BIT, MOUTHS
from mspacbot.editions.atari.world import is_eyes
from mspacbot.editions.worlds import GHOSTS, PLAYING, WAITING, World
from mspacbot.vision.atari.notes import Notes
from mspacbot.vision.atari.sighting import BLUE, EYES_ONLY, NORMAL, UNKNOWN, WHITE, Sighting
from mspacbot.vision.atari.steering import pixels_apart

LEFT_POWER_PILLS, RIGHT_POWER_PILLS = 0b0101, 0b1010
BLUE_TICK_BITS = 0x32
"""Edible ghosts are white while the fright ticks left have none of these bits."""
WRONG_LOOK = 3
WRONG_CLOCK = 4
# In pixels: how much nearer a ghost must be to be taken for an edible one when it was not.
NOT_EDIBLE_HANDICAP = 8
NEVER_SEEN_DISTANCE = 12


@inner_kernel
def clock_fits(clock: int, seen: Sighting) -> bool:
    """Her mouth shows the clock as the sprites' frame left it; the other signs, a frame later."""
    now = clock + 1
    if seen.mouth != UNKNOWN and seen.mouth != MOUTHS[clock >> 2 & 3]:
        return False
    if seen.mirrored != UNKNOWN and bool(seen.mirrored) != bool(now & MIRROR_BIT):
        return False
    return not seen.power_pills & (RIGHT_POWER_PILLS if now & BLINK_BIT else LEFT_POWER_PILLS)


@inner_kernel
def look_of(world: World, ghost: int) -> int:
    if world.edible[ghost]:
        return BLUE if world.fright_ticks & BLUE_TICK_BITS else WHITE
    return EYES_ONLY if is_eyes(world.mode[ghost]) else NORMAL


@inner_kernel
def ghost_distance(world: World, ghost: int, seen: Sighting, entry: int) -> int:
    x, y = world.ghost_x[ghost], world.ghost_y[ghost]
    return pixels_apart(x, y, seen.ghost_x[entry], seen.ghost_y[entry])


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
                if identities[entry] != UNKNOWN or taken >> ghost & 1:
                    continue
                distance = ghost_distance(world, ghost, seen, entry)
                if notes.last_x[ghost] == 0:
                    distance = NEVER_SEEN_DISTANCE
                elif not world.edible[ghost]:
                    distance += NOT_EDIBLE_HANDICAP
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
def is_halted(world: World) -> bool:
    """Whether the model has stopped the game, for a pause or for good."""
    return bool(world.pause_ticks or (world.outcome != PLAYING and world.outcome != WAITING))
