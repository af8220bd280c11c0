"""How much walking over empty floor the remaining pills still demand.

It is the gaps in their minimum spanning tree. A plan that strands a pill lengthens them at once,
long before the walk back would show in a search.
"""

from typing import NamedTuple

import numpy as np

from mspacbot.agents.planner.maze_tables import MazeTables
from mspacbot.core.arrays import Ints
from mspacbot.core.compiled import inline_kernel
from mspacbot.core.maze import NO_NODE
from mspacbot.editions.worlds import DOWN, RIGHT, World

MEMO_BITS = 15
RESULT_BITS = 16


class Scratch(NamedTuple):
    """Room to work in, for one maze."""

    memo: Ints
    """Futures mostly share their pills with others. A slot holds a hash, then its result."""
    queue: Ints
    nearest_pill: Ints
    group: Ints
    gaps: Ints


def new_scratch(node_count: int) -> Scratch:
    nodes = [np.zeros(node_count, dtype=np.int64) for _ in range(3)]
    gaps = np.zeros(2 * node_count, dtype=np.int64)
    return Scratch(np.zeros(1 << MEMO_BITS, dtype=np.int64), nodes[0], nodes[1], nodes[2], gaps)


@inline_kernel
def has_pill(world: World, tables: MazeTables, node: int) -> bool:
    """Of either kind."""
    is_plain = world.pills[tables.node_row[node]] >> tables.node_column[node] & 1
    return bool(is_plain or world.power_pills & tables.power_pill_bit[node])


@inline_kernel
def frames_to_pill(world: World, tables: MazeTables, here: int) -> int:
    for rank in range(len(tables.node_row)):
        node = tables.nodes_by_distance[here, rank]
        if has_pill(world, tables, node):
            return int(tables.frames_between[here, node])
    return 0


@inline_kernel
def gap_frames(world: World, tables: MazeTables, scratch: Scratch, frames_a_gap: int) -> int:
    """Each gap counts its length and `frames_a_gap` more, for the turning back that it may need."""
    key = np.int64(world.power_pills) + 1
    for row in range(len(world.pills)):
        key = (key ^ key >> 29 ^ np.int64(world.pills[row])) * 0x5851F42D4C957F2D
    slot = key >> (64 - MEMO_BITS) & (len(scratch.memo) - 1)
    if scratch.memo[slot] >> RESULT_BITS != key >> RESULT_BITS:
        _spread_from_pills(world, tables, scratch)
        frames = _join_runs(tables, scratch, frames_a_gap)
        scratch.memo[slot] = key >> RESULT_BITS << RESULT_BITS | frames
    return int(scratch.memo[slot] & ((1 << RESULT_BITS) - 1))


@inline_kernel
def _spread_from_pills(world: World, tables: MazeTables, scratch: Scratch) -> None:
    """Give every node its nearest pill. The tree's gaps cross the borders between those areas."""
    queued = 0
    for node in range(len(tables.node_row)):
        scratch.nearest_pill[node], scratch.group[node] = NO_NODE, node
        if has_pill(world, tables, node):
            scratch.nearest_pill[node] = scratch.queue[queued] = node
            queued += 1
    done = 0
    while done < queued:
        node = scratch.queue[done]
        done += 1
        for way in range(4):
            other = tables.neighbours[node, way]
            if other != NO_NODE and scratch.nearest_pill[other] == NO_NODE:
                scratch.nearest_pill[other], scratch.queue[queued] = (
                    scratch.nearest_pill[node],
                    other,
                )
                queued += 1


@inline_kernel
def _join_runs(tables: MazeTables, scratch: Scratch, frames_a_gap: int) -> int:
    """Kruskal's algorithm. A gap is packed as its length, then its two pills, so that it sorts."""
    count = 0
    for node in range(len(tables.node_row)):
        for way in (RIGHT, DOWN):
            other = tables.neighbours[node, way]
            if other == NO_NODE or scratch.nearest_pill[node] == scratch.nearest_pill[other]:
                continue
            one, two = scratch.nearest_pill[node], scratch.nearest_pill[other]
            frames = np.int64(tables.frames_between[one, two])
            if frames <= tables.longest_link_frames:
                _unite(scratch.group, one, two)
            else:
                _insert_sorted(scratch.gaps, count, frames << 32 | one << 16 | two)
                count += 1
    total = 0
    for index in range(count):
        gap = scratch.gaps[index]
        if _unite(scratch.group, gap >> 16 & 0xFFFF, gap & 0xFFFF):
            total += (gap >> 32) - tables.link_frames + frames_a_gap
    return total


@inline_kernel
def _insert_sorted(items: Ints, count: int, item: int) -> None:
    while count and items[count - 1] > item:
        items[count] = items[count - 1]
        count -= 1
    items[count] = item


@inline_kernel
def _unite(group: Ints, one: int, two: int) -> bool:
    """Returns whether they were apart."""
    while group[one] != one:
        one = group[one]
    while group[two] != two:
        two = group[two]
    group[max(one, two)] = min(one, two)
    return one != two
