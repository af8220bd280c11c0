"""One step of a plan: the stick held one way until the clock's next tick."""

from typing import Any, TypeAlias

import numpy as np

from mspacbot.agents.planner.atlas import Atlas
from mspacbot.agents.planner.safety import CORNERED, WAY_OUT, escape
from mspacbot.agents.planner.value import Prices, earnings, promise
from mspacbot.core.compiled import inline_kernel, record_type, wide
from mspacbot.editions.atari.ghosts import exits_at, within_rows, wrapped
from mspacbot.editions.atari.lattice import DX, DY
from mspacbot.editions.atari.model import STICK_TOWARD, advance, gap_to_ghost
from mspacbot.editions.atari.world import (
    CAUGHT,
    CLEARED,
    GHOSTS,
    PLAYING,
    TICK_FRAMES,
    World,
    is_eyes,
)

DEATH = 1e6
MOST_STEPS = 64
HEDGE_STEPS = 12
"""By then the ghosts will have shown which world is true."""

FUTURE = record_type(
    [
        ("value", np.float64),  # Discounted gains less risks, so far.
        ("promised", np.float64),  # What its position promises, which the value includes.
        ("parent", np.int16),  # Its index among the futures of the step before.
        ("way", np.int8),
        ("first_way", np.int8),
        ("is_old_plan", np.int8),
    ]
)

Future: TypeAlias = Any
Futures: TypeAlias = Any


@inline_kernel
def ways_worth_trying(world: World, atlas: Atlas) -> int:
    """As bits: on, back, and any turn that she can reach within a step."""
    if world.outcome != PLAYING or world.pause_ticks > 1:
        return int(1 << world.heading)
    ways = 1 << world.heading | 1 << (world.heading ^ 2)
    x, y = wide(world.x), wide(world.y)
    for _ in range(6 if world.heading & 1 else 8):
        exits = exits_at(atlas.exits, x, y)
        ways |= exits
        if exits and not exits >> world.heading & 1:
            break
        x, y = wrapped(x + DX[world.heading]), within_rows(y + DY[world.heading])
    return int(ways)


@inline_kernel
def take_step(
    before: World, world: World, future: Future, step: int, atlas: Atlas, prices: Prices
) -> None:
    """Advance `world`, a copy of `before`, the way that `future` says, and value the result."""
    if world.outcome != PLAYING:
        return
    crowding = 0.0
    for _ in range(TICK_FRAMES - world.clock % TICK_FRAMES):
        advance(world, atlas.exits, STICK_TOWARD[future.way])
        if world.outcome != PLAYING:
            break
        if world.clock & 3 == 0:
            crowding += _crowding(world, prices.margin_pixels)
    if world.outcome == CAUGHT:
        future.value -= DEATH * (1 - step / MOST_STEPS)  # Later is better: it may not come true.
        return
    risk = prices.closeness * crowding
    if prices.cornered and world.outcome == PLAYING:
        proved = escape(world, atlas)
        risk += prices.cornered * (1.0 if proved == CORNERED else 0.0 if proved == WAY_OUT else 0.3)
    if world.heading == before.heading ^ 2:
        risk += prices.reversal
    if world.outcome == CLEARED:
        promised = prices.level_end[world.clock // TICK_FRAMES]
    else:
        promised = promise(world, atlas, prices)
    # A gain in promise counts when it is made, so that putting it off never pays.
    gain = earnings(before, world, prices) + promised - future.promised
    future.value += prices.discount**step * gain - prices.risk_discount**step * risk
    future.promised = promised


@inline_kernel
def hedge_step(rival: World, future: Future, step: int, atlas: Atlas, prices: Prices) -> None:
    """Take the same step in the rival world, and charge for being caught there."""
    if rival.outcome != PLAYING:
        return
    for _ in range(TICK_FRAMES - rival.clock % TICK_FRAMES):
        advance(rival, atlas.exits, STICK_TOWARD[future.way])
    if rival.outcome == CAUGHT:
        future.value -= prices.hedge * (1 - step / (HEDGE_STEPS + 2))


@inline_kernel
def _crowding(world: World, margin_pixels: int) -> int:
    crowding = 0
    for ghost in range(GHOSTS):
        within = margin_pixels - gap_to_ghost(world, ghost)
        is_harmless = world.edible[ghost] and world.fright_ticks > 1
        if within > 0 and not is_harmless and not is_eyes(world.mode[ghost]):
            crowding += within * within
    return crowding
