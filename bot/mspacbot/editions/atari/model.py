"""The forward model: one frame of the game. She moves on even frames, the ghosts on odd ones."""

import numpy as np

from mspacbot.core.arrays import Bools, Ints
from mspacbot.core.compiled import inline_kernel, inner_kernel
from mspacbot.core.joystick import Direction
from mspacbot.editions.atari import ghosts, lattice
from mspacbot.editions.atari.ghosts import exits_at, within_rows, wrapped
from mspacbot.editions.atari.shapes import BLINK_BIT, MOUTHS, template
from mspacbot.editions.atari.world import EYES, RED, is_absent, is_eyes
from mspacbot.editions.scoring import FIRST_GHOST_POINTS, PILL_POINTS, POWER_PILL_POINTS
from mspacbot.editions.worlds import (
    CAUGHT,
    CLEARED,
    DX,
    DY,
    GHOSTS,
    NO_DIRECTION,
    PLAYING,
    TICK_FRAMES,
    WAY_OF_STICK,
    World,
)

CATCH_PIXELS = 4
"""She meets a ghost when their Manhattan distance is no more than this."""
PAUSE_TICKS = 3
STEPS_LOST_TO_A_PILL = 2
OUT_OF_REACH = 1000
_REACH = 10


def _power_pill_touches() -> Bools:
    """Whether she overlaps a power pill, by her heading, mouth, and offset from its node."""
    touches = np.zeros((4, len(MOUTHS), 2 * _REACH + 1, 2 * _REACH + 1), dtype=np.bool_)
    for heading in Direction:
        for beat, mouth in enumerate(MOUTHS):
            for row, column in np.argwhere(template(f"player_{heading.label}_{mouth}")):
                # With her on the node, the pill covers rows 0 to 6 and columns 2 to 5 of her.
                top, left = _REACH - row, _REACH + 2 - column
                touches[heading, beat, top : top + 7, left : left + 4] = True
    return touches


_TOUCHES = _power_pill_touches()
POWER_PILL_X = tuple(lattice.COLUMN_X[column] for _, column in lattice.POWER_PILL_CELLS)
POWER_PILL_Y = tuple(lattice.ROW_Y[row] for row, _ in lattice.POWER_PILL_CELLS)


@inner_kernel
def advance(world: World, exits: Ints, stick: int) -> None:
    """Run one frame. `stick` is the value of a `Joystick`."""
    world.clock = (world.clock + 1) & 255
    if world.outcome != PLAYING:
        return
    if world.pause_ticks and world.clock % TICK_FRAMES == 0:
        world.pause_ticks -= 1
    if not world.pause_ticks:
        if world.clock & 1:
            ghosts.move_ghosts(world, exits)
            return
        _take_her_turn(world, exits, stick)
    if not world.pause_ticks and world.fright_ticks and world.clock % TICK_FRAMES == 2:
        world.fright_ticks -= 1
        if world.fright_ticks == 0:
            ghosts.end_fright(world)
    ghosts.count_toward_scatter(world)
    if world.fruit_x:
        _move_fruit(world, exits)


@inline_kernel
def _take_her_turn(world: World, exits: Ints, stick: int) -> None:
    power_pill = _touched_power_pill(world)
    move_player(world, exits, stick)
    if power_pill:
        world.power_pills ^= power_pill
        ghosts.frighten(world)
        _count_pill(world, POWER_PILL_POINTS)
    else:
        _eat_pill(world)
    _meet_ghosts(world)
    if world.pills_left == 0:
        world.outcome = CLEARED


@inline_kernel
def move_player(world: World, exits: Ints, stick: int) -> None:
    """She takes two steps a move up or down, and alternately two and one across."""
    _step_player(world, exits, stick)
    if world.clock & 2:
        if world.heading & 1:
            return
    elif world.chewing:
        world.chewing -= 1
        return
    _step_player(world, exits, stick)


@inline_kernel
def _step_player(world: World, exits: Ints, stick: int) -> None:
    ways = exits_at(exits, world.x, world.y)
    wanted = WAY_OF_STICK[stick, world.heading]
    if wanted != NO_DIRECTION and (ways >> wanted & 1 if ways else wanted == world.heading ^ 2):
        world.heading = wanted
    elif ways and not ways >> world.heading & 1:
        return
    world.x = wrapped(world.x + DX[world.heading])
    world.y = within_rows(world.y + DY[world.heading])


@inner_kernel
def _touched_power_pill(world: World) -> int:
    """The bit of a power pill that was lit and touched her in the last picture, or 0."""
    index = (world.x > 88) + 2 * (world.y > 80)
    dx, dy = world.x - POWER_PILL_X[index], world.y - POWER_PILL_Y[index]
    dy += index & 1  # The right ones are drawn a line higher.
    if abs(dx) > _REACH or abs(dy) > _REACH or not world.power_pills >> index & 1:
        return 0
    is_lit = bool((world.clock - 1) & BLINK_BIT) != bool(index & 1)
    beat = (world.clock - 2) >> 2 & 3  # Her mouth in that picture, as an index of `MOUTHS`.
    return 1 << index if is_lit and _TOUCHES[world.heading, beat, dy + _REACH, dx + _REACH] else 0


@inner_kernel
def _eat_pill(world: World) -> None:
    row, column = lattice.NEAREST_ROW[world.y], lattice.NEAREST_COLUMN[world.x]
    if not world.pills[row] >> column & 1:
        return
    if world.heading & 1:
        is_within_bite = -2 <= world.x - lattice.COLUMN_X[column] <= 1
    else:
        is_within_bite = -4 <= world.y - lattice.ROW_Y[row] <= 0
    if is_within_bite:
        world.pills[row] ^= 1 << column
        world.chewing = STEPS_LOST_TO_A_PILL
        _count_pill(world, PILL_POINTS)


@inner_kernel
def _count_pill(world: World, points: int) -> None:
    world.points += points
    world.pills_eaten += 1
    world.pills_left -= 1


@inner_kernel
def gap_to_ghost(world: World, ghost: int) -> int:
    if is_absent(world, ghost):
        return OUT_OF_REACH
    return int(abs(world.x - world.ghost_x[ghost]) + abs(world.y - world.ghost_y[ghost]))


@inner_kernel
def _meet_ghosts(world: World) -> None:
    for ghost in range(RED, -1, -1):
        if gap_to_ghost(world, ghost) > CATCH_PIXELS or is_eyes(world.mode[ghost]):
            continue
        if world.edible[ghost]:
            eat_ghost(world, ghost)
        else:
            world.outcome = CAUGHT
        return


@inner_kernel
def eat_ghost(world: World, ghost: int) -> None:
    world.edible[ghost], world.mode[ghost] = 0, EYES
    world.points += FIRST_GHOST_POINTS << world.chain
    world.chain += 1
    if world.chain == GHOSTS:
        world.chain = world.fright_ticks = 0
    world.pause_ticks = PAUSE_TICKS


@inner_kernel
def _move_fruit(world: World, exits: Ints) -> None:
    """The fruit is taken to drift straight on as far as it can: its turns are not modelled."""
    heading = world.fruit_heading
    is_its_turn = world.clock % 4 == 0
    if is_its_turn and not world.pause_ticks and heading != NO_DIRECTION:
        ways = exits_at(exits, world.fruit_x, world.fruit_y)
        if not ways or ways >> heading & 1:
            world.fruit_x = wrapped(world.fruit_x + DX[heading])
            world.fruit_y = within_rows(world.fruit_y + DY[heading])
    if max(abs(world.x - world.fruit_x), abs(world.y - world.fruit_y)) <= CATCH_PIXELS:
        world.fruit_x = 0
        world.points += world.fruit_points
        world.pause_ticks = PAUSE_TICKS
