import math
from dataclasses import replace

import pytest

from mspacbot import open_recording
from mspacbot.agents.registry import create_agent
from mspacbot.core.state import Fruit, Ghost, GhostName, GhostState, Phase
from mspacbot.recording.writer import write_clip
from mspacbot.replay.timeline import Timeline
from tests.recording.games import game


def events_of(tmp_path, changes):
    """The events in a hundred copies of one moment, with `changes` made by frame."""
    step = game().steps[400]
    still = replace(step.state, score=0, doubts=())
    steps = [
        replace(step, state=replace(still, frame=frame, **changes(frame, still)))
        for frame in range(100)
    ]
    write_clip(tmp_path / "a.mcap", steps, create_agent("classic"), 0, "", None)
    events = Timeline(open_recording(tmp_path / "a.mcap")).summary()["events"]
    return [(each["kind"], each["frame"], each["last_frame"], each["text"]) for each in events]


def test_a_strawberry_is_told_from_a_ghost_worth_the_same(tmp_path):
    def changes(frame, state):
        fruit = Fruit("strawberry", state.player.x + 4, state.player.y) if frame < 10 else None
        return {"fruit": fruit, "score": 200 * (frame >= 10) + 210 * (frame >= 20)}

    assert events_of(tmp_path, changes) == [
        ("fruit", 10, 10, "Strawberry, 200"),
        ("ghost", 20, 20, "Ghost, 200"),
    ]


def test_a_death_that_flickers_is_one_death(tmp_path):
    def changes(frame, _):
        return {"phase": Phase.READY if frame == 50 else Phase.DYING if frame % 9 else Phase.PLAY}

    assert [event[:2] for event in events_of(tmp_path, changes)] == [("death", 0), ("death", 50)]


def test_a_near_miss_is_no_death(tmp_path):
    def changes(frame, state):
        player = state.player._replace(x=state.player.x + frame)
        return {"phase": Phase.DYING if frame == 20 else Phase.PLAY, "player": player}

    assert events_of(tmp_path, changes) == []


def test_a_life_that_is_lost_unseen_is_a_death(tmp_path):
    def changes(frame, _):
        return {"phase": Phase.READY if frame > 20 else Phase.PLAY, "lives": 2 - (frame > 22)}

    assert events_of(tmp_path, changes) == [("death", 20, 20, "Caught")]


@pytest.mark.parametrize(("gap", "events"), [(10, [("death", 49, 49, "Caught by red")]), (40, [])])
def test_a_game_that_ends_at_once_beside_a_ghost_ends_in_a_death(tmp_path, gap, events):
    def changes(frame, state):
        ghost = Ghost(GhostName.RED, state.player.x + gap, state.player.y, GhostState.NORMAL)
        return {"phase": Phase.GAME_OVER if frame >= 50 else Phase.PLAY, "ghosts": (ghost,)}

    assert events_of(tmp_path, changes) == events


def test_dropped_frames_and_doubts_close_together_are_one_mark(tmp_path):
    def changes(frame, _):
        doubts = ("blurred",) if 40 <= frame <= 45 else ()
        elapsed = [{5: 3, 9: 2, 90: 2}.get(each, 1) for each in range(frame + 1)]
        return {"elapsed_frames": elapsed[-1], "time": sum(elapsed) / 60, "doubts": doubts}

    assert events_of(tmp_path, changes) == [
        ("dropped", 5, 9, "3 frames dropped"),
        ("doubt", 40, 45, "blurred"),
        ("dropped", 90, 90, "1 frame dropped"),
    ]


@pytest.mark.parametrize("ticks_a_second", [20, 30, 50])
def test_a_slow_program_drops_frames_only_where_its_own_pace_is_broken(tmp_path, ticks_a_second):
    """Each tick is captured on the screen's next frame. Nothing of its rules is measured yet."""
    frames = [math.ceil(tick * 60 / ticks_a_second) for tick in range(200)]
    del frames[100:103]

    def changes(index, _):
        time, elapsed = frames[index + 1] / 60, frames[index + 1] - frames[index]
        return {"edition": "arcade", "maze": None, "time": time, "elapsed_frames": elapsed}

    [(kind, frame, _, _)] = events_of(tmp_path, changes)
    assert (kind, frame) == ("dropped", 99)


def test_a_ready_screen_that_flickers_to_dying_is_no_death(tmp_path):
    def changes(frame, state):
        phase = {20: Phase.PLAY, 21: Phase.DYING}.get(frame, Phase.READY)
        return {"phase": phase, "player": state.player if frame > 20 else None}

    assert events_of(tmp_path, changes) == []
