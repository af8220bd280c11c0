"""The masses in the maze, and their pull on each cell."""

from functools import lru_cache

import numpy as np

from mspacbot.agents.field.params import FieldParams
from mspacbot.agents.reachability import Reachability
from mspacbot.agents.situation import Situation
from mspacbot.core.arrays import Floats
from mspacbot.core.compiled import kernel
from mspacbot.core.maze import Maze
from mspacbot.search.corridors import corridors_of


def food_of(situation: Situation, reachability: Reachability, params: FieldParams) -> Floats:
    """What eating each cell is worth, in pills."""
    food = situation.pills.astype(np.float64)
    if reachability.crowd() <= params.crowd_links:
        food[situation.power_pills] = params.power_mass
    else:  # The level cannot end without the power pills.
        food[situation.power_pills] = -params.power_price if situation.pills.any() else 1
    np.add.at(food, reachability.prey, params.prey_mass)
    food[reachability.fruit] += params.fruit_mass
    return food


def gravity(maze: Maze, food: Floats, hunters: list[int], params: FieldParams) -> Floats:
    """Food attracts and hunters repel, along the corridors."""
    masses = np.maximum(food, 0)
    np.subtract.at(masses, hunters, params.ghost_mass)
    return _total_pull(masses, _pulls(maze, params.falloff))


@lru_cache(maxsize=8)
def links_between(maze: Maze) -> Floats:
    """The links between each two nodes, or the number of nodes if no path joins them."""
    corridors = corridors_of(maze)
    links = [corridors.spread([(node, 0)]).distance for node in range(len(maze))]
    return np.minimum(links, len(maze))


@lru_cache(maxsize=8)
def _pulls(maze: Maze, falloff: float) -> Floats:
    return (1 + links_between(maze)) ** -falloff


@kernel
def _total_pull(masses: Floats, pulls: Floats) -> Floats:
    """`masses @ pulls`, but in a fixed order: BLAS may round otherwise on another machine."""
    total = np.zeros(len(masses))
    for source in np.flatnonzero(masses):
        for node in range(len(masses)):
            total[node] += masses[source] * pulls[source, node]
    return total
