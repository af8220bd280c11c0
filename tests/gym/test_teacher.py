from functools import partial

import ale_py
import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers import Autoreset, TransformAction
from minari.data_collector import EpisodeBuffer
from minari.dataset.minari_storage import MinariStorage

from mspacbot import Agent, Decision, GameState, InputError, Joystick
from mspacbot.gym import Teacher, state_vector
from mspacbot.gym.teacher import Actions
from tests.manual import examples

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
gymnasium.register_envs(ale_py)
GAME = "ALE/MsPacman-v5"
make = partial(gymnasium.make, GAME)


class Echo(Agent):
    """Advises by how many states it has seen since its reset."""

    def reset(self, seed):
        self.count = 0

    def decide(self, state):
        self.count += 1
        return Decision(Joystick(self.count % 9))


def follow(env, frames):
    score, (_, info) = 0, env.reset(seed=1)
    states = []
    while info["episode_frame_number"] < frames:
        assert info["teacher_action"] in env.action_space
        _, reward, _, _, info = env.step(info["teacher_action"])
        score += reward
        states.append(info["state"])
    return score, states


def test_the_example_plays_well_on_grey_stacks(capsys):
    exec(examples("python.md#the-teacher")[0], {})
    assert int(capsys.readouterr().out) > 1000


def test_minari_can_store_what_the_examples_callback_keeps(tmp_path):
    """`DataCollector` itself needs jax, which is large. Its storage is what refuses an object."""
    [example] = examples("python.md#collecting-a-minari-dataset")
    exec(example.partition("env = DataCollector")[0], names := {})
    env, (observation, info) = names["env"], names["env"].reset(seed=0)
    kept = names["Advice"]()(env=env, obs=observation, info=info)["info"]
    storage = MinariStorage.new(tmp_path / "data", env.observation_space, env.action_space)
    infos = {name: [value] * 2 for name, value in kept.items()}
    step = {"actions": [0], "rewards": [0], "terminations": [True], "truncations": [False]}
    storage.update_episodes([EpisodeBuffer(observations=[observation] * 2, infos=infos, **step)])
    assert next(storage.get_episodes([0]))["infos"]["teacher_action"][0] == info["teacher_action"]


def test_every_action_space_and_observation_gives_the_same_game():
    set_ups = {}, {"full_action_space": True, "obs_type": "ram"}, {"continuous": True}
    games = [follow(Teacher(make(**options), "classic"), 600) for options in set_ups]
    assert games[0][0] > 200
    assert games[0] == games[1] == games[2]


def test_each_polar_action_is_the_stick_that_ale_makes_of_it():
    env = make(continuous=True).unwrapped
    actions = Actions(env.action_space, env.get_action_meanings(), 0.5)
    assert [actions.stick_of(actions.action_of(stick)) for stick in Joystick] == list(Joystick)
    assert actions.stick_of([0.4, 0, 1]) is Joystick.NOOP
    assert actions.stick_of([1, np.pi / 2, 1]) is Joystick.UP


def test_random_skips_and_a_learners_own_moves_are_known_exactly():
    env = Teacher(make(frameskip=(2, 7), full_action_space=True), "classic")
    _, info = env.reset(seed=0)
    env.action_space.seed(0)
    for _ in range(150):
        action, before = env.action_space.sample(), info["episode_frame_number"]
        image, _, _, _, info = env.step(action)
        state, meaning = info["state"], env.unwrapped.get_action_meanings()[action]
        assert state.held.name == (meaning.replace("FIRE", "") or "NOOP")
        assert state.elapsed_frames == info["episode_frame_number"] - before
        assert np.array_equal(state.image, image)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("observation", [None, "state"])
def test_gymnasiums_checker_passes(observation):
    check_env(Teacher(make(), "classic", observation=observation), skip_render_check=True)


def test_the_state_vector_has_the_documented_layout():
    env = Teacher(make(), "classic", observation="state")
    env.reset(seed=0)
    vector, *_, info = [env.step(0) for _ in range(4)][-1]  # Power pills blink.
    assert vector.shape == state_vector(GameState(0, "atari")).shape == (861,)
    assert vector[:7] == pytest.approx([1, 80 / 160, 104 / 210, 0, 0, 0, 1])
    assert vector[54:63] == pytest.approx([1, 0, 0, 0, 0, 0, 0, 2 / 4, 1 / 20])
    corridors, pills, power_pills = vector[63:].reshape(3, 14, 19)
    assert (corridors.sum(), pills.sum()) == (len(info["state"].maze), 150)
    assert np.argwhere(power_pills).tolist() == [[1, 0], [1, 18], [12, 0], [12, 18]]


@pytest.mark.parametrize(
    ("kind", "mode", "is_outside"),
    [
        ("sync", AutoresetMode.NEXT_STEP, True),
        ("sync", AutoresetMode.SAME_STEP, True),
        ("async", AutoresetMode.NEXT_STEP, True),
        ("async", AutoresetMode.SAME_STEP, False),
    ],
)
def test_in_a_vector_each_environment_has_an_agent_that_an_autoreset_resets(kind, mode, is_outside):
    teach = partial(Teacher, agent=Echo())
    envs = gymnasium.make_vec(
        *(GAME, 2, kind, {"autoreset_mode": mode}, [] if is_outside else [teach]),
        max_episode_steps=3,
        render_mode="rgb_array",
    )
    envs = teach(envs) if is_outside else envs
    _, info = envs.reset(seed=0)
    counts = []
    for _ in range(5):
        *_, info = envs.step(info["teacher_action"])
        assert [state.frame + 1 for state in info["state"]] == info["teacher_action"].tolist()
        counts.append(info["teacher_action"][1])
    envs.close()
    assert counts == ([2, 3, 4, 1, 2] if mode is AutoresetMode.NEXT_STEP else [2, 3, 1, 2, 3])


def test_an_autoreset_inside_the_teacher_begins_a_new_game():
    env = Teacher(Autoreset(make(max_episode_steps=2)), Echo())
    env.reset(seed=0)
    assert [env.step(0)[4]["state"].frame for _ in range(4)] == [1, 2, 0, 1]


@pytest.mark.parametrize(
    ("env", "words"),
    [
        (lambda: gymnasium.make("CartPole-v1"), "CartPole"),
        (lambda: gymnasium.make("ALE/Pong-v5"), "pong"),
        (lambda: gymnasium.make_vec(GAME, 1), r"wrappers=\[Teacher\]"),
        (lambda: TransformAction(make(), lambda a: a + 1, gymnasium.spaces.Discrete(4)), "inside"),
    ],
)
def test_an_environment_that_cannot_be_taught_is_refused(env, words):
    with pytest.raises(InputError, match=words):
        Teacher(env())
