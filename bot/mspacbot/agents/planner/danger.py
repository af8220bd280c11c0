"""Her chance of being caught in the next few seconds, among ghosts that may not do as foreseen.

A small network estimates it from her leads. `tools/train_danger.py` trains it by self-play.
"""

import math
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mspacbot.agents.planner.leads import (
    MOST_LEAD,
    SAFE_LEAD,
    first_leg,
    is_deadly,
    lead_to_power_pill,
    measure_leads,
)
from mspacbot.agents.planner.maze_tables import ROUTE_LEGS, MazeTables
from mspacbot.core.arrays import Floats
from mspacbot.core.compiled import inline_kernel, inner_kernel
from mspacbot.editions.forward import ghost_count, ghost_slowness, is_penned
from mspacbot.editions.worlds import World

WEIGHTS_FILE = Path(__file__).with_name("danger.txt")
HORIZONS = (0, 24, 48, 84)
"""For each of these times in frames, a feature is the best lead that she can keep up until then."""
ROOM, LEG_LENGTH = len(HORIZONS), len(HORIZONS) + 1
FEATURES_A_WAY = LEG_LENGTH + 1
"""Going on and turning back each have this many features. The position's own come after them."""
NEAREST_GHOST, NEAR_GHOSTS = 2 * FEATURES_A_WAY, 3
POWER_PILL, SLOWNESS, BIAS, FEATURES = (NEAREST_GHOST + NEAR_GHOSTS + index for index in range(4))
LEAST_LEAD, FAR_FRAMES, UNIT_FRAMES = -30.0, 120.0, 30.0
"""A lead is at least `LEAST_LEAD`, a ghost at most `FAR_FRAMES` away; both in `UNIT_FRAMES`."""


class DangerNetwork(NamedTuple):
    """The network's weights, and scratch arrays for its inputs."""

    weights: Floats
    """A row for each neuron: its weight for each feature, then its weight in the output."""
    has_fright: bool
    leads: Floats
    features: Floats


@cache
def shipped_weights() -> Floats:
    return np.loadtxt(WEIGHTS_FILE, dtype=np.float32)


def new_network(weights: Floats, has_fright: bool) -> DangerNetwork:
    leads = np.empty((2, ROUTE_LEGS), dtype=np.float32)
    return DangerNetwork(weights, has_fright, leads, np.ones(FEATURES, dtype=np.float32))


@inner_kernel
def danger(world: World, tables: MazeTables, network: DangerNetwork) -> float:
    """Her chance of being caught, from 0 to 1. The inputs are left in `network.features`."""
    _describe(world, tables, network)
    odds = np.float32(0)
    for neuron in range(len(network.weights)):
        total = np.float32(0)
        for feature in range(FEATURES):
            total += network.weights[neuron, feature] * network.features[feature]
        odds += max(total, np.float32(0)) * network.weights[neuron, FEATURES]
    return 1 / (1 + math.exp(-odds))


@inline_kernel
def _describe(world: World, tables: MazeTables, network: DangerNetwork) -> None:
    features = network.features
    measure_leads(world, tables, network.leads)
    for turn_back in range(2):
        _describe_way(
            world, tables, turn_back, network.leads, features[turn_back * FEATURES_A_WAY :]
        )
    for rank in range(NEAR_GHOSTS):
        features[NEAREST_GHOST + rank] = FAR_FRAMES / UNIT_FRAMES
    frames_from_her, least_slowness = tables.frames_between[tables.node_at[world.x, world.y]], 1.5
    for ghost in range(ghost_count(world)):
        if is_deadly(world, ghost, UNIT_FRAMES) and not is_penned(world, ghost):
            node = tables.node_at[world.ghost_x[ghost], world.ghost_y[ghost]]
            away = frames_from_her[node] / UNIT_FRAMES
            for index in range(NEAREST_GHOST, NEAREST_GHOST + NEAR_GHOSTS):  # Keep them sorted.
                features[index], away = min(features[index], away), max(features[index], away)
        least_slowness = min(least_slowness, ghost_slowness(world, ghost))
    lead = lead_to_power_pill(world, tables) if network.has_fright else LEAST_LEAD
    features[POWER_PILL] = max(lead, LEAST_LEAD) / UNIT_FRAMES
    features[SLOWNESS] = 5 * (least_slowness - 1)


@inline_kernel
def _describe_way(
    world: World, tables: MazeTables, turn_back: int, leads: Floats, features: Floats
) -> None:
    leg, frames = first_leg(world, tables, turn_back)
    for horizon in range(len(HORIZONS)):
        features[horizon] = LEAST_LEAD / UNIT_FRAMES
    room = 0.0
    for index in range(ROUTE_LEGS):
        route, lead = tables.routes[leg, index], leads[turn_back, index]
        room += min(max(lead / (2 * SAFE_LEAD), 0.0), 1.0)
        for horizon in range(len(HORIZONS)):
            if route.is_last or frames + route.frames >= HORIZONS[horizon]:
                features[horizon] = max(features[horizon], lead / UNIT_FRAMES)
    features[ROOM] = 2 * room / ROUTE_LEGS
    features[LEG_LENGTH] = min(frames, 2 * MOST_LEAD) / UNIT_FRAMES
