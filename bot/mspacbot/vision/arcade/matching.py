"""A reading's sprites as records, and how far a world is from showing them."""

from array import array
from typing import Any, TypeAlias

import numpy as np

from mspacbot.core.compiled import inner_kernel, record_type
from mspacbot.core.joystick import Direction
from mspacbot.core.state import GhostState
from mspacbot.editions.arcade.lattice import LOOP_PIXELS
from mspacbot.editions.arcade.world import EATEN, GHOST_NAMES, RED, from_screen, is_eyes, is_penned
from mspacbot.editions.worlds import GHOSTS, NO_DIRECTION, World
from mspacbot.vision.arcade.reading import Reading

HER, NORMAL, BLUE, WHITE, EYES_ONLY = range(5)
_LOOKS = {
    GhostState.NORMAL: NORMAL,
    GhostState.EDIBLE: BLUE,
    GhostState.FLASHING: WHITE,
    GhostState.EYES: EYES_ONLY,
}
NO_GHOST = -1
_INDICES = {None: NO_GHOST} | {name: index for index, name in enumerate(GHOST_NAMES)}
_WAYS = {None: NO_DIRECTION} | {way: int(way) for way in Direction}

SPRITE = record_type([(name, np.int16) for name in ("x", "y", "look", "way", "ghost")])
"""`way` is her heading or its gaze. `ghost` is an index of `GHOST_NAMES`, once that is known."""
Sprite: TypeAlias = Any
Sprites: TypeAlias = Any

WORST_MISS = 3
"""Beyond this many pixels, one wrong guess is as bad as another."""
WRONG_LOOK_PIXELS = 6


def sprites_of(reading: Reading) -> Sprites:
    numbers = array("h")
    for name, x, y, state, gaze, *_ in reading.ghosts[:GHOSTS]:
        numbers.extend((*from_screen(x, y), _LOOKS[state], _WAYS[gaze], _INDICES[name]))
    if her := reading.player:
        numbers.extend((*from_screen(her.x, her.y), HER, _WAYS[her.direction], NO_GHOST))
    return np.frombuffer(numbers, SPRITE)


@inner_kernel
def across(x: int, from_x: int) -> int:
    """The shorter way, which may be through a tunnel."""
    return int((x - from_x + LOOP_PIXELS // 2) % LOOP_PIXELS - LOOP_PIXELS // 2)


@inner_kernel
def pixels_off(sprite: Sprite, x: int, y: int) -> int:
    return int(abs(across(sprite.x, x)) + abs(sprite.y - y))


@inner_kernel
def ghost_off(sprite: Sprite, world: World, ghost: int) -> int:
    """The remake draws red a pixel to the right while it is edible."""
    x, y = world.ghost_x[ghost], world.ghost_y[ghost]
    is_shifted = ghost == RED and BLUE <= sprite.look <= WHITE and across(sprite.x, x) == 1
    return pixels_off(sprite, x, y) - int(is_shifted)


@inner_kernel
def her_miss(world: World, sprites: Sprites) -> int:
    for index in range(len(sprites)):
        her = sprites[index]
        if her.look == HER:
            has_turned = her.way != NO_DIRECTION and her.way != world.heading
            return min(pixels_off(her, world.x, world.y) + int(has_turned), WORST_MISS)
    return 0


@inner_kernel
def ghosts_miss(world: World, sprites: Sprites) -> int:
    miss = 0
    for index in range(len(sprites)):
        sprite, least = sprites[index], WORST_MISS
        if sprite.look != HER:
            for ghost in range(GHOSTS):
                if sprite.ghost in (ghost, NO_GHOST):
                    # How ghosts idle in the pen is each program's own.
                    is_free = world.rules.is_inexact and is_penned(world.mode[ghost])
                    least = 0 if is_free else min(least, ghost_off(sprite, world, ghost))
            miss += least
    return miss


@inner_kernel
def ghosts_named(sprites: Sprites) -> int:
    """A bit for each."""
    named = 0
    for index in range(len(sprites)):
        if sprites[index].ghost != NO_GHOST:
            named |= 1 << sprites[index].ghost
    return named


@inner_kernel
def name_ghosts(world: World, sprites: Sprites) -> int:
    """Give each nameless one the nearest ghost left. Returns a bit for each ghost that is seen."""
    seen = ghosts_named(sprites)
    while True:
        least, chosen, owner = 1 << 20, 0, NO_GHOST
        for index in range(len(sprites)):
            sprite = sprites[index]
            for ghost in range(GHOSTS):
                if sprite.look != HER and sprite.ghost == NO_GHOST and not seen >> ghost & 1:
                    unlikeness = _unlikeness(world, ghost, sprite)
                    if unlikeness < least:
                        least, chosen, owner = unlikeness, index, ghost
        if owner == NO_GHOST:
            return seen
        sprites[chosen].ghost = owner
        seen |= 1 << owner


@inner_kernel
def _unlikeness(world: World, ghost: int, sprite: Sprite) -> int:
    mode = world.mode[ghost]
    is_alike = is_eyes(mode) if sprite.look == EYES_ONLY else world.edible[ghost] > 0
    is_hidden = mode == EATEN and world.pause_frames > 0
    return ghost_off(sprite, world, ghost) + WRONG_LOOK_PIXELS * (
        int(not is_alike) + int(is_hidden)
    )
