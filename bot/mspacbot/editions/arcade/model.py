"""The forward model: one frame of the arcade game, in the order that `tools/fit_order.py` finds."""

from mspacbot.core.arrays import Ints
from mspacbot.core.bits import bit_length
from mspacbot.core.compiled import inline_kernel, inner_kernel
from mspacbot.editions.arcade.fruit import move_fruit
from mspacbot.editions.arcade.ghosts import frighten, move_ghost, run_timers, speed_up_red
from mspacbot.editions.arcade.lattice import MIDDLE_X, MIDDLE_Y, TILE
from mspacbot.editions.arcade.pen import count_pill, release_ghosts
from mspacbot.editions.arcade.strides import SPEED_FRAMES, STRIDES
from mspacbot.editions.arcade.tiles import moved, off_middle, past_middle, tile_at
from mspacbot.editions.arcade.world import (
    EATEN,
    ENTERING_PEN,
    EYES,
    HER_INDEX,
    OUTSIDE,
    change_pill,
    has_pill,
    pixels_to_ghost,
)
from mspacbot.editions.scoring import (
    MOST_DOUBLINGS,
)
from mspacbot.editions.worlds import (
    CAUGHT,
    CLEARED,
    NO_DIRECTION,
    PLAYING,
    WAY_OF_STICK,
    World,
)

PAUSE_FRAMES = 60
TOUCH_PIXELS = 2
"""With slack, she meets a ghost within this many pixels for each pixel of slack."""
CHEWING_FRAMES, POWER_CHEWING_FRAMES = 1, 3


@inner_kernel
def advance(world: World, exits: Ints, stick: int) -> None:
    """Run one frame. `stick` is the value of a `Joystick`."""
    if world.outcome != PLAYING:
        return
    if world.pause_frames:
        _pause(world, exits)
        return
    run_timers(world)
    release_ghosts(world)
    speed_up_red(world)
    for half in range(2):
        move_player(world, exits, stick, half)
        if world.pills_left == 0:
            world.outcome = CLEARED
        if world.outcome != PLAYING or meet_ghosts(world):
            break
        for ghost in range(world.ghosts):
            move_ghost(world, exits, ghost, half)
        if meet_ghosts(world):
            break
    if world.fruit_x:
        move_fruit(world, exits)
    world.clock = (world.clock + 1) & 255


@inner_kernel
def _pause(world: World, exits: Ints) -> None:
    """While the points for a ghost are shown, only the eyes of those eaten before it move."""
    world.pause_frames -= 1
    for half in range(2):
        for ghost in range(world.ghosts):
            if world.mode[ghost] == EYES or world.mode[ghost] == ENTERING_PEN:
                move_ghost(world, exits, ghost, half)


@inline_kernel
def move_player(world: World, exits: Ints, stick: int, half: int) -> None:
    speed = world.rules.her_speed[1 if world.fright_frames else 0]
    stride = STRIDES[speed, (world.clock + world.phase[HER_INDEX]) % SPEED_FRAMES]
    if stride <= half:
        return
    if world.chewing:
        world.chewing -= half == stride - 1
        return
    _step_player(world, exits)
    wanted = WAY_OF_STICK[stick, world.heading]
    may_turn = world.rules.cuts_corners or (wanted ^ world.heading) & 1 == 0
    may_turn |= 0 <= past_middle(world.x, world.y, world.heading) <= 1
    if wanted != NO_DIRECTION and may_turn and tile_at(exits, world.x, world.y) >> wanted & 1:
        world.heading = wanted
    eat_pill_in_reach(world)


@inline_kernel
def eat_pill_in_reach(world: World) -> None:
    is_in_reach = world.rules.cuts_corners or off_middle(world.x, world.y) == 0
    if is_in_reach and has_pill(world, world.y // TILE, world.x // TILE):
        eat_pill(world, world.y // TILE, world.x // TILE)


@inline_kernel
def _step_player(world: World, exits: Ints) -> None:
    """She may turn anywhere in a junction's tile, and then cuts the corner aslant."""
    x, y, heading = world.x, world.y, world.heading
    if past_middle(x, y, heading) < 0 or tile_at(exits, x, y) >> heading & 1:
        world.x, world.y = moved(world, x, y, heading, 1, world.rules.tunnel_cut)
    if heading & 1:
        world.y += (y % TILE < MIDDLE_Y) - (y % TILE > MIDDLE_Y)
    else:
        world.x += (x % TILE < MIDDLE_X) - (x % TILE > MIDDLE_X)


@inner_kernel
def eat_pill(world: World, row: int, column: int) -> None:
    change_pill(world, row, column, -1)
    count_pill(world)
    world.chewing, points = CHEWING_FRAMES, world.pill_points
    for index in range(bit_length(world.power_pills)):
        is_here = world.power_x[index] // TILE == column and world.power_y[index] // TILE == row
        if is_here and world.power_pills >> index & 1:
            world.power_pills ^= 1 << index
            world.chewing, points = POWER_CHEWING_FRAMES, world.power_pill_points
            frighten(world)
    world.chewing *= world.rules.chews
    world.points += points


@inline_kernel
def meet_ghosts(world: World) -> bool:
    """She meets a ghost that is in her tile. Other programs may go by distance."""
    for ghost in range(world.ghosts):
        meets = world.x ^ world.ghost_x[ghost] | world.y ^ world.ghost_y[ghost] < TILE
        if world.rules.slack:
            reach = TOUCH_PIXELS * world.rules.slack
            touches = pixels_to_ghost(world, ghost, world.x, world.y) <= reach
            meets = touches or (meets and not world.edible[ghost])
        if meets and world.mode[ghost] == OUTSIDE:
            if world.edible[ghost]:
                eat_ghost(world, ghost)
            else:
                world.outcome = CAUGHT
            return True
    return False


@inner_kernel
def eat_ghost(world: World, ghost: int) -> None:
    world.edible[ghost], world.mode[ghost] = 0, EATEN
    world.points += world.ghost_points << min(world.chain, MOST_DOUBLINGS)
    world.chain += 1
    world.pause_frames = PAUSE_FRAMES
