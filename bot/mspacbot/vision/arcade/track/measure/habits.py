"""How well each ghost obeys the model: at junctions, in turning back, and in leaving the pen."""

from mspacbot.core.arrays import Ints
from mspacbot.core.compiled import inner_kernel
from mspacbot.editions.arcade.ghosts import chosen_way, wanders
from mspacbot.editions.arcade.lattice import MOST_COLUMNS, TILE
from mspacbot.editions.arcade.tiles import WAYS, off_middle, past_middle, tile_ahead
from mspacbot.editions.arcade.world import (
    OUTSIDE,
    PACING_PIXELS,
    is_penned,
    pen_place,
)
from mspacbot.editions.worlds import DX, DY, NO_DIRECTION, World
from mspacbot.vision.arcade.track.measure.tallies import UNKNOWN, Measures, add, count

CHOICES_REMEMBERED = 30.0
REVERSAL_MEMORY_FRAMES = 1800.0


@inner_kernel
def watch_habits(
    measures: Measures, before: World, after: World, exits: Ints, seen: int, frames: float
) -> None:
    for ghost in range(after.ghosts):
        x, y, heading = after.ghost_x[ghost], after.ghost_y[ghost], after.ghost_heading[ghost]
        is_followed = (seen & measures.seen) >> ghost & 1 and after.mode[ghost] == OUTSIDE
        last_x, last_y = before.ghost_x[ghost], before.ghost_y[ghost]
        was_seated = pen_place(before, last_x, last_y)[1] >= before.pen_depth - PACING_PIXELS
        if is_followed and is_penned(before.mode[ghost]) and was_seated:
            measures.ghosts_leap |= frames > 0 and _pixels_to_door(after, x, y) < TILE
        is_hunting = before.mode[ghost] == OUTSIDE and not (
            before.edible[ghost] or after.edible[ghost]
        )
        if not is_followed or not is_hunting or frames == 0:
            measures.junction[ghost] = UNKNOWN if frames else measures.junction[ghost]
            continue
        was_due = before.must_reverse[ghost] and not after.rules.is_inexact
        # At a junction or the door, its last heading may have been only the model's guess.
        was_sure = off_middle(last_x, last_y) > 1 and _pixels_to_door(after, last_x, last_y) > 1
        turns_back = heading == before.ghost_heading[ghost] ^ 2 and was_sure and not was_due
        add(measures.reversals[ghost], 1.0 * turns_back, frames, REVERSAL_MEMORY_FRAMES)
        if (
            measures.junction[ghost]
            == (y // TILE - DY[heading]) * MOST_COLUMNS + x // TILE - DX[heading]
        ):
            _judge_choice(measures, ghost, heading)
        _foresee_choice(measures, after, exits, ghost)


@inner_kernel
def _pixels_to_door(world: World, x: int, y: int) -> int:
    return int(abs(x - world.door_x) + abs(y - world.door_y))


@inner_kernel
def _judge_choice(measures: Measures, ghost: int, way: int) -> None:
    measures.junction[ghost] = UNKNOWN
    for hunts in range(2):
        foreseen = measures.foreseen[ghost, hunts]
        if foreseen != NO_DIRECTION and way != measures.way_in[ghost] ^ 2:
            count(measures.choices[ghost, hunts], way == foreseen, CHOICES_REMEMBERED)


@inner_kernel
def _foresee_choice(measures: Measures, world: World, exits: Ints, ghost: int) -> None:
    """A tile before a junction, as the model does."""
    x, y, heading = world.ghost_x[ghost], world.ghost_y[ghost], world.ghost_heading[ghost]
    beyond = past_middle(x, y, heading)
    column, row = tile_ahead(world, x, y, heading, beyond > 0)
    ways, junction = exits[row, column] & WAYS & ~(1 << (heading ^ 2)), row * MOST_COLUMNS + column
    if beyond == 0 or ways & (ways - 1) == 0 or junction == measures.junction[ghost]:
        return
    measures.junction[ghost], measures.way_in[ghost] = junction, heading
    for hunts in range(2):
        way = chosen_way(world, ghost, hunts, ways, column, row)
        measures.foreseen[ghost, hunts] = (
            NO_DIRECTION if wanders(world, ghost) and not hunts else way
        )
