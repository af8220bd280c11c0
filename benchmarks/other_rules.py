"""Simulated arcade games under rules that the bot does not know, against the known ones.

    python -m benchmarks.other_rules [--games 30] [--seed 0] [--minutes 10] [--art NAME]

Each seed draws its own rules: see `clone_rules.py`. Keys arrive three frames late. With `--art`
the bot reads painted pictures; without, it is given what a perfect reading would hold.
"""

import argparse
import statistics
from collections import deque
from pathlib import Path

from benchmarks.arts import ARTS
from benchmarks.clone import Clone
from benchmarks.clone_rules import CloneRules
from mspacbot.agents.registry import create_agent
from mspacbot.bench.match import Protocol
from mspacbot.bench.rig import SimulatedRig
from mspacbot.core.frame import Frame
from mspacbot.core.joystick import Joystick
from mspacbot.editions.arcade.edition import ARCADE
from mspacbot.loop import Pipeline
from mspacbot.vision.arcade.paint import paint

DELAY_FRAMES = 3


def play(game, pipeline, frames, art=None, shows_repeats=False):
    """Yields each state. As in a live capture, a picture that repeats the last is dropped."""
    held, on_the_way, shown = Joystick.NOOP, deque([Joystick.NOOP] * DELAY_FRAMES), None
    while not game.is_over and game.frames < frames:
        if shows_repeats or game.ticks != shown:
            reading, time, shown = game.reading(), game.frames / 60, game.ticks
            if art is None:
                state = pipeline.tracker.follow(reading, time, held)
            else:
                state = pipeline.tracker.update(Frame(paint(reading, art), time, ARCADE), held)
            held = pipeline.decide(state).move
            yield state
        on_the_way.append(held)
        game.advance(on_the_way.popleft())


def under_known_rules(pipeline, seed, frames):
    protocol = Protocol(edition="arcade", from_pixels=False, max_frames=frames, delay=DELAY_FRAMES)
    rig = SimulatedRig(protocol, seed)
    deque(rig.steps(pipeline), maxlen=0)
    return rig.console.score


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=30)
    parser.add_argument("--known-games", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--agent")
    parser.add_argument("--params", type=Path)
    parser.add_argument("--art", choices=ARTS)
    options = parser.parse_args()
    frames, scores, art = round(options.minutes * 3600), [], ARTS.get(options.art)

    def pipeline():
        return Pipeline(create_agent(options.agent, options.params), edition=ARCADE)

    for seed in range(options.seed, options.seed + options.games):
        game = Clone(CloneRules.drawn(seed), seed)
        [state] = deque(play(game, pipeline(), frames, art), maxlen=1)
        scores.append(game.score)
        end = f"over at {game.frames / 3600:.1f} minutes" if game.is_over else f"{game.lives} spare"
        print(f"Seed {seed}: {game.score:,}, level {game.level}, {end}. {state.rules}", flush=True)
    print(f"Other rules: mean {statistics.fmean(scores):,.0f} in {len(scores)} games", flush=True)
    seeds = range(options.seed, options.seed + options.known_games)
    if known := [under_known_rules(pipeline(), seed, frames) for seed in seeds]:
        share = statistics.fmean(scores) / statistics.fmean(known)
        print(f"Known rules: mean {statistics.fmean(known):,.0f} in {len(known)} games")
        print(f"Share: {share:.1%}")


if __name__ == "__main__":
    main()
