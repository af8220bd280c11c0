"""One step of a plan: the stick held one way until the clock's next tick."""

from typing import Any, Protocol, TypeAlias

from mspacbot.agents.planner.effort import cost_of_step
from mspacbot.agents.planner.maze_tables import MazeTables
from mspacbot.agents.planner.peril import has_refuge, peril
from mspacbot.agents.planner.tour import Tours, frames_to_finish, take_off_tour
from mspacbot.agents.planner.value import Prices, earnings, promise
from mspacbot.core.compiled import inline_kernel, inner_kernel, record_type
from mspacbot.editions.forward import (
    advance,
    fright_frames,
    gap_to_ghost,
    ghost_count,
    is_eyes,
    slack_pixels,
    ways_ahead,
)
from mspacbot.editions.worlds import (
    CAUGHT,
    CLEARED,
    NO_DIRECTION,
    PLAYING,
    STICK_TOWARD,
    TICK_FRAMES,
    World,
)

DEATH = 1e6
MOST_STEPS = 128
LATE_KEY_FRAMES = 2
"""The lag jitters by a frame, and she may lose another by it."""
BITE_FRAMES = 7
"""Where the rules are inexact, turning this soon after a power pill may miss it."""
LATE_STEPS = 2
EXPOSED_STEPS, EXPOSURE_FADE = 5, 0.6
"""Beyond its first steps a plan binds her to nothing: she will have seen where the ghosts went."""


class Future(Protocol):
    value: float
    """Discounted gains less risks, so far."""
    promised: float
    """What its position promises, which the value includes."""
    first_way: int
    is_old_plan: int
    is_timed: int
    """Whether its last step's key acts at once. Such a key cannot be pressed early."""
    tour: int
    eaten: int
    tour_frames: int
    """These three are its `Progress`."""
    slot: int
    stage: int
    is_kept: int
    """These three are `select`'s."""
    turns: int
    turn_step: int
    """These two are counted only for a person, by `cost_of_step`."""


FUTURE = record_type(list(Future.__annotations__.items()))
Futures: TypeAlias = Any


@inline_kernel
def ways_worth_trying(world: World, old_way: int, tables: MazeTables, prices: Prices) -> int:
    """As bits."""
    # A fright that is longer than a full one began before they were measured.
    is_biting = max(prices.full_fright - BITE_FRAMES, 0) < fright_frames(world)
    is_biting &= fright_frames(world) <= prices.full_fright + 1
    if world.outcome != PLAYING or (is_biting and slack_pixels(world)):
        return int(1 << world.heading)
    return int(ways_ahead(world, tables.exits) | (0 if old_way == NO_DIRECTION else 1 << old_way))


@inline_kernel
def take_step(
    before: World,
    world: World,
    future: Future,
    way: int,
    step: int,
    tours: Tours,
    tables: MazeTables,
    prices: Prices,
) -> None:
    """Advance `world`, a copy of `before`, one way, and value the result."""
    if world.outcome != PLAYING:
        return
    crowding, future.is_timed = 0.0, way == before.heading ^ 2
    for frame in range(TICK_FRAMES - world.clock % TICK_FRAMES):
        advance(world, tables.exits, STICK_TOWARD[way])
        if frame == 0 and step > 0 and not slack_pixels(world):  # The first key may be down by now.
            future.is_timed |= world.heading != before.heading
        if world.outcome != PLAYING:
            break
        if world.clock & 3 == 0:
            crowding += _crowding(world, prices.margin_pixels)
    if world.outcome == CAUGHT:
        # A late one may not come true, so no risk on the way is worth dying sooner.
        future.value -= DEATH * (1 - 0.9 * step / prices.depth)
        return
    risk = prices.closeness * crowding
    if prices.wariness and world.outcome == PLAYING:
        risk += prices.wariness * _peril(world, world, tables, prices)
        if step < EXPOSED_STEPS:
            exposed = _peril(world, prices.seen[0], tables, prices)
            risk += prices.exposure * EXPOSURE_FADE**step * exposed
    if future.is_timed:
        risk += prices.reversal
    if prices.effort.turn:
        future.value -= cost_of_step(before, world, future, way, step, tables, prices.effort)
    if world.pills_left != before.pills_left:
        take_off_tour(before, world, future, tours, tables)
    if world.outcome == CLEARED:
        promised = prices.level_end[world.clock // TICK_FRAMES]
    else:
        promised = prospect(world, future, step + 1, tours, tables, prices)
    # A gain in promise counts when it is made, so that putting it off never pays.
    gain = earnings(before, world, prices) + promised - future.promised
    future.value += prices.discount**step * gain - prices.risk_discount**step * risk
    future.promised = promised


@inline_kernel
def prospect(
    world: World, future: Future, step: int, tours: Tours, tables: MazeTables, prices: Prices
) -> float:
    frames = frames_to_finish(world, future, tours, tables)
    return promise(world, step, tables, prices) - prices.haste * frames


@inner_kernel
def _peril(world: World, seen: World, tables: MazeTables, prices: Prices) -> float:
    share = peril(world, seen, tables, prices.slowness)
    return 0.0 if share and prices.has_refuges and has_refuge(world, seen, tables) else share


@inline_kernel
def hedge_step(
    rival: World, future: Future, way: int, step: int, tables: MazeTables, prices: Prices
) -> None:
    """Take the same step in the rival world, and charge for being caught there.

    Timed keys are late there. Where the rules are inexact it is the first alone, and by more.
    """
    if rival.outcome != PLAYING:
        return
    old_way = rival.heading if future.is_timed and not slack_pixels(rival) else way
    for frame in range(TICK_FRAMES - rival.clock % TICK_FRAMES):
        stick = STICK_TOWARD[old_way if frame < LATE_KEY_FRAMES else way]
        is_late = (rival.clock - prices.landing_clock) & 255 < prices.late_frames
        advance(rival, tables.exits, prices.held if is_late else stick)
    if rival.outcome == CAUGHT:
        future.value -= prices.hedge * (1 - step / (prices.hedge_steps + 2))
    elif slack_pixels(rival) and step < LATE_STEPS and rival.outcome == PLAYING:
        future.value -= prices.exposure / LATE_STEPS * _peril(rival, prices.seen[0], tables, prices)


@inline_kernel
def _crowding(world: World, margin_pixels: int) -> int:
    crowding = 0
    for ghost in range(ghost_count(world)):
        within = margin_pixels - gap_to_ghost(world, ghost)
        is_harmless = world.edible[ghost] and fright_frames(world) > TICK_FRAMES
        if within > 0 and not is_harmless and not is_eyes(world, ghost):
            crowding += within * within
    return crowding
