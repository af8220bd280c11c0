"""What a step of a plan earns, and what a position promises beyond it."""

from typing import NamedTuple

from mspacbot.agents.planner.maze_tables import MazeTables
from mspacbot.agents.planner.tour import Scratch, frames_to_pill, gap_frames
from mspacbot.core.arrays import Floats
from mspacbot.core.compiled import inline_kernel
from mspacbot.editions.forward import fright_frames, is_eyes, is_penned, power_pill_place
from mspacbot.editions.scoring import FIRST_GHOST_POINTS
from mspacbot.editions.worlds import GHOSTS, World, Worlds

FRAMES_TO_CATCH = 1.5
"""For each frame of distance to an edible ghost: it flees at half her speed, but not always."""
FRUIT_REACH_FRAMES = 250.0
LURE_WAIT_FRAMES = 70.0
"""From further than this, a power pill is no bait."""
LURE_GHOST_FRAMES = 160.0


class Prices(NamedTuple):
    """The parameters as they apply at this moment."""

    pill: float
    stranding: float
    frames_a_gap: int
    pill_distance: float
    reversal: float
    margin_pixels: int
    closeness: float
    cornered: float
    wariness: float
    exposure: float
    has_refuges: bool
    """Whether a power pill counts as an escape."""
    hedge: float
    reserve: float
    lure: float
    chase: float
    discount: float
    """Of rewards, for each step; then of risks."""
    risk_discount: float
    level_end: Floats
    """By the clock's tick: the worth of eating the last pill then."""
    held: int
    landing_clock: int
    late_frames: int
    """For how long after that clock the stick may yet stay as `held`."""
    seen: Worlds
    """One: the world of the last picture."""
    slowness: Floats
    """Hers, by leg."""
    scratch: Scratch


@inline_kernel
def earnings(before: World, after: World, prices: Prices) -> float:
    earned = after.points - before.points + prices.pill * (before.pills_left - after.pills_left)
    return float(earned - (prices.reserve if after.power_pills != before.power_pills else 0.0))


@inline_kernel
def promise(world: World, tables: MazeTables, prices: Prices) -> float:
    here = tables.node_at[world.x, world.y]
    worth = -prices.pill_distance * frames_to_pill(world, tables, here)
    if prices.stranding:
        worth -= prices.stranding * gap_frames(world, tables, prices.scratch, prices.frames_a_gap)
    if world.fruit_x:
        frames = tables.frames_between[here, fruit_node(world, tables)]
        worth += 0.9 * world.fruit_points / (1 + frames / FRUIT_REACH_FRAMES)
    if fright_frames(world):
        worth += prices.chase * _chain_points(world, tables, here)
    elif world.power_pills and prices.lure:
        worth += prices.lure * lure_share(world, tables, here)
    return float(worth)


@inline_kernel
def fruit_node(world: World, tables: MazeTables) -> int:
    y = min(max(world.fruit_y, 0), tables.node_at.shape[1] - 1)  # It may bob beyond the last row.
    return int(tables.node_at[world.fruit_x, y])


@inline_kernel
def _nearest_power_pill(world: World, tables: MazeTables, here: int) -> tuple[int, int]:
    """Its node, and the frames to it."""
    nearest, least = here, 9999
    for index in range(4):
        node = tables.node_at[power_pill_place(world, index)]
        if world.power_pills >> index & 1 and tables.frames_between[here, node] < least:
            nearest, least = node, tables.frames_between[here, node]
    return int(nearest), int(least)


@inline_kernel
def _chain_points(world: World, tables: MazeTables, here: int) -> float:
    """The points of eating ghost after nearest ghost, each by its chance before fright ends."""
    points, frames, chance, eaten = 0.0, 0.0, 1.0, 0
    for link in range(world.chain, GHOSTS):
        nearest, nearest_node, least = -1, here, 9999
        for ghost in range(GHOSTS):
            if world.edible[ghost] and not is_penned(world, ghost) and not eaten >> ghost & 1:
                node = tables.node_at[world.ghost_x[ghost], world.ghost_y[ghost]]
                if tables.frames_between[here, node] < least:
                    nearest, nearest_node, least = ghost, node, tables.frames_between[here, node]
        if nearest < 0:
            break
        frames += least * FRAMES_TO_CATCH
        chance = min(chance, max(0.0, 1 - (frames / fright_frames(world)) ** 2))
        points += chance * (FIRST_GHOST_POINTS << link)
        here, eaten = nearest_node, eaten | 1 << nearest
    return points


@inline_kernel
def lure_share(world: World, tables: MazeTables, here: int) -> float:
    """1 with her and all four ghosts at a power pill, falling to 0 as either is far from it."""
    bait, frames = _nearest_power_pill(world, tables, here)
    if frames >= LURE_WAIT_FRAMES:
        return 0.0
    gathered = 0.0
    for ghost in range(GHOSTS):
        if not is_eyes(world, ghost) and not is_penned(world, ghost):
            node = tables.node_at[world.ghost_x[ghost], world.ghost_y[ghost]]
            gathered += max(0.0, 1 - tables.frames_between[bait, node] / LURE_GHOST_FRAMES) / GHOSTS
    return gathered * (1 - frames / LURE_WAIT_FRAMES)
