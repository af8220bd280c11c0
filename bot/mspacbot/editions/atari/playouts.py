"""What comes of a move when she plays on at random."""

from typing import Any

import numpy as np

from mspacbot.core.arrays import Ints
from mspacbot.core.chance import draw
from mspacbot.core.compiled import inner_kernel, kernel, record_type
from mspacbot.editions.atari.lattice import COLUMNS, NEAREST_COLUMN, NEAREST_ROW, POWER_PILL_CELLS
from mspacbot.editions.atari.model import advance
from mspacbot.editions.worlds import CAUGHT, PLAYING, STICK_TOWARD, SURVIVAL_FRAMES, World, Worlds

PLAYOUTS = 16
"""More playouts would find narrower escapes, which the features cannot tell from traps."""
EARNING_FRAMES = 180
FADE_A_FRAME = 0.9885
"""Points lose half their worth in a second."""
POWER_PILL_PRICE = 60
"""A little over its 50 points, so that only the ghosts that she then eats make it pay."""
CAUGHT_EVERY_TIME = -1.0
_DICE = record_type([("chance", np.int64)])


@kernel
def best_playout(worlds: Worlds, exits: Ints, way: int, cell: int, seed: int) -> float:
    """The most points that she earns and lives, going `way` into `cell` and on from there."""
    trial, dice = worlds.copy(), np.zeros(1, dtype=_DICE)
    dice[0].chance = seed
    best = CAUGHT_EVERY_TIME
    for _ in range(PLAYOUTS):
        trial[0] = worlds[0]
        best = max(best, _play_out(trial[0], exits, way, cell, dice[0]))
    return best


@inner_kernel
def _play_out(world: World, exits: Ints, way: int, goal: int, dice: Any) -> float:
    """At each node after `goal` she takes any way but back."""
    earned, weight, last, has_arrived = 0.0, 1.0, goal, False
    for frame in range(EARNING_FRAMES):
        row, column = NEAREST_ROW[world.y], NEAREST_COLUMN[world.x]
        cell = row * COLUMNS + column
        if cell != last if has_arrived else cell == goal and world.heading == way:
            way = _any_of(exits[row, column] & ~(1 << (world.heading ^ 2)), dice)
            last, has_arrived = cell, True
        points, power_pills = world.points, world.power_pills
        advance(world, exits, STICK_TOWARD[way])
        earned += weight * (world.points - points)
        if power_pills != world.power_pills and world.pills_left >= len(POWER_PILL_CELLS):
            earned -= weight * POWER_PILL_PRICE
        weight *= FADE_A_FRAME
        if world.outcome == CAUGHT and frame < SURVIVAL_FRAMES:
            return CAUGHT_EVERY_TIME
        if world.outcome != PLAYING:
            break
    return max(earned, 0.0)


@inner_kernel
def _any_of(ways: int, dice: Any) -> int:
    """A random one of the directions whose bits are set. No maze has a dead end."""
    way = draw(dice, 4)
    while not ways >> way & 1:
        way = draw(dice, 4)
    return way
