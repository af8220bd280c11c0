"""Moving along a board's corridors. Places are in tiles, whole at a tile's middle."""

from collections.abc import Callable
from dataclasses import dataclass
from math import floor

import numpy as np

from mspacbot.bench.generated.board import Board
from mspacbot.core.joystick import Direction

UP, RIGHT, DOWN, LEFT = Direction
STEPS = tuple((way.dx, way.dy) for way in Direction)
TINY = 1e-6
Tile = tuple[int, int]


@dataclass(slots=True)
class Mover:
    x: float
    y: float
    way: Direction = LEFT
    next_way: Direction | None = None
    """The way that it will take at the middle of its tile. It is chosen on entering the tile."""
    place: str = "maze"
    """A ghost's may also be "eyes", "entering", "pen" or "leaving", and a fruit's "wandering"."""
    is_edible: bool = False
    wait: float = 0.0
    owed_tiles: float = 0.0
    """The distance carried over to the next tick, since it moves only in whole units."""

    @property
    def tile(self) -> Tile:
        return floor(self.x + 0.5), floor(self.y + 0.5)

    @property
    def to_middle(self) -> float:
        """The distance ahead to the middle of its tile. It is negative once that is passed."""
        (x, y), (dx, dy) = self.tile, STEPS[self.way]
        return (x - self.x) * dx + (y - self.y) * dy

    def tiles_to(self, x: float, y: float) -> float:
        return abs(self.x - x) + abs(self.y - y)

    def stride(self, tiles: float, unit: float) -> float:
        """How far it goes on this tick: a multiple of `unit`, or any distance if that is 0."""
        earned = self.owed_tiles + tiles
        self.owed_tiles = earned % unit if unit else 0.0
        return earned - self.owed_tiles

    def slide(self, x: float, y: float, tiles: float) -> bool:
        """Move toward a place. Returns whether it is there."""
        self.x += max(-tiles, min(tiles, x - self.x))
        self.y += max(-tiles, min(tiles, y - self.y))
        return self.tiles_to(x, y) < TINY


class Corridors:
    """The floor, with its tunnels extended by `hidden` tiles beyond each edge."""

    def __init__(self, board: Board, hidden: int) -> None:
        loop = np.pad(board.floor, hidden, mode="edge")
        self._hidden, (self._height, self._width) = hidden, loop.shape
        tiles = {(x - hidden, y - hidden) for y, x in np.argwhere(loop).tolist()}
        self.ways: dict[Tile, dict[Direction, Tile]] = {tile: {} for tile in tiles}
        """The exits of each tile, in the order in which the machine breaks a tie."""
        for (x, y), ways in self.ways.items():
            for way in (UP, LEFT, DOWN, RIGHT):
                beside = Mover(*self._wrapped(x + way.dx, y + way.dy)).tile
                if beside in tiles:
                    ways[way] = beside
        self._steps: dict[Tile, dict[Tile, int]] = {}

    def _wrapped(self, x: float, y: float) -> tuple[float, float]:
        (column, row), hidden = Mover(x, y).tile, self._hidden
        laps_x, laps_y = (column + hidden) // self._width, (row + hidden) // self._height
        x, y = x - laps_x * self._width, y - laps_y * self._height
        # A place exactly between the two ends must not be rounded onto the wrong one.
        last_x, last_y = self._width - hidden - 0.5 - TINY, self._height - hidden - 0.5 - TINY
        return min(x, last_x), min(y, last_y)

    def onward(self, mover: Mover) -> dict[Direction, Tile]:
        """The ways on from the mover's tile. It may turn back only at a dead end."""
        ways = self.ways[mover.tile]
        return {way: tile for way, tile in ways.items() if way != mover.way ^ 2} or ways

    def steps_to(self, goal: Tile) -> dict[Tile, int]:
        if goal not in self._steps:
            steps, queue = {goal: 0}, [goal]
            for tile in queue:
                for beside in self.ways[tile].values():
                    if beside not in steps:
                        steps[beside] = steps[tile] + 1
                        queue.append(beside)
            self._steps[goal] = steps
        return self._steps[goal]

    def go(self, mover: Mover, tiles: float, way_at_middle: Callable[[], Direction | None]) -> None:
        """Move on. At each tile's middle, `way_at_middle` gives the next way, or None to stop."""
        while tiles > TINY:
            ahead = mover.to_middle
            if abs(ahead) < TINY:
                if (way := way_at_middle()) is None:
                    return
                mover.way, mover.next_way = way, None
            step, (dx, dy) = min(tiles, ahead if ahead >= TINY else 1 + ahead), STEPS[mover.way]
            mover.x, mover.y = mover.x + step * dx, mover.y + step * dy
            if mover.tile not in self.ways:
                mover.x, mover.y = self._wrapped(mover.x, mover.y)
            tiles -= step
