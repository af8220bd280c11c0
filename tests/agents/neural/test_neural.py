import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mspacbot.agents.neural.agent import shipped_weights
from mspacbot.agents.neural.features import FEATURES, describe
from mspacbot.agents.neural.network import Network
from mspacbot.agents.neural.weights import Weights
from mspacbot.agents.registry import create_agent
from mspacbot.agents.situation import Situation
from mspacbot.bench.game import play_match
from mspacbot.bench.match import Entrant, Match, Protocol
from mspacbot.core.joystick import Direction, Joystick
from tests.agents.classic.test_classic import scene

BLOCK = (
    "#############",
    "#{0}#",
    "# #### #### #",
    "# #### #### #",
    "#           #",
    "# #### #### #",
    "#  .        #",
    "#############",
)


def block(top_row, **fields):
    rows = (row.format(top_row) for row in BLOCK)
    return scene(*rows, fright_frames=400 * ("e" in top_row), **fields)


def neural(**params):
    return create_agent("neural", {"lead_frames": 0, **params})


def features_by_way(state):
    situation = Situation(state, state.maze, state.player, ())
    rows = describe(situation).tolist()
    return {
        way.direction: dict(zip(FEATURES, row, strict=True))
        for way, row in zip(situation.ways, rows, strict=True)
    }


@pytest.mark.parametrize(
    ("row", "move"),
    [
        ("   >.......", "RIGHT"),
        ("...>       ", "LEFT"),
        ("     <.....", "RIGHT"),
        ("  >.G......", "LEFT"),
        ("  >.8......", "RIGHT"),
        ("    e  >...", "LEFT"),
    ],
)
def test_the_shipped_network_seeks_pills_and_prey_and_shuns_ghosts(row, move):
    assert neural().decide(block(row)).move.name == move


def test_a_decision_gives_each_moves_value_and_the_networks_odds():
    decision = neural().decide(block("  >.G......"))
    assert set(decision.values) == {Direction.LEFT, Direction.RIGHT}
    assert decision.values[Direction.RIGHT] < -1 < decision.values[Direction.LEFT]
    assert decision.why.startswith("left is ")
    assert "% fatal" in decision.why
    assert neural().decide(block(" G>G       ")).state == "Cornered"


def test_no_rule_overrides_the_network():
    """With its outputs for fatal and right swapped, she walks into the ghost."""
    network = shipped_weights().network()
    reckless = network._replace(
        output_weights=network.output_weights[:, ::-1], output_biases=network.output_biases[::-1]
    )
    agent = neural(network=Weights.of(reckless, "").model_dump(), caution=0)
    assert agent.decide(block("  >.G......")).move is Joystick.RIGHT


def test_with_a_caution_of_one_a_value_is_the_expected_label():
    chances = np.log([0.2, 0.3, 0.5])
    network = Network(np.zeros((len(FEATURES), 1)), np.zeros(1), np.zeros((1, 3)), chances)
    agent = neural(network=Weights.of(network, "").model_dump(), caution=1)
    assert set(agent.decide(block("  >        ")).values.values()) == {0.3}


def test_features_are_relative_to_her_heading():
    rows = ["#######", "#  G  #", "# ### #", "#  ^ .#", "### # #", "#o    #", "#######"]
    turned = ["".join(column).replace("^", ">") for column in zip(*rows[::-1], strict=True)]
    before, after = features_by_way(scene(*rows)), features_by_way(scene(*turned))
    assert len(before) == 3
    for way, features in before.items():
        assert after[Direction((way + 1) % 4)] == pytest.approx(features)
    right = before[Direction.RIGHT]
    assert [right[name] for name in FEATURES[:6]] == [1, 0, 0, 1, 0, 0.5]


def test_what_lies_beyond_a_ghost_is_near_but_not_safe():
    ways = features_by_way(scene("#     >  G.#"))
    toward, away = ways[Direction.RIGHT], ways[Direction.LEFT]
    assert toward["near_pill"] > toward["near_safe_pill"] == 0
    assert toward["lead_at_2"] < 0 < away["lead_at_2"]


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.text("#  ..oGe8", min_size=23, max_size=23), st.integers(0, 23), st.integers(0, 30))
def test_any_scene_gives_a_move_with_finite_values(cells, at, lag):
    cells = cells[:at] + ">" + cells[at:]
    decision = neural().decide(scene(*(cells[i : i + 6] for i in range(0, 24, 6)), lag_frames=lag))
    assert np.isfinite(list(decision.values.values())).all()
    assert decision.move.directions == () or decision.move.directions[0] in decision.values


def test_a_restored_agent_remembers_the_keys_on_their_way():
    agent, restored, state = neural(), neural(), block("   >.......", lag_frames=12)
    agent.decide(replace(state, held=Joystick.LEFT, elapsed_frames=12))
    restored.restore(json.loads(json.dumps(agent.save())))
    ours, theirs, fresh = (each.decide(state).path for each in (agent, restored, neural()))
    assert ours == theirs != fresh


@pytest.mark.parametrize("edition", ["atari", "arcade"])
def test_she_plays_both_editions(edition):
    protocol = Protocol(edition=edition, from_pixels=edition == "atari", max_frames=2000)
    match = Match(entrant=Entrant.of(create_agent("neural")), seed=1000, protocol=protocol)
    assert play_match(match).score >= 800
