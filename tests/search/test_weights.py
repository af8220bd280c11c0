import numpy as np
import pytest

from mspacbot.search.corridors import Corridors
from mspacbot.search.weights import add_ghost_weights, weigh_empty_nodes, weigh_power_pills
from tests.search.mazes import maze_of


def weigh(row, favor=True, avoid=True):
    """She starts at the left end of a single corridor."""
    spread = Corridors(maze_of([row], tunnels=False)).spread([(0, 0.0)])
    marks = np.array(list(row))
    weights, pills = np.ones((5, len(row)), dtype=np.float32), (marks == ".", marks == "o")
    if favor:
        weigh_empty_nodes(weights, spread.depth, *pills, 10.0, 1.0)
    if avoid:
        weigh_power_pills(weights, spread.depth, spread.parent, *pills, 100.0, 1.0)
    return weights


@pytest.mark.parametrize(
    ("row", "favor", "avoid", "expected"),
    [
        (" .. .", True, True, [10, 1, 1, 10, 1]),
        (" .. .", False, True, [1, 1, 1, 1, 1]),
        ("  o .", True, True, [10, 10, 100, 10, 1]),
        (" .o .", True, True, [10, 1, 1, 10, 1]),
        ("  o .", True, False, [10, 10, 1, 10, 1]),
    ],
)
def test_a_walk_meets_the_papers_weights(row, favor, avoid, expected):
    assert weigh(row, favor, avoid).diagonal().tolist() == expected


def test_a_pill_is_cheap_only_on_her_first_visit():
    assert weigh(" .   ")[:, 1].tolist() == [10, 1, 10, 10, 10]


def ghost_weights(ghost_node, harmless_until=-np.inf):
    corridors = Corridors(maze_of([" " * 7], tunnels=False))
    depth, distance, _ = corridors.spread([(0, 0.0)])
    arrival = corridors.spread([(ghost_node, 0.0)]).distance
    weights = np.zeros((6, 7), dtype=np.float32)
    add_ghost_weights(
        weights, depth, distance, np.full(7, 1e3), arrival, harmless_until, 1.0, False
    )
    return weights.diagonal().tolist()


def test_a_ghost_weighs_1000_at_once_and_nothing_at_the_maximum_depth():
    assert ghost_weights(0) == [1000, 800, 600, 400, 200, 0]


def test_a_ghost_weighs_nothing_where_she_is_first():
    assert ghost_weights(6) == [0, 0, 0, 400, 200, 0]


def test_an_edible_ghost_weighs_nothing_until_it_recovers():
    assert ghost_weights(0, harmless_until=2.5) == [0, 0, 0, 400, 200, 0]


@pytest.mark.parametrize(("by_time", "expected"), [(False, [1000, 750]), (True, [875, 625])])
def test_a_ghosts_weight_can_fade_by_the_time_of_a_step(by_time, expected):
    depth, distance, _ = Corridors(maze_of(["  "], tunnels=False)).spread([(0, 0.5)])
    weights = np.zeros((5, 2), dtype=np.float32)
    add_ghost_weights(weights, depth, distance, np.full(2, 1e3), np.zeros(2), -np.inf, 1.0, by_time)
    assert weights.diagonal().tolist() == expected
