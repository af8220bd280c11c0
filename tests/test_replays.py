"""Every recording in replays/ is a test. None of these asks for the same decisions as before."""

import math
from pathlib import Path

import pytest

from mspacbot import open_recording
from mspacbot.agents.registry import agent_names, create_agent
from mspacbot.core.state import Phase
from mspacbot.loop import Onlooker
from mspacbot.replay.expectations import check
from mspacbot.replay.rerun import Rerun
from mspacbot.replay.timeline import Timeline

REPLAYS = Path(__file__).parent.parent / "replays"
each_replay = pytest.mark.parametrize("path", sorted(REPLAYS.glob("*.mcap")), ids=lambda p: p.stem)
SETTLING_FRAMES = 10
"""A reader that could not use the clip's snapshot needs a few frames to see every sprite."""


@each_replay
def test_it_opens_whole(path):
    recording = open_recording(path)
    assert recording.missing == []
    assert [step.state.frame for step in recording] == list(recording.frames)


@each_replay
def test_its_expectations_hold(path):
    """The agent has today's defaults, except for the parameters that were changed."""
    header = (recording := open_recording(path)).header
    chosen = {name: header.params[name] for name in header.changed_params}
    agent = create_agent(header.agent, chosen) if header.agent in agent_names() else None
    assert [str(outcome) for outcome in check(recording, agent)[0] if outcome.failure] == []


# Only the shipped clips: one that a user added may be there because it is misread.
@pytest.mark.parametrize("name", ["format-1", "caught", "ghost-ahead", "power-pill", "level-clear"])
def test_todays_reader_agrees_on_score_lives_and_places(name):
    recording = open_recording(REPLAYS / f"{name}.mcap")
    compared = 0
    for old, new, _ in Rerun(recording, Onlooker()).pairs(recording.frames[SETTLING_FRAMES:]):
        old, new = old.state, new.state
        if old.phase is not Phase.PLAY or new.phase is not Phase.PLAY:
            continue
        compared += 1
        assert (new.frame, new.score, new.lives) == (old.frame, old.score, old.lives)
        assert distance(new.player, old.player) <= 3, old.frame
        for ghost in old.ghosts:
            if not ghost.unseen_frames:
                assert min(distance(ghost, other) for other in new.ghosts) <= 4, old.frame
    assert compared >= 60


def distance(one, other):
    return math.hypot(math.remainder(one.x - other.x, 160), one.y - other.y)


def test_the_first_format_still_opens():
    recording = open_recording(REPLAYS / "format-1.mcap")
    first, *_, last = recording
    assert (recording.header.format, recording.header.agent, len(recording)) == (1, "classic", 420)
    assert (first.frame.shape, first.state.frame) == ((210, 160), 0)
    assert (last.state.phase, last.state.maze.number, last.state.lives) == (Phase.PLAY, 1, 2)
    assert last.decision.path


@pytest.mark.parametrize(
    ("name", "kinds"),
    [("caught", {"death"}), ("power-pill", {"power_pill", "ghost"}), ("level-clear", {"level"})],
)
def test_the_timeline_marks_what_a_clip_shows(name, kinds):
    events = Timeline(open_recording(REPLAYS / f"{name}.mcap")).events
    assert kinds <= {event.kind for event in events}
