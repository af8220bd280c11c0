import runpy
from pathlib import Path

import minari
import numpy as np
import pytest
from gymnasium.wrappers import ResizeObservation

from benchmarks.export import examples
from benchmarks.recorded_game import record
from mspacbot import Bot, Joystick, open_recording
from mspacbot.agents.registry import create_agent
from mspacbot.bench.game import play_match
from mspacbot.bench.match import Entrant, Match, Protocol
from mspacbot.dataset.episodes import transitions
from mspacbot.devices.console import Console
from mspacbot.loop import Pipeline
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
    assert np.array_equal(episode.observations, [step.state.image for step in shown])
    assert np.array_equal(episode.rewards, np.diff([step.state.score for step in shown]))
    for start, action in zip(range(1, FRAMES, 5), episode.actions, strict=True):
        held = [step.state.held.value for step in steps[start : start + 5]]
        assert held.count(action) == max(map(held.count, held))
    assert (episode.truncations ^ episode.terminations).nonzero()[0].tolist() == [299]
    assert [each["total_steps"] for each in dataset.storage.get_episode_metadata([0])] == [300]
    assert list(minari.list_local_datasets()) == ["tests/game-v0"]


def test_grey_and_small_pictures_are_those_of_gymnasium(run):
    short = rewrite(Path("a.mcap"), range(9))
    run("export", short, "--minari", "grey-v0", "--grey", "--frame-skip", 3)
    run("export", short, "--minari", "small-v0", "--grey", "--size", "84x64")
    env = minari.load_dataset("grey-v0").recover_environment()
    for name, each in {"grey-v0": env, "small-v0": ResizeObservation(env, (64, 84))}.items():
        dataset, seen = minari.load_dataset(name), each.reset()[0]
        assert each.observation_space == dataset.observation_space
        assert np.abs(seen.astype(int) - dataset[0].observations[0]).max() <= 1
    assert env.step(0)[4]["episode_frame_number"] == 3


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
    Path("pixels.py").write_text(examples("python")[0], "utf-8")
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
