"""Advice for a late and uneven hand, followed on the cartridge and in the simulated arcade."""

import json
from itertools import groupby, islice, pairwise
from statistics import median

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mspacbot import Bot, Direction, InputError, Joystick
from mspacbot.agents.coach.hand import Cue, Follower, Hand
from mspacbot.agents.registry import create_agent
from mspacbot.bench.match import Protocol
from mspacbot.bench.rig import new_rig
from mspacbot.core.state import Phase
from mspacbot.devices.console import Console
from mspacbot.loop import Pipeline


def followed(edition, frames, late=0.25, deviation=0.08):
    """The coach, and the steps of a game in which someone does as it says."""
    rig = new_rig(Protocol(edition=edition, sticky=0, from_pixels=edition == "atari"), 1000)
    coach, follower, steps = create_agent("coach"), Follower(late, deviation), []
    for step in islice(rig.steps(Pipeline(coach, 0, rig.edition)), frames):
        rig.hold(follower.follow(step.decision.move, step.state.time))
        steps.append(step)
    return coach, steps


@pytest.mark.parametrize("edition", ["atari", "arcade"])
def test_a_late_follower_lives_on_advice_that_lasts_and_is_foretold(edition):
    _, steps = followed(edition, 1300)
    assert Phase.DYING not in {step.state.phase for step in steps}
    assert steps[-1].state.score > 600
    decisions = [step.decision for step in steps if step.state.phase is Phase.PLAY]
    pieces = [list(run) for _, run in groupby(decisions, lambda each: each.move)]
    assert median(map(len, pieces)) >= 30
    foretold = [one[-1].then in later[0].move.directions for one, later in pairwise(pieces)]
    assert sum(foretold) > 0.8 * len(foretold)


@pytest.mark.parametrize("late", [0, 0.5])
def test_the_persons_own_delay_is_measured_and_saved(late):
    coach, steps = followed("arcade", 600, late, 0)
    (restored := create_agent("coach")).restore(coach.save())
    assert restored.save() == coach.save()
    assert median(coach.save()["hand"]["delays"]) == pytest.approx(60 * late, abs=1)
    assert f"Allow {late:.1f}" in steps[-1].decision.behaviours[-1]


def test_the_coach_goes_on_exactly_from_a_snapshot_at_any_frame():
    states = [step.state for step in followed("arcade", 330)[1][130:]]
    coach, restored = create_agent("coach"), create_agent("coach")
    for state in states:
        if state.frame % 25 == 0 or state is states[0]:
            restored.restore(json.loads(json.dumps(coach.save())))
        one, other = coach.decide(state), restored.decide(state)
        assert (one.move, one.then, one.path, one.why) == (
            other.move,
            other.then,
            other.path,
            other.why,
        )


def test_the_key_that_a_person_has_not_pressed_stays_on_show():
    """She is left at a wall, where the keys that would follow the first are of no use."""
    standing = followed("atari", 650, late=99)[1][400:]
    state = standing[-1].state
    exits = state.maze.neighbours[state.maze.nearest_node(*state.player[:2])]
    leads_on = [exits[step.decision.move.directions[0]] >= 0 for step in standing]
    assert sum(leads_on) > 0.7 * len(standing)


def test_a_key_of_their_own_is_no_reaction_and_ends_the_wait_for_ours():
    hand = Hand([15], [Cue(Direction.UP)])
    assert hand.coming(Joystick.LEFT) == [Joystick.LEFT.value] * 15
    assert hand.watch(Joystick.NOOP, None, 10, longest=60) is None
    assert hand.coming(Joystick.NOOP).count(Joystick.UP.value) == 10
    assert hand.watch(Joystick.DOWN, None, 1, longest=60) is Direction.DOWN
    assert (hand.delays, hand.cues) == ([15], [])


@given(st.lists(st.tuples(st.sampled_from(Joystick), st.none() | st.sampled_from(Direction))))
def test_whatever_is_pressed_the_hand_stays_small_and_foresees_its_delay(moments):
    hand = Hand.expected(18, Joystick.NOOP)
    for held, cue in moments:
        hand.watch(held, None, 7, longest=60)
        hand.cues += [] if cue is None else [Cue(cue)]
        assert len(hand.coming(held)) == hand.delay <= 60
        assert len(hand.cues) <= 20


def test_a_bot_takes_its_moves_to_run_as_late_as_it_was_told():
    console, bot, follower = Console(0), Bot(reaction_seconds=0.25), Follower(0.25)
    for frame in range(700):
        held = follower.held
        move = bot.act(console.screen(), frame / 60)
        assert bot.state.held is held
        console.advance(follower.follow(move, frame / 60))
    assert console.score > 200


def test_a_reaction_that_cannot_be_allowed_for_is_refused():
    with pytest.raises(InputError, match="Only the planner"):
        Bot("classic", reaction_seconds=0.3)
    with pytest.raises(InputError, match="from 0 to 1"):
        Bot(reaction_seconds=250)
