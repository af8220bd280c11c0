"""The forward model as users see it, against the games themselves."""

from dataclasses import replace
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

from mspacbot import Direction, Forecast, InputError, Joystick, open_recording
from mspacbot.agents.registry import create_agent
from mspacbot.bench.match import Protocol
from mspacbot.bench.rig import new_rig
from mspacbot.core.frame import Frame
from mspacbot.core.state import Phase
from mspacbot.editions.registry import EDITIONS
from mspacbot.loop import Pipeline
from mspacbot.replay.continuation import simulate
from mspacbot.vision.readers import vision_of
from tests.manual import examples

ROOT = Path(__file__).parents[2]
SEARCH, SCRIPT = examples("own-agent.md#looking-ahead")
each_edition = pytest.mark.parametrize("edition", EDITIONS)


@cache
def states(edition):
    """She holds left from the start, stops at a wall and is caught."""
    rig = new_rig(Protocol(edition=edition, from_pixels=False, max_frames=2000, sticky=0), 1000)
    hold, rig.hold = rig.hold, lambda stick: hold(Joystick.LEFT)
    seen = []
    for step in rig.steps(Pipeline(create_agent("random"), edition=rig.edition)):
        if step.state.phase is Phase.DYING:
            break
        seen += [step.state] * (step.state.phase is Phase.PLAY)
    return seen


@each_edition
def test_it_foresees_her_place_her_pills_and_the_ghosts(edition):
    now, then = states(edition)[20], states(edition)[60]
    start = Forecast(now)
    later = start.after(Direction.LEFT, 40 - start.frames)
    foreseen = later.state
    assert (foreseen.frame, foreseen.player) == (then.frame, then.player)
    assert later.points == foreseen.score - now.score == then.score - now.score > 0
    assert np.array_equal(foreseen.pills, then.pills)
    assert np.array_equal(foreseen.power_pills, then.power_pills)
    missed = {ghost[:4] for ghost in foreseen.ghosts} ^ {ghost[:4] for ghost in then.ghosts}
    assert {name for name, *_ in missed} <= (
        {"red"} if edition == "arcade" else set()
    )  # By chance.
    assert Forecast(foreseen).player == later.player != start.player == Forecast(now).player


@each_edition
def test_it_foresees_a_death_that_the_planner_avoids(edition):
    doomed = Forecast(states(edition)[-20]).after(Joystick.LEFT, 100)
    assert (doomed.is_caught, doomed.ways, doomed.state.phase) == (True, (), Phase.DYING)
    assert 10 < doomed.frames <= 20  # It takes a few pictures to show that she is caught.
    for state, is_caught in ((states(edition)[-150], False), (doomed.state, True)):
        *_, last = simulate(state, Pipeline(create_agent("planner")), 240)
        assert (last.state.phase is Phase.DYING) == is_caught


@each_edition
def test_a_painted_state_reads_back(edition):
    state, vision = states(edition)[150], vision_of(EDITIONS[edition])
    read = vision.tracker().update(Frame(vision.paint(state), 0, EDITIONS[edition]), Joystick.NOOP)
    assert (read.maze, read.score, read.player[:2]) == (state.maze, state.score, state.player[:2])
    assert (read.pills != state.pills).sum() <= len(state.ghosts)


def test_a_simulation_shows_each_new_picture_and_only_the_ghosts_that_play():
    rig = new_rig(Protocol(ghosts=2, max_frames=500), 1000)
    *_, last = rig.steps(pipeline := Pipeline(create_agent("classic")))
    first, *_, end = simulate(last.state, pipeline, 20)
    assert len(end.state.ghosts) == 2
    assert np.array_equal(end.state.image, rig.edition.to_rgb(end.frame))
    assert not np.array_equal(end.frame, first.frame)


@each_edition
def test_the_search_agent_of_the_docs_eats_and_stays_alive(edition, tmp_path):
    assert len(SEARCH.splitlines()) <= 30
    (tmp_path / "search.py").write_text(SEARCH)
    rig = new_rig(Protocol(edition=edition, max_frames=750), 1000)
    steps = list(rig.steps(Pipeline(create_agent(f"{tmp_path}/search.py:Search"))))
    assert rig.console.score >= 300
    assert all(step.state.phase is not Phase.DYING for step in steps)
    assert any(a.decision.path != b.decision.path for a, b in pairwise(steps))


def test_a_recording_is_reread_to_look_ahead_in_it(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    exec(SCRIPT, {})
    assert len(capsys.readouterr().out.splitlines()) == 10
    with pytest.raises(InputError, match="reread"):
        Forecast(next(iter(open_recording("replays/caught.mcap"))).state)


def test_a_frame_of_a_plan_moves_the_clock_by_one_even_from_within_a_pause():
    """Else the planner's search and the course that it shows part ways."""
    state = states("arcade")[20]
    worlds = state.inferred.worlds.copy()
    worlds["pause_frames"] = 30
    paused = replace(state, inferred=state.inferred._replace(worlds=worlds))
    assert (
        Forecast(paused).after(Direction.LEFT).player
        == Forecast(state).after(Direction.LEFT).player
    )
    clocks = [
        Forecast(it).after(Direction.LEFT).state.inferred.worlds["clock"] for it in (paused, state)
    ]
    assert clocks[0] == clocks[1]
