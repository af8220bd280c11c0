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
from mspacbot.editions.arcade.lattice import MAZE_ROWS, is_on_board
from mspacbot.editions.arcade.layouts import (
    WALL,
    board_from_text,
    known_maze,
    layout_cells,
    maze_from_tiles,
)
from mspacbot.editions.arcade.palette import Colour
from mspacbot.editions.arcade.tiles import TILES, WAYS, exits_of
from mspacbot.editions.arcade.world import EYES, OUTSIDE, from_screen
from mspacbot.editions.forecast import Forecast
from mspacbot.gym.observation import state_vector
from mspacbot.vision.arcade.paint import paint
from mspacbot.vision.arcade.reading import Reading
from mspacbot.vision.arcade.track.tracker import Tracker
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


def test_the_machines_tiles_give_its_maze():
    assert maze_from_tiles(layout_cells(3)[MAZE_ROWS] != WALL) is known_maze(3)


def test_a_stored_maze_is_the_same_object_however_many_came_between():
    for length in range(2, 22):
        board_from_text("." * length + "#")
    assert ARCADE.grid.maze(LOPSIDED.maze.to_plain()) is LOPSIDED.maze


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
        assert exits[TILES, world.y // 8, world.x // 8] & WAYS
        assert (exits[TILES, world.ghost_y[out] // 8, world.ghost_x[out] // 8] & WAYS).all()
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


def test_a_games_own_points_are_measured():
    game = SimulatedGame(0, board=LOPSIDED)
    world = game.world
    world.pill_points, world.power_pill_points, world.ghost_points = points = 5, 100, 60
    for _, step in play(game, Planner(), 9000):
        believed = step.state.inferred.worlds[0]
        if (believed.pill_points, believed.power_pill_points, believed.ghost_points) == points:
            break
    else:
        pytest.fail("The points were not learnt.")


def test_a_ghost_that_was_a_misreading_is_forgotten():
    game, tracker, counts = SimulatedGame(0, ghosts=1), Tracker(), []
    for frame in range(460):
        reading = reading_of(game)
        if frame == 130:
            reading = reading._replace(ghosts=(*reading.ghosts, Ghost(None, 211, 36)))
        counts.append(len(tracker.follow(reading, frame / 60, Joystick.NOOP).ghosts))
        game.advance(Joystick.NOOP)
    assert (counts[129], counts[140], counts[-1]) == (1, 2, 1)


@pytest.mark.parametrize("board", [LOPSIDED, board_from_text("..#"), random_board(1, 63)])
def test_any_board_is_painted_and_has_a_vector_of_the_usual_length(board):
    maze, nothing = board.maze, np.zeros_like(board.pills)
    reading = reading_of(SimulatedGame(0, board=board, ghosts=8))
    assert paint(reading).shape[::-1] == maze.picture_size
    picture = paint(Reading(maze, board.pills, nothing))
    is_seen = [is_on_board(maze, *point) for point in maze.points]
    x, y = maze.centres[is_seen].astype(int).T
    assert (picture[y, x] != Colour.BLACK).tolist() == board.pills[is_seen].tolist()
    readings = reading, reading_of(SimulatedGame(0))
    vector, usual = (state_vector(Tracker().follow(each, 0.0, Joystick.NOOP)) for each in readings)
    assert vector.shape == usual.shape
    assert 0 < vector[-2 * 31 * 32 : -31 * 32].sum() <= board.pills.sum()


def test_play_goes_on_while_the_only_ghost_is_in_a_tunnel():
    game, phases = SimulatedGame(0, ghosts=1), []
    for reading, step in play(game, Planner(), 260):
        if game.frames == 130:
            game.world.ghost_x[0], game.world.ghost_y[0] = from_screen(9, 92)
            game.world.ghost_heading[0] = game.world.gaze[0] = Direction.LEFT
        if not reading.ghosts:
            phases.append(step.state.phase)
    assert (len(phases) > 30, set(phases)) == (True, {Phase.PLAY})
