"""The pen. The ways in and out are the traces'; what lets a ghost go is the Pac-Man Dossier's."""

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
    """A count of pills lets a ghost go, and so does a long time without one."""
    first, is_hungry = next_to_leave(world), world.hungry_frames > HUNGRY_FRAMES[world.level]
    world.hungry_frames = 0 if is_hungry else world.hungry_frames + 1
    for ghost in range(PINK, GHOSTS):
        if world.mode[ghost] != IN_PEN:
            continue
        if world.pills_since_death < 0:
            is_due = (
                ghost == first and world.pills_waited[ghost] >= PILLS_TO_LEAVE[world.level, ghost]
            )
        else:
            is_due = world.pills_since_death == PILLS_TO_LEAVE_AFTER_A_DEATH[ghost]
        world.may_leave[ghost] |= is_due or (is_hungry and ghost == first)
        if is_due and ghost == ORANGE:  # The ghosts' own counts apply again.
            world.pills_since_death = -1
    world.red_is_calm &= world.mode[ORANGE] == IN_PEN
