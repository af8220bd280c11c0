"""How each ghost behaves: at junctions, in turning back, and in leaving the pen.

Its habit is the hidden state of a Markov model. Each choice that it makes shifts weight to the
habits that foresaw it. Since a ghost may change its habit at any time, as it does to scatter, some
weight then flows back to those that it has usually had.
"""

from mspacbot.core.arrays import Ints
from mspacbot.core.bits import count_bits
from mspacbot.core.compiled import inner_kernel
from mspacbot.editions.arcade.ghosts import ways_onward
from mspacbot.editions.arcade.habits import KNOWN, RANDOM, habit_in_effect, way_by_habit
from mspacbot.editions.arcade.lattice import MOST_COLUMNS, TILE
from mspacbot.editions.arcade.rules import HABITS
from mspacbot.editions.arcade.tiles import off_middle, past_middle, tile_ahead
from mspacbot.editions.arcade.world import OUTSIDE, PACING_PIXELS, is_penned, pen_place
from mspacbot.editions.worlds import DX, DY, World
from mspacbot.vision.arcade.track.measure.tallies import UNKNOWN, Measures, add

CHOICES_REMEMBERED = 30.0
REVERSAL_MEMORY_FRAMES = 1800.0
SLIP_CHANCE = 0.04
"""The chance that a ghost goes against its habit, or seems to by a pixel's error in her place."""
CHANGE_CHANCE = 0.08
"""The chance that a ghost has changed its habit since its last choice."""
LEAST_USUAL_SHARE = 0.015
"""The least usual weight of a habit, so that none is ever ruled out."""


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
        # At a junction or the door, its last heading may have been only the model's guess.
        was_sure = off_middle(last_x, last_y) > 1 and _pixels_to_door(after, last_x, last_y) > 1
        is_back = heading == before.ghost_heading[ghost] ^ 2
        turns_back = is_back and was_sure and not before.must_reverse[ghost]
        add(measures.reversals[ghost], 1.0 * turns_back, frames, REVERSAL_MEMORY_FRAMES)
        last_tile = (y // TILE - DY[heading]) * MOST_COLUMNS + x // TILE - DX[heading]
        if measures.junction[ghost] == last_tile:
            measures.junction[ghost] = UNKNOWN
            if heading != measures.way_in[ghost] ^ 2:
                _weigh_choice(measures, after, ghost, heading)
        _foresee_choice(measures, after, exits, ghost)


@inner_kernel
def _pixels_to_door(world: World, x: int, y: int) -> int:
    return int(abs(x - world.door_x) + abs(y - world.door_y))


@inner_kernel
def _weigh_choice(measures: Measures, world: World, ghost: int, way: int) -> None:
    weights, usual, foreseen = (
        measures.habits[ghost],
        measures.usual[ghost],
        measures.foreseen[ghost],
    )
    habit = world.rules.habit[ghost]
    if habit != KNOWN or count_bits(foreseen[KNOWN]) == 1:  # Skip a turn known to be random.
        hits = (foreseen[habit] >> way & 1) / max(count_bits(foreseen[habit]), 1)
        add(measures.choices[ghost], hits, 1.0, CHOICES_REMEMBERED)
    total = 0.0
    for each in range(HABITS):
        chance = (foreseen[each] >> way & 1) / max(count_bits(foreseen[each]), 1)
        weights[each] *= SLIP_CHANCE + (1 - 2 * SLIP_CHANCE) * chance
        total += weights[each]
    for each in range(HABITS):
        weights[each] /= max(total, 1e-9)
        usual[each] += (weights[each] - usual[each]) / CHOICES_REMEMBERED
        weights[each] += CHANGE_CHANCE * (max(usual[each], LEAST_USUAL_SHARE) - weights[each])


@inner_kernel
def _foresee_choice(measures: Measures, world: World, exits: Ints, ghost: int) -> None:
    """Note each habit's next choice. As in the model, `KNOWN` chooses a tile ahead, and the others
    as the ghost enters the junction's tile."""
    x, y, heading = world.ghost_x[ghost], world.ghost_y[ghost], world.ghost_heading[ghost]
    beyond = past_middle(x, y, heading)
    column, row = tile_ahead(world, x, y, heading, beyond > 0)
    ways, junction = ways_onward(exits, column, row, heading), row * MOST_COLUMNS + column
    is_new = junction != measures.junction[ghost]
    if beyond == 0 or ways & (ways - 1) == 0 or (measures.has_entered[ghost] and not is_new):
        return
    measures.junction[ghost], measures.way_in[ghost] = junction, heading
    measures.has_entered[ghost] = beyond < 0
    for each in range(KNOWN if is_new else KNOWN + 1, HABITS):
        habit, foreseen = habit_in_effect(world, ghost, each), ways
        if habit != RANDOM:
            foreseen = 1 << way_by_habit(world, exits, ghost, habit, ways, column, row)
        measures.foreseen[ghost, each] = foreseen
