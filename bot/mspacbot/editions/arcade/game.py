"""Whole games in the forward model: lives, levels, fruit and the waits between them."""

import random

import numpy as np

from mspacbot.core.arrays import Ints
from mspacbot.core.compiled import first, kernel
from mspacbot.core.joystick import Joystick
from mspacbot.core.state import Phase
from mspacbot.editions.arcade.lattice import MIDDLE_Y, TILE
from mspacbot.editions.arcade.layouts import Board, known_board, maze_of_level
from mspacbot.editions.arcade.levels import PILLS_FOR_FRUIT
from mspacbot.editions.arcade.model import advance
from mspacbot.editions.arcade.tiles import TILES, exits_of
from mspacbot.editions.arcade.world import (
    lay_pills,
    new_worlds,
    place_at_start,
    set_ghosts,
    set_level,
)
from mspacbot.editions.scoring import FRUIT_POINTS, FRUITS, SPARE_LIFE_SCORE
from mspacbot.editions.worlds import CAUGHT, CLEARED, GHOSTS, LEFT, RIGHT, World, Worlds

WAIT_FRAMES = {Phase.READY: 121, Phase.DYING: 241, Phase.LEVEL_CLEAR: 240}
"""How long each wait lasts, as measured on the remake. Its intermissions are left out."""
SPARE_LIVES = 2
FRUIT_ENTRY_PIXELS = 11
LATE_FRUIT_ODDS = (5, 5, 5, 5, 4, 4, 4)
"""The machine's odds in 32 for each of `FRUITS`, from level 8 on (Mark Spaeth, 2002)."""


@kernel
def _advance_first(worlds: Worlds, exits: Ints, stick: int, chance: int) -> None:
    """Advance `worlds[0]`. Passing a lone record to a kernel takes longer than the frame does."""
    worlds[0].chance = chance
    advance(worlds[0], exits, stick)


class SimulatedGame:
    def __init__(
        self, seed: int, level: int = 1, board: Board | None = None, ghosts: int = GHOSTS
    ) -> None:
        """With a `board`, every level is played on it."""
        self.worlds = new_worlds(1)
        set_ghosts(self.world, ghosts)
        self._only_board = board
        self.level, self.lives, self.frames = level, SPARE_LIVES, 0
        self.fruit_kind = FRUITS[0]
        self._random = random.Random(seed)
        self._has_won_a_life = False
        self._begin_level()

    @property
    def world(self) -> World:
        """A view of `worlds[0]`. It is not stored, since a copy of the game would detach it."""
        world: World = self.worlds[0]
        return world

    @property
    def score(self) -> int:
        return int(first(self.worlds, "points"))

    @property
    def is_over(self) -> bool:
        return self.phase is Phase.GAME_OVER

    def advance(self, stick: Joystick) -> None:
        self.frames += 1
        self.frames_in_phase += 1
        if self.phase is Phase.PLAY:
            self._play(stick)
        elif self.frames_in_phase == WAIT_FRAMES.get(self.phase):
            self._end_wait()

    def _play(self, stick: Joystick) -> None:
        world = self.world
        eaten = world["pills_eaten"]
        _advance_first(self.worlds, self._exits, stick.value, self._random.getrandbits(31))
        if world["pills_eaten"] != eaten and eaten + 1 in PILLS_FOR_FRUIT and not world["fruit_x"]:
            self._bring_fruit()
        if not self._has_won_a_life and self.score >= SPARE_LIFE_SCORE:
            self._has_won_a_life, self.lives = True, self.lives + 1
        if world["outcome"] == CAUGHT:
            self._enter(Phase.DYING)
        elif world["outcome"] == CLEARED:
            self._enter(Phase.LEVEL_CLEAR)

    def _end_wait(self) -> None:
        if self.phase is Phase.READY:
            self._enter(Phase.PLAY)
        elif self.phase is Phase.LEVEL_CLEAR:
            self.level += 1
            self._begin_level()
        elif self.lives:
            self.lives -= 1
            place_at_start(self.world, True)
            self._enter(Phase.READY)
        else:
            self._enter(Phase.GAME_OVER)

    def _begin_level(self) -> None:
        self.board = self._only_board or known_board(maze_of_level(self.level))
        self.maze = self.board.maze
        self._exits = exits_of(self.maze)
        set_level(self.world, self.level)
        lay_pills(self.world, *self.board, eaten=0)
        place_at_start(self.world, False)
        self._enter(Phase.READY)

    def _enter(self, phase: Phase) -> None:
        self.phase, self.frames_in_phase = phase, 0

    def _bring_fruit(self) -> None:
        world, choose = self.world, self._random.choice
        if not (tunnel_rows := np.flatnonzero(self._exits[TILES, :, 0]).tolist()):
            return
        if self.level <= len(FRUITS):
            self.fruit_kind = FRUITS[self.level - 1]
        else:
            [self.fruit_kind] = self._random.choices(FRUITS, LATE_FRUIT_ODDS)
        row = choose(tunnel_rows)
        entries = (FRUIT_ENTRY_PIXELS, RIGHT), (world["width"] - 2 - FRUIT_ENTRY_PIXELS, LEFT)
        world["fruit_x"], world["fruit_heading"] = choose(entries)
        world["fruit_y"], world["fruit_laps"] = row * TILE + MIDDLE_Y, 0
        world["fruit_points"] = FRUIT_POINTS[self.fruit_kind]
