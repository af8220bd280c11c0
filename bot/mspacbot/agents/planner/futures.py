"""One step of a plan: the stick held one way until the clock's next tick."""

from typing import Any, Protocol, TypeAlias

from mspacbot.agents.planner.danger import danger
from mspacbot.agents.planner.effort import cost_of_step
from mspacbot.agents.planner.maze_tables import MazeTables
from mspacbot.agents.planner.tour import Tours, frames_to_finish, take_off_tour
from mspacbot.agents.planner.value import Prices, earnings, expected_points
from mspacbot.core.compiled import inline_kernel, record_type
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

DEATH, A_STEP_SOONER = 1e6, 5e4
"""Dying costs `DEATH`, and `A_STEP_SOONER` more for each step before the search's end. A late death
may not come true, so no risk on the way is worth dying a step sooner."""
LATE_KEY_FRAMES = 2
"""A timed key is this late in a sampled world: the lag jitters by a frame, which may cost two."""
EXPOSED_STEPS = 3
"""She may be unable to take these first steps back, so their danger counts in the samples too."""
DANGER_SQUARE_WEIGHT = 8.0
"""The weight of squared danger in its cost. A little is part of every lure, and can be escaped."""
BITE_FRAMES = 4
"""She goes straight on this long after a power pill for each pixel of slack, or she may miss it."""


class Future(Protocol):
    value: float
    """Discounted gains less risks, so far."""
    expected: float
    """The gains that are expected after its last step. The value includes them."""
    first_way: int
    is_old_plan: int
    is_timed: int
    """Whether its last step's key acts at once. Such a key cannot be pressed early."""
    # Its `Progress` along the tour:
    tour: int
    eaten: int
    tour_frames: int
    # Set by `select`:
    slot: int
    stage: int
    is_kept: int
    # Its `Turns`, which only the coach counts:
    turns: int
    turn_step: int


FUTURE = record_type(list(Future.__annotations__.items()))
Futures: TypeAlias = Any


@inline_kernel
def ways_worth_trying(
    world: World, future: Future, old_way: int, tables: MazeTables, prices: Prices
) -> int:
    """A bit for each way to try. With slack keys stay down, so no reversal follows another."""
    fright_age = prices.full_fright + 1 - fright_frames(world)
    is_biting = fright_frames(world) and 0 <= fright_age < BITE_FRAMES * slack_pixels(world)
    if world.outcome != PLAYING or is_biting:
        return int(1 << world.heading)
    ways = ways_ahead(world, tables.exits) | (0 if old_way == NO_DIRECTION else 1 << old_way)
    if future.is_timed and slack_pixels(world):
        ways &= ~(1 << (world.heading ^ 2))
    return int(ways)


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
    """Advance `world`, a copy of `before`, by one step toward `way`, and update its value."""
    if world.outcome != PLAYING:
        return
    crowding, future.is_timed = 0.0, way == before.heading ^ 2
    for frame in range(TICK_FRAMES - world.clock % TICK_FRAMES):
        advance(world, tables.exits, STICK_TOWARD[way])
        # The first key may be down by now. With slack, no turn's exact frame can be counted on.
        if frame + slack_pixels(world) == 0 and step > 0:
            future.is_timed |= world.heading != before.heading
        if world.outcome != PLAYING:
            break
        if world.clock & 3 == 0:
            crowding += _crowding(world, prices.margin_pixels)
    if world.outcome == CAUGHT:
        future.value -= DEATH + A_STEP_SOONER * (prices.depth - step)
        return
    risk = prices.closeness * crowding
    if prices.wariness and world.outcome == PLAYING:
        risk += prices.wariness * _excess_danger(world, tables, prices)
    if future.is_timed:
        risk += prices.reversal
        if slack_pixels(world) and world.power_pills != before.power_pills:
            risk += prices.hedge  # She may turn back before she has reached it.
    if prices.effort.turn:
        future.value -= cost_of_step(before, world, future, way, step, tables, prices.effort)
    if world.pills_left != before.pills_left:
        take_off_tour(before, world, future, tours, tables)
    if world.outcome == CLEARED:
        expected = prices.level_end[world.clock // TICK_FRAMES]
    else:
        expected = expected_gain(world, future, step + 1, tours, tables, prices)
    # A rise in what is expected counts at once, so that putting it off never pays.
    gain = earnings(before, world, prices) + expected - future.expected
    future.value += prices.discount**step * gain - prices.risk_discount**step * risk
    future.expected = expected


@inline_kernel
def expected_gain(
    world: World, future: Future, step: int, tours: Tours, tables: MazeTables, prices: Prices
) -> float:
    frames = frames_to_finish(world, future, tours, tables)
    return expected_points(world, step, tables, prices) - prices.frame_cost * frames


@inline_kernel
def try_step(
    world: World,
    foreseen: World,
    sample: int,
    future: Future,
    way: int,
    step: int,
    tables: MazeTables,
    prices: Prices,
) -> None:
    """Take the same step in a sampled world, and charge the future for any harm that results.

    Timed keys land late there. So does the first key, by more in each further sample.
    """
    if world.outcome != PLAYING:
        return
    old_way = world.heading if future.is_timed else way
    late_frames = prices.late_frames * (sample + 1) // prices.samples
    for frame in range(TICK_FRAMES - world.clock % TICK_FRAMES):
        stick = STICK_TOWARD[old_way if frame < max(late_frames, LATE_KEY_FRAMES) else way]
        is_late = (world.clock - prices.landing_clock) & 255 < late_frames
        advance(world, tables.exits, prices.held if is_late else stick)
    share = (1 - step / (prices.sampled_steps + 2)) / prices.samples
    if world.outcome == CAUGHT:
        future.value -= share * prices.hedge
    elif foreseen.power_pills & ~world.power_pills:  # A late key made her eat one.
        future.value -= share * prices.wasted_power_pill
    elif prices.wariness and world.outcome == PLAYING and step < EXPOSED_STEPS:
        future.value -= share * prices.exposure * _excess_danger(world, tables, prices)


@inline_kernel
def _excess_danger(world: World, tables: MazeTables, prices: Prices) -> float:
    excess = max(danger(world, tables, prices.network) - prices.risk_tolerance, 0.0)
    return excess * (1 + DANGER_SQUARE_WEIGHT * excess)


@inline_kernel
def _crowding(world: World, margin_pixels: int) -> int:
    crowding = 0
    for ghost in range(ghost_count(world)):
        within = margin_pixels - gap_to_ghost(world, ghost)
        is_harmless = world.edible[ghost] and fright_frames(world) > TICK_FRAMES
        if within > 0 and not is_harmless and not is_eyes(world, ghost):
            crowding += within * within
    return crowding
