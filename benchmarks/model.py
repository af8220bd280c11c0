"""How far the forward model strays from the cartridge, given her joystick.

    python benchmarks/model.py [--frames N]

It starts once from memory, which tests the rules alone, and once from what the tracker made of the
pixels, as the planner does. Sticky actions are off, so that the joystick is known.
"""

import argparse
from collections import defaultdict

import numpy as np

from mspacbot.agents.registry import create_agent
from mspacbot.bench.cartridge_judge import pixels_off
from mspacbot.bench.memory import Memory
from mspacbot.core.joystick import Joystick
from mspacbot.core.state import Phase
from mspacbot.devices.console import Console
from mspacbot.editions.atari.ghosts import exits_at
from mspacbot.editions.atari.lattice import exits_of, to_screen
from mspacbot.editions.atari.model import advance
from mspacbot.editions.worlds import GHOSTS
from mspacbot.loop import Pipeline
from mspacbot.vision.lens import Lens

HORIZONS = (30, 60)


def log_game(frames):
    """For each frame: memory before it, its joystick, and the tracker's view of that memory."""
    console, lens, stick = Console(), Lens(None), Joystick.NOOP
    pipeline = Pipeline(create_agent("planner", None))
    while console.frames < frames and not console.is_over:
        before = Memory.of(console)
        console.advance(stick)
        step = pipeline.step(lens.frame(console.screen(), console.frames / 60), stick)
        yield before, stick, step.state.maze, step.state.inferred.worlds[0].copy()
        stick = step.decision.move


def compare(world, log, results):
    exits = exits_of(log[0][2])
    for ahead in range(1, len(log)):
        was, truth = log[ahead - 1][0].world, log[ahead][0]
        advance(world, exits, log[ahead - 1][1].value)
        for ghost in range(GHOSTS):
            place = to_screen(world.ghost_x[ghost], world.ghost_y[ghost])
            if ahead in HORIZONS:
                results[f"ghosts, {ahead} frames ahead"].append(
                    pixels_off(truth.ghost(ghost), *place)
                )
            at_junction = exits_at(exits, was.ghost_x[ghost], was.ghost_y[ghost]).bit_count() > 2
            if (
                at_junction
                and ahead <= HORIZONS[0]
                and truth.ghost(ghost) != log[ahead - 1][0].ghost(ghost)
            ):
                results["turns"].append(
                    world.ghost_heading[ghost] == truth.world.ghost_heading[ghost]
                )
        if ahead in HORIZONS:
            error = pixels_off(truth.player, *to_screen(world.x, world.y))
            results[f"her, {ahead} frames ahead"].append(error)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=40_000)
    options = parser.parse_args()
    log = list(log_game(options.frames))
    results = {"memory": defaultdict(list), "pixels": defaultdict(list)}
    for start in range(0, len(log) - HORIZONS[-1], HORIZONS[-1] + 1):
        part = log[start : start + HORIZONS[-1] + 1]
        if all(memory.phase in (Phase.PLAY, Phase.PAUSE) for memory, *_ in part):
            compare(part[0][0].world.copy(), part, results["memory"])
            compare(part[0][3], part, results["pixels"])
    for source, measures in results.items():
        turns = measures.pop("turns")
        print(f"From {source}: {np.mean(turns):.2%} of {len(turns)} turns within 30 frames right")
        for name, errors in sorted(measures.items()):
            exact = np.mean(np.equal(errors, 0))
            print(f"  {name}: mean error {np.mean(errors):.2f} px, {exact:.1%} exact")


if __name__ == "__main__":
    main()
