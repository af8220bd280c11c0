import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mspacbot.agents.field.agent import RULED_OUT_COST
from mspacbot.agents.field.chains import MAX_STATES, Chains
from mspacbot.agents.field.gravity import gravity
from mspacbot.agents.field.params import FieldParams
from mspacbot.agents.field.sectors import choose_target, sector_threats
from mspacbot.agents.reachability import Reachability
from mspacbot.agents.registry import create_agent
from mspacbot.agents.situation import Situation
from mspacbot.core.joystick import Direction
from tests.agents.scenes import scene
from tests.search.mazes import random_maze


def chains_of(state, **params):
    situation, params = Situation(state, state.maze, state.player, []), FieldParams(**params)
    return Chains(situation, Reachability(situation, params), state.pills.astype(float), params)


def test_gravity_is_each_mass_over_a_power_of_its_distance_along_the_corridors():
    maze = random_maze(3, 8, 6)
    food = np.zeros(len(maze))
    food[[0, 9]] = 1, 5
    pull = gravity(maze, food, [4], FieldParams(falloff=2, ghost_mass=3))
    for node, links in nx.shortest_path_length(maze.graph):
        if {0, 4, 9} <= set(links):
            expected = sum(mass / (1 + links[at]) ** 2 for at, mass in {0: 1, 9: 5, 4: -3}.items())
            assert pull[node] == pytest.approx(expected)
    assert nx.has_path(maze.graph, 0, 9)
    assert nx.has_path(maze.graph, 0, 4)


def test_a_ghost_counts_against_its_own_sector_and_from_further_out_against_its_neighbours():
    turns = np.arange(10) / 10 + 0.05

    def threats(ring):
        return sector_threats(turns, np.full(10, ring), [0], spill=0.5).tolist()

    assert threats(0.5) == [1] + [0] * 9
    assert threats(1.5) == [0.5, 0.5, *[0] * 7, 0.5]
    assert threats(2.5) == [0.75, 0.5, 0.25, *[0] * 5, 0.25, 0.5]
    assert threats(np.inf) == [0] * 10


@settings(max_examples=50, deadline=None, derandomize=True)
@given(st.integers(0, 10_000))
def test_halving_by_the_best_cell_alone_finds_the_best_cell(seed):
    turns, weights = np.random.default_rng(seed).random((2, 80))
    weights[::3] = -np.inf
    assert choose_target(turns, weights, breadth=0) == weights.argmax()


def test_with_breadth_a_good_half_beats_a_lone_peak():
    turns, weights = np.array([0.1, 0.2, 0.3, 0.6, 0.7]), np.array([10.0, 0, 0, 8, 9])
    assert [choose_target(turns, weights, breadth) for breadth in (0, 0.5)] == [0, 4]
    assert choose_target(turns, np.full(5, -np.inf), 0.5) is None


def test_a_chain_round_a_loop_eats_each_pill_once():
    chains = chains_of(scene("#>..#", "# # #", "#   #"), chain_links=20, discount=1)
    assert chains.states["eaten"][chains.ends].tolist() == [2, 2]


@pytest.mark.parametrize(("row", "is_cut_off"), [("#> .     L#", True), ("#> o     L#", False)])
def test_a_ghost_cuts_a_chain_short_unless_it_has_passed_a_power_pill(row, is_cut_off):
    chains = chains_of(scene(row))
    assert chains.states["is_cut_off"][chains.ends].tolist() == [is_cut_off]


def test_chains_over_an_open_floor_stop_at_the_limit():
    chains = chains_of(scene("   >   ", *[" " * 7] * 6), chain_links=24)
    assert MAX_STATES - 4 <= len(chains.states) <= MAX_STATES


def test_a_decision_shows_the_cells_ruled_out_the_target_and_the_chain():
    state = scene("#        %   >......L #")
    decision, points = create_agent("field", {"lead_frames": 0}).decide(state), state.maze.points
    assert (decision.state, decision.target) == ("Take Fruit", points[8])
    assert decision.path == points[11:1:-1]
    assert decision.behaviours == ("Pills Attract", "Fruit Attracts", "Ghosts Repel")
    assert decision.values[Direction.LEFT] > decision.values[Direction.RIGHT]
    assert (decision.weights[0, 15:] == RULED_OUT_COST).all()
    assert decision.weights[0, 8] == 0
