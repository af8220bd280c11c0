"""From tiles to a maze: its nodes, links, tunnels and pen."""

import math

import numpy as np

from mspacbot.core.arrays import Bools, Box, Ints, Point
from mspacbot.core.errors import InputError
from mspacbot.core.joystick import Direction
from mspacbot.core.maze import Link, Maze
from mspacbot.editions.arcade.lattice import (
    MIDDLE_X,
    MIDDLE_Y,
    MOST_TILES,
    PICTURE_SIZE,
    ROWS_ABOVE,
    ROWS_BELOW,
    TILE,
    TUNNEL_TILES,
    above_middle,
    tile_centre,
)

_Cell = tuple[int, int]


def build_maze(floor: Bools, pen: Bools | None, door: Bools | None, number: int | None) -> Maze:
    """A maze with a node for each floor tile, in reading order. Equal tiles share one object."""
    rows, columns = floor.shape
    if max(rows, columns) > MOST_TILES:
        raise InputError(
            f"This maze is {columns} tiles wide and {rows} high. "
            f"Only mazes of up to {MOST_TILES} tiles a side can be played."
        )
    loop = _largest_piece(_with_tunnels(floor))
    nodes = {(row, column): node for node, (row, column) in enumerate(np.argwhere(loop).tolist())}
    if len(nodes) < 2:
        raise InputError("This maze has no corridor, so it cannot be played.")
    links = [
        Link(node, nodes[beside], way)
        for cell, node in nodes.items()
        for way in (Direction.RIGHT, Direction.DOWN)
        if (beside := _beside(cell, way, loop)) in nodes
    ]
    top, left = ROWS_ABOVE - TUNNEL_TILES, -TUNNEL_TILES
    centres = [tile_centre(top + row, left + column) for row, column in nodes]
    floor = loop[TUNNEL_TILES:-TUNNEL_TILES, TUNNEL_TILES:-TUNNEL_TILES]
    box = None if pen is None or not pen.any() else _pen_box(pen, floor)
    doorway = box and _doorway(box, door, floor)
    size = columns * TILE, (ROWS_ABOVE + rows + ROWS_BELOW) * TILE
    maze = Maze(
        *(centres, links, loop.shape[1] * TILE, box, number),
        height=len(loop) * TILE if loop[0].any() else math.inf,
        doorway=None if box and doorway == above_middle(box) else doorway,
        picture_size=None if size == PICTURE_SIZE else size,
    )
    return Maze.from_plain(maze.to_plain())


def _with_tunnels(floor: Bools) -> Bools:
    loop = np.pad(floor, TUNNEL_TILES)
    for lines in (loop, loop.T):
        is_tunnel = lines[:, TUNNEL_TILES] & lines[:, -TUNNEL_TILES - 1]
        is_tunnel[:TUNNEL_TILES] = is_tunnel[-TUNNEL_TILES:] = False
        lines[is_tunnel, :TUNNEL_TILES] = lines[is_tunnel, -TUNNEL_TILES:] = True
    return loop


def _beside(cell: _Cell, way: Direction, loop: Bools) -> _Cell:
    return (cell[0] + way.dy) % loop.shape[0], (cell[1] + way.dx) % loop.shape[1]


def _largest_piece(loop: Bools) -> Bools:
    left, largest = loop.copy(), list[_Cell]()
    while left.any():
        piece = [divmod(int(left.argmax()), left.shape[1])]
        left[piece[0]] = False
        for cell in piece:
            for way in Direction:
                if left[beside := _beside(cell, way, loop)]:
                    left[beside] = False
                    piece.append(beside)
        largest = max(largest, piece, key=len)
    for cell in largest:
        left[cell] = True
    return left


def _pen_box(pen: Bools, floor: Bools) -> Box:
    """The pen's box in pixels, including its wall on each side where that fills a tile."""
    (top, left), (bottom, right) = np.argwhere(pen).min(axis=0), np.argwhere(pen).max(axis=0) + 1
    is_wall = np.pad(~floor, (0, 1))  # The padding stands for what is beyond either edge.
    top, bottom = (
        top - is_wall[top - 1, left:right].all(),
        bottom + is_wall[bottom, left:right].all(),
    )
    left, right = (
        left - is_wall[top:bottom, left - 1].all(),
        right + is_wall[top:bottom, right].all(),
    )
    return Box(*(int(n) * TILE for n in (left, top + ROWS_ABOVE, right - left, bottom - top)))


def _doorway(pen: Box, door: Bools | None, floor: Bools) -> Point:
    """The floor point nearest the door. For a door of even width, it lies between two tiles."""

    def centres(tiles: Bools) -> Ints:
        return np.argwhere(tiles)[:, ::-1] * TILE + (MIDDLE_X, MIDDLE_Y + ROWS_ABOVE * TILE)

    mouth = above_middle(pen) if door is None or not door.any() else centres(door).mean(axis=0)
    apart = np.abs(centres(floor) - mouth).sum(axis=1)
    nearest = centres(floor)[apart == apart.min()][:2]
    is_pair = np.abs(nearest[0] - nearest[-1]).sum() == TILE
    return Point(*(nearest.mean(axis=0) if is_pair else nearest[0]).astype(int).tolist())
