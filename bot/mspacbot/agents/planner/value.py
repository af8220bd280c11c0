"""What a step of a plan earns, and what a position promises beyond it."""

from typing import NamedTuple

from mspacbot.agents.planner.atlas import Atlas
from mspacbot.core.arrays import Floats
from mspacbot.core.compiled import inner_kernel
from mspacbot.core.maze import NO_NODE
from mspacbot.editions.atari.lattice import ROWS
from mspacbot.editions.atari.model import POWER_PILL_X, POWER_PILL_Y
from mspacbot.editions.atari.rules import FIRST_GHOST_POINTS
from mspacbot.editions.atari.world import GHOSTS, TICK_FRAMES, World, is_eyes, is_penned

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
    pill_distance: float
    reversal: float
    margin_pixels: int
    closeness: float
    cornered: float
    reserve: float
    lure: float
    chase: float
    discount: float
    """Of rewards, for each step; then of risks."""
    risk_discount: float
    level_end: Floats
    """By the clock's tick: the worth of eating the last pill then."""


@inner_kernel
def earnings(before: World, after: World, atlas: Atlas, prices: Prices) -> float:
    earned = float(after.points - before.points)
    if after.pills_left == before.pills_left:
        return earned
    if after.power_pills != before.power_pills:
        earned -= prices.reserve
        is_last_here = not _has_pills(before)
    else:
        beside = _pills_beside_eaten(before, after, atlas)
        earned += prices.pill - prices.stranding * (beside - 1)
        is_last_here = beside == 0
    if is_last_here:
        # The way to the next pills had to be walked some time. Without this, the jump in their
        # distance would keep her from finishing a run.
        here = atlas.node_at[after.x, after.y]
        earned += prices.pill_distance * _frames_to_pill(after, atlas, here)
    return earned


@inner_kernel
def _pills_beside_eaten(before: World, after: World, atlas: Atlas) -> int:
    """With none a run of pills is finished; with two, one run has become two."""
    here = atlas.node_at[after.x, after.y]
    for rank in range(6):
        node = atlas.nodes_by_distance[here, rank]
        if has_pill(before, atlas, node) and not has_pill(after, atlas, node):
            beside = 0
            for way in range(4):
                other = atlas.pill_neighbours[node, way]
                beside += other != NO_NODE and has_pill(after, atlas, other)
            return beside
    return 1


@inner_kernel
def has_pill(world: World, atlas: Atlas, node: int) -> bool:
    return bool(world.pills[atlas.node_row[node]] >> atlas.node_column[node] & 1)


@inner_kernel
def promise(world: World, atlas: Atlas, prices: Prices) -> float:
    here = atlas.node_at[world.x, world.y]
    worth = -prices.pill_distance * _frames_to_pill(world, atlas, here)
    if world.fruit_x:
        frames = atlas.frames_between[here, fruit_node(world, atlas)]
        worth += 0.9 * world.fruit_points / (1 + frames / FRUIT_REACH_FRAMES)
    if world.fright_ticks:
        worth += prices.chase * _chain_points(world, atlas, here)
    elif world.power_pills and prices.lure:
        worth += prices.lure * lure_share(world, atlas, here)
    return float(worth)


@inner_kernel
def fruit_node(world: World, atlas: Atlas) -> int:
    return int(atlas.node_at[world.fruit_x, min(max(world.fruit_y, 0), atlas.node_at.shape[1] - 1)])


@inner_kernel
def _has_pills(world: World) -> bool:
    columns = 0
    for row in range(ROWS):
        columns |= world.pills[row]
    return columns != 0


@inner_kernel
def _frames_to_pill(world: World, atlas: Atlas, here: int) -> int:
    if not _has_pills(world):
        return _nearest_power_pill(world, atlas, here)[1] if world.power_pills else 0
    for rank in range(len(atlas.node_row)):
        node = atlas.nodes_by_distance[here, rank]
        if has_pill(world, atlas, node):
            return int(atlas.frames_between[here, node])
    return 0


@inner_kernel
def _nearest_power_pill(world: World, atlas: Atlas, here: int) -> tuple[int, int]:
    """Its node, and the frames to it."""
    nearest, least = here, 9999
    for index in range(4):
        node = atlas.node_at[POWER_PILL_X[index], POWER_PILL_Y[index]]
        if world.power_pills >> index & 1 and atlas.frames_between[here, node] < least:
            nearest, least = node, atlas.frames_between[here, node]
    return int(nearest), int(least)


@inner_kernel
def _chain_points(world: World, atlas: Atlas, here: int) -> float:
    """The points of eating ghost after nearest ghost, each by its chance before fright ends."""
    fright_frames = world.fright_ticks * TICK_FRAMES
    points, frames, chance, eaten = 0.0, 0.0, 1.0, 0
    for link in range(world.chain, GHOSTS):
        nearest, nearest_node, least = -1, here, 9999
        for ghost in range(GHOSTS):
            if world.edible[ghost] and not is_penned(world.mode[ghost]) and not eaten >> ghost & 1:
                node = atlas.node_at[world.ghost_x[ghost], world.ghost_y[ghost]]
                if atlas.frames_between[here, node] < least:
                    nearest, nearest_node, least = ghost, node, atlas.frames_between[here, node]
        if nearest < 0:
            break
        frames += least * FRAMES_TO_CATCH
        chance = min(chance, max(0.0, 1 - (frames / fright_frames) ** 2))
        points += chance * (FIRST_GHOST_POINTS << link)
        here, eaten = nearest_node, eaten | 1 << nearest
    return points


@inner_kernel
def lure_share(world: World, atlas: Atlas, here: int) -> float:
    """1 with her and all four ghosts at a power pill, falling to 0 as either is far from it."""
    bait, frames = _nearest_power_pill(world, atlas, here)
    if frames >= LURE_WAIT_FRAMES:
        return 0.0
    gathered = 0.0
    for ghost in range(GHOSTS):
        if not is_eyes(world.mode[ghost]) and not is_penned(world.mode[ghost]):
            node = atlas.node_at[world.ghost_x[ghost], world.ghost_y[ghost]]
            gathered += max(0.0, 1 - atlas.frames_between[bait, node] / LURE_GHOST_FRAMES) / GHOSTS
    return gathered * (1 - frames / LURE_WAIT_FRAMES)
