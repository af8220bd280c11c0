"""Adds one picture's evidence to the tallies."""

from mspacbot.core.arrays import Ints
from mspacbot.core.compiled import inner_kernel
from mspacbot.editions.arcade.lattice import TILE
from mspacbot.editions.arcade.rules import MOST_SLACK, Rules
from mspacbot.editions.arcade.world import HER_INDEX, OUTSIDE
from mspacbot.editions.worlds import DX, DY, GHOSTS, World
from mspacbot.vision.arcade.track.matching import (
    HER,
    NO_GHOST,
    NORMAL,
    Sprite,
    Sprites,
    ghost_off,
    pixels_off,
    shorter_way,
)
from mspacbot.vision.arcade.track.measure.habits import watch_habits
from mspacbot.vision.arcade.track.measure.phases import watch_phases
from mspacbot.vision.arcade.track.measure.speeds import time_picture, watch_corner, watch_tunnels
from mspacbot.vision.arcade.track.measure.tallies import Measures, count
from mspacbot.vision.arcade.track.timing import History

MISSES_REMEMBERED, APPROACHES_REMEMBERED = 400.0, 200.0


@inner_kernel
def watch_misses(measures: Measures, before: World, foreseen: World, sprites: Sprites) -> None:
    """Count how often the model has a sprite nearly right: 1 or 2 pixels off."""
    for index in range(len(sprites)):
        sprite = sprites[index]
        if sprite.state == NORMAL and not sprite.rough:
            ghost = _likeliest_ghost(sprite, foreseen)
            if foreseen.mode[ghost] == OUTSIDE:
                is_near = 0 < ghost_off(sprite, foreseen, ghost) <= 2
                count(measures.ghost_misses, is_near, GHOSTS * MISSES_REMEMBERED)
        elif sprite.state == HER and foreseen.heading == before.heading == sprite.way:
            is_near = 0 < pixels_off(sprite, foreseen, foreseen.x, foreseen.y) <= 2
            count(measures.her_misses, is_near, MISSES_REMEMBERED)


@inner_kernel
def _likeliest_ghost(sprite: Sprite, world: World) -> int:
    if sprite.ghost != NO_GHOST:
        return int(sprite.ghost)
    nearest = 0
    for ghost in range(1, world.ghosts):
        if ghost_off(sprite, world, ghost) < ghost_off(sprite, world, nearest):
            nearest = ghost
    return nearest


@inner_kernel
def watch_motion(
    measures: Measures,
    known: Rules,
    history: History,
    before: World,
    after: World,
    exits: Ints,
    sprites: Sprites,
) -> None:
    """Tally speeds and habits. A picture with no motion lies between two ticks, or in a pause."""
    seen = int(len(sprites) > 0 and sprites[len(sprites) - 1].state == HER) << HER_INDEX
    has_moved = seen and (after.x != before.x or after.y != before.y)
    for ghost in range(after.ghosts):
        if not history.unseen_frames[ghost]:
            seen |= 1 << ghost
            is_elsewhere = after.ghost_x[ghost] != before.ghost_x[ghost]
            is_elsewhere |= after.ghost_y[ghost] != before.ghost_y[ghost]
            has_moved |= is_elsewhere and after.mode[ghost] == OUTSIDE
    if has_moved and seen >> HER_INDEX:
        _watch_approaches(measures, after, seen)
    for index in range(len(sprites)):
        if sprites[index].rough and sprites[index].ghost != NO_GHOST:  # Its place is inexact.
            seen &= ~(1 << sprites[index].ghost)
    if has_moved:
        frames = time_picture(measures, known, history, before, after, exits, seen)
        watch_habits(measures, before, after, exits, seen, frames)
        watch_tunnels(measures, after, exits, seen, frames)
        measures.still_seconds = 0.0
    if (seen & measures.seen) >> HER_INDEX & 1:
        watch_corner(measures, history, before, after, sprites[len(sprites) - 1].way)
    if after.rules.slack < MOST_SLACK:
        watch_phases(measures, before, after, exits, seen & measures.seen)
    measures.seen = seen


@inner_kernel
def _watch_approaches(measures: Measures, world: World, seen: int) -> None:
    """How close she gets to edible ghosts before she eats them shows the reach of a catch."""
    for ghost in range(world.ghosts):
        right = shorter_way(world.ghost_x[ghost] - world.x, world.width)
        down = shorter_way(world.ghost_y[ghost] - world.y, world.height)
        is_ahead = right * DX[world.heading] + down * DY[world.heading] > 0
        pixels = max(abs(right), abs(down))
        if seen >> ghost & 1 and world.edible[ghost] and is_ahead and pixels < 2 * TILE:
            count(measures.approaches, pixels <= TILE, APPROACHES_REMEMBERED)
