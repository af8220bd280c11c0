"""A first floor, which is all that can be reached from the seeds; and the board's extent."""

import cv2
import numpy as np

from mspacbot.core.arrays import Bools, Ints
from mspacbot.vision.arcade.find.scenery import CELLS, Scenery, TileBox

_LEAST_WALL_CELLS = 4


def flood(scenery: Scenery) -> Bools:
    """Flood from the seeds, on a grid twice as fine as the tiles so that their links are in it."""
    # A few spots are power pills, even in the walls' colour. Many are blocks of wall.
    spots, pills = scenery.spots & (scenery.spots.sum() <= 12), scenery.pills
    walls = scenery.walls & ~spots[..., None, None]
    middle, half = slice(CELLS // 2 - 3, CELLS // 2 + 3), CELLS // 2
    is_open = np.zeros(np.multiply(pills.shape, 2) - 1, np.bool_)
    # A tile is open if it has no wall where the seeds' tiles seldom have any.
    is_clear = np.pad(walls[scenery.seeds].mean(axis=0)[1:-1, 1:-1] < 0.1, 1)
    is_open[::2, ::2] = pills | (walls[..., is_clear].sum(axis=2) < _LEAST_WALL_CELLS)
    for links, lines, dots in (
        (is_open[::2, 1::2], walls[:, :, middle].sum(axis=2), pills),
        (is_open[1::2, ::2].T, walls[..., middle].sum(axis=3).swapaxes(0, 1), pills.T),
    ):
        in_the_way = lines[:, :-1, half:].sum(axis=2) + lines[:, 1:, :half].sum(axis=2)
        links[:] = (in_the_way < _LEAST_WALL_CELLS) | (dots[:, :-1] & dots[:, 1:])
    return seeded(is_open, scenery.seeds, step=2)


def seeded(is_open: Bools, seeds: Bools, step: int = 1) -> Bools:
    """The connected part that has the most seeds."""
    parts = cv2.connectedComponents(is_open.astype(np.uint8), connectivity=4)[1][::step, ::step]
    return np.asarray(parts == 1 + np.bincount(parts[seeds], minlength=2)[1:].argmax())


def extent(floor: Bools, scenery: Scenery) -> TileBox | None:
    """The board with its outer wall, but not the wide, bare spaces beyond its tunnels."""
    is_bare, is_seen = floor & ~scenery.seeds, scenery.others.mean(axis=(2, 3)) < 0.25
    maze = seeded(floor & ~_wide(is_bare, 3) & ~_wide(is_bare & is_seen, 2), scenery.seeds)
    for _ in range(3):  # Trim the scraps of those spaces, which are left as short dead ends.
        maze &= scenery.seeds | (neighbours(maze) >= 2)
    rows = np.flatnonzero((maze[:, 1:] & maze[:, :-1])[1:-1].any(axis=1))
    columns = np.flatnonzero((maze[1:] & maze[:-1])[:, 1:-1].any(axis=0))
    is_large = all(len(each) >= 3 and np.ptp(each) >= 8 for each in (rows, columns))
    return np.s_[rows[0] : rows[-1] + 3, columns[0] : columns[-1] + 3] if is_large else None


def neighbours(floor: Bools) -> Ints:
    sides = np.array([[0, 1, 0], [1, 0, 1], [0, 1, 0]], np.float32)
    return np.asarray(cv2.filter2D(floor.astype(np.uint8), -1, sides, borderType=0))


def _wide(tiles: Bools, side: int) -> Bools:
    square = np.ones((side, side), np.uint8)
    corners = cv2.erode(tiles.view(np.uint8), square, anchor=(0, 0), borderValue=(0,))
    return np.asarray(cv2.dilate(corners, square, anchor=(side - 1, side - 1)) > 0)
