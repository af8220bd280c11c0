"""From an image to a board. Its corridors are the floor that can be reached from the pills."""

from typing import NamedTuple

import cv2
import numpy as np

from mspacbot.core.arrays import Bools, Floats, Ints, Rgb
from mspacbot.vision.arcade.find.lattice import Lattice, find_lattices
from mspacbot.vision.arcade.find.pen import Signs, find_pen
from mspacbot.vision.arcade.find.scenery import scenery_of
from mspacbot.vision.arcade.find.tiles import Counter, Tiles

_CLEAR_SHARE = 0.7
"""Of a corridor's width, the middle part that no wall reaches into."""
_LEAST_WALL_TILES = 0.22
"""A line of wall that counts in a tile is at least this long."""
_INNER_TILES = 0.43
"""From a tile's middle. Further out, the edges of its neighbours' walls may show."""
_HIDDEN_SHARE = 0.12
"""Of a tile, that a sprite or lettering must cover to hide a wall there."""

_FEWEST_LINES, _MOST_FLOOR_SHARE = 3, 0.7
"""Of corridors each way; and of a maze. With more floor, it is only a pattern of dots."""

_Box = tuple[slice, slice]


class FoundBoard(NamedTuple):
    """By row and column, with one ring of outer wall. Floor in that ring is a tunnel."""

    floor: Bools
    pills: Bools
    power_pills: Bools
    pen: Bools
    """Its inside, which is not floor."""
    door: Bools
    corner: Floats
    """The x and y in the image of the first tile's top left corner."""
    pitch: Floats
    """A tile's width and height."""
    floor_colour: Floats


def find_boards(image: Rgb) -> list[FoundBoard]:
    """One for each separate game, the likeliest first."""
    boards, image = [], image.copy()
    while board := find_board(image):
        boards.append(board)
        corners = board.corner, board.corner + board.pitch * board.floor.shape[::-1]
        (left, top), (right, bottom) = np.rint(corners).clip(0).astype(int)
        image[top:bottom, left:right] = board.floor_colour
    return boards


def find_board(image: Rgb) -> FoundBoard | None:
    image = np.ascontiguousarray(image)
    boards = (_board_on(lattice, image) for lattice in find_lattices(image))
    return next(filter(None, boards), None)


def _board_on(lattice: Lattice, image: Rgb) -> FoundBoard | None:
    tiles, scenery = Tiles(lattice), scenery_of(image, lattice)
    pills, power_pills = map(
        tiles.marked, (lattice.blobs.middles[lattice.pills], scenery.power_pills)
    )
    walls, least = Counter(scenery.walls, tiles), _LEAST_WALL_TILES * tiles.pitch.min()
    has_wall = walls.round_each(_INNER_TILES, _INNER_TILES) >= least
    others = Counter(scenery.others, tiles).round_each(_INNER_TILES, _INNER_TILES)
    is_hidden = others > _HIDDEN_SHARE * tiles.pitch.prod()

    floor = _reached(_open_places(walls, least, scenery.clearance, pills), has_wall, pills)
    ways = (walls.round_each(*reach) == 0 for reach in ((0.1, 0.6), (0.6, 0.1)))
    pen, door = find_pen(Signs(floor, pills, has_wall, is_hidden, *ways))
    floor &= cv2.dilate(pen.view(np.uint8), np.ones((3, 3), np.uint8)) == 0
    _close_hidden_walls(floor, is_hidden & ~pills & ~power_pills, walls.round_each(0.75, 0.75))
    if (box := _with_outer_wall(floor)) is None:
        return None
    for view in (floor[box], floor[box].T):  # A tunnel has two ends.
        view[0] = view[-1] = view[1] & view[-2] & (view[0] | view[-1])
    corner = tiles.first + tiles.pitch * (np.array([box[1].start, box[0].start]) - 0.5)
    pills, power_pills = (floor & pills & ~power_pills)[box], (floor & power_pills)[box]
    layers = floor[box], pills, power_pills, pen[box], door[box]
    return FoundBoard(*layers, corner, tiles.pitch, lattice.blobs.floor)


def _open_places(walls: Counter, least: float, clearance: Floats, pills: Bools) -> Bools:
    """On a grid twice as fine as the tiles, where the links between tiles are places too."""
    is_open = np.zeros(np.multiply(pills.shape, 2), np.bool_)
    across, down = np.clip(_CLEAR_SHARE * clearance, 0.3, 0.75)
    is_open[::2, ::2] = pills | (walls.round_each(across, down) < least)
    is_open[::2, 1::2] = walls.round_each(0.5, 0.3, right=0.5) < least
    is_open[1::2, ::2] = walls.round_each(0.3, 0.5, below=0.5) < least
    is_open[::2, 1:-1:2] |= pills[:, 1:] & pills[:, :-1]
    is_open[1:-1:2, ::2] |= pills[1:] & pills[:-1]
    return is_open


def _reached(is_open: Bools, has_wall: Bools, pills: Bools) -> Bools:
    """A tunnel leads out of the maze, so the search is bounded, and widened as walls go on."""
    bounds = np.zeros_like(pills)
    left, top, width, height = cv2.boundingRect(pills.view(np.uint8))
    bounds[top : top + height, left : left + width] = True
    while True:
        inside = is_open & bounds.repeat(2, axis=0).repeat(2, axis=1)
        parts = cv2.connectedComponents(inside.view(np.uint8), connectivity=4)[1][::2, ::2]
        floor = parts == np.bincount(parts[pills]).argmax()
        size = bounds.sum()
        for turns in range(4):  # Each side in turn is put on top.
            within, reached, walls = (np.rot90(each, turns) for each in (bounds, floor, has_wall))
            edge = int(within.any(axis=1).argmax())
            beyond = (walls[edge - 1] | walls[edge - 2]) & within[edge]
            is_flanked = np.convolve(beyond, np.ones(5), "same") > 0
            if edge > 1 and beyond.sum() >= 2 and (reached[edge] & is_flanked).any():
                within[edge - 1] = within[edge]
        if bounds.sum() == size:
            return np.asarray(floor)


def _close_hidden_walls(floor: Bools, is_hidden: Bools, wall_pixels: Ints) -> None:
    """A wall under a sprite looks like floor. It would make a dead end, or a corridor too wide."""
    doubtful = np.argwhere(floor & is_hidden).tolist()
    doubtful.sort(key=lambda tile: -wall_pixels[*tile])
    for row, column in doubtful * 2:
        near = floor[row - 1 : row + 2, column - 1 : column + 2]
        if near.shape == (3, 3) and near[1, 1] and not near.all():
            near[1, 1] = False
            parts = cv2.connectedComponents(near.astype(np.uint8), connectivity=4)[1]
            neighbours = parts[(0, 1, 1, 2), (1, 0, 2, 1)]
            # It stays floor if it joins its neighbours, or lies in a room.
            near[1, 1] = len(set(neighbours) - {0}) > 1 or near.sum() >= 7


def _with_outer_wall(floor: Bools) -> _Box | None:
    """The rows with corridors across and the columns with corridors down, and one more each way."""
    rows = np.flatnonzero((floor[:, 1:] & floor[:, :-1]).any(axis=1))
    columns = np.flatnonzero((floor[1:] & floor[:-1]).any(axis=0))
    if min(len(rows), len(columns)) < _FEWEST_LINES:
        return None
    box = np.s_[max(rows[0] - 1, 0) : rows[-1] + 2, max(columns[0] - 1, 0) : columns[-1] + 2]
    return box if floor[box].mean() <= _MOST_FLOOR_SHARE else None
