"""The pen: the way in and out, and what lets each ghost go."""

from mspacbot.core.compiled import inline_kernel, inner_kernel
from mspacbot.editions.arcade.lattice import DOOR_Y
from mspacbot.editions.arcade.levels import (
    HUNGRY_FRAMES,
    PILLS_TO_LEAVE,
    PILLS_TO_LEAVE_AFTER_A_DEATH,
)
from mspacbot.editions.arcade.world import (
    DOOR_X,
    ENTERING_PEN,
    IN_PEN,
    LEAVING_PEN,
    ORANGE,
    OUTSIDE,
    PEN_BOTTOM,
    PEN_TOP,
    PINK,
    RED,
    SEAT_X,
)
from mspacbot.editions.worlds import DOWN, GHOSTS, LEFT, RIGHT, UP, World


@inner_kernel
def steer_in_pen(world: World, ghost: int) -> None:
    x, y, mode = world.ghost_x[ghost], world.ghost_y[ghost], world.mode[ghost]
    way = world.ghost_heading[ghost]
    if mode == ENTERING_PEN:
        if y >= PEN_BOTTOM and x == SEAT_X[ghost]:
            way, mode = UP, LEAVING_PEN if ghost == RED else IN_PEN
        elif y >= PEN_BOTTOM:
            way = RIGHT if x < SEAT_X[ghost] else LEFT
    elif mode == IN_PEN and not world.may_leave[ghost]:
        way = DOWN if y <= PEN_TOP else UP if y >= PEN_BOTTOM else way
    elif y <= DOOR_Y:
        way, mode = LEFT, OUTSIDE
    else:
        way = UP if x == DOOR_X else RIGHT if x < DOOR_X else LEFT
        mode, world.may_leave[ghost] = LEAVING_PEN, 0
    world.ghost_heading[ghost] = world.gaze[ghost] = way
    world.mode[ghost] = mode


@inline_kernel
def next_to_leave(world: World) -> int:
    """`RED`, which never waits, if the pen is empty."""
    for ghost in range(PINK, GHOSTS):
        if world.mode[ghost] == IN_PEN:
            return ghost
    return RED


@inline_kernel
def count_pill(world: World) -> None:
    world.hungry_frames = 0
    if world.pills_since_death >= 0:
        world.pills_since_death += 1
    else:
        world.pills_waited[next_to_leave(world)] += 1


@inline_kernel
def release_ghosts(world: World) -> None:
    first = next_to_leave(world)
    if world.pills_since_death < 0:
        if first != RED and world.pills_waited[first] >= PILLS_TO_LEAVE[world.level, first]:
            world.may_leave[first] = 1
    elif first != RED:
        for ghost in range(first, GHOSTS):
            is_due = world.pills_since_death == PILLS_TO_LEAVE_AFTER_A_DEATH[ghost]
            if is_due and world.mode[ghost] == IN_PEN:
                world.may_leave[ghost] = 1
                world.pills_since_death = -1 if ghost == ORANGE else world.pills_since_death
    if world.hungry_frames > HUNGRY_FRAMES[world.level]:
        world.hungry_frames, world.may_leave[first] = 0, first != RED
    else:
        world.hungry_frames += 1
    if world.red_is_calm and world.mode[ORANGE] != IN_PEN:
        world.red_is_calm = 0
