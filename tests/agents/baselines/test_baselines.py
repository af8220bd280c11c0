import re
from collections import Counter
from dataclasses import replace
from itertools import groupby

import pytest

from mspacbot.agents.registry import create_agent
from mspacbot.core.errors import InputError
from mspacbot.core.state import Phase
from tests.agents.scenes import scene

JUNCTION = scene("#  >  #", "### ###")
CERTAIN = {"evade_chance": 1, "chase_chance": 1}


def baseline(name, seed=0, **params):
    agent = create_agent(name, {"lead_frames": 0, **params})
    agent.reset(seed)
    return agent


def moves(agent, state, count):
    return [agent.decide(state).move.name for _ in range(count)]


def runs(names):
    return [(name, len(list(run))) for name, run in groupby(names)]


def test_random_draws_open_ways_by_their_odds():
    counts = Counter(moves(baseline("random", hold_links=0, turn_back=0.5), JUNCTION, 1000))
    assert counts == pytest.approx({"RIGHT": 400, "DOWN": 400, "LEFT": 200}, abs=50)


@pytest.mark.parametrize("name", ["random", "chase", "pattern"])
def test_the_seed_alone_decides_the_dice(name):
    first, again, other = (moves(baseline(name, seed), JUNCTION, 600) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(
    ("row", "state", "move"),
    [
        ("#      .   >           #", "Chase", "LEFT"),
        ("#          >.  G       #", "Evade", "LEFT"),
        ("#          >.   G      #", "Chase", "RIGHT"),
        ("#          >. 8        #", "Chase", "RIGHT"),
        ("#      e   >.          #", "Chase", "LEFT"),
        ("#      %   >.          #", "Chase", "LEFT"),
        (" >                     .", "Chase", "LEFT"),
    ],
)
def test_chase_evades_a_ghost_in_sight_and_else_chases_food(row, state, move):
    decision = baseline("chase", **CERTAIN).decide(scene(row))
    assert (decision.state, decision.move.name) == (state, move)


def test_chase_wanders_when_all_is_beyond_its_sight():
    decision = baseline("chase", **CERTAIN).decide(scene("#.          >         G#"))
    assert (decision.state, decision.why) == ("Wander", "nothing is in sight")


def test_chase_evades_as_often_as_its_chance_says():
    agent, state = baseline("chase", evade_chance=0.7, think_links=0), scene("#  > G   #")
    counts = Counter(agent.decide(state).state for _ in range(500))
    assert counts == pytest.approx({"Evade": 350, "Wander": 150}, abs=35)


def test_a_ghost_coming_into_sight_pre_empts_a_chase():
    agent = baseline("chase", **CERTAIN, think_links=30)
    rows = "#  >.        #", "#  >. G      #"
    assert [agent.decide(scene(row)).state for row in rows] == ["Chase", "Evade"]


def listed(*patterns, **params):
    return baseline("pattern", order="listed", patterns=patterns, **params)


def test_a_table_is_followed_step_by_step_and_then_from_the_top():
    played = moves(listed("A: up 2, wait", "B: left"), JUNCTION, 50)
    assert runs(played) == [("UP", 24), ("NOOP", 12), ("LEFT", 12), ("UP", 2)]


def test_dropped_frames_count_and_pauses_do_not():
    agent = listed("up, left")
    assert moves(agent, replace(JUNCTION, elapsed_frames=4), 3) == ["UP"] * 3
    assert moves(agent, replace(JUNCTION, phase=Phase.PAUSE), 30) == ["UP"] * 30
    assert moves(agent, replace(JUNCTION, elapsed_frames=4), 1) == ["LEFT"]


def test_a_new_life_starts_the_table_again():
    agent = listed("First: up", "Second: left 9")
    assert moves(agent, JUNCTION, 20)[-1] == "LEFT"
    assert agent.decide(replace(JUNCTION, phase=Phase.READY)).state == "First"


def test_a_pattern_shows_its_place_in_the_table_and_where_it_leads():
    decision = listed("Hook: right, left, down").decide(JUNCTION)
    assert (decision.state, decision.why) == ("Hook", "step 1 of 3 is right")
    assert decision.behaviours == ("right 1", "left 1", "down 1")
    assert decision.path == tuple(JUNCTION.maze.points[node] for node in (3, 2, 5))


def test_case_spaces_and_separators_do_not_matter():
    typed = listed(" A :UP  2;Left\n wait 1,")
    assert typed.params.table() == listed("A: up 2, left 1, wait").params.table()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("up 2, lft 3", "no move `lft`. Did you mean `left`? Choose from: up, right, down, left"),
        ("up 2,5", "`up` takes a whole number from 1 to 1000, not `2,5`"),
        ("up 0", "`up` takes a whole number from 1 to 1000, not `0`"),
        ("up 1001", "from 1 to 1000"),
        ("up 1.5", "not `1.5`"),
        ("up -1", "not `-1`"),
        ("Empty:", "a pattern must read like"),
    ],
)
def test_a_mistake_names_its_item_and_what_is_allowed(line, message):
    with pytest.raises(InputError, match=f"`patterns`, item 2, .*{re.escape(message)}"):
        listed("up", line)
