"""The last chance before a person's death, checked on the cartridge itself."""

from dataclasses import replace
from itertools import islice

import pytest

from mspacbot import open_recording
from mspacbot.agents.registry import create_agent
from mspacbot.bench.match import Protocol
from mspacbot.bench.rig import new_rig
from mspacbot.loop import Pipeline, run
from mspacbot.recording.schema import Origin
from mspacbot.recording.writer import Recorder
from mspacbot.replay.continuation import Continuation
from mspacbot.replay.rerun import Rerun
from mspacbot.replay.rescue import find_rescues
from mspacbot.replay.timeline import Timeline


def watched(path, seed=1000, frames=1800, **protocol):
    """A game of random moves, marked as a person's."""
    protocol = Protocol(sticky=0, **protocol)
    rig, pipeline = new_rig(protocol, seed), Pipeline(create_agent("random"), seed)
    origin = Origin.of(protocol.model_dump(mode="json"))
    with Recorder(path, pipeline.agent, seed, "test", pipeline.save, origin=origin) as recorder:
        for step in islice(run(rig.frames(), pipeline, rig), frames):
            recorder.add(replace(step, by_person=True))
    return open_recording(path)


def survives_from(recording, frame):
    continuation = Continuation(Rerun(recording, create_agent("planner")), frame)
    for _ in continuation.steps():
        pass
    assert not continuation.is_simulated
    return continuation.survived


@pytest.mark.parametrize("edition", ["atari", "arcade"])
def test_the_planner_saves_her_at_the_last_chance_and_not_later(tmp_path, edition):
    recording = watched(tmp_path / "game.mcap", edition=edition)
    rescue = next(find_rescues(Timeline(recording)))
    assert rescue.frame < rescue.death
    assert rescue.text.startswith("Last chance")
    assert survives_from(recording, rescue.frame)
    assert not survives_from(recording, min(rescue.frame + 6, rescue.death))


def test_the_bots_own_deaths_are_not_marked():
    timeline = Timeline(open_recording("replays/caught.mcap"))
    assert any(event.kind == "death" for event in timeline.events)
    assert not list(find_rescues(timeline))
