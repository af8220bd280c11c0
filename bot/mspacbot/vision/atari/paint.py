"""Draw a state much as the cartridge would, but with every sprite at once."""

from functools import lru_cache

import numpy as np

from mspacbot.core.arrays import Picture
from mspacbot.core.joystick import Direction
from mspacbot.core.maze import Maze
from mspacbot.core.state import GameState, GhostName, GhostState
from mspacbot.editions.atari.edition import ATARI
from mspacbot.editions.atari.layouts import LAYOUTS, wall_mask
from mspacbot.editions.atari.palette import WALL_INKS, Ink
from mspacbot.editions.atari.shapes import (
    FRUIT_INKS,
    GHOST_INKS,
    MOUTHS,
    SPRITE_HEIGHT,
    SPRITE_WIDTH,
    template,
)
from mspacbot.editions.atari.world import GHOST_NAMES
from mspacbot.vision.atari.read.panel import DIGIT_X, LIFE_X, SCORE_LINE, TOP

_LOOKS = {
    GhostState.EDIBLE: ("edible", Ink.EDIBLE_GHOST),
    GhostState.FLASHING: ("edible", Ink.WHITE),
    GhostState.EYES: ("eyes", Ink.WHITE),
}
_MAZE_ROWS = np.s_[1:172]
_HALF_CORRIDOR = 6


def paint_state(state: GameState) -> Picture:
    assert state.maze is not None
    maze, wall = state.maze, _wall_ink(state.maze)
    picture = _walls(maze).copy()
    for x, y in maze.centres[state.pills].astype(int).tolist():
        picture[y - 1 : y + 1, x - 2 : x + 2] = wall
    for x, y in maze.centres[state.power_pills].astype(int).tolist():
        picture[y - 5 : y + 2, x - 2 : x + 2] = wall
    if fruit := state.fruit:
        _sprite(picture, fruit.kind, FRUIT_INKS[fruit.kind], fruit.x, fruit.y)
    for name, x, y, look, *_ in state.ghosts:
        hunting = "ghost", GHOST_INKS[GHOST_NAMES.index(name or GhostName.RED)]
        _sprite(picture, *_LOOKS.get(look, hunting), x, y)
    if her := state.player:
        way = Direction.LEFT if her.direction is None else her.direction
        mouth = MOUTHS[state.frame // 4 % len(MOUTHS)]
        _sprite(picture, f"player_{way.label}_{mouth}", Ink.PLAYER, her.x, her.y)
    for left in LIFE_X[: state.lives or 0]:
        _stamp(picture, "player_right_1", Ink.SPARE_LIFE, left, TOP)
    for left, digit in zip(DIGIT_X[::-1], str(state.score or 0)[::-1], strict=False):
        _stamp(picture, f"digit_{digit}", Ink.BANANA, left, TOP + SCORE_LINE)
    return picture


def _wall_ink(maze: Maze) -> Ink:
    return WALL_INKS[(maze.number or 1) - 1]


@lru_cache(maxsize=16)
def _walls(maze: Maze) -> Picture:
    """An unknown maze is cut out of solid wall, round its nodes."""
    picture = np.zeros((ATARI.height, ATARI.width), dtype=np.uint8)
    if maze.number in LAYOUTS:
        picture[_MAZE_ROWS] = np.where(wall_mask(maze.number), _wall_ink(maze), Ink.FLOOR)[
            _MAZE_ROWS
        ]
        return picture
    picture[_MAZE_ROWS], half = _wall_ink(maze), _HALF_CORRIDOR
    for x, y in maze.centres.astype(int).tolist():
        picture[y - half : y + half, x - half : x + half] = Ink.FLOOR
    return picture


def _sprite(picture: Picture, name: str, ink: Ink, x: float, y: float) -> None:
    _stamp(picture, name, ink, int(x) - SPRITE_WIDTH // 2, int(y) - SPRITE_HEIGHT // 2)


def _stamp(picture: Picture, name: str, ink: Ink, left: int, top: int) -> None:
    rows, columns = template(name).nonzero()
    picture[(top + rows) % ATARI.height, (left + columns) % ATARI.width] = ink
