"""Quick trials of the planner's parameters, on single levels in a forward model.

    python -m benchmarks.trials atari --levels 9 10 --games 40 "" "haste=6" "width=12 depth=40"

Each argument is a candidate, and all play the same seeds. Nothing is read or tracked: the planner
is told the true world, less its dice, and steers once a tick. So confirm a gain with `bench`.
"""

import argparse
import random
import statistics
import tomllib
from collections import ChainMap
from time import process_time
from typing import NamedTuple

import numpy as np

from mspacbot.agents.registry import create_agent
from mspacbot.core.compiled import copy_records, kernel
from mspacbot.core.joystick import DIRECTIONS, Joystick
from mspacbot.core.state import Fruit, GameState, Phase
from mspacbot.editions.arcade import forward_model as arcade
from mspacbot.editions.arcade.game import WAIT_FRAMES, SimulatedGame
from mspacbot.editions.atari import forward_model as atari
from mspacbot.editions.atari import lattice
from mspacbot.editions.atari.edition import next_late_fruit
from mspacbot.editions.atari.ghosts import exits_at
from mspacbot.editions.atari.model import advance
from mspacbot.editions.atari.practice import FRUIT_AFTER_PILLS, lay_level
from mspacbot.editions.atari.world import new_worlds, place_at_start
from mspacbot.editions.scoring import FRUIT_POINTS, FRUITS, FRUITS_A_LEVEL
from mspacbot.editions.worlds import CAUGHT, LEFT, PLAYING, RIGHT, STICK_TOWARD, TICK_FRAMES

MOST_FRAMES = 15_000
NO_MOVES = np.zeros(0, dtype=np.int64)


class Outcome(NamedTuple):
    points: int
    ghosts: int
    fruit_missed: int
    frames: int
    deaths: int


@kernel
def run_frames(worlds, exits, stick, frames):
    for _ in range(frames):
        if worlds[0].outcome == PLAYING:
            advance(worlds[0], exits, stick)


class AtariLevel:
    """The model has no path for the fruit, so here it turns at random."""

    model = atari.MODEL
    FRUIT_FRAMES, CHANGE_FRAMES = 1050, 253
    """From logged games: the fruit's shortest stay, and the wait between levels."""

    def __init__(self, seed, level):
        self.random, self.level, self.worlds = random.Random(seed), level, new_worlds(1)
        self.world, self.fruit = self.worlds[0], min(level, len(FRUITS)) - 1
        number = (level + 1) // 2 if level <= 8 else 4 - level % 2
        self.maze = lay_level(self.world, number, self.fruit, level > len(FRUITS))
        self.exits, self.world.clock = lattice.exits_of(self.maze), self.random.randrange(256)
        self.frames, self.fruits_come, self.fruit_gone_at = self.CHANGE_FRAMES, 0, 0
        self.fruit_missed = 0
        self.begin_life()

    def begin_life(self):
        place_at_start(self.world, self.random.randrange(4))

    def state(self, elapsed):
        world, place = self.world, (self.world.fruit_x, self.world.fruit_y)
        fruit = Fruit(FRUITS[self.fruit], *lattice.to_screen(*place)) if place[0] else None
        belief = atari.Belief(
            self.worlds, NO_MOVES, int(world.fruit_heading), self.fruits_come, self.fruit
        )
        return state_of(self, belief, elapsed, fruit, int(world.fright_ticks) * TICK_FRAMES)

    def hold(self, way, frames):
        world, self.frames = self.world, self.frames + frames
        if world.fruit_x:
            for _ in range(frames):
                self._steer_fruit()
                run_frames(self.worlds, self.exits, STICK_TOWARD[way], 1)
        else:
            run_frames(self.worlds, self.exits, STICK_TOWARD[way], frames)
        is_due = self.fruits_come < FRUITS_A_LEVEL and not world.fruit_x
        if is_due and world.pills_eaten >= FRUIT_AFTER_PILLS[self.fruits_come]:
            row = self.random.choice(np.flatnonzero(self.exits[:, 0] >> LEFT & 1).tolist())
            world.fruit_x, world.fruit_heading = self.random.choice([(12, RIGHT), (163, LEFT)])
            world.fruit_y, self.fruit_gone_at = lattice.ROW_Y[row], self.frames + self.FRUIT_FRAMES
            self.fruits_come += 1
        elif world.fruit_x and (self.frames > self.fruit_gone_at or world.outcome != PLAYING):
            world.fruit_x, self.fruit_missed = 0, self.fruit_missed + 1

    def _steer_fruit(self):
        world = self.world
        if world.clock % 4 == 3 and (ways := exits_at(self.exits, world.fruit_x, world.fruit_y)):
            onward = [way for way in range(4) if ways >> way & 1 and way != world.fruit_heading ^ 2]
            world.fruit_heading = self.random.choice(onward or [world.fruit_heading])

    @property
    def points(self):
        """Less what the moment of the last pill costs in the next level's fruit."""
        if self.level < len(FRUITS):
            return int(self.world.points)
        coming = FRUIT_POINTS[FRUITS[next_late_fruit(self.fruit, int(self.world.clock))]]
        return int(self.world.points) - FRUITS_A_LEVEL * (max(FRUIT_POINTS.values()) - coming)


class ArcadeLevel:
    model = arcade.MODEL

    def __init__(self, seed, level):
        self.game, self.level, self.random = SimulatedGame(seed, level), level, random.Random(~seed)
        self.world, self.maze, self.fruit_missed = self.game.world, self.game.maze, FRUITS_A_LEVEL
        self.dice = self.random.getrandbits(31)
        self.begin_life()

    def begin_life(self):
        self.game.lives = 1
        while self.game.phase is not Phase.PLAY:
            self.game.advance(Joystick.NOOP)

    def state(self, elapsed):
        worlds = copy_records(self.game.worlds)
        worlds["chance"] = self.dice
        return state_of(
            self, arcade.Belief(worlds, NO_MOVES), elapsed, None, self.world.fright_frames
        )

    def hold(self, way, frames):
        world, stick = self.world, Joystick.toward(DIRECTIONS[way])
        end, had_fruit, points = (world.clock + frames) & 255, world.fruit_x, world.points
        while (world.clock != end or world.pause_frames) and world.outcome == PLAYING:
            self.game.advance(stick)
        is_gone = had_fruit and not world.fruit_x
        self.fruit_missed -= bool(is_gone and world.points - points >= world.fruit_points)

    @property
    def frames(self):
        return self.game.frames + WAIT_FRAMES[Phase.LEVEL_CLEAR]

    @property
    def points(self):
        return self.game.score


LEVELS = {"atari": AtariLevel, "arcade": ArcadeLevel}


def state_of(level, belief, elapsed, fruit, fright_frames):
    return GameState(
        frame=0,
        edition="",
        phase=Phase.PLAY,
        maze=level.maze,
        level=level.level,
        fruit=fruit,
        fright_frames=int(fright_frames),
        elapsed_frames=elapsed,
        inferred=belief,
    )


def play(planner, level):
    planner.reset(0)
    world, elapsed, ghosts, deaths = level.world, 1, 0, 0
    while world.pills_left and level.frames < MOST_FRAMES:
        plan, _ = planner.think(level.state(elapsed))
        way = int(plan.ways[plan.steps_done])
        elapsed, edible = TICK_FRAMES - int(world.clock) % TICK_FRAMES, world.edible.sum()
        chain, power_pills = int(world.chain), world.power_pills
        level.hold(way, elapsed)
        chain = chain if power_pills == world.power_pills else 0
        is_fourth = chain == 3 and edible and not world.edible.any() and world.chain == 0
        last = 4 if is_fourth and world.pause_ticks else int(world.chain)
        ghosts += sum(200 << link for link in range(chain, last))
        if world.outcome == CAUGHT:
            deaths += 1
            level.begin_life()
            planner.reset(0)
    return Outcome(level.points, ghosts, level.fruit_missed, level.frames, deaths)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("edition", choices=LEVELS)
    parser.add_argument("candidates", nargs="*", default=[""])
    parser.add_argument("--levels", type=int, nargs="+", default=[9, 10])
    parser.add_argument("--games", type=int, default=40)
    parser.add_argument("--seed", type=int, default=1000)
    parser.add_argument("--rate", type=float, default=4.2, help="points that a frame is worth")
    options = parser.parse_intermixed_args()
    for candidate in options.candidates:
        settings = [tomllib.loads(setting) for setting in reversed(candidate.split())]
        planner = create_agent("planner", dict(ChainMap(*settings)))
        levels = [
            LEVELS[options.edition](options.seed + game, options.levels[game % len(options.levels)])
            for game in range(options.games)
        ]
        start = process_time()
        outcomes = [play(planner, level) for level in levels]
        net = [each.points - options.rate * each.frames for each in outcomes]
        mean, total = Outcome(*np.mean(outcomes, axis=0)), Outcome(*np.sum(outcomes, axis=0))
        print(
            f"net {statistics.fmean(net):+6.0f} ±{statistics.stdev(net) / len(net) ** 0.5:4.0f}, "
            f"{mean.points / mean.frames:.2f} a frame, {mean.frames:.0f} frames, "
            f"ghosts {mean.ghosts:5.0f}, {total.fruit_missed} fruit missed, {total.deaths} deaths, "
            f"{process_time() - start:.0f} s: {candidate or 'the defaults'}",
            flush=True,
        )


if __name__ == "__main__":
    main()
