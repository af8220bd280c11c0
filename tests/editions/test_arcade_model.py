from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mspacbot.core.joystick import Direction, Joystick
from mspacbot.core.state import Phase
from mspacbot.editions.arcade import world as worlds
from mspacbot.editions.arcade.game import SimulatedGame
from mspacbot.editions.arcade.ghosts import choose_turn
from mspacbot.editions.arcade.layouts import WALL, known_maze, layout_cells, maze_of, maze_of_level
from mspacbot.editions.arcade.model import advance
from mspacbot.editions.arcade.tiles import TILES, WAYS, exits_of
from mspacbot.editions.arcade.world import CYAN, ORANGE, PINK, RED, from_screen, to_screen
from mspacbot.editions.scoring import FRUITS
from mspacbot.editions.worlds import CAUGHT, DOWN, LEFT, RIGHT, UP

CHASING = 2000


class Scene:
    """A level's first frame of play. Places are the picture's."""

    def __init__(self, level=1, mode_frames=0):
        game = SimulatedGame(0, level)
        self.world, self.exits = game.world, exits_of(game.maze)
        self.world.mode_frames = mode_frames

    def put_her(self, x, y, heading):
        self.world.x, self.world.y = from_screen(x, y)
        self.world.heading = heading

    def put_ghost(self, ghost, x, y, heading):
        world = self.world
        world.ghost_x[ghost], world.ghost_y[ghost] = from_screen(x, y)
        world.ghost_heading[ghost] = world.gaze[ghost] = heading
        world.mode[ghost] = worlds.OUTSIDE

    def run(self, frames, stick=Joystick.NOOP):
        for _ in range(frames):
            advance(self.world, self.exits, stick.value)

    @property
    def her(self):
        return to_screen(self.world.x, self.world.y)

    def ghost(self, ghost):
        return to_screen(self.world.ghost_x[ghost], self.world.ghost_y[ghost])


def test_the_opening_is_the_remakes_to_the_pixel():
    scene = Scene()
    scene.run(30, Joystick.LEFT)
    assert (scene.her, scene.world.points) == ((84, 212), 30)
    assert [scene.ghost(ghost) for ghost in range(4)] == [
        (83, 116),
        (111, 127),
        (95, 141),
        (127, 141),
    ]


@pytest.mark.parametrize(
    ("level", "hers", "ghosts"), [(1, 16, 15), (2, 18, 17), (5, 20, 19), (21, 18, 19)]
)
def test_speeds_follow_the_level(level, hers, ghosts):
    scene = Scene(level)
    scene.put_her(140, 164, LEFT)
    scene.run(16)
    assert (140 - scene.her.x, 111 - scene.ghost(RED).x) == (hers, ghosts)


def test_a_turn_held_early_cuts_the_corner():
    early, late = Scene(), Scene()
    for scene in (early, late):
        scene.put_her(85, 164, LEFT)
        scene.world.pills[:] = 0
    early.run(20, Joystick.UP)
    late.run(9)
    late.run(11, Joystick.UP)
    assert (early.her, late.her) == ((75, 150), (75, 154))


@pytest.mark.parametrize(
    ("ghost", "her", "heading", "turn"),
    [
        (RED, (27, 36), RIGHT, LEFT),
        (RED, (75, 260), RIGHT, DOWN),
        (PINK, (59, 60), LEFT, LEFT),
        (PINK, (67, 92), RIGHT, DOWN),
        (PINK, (99, 92), UP, LEFT),  # "Ahead" is shifted to the left as well.
        (ORANGE, (99, 36), LEFT, DOWN),  # She is near, so it makes for its corner.
        (ORANGE, (11, 36), LEFT, LEFT),
    ],
)
def test_each_ghost_has_its_own_target(ghost, her, heading, turn):
    scene = Scene(mode_frames=CHASING)
    scene.put_her(*her, heading)
    scene.put_ghost(ghost, 106, 60, LEFT)  # Next comes a junction with ways left and down.
    choose_turn(scene.world, scene.exits, ghost)
    assert scene.world.gaze[ghost] == turn


@pytest.mark.parametrize(("red", "turn"), [((211, 60), LEFT), ((75, 36), DOWN)])
def test_cyan_aims_beyond_her_from_red(red, turn):
    scene = Scene(mode_frames=CHASING)
    scene.put_her(99, 92, LEFT)
    scene.put_ghost(RED, *red, LEFT)
    scene.put_ghost(CYAN, 106, 60, LEFT)
    choose_turn(scene.world, scene.exits, CYAN)
    assert scene.world.gaze[CYAN] == turn


@pytest.mark.parametrize(("level", "frames"), [(1, 360), (3, 240), (9, 60), (17, 0), (21, 0)])
def test_fright_lasts_as_the_level_says_and_turns_the_ghosts_back(level, frames):
    scene = Scene(level)
    scene.put_her(*to_screen(scene.world.power_x[3], scene.world.power_y[3]), DOWN)
    scene.put_ghost(RED, 140, 116, LEFT)
    scene.run(4)
    assert scene.world.ghost_heading[RED] == RIGHT
    assert scene.world.edible[RED] == bool(frames)
    assert scene.world.fright_frames == max(frames - 2, 0)


def test_ghosts_turn_back_when_scatter_ends():
    scene = Scene(mode_frames=420)
    scene.run(8)
    assert scene.world.ghost_heading[RED] == RIGHT


def test_cyan_waits_for_thirty_pills_or_four_seconds_without_one():
    scene = Scene()
    scene.put_her(11, 260, LEFT)
    scene.world.pills[:] = 0
    scene.run(240)
    assert scene.world.mode[CYAN] == worlds.IN_PEN
    scene.run(5)
    assert scene.world.mode[CYAN] == worlds.LEAVING_PEN
    fed = Scene()
    fed.world.pills_waited[CYAN] = 30
    fed.run(8)
    assert (fed.world.mode[CYAN], fed.world.mode[ORANGE]) == (worlds.LEAVING_PEN, worlds.IN_PEN)


def test_red_speeds_up_when_few_pills_are_left():
    scene = Scene(level=6)
    scene.world.pills_eaten = 244 - 25
    scene.run(16)
    assert 111 - scene.ghost(RED).x == 21


def test_she_is_caught_on_sharing_a_tile_and_eats_an_edible_ghost_there():
    deadly, edible = Scene(), Scene()
    edible.world.edible[RED], edible.world.fright_frames = 1, 100
    for scene in (deadly, edible):
        scene.put_her(90, 116, RIGHT)
        scene.run(16)
    assert deadly.world.outcome == CAUGHT
    assert (edible.world.points, edible.world.mode[RED]) == (200, worlds.EATEN)


def test_a_maze_that_differs_by_one_tile_has_no_number():
    floor = layout_cells(2) != WALL
    assert maze_of(floor) is known_maze(2)
    floor[5, 1] = True
    assert maze_of(floor).number is None
    assert [maze_of_level(level) for level in (2, 3, 5, 6, 9, 10, 14)] == [1, 2, 2, 3, 3, 4, 3]


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(1, 22), st.integers(0, 1000))
def test_nobody_leaves_the_corridors_and_every_pill_is_accounted_for(level, seed):
    game, random = SimulatedGame(seed, level), np.random.default_rng(seed)
    world, exits = game.world, exits_of(game.maze)
    pills = world.pills_left
    for way in random.integers(4, size=150).repeat(12):
        game.advance(Joystick.toward(Direction(way)))
        out = world.mode <= worlds.EYES
        assert exits[TILES, world.y // 8, world.x // 8] & WAYS
        assert (exits[TILES, world.ghost_y[out] // 8, world.ghost_x[out] // 8] & WAYS).all()
    assert world.pills_left == np.bitwise_count(world.pills).sum() == pills - world.pills_eaten


def test_a_game_ends_with_its_third_life():
    game, deaths = SimulatedGame(1), 0
    while not game.is_over:
        game.advance(Joystick.NOOP)
        deaths += game.phase is Phase.DYING and game.frames_in_phase == 0
    assert deaths == 3


def test_the_model_follows_the_rules_that_it_is_given():
    scene = Scene()
    rules = scene.world.rules
    rules.her_speed, rules.ghost_speed, rules.cuts_corners = 40, 23, False
    scene.put_her(105, 164, LEFT)
    scene.world.pills[:] = 0
    scene.run(64, Joystick.UP)
    assert (scene.her, 111 - scene.ghost(RED).x) == ((75, 154), 23)


def test_late_fruit_has_the_machines_odds():
    game, kinds = SimulatedGame(seed=0, level=8), Counter()
    for _ in range(32_000):
        game._bring_fruit()
        kinds[game.fruit_kind] += 1
    assert [round(kinds[kind] / 1000) for kind in FRUITS] == [5, 5, 5, 5, 4, 4, 4]
