"""Whether a picture has the sprites where each life begins."""

from mspacbot.core.arrays import Records
from mspacbot.core.compiled import inner_kernel
from mspacbot.editions.atari.lattice import DOOR_X, DOOR_Y, PEN_BOTTOM, START_X, START_Y

_IN_PEN, _AT_DOOR, _ELSEWHERE = 1, 2, 4


@inner_kernel
def signs_of_start(sightings: Records, absent_ghosts: int) -> tuple[bool, bool]:
    """Whether all are at their start, and whether any has surely left it.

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
