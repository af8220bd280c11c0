"""The planner in generated games, whose rules it has to measure."""

from dataclasses import replace
from itertools import groupby

from mspacbot.agents.planner.agent import SETTLED_STEPS, Planner
from mspacbot.bench.match import Protocol
from mspacbot.bench.rig import GeneratedRig
from mspacbot.core.state import Phase
from mspacbot.editions.arcade.edition import ARCADE
from mspacbot.editions.worlds import TICK_FRAMES
from mspacbot.loop import Pipeline


def states_in_play(seed, frames, **rules):
    protocol = Protocol(
        edition="arcade", generated=True, from_pixels=False, delay=3, max_frames=frames
    )
    rig = GeneratedRig(protocol, seed)
    vars(rig.console.rules).update(rules)
    states = (step.state for step in rig.steps(Pipeline(Planner(), seed, ARCADE)))
    return [state for state in states if state.phase is Phase.PLAY and state.rules]


def frames_by(states, key):
    """The length of each run of states that are alike, but for the first and the last."""
    return [sum(each.elapsed_frames for each in run) for _, run in groupby(states, key)][1:-1]


def test_she_plays_on_when_a_power_pill_turns_out_to_do_nothing():
    rules = {"her_factor": 0.82, "ghost_factor": 0.86, "chews": False, "ticks_per_second": 30}
    states = states_in_play(1101, 1800, fright_factor=0.01, catch_tiles=1.4, **rules)
    after = [state for state in states if state.rules.fright_seconds is not None]
    assert len(after) > 100
    assert max(frames_by(after, lambda state: state.player[:2])) < 60


def test_no_key_is_only_tapped_where_the_lag_is_unsure():
    states = states_in_play(1080, 900, ticks_per_second=30)
    inexact = [state for state in states if not state.rules.is_exact]
    assert len(inexact) > 200
    assert min(frames_by(inexact, lambda state: state.held)) >= 4


def test_a_far_search_keeps_to_the_course_that_she_follows_while_it_thinks():
    protocol = Protocol(edition="arcade", generated=True, from_pixels=False, max_frames=4000)
    rig, planner, begun, ends = GeneratedRig(protocol, 1080), Planner(), None, []
    vars(rig.console.rules).update(ticks_per_second=25, cuts_corners=False)
    for step in rig.steps(Pipeline(planner, 1080, ARCADE)):
        old, new = planner._plan, planner._next_plan
        if new is not None and new is not begun and not step.state.rules.is_exact:
            tables = planner._far_search._tables
            frames = SETTLED_STEPS * TICK_FRAMES - new.clock % TICK_FRAMES
            ends.append([it.course(tables)[frames] for it in (old, replace(new))])
        begun = new
    assert len(ends) > 25
    for old, new in ends:
        assert (new.clock, new.heading) == (old.clock, old.heading)
        assert abs(new.x - old.x) + abs(new.y - old.y) <= 4
