from itertools import pairwise

import networkx as nx
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from mspacbot.search.spacetime import SpaceTime
from tests.search.mazes import maze_of, networkx_graph, random_maze

generated = settings(max_examples=60, deadline=None, derandomize=True)


@st.composite
def graphs(draw):
    seed = draw(st.integers(0, 10_000))
    maze = random_maze(seed, draw(st.integers(3, 9)), draw(st.integers(1, 7)))
    choices = draw(st.sampled_from([(1, 10, 100, 1000), (0, 1, 2), (7,), (5, 6, 7.5)]))
    weights = np.random.default_rng(seed).choice(choices, (draw(st.integers(1, 8)), len(maze)))
    nodes = st.integers(0, len(maze) - 1)
    return SpaceTime(maze, weights.astype(np.float32)), draw(nodes), draw(nodes)


def plain(route):
    return route[0], route[1].tolist()


def cheapest(graph, start, is_end):
    oracle = networkx_graph(graph.maze, graph.weights)
    costs = nx.single_source_dijkstra_path_length(oracle, (0, start))
    return min((cost for vertex, cost in costs.items() if is_end(*vertex)), default=np.inf)


def assert_walkable_at_its_cost(graph, start, cost, nodes):
    assert nodes[0] == start
    assert all(b in graph.maze.neighbours[a] for a, b in pairwise(nodes))
    steps = np.minimum(np.arange(len(nodes)), len(graph.weights) - 1)
    assert graph.weights[steps, nodes][1:].sum() == cost


def test_the_papers_worked_example_costs_140():
    weights = np.array([[100, 100, 20, 10], [60, 10, 60, 10], [0, 50, 100, 100]], dtype=np.float32)
    graph = SpaceTime(maze_of(["    "] * 3, tunnels=False), weights.clip(1).reshape(1, -1))
    assert plain(graph.astar(start=8, goal=3)) == (140, [8, 9, 5, 6, 7, 3])


@generated
@given(graphs())
def test_astar_agrees_with_networkx(case):
    graph, start, goal = case
    cost, nodes = graph.astar(start, goal)
    assert cost == cheapest(graph, start, lambda step, node: node == goal)
    if cost < np.inf:
        assert nodes[-1] == goal
        assert_walkable_at_its_cost(graph, start, cost, nodes)


@generated
@given(graphs())
def test_dijkstra_agrees_with_networkx(case):
    graph, start, _ = case
    cost, nodes = graph.dijkstra(start)
    assert cost == cheapest(graph, start, lambda step, node: step == len(graph.weights) - 1)
    if cost < np.inf:
        assert len(nodes) == len(graph.weights)
        assert_walkable_at_its_cost(graph, start, cost, nodes)


def test_astar_takes_a_tunnel_that_first_leads_away_from_the_goal():
    graph = SpaceTime(maze_of([" " * 10]), np.ones((1, 10), dtype=np.float32))
    assert plain(graph.astar(2, 8)) == (4, [2, 1, 0, 9, 8])


def test_astar_lets_a_danger_pass_before_it_crosses():
    weights = np.ones((5, 4), dtype=np.float32)
    weights[:3, 2] = 1000
    assert plain(SpaceTime(maze_of(["#    #"]), weights).astar(1, 3)) == (4, [1, 0, 1, 2, 3])
