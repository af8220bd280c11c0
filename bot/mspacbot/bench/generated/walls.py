"""The picture of an empty maze, in each family of walls."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from mspacbot.bench.generated.art import Art
from mspacbot.bench.generated.board import Board
from mspacbot.core.arrays import Bools, Rgb

Mask = NDArray[np.uint8]
_RING = 2
"""Tiles added round the board while it is drawn, so that tunnels stay open."""


def draw_walls(board: Board, art: Art) -> Rgb:
    """The maze is drawn on square tiles, twice as large if the art is smooth, and then resized."""
    fine = round(max(art.tile_pixels)) * (1 + art.is_smooth)
    wall, door = _shapes(board, art, fine)
    if not art.has_outer_line:
        wall = np.pad(wall, fine, mode="edge")
    ring = 1 if art.has_outer_line else fine + 1
    depth = cv2.distanceTransform(np.pad(wall, 1), cv2.DIST_L2, 5)[ring:-ring, ring:-ring]
    colours = art.colours
    palette = np.zeros((256, 1, 3), dtype=np.uint8)
    palette[:4, 0] = colours.floor, colours.wall, colours.trim, colours.door
    palette[4:12, 0] = np.linspace(colours.wall, colours.floor, 8)
    indices = (_pattern(art, depth, fine) * (depth > 0)).astype(np.uint8)
    indices[door] = 3
    image = cv2.applyColorMap(indices, palette)
    (rows, columns), (width, height) = board.floor.shape, art.tile_pixels
    is_shrunk = art.is_smooth or width != height  # Picking pixels would lose thin lines.
    how = cv2.INTER_AREA if is_shrunk else cv2.INTER_NEAREST_EXACT
    size = round(columns * width), round(rows * height)
    return np.asarray(cv2.resize(image, size, interpolation=how), dtype=np.uint8)


def _shapes(board: Board, art: Art, fine: int) -> tuple[Mask, Bools]:
    """The walls and the pen's door, at `fine` pixels a tile."""

    def grown(tiles: Bools, by: float) -> Mask:
        mask = np.pad(tiles, _RING, mode="edge").astype(np.uint8).repeat(fine, 0).repeat(fine, 1)
        side = 2 * int(by * fine) + 1
        return np.asarray(cv2.dilate(mask, np.ones((side, side), np.uint8)), dtype=np.uint8)

    inset = art.wall_inset
    # The pen's wall is one tile thick, and must not be drawn back to nothing.
    open_space = grown(board.floor, inset) | grown(board.pen, min(inset, 0.7 - inset))
    door = grown(board.door, 0) & (1 - open_space)
    wall = 1 - (open_space | door)
    radius = int(min(art.wall_rounding, board.wall_tiles / 2 - inset - 0.05) * fine)
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1, 2 * radius + 1))
    rounded = cv2.morphologyEx(cv2.morphologyEx(wall, cv2.MORPH_OPEN, disc), cv2.MORPH_CLOSE, disc)
    wall = np.where(grown(board.pen, 1), wall, rounded)
    rows = np.flatnonzero(door.any(axis=1))
    door[rows[max(fine // 5, 1) :]] = 0
    inside = (slice(_RING * fine, -_RING * fine),) * 2
    return wall[inside], door[inside] > 0


def _pattern(art: Art, depth: NDArray[Any], fine: int) -> Any:
    """Each pixel's palette index, if it is in a wall: 0 floor, 1 wall, 2 trim, from 4 a glow."""
    # How many widths of a line each pixel lies inside the wall.
    lines = np.ceil(depth / round(art.line_width * fine + 0.3))

    y, x = ((np.arange(size, dtype=np.float32) + 0.5) / fine for size in depth.shape)
    y = y[:, None]
    from_middle = np.maximum(abs(x % 1 - 0.5), abs(y % 1 - 0.5))
    line = art.line_width
    match art.walls:
        case "filled":
            return lines > 0
        case "rimmed":
            return 1 + (lines == 1)
        case "outlined":
            return lines == 1
        case "double":
            return (lines == 1) | (lines == 3)
        case "blocks":
            return 1 + (from_middle > 0.5 - line)
        case "hollow blocks":
            return (from_middle < 0.42) & (from_middle > 0.42 - line)
        case "bricks":
            return 1 + ((y % 0.5 < line) | ((x + y // 0.5 / 2) % 1 < line))
        case "hatched":
            return (lines == 1) | ((x + y) % 0.5 < line)
        case "glowing":
            return 3 + np.minimum(np.ceil(depth * 12 / fine), 7)
        case _:
            bead = np.hypot(x % 1 - 0.5, y % 1 - 0.5)
            return (bead < 0.5) * (1 + (bead < 0.2))
