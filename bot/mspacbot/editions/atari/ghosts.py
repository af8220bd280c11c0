"""How the ghosts move and choose.

The cartridge has no random numbers. Instead it adds or XORs the clock, some places and the count
of pills eaten, and keeps two or three bits. The sums are arbitrary, but must be copied exactly.

`heading & 1` is set if the heading is horizontal, and `heading ^ 2` is its reverse.
"""

from mspacbot.core.arrays import Ints
from mspacbot.core.compiled import inline_kernel
from mspacbot.editions.atari import world as modes
from mspacbot.editions.atari.lattice import (
    DOOR_X,
    DOOR_Y,
    FIRST_X,
    LAST_X,
    NOWHERE,
    PEN_BOTTOM,
    PEN_LEFT,
    PEN_RIGHT,
    PEN_TOP,
    ROW_AT,
    ROW_Y,
    TURN_COLUMN_AT,
    WIDTH,
)
from mspacbot.editions.atari.world import RED, is_eyes, is_penned
from mspacbot.editions.worlds import DOWN, DX, DY, GHOSTS, LEFT, RIGHT, UP, World

# A ghost's target in each mode: the four corners, then the pen's door.
TARGET_X = (18, 158, 158, 18, DOOR_X)
TARGET_Y = (2, 2, 146, 146, DOOR_Y)
# Bit n says what a wandering ghost prefers while the clock's low four bits are n.
WANDER_RIGHT = 0b1000_1011_0001_1010
WANDER_DOWN = 0b1001_1010_0110_0011
# For each ghost, bit n grants a second step on the nth of every eight moves. This sets its speed.
EXTRA_STEPS = (0b0000_0000, 0b0000_1000, 0b0010_0010, 0b0101_0001)
TUNNEL_MOUTH_X = 18
ALL_GHOSTS = (1 << GHOSTS) - 1


@inline_kernel
def wrapped(x: int) -> int:
    return x + WIDTH if x < FIRST_X else x - WIDTH if x > LAST_X else x


@inline_kernel
def within_rows(y: int) -> int:
    """Clamp y to the maze. Kernels check no index, so even a misread world must stay inside it."""
    return min(max(y, ROW_Y[0]), ROW_Y[-1])


@inline_kernel
def exits_at(exits: Ints, x: int, y: int) -> int:
    """A bit for each open direction, or 0 between the places where a turn is considered."""
    row, column = ROW_AT[y], TURN_COLUMN_AT[x]
    return 0 if row == NOWHERE or column == NOWHERE else int(exits[row, column])


@inline_kernel
def move_ghosts(world: World, exits: Ints) -> None:
    """Run an odd frame. Only one ghost a frame may choose a way; another at a node must wait."""
    clock = world.clock
    if world.slow_ghosts and clock & 30 == 30:  # Slow ghosts lose one move in sixteen.
        return
    may_choose = True
    for ghost in range(RED, -1, -1):
        if world.edible[ghost] and world.ghost_heading[ghost] & 1 and clock & 6 == 0:
            continue  # Going across, an edible ghost loses one move in four.
        for _ in range(2):
            may_choose = _step(world, exits, ghost, may_choose)
            if not _has_second_step(world, ghost):
                break


@inline_kernel
def _has_second_step(world: World, ghost: int) -> bool:
    if world.edible[ghost]:
        return False
    if world.mode[ghost] == modes.EYES:
        return True
    if not world.ghost_heading[ghost] & 1 and (world.clock + ghost) & 2:
        return True  # Going up or down, it gets one on every second move.
    return bool(EXTRA_STEPS[ghost] >> (world.clock >> 1 & 7) & 1)


@inline_kernel
def _step(world: World, exits: Ints, ghost: int, may_choose: bool) -> bool:
    """Move one pixel. Returns whether another ghost may still choose on this frame."""
    x, y = world.ghost_x[ghost], world.ghost_y[ghost]
    if x < TUNNEL_MOUTH_X or x == LAST_X:
        world.tunnel_wait[ghost] ^= 1
        if world.tunnel_wait[ghost]:
            return may_choose
    if world.mode[ghost] == modes.EYES:
        world.all_chase = world.scatter_count = 0
        if x == DOOR_X and y == DOOR_Y:
            world.mode[ghost] = modes.ENTERING_PEN
    if is_penned(world.mode[ghost]):
        _step_in_pen(world, ghost)
        return may_choose
    ways = exits_at(exits, x, y)
    if ways:
        if not may_choose:
            return False
        may_choose = False
        first, second = _preferences(world, ghost)
        world.ghost_heading[ghost] = pick_way(world.ghost_heading[ghost], first, second, ways)
    world.ghost_x[ghost] = wrapped(x + DX[world.ghost_heading[ghost]])
    world.ghost_y[ghost] = within_rows(y + DY[world.ghost_heading[ghost]])
    return may_choose


@inline_kernel
def pick_way(heading: int, first: int, second: int, ways: int) -> int:
    """A ghost takes its first preference if it can, and never turns back."""
    if first == heading ^ 2:
        if ways >> second & 1:
            return second
        return second ^ 2 if ways >> (second ^ 2) & 1 else heading
    if ways >> first & 1:
        return first
    if first == heading:
        return second if ways >> second & 1 else second ^ 2
    return heading if ways >> heading & 1 else first ^ 2


@inline_kernel
def _preferences(world: World, ghost: int) -> tuple[int, int]:
    """The ghost's two preferred directions, at right angles, best first. Also updates its mode."""
    mode = world.mode[ghost]
    if mode < modes.WANDER:
        dx = (world.x if mode == modes.CHASE else TARGET_X[mode]) - world.ghost_x[ghost]
        dy = (world.y if mode == modes.CHASE else TARGET_Y[mode]) - world.ghost_y[ghost]
        if dx or dy:
            across = RIGHT if dx >= 0 else LEFT
            along = DOWN if dy > 0 or (dy == 0 and not world.clock & 2) else UP
            return (along, across) if abs(dy) >= abs(dx) * 3 // 2 else (across, along)
        world.mode[ghost] = modes.WANDER + (world.clock >> 3 & 7)
    elif mode > modes.WANDER:
        world.mode[ghost] -= 1
    else:
        _begin_chase(world, ghost)
    beat = world.clock & 15
    return RIGHT if WANDER_RIGHT >> beat & 1 else LEFT, DOWN if WANDER_DOWN >> beat & 1 else UP


@inline_kernel
def _begin_chase(world: World, ghost: int) -> None:
    world.mode[ghost] = modes.CHASE
    world.chasers |= 1 << ghost
    world.all_chase = world.chasers == ALL_GHOSTS
    ticks = ((world.y + world.clock + 1) ^ world.pills_eaten ^ world.x) & 7
    world.scatter_count = ticks if world.all_chase else 0


@inline_kernel
def _step_in_pen(world: World, ghost: int) -> None:
    x, y, mode = world.ghost_x[ghost], world.ghost_y[ghost], world.mode[ghost]
    if mode == modes.ENTERING_PEN:
        if y != PEN_TOP:
            world.ghost_y[ghost] = within_rows(y + 1)
            return
        world.mode[ghost] = modes.IN_PEN
        world.ghost_heading[ghost] = ((world.pills_eaten - world.clock) ^ world.x) & 3
        world.ghost_x[ghost] = wrapped(x - 1)
        return
    world.all_chase = world.scatter_count = 0
    if mode == modes.LEAVING_PEN and y == DOOR_Y:
        corner = ((world.x + world.y + 1) ^ world.clock ^ world.pills_eaten) & 3
        world.mode[ghost] = corner
        world.ghost_heading[ghost] = RIGHT if TARGET_X[corner] > DOOR_X else LEFT
        world.ghost_x[ghost] = wrapped(x + DX[world.ghost_heading[ghost]])
        return
    if mode == modes.IN_PEN and x == DOOR_X and y == PEN_TOP:
        if world.ghost_heading[ghost] == 0:
            world.mode[ghost] = modes.LEAVING_PEN
        else:
            world.ghost_heading[ghost] -= 1
    way = UP if world.mode[ghost] == modes.LEAVING_PEN else _way_round_pen(x, y)
    world.ghost_x[ghost] = wrapped(x + DX[way])
    world.ghost_y[ghost] = within_rows(y + DY[way])


@inline_kernel
def _way_round_pen(x: int, y: int) -> int:
    if y == PEN_BOTTOM:
        return UP if x == PEN_RIGHT else RIGHT
    if x == PEN_LEFT:
        return DOWN
    return LEFT if y == PEN_TOP else UP


@inline_kernel
def frighten(world: World) -> None:
    """She has eaten a power pill: ghosts in the maze turn back and head for a corner."""
    for ghost in range(GHOSTS):
        if is_eyes(world.mode[ghost]):
            continue
        world.edible[ghost] = 1
        if not is_penned(world.mode[ghost]):
            world.ghost_heading[ghost] ^= 2
            place = world.ghost_x[ghost] + world.ghost_y[ghost]
            world.mode[ghost] = (place ^ world.clock) >> 4 & 3
    world.chasers = world.all_chase = world.scatter_count = world.chain = 0
    world.fright_ticks = world.full_fright_ticks


@inline_kernel
def end_fright(world: World) -> None:
    world.fright_ticks = world.chain = 0
    for ghost in range(GHOSTS):
        world.edible[ghost] = 0


@inline_kernel
def count_toward_scatter(world: World) -> None:
    """Ghosts scatter to the corners soon after all four chase, or after long with no change."""
    if world.all_chase:
        # A tick falls in the middle of its period, which is a power of two.
        if world.clock & (world.chase_tick_frames - 1) != world.chase_tick_frames >> 1:
            return
        world.scatter_count -= 1
        if world.scatter_count < 0:
            scatter(world)
    elif world.clock == 128:
        world.scatter_count += 1
        if world.scatter_count == 3:
            scatter(world)


@inline_kernel
def scatter(world: World) -> None:
    for ghost in range(GHOSTS):
        mode = world.mode[ghost]
        if not is_penned(mode) and mode != modes.EYES:
            place = (world.ghost_x[ghost] ^ world.ghost_y[ghost]) + world.x + (ghost == RED)
            world.mode[ghost] = (place ^ world.y) & 3
    world.chasers = world.all_chase = world.scatter_count = 0
