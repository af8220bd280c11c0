"""The last chance before a person's death, checked on the cartridge itself."""

import re
import shlex
from dataclasses import replace
from itertools import islice

import pytest

from benchmarks.coach import survives
from mspacbot import Agent, Decision, Joystick, open_recording
from mspacbot.agents.registry import create_agent
from mspacbot.bench.match import Protocol
from mspacbot.bench.rig import new_rig
from mspacbot.core.state import Phase
from mspacbot.loop import Pipeline, run
from mspacbot.recording.schema import Origin
from mspacbot.recording.writer import Recorder
from mspacbot.replay.debrief import debrief
from mspacbot.replay.rescue import find_rescues
from mspacbot.replay.timeline import Timeline


class HoldsLeft(Agent):
    def decide(self, state):
        return Decision(Joystick.LEFT)


def watched(path, agent=None, seed=1000, frames=1800, **protocol):
    """A game of `agent` or of random moves, marked as a person's, up to its first death."""
    protocol = Protocol(sticky=0, **protocol)
    rig, pipeline = new_rig(protocol, seed), Pipeline(agent or create_agent("random"), seed)
    origin = Origin.of(protocol.model_dump(mode="json"))
    with Recorder(path, pipeline.agent, seed, "test", pipeline.save, origin=origin) as recorder:
        for step in islice(run(rig.frames(), pipeline, rig), frames):
            recorder.add(replace(step, by_person=True))
            if step.state.phase is Phase.DYING:
                break
    return open_recording(path)


@pytest.mark.parametrize("edition", ["atari", "arcade"])
def test_a_late_hand_saves_her_from_the_last_chance_but_not_at_the_last_moment(tmp_path, edition):
    recording = watched(tmp_path / "game.mcap", edition=edition)
    rescue = next(find_rescues(Timeline(recording)))
    assert rescue.death - rescue.frame >= 18
    assert survives(recording, rescue, 0.25, 0.08)
    assert not survives(recording, rescue._replace(frame=rescue.death - 4), 0.25, 0)


def test_the_way_out_does_not_begin_with_the_wall_that_she_stands_at(tmp_path):
    [rescue] = find_rescues(Timeline(watched(tmp_path / "game.mcap", HoldsLeft())))
    assert re.match(r"Last chance, .+ before: (right|down)", rescue.text)


def test_a_debrief_tells_each_death_the_points_left_and_the_command(tmp_path):
    recording = watched(tmp_path / "my game.mcap")
    death, points, command = debrief(recording)
    assert re.fullmatch(r"Death 1, at 0:\d\d: Caught by \w+ .+\. Last chance, .+ before: .+", death)
    pills = 150 * 10 + 4 * 50 - Timeline(recording).games[0].score
    assert points.startswith("Points left behind: 6,000 in blue ghosts")  # Of two power pills.
    assert points.endswith(f"; 100 in fruit; {pills:,} in the last maze's pills.")
    assert shlex.split(command)[-3:] == ["mspacbot", "replay", str(recording.path)]


def test_the_bots_own_deaths_are_not_marked():
    timeline = Timeline(open_recording("replays/caught.mcap"))
    assert any(event.kind == "death" for event in timeline.events)
    assert not list(find_rescues(timeline))
