import numpy as np
import pytest

from mspacbot.agents.planner.leads import has_escape
from mspacbot.agents.planner.maze_tables import ROUTE_LEGS, tables_of
from mspacbot.editions.atari import world as worlds
from mspacbot.editions.atari.forward_model import MODEL
from mspacbot.editions.atari.world import CHASE
from mspacbot.editions.worlds import LEFT, RIGHT
from tests.cartridge import first_of_maze, read_maze


def maze():
    return read_maze(first_of_maze(1).picture)


def escape(world):
    return has_escape(world, tables_of(maze(), MODEL), np.empty((2, ROUTE_LEGS), np.float32))


def on_the_bottom_row(*ghosts):
    """She is in the middle of the long corridor between the junctions at x = 74 and 102."""
    world = worlds.new_worlds(1)[0]
    worlds.place_at_start(world, 0)
    world.x, world.y, world.mode[:] = 88, 158, worlds.IN_PEN
    for index, (x, heading) in enumerate(ghosts):
        world.ghost_x[index], world.ghost_y[index] = x, 158
        world.ghost_heading[index], world.mode[index] = heading, CHASE
    return world


@pytest.mark.parametrize(
    ("ghosts", "proof"),
    [
        ([(78, RIGHT)], True),
        ([(78, RIGHT), (98, LEFT)], False),
        ([(66, RIGHT), (110, LEFT)], False),
        ([(66, LEFT), (110, RIGHT)], True),  # They cannot turn back.
    ],
)
def test_escape_is_proved_only_where_no_ghost_can_be_first(ghosts, proof):
    assert escape(on_the_bottom_row(*ghosts)) == proof


@pytest.mark.parametrize(("ticks", "proof"), [(30, True), (2, False)])
def test_edible_ghosts_count_as_soon_as_fright_may_end(ticks, proof):
    world = on_the_bottom_row((78, RIGHT), (98, LEFT))
    world.edible[:], world.fright_ticks = 1, ticks
    assert escape(world) == proof
