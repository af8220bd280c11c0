"""The order in which to eat all the pills left, and how long that takes with no ghost in the way.

Each future has its own tour. When she bites a pill out of turn, the tour is mended to begin there.
So a turn that strands a pill costs at once, and one that is as good as the planned turn is free.
"""

from typing import NamedTuple, Protocol

import numpy as np

from mspacbot.agents.planner.maze_tables import MazeTables
from mspacbot.core.arrays import Ints
from mspacbot.core.compiled import inline_kernel, inner_kernel, int64, kernel
from mspacbot.editions.worlds import World, Worlds

NO_PILL = -1
NEAR_PILLS = 4
"""Each annealing move links a pill to one of this many nearest pills."""
TRIES_A_NEW_PILL = 120
"""Annealing moves for each new pill. On a whole maze they come within about 1% of the shortest."""
STEP_NODES = 13
"""What she eats in a step is among this many nodes nearest to where it began, even in a room."""
CHEWING_SHARE = 0.18
"""The share that a pill adds to the time along its link, in either edition."""
STRAIGHT, BACKWARD, TURNED = range(3)


class Mend(NamedTuple):
    """A change to a tour: the stretch from index `first` to `last` is moved to the front."""

    frames: int
    """The frames by which the change lengthens the tour."""
    first: int
    last: int
    kind: int
    """`BACKWARD` if the stretch is reversed; `TURNED` if what it jumps over is."""


class Tours(NamedTuple):
    """The tours of one search, one in each row. Futures share a row until one changes its tour."""

    rows: Ints
    used: Ints
    """The number of rows in use, in an array so that kernels can change it."""


class Progress(Protocol):
    """A future's place on its tour."""

    tour: int
    """A row of `Tours`."""
    eaten: int
    tour_frames: int
    """The frames that the tour takes from its next pill to its last."""


@inline_kernel
def has_pill(world: World, tables: MazeTables, node: int) -> bool:
    """Whether the node has a pill or a power pill."""
    is_plain = world.pills[tables.node_row[node]] >> tables.node_column[node] & 1
    return bool(is_plain or world.power_pills & tables.power_pill_bit[node])


@inner_kernel
def take_off_tour(
    before: World, after: World, progress: Progress, tours: Tours, tables: MazeTables
) -> None:
    """Move `progress` past the pills eaten in one step, mending the tour for any out of turn."""
    frames, count, shared = tables.frames_between, tours.rows.shape[1], progress.tour
    for node in tables.nodes_by_distance[tables.node_at[before.x, before.y], :STEP_NODES]:
        if has_pill(after, tables, node) or not has_pill(before, tables, node):
            continue
        tour, lead = tours.rows[progress.tour], progress.eaten
        while lead < count and tour[lead] != node:
            lead += 1
        if lead == count:
            continue
        if lead > progress.eaten:
            if progress.tour == shared:
                progress.tour, tours.used[0] = tours.used[0], tours.used[0] + 1
                for index in range(count):
                    tours.rows[progress.tour, index] = tour[index]
                tour = tours.rows[progress.tour]
            mend = best_mend(tour[progress.eaten :], lead - progress.eaten, frames)
            apply_mend(tour[progress.eaten :], mend)
            progress.tour_frames += mend.frames
        progress.eaten += 1
        if progress.eaten < count:
            progress.tour_frames -= frames[node, tour[progress.eaten]]


@inline_kernel
def frames_to_finish(world: World, progress: Progress, tours: Tours, tables: MazeTables) -> float:
    """The frames that she needs to eat all the pills left, from the nearer end of the tour."""
    count = tours.rows.shape[1]
    if progress.eaten == count:
        return 0.0
    first, last = tours.rows[progress.tour, progress.eaten], tours.rows[progress.tour, count - 1]
    to_either_end = min(_frames_to(world, first, tables), _frames_to(world, last, tables))
    return (
        to_either_end + progress.tour_frames + CHEWING_SHARE * tables.link_frames * world.pills_left
    )


@inline_kernel
def _frames_to(world: World, node: int, tables: MazeTables) -> float:
    here, beside = tables.node_at[world.x, world.y], tables.node_beside[world.x, world.y]
    off, frames = tables.frames_off_node[world.x, world.y], tables.frames_between[node]
    return float(frames[here] + (off if frames[beside] > frames[here] else -off))


@inner_kernel
def length_of(tour: Ints, frames: Ints) -> int:
    total = 0
    for index in range(1, len(tour)):
        total += frames[tour[index - 1], tour[index]]
    return total


@inner_kernel
def best_mend(tour: Ints, lead: int, frames: Ints) -> Mend:
    """The cheapest way to make `tour[lead]` the first."""
    end, head, before = len(tour) - 1, frames[tour[0]], frames[tour[lead - 1]]
    after = tour[min(lead + 1, end)]
    cut = frames[tour[lead], after]
    best = Mend(int64(head[after] - cut if lead < end else 0), 0, lead, BACKWARD)
    for first in range(1, lead):
        outer, inner = tour[first - 1], tour[first]
        joined = head[inner] - frames[outer, inner] + (frames[after, outer] - cut) * (lead < end)
        if joined < best.frames:
            best = Mend(int64(joined), first, lead, BACKWARD)
    opened = before[tour[lead]]
    for last in range(lead, end + 1):
        inner, outer, goes_on = tour[last], tour[min(last + 1, end)], last < end
        cuts = opened + frames[inner, outer]
        straight = head[inner] + before[outer] * goes_on - cuts
        turned = before[inner] + head[outer] * goes_on - cuts
        if min(straight, turned) < best.frames:
            kind = STRAIGHT if straight <= turned else TURNED
            best = Mend(int64(min(straight, turned)), lead, last, kind)
    return best


@inner_kernel
def apply_mend(tour: Ints, mend: Mend) -> None:
    _reverse(tour, 0, mend.last)
    if mend.kind != BACKWARD:
        _reverse(tour, 0, mend.last - mend.first)
    if mend.kind != TURNED:
        _reverse(tour, mend.last - mend.first + 1, mend.last)


@inline_kernel
def _reverse(tour: Ints, first: int, last: int) -> None:
    while first < last:
        tour[first], tour[last] = tour[last], tour[first]
        first, last = first + 1, last - 1


@kernel
def updated(tour: Ints, worlds: Worlds, tables: MazeTables) -> Ints:
    """A copy of the tour without the pills that are gone, and with any that are new."""
    world, frames = worlds[0], tables.frames_between
    is_in, new = np.zeros(len(frames), dtype=np.bool_), np.zeros(len(frames), dtype=np.int16)
    count = 0
    for node in tour:
        if node < len(frames) and has_pill(world, tables, node) and not is_in[node]:
            new[count], is_in[node] = node, True
            count += 1
    here = tables.node_at[world.x, world.y]
    old_count = count
    for node in tables.nodes_by_distance[here]:
        if has_pill(world, tables, node) and not is_in[node]:
            _insert(new[: count + 1], node, here, frames)
            count += 1
    shorten(new[:count], here, (count - old_count) * TRIES_A_NEW_PILL, tables)
    return new[:count]


@inline_kernel
def _insert(tour: Ints, node: int, here: int, frames: Ints) -> None:
    """Insert `node` where it adds the least time. The last element of `tour` must be spare."""
    end = place = len(tour) - 1
    least = int64(frames[tour[end - 1] if end else here, node])
    for index in range(end):
        before = tour[index - 1] if index else here
        added = frames[node, before] + frames[node, tour[index]] - frames[before, tour[index]]
        if added < least:
            place, least = index, added
    for index in range(end, place, -1):
        tour[index] = tour[index - 1]
    tour[place] = node


@kernel
def shorten(tour: Ints, start: int, tries: int, tables: MazeTables) -> None:
    """Anneal a tour that begins from the node `start`. Equal input gives equal output."""
    frames, trial = tables.frames_between, tour.copy()
    places = np.full(len(frames), NO_PILL, dtype=np.int16)
    for index in range(len(tour)):
        places[tour[index]] = index
    dice, excess = int64(start * 256 + len(tour)), 0
    for attempt in range(min(tries, len(tour) * (len(tour) - 1) * NEAR_PILLS)):
        dice = dice * 0x5851F42D4C957F2D + 1
        cut, rank = (dice >> 48 & 0x7FFF) % len(tour), (dice >> 40 & 0xFF) % NEAR_PILLS
        before = trial[cut - 1] if cut else start
        heat = tables.link_frames * (dice >> 32 & 0xFF) * (tries - attempt) // (128 * tries)
        farthest = frames[before, trial[cut]] + tables.link_frames + heat
        for node in tables.nodes_by_distance[before]:
            rank -= places[node] > cut
            if rank < 0 or frames[before, node] > farthest:
                break
        if rank >= 0:
            continue
        mend = best_mend(trial[cut:], places[node] - cut, frames)
        added = mend.frames + frames[before, node] - frames[before, trial[cut]]
        if added <= heat // 2:
            apply_mend(trial[cut:], mend)
            for index in range(cut, cut + mend.last + 1):
                places[trial[index]] = index
            excess += added
            if excess < 0:
                for index in range(len(tour)):
                    tour[index] = trial[index]
                excess = 0
