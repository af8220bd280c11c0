"""`mspacbot/Arcade-v0`."""

from copy import deepcopy
from functools import partial

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from mspacbot import Agent, Decision, InputError, Joystick
from mspacbot.bench.generated.game import GeneratedGame
from mspacbot.bench.generated.screen import Screen
from mspacbot.bench.match import Protocol
from mspacbot.bench.rig import new_rig
from mspacbot.gym import Teacher, state_vector
from mspacbot.loop import Pipeline
from tests.manual import examples

pytestmark = pytest.mark.filterwarnings("error")
GAME = "mspacbot/Arcade-v0"
make = partial(gymnasium.make, GAME)


class Circling(Agent):
    def decide(self, state):
        return Decision(Joystick.toward(state.frame // 25 % 4))


@pytest.mark.parametrize(
    "options", [{}, {"obs_type": "state"}, {"obs_type": "grayscale", "generated": True}]
)
def test_gymnasiums_checker_passes(options):
    check_env(make(render_mode="rgb_array", **options).unwrapped, skip_render_check=True)


def test_a_policy_sees_and_scores_the_same_as_an_agent_in_bench():
    rig = new_rig(Protocol(edition="arcade", from_pixels=False, sticky=0.25, max_frames=300), 7)
    pixels, states = make(frameskip=1), make(frameskip=1, obs_type="state")
    image, vector, score = pixels.reset(seed=7)[0], states.reset(seed=7)[0], 0
    for step in rig.steps(Pipeline(Circling(), edition=rig.edition)):
        assert np.array_equal(image, step.state.image)
        assert np.array_equal(vector, state_vector(step.state))
        image, reward, *_ = pixels.step(step.decision.move.value)
        vector, score = states.step(step.decision.move.value)[0], score + reward
    assert score == rig.console.score > 0


def test_a_game_ends_with_its_last_life_or_is_cut_off_at_its_limit():
    env, lives = make(frameskip=(20, 23)), []
    frames, ended = [env.reset(seed=0)[1]["episode_frame_number"]], False
    while not ended:
        *_, ended, is_cut, info = env.step(0)
        lives.append(info["lives"])
        frames.append(info["episode_frame_number"])
    assert ([*dict.fromkeys(lives)], is_cut) == ([3, 2, 1, 0], False)
    assert set(np.diff(frames[:-1])) == {20, 21, 22}
    env = make(max_num_frames_per_episode=6)
    env.reset()
    assert [env.step(0)[2:4] for _ in range(2)] == [(False, False), (False, True)]


def test_a_copy_of_an_environment_plays_on_alike():
    (env := make(frameskip=70)).reset(seed=0)
    env.step(0)
    ends = [[each.step(Joystick.LEFT.value)[:2] for _ in "12"][-1] for each in (deepcopy(env), env)]
    assert np.array_equal(ends[0][0], ends[1][0])
    assert ends[0][1] == ends[1][1] > 0


def test_generated_games_are_padded_to_one_size_and_shrunk_only_if_they_must_be():
    env, fits = make(generated=True), set()
    for seed in range(1000, 1006):
        image, own = env.reset(seed=seed)[0], Screen.of(GeneratedGame.of(seed), seed).image()
        assert image in env.observation_space
        top, left = ((512 - side) // 2 for side in own.shape[:2])
        fits.add(fit := min(top, left) >= 0)
        assert not fit or np.array_equal(image[top:, left:][: len(own), : own.shape[1]], own)
    assert fits == {True, False}
    assert env.reset()[1]["game_seed"] != env.reset()[1]["game_seed"] >= 1000


def test_the_example_is_taught_from_pixels(capsys):
    exec(examples("python.md#the-arcade-game")[0], {})
    assert float(capsys.readouterr().out) > 300


def test_a_teacher_finds_each_new_maze_of_a_vector():
    envs = gymnasium.make_vec(GAME, 1, "sync", generated=True, max_episode_steps=2)
    envs, mazes = Teacher(envs, "classic"), set()
    _, info = envs.reset(seed=1001)
    for _ in range(4):
        *_, info = envs.step(info["teacher_action"])
        mazes.add(info["state"][0].maze)
    assert len(mazes - {None}) == len(mazes) == 2


@pytest.mark.parametrize(
    "options",
    [
        {"frameskip": 0},
        {"frameskip": (4, 2)},
        {"frameskip": 1.5},
        {"obs_type": "ram"},
        {"level": 0},
    ],
)
def test_a_wrong_option_is_named(options):
    with pytest.raises(InputError, match=next(iter(options))):
        make(**options)
