"""An endless game on the Atari forward model, and random playouts to judge a move by."""

from typing import Any

import numpy as np

from mspacbot.core.arrays import Ints
from mspacbot.core.chance import draw
from mspacbot.core.compiled import inner_kernel, kernel, record_type
from mspacbot.core.joystick import Direction
from mspacbot.core.maze import Maze
from mspacbot.core.state import Fruit, GameState, Phase, Player
from mspacbot.editions.atari import lattice, world
from mspacbot.editions.atari.edition import ATARI
from mspacbot.editions.atari.forward_model import MODEL
from mspacbot.editions.atari.lattice import COLUMNS, NEAREST_COLUMN, NEAREST_ROW, POWER_PILL_CELLS
from mspacbot.editions.atari.layouts import LAYOUTS, layout_cells
from mspacbot.editions.atari.mazes import CELL_OF_COLUMN, maze_from_cells
from mspacbot.editions.atari.model import advance
from mspacbot.editions.scoring import FRUIT_POINTS, FRUITS
from mspacbot.editions.worlds import (
    CAUGHT,
    CLEARED,
    PLAYING,
    STICK_TOWARD,
    SURVIVAL_FRAMES,
    TICK_FRAMES,
    World,
    Worlds,
)

FRUIT_AFTER_PILLS = (50, 100)
FRUIT_FRAMES = 600
"""The model knows no path for the fruit, so it appears anywhere and stays about this long."""
MOST_LEVEL_FRAMES = 6000
"""A level ends after this long, so that a player that stops eating cannot fill the data."""
PLAYOUTS = 16
"""More playouts would find narrower escapes, which the features cannot tell from traps."""
PLAYOUT_FRAMES = 180
DISCOUNT_A_FRAME = 0.9885
"""The discount for each frame, at which points lose half their worth in a second."""
POWER_PILL_PRICE = 60
"""A power pill is charged a little over its 50 points, so it pays only if she eats ghosts."""
CAUGHT_EVERY_TIME = -1.0
_DICE = record_type([("chance", np.int64)])


class Practice:
    """An endless game on the forward model, which is many times as quick as the emulator.

    She never runs out of lives. Each level has a random maze, fruit and length of fright.
    """

    def __init__(self, random: np.random.Generator) -> None:
        self._random = random
        self.worlds = world.new_worlds(1)
        self._world = self.worlds[0]
        self._begin_level()

    def hold(self, way: Direction, frames: int) -> None:
        _run(self.worlds, self.exits, STICK_TOWARD[way], frames)
        self._level_frames += frames
        if self._world.outcome == CLEARED or self._level_frames > MOST_LEVEL_FRAMES:
            self._begin_level()
        elif self._world.outcome == CAUGHT:
            self._begin_life()
        self._tend_fruit()

    def best_playout(self, way: Direction, node: int, seed: int) -> float:
        """Her points for going `way` to `node` and on at random. Negative if she is caught."""
        rows, columns = lattice.cells_of(self.maze)
        cell = int(rows[node] * lattice.COLUMNS + columns[node])
        return best_playout(self.worlds, self.exits, int(way), cell, seed)

    def state(self) -> GameState:
        now, (rows, columns) = self._world, lattice.cells_of(self.maze)
        fruit_place = lattice.to_screen(int(now.fruit_x), int(now.fruit_y))
        player = Player(*lattice.to_screen(int(now.x), int(now.y)), Direction(now.heading))
        return GameState(
            frame=self._level_frames,
            edition=ATARI.name,
            phase=Phase.PLAY,
            maze=self.maze,
            player=player,
            ghosts=MODEL.ghosts_of(now),
            fruit=Fruit(self._fruit, *fruit_place) if now.fruit_x else None,
            pills=(now.pills[rows] >> columns & 1).astype(np.bool_),
            power_pills=lattice.power_pill_bits(self.maze) & now.power_pills != 0,
            fright_frames=int(now.fright_ticks) * TICK_FRAMES,
        )

    def _begin_level(self) -> None:
        now, number = self._world, int(self._random.choice(list(LAYOUTS)))
        level = int(self._random.integers(len(FRUITS) + 1))
        fruit = min(level, len(FRUITS) - 1)
        self.maze = lay_level(now, number, fruit, is_late=level > fruit)
        self.exits = lattice.exits_of(self.maze)
        self._fruit, self._fruits_due = FRUITS[fruit], list(FRUIT_AFTER_PILLS)
        self._level_frames = self._fruit_gone_frame = 0
        self._begin_life()

    def _begin_life(self) -> None:
        self._world.clock = self._random.integers(256)
        world.place_at_start(self._world, int(self._random.integers(world.CORNERS)))

    def _tend_fruit(self) -> None:
        now = self._world
        if self._fruits_due and now.pills_eaten >= self._fruits_due[0]:
            del self._fruits_due[0]
            point = self.maze.points[self._random.integers(len(self.maze))]
            now.fruit_x, now.fruit_y = lattice.from_screen(*point)
            now.fruit_heading = self._random.integers(len(Direction))
            self._fruit_gone_frame = self._level_frames + FRUIT_FRAMES
        elif self._level_frames > self._fruit_gone_frame:
            now.fruit_x = 0


def lay_level(now: World, number: int, fruit: int, is_late: bool) -> Maze:
    """Fill a world with the pills of maze `number`, and that level's rules."""
    world.set_level(now, number, fruit, lives=2, is_late=is_late)
    cells = layout_cells(number)
    maze = maze_from_cells((cells == "#").tobytes())
    assert maze is not None
    pills = cells[:, CELL_OF_COLUMN] == "."
    now.pills[:], now.power_pills = pills @ (1 << np.arange(lattice.COLUMNS)), 0b1111
    now.pills_left, now.pills_eaten = pills.sum() + len(lattice.POWER_PILL_CELLS), 0
    now.points, now.fruit_points = 0, FRUIT_POINTS[FRUITS[fruit]]
    return maze


@kernel
def _run(worlds: Worlds, exits: Ints, stick: int, frames: int) -> None:
    """Hold `stick` for `frames` frames, not counting those of a pause."""
    now = worlds[0]
    while frames > 0 and now.outcome == PLAYING:
        advance(now, exits, stick)
        frames -= now.pause_ticks == 0


@kernel
def best_playout(worlds: Worlds, exits: Ints, way: int, cell: int, seed: int) -> float:
    """The best value of the playouts that she survives, going `way` into `cell` and then on."""
    trial, dice = worlds.copy(), np.zeros(1, dtype=_DICE)
    dice[0].chance = seed
    best = CAUGHT_EVERY_TIME
    for _ in range(PLAYOUTS):
        trial[0] = worlds[0]
        best = max(best, _play_out(trial[0], exits, way, cell, dice[0]))
    return best


@inner_kernel
def _play_out(now: World, exits: Ints, way: int, goal: int, dice: Any) -> float:
    """Her discounted points in one playout. From `goal` on, she takes any way but back."""
    earned, weight, last, has_arrived = 0.0, 1.0, goal, False
    for frame in range(PLAYOUT_FRAMES):
        row, column = NEAREST_ROW[now.y], NEAREST_COLUMN[now.x]
        cell = row * COLUMNS + column
        if cell != last if has_arrived else cell == goal and now.heading == way:
            way = _any_of(exits[row, column] & ~(1 << (now.heading ^ 2)), dice)
            last, has_arrived = cell, True
        points, power_pills = now.points, now.power_pills
        advance(now, exits, STICK_TOWARD[way])
        earned += weight * (now.points - points)
        if power_pills != now.power_pills and now.pills_left >= len(POWER_PILL_CELLS):
            earned -= weight * POWER_PILL_PRICE
        weight *= DISCOUNT_A_FRAME
        if now.outcome == CAUGHT and frame < SURVIVAL_FRAMES:
            return CAUGHT_EVERY_TIME
        if now.outcome != PLAYING:
            break
    return max(earned, 0.0)


@inner_kernel
def _any_of(ways: int, dice: Any) -> int:
    """A random one of the directions whose bits are set. No maze has a dead end."""
    way = draw(dice, 4)
    while not ways >> way & 1:
        way = draw(dice, 4)
    return way
