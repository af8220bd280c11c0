"""The network that judges how likely she is to be caught."""

import pytest

from mspacbot.agents.planner.danger import danger, new_network, shipped_weights
from mspacbot.agents.planner.maze_tables import tables_of
from mspacbot.core.compiled import kernel
from mspacbot.editions.arcade.forward_model import MODEL
from mspacbot.editions.arcade.game import SimulatedGame
from mspacbot.editions.arcade.world import ABSENT, OUTSIDE, from_screen
from mspacbot.editions.worlds import LEFT, RIGHT

CLOSING_IN = (59, RIGHT), (163, LEFT)
GOING_AWAY = (59, LEFT), (163, RIGHT)


@kernel
def danger_of(worlds, tables, network):
    return danger(worlds[0], tables, network)


def on_the_bottom_row(*ghosts, turns_back=0, fright_frames=0):
    """Her danger between the junctions at x = 75 and 147."""
    game = SimulatedGame(0)
    world = game.world
    world.rules.turns_back, world.mode[:] = turns_back, ABSENT
    world.x, world.y = from_screen(111, 260)
    world.edible[:], world.fright_frames = fright_frames > 0, fright_frames
    for ghost, (x, heading) in enumerate(ghosts):
        world.ghost_x[ghost], world.ghost_y[ghost] = from_screen(x, 260)
        world.ghost_heading[ghost], world.mode[ghost] = heading, OUTSIDE
    network = new_network(shipped_weights(), False)
    return danger_of(game.worlds, tables_of(game.maze, MODEL), network)


def test_two_ghosts_that_close_both_ends_are_deadly_and_one_is_not():
    assert on_the_bottom_row(*CLOSING_IN) > 0.3
    assert on_the_bottom_row(CLOSING_IN[0]) < 0.1


def test_ghosts_that_are_going_away_are_a_danger_only_if_they_turn_back():
    assert on_the_bottom_row(*GOING_AWAY, turns_back=100) > 3 * on_the_bottom_row(*GOING_AWAY)


@pytest.mark.parametrize(("fright_frames", "is_deadly"), [(300, False), (10, True)])
def test_edible_ghosts_count_from_when_fright_ends(fright_frames, is_deadly):
    assert (on_the_bottom_row(*CLOSING_IN, fright_frames=fright_frames) > 0.3) == is_deadly
