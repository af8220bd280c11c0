import re

import pytest

from mspacbot.agents.registry import create_agent
from mspacbot.core.errors import InputError
from mspacbot.core.joystick import Direction, Joystick
from tests.agents.scenes import scene

AHEAD = "pill_angle is ahead: triangle 0 0 180"
EAT = "Eat: if pill_angle is ahead then 10 - 0.05 * pill_angle"


def fuzzy(**params):
    return create_agent("fuzzy", {"lead_frames": 0, **params})


def test_a_decision_names_the_rule_that_decided_and_its_waypoint():
    state = scene("#            e   >....          #")
    decision, points = fuzzy().decide(state), state.maze.points
    assert (decision.state, decision.why) == ("Chase Prey", "going left, prey_angle is ahead (1.0)")
    assert {"Chase Prey", "Eat Pills"} <= set(decision.behaviours)
    assert (decision.target, decision.path) == (points[15], points[15:11:-1])
    assert decision.values[Direction.LEFT] > decision.values[Direction.RIGHT]


def test_a_way_that_is_shunned_is_named_as_the_reason():
    decision = fuzzy().decide(scene("#               >....L #"))
    assert (decision.state, decision.why) == ("Shun Trap", "going right, room is tight (1.0)")


def test_a_far_waypoint_leads_her_off_the_route_as_it_did_the_papers_car():
    rows = "# <  #", "# ## #", "# ####", "#    #", "####.#"
    near, far = (fuzzy(sets=[AHEAD], rules=[EAT], waypoint_links=n) for n in (1, 12))
    assert near.decide(scene(*rows)).move is Joystick.LEFT
    assert far.decide(scene(*rows)).move is Joystick.RIGHT


def test_a_users_rules_replace_the_shipped_ones_and_travel_in_the_parameters(tmp_path):
    path = tmp_path / "diet.toml"
    path.write_text(
        'version = 1\nagent = "fuzzy"\n[params]\n'
        'rules = ["Diet: if pill_angle is not ahead then 1"]'
    )
    params = create_agent(None, path).params.model_dump(mode="json")
    path.unlink()
    decision = create_agent("fuzzy", params).decide(scene("#    >..  #"))
    assert (decision.state, decision.move) == ("Diet", Joystick.LEFT)


def test_case_spaces_and_brackets_do_not_matter():
    typed = fuzzy(
        sets=["  Pill_Angle IS Ahead :Triangle(0, 0, 180.0)"],
        rules=["Eat :IF pill_angle\tIS  ahead,\n THEN 10-.05*PILL_ANGLE "],
    )
    assert typed.params.system().rules == fuzzy(sets=[AHEAD], rules=[EAT]).params.system().rules


@pytest.mark.parametrize(
    ("key", "line", "message"),
    [
        ("sets", "rom is big: triangle 0 1 2", "no input `rom`. Did you mean `room`? Choose from"),
        ("sets", "room is big: trapezoid 0 2,5 9", "`2,5` may be one number or two"),
        ("sets", "room is big: bell 0 1", "Choose from: triangle, gaussian, trapezoid, inverse"),
        ("sets", "room is big: triangle 0 1", "`triangle` takes 3 numbers, not 2"),
        ("sets", "room is big: triangle 2 1 3", "must not fall"),
        ("sets", "room is big: gaussian 2 0", "a width of at least 0.001"),
        ("sets", "room is big: gaussian nan 1", "`nan` must be a number from"),
        ("sets", "room big", "a set must read like"),
        ("sets", AHEAD, "`pill_angle is ahead` stands twice"),
        ("rules", "if pill_angle is far then 1", "no `pill_angle` set `far`. Choose from: ahead."),
        ("rules", "if pill_angle is ahead or turn is back then 1", "joined to others by `and`"),
        ("rules", "if pill_angle is ahead then pil_gain", "Did you mean `pill_gain`?"),
        ("rules", "if pill_angle is ahead then room * room", "must be a sum like"),
        ("rules", "if pill_angle is ahead then 1,5", "must be a sum like"),
        ("rules", "if pill_angle is ahead then 1e999", "must be a number from"),
        ("rules", "if pill_angle is ahead", "a rule must read like"),
    ],
)
def test_a_mistake_names_its_key_its_item_and_what_is_allowed(key, line, message):
    params = {"sets": [AHEAD], "rules": [EAT]}
    params[key].append(line)
    with pytest.raises(InputError, match=f"`{key}`, item 2, .*{re.escape(message)}"):
        fuzzy(**params)


@pytest.mark.parametrize("rules", [[], [EAT] * 101, [EAT + " " * 500], [1], EAT])
def test_rules_past_the_limits_are_refused_in_few_words(rules):
    with pytest.raises(InputError, match="1 to 100 items, each text of at most 500") as error:
        fuzzy(rules=rules)
    assert len(str(error.value)) < 600
