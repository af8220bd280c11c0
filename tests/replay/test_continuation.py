"""`replay --play-from`, and the expectations that rest on an agent's play."""

import json
import shlex
from pathlib import Path

import pytest

from mspacbot import Joystick, MspacbotError, open_recording
from mspacbot.agents.registry import create_agent
from mspacbot.bench.game import play_match
from mspacbot.bench.match import Entrant, Match, Protocol
from mspacbot.core.frame import Frame
from mspacbot.core.state import Phase
from mspacbot.editions.atari.edition import ATARI
from mspacbot.loop import Onlooker, Pipeline
from mspacbot.recording.schema import Expectation, Origin
from mspacbot.recording.writer import Recorder
from mspacbot.replay.rerun import Rerun
from mspacbot.replay.timeline import Timeline
from tests.recording.games import game, rewrite, run_fixture, same_steps  # noqa: F401

ROOT = Path(__file__).parents[2]
HANDICAPS = {"delay": 3, "jitter": 1, "drop": 0.2, "act_every": 2}
FAULTY = """
from mspacbot import Agent, AgentParams, Decision, Joystick

class Faulty(Agent):
    class Params(AgentParams):
        patience: int = 10_000

    def decide(self, state):
        assert state.frame < self.params.patience, "out of patience"
        return Decision(Joystick.LEFT if state.frame // 50 % 2 else Joystick.RIGHT)
"""
STILL = """
from mspacbot import Decision, Joystick
from mspacbot.agents.classic import Classic

class Still(Classic):
    class Params(Classic.Params):
        moves: bool = True

    def decide(self, state):
        return super().decide(state) if self.params.moves else Decision(Joystick.NOOP)

class Renamed(Still):
    pass
"""


def bench(agent, folders, **protocol):
    return play_match(
        Match(entrant=Entrant.of(agent), seed=1000, protocol=Protocol(**protocol), **folders)
    )


def deaths(path):
    return [event.frame for event in Timeline(open_recording(path)).deaths]


@pytest.fixture(scope="module")
def death_clip(tmp_path_factory):
    folders = {"deaths_dir": tmp_path_factory.mktemp("deaths")}
    return bench(create_agent("random"), folders, max_frames=2500, delay=3, drop=0.1).clips[0]


def answer(run, *arguments):
    status, out, _ = run("replay", *arguments, "--json")
    assert status == 0
    return json.loads(out)


def test_the_recorded_agent_plays_a_headless_game_again(run):
    run(
        "play",
        "--headless",
        "--agent",
        "planner",
        "--ghosts",
        3,
        "--seconds",
        12,
        "--record",
        "a.mcap",
    )
    result = answer(run, "a.mcap", "--play-from", 400, "--out", "b.mcap")
    recorded = list(open_recording("a.mcap"))[400:]
    assert same_steps(open_recording("b.mcap"), recorded)
    assert (result["survived"], result["simulated"]) == (True, False)
    assert result["score"] == recorded[-1].state.score


@pytest.mark.parametrize("protocol", [{"ghosts": 2, "noops": 30}, {"edition": "arcade"}])
def test_a_clip_of_a_clip_of_a_handicapped_bench_game_is_played_again(run, tmp_path, protocol):
    folders = {"record_dir": tmp_path}
    path = bench(
        create_agent("classic"), folders, max_frames=700, **HANDICAPS, **protocol
    ).recording
    run("replay", path, "--cut", "330:500", "--out", "a.mcap")
    run("replay", "a.mcap", "--cut", "377:400", "--out", "b.mcap")
    result = answer(run, "b.mcap", "--play-from", 390, "--seconds", 2, "--out", "c.mcap")
    again = list(open_recording("c.mcap"))
    assert (result["simulated"], again[0].state.frame, len(again) > 80) == (False, 390, True)
    assert same_steps(again, open_recording(path).steps(range(390, 390 + len(again))))


def test_the_planner_survives_a_death_that_the_recorded_agent_meets_again(run, death_clip):
    (death,) = deaths(death_clip)
    again = answer(run, death_clip, "--play-from", death - 120)
    assert (again["survived"], again["simulated"]) == (False, False)
    assert again["play_from"]["caught_at"] == again["play_from"]["recorded_death"] == death
    saved = answer(run, death_clip, "--play-from", death - 120, "--agent", "planner")
    assert (saved["survived"], saved["simulated"]) == (True, False)
    assert saved["play_from"]["last_frame"] > death + 200


def test_many_clips_are_played_from_a_time_before_each_death(run, death_clip):
    rewrite(Path("alive.mcap"), range(9))
    clips = death_clip, "alive.mcap"
    status, out, _ = run("replay", *clips, "--play-from", "1.5s", "--agent", "classic")
    assert (status, "Not played: She is never caught" in out) == (2, True)
    assert "is 1.5 s before the last death.\n" in out
    assert out.endswith("She survives 1 of 2 (1 not played).\n")
    result = answer(run, death_clip, death_clip, "--play-from", "-500ms")
    played = result["files"][1]["play_from"]
    times = {step.state.frame: step.state.time for step in open_recording(death_clip)}
    assert 0.45 < times[played["recorded_death"]] - times[played["first_frame"]] < 0.51
    assert result["survives"] == 0


@pytest.mark.parametrize("stride", [2, 3])
def test_a_simulated_future_keeps_to_the_times_of_a_slow_video(run, stride):
    pipeline, shown = Pipeline(Onlooker()), game().steps[400:460:stride]
    with Recorder("a.mcap", pipeline.agent, 0, "", pipeline.save, is_footage=True) as recorder:
        for step in shown:
            recorder.add(pipeline.step(Frame(step.frame, step.state.time, ATARI), Joystick.NOOP))
    answer(run, "a.mcap", "--play-from", 9, "--agent", "classic", "--seconds", 2, "--out", "b.mcap")
    future = [step.state for step in open_recording("b.mcap")]
    assert [state.frame for state in future] == list(range(9, 10 + 120 // stride))
    assert [state.time * 60 for state in future] == pytest.approx(
        [400 + stride * state.frame for state in future]
    )
    assert {state.elapsed_frames for state in future[1:]} == {stride}


def test_a_clip_that_expects_survival_fails_until_the_agent_is_better(run, death_clip):
    start = deaths(death_clip)[0] - 120
    run("replay", death_clip, "--cut", f"{start}:", "--out", "a.mcap", "--expect", "survives")
    status, out, _ = run("replay", "a.mcap", "--check")
    assert (status, f"Fails: survives from frame {start}; she is caught" in out) == (1, True)
    assert run("replay", "a.mcap", "--check", "--agent", "planner").status == 0


def test_naming_the_agent_or_its_subclass_keeps_the_recorded_parameters(run, tmp_path):
    Path("mine.py").write_text(STILL)
    Path("defaults.toml").write_text(run("agents", "mine.py:Still").out)
    still = create_agent("mine.py:Still", {"moves": False})
    clip = bench(still, {"deaths_dir": tmp_path}, max_frames=1000).clips[0]
    start, named = deaths(clip)[0] - 120, ("--agent", "mine.py:Still")
    for agent in ("mine.py:Still", "mine.py:Renamed"):
        again = answer(run, clip, "--play-from", start, "--agent", agent)["play_from"]
        assert (again["caught_at"], again["params_from"]) == (start + 120, "recorded")
    assert answer(run, clip, *named)["comparison"]["frames_differing"] == 0
    run("replay", clip, *named, "--cut", f"{start}:", "--out", "a.mcap", "--expect", "survives")
    status, out, _ = run("replay", "a.mcap", "--check", *named)
    assert (status, "Still (recorded parameters)" in out) == (1, True)
    status, out, _ = run("replay", "a.mcap", "--check", *named, "--params", "defaults.toml")
    assert (status, "Still (defaults.toml)" in out) == (0, True)


def test_a_check_keeps_recorded_values_that_were_the_defaults_then(run, tmp_path):
    header = open_recording(game().path).header
    steps = game().steps[300:600]
    other = Rerun(open_recording(game().path), create_agent("classic", {"depth": 2}))
    step = next(
        again
        for (_, again, _), was in zip(other.pairs(range(300, 600)), steps, strict=True)
        if not {*again.decision.move.directions} & {*was.decision.move.directions}
    )
    frame, way = step.state.frame, step.decision.move.directions[0].label
    wish = Expectation(kind="move", start=frame, stop=frame + 1, value=way)
    params = header.params | {"depth": 2}
    path = rewrite(tmp_path / "a.mcap", range(frame + 1), params=params, expectations=(wish,))
    assert run("replay", path, "--check").status == 0


def test_a_clip_cut_without_its_agent_is_still_that_agents(run):
    rewrite(Path("a.mcap"), range(400, 450), agent="mine")
    run("replay", "a.mcap", "--cut", "410:440", "--out", "b.mcap")
    assert same_steps(open_recording("b.mcap"), game().steps[410:440])
    assert answer(run, "b.mcap")["played_by"] == ["mine"]
    assert run("replay", "b.mcap", "--play-from", 420).status == 2


@pytest.mark.parametrize(("seconds", "when"), [(1, "before"), (3, "less than 5 s after")])
def test_stopping_early_is_no_survival(run, death_clip, seconds, when):
    options = "--play-from", deaths(death_clip)[0] - 120, "--agent", "classic", "--seconds", seconds
    assert f"{when} the recorded death" in run("replay", death_clip, *options).out
    assert answer(run, death_clip, *options)["survived"] is None


def test_an_unchanged_agent_is_not_saved_by_a_simulation(run):
    """The game cannot be run again. In the model, where its keys arrive, `classic` would live."""
    death = deaths(game().path)[0]
    again = answer(run, game().path, "--play-from", death - 60)
    assert (again["survived"], again["simulated"]) == (False, False)
    assert again["play_from"]["caught_at"] == death
    cut = "--cut", f"{death - 60}:{death + 9}", "--out", "a.mcap", "--expect", "survives"
    assert "Holds in a simulation" in run("replay", game().path, *cut, "--agent", "planner").out


def test_many_clips_are_checked_and_none_stops_the_rest(run):
    way = game().steps[430].decision.move.directions[0]
    for name, each in (("good.mcap", way), ("bad.mcap", way.opposite)):
        wish = f"move={each.label}@430"
        run("replay", game().path, "--cut", "420:440", "--out", name, "--expect", wish)
    assert run("replay", "good.mcap", "good.mcap", "--check").status == 0
    status, out, _ = run("replay", "bad.mcap", "good.mcap", "--check")
    assert (status, out.endswith("1 of 2 files pass.\n")) == (1, True)
    status, out, _ = run("replay", "absent.mcap", "bad.mcap", "--check", "--json")
    absent, bad = json.loads(out)["files"]
    assert (status, "error" in absent) == (2, True)
    assert bad["check"][0]["failure"].startswith("frame 430 gives")


@pytest.mark.parametrize("path", ["replays/format-1.mcap", "tests/stored/0.2.0/arcade.mcap"])
def test_an_old_recording_is_simulated_and_says_so(run, path):
    start = next(s.state.frame for s in open_recording(ROOT / path) if s.state.phase is Phase.PLAY)
    options = "--play-from", start + 20, "--agent", "planner", "--seconds", 3, "--out", "a.mcap"
    status, out, err = run("replay", ROOT / path, *options)
    assert (status, "survives" in out, "(simulated)" in out, "simulated" in err) == (0, *[True] * 3)
    first, *_, last = open_recording("a.mcap")
    assert (last.state.frame, last.state.score > first.state.score) == (start + 200, True)


@pytest.mark.parametrize(
    ("protocol", "frames", "why"),
    [
        ({"delay": 9}, range(450), "no longer lead"),
        ({"drop": 1.0}, range(450), "cannot set up"),
        ({"weather": "wet"}, range(450), "cannot set up"),
        ({}, range(390, 450), "are lost"),
    ],
)
def test_a_game_that_does_not_come_out_the_same_is_not_called_exact(run, protocol, frames, why):
    rewrite(Path("a.mcap"), frames, origin=Origin(protocol=protocol))
    status, out, err = run("replay", "a.mcap", "--play-from", 440, "--seconds", 0.1, "--json")
    assert (status, json.loads(out)["simulated"], why in err) == (0, True, True)


def test_there_is_no_playing_on_from_a_death(run):
    status, _, err = run("replay", game().path, "--play-from", deaths(game().path)[0] + 20)
    assert (status, "(dying)" in err) == (2, True)


@pytest.mark.parametrize(
    ("protocol", "frame"), [({}, 0), ({}, 420), ({"edition": "arcade", "from_pixels": False}, 420)]
)
def test_an_agent_that_raises_in_a_bench_game_leaves_all_that_repeats_it(run, protocol, frame):
    Path("my agent.py").write_text(FAULTY)
    with pytest.raises(MspacbotError) as failure:
        bench(create_agent("my agent.py:Faulty", {"patience": frame}), {}, **protocol)
    headline, params, advice, *_, last = str(failure.value).splitlines()
    assert headline == f"Faulty failed on seed 1000, at frame {frame}."
    assert (params, last) == (f"Parameters: patience = {frame}", "AssertionError: out of patience")
    _, _, path, *options = shlex.split(advice.partition(": ")[2])
    *_, step = open_recording(path)
    assert (step.state.frame, step.frame.any()) == (frame, True)
    with pytest.raises(AssertionError, match="out of patience"):
        run("replay", path, *options)
