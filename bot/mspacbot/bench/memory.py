"""The cartridge's memory: ground truth for tests, benchmarks and fitting. Agents never see it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mspacbot.bench.account import LevelRules, Truth
from mspacbot.core.arrays import Point
from mspacbot.core.joystick import Direction
from mspacbot.core.state import GhostState, Phase
from mspacbot.devices.console import Console
from mspacbot.editions.atari import world as worlds
from mspacbot.editions.atari.lattice import (
    NEAREST_COLUMN,
    NEAREST_ROW,
    PILL_COLUMNS,
    POWER_PILL_CELLS,
    ROWS,
    to_screen,
)
from mspacbot.editions.scoring import FRUIT_POINTS, FRUITS
from mspacbot.editions.worlds import GHOSTS, World

MAZE = 0
GHOST_FLAGS = 1  # Four ghosts, in the order of `world.GHOST_NAMES`.
PLAYER_FLAGS = 5
GHOST_X = 6
PLAYER_X = 10
FRUIT_X = 11
GHOST_Y = 12
PLAYER_Y = 16
FRUIT_Y = 17
TUNNEL_AND_CHASE_BITS = 18
VARIATION = 19  # The number of ghosts, less one.
CLOCK = 30
TUNE = 39  # The note being played, which also drives every pause. 255 while she can move.
PILLS = 59  # Three bytes a row.
FRIGHT = 116
POWER_PILLS = 117
SCATTER = 118
PILLS_EATEN = 119
SCORE = 120  # Three bytes of packed decimal, lowest first.
FRUIT_AND_LIVES = 123

PILLS_IN_MAZE = (154, 150, 158, 154)
# For each column of pills from the left: which of its row's bytes, and which bit.
_PILL_BYTES = np.array([0, 1, 1, 1, 1, 2, 2, 2, 2, 1, 1, 1, 1, 2, 2, 2, 2, 0])
_PILL_BITS = 1 << np.array([6, 7, 5, 3, 1, 0, 2, 4, 6, 6, 4, 2, 0, 1, 3, 5, 7, 4])
_POWER_PILL_BITS = (0x20, 0x08, 0x10, 0x04)
_PHASE_FROM_NOTE = (
    (0xFF, Phase.PLAY),
    (0x49, Phase.DYING),
    (0x37, Phase.LEVEL_CLEAR),
    (0x33, Phase.PAUSE),
    (0x00, Phase.READY),
)
_PHASES = [next(phase for first, phase in _PHASE_FROM_NOTE if note >= first) for note in range(256)]
_ARE_EYES = bytes(not flags & 4 and flags >> 4 & 7 == worlds.EYES for flags in range(256))

OPENING_FRAMES, READY_FRAMES, LEVEL_CLEAR_FRAMES = 264, 120, 129
"""The measured waits before the first level and before any other, and the least after each."""
PILL_FRAMES = (8 + 2) / 0.75
"""Pills lie 8 pixels apart across, where she goes 0.75 a frame, and each costs her 2 more."""


@dataclass(frozen=True)
class Memory:
    """The 128 bytes as one frame left them. Sprites are drawn from them on the next frame."""

    ram: NDArray[np.uint8]

    @classmethod
    def of(cls, console: Console) -> "Memory":
        return cls(console.ale.getRAM())

    def __getitem__(self, address: int) -> int:
        return int(self.ram[address])

    @property
    def phase(self) -> Phase:
        return _PHASES[self[TUNE]]

    @property
    def maze(self) -> int:
        return self[MAZE] + 1

    @property
    def lives(self) -> int:
        return self[FRUIT_AND_LIVES] & 3

    @property
    def ghosts(self) -> int:
        return self[VARIATION] + 1

    @property
    def score(self) -> int:
        """The score as shown. The last digit in memory only notes that the spare life was given."""
        return int(self.ram[SCORE : SCORE + 3][::-1].tobytes().hex()) // 10 * 10

    @property
    def player(self) -> Point:
        return to_screen(self[PLAYER_X], self[PLAYER_Y])

    @property
    def player_direction(self) -> Direction:
        return Direction(self[PLAYER_FLAGS] & 3)

    @property
    def fruit_kind(self) -> str:
        return FRUITS[self[FRUIT_AND_LIVES] >> 4]

    @property
    def fruit(self) -> Point | None:
        return to_screen(self[FRUIT_X], self[FRUIT_Y]) if self[FRUIT_X] else None

    def ghost(self, index: int) -> Point:
        return to_screen(self[GHOST_X + index], self[GHOST_Y + index])

    def ghost_state(self, index: int) -> GhostState:
        return worlds.ghost_state(self.world, index)

    @property
    def pills(self) -> NDArray[np.bool_]:
        """Whether each pill is there, by row and by column of `PILL_COLUMNS`."""
        rows = self.ram[PILLS : PILLS + 3 * ROWS].reshape(ROWS, 3)
        present: NDArray[np.bool_] = rows[:, _PILL_BYTES] & _PILL_BITS > 0
        return present

    @property
    def power_pills(self) -> list[tuple[int, int]]:
        cells = zip(POWER_PILL_CELLS, _POWER_PILL_BITS, strict=True)
        return [cell for cell, bit in cells if self[POWER_PILLS] & bit]

    @cached_property
    def world(self) -> World:
        """The true state in the forward model's form. Pills that lie in walls are left in."""
        world: World = worlds.new_worlds(1)[0]
        world.clock, world.absent_ghosts = self[CLOCK], GHOSTS - self.ghosts
        world.pause_ticks = 0x36 - self[TUNE] if self.phase is Phase.PAUSE else 0
        world.x, world.y = self[PLAYER_X], self[PLAYER_Y]
        world.heading = self.player_direction
        world.chewing = (self[PLAYER_FLAGS] >> 6).bit_count()
        world.pills[:] = self.pills @ (1 << np.array(PILL_COLUMNS))
        world.power_pills = sum(1 << POWER_PILL_CELLS.index(cell) for cell in self.power_pills)
        world.pills_eaten = self[PILLS_EATEN]
        world.pills_left = PILLS_IN_MAZE[self[MAZE]] - self[PILLS_EATEN]
        world.fright_ticks, world.chain = self[FRIGHT] & 63, self[FRIGHT] >> 6
        world.all_chase, world.scatter_count = self[SCATTER] >> 7, self[SCATTER] & 7
        world.fruit_x, world.fruit_y = self[FRUIT_X], self[FRUIT_Y]
        world.fruit_points = FRUIT_POINTS[self.fruit_kind]
        is_late = bool(self[SCATTER] & 0x40)
        worlds.set_level(world, self.maze, self[FRUIT_AND_LIVES] >> 4, self.lives, is_late)
        for index in range(4):
            self._copy_ghost(world, index)
        return world

    def _copy_ghost(self, world: World, index: int) -> None:
        flags = self[GHOST_FLAGS + index]
        mode = flags >> 4 & 7
        world.ghost_x[index], world.ghost_y[index] = self[GHOST_X + index], self[GHOST_Y + index]
        world.ghost_heading[index] = flags & 3
        world.edible[index] = flags >> 7
        world.tunnel_wait[index] = self[TUNNEL_AND_CHASE_BITS] >> (7 - index) & 1
        world.chasers |= (self[TUNNEL_AND_CHASE_BITS] >> (3 - index) & 1) << index
        if flags & 4:
            mode = worlds.WANDER + (flags >> 3 & 7)
        elif mode == worlds.IN_PEN and flags & 8:
            mode = worlds.LEAVING_PEN
        world.mode[index] = mode


def cartridge_truth(console: Console) -> Truth:
    """This runs on every frame, so it reads the bytes directly and not through `Memory`."""
    ram = console.ale.getRAM().tobytes()
    ghosts = ram[GHOST_FLAGS : GHOST_FLAGS + ram[VARIATION] + 1]
    return Truth(
        phase=_PHASES[ram[TUNE]],
        score=console.score,
        cell=(NEAREST_ROW.item(ram[PLAYER_Y]), NEAREST_COLUMN.item(ram[PLAYER_X])),
        pills_eaten=ram[PILLS_EATEN],
        power_pills_left=(ram[POWER_PILLS] & sum(_POWER_PILL_BITS)).bit_count(),
        is_fright=max(ghosts) >> 7 > 0,
        eyes=ghosts.translate(_ARE_EYES),
        fruit_points=FRUIT_POINTS[FRUITS[ram[FRUIT_AND_LIVES] >> 4]] if ram[FRUIT_X] else 0,
    )


def cartridge_rules(console: Console, level: int) -> LevelRules:
    """Call it as the level begins. A late level counts bananas, which good timing can secure."""
    memory = Memory.of(console)
    return LevelRules(
        pills=PILLS_IN_MAZE[memory[MAZE]],
        edible_ghosts=memory.ghosts,
        fruit_points=FRUIT_POINTS[FRUITS[min(level, len(FRUITS)) - 1]],
        is_fruit_random=False,
        pill_frames=PILL_FRAMES,
        fixed_frames=(OPENING_FRAMES if level == 1 else READY_FRAMES) + LEVEL_CLEAR_FRAMES,
        is_late=level > len(FRUITS),
    )


def set_clock(console: Console, clock: int) -> None:
    """Call it before the first frame. On a real console the counter runs from power-on."""
    console.ale.setRAM(CLOCK, clock)


def skip_level(console: Console) -> None:
    """Write memory so that the level ends. For tests of the reader: never in a scored game."""
    console.ale.setRAM(PILLS_EATEN, PILLS_IN_MAZE[Memory.of(console)[MAZE]])


def set_lives(console: Console, lives: int) -> None:
    """Write memory to give her spare lives. For tests of the reader: never in a scored game."""
    console.ale.setRAM(FRUIT_AND_LIVES, Memory.of(console)[FRUIT_AND_LIVES] & 0xF0 | lives)
