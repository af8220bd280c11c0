"""The simpler method, kept for comparison: play random futures to the end, and take the best."""

from typing import Any

import numpy as np

from mspacbot.agents.planner.atlas import Atlas
from mspacbot.agents.planner.futures import (
    FUTURE,
    HEDGE_STEPS,
    hedge_step,
    take_step,
    ways_worth_trying,
)
from mspacbot.agents.planner.value import Prices, promise
from mspacbot.core.arrays import Floats, Ints
from mspacbot.core.chance import draw
from mspacbot.core.compiled import inner_kernel, kernel, record_type
from mspacbot.editions.worlds import NO_DIRECTION, World, Worlds

DICE = record_type([("chance", np.int64)])
REVERSAL_ODDS = 12


@kernel
def roll_out(roots: Worlds, plan: Ints, width: int, atlas: Atlas, prices: Prices) -> Floats:
    """As `beam_search`. Each try follows the best plan so far for some steps, then wanders."""
    worlds, futures = np.zeros(3, dtype=roots.dtype), np.zeros(2, dtype=FUTURE)
    dice, values, tried = np.zeros(1, dtype=DICE)[0], np.full(4, -np.inf), plan.copy()
    dice.chance = roots[0].clock * 65599 + roots[0].x * 257 + roots[0].y
    best, futures[1].promised = -np.inf, promise(roots[0], atlas, prices)
    for attempt in range(width * 5 // 2):  # As many steps as a beam of this width takes.
        world, before, rival = worlds[0], worlds[1], worlds[2]
        worlds[0], worlds[2], futures[0] = roots[0], roots[1], futures[1]
        shared = min(draw(dice, len(plan)), draw(dice, len(plan))) if attempt else len(plan)
        for step in range(len(plan)):
            is_shared = step < shared and plan[step] != NO_DIRECTION
            tried[step] = plan[step] if is_shared else _random_way(world, atlas, dice)
            worlds[1], futures[0].way = worlds[0], tried[step]
            take_step(before, world, futures[0], step, atlas, prices)
            if step < HEDGE_STEPS:
                hedge_step(rival, futures[0], step, atlas, prices)
        values[tried[0]] = max(values[tried[0]], futures[0].value)
        if futures[0].value > best:
            best = futures[0].value
            for step in range(len(plan)):
                plan[step] = tried[step]
    return values


@inner_kernel
def _random_way(world: World, atlas: Atlas, dice: Any) -> int:
    ways = ways_worth_trying(world, atlas)
    while True:
        way = draw(dice, 4)
        if ways >> way & 1 and (way != world.heading ^ 2 or draw(dice, REVERSAL_ODDS) == 0):
            return way
