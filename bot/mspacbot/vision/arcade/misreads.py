"""Errors that one picture cannot reveal, and a game in play can."""

import numpy as np

from mspacbot.core.arrays import Bools
from mspacbot.core.compiled import inner_kernel
from mspacbot.core.maze import Maze
from mspacbot.editions.arcade.lattice import TILE
from mspacbot.editions.arcade.world import MOST_POWER_PILLS, from_screen
from mspacbot.editions.worlds import Worlds
from mspacbot.vision.arcade.matching import shorter_way
from mspacbot.vision.arcade.reading import Reading

LEAP_PIXELS = 3 * TILE


def without_misreads(reading: Reading, maze: Maze, worlds: Worlds) -> Reading:
    """`maze` and `worlds[0]` are what was believed up to this picture."""
    if reading.maze is not maze and _is_part_of(reading.maze, maze):
        pills, power_pills = (
            _carried(flags, reading.maze, maze) for flags in (reading.pills, reading.power_pills)
        )
        reading = reading._replace(maze=maze, pills=pills, power_pills=power_pills)
    if (her := reading.player) and _is_a_far_power_pill(worlds, *from_screen(her.x, her.y)):
        return reading._replace(player=None)
    return reading


def _is_part_of(seen: Maze, known: Maze) -> bool:
    """Slivers of blue ghosts at the picture's sides can seem to wall off a blue maze's tunnel."""
    places, known_places = (set(map(tuple, each.centres.tolist())) for each in (seen, known))
    return known.number is not None and places < known_places


def _carried(flags: Bools, source: Maze, target: Maze) -> Bools:
    carried = np.zeros(len(target), dtype=np.bool_)
    carried[[target.nearest_node(x, y) for x, y in source.centres[flags]]] = True
    return carried


@inner_kernel
def _is_a_far_power_pill(worlds: Worlds, x: int, y: int) -> bool:
    """While she is hidden, a yellow one that ghosts half cover can pass for her."""
    world = worlds[0]
    if abs(shorter_way(x - world.x, world.width)) + abs(y - world.y) > LEAP_PIXELS:
        for slot in range(MOST_POWER_PILLS):
            off = max(abs(x - world.power_x[slot]), abs(y - world.power_y[slot]))
            if world.power_pills >> slot & 1 and off <= TILE:
                return True
    return False
