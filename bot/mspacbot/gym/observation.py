"""A `GameState` as a vector of fixed size. docs/python.md gives its layout."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import NDArray

from mspacbot.core.arrays import Ints
from mspacbot.core.joystick import Direction
from mspacbot.core.maze import Grid, Maze
from mspacbot.core.state import Fruit, GameState, Ghost, GhostName, GhostState, Phase, Player
from mspacbot.editions.registry import EDITIONS

_FULL_SCALE = {"fright_frames": 600, "lives": 4, "level": 20}
"""The value at which each figure reaches 1 in the vector."""


def state_vector(state: GameState) -> NDArray[np.float32]:
    """Numbers from 0 to 1, as many for every state of an edition. What is unknown is 0."""
    edition = EDITIONS[state.edition]
    width, height = (state.maze and state.maze.picture_size) or (edition.width, edition.height)

    def place(sprite: Player | Ghost | Fruit | None) -> list[float]:
        return [1, sprite.x / width, sprite.y / height] if sprite else [0, 0, 0]

    numbers = place(state.player) + _one_hot(Direction, state.player and state.player.direction)
    for ghost in _in_order(state):
        numbers += place(ghost) + _one_hot(Direction, ghost and ghost.direction)
        numbers += _one_hot(GhostState, ghost and ghost.state)
    numbers += place(state.fruit) + _one_hot(Phase, state.phase)
    numbers += [(getattr(state, name) or 0) / most for name, most in _FULL_SCALE.items()]
    grids = np.zeros((3, len(edition.grid.rows_y) * len(edition.grid.columns_x)))
    if state.maze is not None:
        cells = _cells_of(state.maze, edition.grid)
        grids[0, cells] = grids[1, cells[state.pills]] = grids[2, cells[state.power_pills]] = 1
    return np.concatenate([numbers, grids.ravel()], dtype=np.float32).clip(0, 1)


def state_space(edition: str) -> Box:
    return Box(0, 1, state_vector(GameState(0, edition)).shape)


def _one_hot(choices: Iterable[object], value: object) -> list[float]:
    return [float(choice is value) for choice in choices]


def _in_order(state: GameState) -> list[Ghost | None]:
    """The ghosts in the order of their colours. One of unknown colour takes a free place.

    Of more ghosts than there are colours, those nearest to her are kept.
    """
    ghosts, her = list(state.ghosts), state.player
    if her and len(ghosts) > len(GhostName):
        ghosts = sorted(ghosts, key=lambda ghost: abs(ghost.x - her.x) + abs(ghost.y - her.y))
        del ghosts[len(GhostName) :]
    named = {ghost.name: ghost for ghost in ghosts}
    unnamed = (ghost for ghost in ghosts if ghost.name is None)
    return [named.get(name) or next(unnamed, None) for name in GhostName]


@lru_cache(maxsize=8)
def _cells_of(maze: Maze, grid: Grid) -> Ints:
    """A board of another size is stretched or shrunk to the edition's grid."""
    own = grid.fitted(maze.picture_size, maze.height < np.inf) if grid.fitted else grid
    x, y = maze.centres.T
    rows = np.searchsorted(own.rows_y, y) * len(grid.rows_y) // len(own.rows_y)
    columns = np.searchsorted(own.columns_x, x) * len(grid.columns_x) // len(own.columns_x)
    return np.asarray(rows * len(grid.columns_x) + columns)
