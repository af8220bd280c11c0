"""What a step of a plan earns, and what she can expect to earn from the position after it."""

from typing import NamedTuple

from mspacbot.agents.planner.danger import DangerNetwork
from mspacbot.agents.planner.effort import Effort
from mspacbot.agents.planner.maze_tables import MazeTables
from mspacbot.core.arrays import Floats
from mspacbot.core.bits import bit_length, count_bits
from mspacbot.core.compiled import inline_kernel
from mspacbot.editions.forward import (
    fright_frames,
    ghost_count,
    guesses,
    is_eyes,
    is_penned,
    power_pill_place,
)
from mspacbot.editions.scoring import FIRST_GHOST_POINTS, MOST_DOUBLINGS
from mspacbot.editions.worlds import TICK_FRAMES, World

FRAMES_TO_CATCH = 1.5
"""Frames to catch an edible ghost, per frame of distance. It often flees, at half her speed."""
GUESS_LOSS = 0.14
"""The share of its value that a catch loses for each random turn of a ghost that it counts on."""
SPARE_FRAMES = 60
"""With this much fright left, she makes up for half of a ghost's unforeseen turns."""
FRUIT_DETOUR_FRAMES = 100
"""The frames of detour that a fruit will cost her if she leaves it for later."""
FRAMES_TO_FRUIT = 2.0
"""Frames to reach a fruit, per frame of distance: it moves, and ghosts bar the way."""
BAIT_SHARE = 0.65
"""In a lure, a ghost's distance to the power pill has this weight, and that to her the rest."""
LURE_WAIT_FRAMES = 65.0
"""A lure counts half with her this far from its power pill."""
LURE_FADE = 0.5
"""At a search's end a lure counts this much less, or she would put off the meal for ever."""


class Prices(NamedTuple):
    """The parameters as they apply at this moment."""

    frame_cost: float
    """The cost of a frame of time, in points."""
    reversal: float
    margin_pixels: int
    closeness: float
    wariness: float
    """The cost of danger on a step of the plan."""
    exposure: float
    """The cost of danger on the first steps of a sampled world."""
    risk_tolerance: float
    """The chance of being caught that she runs at no cost."""
    network: DangerNetwork
    hedge: float
    """The cost of dying in every sampled world."""
    wasted_power_pill: float
    """The cost of eating a power pill by mistake in every sampled world."""
    samples: int
    sampled_steps: int
    reserve: float
    lure: float
    lure_reach: float
    """The frames from the bait at which a ghost counts half."""
    chase: float
    full_fright: int
    fruit_age: int
    fruit_life: int
    depth: int
    """The length of this search, in steps."""
    discount: float
    """The factor by which rewards shrink with each step. `risk_discount` is that for risks."""
    risk_discount: float
    level_end: Floats
    """By the clock's tick: the worth of eating the last pill then."""
    held: int
    landing_clock: int
    late_frames: int
    """For up to this many frames after `landing_clock`, the stick may still be `held`."""
    is_turning_back: bool
    """Whether a key that turns her back is on its way."""
    effort: Effort = Effort()


@inline_kernel
def earnings(before: World, after: World, prices: Prices) -> float:
    earned = float(after.points - before.points)
    if after.chain > before.chain:
        earned *= _catch_chance(after, prices)
    if after.power_pills != before.power_pills:
        earned -= prices.reserve
    return float(earned - prices.frame_cost * ((after.clock - before.clock) & 255))


@inline_kernel
def expected_points(world: World, step: int, tables: MazeTables, prices: Prices) -> float:
    here, worth, power_pills = tables.node_at[world.x, world.y], 0.0, count_bits(world.power_pills)
    if world.pills_left == power_pills:  # The last power pill will end the level, and be wasted.
        worth -= prices.reserve
    if world.fruit_x:
        worth += _fruit_points(world, step, tables, here, prices)
    if fright_frames(world):
        worth += prices.chase * _catch_chance(world, prices) * _chain_points(world, tables, here)
    elif power_pills and prices.lure and world.pills_left > 1:
        lure = prices.lure * (1 - LURE_FADE * (step / prices.depth) ** 4)
        worth += lure * lure_share(world, tables, here, prices.lure_reach, LURE_WAIT_FRAMES)
    return worth


@inline_kernel
def _catch_chance(world: World, prices: Prices) -> float:
    """The chance that a planned catch comes true. Spare fright makes up for wrong guesses."""
    doubt = GUESS_LOSS / (1 + (fright_frames(world) / SPARE_FRAMES) ** 2)
    return 1 / (1 + doubt * guesses(world))


@inline_kernel
def _fruit_points(world: World, step: int, tables: MazeTables, here: int, prices: Prices) -> float:
    """A fresh fruit can wait until the tour passes it. An old one draws her."""
    frames = tables.frames_between[here, fruit_node(world, tables)] * FRAMES_TO_FRUIT
    lateness = (prices.fruit_age + step * TICK_FRAMES + frames) / prices.fruit_life
    points = max(
        world.fruit_points - prices.frame_cost * FRUIT_DETOUR_FRAMES, world.fruit_points / 2
    )
    return float(points / (1 + lateness**3))


@inline_kernel
def fruit_node(world: World, tables: MazeTables) -> int:
    y = min(max(world.fruit_y, 0), tables.node_at.shape[1] - 1)  # It may bob beyond the last row.
    return int(tables.node_at[world.fruit_x, y])


@inline_kernel
def _nearest_power_pill(world: World, tables: MazeTables, here: int) -> tuple[int, int]:
    """The nearest power pill's node, and the frames to it."""
    nearest, least = here, 9999
    for index in range(bit_length(world.power_pills)):
        node = tables.node_at[power_pill_place(world, index)]
        if world.power_pills >> index & 1 and tables.frames_between[here, node] < least:
            nearest, least = node, tables.frames_between[here, node]
    return int(nearest), int(least)


@inline_kernel
def _chain_points(world: World, tables: MazeTables, here: int) -> float:
    """The expected points of eating the edible ghosts, nearest first, before fright ends."""
    points, frames, chance, eaten = 0.0, 0.0, 1.0, 0
    for link in range(world.chain, ghost_count(world)):
        nearest, nearest_node, least = -1, here, 9999
        for ghost in range(ghost_count(world)):
            if world.edible[ghost] and not is_penned(world, ghost) and not eaten >> ghost & 1:
                node = tables.node_at[world.ghost_x[ghost], world.ghost_y[ghost]]
                if tables.frames_between[here, node] < least:
                    nearest, nearest_node, least = ghost, node, tables.frames_between[here, node]
        if nearest < 0:
            break
        frames += least * FRAMES_TO_CATCH
        chance = min(chance, max(0.0, 1 - (frames / fright_frames(world)) ** 2))
        points += chance * (FIRST_GHOST_POINTS << min(link, MOST_DOUBLINGS))
        here, eaten = nearest_node, eaten | 1 << nearest
    return points


@inline_kernel
def lure_share(world: World, tables: MazeTables, here: int, reach: float, wait: float) -> float:
    """1 with her and all the ghosts at a power pill, falling to 0 as any is far from it.

    Each ghost eaten doubles the chain. So with a chance for each, the points are a product.
    """
    bait, frames = _nearest_power_pill(world, tables, here)
    to_bait, to_her, chain = tables.frames_between[bait], tables.frames_between[here], 1.0
    for ghost in range(ghost_count(world)):
        if not is_eyes(world, ghost) and not is_penned(world, ghost):
            node = tables.node_at[world.ghost_x[ghost], world.ghost_y[ghost]]
            away = BAIT_SHARE * to_bait[node] + (1 - BAIT_SHARE) * to_her[node]
            chain *= 1 + reach**2 / (reach**2 + away**2)
    return float((chain - 1) / ((1 << ghost_count(world)) - 1) / (1 + (frames / wait) ** 2))
