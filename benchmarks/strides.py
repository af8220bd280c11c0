"""What it costs the planner if each sprite keeps a beat of its own, as on the machine.

    python -m benchmarks.strides --games 6 --frames 18000

The simulated arcade game is played twice on each seed, with keys 3 frames late. The second time a
sprite's strides shift by chance whenever its speed changes: in the pen, a fright or a tunnel.
"""

import argparse
import random
from statistics import fmean

from mspacbot.agents.registry import create_agent
from mspacbot.bench.rig import Latency
from mspacbot.bench.simulation import reading_of
from mspacbot.core.joystick import Joystick
from mspacbot.editions.arcade.edition import ARCADE
from mspacbot.editions.arcade.game import SimulatedGame
from mspacbot.editions.arcade.strides import BEAT_FRAMES
from mspacbot.editions.arcade.tiles import IN_TUNNEL, TILES, exits_of
from mspacbot.editions.arcade.world import HER_INDEX
from mspacbot.loop import Pipeline


def paces(game):
    """By mover: something that changes whenever its speed does."""
    world, tiles = game.world, exits_of(game.maze)[TILES]
    in_tunnel = tiles[world["ghost_y"] // 8, world["ghost_x"] // 8] & IN_TUNNEL
    ghosts = zip(world["mode"].tolist(), world["edible"].tolist(), in_tunnel.tolist(), strict=True)
    return [*ghosts, (game.phase, world["fright_frames"] > 0)]


def play(seed, frames, has_own_beats):
    """Returns the score, and the share of frames on which the rules were taken to be exact."""
    game, dice, latency = SimulatedGame(seed), random.Random(seed), Latency(3, 0, seed)
    pipeline = Pipeline(create_agent("planner"), seed, ARCADE)
    held, before, exact_frames = Joystick.NOOP, [None] * (HER_INDEX + 1), 0
    while game.frames < frames and not game.is_over:
        state = pipeline.tracker.follow(reading_of(game), game.frames / 60, held)
        held = pipeline.decide(state).move
        exact_frames += state.rules is None or state.rules.is_exact
        game.advance(latency.deliver(held))
        for mover, pace in enumerate(paces(game) if has_own_beats else ()):
            if pace != before[mover]:
                game.world["phase"][mover], before[mover] = dice.randrange(BEAT_FRAMES), pace
    return game.score, exact_frames / game.frames


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=6)
    parser.add_argument("--frames", type=int, default=18_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.games)
    for name, has_own_beats in (("One beat", False), ("Own beats", True)):
        games = [play(seed, options.frames, has_own_beats) for seed in seeds]
        scores, exact = zip(*games, strict=True)
        print(f"{name}: mean {fmean(scores):,.0f} of {scores}, exact {fmean(exact):.0%}")


if __name__ == "__main__":
    main()
