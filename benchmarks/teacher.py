"""The score of following `Teacher` in Gymnasium's set-ups, beside that of `Bot`.

python benchmarks/teacher.py [--seeds 10] [--frames 6000] [--only WORD ...]
python benchmarks/teacher.py --speed

Every episode is cut at the same number of the game's frames. Any warning is an error.
--speed compares the steps a second of the arcade's environment with those of ale-py's.
"""

import argparse
import statistics
import sys
import time
import warnings
from functools import partial

import ale_py
import gymnasium
import numpy as np
from gymnasium.wrappers import AtariPreprocessing, FrameStackObservation

from mspacbot import Bot
from mspacbot.gym import Teacher

GAME, ARCADE = "ALE/MsPacman-v5", "mspacbot/Arcade-v0"


def bot_scores(seeds, frames, frames_per_call=None, **options):
    env = gymnasium.make(GAME, max_num_frames_per_episode=frames, **options)
    for seed in seeds:
        bot, (image, _) = Bot(frames_per_call=frames_per_call), env.reset(seed=seed)
        score, over = 0, False
        while not over:
            image, reward, ended, cut_off, _ = env.step(bot.act(image).value)
            score, over = score + reward, ended or cut_off
        yield score


def teacher_scores(seeds, frames, wrap=lambda env: env, **options):
    env = Teacher(wrap(gymnasium.make(GAME, max_num_frames_per_episode=frames, **options)))
    for seed in seeds:
        score, over, (_, info) = 0, False, env.reset(seed=seed)
        while not over:
            _, reward, ended, cut_off, info = env.step(info["teacher_action"])
            score, over = score + reward, ended or cut_off
        yield score


def learner_scores(seeds, frames):
    """A second bot plays, and the teacher's advice is ignored until half-time."""
    env = Teacher(gymnasium.make(GAME, max_num_frames_per_episode=frames))
    for seed in seeds:
        learner, (image, info) = Bot(seed=1, params={"depth": 12}), env.reset(seed=seed)
        score, over = 0, False
        while not over:
            is_early = info["episode_frame_number"] < frames / 2
            action = learner.act(image).value if is_early else info["teacher_action"]
            image, reward, ended, cut_off, info = env.step(action)
            score, over = score + reward, ended or cut_off
        yield score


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


def steps_a_second(game, steps=5000, **options):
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


def print_speeds():
    for skip in (4, 1):
        rounds = [[steps_a_second(game, frameskip=skip) for game in (GAME, ARCADE)] for _ in "123"]
        theirs, ours = np.median(rounds, axis=0)
        speeds = f"{GAME} {theirs:,.0f}, {ARCADE} {ours:,.0f}"
        print(f"RGB, skip {skip}: {speeds}: {ours / theirs:.2f} times")
    for options in ({"obs_type": "state"}, {"generated": True}):
        print(f"{ARCADE} with {options}: {steps_a_second(ARCADE, **options):,.0f}")


SET_UPS = {
    "Bot, frames_per_call=4": partial(bot_scores, frames_per_call=4),
    "Bot, skip worked out": bot_scores,
    "Teacher, skips of 2 to 4": partial(teacher_scores, frameskip=(2, 5)),
    "Teacher, grey 84x84 stacks": partial(teacher_scores, wrap=grey_stacks, frameskip=1),
    "Teacher, skip 8": partial(teacher_scores, frameskip=8),
    "Teacher, full action space": partial(teacher_scores, full_action_space=True),
    "Teacher, vector": vector_scores,
    "Teacher, ignored until half-time": learner_scores,
    "Teacher, skip 1": partial(teacher_scores, frameskip=1),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--frames", type=int, default=6000)
    parser.add_argument("--only", nargs="*", default=[""])
    parser.add_argument("--speed", action="store_true")
    given = parser.parse_args()
    gymnasium.register_envs(ale_py)
    if given.speed:
        sys.exit(print_speeds())
    warnings.simplefilter("error", RuntimeWarning)
    for name, play in SET_UPS.items():
        if any(word in name for word in given.only):
            seeds = range(given.first_seed, given.first_seed + given.seeds)
            scores = [round(score) for score in play(seeds, given.frames)]
            print(f"{name:34}{statistics.fmean(scores):8,.0f}  {scores}", flush=True)
