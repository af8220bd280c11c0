import runpy
from dataclasses import replace
from pathlib import Path

import gymnasium
import minari
import numpy as np
import pytest
from gymnasium.wrappers import AtariPreprocessing

from benchmarks.recorded_game import record
from mspacbot import Bot, Joystick, open_recording
from mspacbot.agents.registry import create_agent
from mspacbot.bench.game import play_match
from mspacbot.bench.match import Entrant, Match, Protocol
from mspacbot.bench.rig import new_rig
from mspacbot.dataset.episodes import transitions
from mspacbot.devices.console import Console
from mspacbot.loop import Onlooker, Pipeline
from mspacbot.recording.schema import Origin
from mspacbot.recording.writer import Recorder
from tests.manual import examples
from tests.recording.games import FRAMES, changing, game, rewrite, run_fixture  # noqa: F401


@pytest.fixture(autouse=True)
def _own_datasets(tmp_path, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "datasets"))


def test_minari_loads_the_pictures_moves_and_points_of_the_game(run):
    steps = game().steps
    done = run("export", game().path, game().path, "--minari", "tests/game-v0", "--frame-skip", 5)
    assert (done.status, "2 episodes, 600 steps" in done.out) == (0, True)
    dataset = minari.load_dataset("tests/game-v0")
    episode, shown = dataset[1], [*steps[::5], steps[-1]]
    earlier = [steps[max(step.state.frame - 1, 0)].state.image for step in shown]
    pooled = np.maximum([step.state.image for step in shown], earlier)
    assert np.array_equal(episode.observations, pooled)
    assert episode.infos["by_person"].tolist() == [False] * 301
    assert np.array_equal(episode.rewards, np.diff([step.state.score for step in shown]))
    for start, action in zip(range(1, FRAMES, 5), episode.actions, strict=True):
        held = [step.state.held.value for step in steps[start : start + 5]]
        assert held.count(action) == max(map(held.count, held))
    assert (episode.truncations ^ episode.terminations).nonzero()[0].tolist() == [299]
    assert [each["total_steps"] for each in dataset.storage.get_episode_metadata([0])] == [300]
    assert list(minari.list_local_datasets()) == ["tests/game-v0"]


def held_right(path, frames, by_person=lambda frame: False, **conditions):
    """Records a game with nothing in it left to chance but the seed."""
    protocol = Protocol(sticky=0, any_clock=False, max_frames=frames + 1, **conditions)
    rig, pipeline = new_rig(protocol, 1001), Pipeline(Onlooker())
    origin = Origin.of(protocol.model_dump())
    with Recorder(path, pipeline.agent, 1001, "", pipeline.save, origin=origin) as recorder:
        rig.hold(Joystick.RIGHT)
        for frame in rig.frames():
            step = pipeline.step(frame, rig.held)
            recorder.add(replace(step, by_person=by_person(step.state.frame)))
    return path


def replayed(env, actions, seed):
    return [env.reset(seed=seed)[0], *(env.step(action)[0] for action in actions)]


@pytest.mark.parametrize(
    ("frames", "conditions", "options"),
    [
        (360, {"ghosts": 3}, "--frame-skip 3"),
        (40, {}, "--frame-skip 1 --size 80x60"),
        (200, {"edition": "arcade", "from_level": 3}, "--grey --size 84x64"),
        (20, {"edition": "arcade", "generated": True}, "--frame-skip 10"),
    ],
)
def test_the_recovered_environment_gives_the_datasets_observations(
    run, frames, conditions, options
):
    run("export", held_right("a.mcap", frames, **conditions), "--minari", "a-v0", *options.split())
    dataset = minari.load_dataset("a-v0")
    env, episode, [metadata] = (
        dataset.recover_environment(),
        dataset[0],
        dataset.storage.get_episode_metadata([0]),
    )
    assert env.observation_space == dataset.observation_space
    seen = replayed(env, episode.actions, int(metadata["game_seed"]))
    assert np.array_equal(seen, episode.observations)


def test_atari_frames_are_pooled_as_gymnasiums_preprocessing_pools_them(run):
    run("export", held_right("a.mcap", 400), "--minari", "a-v0", "--grey", "--size", 84)
    episode = minari.load_dataset("a-v0")[0]
    env = gymnasium.make("ALE/MsPacman-v5", frameskip=1, repeat_action_probability=0)
    seen = replayed(AtariPreprocessing(env, noop_max=0), episode.actions, 0)
    assert np.array_equal(seen, episode.observations)


def test_a_persons_steps_are_flagged(run):
    path = held_right("a.mcap", 60, lambda frame: frame >= 20, edition="arcade")
    run("export", path, "--minari", "a-v0", "--frame-skip", 1)
    flags = [episode.infos["by_person"].tolist() for episode in minari.load_dataset("a-v0")]
    assert flags == [[False] * 20, [True] * 41]


@pytest.mark.parametrize("edition", ["atari", "arcade"])
def test_a_whole_game_is_one_terminated_episode_with_all_its_points(edition, tmp_path):
    entrant, protocol = Entrant.of(create_agent("random")), Protocol(edition=edition, drop=0.5)
    result = play_match(Match(entrant=entrant, seed=0, protocol=protocol, record_dir=tmp_path))
    steps = list(transitions(open_recording(result.recording), 4))
    assert sum(step.reward for step in steps) == result.score
    assert not any(step.terminated or step.truncated for step in steps[:-1])
    assert (steps[-1].terminated, steps[-1].truncated) == (True, False)


def test_a_misread_score_is_no_reward(tmp_path):
    true = game().steps[500].state.score

    def misread(messages):
        return changing(501, score=true)(changing(500, score=true + 600)(messages))

    steps = transitions(open_recording(rewrite(tmp_path / "a.mcap", edit=misread)), 1)
    rewards = [step.reward for step in steps]
    assert (min(rewards), sum(rewards)) == (0, game().steps[-1].state.score)
    assert rewards[499] < 600


def test_a_restart_begins_another_episode(tmp_path, monkeypatch):
    advance = Console.advance

    def restarting(console, stick):
        console.restart() if console.frames == 400 else advance(console, stick)

    monkeypatch.setattr(Console, "advance", restarting)
    played = list(record(tmp_path / "a.mcap", Pipeline(create_agent("classic")), 790))
    steps = list(transitions(open_recording(tmp_path / "a.mcap"), 1))
    assert [index for index, step in enumerate(steps) if step.truncated] == [399, len(steps) - 1]
    assert sum(step.reward for step in steps) == played[400].state.score + played[-1].state.score


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--minari game", "no Minari dataset id"),
        ("--minari ../game-v0", "no Minari dataset id"),
        ("--minari a-v0 --size 0x84", "--size"),
        ("--minari a-v0 --size 9000", "--size"),
        ("missing.mcap --minari a-v0", "missing.mcap"),
    ],
)
def test_bad_input_is_named_and_leaves_no_dataset(run, options, words):
    done = run("export", game().path, *options.split())
    assert (done.status, words in done.err, minari.list_local_datasets()) == (2, True, {})


def test_a_dataset_is_replaced_only_by_force_and_only_by_a_whole_one(run):
    short = rewrite(Path("a.mcap"), range(9))
    broken = rewrite(Path("b.mcap"), range(9), changing(3, held="SIDEWAYS"))
    run("export", short, "--minari", "a-v0")
    assert "--force" in run("export", short, short, "--minari", "a-v0").err
    assert run("export", short, short, broken, "--minari", "a-v0", "--force").status == 2
    assert len(minari.load_dataset("a-v0")) == 1
    run("export", short, short, "--minari", "a-v0", "--force")
    assert len(minari.load_dataset("a-v0")) == 2


def test_the_pixel_policy_of_the_docs_learns_the_moves_that_it_is_shown(run):
    run("export", rewrite(Path("a.mcap"), range(600)), "--minari", "mspacman/classic-v0")
    Path("pixels.py").write_text(examples("python.md#learning-from-recordings")[0], "utf-8")
    runpy.run_path("pixels.py", run_name="__main__")
    bot, steps = Bot("pixels.py:Pixels"), game().steps[300:600]
    same = [bot.act(step.state.image) is step.decision.move for step in steps]
    commonest = max(sum(step.decision.move is stick for step in steps) for stick in Joystick)
    assert sum(same) > commonest + 30


def test_a_game_cut_off_as_she_takes_her_last_life_is_truncated(run):
    states = (step.state for step in game().steps)
    frame = next(state.frame for state in states if state.lives == 0)
    assert run("replay", game().path, "--cut", f"900:{frame + 1}", "--out", "cut.mcap").status == 0
    *_, last = transitions(open_recording("cut.mcap"), frame_skip=4)
    assert (last.terminated, last.truncated) == (False, True)
