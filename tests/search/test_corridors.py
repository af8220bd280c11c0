import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mspacbot.core.joystick import Direction
from mspacbot.search.corridors import Corridors, Place
from tests.search.mazes import maze_of, random_maze

UP, RIGHT, DOWN, LEFT = Direction
TEE = Corridors(maze_of(["#   #", "## ##"]))


def test_a_place_is_measured_from_the_node_behind():
    assert TEE.locate(17.5, 5, RIGHT) == Place(0, RIGHT, 0.25)
    assert TEE.locate(17.5, 5, LEFT) == Place(1, LEFT, 0.75)


def test_one_who_cuts_a_corner_is_on_the_new_corridor():
    assert TEE.locate(22, 6, DOWN) == Place(1, DOWN, 0.1)
    assert TEE.locate(22, 5, DOWN) == Place(1, DOWN, 0)


@pytest.mark.parametrize(("along", "behind"), [(0.0, 3), (0.25, 0.25 + 3)])
def test_turning_back_costs_its_toll_or_the_way_round(along, behind):
    ring = Corridors(maze_of([" " * 10]))
    place = Place(5, RIGHT, along)
    assert ring.spread_from(place, 0, 3).distance[[6, 4]].tolist() == [1 - along, behind + 1]
    assert ring.spread_from(place, 0, 20).distance[4] == 9 - along


def test_a_place_inside_a_tunnel_has_an_exit_on_each_side():
    ring = Corridors(maze_of(["    "]))
    exits = ring.exits(ring.locate(2.5, 5, LEFT))
    assert [way[:3] for way in exits] == [(LEFT, 3, 0.75), (RIGHT, 0, 0.25)]


@pytest.mark.parametrize(
    ("held", "links", "expected"),
    [
        ((DOWN,), 0.25, Place(0, RIGHT, 0.75)),
        ((DOWN,), 0.75, Place(1, DOWN, 0.25)),
        ((), 0.75, Place(1, RIGHT, 0.25)),
        ((LEFT,), 0.25, Place(1, LEFT, 0.75)),
        ((UP,), 9, Place(2, RIGHT, 0)),
    ],
)
def test_she_turns_where_she_can_and_stops_at_walls(held, links, expected):
    assert TEE.walk(Place(0, RIGHT, 0.5), held, links) == expected


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.integers(0, 10_000))
def test_a_spread_agrees_with_networkx(seed):
    maze = random_maze(seed, 8, 6)
    depth, distance, parent = Corridors(maze).spread([(0, 0.5)])
    steps = nx.single_source_shortest_path_length(maze.graph, 0)
    assert {node: depth[node] for node in range(len(maze)) if depth[node] < len(maze)} == steps
    assert all(distance[node] == count + 0.5 for node, count in steps.items())
    assert all(steps[parent[node]] == steps[node] - 1 for node in steps if node)
