import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mspacbot.editions.atari.layouts import wall_mask
from mspacbot.editions.atari.palette import Colour
from mspacbot.editions.atari.shapes import template
from mspacbot.editions.scoring import FRUITS
from mspacbot.vision.atari.read.reader import read_picture
from tests.cartridge import first_of_maze, read_maze, undisturbed_play


@pytest.mark.parametrize(("number", "tunnels"), [(1, 2), (2, 2), (3, 1), (4, 2)])
def test_each_maze_is_rebuilt_with_its_tunnels_and_pen(number, tunnels):
    maze = read_maze(first_of_maze(number).picture)
    kinds = [kind for *_, kind in maze.graph.edges(data="kind")]
    assert (maze.number, kinds.count("tunnel")) == (number, tunnels)
    assert nx.is_connected(maze.graph)
    assert maze.points[maze.door] == (80, 56)
    assert sorted(maze.graph) == list(range(len(maze)))


def test_a_changed_maze_is_played_as_seen_and_gets_no_number():
    picture = first_of_maze(1).picture.copy()
    picture[14:26, 76:84] = Colour.FLOOR  # A new way down through the top block.
    maze = read_maze(picture)
    assert maze.number is None
    assert maze.steps_between[maze.nearest_node(80, 8), maze.nearest_node(80, 32)] == 2


def test_everything_read_is_where_memory_has_it():
    fruits = set()
    for shot in undisturbed_play():
        reading, truth = read_picture(shot.picture), shot.drawn.world
        seen = reading.sightings[0]
        assert reading.maze.number == shot.now.maze
        assert reading.panel.lives == shot.now.lives
        assert reading.panel.score in (shot.drawn.score, shot.now.score)
        assert (seen.x, seen.y) == (truth.x, truth.y) or (seen.fruit_x and not seen.x)
        places = set(zip(truth.ghost_x, truth.ghost_y, strict=True))
        assert set(zip(seen.ghost_x[: seen.ghosts], seen.ghost_y, strict=False)) <= places
        assert not (seen.pills & ~shot.now.world.pills).any()
        if seen.fruit_x:
            assert FRUITS[seen.fruit_kind] == shot.drawn.fruit_kind
            fruits.add(shot.drawn.fruit_kind)
    assert fruits == set(FRUITS)


@pytest.mark.parametrize("left", [8, 148])
def test_a_ghost_on_a_power_pills_twin_is_no_wall(left):
    picture = first_of_maze(1).picture.copy()
    picture[14:21, 148:152] = Colour.SALMON
    picture[14:24, left - 2 : left + 6] = Colour.RED_GHOST
    assert read_maze(picture).number == 1


def test_stellas_black_comb_changes_nothing():
    picture = first_of_maze(1).picture
    combed = picture.copy()
    combed[2:170:6, :8] = Colour.BLACK
    assert read_picture(combed).sightings == read_picture(picture).sightings
    assert read_maze(combed).number == 1


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(1, 4), st.integers(0, 2**32 - 1))
def test_a_few_wrong_pixels_change_neither_maze_nor_her_place(number, seed):
    shot, chance = first_of_maze(number), np.random.default_rng(seed)
    picture = shot.picture.copy()
    picture[chance.integers(2, 170, 20), chance.integers(0, 160, 20)] = chance.choice(
        list(Colour), 20
    )
    reading = read_picture(picture)
    assert reading.maze.number == number
    assert reading.sightings[0].x == shot.drawn.world.x


@pytest.mark.parametrize("colour", [Colour.BLACK, Colour.FLOOR, Colour.SALMON])
def test_a_plain_picture_holds_no_maze(colour):
    assert read_picture(np.full((210, 160), colour, dtype=np.uint8)) is None


@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_stored_layouts_are_the_cartridges_walls(number):
    picture = first_of_maze(number).picture
    assert (picture[wall_mask(number)] == picture[1, 80]).mean() > 0.99


def test_a_pear_with_a_ghost_on_its_twin_is_no_wall():
    picture = first_of_maze(4).picture.copy()
    picture[115:125, 31:39][template("pear")] = Colour.GREEN
    picture[122:132, 122:130][template("ghost")] = Colour.CYAN_GHOST
    assert read_maze(picture).number == 4
