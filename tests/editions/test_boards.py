import math

import numpy as np
import pytest

from mspacbot.agents.planner.agent import Planner
from mspacbot.agents.registry import AGENTS, agent_class
from mspacbot.bench.simulation import reading_of
from mspacbot.core.errors import InputError
from mspacbot.core.joystick import Direction, Joystick
from mspacbot.core.state import Ghost, GhostName, Phase
from mspacbot.editions.arcade.edition import ARCADE
from mspacbot.editions.arcade.game import SimulatedGame
from mspacbot.editions.arcade.lattice import MAZE_ROWS
from mspacbot.editions.arcade.layouts import (
    WALL,
    board_from_text,
    known_maze,
    layout_cells,
    maze_from_tiles,
)
from mspacbot.editions.arcade.tiles import WAYS, exits_of
from mspacbot.editions.arcade.world import EYES, OUTSIDE
from mspacbot.editions.forecast import Forecast
from mspacbot.vision.arcade.tracker import Tracker
from tests.editions.boards import LOPSIDED, play, random_board


def test_a_board_has_the_tunnels_and_the_pen_that_are_drawn():
    maze = LOPSIDED.maze
    assert sorted(link.direction for link in maze.tunnels) == [Direction.RIGHT, Direction.DOWN]
    assert (maze.picture_size, maze.number) == ((120, 144), None)
    assert maze.points[maze.door] == (27, 68)
    assert [maze.in_pen(x, 68) for x in (27, 35, 59)] == [False, True, True]
    assert maze.centres[LOPSIDED.power_pills].tolist() == [[11, 36], [107, 116]]
    top, bottom = maze.nearest_node(59, 28), maze.nearest_node(59, 124)
    assert maze.steps_between[top, bottom] == 5
    assert ARCADE.grid.maze(maze.to_plain()).to_plain() == maze.to_plain()


def test_the_machines_tiles_give_its_maze():
    assert maze_from_tiles(layout_cells(3)[MAZE_ROWS] != WALL) is known_maze(3)


def test_floor_that_is_cut_off_is_left_out():
    assert board_from_text("####### #...#.# #######").pills.tolist() == [True] * 3


def test_too_large_a_board_and_too_many_ghosts_are_refused():
    with pytest.raises(InputError, match=r"65 tiles wide .* up to 64"):
        maze_from_tiles(np.ones((20, 65), dtype=np.bool_))
    crowded = reading_of(SimulatedGame(0))._replace(ghosts=(Ghost(None, 11, 36),) * 9)
    with pytest.raises(InputError, match=r"9 ghosts.* up to 8"):
        Tracker().follow(crowded, 0.0, Joystick.NOOP)


def test_she_eats_every_pill_along_the_widest_board_and_comes_round():
    board = board_from_text(f"{'#' * 64} {'.' * 64} {'#' * 64}")
    game = SimulatedGame(0, board=board, ghosts=0)
    while game.phase is not Phase.LEVEL_CLEAR and game.frames < 1000:
        game.advance(Joystick.LEFT)
    assert (game.score, game.world.pills.any()) == (640, False)


@pytest.mark.parametrize("seed", range(12))
def test_on_any_board_nobody_leaves_the_corridors(seed):
    board, random = random_board(seed, 63), np.random.default_rng(seed)
    game = SimulatedGame(seed, 3, board, ghosts=seed % 8 + 1)
    world, exits = game.world, exits_of(board.maze)
    for way in random.integers(4, size=70).repeat(12):
        game.advance(Joystick.toward(Direction(way)))
        out = world.mode <= EYES
        assert exits[world.y // 8, world.x // 8] & WAYS
        assert (exits[world.ghost_y[out] // 8, world.ghost_x[out] // 8] & WAYS).all()
    assert world.pills_left == np.bitwise_count(world.pills).sum()


@pytest.mark.parametrize("ghosts", [1, 6])
def test_the_planner_clears_a_lopsided_board_which_is_tracked_exactly(ghosts):
    game, came_out = SimulatedGame(0, board=LOPSIDED, ghosts=ghosts), set()
    for reading, step in play(game, Planner(), 5000):
        state = step.state
        if game.level == 2:
            break
        if game.phase is Phase.PLAY and reading.player and game.frames_in_phase:
            assert (state.player, len(state.ghosts) <= ghosts) == (reading.player, True)
            for seen in reading.ghosts:  # Red may be taken to be drawn a pixel off.
                assert min(math.dist(seen[1:3], ghost[1:3]) for ghost in state.ghosts) <= 1
            came_out |= set(np.flatnonzero(game.world.mode == OUTSIDE))
    assert (game.level, state.score) == (2, game.score)
    assert len(came_out) >= min(ghosts, 3)


def test_a_forecast_on_any_board_comes_true():
    game = SimulatedGame(0, 5, LOPSIDED, ghosts=6)
    *_, (_, step) = play(game, agent_class("pattern")(), 130)
    names = [ghost.name for ghost in step.state.ghosts]
    assert names == [*GhostName, None, None]
    later = Forecast(step.state).after(step.decision.move, 1).after(Direction.UP, 20).state
    for _ in range(20):
        game.advance(Joystick.UP)
    truth = reading_of(game)
    assert (later.player, later.score) == (truth.player, truth.score)
    assert later.pills.tolist() == truth.pills.tolist()
    assert [ghost.name for ghost in later.ghosts] == names


@pytest.mark.parametrize(("seed", "name"), list(enumerate([*AGENTS] * 2)))
def test_every_agent_eats_on_a_random_board(seed, name):
    game = SimulatedGame(seed, 3, random_board(seed), ghosts=(3 * seed) % 8 + 1)
    *_, (reading, step) = play(game, agent_class(name)(), 400)
    assert step.state.score == reading.score >= 50
