"""The pen. Its paths are traced from the remake; the Pac-Man Dossier gives the release rules."""

from mspacbot.core.compiled import inline_kernel, inner_kernel, int64
from mspacbot.editions.arcade.levels import (
    HUNGRY_FRAMES,
    PILLS_TO_LEAVE,
    PILLS_TO_LEAVE_AFTER_A_DEATH,
)
from mspacbot.editions.arcade.world import (
    ENTERING_PEN,
    IN_PEN,
    LEAVING_PEN,
    ORANGE,
    OUTSIDE,
    PACING_PIXELS,
    PINK,
    RED,
    SEATS,
    pen_place,
)
from mspacbot.editions.worlds import DOWN, RIGHT, World


@inner_kernel
def steer_in_pen(world: World, ghost: int) -> None:
    aside, depth = pen_place(world, world.ghost_x[ghost], world.ghost_y[ghost])
    way, mode, inward = int64(world.ghost_heading[ghost]), world.mode[ghost], int64(world.inward)
    front, back = world.pen_depth - PACING_PIXELS, world.pen_depth + PACING_PIXELS
    if mode == ENTERING_PEN:
        seat = SEATS[ghost] * world.seat_pixels
        if depth >= back and aside == seat:
            way, mode = inward ^ 2, LEAVING_PEN if ghost == RED else IN_PEN
        elif depth >= back:
            way = sideways(world, seat - aside)
    elif mode == IN_PEN and not world.may_leave[ghost]:
        way = inward if depth <= front else inward ^ 2 if depth >= back else way
    elif depth <= 0:
        way, mode = int64(world.door_heading), OUTSIDE
    else:
        way = sideways(world, -aside) if aside else inward ^ 2
        mode, world.may_leave[ghost] = LEAVING_PEN, 0
    world.ghost_heading[ghost] = world.gaze[ghost] = way
    world.mode[ghost] = mode


@inline_kernel
def sideways(world: World, pixels: int) -> int:
    """The way that leads so many pixels to the side, as `pen_place` counts them."""
    return (DOWN if world.inward & 1 else RIGHT) ^ (0 if pixels > 0 else 2)


@inline_kernel
def next_to_leave(world: World) -> int:
    """The first ghost that waits in the pen. If none does, `RED`, which never waits."""
    for ghost in range(PINK, world.ghosts):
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
    for ghost in range(PINK, world.ghosts):
        if world.mode[ghost] != IN_PEN:
            continue
        turn = min(ghost, ORANGE)
        if world.pills_since_death < 0:
            is_due = (
                ghost == first and world.pills_waited[ghost] >= PILLS_TO_LEAVE[world.level, turn]
            )
        else:
            is_due = world.pills_since_death == PILLS_TO_LEAVE_AFTER_A_DEATH[turn]
        world.may_leave[ghost] |= is_due or (is_hungry and ghost == first)
        if is_due and ghost == ORANGE:  # The ghosts' own counts apply again.
            world.pills_since_death = -1
    world.red_is_calm &= world.mode[ORANGE] == IN_PEN
