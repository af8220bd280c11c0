import json
from dataclasses import replace
from pathlib import Path

import pytest

from mspacbot.agents.classic import AVOID_GHOSTS, Behaviour, Classic, ClassicParams, State
from mspacbot.agents.params import read_params_file
from mspacbot.agents.registry import create_agent
from mspacbot.core.joystick import Direction, Joystick
from tests.agents.scenes import scene

PAPER = read_params_file(Path("paper")).values
PARAMS = {"depth": 6, "near_edible_ghost": 5, "near_power_pill": 3, "near_ghost": 8, "slack": 2}


def classic(kind=Classic, **changes):
    return kind(ClassicParams(**PAPER | PARAMS | {"lead_frames": 0} | changes))


@pytest.mark.parametrize(
    ("row", "state", "move"),
    [
        ("#  ... >      #", "Eat Pills", "LEFT"),
        ("#.          > #", "Go To Nearest Pill", "LEFT"),
        ("#  e  >....   #", "Chase Ghost", "LEFT"),
        ("#e      >.... #", "Eat Pills", "RIGHT"),
        ("#.o >    GGG  #", "Eat Power Pill", "LEFT"),
        ("#.o.>    GG8  #", "Eat Pills", "LEFT"),
        ("#.o >e   GGG  #", "Chase Ghost", "RIGHT"),
        ("#       >.G...#", "Eat Pills", "LEFT"),
        ("#       >.8...#", "Eat Pills", "RIGHT"),
        ("#.    >o      #", "Eat Pills", "LEFT"),
        ("#   o >       #", "Eat Pills", "LEFT"),
        ("  >           .", "Eat Pills", "LEFT"),
    ],
)
def test_the_highest_state_that_applies_decides(row, state, move):
    decision = classic().decide(scene(row))
    assert (decision.state, decision.move.name) == (state, move)


def test_a_ghost_that_is_about_to_recover_is_fled_not_chased():
    decision = classic().decide(scene("#..      >  e #", fright_frames=5))
    assert (decision.state, decision.move) == ("Go To Nearest Pill", Joystick.LEFT)


def test_a_distance_that_wavers_about_its_limit_does_not_flip_the_state():
    agent = classic()
    near, beyond, far = (scene("#..>" + " " * gap + "e#") for gap in (4, 5, 8))
    states = [agent.decide(each).state for each in (beyond, near, beyond, near, beyond, far)]
    assert states == ["Eat Pills", *["Chase Ghost"] * 4, "Eat Pills"]


def test_a_higher_state_pre_empts_at_once():
    agent = classic()
    states = [agent.decide(scene(row)).state for row in ("#.       >  #", "#.       > e#")]
    assert states == ["Go To Nearest Pill", "Chase Ghost"]


def test_a_turn_is_pressed_before_its_junction_and_sooner_with_lag():
    rows = "# >   #", "###.###", "###.###"
    assert classic().decide(scene(*rows, shift=0.2)).move is Joystick.RIGHT
    assert classic().decide(scene(*rows, shift=0.5)).move is Joystick.DOWN
    assert classic().decide(scene(*rows, shift=0.2, lag_frames=3)).move is Joystick.DOWN


def test_a_decision_carries_its_reasons():
    state = scene("#.o >    GGG  #")
    decision = classic().decide(state)
    points = state.maze.points
    assert decision.why == "a power pill is 2 links away with 3 ghosts near"
    assert decision.behaviours == ("Avoid Ghosts",)
    assert (decision.target, decision.path) == (points[1], (points[2], points[1]))
    assert decision.values[Direction.LEFT] > decision.values[Direction.RIGHT]
    assert decision.ghost_paths["red"] == points[8:3:-1]
    assert decision.weights.shape == (PARAMS["depth"] + 1, len(points))


def test_a_restored_agent_remembers_its_state_and_the_keys_on_their_way():
    agent, restored = classic(), classic()
    near, beyond = (scene("#..>" + " " * gap + "e#", lag_frames=6) for gap in (4, 5))
    for _ in range(6):
        agent.decide(replace(near, held=Joystick.RIGHT))
    agent.decide(replace(near, held=Joystick.LEFT, elapsed_frames=2))
    restored.restore(json.loads(json.dumps(agent.save())))
    ours, theirs, fresh = (each.decide(beyond) for each in (agent, restored, classic()))
    assert (ours.state, ours.path) == (theirs.state, theirs.path) != (fresh.state, fresh.path)


@pytest.mark.parametrize("row", ["#>#", "#  >  #", "#> #.#", "#>#e#"])
def test_a_maze_with_nothing_in_reach_still_gives_a_move(row):
    assert classic().decide(scene(row)).move in (Joystick.NOOP, Joystick.LEFT, Joystick.RIGHT)


def test_the_papers_set_leaves_no_parameter_to_the_tuned_defaults():
    assert PAPER.keys() == ClassicParams.model_fields.keys()
    assert [PAPER[f"{kind}_weight"] for kind in ("pill", "empty", "power_pill", "ghost")] == [
        10**power for power in range(4)
    ]


def test_a_file_with_the_first_releases_parameters_loads(tmp_path):
    values = {**PARAMS, "ghost_margin": 0.1, "pen_links": 40, "lead_frames": 8}
    lines = [f"{name} = {value}" for name, value in values.items()]
    (tmp_path / "old.toml").write_text(
        "\n".join(['version = 1\nagent = "classic"\n[params]', *lines])
    )
    assert create_agent(None, tmp_path / "old.toml").params.model_dump().items() >= values.items()


@pytest.mark.parametrize(
    ("links", "state"), [(0, "Eat Pills"), (30, "Eat Pills"), (50, "Chase Fruit")]
)
def test_fruit_is_chased_as_far_as_its_points_pay_for(links, state):
    decision = classic(fruit_links=links).decide(scene("#%   >....#"))
    assert (decision.state, decision.move is Joystick.LEFT) == (state, state == "Chase Fruit")


def cost_of_going_right(*rows, **changes):
    return -classic(**changes).decide(scene(*rows)).values[Direction.RIGHT]


def test_a_ghost_that_heads_away_is_feared_less_but_one_that_comes_on_is_not():
    away, coming = "#>..R      #", "#>..L      #"
    assert cost_of_going_right(away, turn_back_links=9) < cost_of_going_right(away)
    assert cost_of_going_right(coming, turn_back_links=9) == cost_of_going_right(coming)


def test_a_ghost_is_feared_less_beyond_a_junction_where_it_may_turn_off():
    forked, plain = ("#>...L#", "#### ##"), ("#>...L#",)
    assert cost_of_going_right(*forked, junction_share=0.5) < 0.6 * cost_of_going_right(*forked)
    assert cost_of_going_right(*plain, junction_share=0.5) == cost_of_going_right(*plain)


def test_a_slower_ghost_is_feared_less():
    assert cost_of_going_right("#>...L#", ghost_speed=0.6) < cost_of_going_right("#>...L#")


def test_a_margin_gives_up_a_chase_that_would_end_with_the_fright():
    state = scene("#..>  e #", fright_frames=48)
    states = [classic(fright_margin=links).decide(state).state for links in (0, 2)]
    assert states == ["Chase Ghost", "Eat Pills"]


def test_resolve_keeps_her_going_when_turning_back_is_only_a_little_better():
    state = scene("#     ...>..      #")
    moves = [classic(resolve=share).decide(state).move for share in (0, 0.5)]
    assert moves == [Joystick.LEFT, Joystick.RIGHT]


def with_state(state):
    return classic(type("Mine", (Classic,), {"states": (state, *Classic.states)}))


def test_a_subclass_adds_a_state_and_a_behaviour():
    def shun_the_left(survey, weights):
        weights[:, : survey.place.node] += 50

    def is_watched(survey, slack):
        return "a ghost is about" if survey.hunters else None

    agent = with_state(State("Flee", is_watched, (AVOID_GHOSTS, Behaviour("Shun", shun_the_left))))
    calm, watched = (agent.decide(scene(f"#....<{' ' * 20}{mark}#")) for mark in " G")
    assert (calm.state, calm.move) == ("Eat Pills", Joystick.LEFT)
    assert (watched.state, watched.move) == ("Flee", Joystick.RIGHT)
    assert (watched.why, watched.behaviours) == ("a ghost is about", ("Avoid Ghosts", "Shun"))


def test_a_negative_weight_or_a_goal_outside_the_maze_never_reaches_a_kernel():
    negative = Behaviour("Reward", lambda survey, weights: weights.fill(-1))
    with pytest.raises(ValueError, match="below 0"):
        with_state(State("Odd", lambda *_: "always", (negative,))).decide(scene("#.>.#"))
    with pytest.raises(IndexError):
        with_state(State("Odd", lambda *_: "always", (), lambda _: 99)).decide(scene("#.>.#"))


@pytest.mark.parametrize(
    ("row", "state"),
    [
        ("#.o  >   GGG #", "Ambush"),
        ("#.o  > GGG   #", "Eat Power Pill"),
        ("#Go  >   GG .#", "Eat Power Pill"),
        ("# o  >      G#", "Ambush"),
        ("#.o  >      G#", "Eat Pills"),
    ],
)
def test_she_waits_by_a_power_pill_until_a_ghost_is_close_to_either(row, state):
    assert classic(ambush_links=3, near_power_pill=5).decide(scene(row)).state == state
