"""Fit the ghosts' speeds and choices to logged games, and compare with the forward model's.

    python -m tools.fit_ghosts [--frames N] [--seed N]

Exits 1 if a fitted constant differs from the one in `editions/atari/ghosts.py`.
"""

import argparse
import itertools
import sys
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from benchmarks.atari import Viewing, tour
from mspacbot.core.state import Phase
from mspacbot.editions.atari import ghosts
from mspacbot.editions.atari.lattice import COLUMN_X, ROW_Y, exits_of
from mspacbot.editions.atari.world import CHASE, EYES, GHOST_NAMES, WANDER, is_penned
from mspacbot.editions.worlds import DOWN, GHOSTS, LEFT, RIGHT, UP

ACROSS_WEIGHTS = (0.5, 1.0, 1.25, 1.5, 1.75, 2.0)


class Choice(NamedTuple):
    x: int
    y: int
    heading: int
    ways: int
    her_x: int
    her_y: int
    clock: int
    taken: int


def log_games(frames, seed):
    """Choices at junctions by mode, and each ghost's steps across by the clock's beat."""
    choices, steps = defaultdict(list), defaultdict(list)
    for state, before, after in tour(frames, seed, Viewing()):
        was, now = before.world, after.world
        if {before.phase, after.phase} != {Phase.PLAY} or not now.clock & 1:
            continue
        for ghost in range(GHOSTS):
            x, y, mode = int(was.ghost_x[ghost]), int(was.ghost_y[ghost]), int(was.mode[ghost])
            moved = abs(now.ghost_x[ghost] - x) + abs(now.ghost_y[ghost] - y)
            ways, heading = ghosts.exits_at(exits_of(state.maze), x, y), was.ghost_heading[ghost]
            if is_penned(mode) or not 0 < moved <= 2:
                continue
            if ways.bit_count() > 2 and (mode >= WANDER or mode == now.mode[ghost]):
                facts = (x, y, heading, ways, was.x, was.y, now.clock, now.ghost_heading[ghost])
                choices[min(mode, WANDER)].append(Choice(*map(int, facts)))
            elif not ways and heading & 1 and mode != EYES and not was.edible[ghost]:
                steps[ghost, now.clock >> 1 & 7].append(moved)
    return choices, steps


def share_toward(choices, target, weight):
    right = 0
    for choice in choices:
        x, y = target or (choice.her_x, choice.her_y)
        dx, dy = x - choice.x, y - choice.y
        across = RIGHT if dx >= 0 else LEFT
        along = DOWN if dy > 0 or (dy == 0 and not choice.clock & 2) else UP
        order = (along, across) if abs(dy) >= int(abs(dx) * weight) else (across, along)
        right += ghosts.pick_way(choice.heading, *order, choice.ways) == choice.taken
    return right / len(choices)


def fit_wander(choices):
    right_bits = down_bits = 0
    for beat in range(1, 16, 2):  # Ghosts move on odd frames only.
        these = [choice for choice in choices if choice.clock & 15 == beat]
        shipped = (
            RIGHT if ghosts.WANDER_RIGHT >> beat & 1 else LEFT,
            DOWN if ghosts.WANDER_DOWN >> beat & 1 else UP,
        )
        across, along = max(
            [shipped, *itertools.product((LEFT, RIGHT), (UP, DOWN))],  # A tie goes to the first.
            key=lambda pair, these=these: sum(
                ghosts.pick_way(choice.heading, *pair, choice.ways) == choice.taken
                for choice in these
            ),
        )
        right_bits |= (across == RIGHT) << beat
        down_bits |= (along == DOWN) << beat
    return right_bits, down_bits


def fits(choices, steps):
    """Each constant's name, fitted value and value in the model."""
    for ghost, name in enumerate(GHOST_NAMES):
        extra = sum((np.mean(steps[ghost, beat]) > 1.5) << beat for beat in range(8))
        yield f"{name}'s extra steps", int(extra), ghosts.EXTRA_STEPS[ghost]
    weight = max(ACROSS_WEIGHTS, key=lambda weight: share_toward(choices[CHASE], None, weight))
    yield "weight of distance across", weight, 1.5
    yield "share of chase turns explained", share_toward(choices[CHASE], None, weight), 1.0
    for mode in range(len(ghosts.TARGET_X)):
        shares = {
            place: share_toward(choices[mode], place, weight)
            for place in itertools.product(COLUMN_X, ROW_Y)
        }
        best = [place for place, share in shares.items() if share == max(shares.values())]
        shipped = ghosts.TARGET_X[mode], ghosts.TARGET_Y[mode]
        fitted = shipped if shipped in best else best[0]
        yield f"target of mode {mode} (one of {len(best)} that fit best)", fitted, shipped
    odd_beats = 0xAAAA
    shipped_bits = ghosts.WANDER_RIGHT & odd_beats, ghosts.WANDER_DOWN & odd_beats
    yield "wandering, by beat", fit_wander(choices[WANDER]), shipped_bits


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=40_000)
    parser.add_argument("--seed", type=int, default=1000)
    options = parser.parse_args()
    choices, steps = log_games(options.frames, options.seed)
    print(f"{sum(map(len, choices.values()))} choices at junctions")
    results = list(fits(choices, steps))
    for name, fitted, shipped in results:
        print(f"{name}: {fitted}" + ("" if fitted == shipped else f", but the model has {shipped}"))
    sys.exit(any(fitted != shipped for _, fitted, shipped in results))


if __name__ == "__main__":
    main()
