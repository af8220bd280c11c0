"""What learners are given: the teacher's advice, the arcade's environment and exported datasets."""

import os
import statistics
import subprocess
import tempfile
import time
import warnings
from contextlib import chdir
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Annotated

import ale_py
import gymnasium
import numpy as np
from gymnasium.wrappers import AtariPreprocessing, FrameStackObservation
from typer import Option

from benchmarks.harness import main
from benchmarks.recorded_game import play
from mspacbot import Bot
from mspacbot.agents.registry import create_agent
from mspacbot.gym import Teacher
from mspacbot.loop import Pipeline
from tests.manual import examples

GAME, ARCADE = "ALE/MsPacman-v5", "mspacbot/Arcade-v0"
EXPORT_SECTION = "python.md#learning-from-recordings"


def episode_scores(env, seeds, new_policy):
    """`new_policy()` gives an episode's function from the observation and `info` to an action."""
    for seed in seeds:
        policy, score, over, (image, info) = new_policy(), 0, False, env.reset(seed=seed)
        while not over:
            image, reward, ended, cut_off, info = env.step(policy(image, info))
            score, over = score + reward, ended or cut_off
        yield score


def bot_scores(seeds, frames, frames_per_call=None):
    def new_policy():
        bot = Bot(frames_per_call=frames_per_call)
        return lambda image, _: bot.act(image).value

    return episode_scores(
        gymnasium.make(GAME, max_num_frames_per_episode=frames), seeds, new_policy
    )


def teacher_scores(seeds, frames, wrap=lambda env: env, ignored_share=0.0, **options):
    """For the first `ignored_share` of each episode a second bot plays, and takes no advice."""

    def new_policy():
        learner = Bot(seed=1, params={"depth": 12})
        return lambda image, info: (
            learner.act(image).value
            if info["episode_frame_number"] < ignored_share * frames
            else info["teacher_action"]
        )

    env = Teacher(wrap(gymnasium.make(GAME, max_num_frames_per_episode=frames, **options)))
    return episode_scores(env, seeds, new_policy)


def vector_scores(seeds, frames):
    """Two environments, seeded once: all but their first episodes begin by autoreset."""
    envs = Teacher(gymnasium.make_vec(GAME, 2, "sync", max_num_frames_per_episode=frames))
    _, info = envs.reset(seed=seeds[0])
    scores, finished = np.zeros(2), ([], [])
    while min(map(len, finished)) < len(seeds) / 2:
        _, rewards, ended, cut_off, info = envs.step(info["teacher_action"])
        scores += rewards
        for index in np.flatnonzero(ended | cut_off):
            finished[index].append(float(scores[index]))
            scores[index] = 0
    return [score for pair in zip(*finished, strict=False) for score in pair][: len(seeds)]


def grey_stacks(env):
    return FrameStackObservation(AtariPreprocessing(env), 4)


SET_UPS = {
    "Bot, frames_per_call=4": partial(bot_scores, frames_per_call=4),
    "Bot, skip worked out": bot_scores,
    "Teacher, skips of 2 to 4": partial(teacher_scores, frameskip=(2, 5)),
    "Teacher, grey 84x84 stacks": partial(teacher_scores, wrap=grey_stacks, frameskip=1),
    "Teacher, skip 8": partial(teacher_scores, frameskip=8),
    "Teacher, full action space": partial(teacher_scores, full_action_space=True),
    "Teacher, vector": vector_scores,
    "Teacher, ignored until half-time": partial(teacher_scores, ignored_share=0.5),
    "Teacher, skip 1": partial(teacher_scores, frameskip=1),
}


def teacher(
    games: int = 10,
    seed: int = 0,
    frames: Annotated[int, Option(help="The game's frames in each episode.")] = 6000,
    only: Annotated[str, Option(help="Play only the set-ups with this in their name.")] = "",
):
    """The score of following `Teacher` in each of Gymnasium's set-ups. A warning is an error."""
    warnings.simplefilter("error", RuntimeWarning)
    for name, scores_of in SET_UPS.items():
        if only in name:
            scores = [round(score) for score in scores_of(range(seed, seed + games), frames)]
            print(f"{name:34}{statistics.fmean(scores):8,.0f}  {scores}", flush=True)


def steps_a_second(game, steps, **options):
    """Of CPU time, with random actions. The resets between episodes count too."""
    env = gymnasium.make(game, **options)
    env.reset(seed=0)
    for _ in range(200):  # Until play has begun, and its kernels are loaded.
        env.step(0)
    start = time.process_time()
    for action in np.random.default_rng(0).integers(9, size=steps):
        if any(env.step(action)[2:4]):
            env.reset()
    return steps / (time.process_time() - start)


def speed(steps: int = 5000):
    """Steps a second in the arcade's environment, beside those in ale-py's."""
    for skip in (4, 1):
        rounds = [
            [steps_a_second(game, steps, frameskip=skip) for game in (GAME, ARCADE)] for _ in "123"
        ]
        theirs, ours = np.median(rounds, axis=0)
        speeds = f"{GAME} {theirs:,.0f}, {ARCADE} {ours:,.0f}"
        print(f"RGB, skip {skip}: {speeds}: {ours / theirs:.2f} times")
    for options in ({"obs_type": "state"}, {"generated": True}):
        print(f"{ARCADE} with {options}: {steps_a_second(ARCADE, steps, **options):,.0f}")


def pooling(frames: int = 10_000):
    """How many pictures lack a ghost. A pooled one has it if either of its two frames drew it."""
    steps = islice(play(Pipeline(create_agent("classic"), 1000), frames), 0, None, 4)
    states = [step.state for step in steps if step.state.phase == "play"]
    for name, pooled in (("one frame", 1), ("two frames pooled", 2)):
        lacking = sum(any(g.unseen_frames >= pooled for g in state.ghosts) for state in states)
        print(f"{name}: {lacking / len(states):.0%} of {len(states):,} pictures lack a ghost")


def policy():
    """Run the manual's example, from recording games to scoring a policy that learnt from them."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ["MINARI_DATASETS_PATH"] = folder
        Path("pixels.py").write_text(examples(EXPORT_SECTION)[0], "utf-8")
        for line in "".join(examples(EXPORT_SECTION, "sh")).splitlines():
            subprocess.run(line + " --jobs 1" * ("mspacbot bench" in line), shell=True, check=True)


if __name__ == "__main__":
    gymnasium.register_envs(ale_py)
    main(teacher, speed, pooling, policy)
