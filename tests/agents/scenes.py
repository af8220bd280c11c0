"""Game states drawn as text."""

import numpy as np

from mspacbot.core.joystick import Direction
from mspacbot.core.state import Fruit, GameState, Ghost, GhostName, GhostState, Phase, Player
from tests.search.mazes import CELL, cells_of, maze_of

HEADINGS = dict(zip("^>v<", Direction, strict=True))
GHOSTS = {
    "G": (GhostState.NORMAL, None),
    "L": (GhostState.NORMAL, Direction.LEFT),
    "R": (GhostState.NORMAL, Direction.RIGHT),
    "e": (GhostState.EDIBLE, None),
    "8": (GhostState.EYES, None),
}


def scene(*rows, shift=0.0, **fields):
    """She is `^>v<`; `.` and `o` are pills and `%` a fruit. `G` is a ghost, `L` and `R` are ghosts
    that head left and right, `e` is an edible one and `8` its eyes."""
    maze = maze_of(rows)
    marks = np.array([rows[y][x] for x, y in cells_of(rows)])
    things = list(zip(marks, maze.points, strict=True))
    [player] = [Player(x + shift * CELL, y, HEADINGS[m]) for m, (x, y) in things if m in HEADINGS]
    ghosts = [(*point, *GHOSTS[mark]) for mark, point in things if mark in GHOSTS]
    drawn = {
        "edition": "atari",
        "phase": Phase.PLAY,
        "ghosts": tuple(Ghost(name, *each) for name, each in zip(GhostName, ghosts, strict=False)),
        "fruit": next((Fruit("cherry", *point) for mark, point in things if mark == "%"), None),
        "pills": marks == ".",
        "power_pills": marks == "o",
        "fright_frames": 400,
    }
    return GameState(frame=0, maze=maze, player=player, **drawn | fields)
