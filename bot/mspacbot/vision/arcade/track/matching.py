"""A reading's sprites as records, and how far a world is from showing them."""

from array import array
from typing import Any, TypeAlias

import numpy as np

from mspacbot.core.arrays import Ints
from mspacbot.core.compiled import inner_kernel, int64, record_type
from mspacbot.core.errors import InputError
from mspacbot.core.joystick import Direction
from mspacbot.core.state import GhostState
from mspacbot.editions.arcade.rules import MOST_GHOSTS
from mspacbot.editions.arcade.tiles import PEN_TILE, tile_at
from mspacbot.editions.arcade.world import (
    ABSENT,
    EATEN,
    GHOST_NAMES,
    RED,
    is_eyes,
    is_penned,
    pen_place,
    place_on,
    seat_ghost,
)
from mspacbot.editions.worlds import GHOSTS, NO_DIRECTION, World
from mspacbot.vision.arcade.reading import Reading

HER, NORMAL, BLUE, WHITE, EYES_ONLY = range(5)
_STATES = {
    GhostState.NORMAL: NORMAL,
    GhostState.EDIBLE: BLUE,
    GhostState.FLASHING: WHITE,
    GhostState.EYES: EYES_ONLY,
}
NO_GHOST = -1
_INDICES = {None: NO_GHOST} | {name: index for index, name in enumerate(GHOST_NAMES)}
_WAYS = {None: NO_DIRECTION} | {way: int(way) for way in Direction}

SPRITE = record_type([(name, np.int16) for name in ("x", "y", "state", "way", "ghost", "rough")])
"""`way` is her heading or a ghost's gaze. `ghost` is the ghost's index in the world, once known.
`rough` is whether the ghost is in `Reading.rough`."""
Sprite: TypeAlias = Any
Sprites: TypeAlias = Any

WORST_MISS = 3
"""Beyond this many pixels, one wrong guess is as bad as another."""
WRONG_STATE_PIXELS = 6
DOOR_PIXELS = 12
"""The pen's door reaches this deep. One that opens or shuts can pass for a ghost."""


def sprites_of(reading: Reading) -> Sprites:
    if len(reading.ghosts) > MOST_GHOSTS:
        raise InputError(
            f"This game has {len(reading.ghosts)} ghosts. "
            f"Only games with up to {MOST_GHOSTS} can be played."
        )
    numbers, maze, names = array("h"), reading.maze, [ghost.name for ghost in reading.ghosts]
    for each in reading.ghosts:
        name, x, y, state, gaze, *_ = each
        ghost = _INDICES[name] if names.count(name) == 1 else NO_GHOST
        is_rough = each in reading.rough
        numbers.extend((*place_on(maze, x, y), _STATES[state], _WAYS[gaze], ghost, is_rough))
    if her := reading.player:
        numbers.extend((*place_on(maze, her.x, her.y), HER, _WAYS[her.direction], NO_GHOST, 0))
    return np.frombuffer(numbers, SPRITE)


@inner_kernel
def offset_of(sprite: Sprite, world: World, x: int, y: int) -> tuple[int, int]:
    """The sprite's pixels right of and below a place, through a tunnel if that is shorter."""
    return shorter_way(sprite.x - x, world.width), shorter_way(sprite.y - y, world.height)


@inner_kernel
def shorter_way(pixels: int, loop: int) -> int:
    return pixels - loop if 2 * pixels >= loop else pixels + loop if 2 * pixels < -loop else pixels


@inner_kernel
def pixels_off(sprite: Sprite, world: World, x: int, y: int) -> int:
    right, down = offset_of(sprite, world, x, y)
    return abs(right) + abs(down)


@inner_kernel
def ghost_off(sprite: Sprite, world: World, ghost: int) -> int:
    """The pixels from the sprite to the ghost. With no slack a pixel is forgiven for heaps and
    eyes, which are not read exactly, and for edible red, which the remake draws a pixel to the
    right."""
    right, down = offset_of(sprite, world, world.ghost_x[ghost], world.ghost_y[ghost])
    is_shifted = ghost == RED and BLUE <= sprite.state <= WHITE and right == 1
    is_loose = (sprite.rough or sprite.state == EYES_ONLY or is_shifted) and not world.rules.slack
    return max(abs(right) + abs(down) - int(is_loose), 0)


@inner_kernel
def her_miss(world: World, sprites: Sprites) -> int:
    for index in range(len(sprites)):
        her = sprites[index]
        if her.state == HER:
            has_turned = her.way != NO_DIRECTION and her.way != world.heading
            return min(pixels_off(her, world, world.x, world.y) + int(has_turned), WORST_MISS)
    return 0


@inner_kernel
def ghosts_miss(world: World, sprites: Sprites) -> int:
    miss = 0
    for index in range(len(sprites)):
        sprite, least = sprites[index], WORST_MISS
        if sprite.state != HER:
            for ghost in range(world.ghosts):
                if sprite.ghost in (int64(ghost), NO_GHOST) and world.mode[ghost] != ABSENT:
                    # How ghosts idle in the pen is each program's own.
                    is_free = world.rules.slack and is_penned(world.mode[ghost])
                    least = 0 if is_free else min(least, ghost_off(sprite, world, ghost))
            miss += least
    return miss


@inner_kernel
def ghosts_named(sprites: Sprites) -> int:
    """A bit for each ghost that one of the sprites is known to be."""
    named = 0
    for index in range(len(sprites)):
        if sprites[index].ghost != NO_GHOST:
            named |= 1 << sprites[index].ghost
    return named


@inner_kernel
def admit_ghosts(world: World, exits: Ints, sprites: Sprites) -> None:
    """Add ghosts until the world has each one seen by name, and as many as are seen at once."""
    named, new, shown, plain = ghosts_named(sprites), 0, 0, 0
    for index in range(len(sprites)):
        sprite = sprites[index]
        x, y = int64(sprite.x), int64(sprite.y)
        is_in_pen = tile_at(exits, x, y) & PEN_TILE > 0 and pen_place(world, x, y)[1] > DOOR_PIXELS
        shown += sprite.state != HER
        plain += sprite.state != HER and (is_in_pen or not sprite.rough)
    lacking = max(plain, min(shown, GHOSTS))  # Outside the pen, a heap can pass for a fifth.
    for ghost in range(MOST_GHOSTS):
        if named >> ghost & 1 and world.mode[ghost] == ABSENT:
            new |= 1 << ghost
            seat_ghost(world, ghost)
    for index in range(len(sprites)):
        if sprites[index].ghost != NO_GHOST and new >> sprites[index].ghost & 1:
            _dismiss_double(world, sprites[index], named)
    for ghost in range(MOST_GHOSTS):
        lacking -= world.mode[ghost] != ABSENT
    for ghost in range(MOST_GHOSTS):
        if lacking > 0 and world.mode[ghost] == ABSENT:
            seat_ghost(world, ghost)
            lacking -= 1


@inner_kernel
def _dismiss_double(world: World, sprite: Sprite, named: int) -> None:
    """Drop the stand-in under which a newly named ghost may have been tracked so far."""
    for ghost in range(world.ghosts):
        is_free = not named >> ghost & 1 and world.mode[ghost] != ABSENT
        if is_free and ghost_off(sprite, world, ghost) <= WRONG_STATE_PIXELS:
            dismiss_ghost(world, ghost)
            return


@inner_kernel
def dismiss_ghost(world: World, ghost: int) -> None:
    world.mode[ghost] = ABSENT
    world.ghost_x[ghost] = world.ghost_y[ghost] = world.edible[ghost] = 0
    while world.ghosts > 1 and world.mode[world.ghosts - 1] == ABSENT:
        world.ghosts -= 1


@inner_kernel
def name_ghosts(world: World, sprites: Sprites) -> int:
    """Match each nameless sprite to the nearest free ghost. Returns a bit for each ghost seen."""
    seen = ghosts_named(sprites)
    while True:
        least, chosen, owner = 1 << 20, 0, NO_GHOST
        for index in range(len(sprites)):
            sprite = sprites[index]
            for ghost in range(world.ghosts):
                is_free = not seen >> ghost & 1 and world.mode[ghost] != ABSENT
                if sprite.state != HER and sprite.ghost == NO_GHOST and is_free:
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
    is_alike = is_eyes(mode) if sprite.state == EYES_ONLY else world.edible[ghost] > 0
    if sprite.state == NORMAL:
        is_alike = not (is_eyes(mode) or world.edible[ghost])
    is_hidden = mode == EATEN and world.pause_frames > 0
    return ghost_off(sprite, world, ghost) + WRONG_STATE_PIXELS * (
        int(not is_alike) + int(is_hidden)
    )
