"""The cause given for a death is what decided it."""

import re

import pytest

from mspacbot import open_recording
from mspacbot.agents.registry import create_agent
from mspacbot.bench.game import play_match
from mspacbot.bench.match import Entrant, Match, Protocol
from mspacbot.bench.rig import new_rig
from mspacbot.loop import Pipeline
from mspacbot.replay.timeline import Timeline


def first_death(protocol):
    """None of the planner's moves reaches the game."""
    rig = new_rig(protocol, seed=1)
    rig.hold, judge = lambda stick: None, rig.judge()
    steps = rig.steps(Pipeline(create_agent("planner"), edition=rig.edition))
    return next(filter(None, map(judge.observe, steps)))


@pytest.mark.parametrize(("delay", "cause"), [(0, "sticky action"), (1, "lag")])
def test_a_saving_move_that_the_game_ignored_is_lag_only_if_there_is_a_delay(delay, cause):
    assert first_death(Protocol(delay=delay)).cause == cause


@pytest.mark.parametrize("edition", ["atari", "arcade"])
def test_a_careless_agent_is_blamed_and_each_clip_is_named_for_its_own_frame(edition, tmp_path):
    protocol = Protocol(edition=edition, drop=0.3, max_frames=1500)
    entrant = Entrant.of(create_agent("random"))
    result = play_match(Match(entrant=entrant, seed=2, protocol=protocol, deaths_dir=tmp_path))
    assert {death["cause"] for death in result.deaths} == {"trapped"}
    for clip in result.clips:
        [death] = (each for each in Timeline(open_recording(clip)).events if each.kind == "death")
        assert int(re.search(r"frame(\d+)", clip.name)[1]) == pytest.approx(death.frame, abs=2)
