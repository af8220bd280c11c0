"""Chains of actions. An action is a run along a corridor, up to the next junction."""

from typing import Any

import numpy as np

from mspacbot.agents.field.params import FieldParams
from mspacbot.agents.reachability import Reachability
from mspacbot.agents.situation import Situation
from mspacbot.core.arrays import Bools, Floats, Ints
from mspacbot.core.compiled import inner_kernel, kernel, record_type
from mspacbot.core.maze import NO_NODE
from mspacbot.search.corridors import ANY_DIRECTION

MAX_STATES = 4096
"""This bounds the work if chains are long or a maze is misread. Chains then end sooner."""

_TIME_WEIGHT = 0.5
"""The weight of time against distance. It is below 1, so a step toward the target is a gain."""
_ROOT = -1
_STATE = record_type(
    [
        ("way", np.int64),
        ("parent", np.int64),
        ("node", np.int64),
        ("onward", np.int64),
        ("time", np.float64),
        ("eaten", np.float64),
        ("is_powered", np.bool_),
        ("is_end", np.bool_),
        ("is_cut_off", np.bool_),
    ]
)


class Chains:
    """The tree of all chains, with a state for each cell that a chain passes."""

    def __init__(
        self, situation: Situation, reachability: Reachability, food: Floats, params: FieldParams
    ) -> None:
        ways = np.array([way[1:] for way in situation.ways], dtype=np.float64)
        room = np.empty(MAX_STATES, dtype=_STATE)
        count = _grow(
            room,
            ways,
            situation.maze.neighbours,
            reachability.lengths,
            food,
            situation.power_pills,
            reachability.deadline,
            float(params.chain_links),
            float(params.discount),
        )
        self.states = room[:count]
        self.ends: Ints = np.flatnonzero(self.states["is_end"])

    def closest_approach(self, links: Floats) -> Floats:
        """For each chain, the least over its cells of `links[cell]` plus a share of the time."""
        return _closest_approach(self.states, links)[self.ends]

    def cells_to(self, state: int) -> list[int]:
        nodes, parents, cells = self.states["node"], self.states["parent"], []
        while state != _ROOT:
            cells.append(int(nodes[state]))
            state = parents[state]
        return cells[::-1]


@kernel
def _grow(
    states: Any,
    ways: Floats,
    neighbours: Ints,
    lengths: Floats,
    food: Floats,
    power_pills: Bools,
    deadline: Floats,
    horizon: float,
    discount: float,
) -> int:
    """Fill `states` breadth first, and count them. No chain turns back after its first step."""
    for index, (node, time, onward) in enumerate(ways):
        _enter(states[index], index, _ROOT, int(node), int(onward), time)
    done, count = 0, len(ways)
    while done < count:
        state = states[done]
        _arrive(states, done, food, power_pills, deadline, discount)
        first_child = count
        if not state.is_cut_off and state.time < horizon and count + 4 <= len(states):
            for direction in range(4):
                after = int(neighbours[state.node, direction])
                if after != NO_NODE and state.onward >> direction & 1:
                    later = state.time + lengths[state.node, direction]
                    onward = ANY_DIRECTION ^ 1 << (direction ^ 2)
                    _enter(states[count], state.way, done, after, onward, later)
                    count += 1
        state.is_end = count == first_child
        done += 1
    return count


@inner_kernel
def _enter(state: Any, way: int, parent: int, node: int, onward: int, time: float) -> None:
    state.way, state.parent, state.node, state.onward, state.time = way, parent, node, onward, time


@inner_kernel
def _arrive(
    states: Any, index: int, food: Floats, power_pills: Bools, deadline: Floats, discount: float
) -> None:
    state = states[index]
    has_parent = state.parent != _ROOT
    state.eaten = states[state.parent].eaten if has_parent else 0.0
    was_powered = has_parent and states[state.parent].is_powered
    state.is_cut_off = state.time >= deadline[state.node] and not was_powered
    state.is_powered = was_powered or power_pills[state.node]
    earlier = state.parent
    while earlier != _ROOT and states[earlier].node != state.node:
        earlier = states[earlier].parent
    if earlier == _ROOT and not state.is_cut_off:
        state.eaten += food[state.node] * discount**state.time


@kernel
def _closest_approach(states: Any, links: Floats) -> Floats:
    least = np.empty(len(states))
    for index, state in enumerate(states):
        least[index] = links[state.node] + _TIME_WEIGHT * state.time
        if state.parent != _ROOT:
            least[index] = min(least[index], least[state.parent])
    return least
