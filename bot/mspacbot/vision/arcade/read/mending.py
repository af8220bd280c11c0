"""Correcting the board in play: where anyone walks is floor, and where she is stopped is wall."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Annotated

import numpy as np
from pydantic import Field

from mspacbot.core.arrays import Ints, Picture
from mspacbot.core.errors import InputError
from mspacbot.core.joystick import Joystick
from mspacbot.core.maze import Maze
from mspacbot.core.records import Count
from mspacbot.core.state import GhostState
from mspacbot.editions.arcade.lattice import MOST_TILES, ROWS_ABOVE, TILE, cells_of
from mspacbot.editions.arcade.layouts import maze_from_tiles
from mspacbot.vision.arcade.legend import Tile
from mspacbot.vision.arcade.read.blobs import is_on_middle
from mspacbot.vision.arcade.reading import Reading

_STOPPED_PICTURES = 30
"""She is blocked after ignoring a key for this many pictures of ghosts moving. Lag is far less."""
_WALKED_PICTURES, _NEAR_MIDDLE_PIXELS = 3, 1
_MOST_CHANGES = 200

_Index = Annotated[int, Field(ge=0, lt=MOST_TILES**2)]
_Place = tuple[float, float]


@dataclass
class Mender:
    """Every field is plain data, so `asdict` saves it. Tiles are counted in reading order."""

    opened: list[_Index] = field(default_factory=list)
    closed: list[_Index] = field(default_factory=list)
    walked_walls: list[_Index] = field(default_factory=list)
    """The latest tiles that someone walked on though they are not floor, once for each picture."""
    her: _Place | None = None
    has_moved: bool = False
    pushing: tuple[int, Count] = (0, 0)
    """The joystick's last value, and for how many pictures she has not moved under it."""
    ghosts: list[_Place] = field(default_factory=list)

    def maze_of(self, tiles: Picture) -> tuple[Maze, Ints] | None:
        """The corrected maze and each node's tile, or `None` if the tiles make no maze."""
        kinds = (tiles & ~np.uint8(Tile.PILL)).tobytes()
        return _maze_of(kinds, len(tiles), tuple(self.opened), tuple(self.closed))

    def watch(self, reading: Reading, tiles: Picture, held: Joystick) -> None:
        maze, her = reading.maze, reading.player and reading.player[:2]
        if maze.number or len(self.opened) + len(self.closed) > _MOST_CHANGES:
            return
        ghosts = [
            (ghost.x, ghost.y) for ghost in reading.ghosts if ghost.state is GhostState.NORMAL
        ]
        walkers = [place for place in ghosts if place not in self.ghosts]
        for x, y in [*walkers, her] if her and her != self.her else walkers:
            if (
                is_on_middle(x, y, _NEAR_MIDDLE_PIXELS)
                and (tile := _tile_at(tiles, x, y)) is not None
            ):
                self._walk_on(tile, tiles, is_her=(x, y) == her, is_penned=maze.in_pen(x, y))
        is_stopped = her == self.her and held.value == self.pushing[0]
        self.has_moved |= bool(her and self.her and her != self.her)
        are_ghosts_moving = any(not maze.in_pen(*place) for place in walkers)
        self.pushing = held.value, (self.pushing[1] + are_ghosts_moving) * is_stopped
        self.her, self.ghosts = her, ghosts
        if her and self.has_moved and self.pushing[1] == _STOPPED_PICTURES:
            for way in held.directions:
                tile = _tile_at(tiles, her[0] + way.dx * TILE, her[1] + way.dy * TILE)
                if tile is None or tile in self.closed:
                    continue
                if tiles.flat[tile] == Tile.FLOOR or tile in self.opened:  # Never one with a pill.
                    self.closed.append(tile)

    def _walk_on(self, tile: int, tiles: Picture, is_her: bool, is_penned: bool) -> None:
        if tile in self.closed:  # A ghost may pass where she cannot, as through a door.
            self.closed = [each for each in self.closed if each != tile or not is_her]
        elif tiles.flat[tile] % Tile.PILL != Tile.FLOOR and tile not in self.opened:
            self.walked_walls = [*self.walked_walls[-30:], *[tile] * (is_her or not is_penned)]
            if self.walked_walls.count(tile) >= _WALKED_PICTURES:
                self.opened.append(tile)


def _tile_at(tiles: Picture, x: float, y: float) -> int | None:
    row, column = int(y // TILE) - ROWS_ABOVE, int(x // TILE)
    return (
        row * tiles.shape[1] + column
        if 0 <= row < len(tiles) and 0 <= column < tiles.shape[1]
        else None
    )


@lru_cache(maxsize=8)
def _maze_of(
    kinds: bytes, rows: int, opened: tuple[int, ...], closed: tuple[int, ...]
) -> tuple[Maze, Ints] | None:
    tiles = np.frombuffer(kinds, np.uint8).copy()
    for changed, kind in (opened, Tile.FLOOR), (closed, Tile.WALL):
        tiles[[tile for tile in changed if tile < len(tiles)]] = kind
    tiles = tiles.reshape(rows, -1)
    try:
        maze = maze_from_tiles(*(tiles == kind for kind in (Tile.FLOOR, Tile.PEN, Tile.DOOR)))
    except InputError:
        return None
    down, across = cells_of(maze)
    down = down - ROWS_ABOVE
    is_on_board = (down >= 0) & (down < rows) & (across >= 0) & (across < tiles.shape[1])
    return maze, np.where(is_on_board, down * tiles.shape[1] + across, 0)
