"""What holds for every agent that is built on `Situation` and `Reachability`."""

import json
import math
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mspacbot.agents.params import parameters_of
from mspacbot.agents.reachability import Reachability, ReachabilityParams
from mspacbot.agents.registry import agent_class, create_agent
from mspacbot.agents.situation import Situation
from mspacbot.bench.match import Protocol
from mspacbot.bench.rig import new_rig
from mspacbot.core.joystick import Direction, Joystick
from mspacbot.core.state import GameState, Ghost, GhostState, Player
from mspacbot.editions.registry import EDITIONS
from mspacbot.loop import WAIT, Pipeline
from tests.agents.scenes import scene
from tests.search.mazes import CELL, random_maze

PLAYERS = ["fuzzy", "field"]
NAMES = [*PLAYERS, "chase", "pattern", "random"]
FORK = "# >   #", "###.###", "###.###"


def situation_of(state, pending_moves=()):
    return Situation(state, state.maze, state.player, pending_moves)


def test_a_turn_is_offered_before_its_junction_and_sooner_with_lag():
    def offered(shift, pending_moves=()):
        return [
            way.direction.name
            for way in situation_of(scene(*FORK, shift=shift), pending_moves).ways
        ]

    assert offered(0.2) == ["RIGHT", "LEFT"]
    assert offered(0.5) == offered(0.2, [Joystick.RIGHT] * 3) == ["RIGHT", "DOWN", "LEFT"]


@pytest.mark.parametrize(("ghost", "hers"), [("L", 4), ("G", 4), ("R", 8), ("8", 12), ("e", 12)])
def test_a_corridor_is_hers_up_to_where_a_ghost_can_meet_her(ghost, hers):
    situation = situation_of(scene(f"#>        {ghost}   #"))
    reach = Reachability(situation, ReachabilityParams(margin_links=0)).reach(*situation.ways)
    assert np.isfinite(reach.distance).sum() == hers


@pytest.mark.parametrize("name", PLAYERS)
@pytest.mark.parametrize(
    ("row", "move"),
    [
        ("#      ... >              #", "LEFT"),
        ("#.                  >     #", "LEFT"),
        ("#      e   >....          #", "LEFT"),
        ("#      %   >....          #", "LEFT"),
        ("#               >..L...   #", "LEFT"),
        ("#               >..8...       #", "RIGHT"),
        ("#   ....R<                #", "RIGHT"),
        ("#.          >o            #", "LEFT"),
        ("#   RR  ..<  o            #", "RIGHT"),
        ("  >                       .", "LEFT"),
    ],
)
def test_she_goes_for_food_and_keeps_from_danger(name, row, move):
    assert create_agent(name, {"lead_frames": 0}).decide(scene(row)).move.name == move


@pytest.mark.parametrize("name", PLAYERS)
def test_a_ghost_that_is_about_to_recover_is_not_chased(name):
    row = "#                >   e    #"
    moves = [create_agent(name).decide(scene(row, fright_frames=n)).move for n in (400, 5)]
    assert moves == [Joystick.RIGHT, Joystick.LEFT]


@pytest.mark.parametrize("name", NAMES)
def test_every_number_has_a_range_and_a_meaning_to_tune_it_by(name):
    for parameter in parameters_of(agent_class(name)):
        assert parameter.description
        assert " to " in parameter.allowed or parameter.allowed.startswith("one of")


def extreme_params(name):
    properties = agent_class(name).Params.model_json_schema()["properties"]
    ends = {
        key: st.sampled_from(schema.get("enum") or [schema["minimum"], schema["maximum"]])
        for key, schema in properties.items()
        if schema["type"] != "array"
    }
    return st.fixed_dictionaries({}, optional=ends)


@st.composite
def any_state(draw):
    maze = random_maze(draw(st.integers(0, 5)), 9, 7)
    nudge, heading = st.sampled_from([0, 0, -3, 4.5]), st.none() | st.sampled_from(Direction)
    place = st.builds(
        lambda at, dx, dy: (at.x + dx, at.y + dy), st.sampled_from(maze.points), nudge, nudge
    )
    ghost = st.builds(
        lambda at, *rest: Ghost(None, *at, *rest), place, st.sampled_from(GhostState), heading
    )
    chance = np.random.default_rng(draw(st.integers(0, 99))).random(len(maze))
    return GameState(
        frame=0,
        edition=draw(st.sampled_from(sorted(EDITIONS))),
        maze=maze,
        player=Player(*draw(place), draw(heading)),
        ghosts=tuple(draw(st.lists(ghost, max_size=4))),
        pills=chance < draw(st.sampled_from([0, 0.5])),
        power_pills=chance > draw(st.sampled_from([0.9, 1])),
        fright_frames=draw(st.sampled_from([0, 20, 400])),
        lag_frames=draw(st.sampled_from([0, 3, CELL * 10])),
    )


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", NAMES)
@settings(max_examples=60, deadline=None, derandomize=True)
@given(data=st.data(), state=any_state())
def test_any_maze_and_any_allowed_parameters_give_a_move_with_reasons(name, data, state):
    decision = create_agent(name, data.draw(extreme_params(name))).decide(state)
    assert decision.notes or (decision.state and decision.why and decision.path)
    assert all(map(math.isfinite, decision.values.values()))
    assert decision.weights is None or np.isfinite(decision.weights).all()


def reasons(decision):
    return decision.move, decision.state, decision.why, decision.path, dict(decision.values)


@pytest.mark.parametrize("edition", EDITIONS)
@pytest.mark.parametrize("name", NAMES)
def test_a_restored_agent_plays_on_as_the_original_did(name, edition):
    agent, twin = create_agent(name), create_agent(name)
    rig = new_rig(Protocol(edition=edition, from_pixels=False, delay=2, max_frames=900), 1000)
    steps = rig.steps(Pipeline(agent, 7, EDITIONS[edition]))
    steps = (step for step in steps if step.decision is not WAIT)
    assert len(list(islice(steps, 450))) == 450
    twin.restore(json.loads(json.dumps(agent.save())))
    pairs = [(reasons(step.decision), reasons(twin.decide(step.state))) for step in steps]
    assert len(pairs) > 100
    assert all(ours == theirs for ours, theirs in pairs)
    assert rig.console.score > 0


@pytest.mark.parametrize("edition", EDITIONS)
@pytest.mark.parametrize("name", PLAYERS)
def test_in_forty_seconds_with_lag_she_eats_pills_and_hunts_ghosts(name, edition):
    rig = new_rig(Protocol(edition=edition, from_pixels=False, delay=2, max_frames=2400), 1000)
    states = {
        step.decision.state for step in rig.steps(Pipeline(create_agent(name), 0, rig.edition))
    }
    assert rig.console.score > 1000
    assert {"Eat Pills", "Chase Prey"} <= states


def test_a_restored_agent_remembers_the_keys_on_their_way():
    state = scene(*FORK, shift=0.2, lag_frames=3)
    agent, twin, fresh = (create_agent("fuzzy") for _ in range(3))
    agent.decide(replace(state, held=Joystick.LEFT, elapsed_frames=4))
    twin.restore(agent.save())
    assert agent.decide(state).values == twin.decide(state).values != fresh.decide(state).values


@pytest.mark.parametrize("name", PLAYERS)
def test_having_turned_back_she_holds_her_course_for_some_frames(name):
    agent, state = create_agent(name, {"commit_frames": 4}), scene("#        ...    >         #")
    agent.decide(replace(state, held=Joystick.LEFT))
    decisions = [agent.decide(replace(state, held=Joystick.RIGHT)) for _ in range(4)]
    assert [decision.move.name for decision in decisions] == ["RIGHT"] * 3 + ["LEFT"]
    assert ["Hold Course" in each.behaviours for each in decisions] == [True] * 3 + [False]
