"""A maze drawn from a seed.

A grid of cells is joined into pieces of wall, and corridors run wherever two pieces meet.
"""

from dataclasses import dataclass
from itertools import accumulate

import cv2
import numpy as np

from mspacbot.bench.generated.dice import Dice
from mspacbot.core.arrays import Bools, Ints, Point

SIDES = 15, 40
"""The least and the most tiles along a side of the board, including the outer wall."""
_OUTSIDE, _PEN = 0, -1
"""The piece numbers of the outside and of the pen. Other pieces are numbered from 1."""


@dataclass(frozen=True, eq=False)
class Board:
    """Arrays are by row and column. Places are (x, y) in tiles, whole at a tile's middle."""

    floor: Bools
    """Where she can walk. Floor on the edge is a tunnel to the opposite edge."""
    pills: Bools
    power_pills: Bools
    pen: Bools
    """The pen's inside, which is not floor. With no pen, this and `door` are all false."""
    door: Bools
    start: Point
    home: Point
    """Where the first ghost starts and eyes return: on the floor, above the door if any."""
    seats: tuple[Point, ...]
    """Where each ghost returns to when it is eaten."""
    wall_tiles: int
    """The least thickness of an inner wall: 2 as on the machine, or 1."""

    @property
    def tunnel_rows(self) -> list[int]:
        return np.flatnonzero(self.floor[:, 0]).tolist()


def draw_board(seed: int) -> Board:
    dice = Dice(f"board {seed}")
    is_mirrored, wall_tiles, has_pen = dice.toss(0.65), dice.choice((1, 2)), dice.toss(0.75)
    while True:
        ys = _lines(dice, dice.randint(*SIDES), wall_tiles, is_mirrored=False)
        xs = _lines(dice, dice.randint(*SIDES), wall_tiles, is_mirrored)
        pieces = _pieces(dice, ys, xs, is_mirrored, has_pen)
        floor, block = _corridors(pieces, ys, xs)
        if _is_connected(floor) and floor.mean() > 0.3 and block.any() == has_pen:
            break
    if dice.toss(0.25):
        floor |= _mirrored(_room(dice, floor, block, ys, xs), is_mirrored)
    tunnels = _tunnels(dice, floor, ys, xs, is_mirrored)
    return _populate(dice, floor, tunnels, block, is_mirrored, wall_tiles)


def _lines(dice: Dice, side: int, wall_tiles: int, is_mirrored: bool) -> list[int]:
    """The rows or columns on which corridors may run."""
    while True:
        gaps = [wall_tiles + dice.choice((1, 1, 1, 1, 2, 2, 3)) for _ in range(dice.randint(2, 18))]
        if is_mirrored:
            half = gaps[: len(gaps) // 2]
            gaps = gaps[: (len(gaps) + 1) // 2] + half[::-1]
        if sum(gaps) == side - 3 and len(gaps) >= 3:
            return list(accumulate(gaps, initial=1))


def _pieces(dice: Dice, ys: list[int], xs: list[int], is_mirrored: bool, has_pen: bool) -> Ints:
    """The number of the piece that each cell belongs to, with a ring of cells for the outside."""
    rows, columns = len(ys) - 1, len(xs) - 1
    pieces = np.pad(np.arange(1, rows * columns + 1).reshape(rows, columns), 1)
    if has_pen:
        top, bottom = _span(ys, 4 + dice.toss(), dice.choice((0, 0, -1, 1)), is_mirrored=False)
        left, right = _span(xs, dice.randint(6, 8), 0, is_mirrored)
        if top > 0 and left > 0 and bottom < rows and right < columns:
            pieces[top + 1 : bottom + 1, left + 1 : right + 1] = _PEN
    most_cells = dice.randint(3, 6)
    for _ in range(round(rows * columns * dice.uniform(0.6, 1.6))):
        row, column = dice.randint(1, rows), dice.randint(1, columns)
        down, across = dice.choice(((0, 1), (1, 0), (0, -1), (-1, 0)))
        joined = pieces.copy()
        for view in (joined, joined[:, ::-1])[: 1 + is_mirrored]:
            low, high = sorted((view[row, column], view[row + down, column + across]))
            joined[joined == high] = low
        if low == _OUTSIDE:  # A notch in the outer wall.
            fits = dice.toss(0.2) and np.count_nonzero(joined != pieces) <= 2 + 2 * is_mirrored
        else:
            fits = low != _PEN and np.count_nonzero(joined == low) <= most_cells
        pieces = joined if fits else pieces
    return pieces


def _span(lines: list[int], tiles: int, shift: int, is_mirrored: bool) -> tuple[int, int]:
    """The indices of two lines near the middle that are at least `tiles` apart."""
    first, last = (len(lines) - 1) // 2, len(lines) // 2
    if len(lines) > 6:
        first, last = first + shift, last + shift
    while lines[last] - lines[first] < tiles and first > 0 and last < len(lines) - 1:
        grows_back = (last - first) % 2 == 0
        first -= is_mirrored or grows_back
        last += is_mirrored or not grows_back
    return first, last


def _corridors(pieces: Ints, ys: list[int], xs: list[int]) -> tuple[Bools, Bools]:
    """The floor, and the block that the pen fills. A tile on a line touches several cells."""
    rows, columns = np.arange(ys[-1] + 2), np.arange(xs[-1] + 2)
    touched = np.array(
        [
            pieces[np.ix_(np.searchsorted(ys, rows + down), np.searchsorted(xs, columns + across))]
            for down in (0, 1)
            for across in (0, 1)
        ]
    )
    floor = touched.min(axis=0) != touched.max(axis=0)
    return floor, ~floor & (touched[0] == _PEN)


def _is_connected(floor: Bools) -> bool:
    return cv2.connectedComponents(floor.astype(np.uint8), connectivity=4)[0] == 2


def _mirrored(tiles: Bools, is_mirrored: bool) -> Bools:
    return tiles | tiles[:, ::-1] if is_mirrored else tiles


def _room(dice: Dice, floor: Bools, block: Bools, ys: list[int], xs: list[int]) -> Bools:
    """An open space of up to two cells by two, cleared of walls."""
    while True:
        rows = ys[dice.randrange(len(ys) - 1) :][: dice.randint(2, 3)]
        columns = xs[dice.randrange(len(xs) - 1) :][: dice.randint(2, 3)]
        room = np.zeros_like(floor)
        room[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1] = True
        if (room & floor).any() and not (room & block).any():
            return room


def _tunnels(dice: Dice, floor: Bools, ys: list[int], xs: list[int], is_mirrored: bool) -> Bools:
    """Each tunnel is dug from both edges to the first corridor that it meets."""
    tunnels = np.zeros_like(floor)
    sideways, upright = dice.choice((0, 1, 1, 2)), dice.choice((0, 0, 0, 1))
    for dug, open_tiles, lines, count in (
        (tunnels, floor, ys, sideways),
        (tunnels.T, floor.T, xs, upright),
    ):
        usable = [line for line in lines[1:-1] if open_tiles[line].any()]
        for line in dice.sample(usable, min(count, len(usable))):
            first, last = np.flatnonzero(open_tiles[line])[[0, -1]]
            dug[line, :first] = dug[line, last + 1 :] = True
    return _mirrored(tunnels, is_mirrored)


def _populate(
    dice: Dice, corridors: Bools, tunnels: Bools, block: Bools, is_mirrored: bool, wall_tiles: int
) -> Board:
    height, width = corridors.shape
    places = [Point(float(x), float(y)) for y, x in np.argwhere(corridors).tolist()]

    def nearest(x: float, y: float) -> list[Point]:
        return sorted(places, key=lambda place: abs(place.x - x) + abs(place.y - y))

    ghosts, pen, door = dice.randint(1, 6), np.zeros_like(block), np.zeros_like(block)
    if block.any():
        (top, left), (bottom, right) = np.argwhere(block)[[0, -1]].tolist()
        pen[top + 1 : bottom, left + 1 : right] = True
        door[top, (left + right) // 2 : (left + right + 1) // 2 + 1] = True
        home = Point((left + right) / 2, top - 1.0)
        xs = np.linspace(left + 1.4, right - 1.4, max(ghosts - 1, 1)).tolist()
        seats = [Point(x, (top + bottom) / 2) for x in [home.x, *xs][:ghosts]]
    else:
        seats = nearest(width / 2, height * dice.uniform(0.1, 0.4))[: 2 * ghosts : 2]
        home = seats[0]
    below = nearest(width * (0.5 if is_mirrored else dice.random()), height * dice.uniform(0.7, 1))
    start = max(below, key=lambda place: min(abs(place.x - home.x) + abs(place.y - home.y), 8))

    floor = corridors | tunnels
    pills = floor & ~_mirrored(_without_pills(dice, corridors, tunnels, block), is_mirrored)
    pills[int(start.y), int(start.x)] = False
    power_pills = _power_pills(dice, pills & corridors, is_mirrored)
    pills &= ~power_pills
    return Board(floor, pills, power_pills, pen, door, start, home, tuple(seats), wall_tiles)


def _without_pills(dice: Dice, corridors: Bools, tunnels: Bools, block: Bools) -> Bools:
    """Tiles with no pill: in the tunnels, round the pen, and in a few patches."""
    bare = tunnels & dice.toss(0.75)
    if dice.toss(0.7):
        reach = 2 * dice.randint(1, min(corridors.shape) // 8) + 1
        bare |= cv2.dilate(block.astype(np.uint8), np.ones((reach, reach), np.uint8)) > 0
    height, width = corridors.shape
    for _ in range(dice.choice((0, 0, 1, 3))):
        top, left = dice.randrange(height), dice.randrange(width)
        bare[top : top + height // 4, left : left + width // 5] = True
    return bare


def _power_pills(dice: Dice, pills: Bools, is_mirrored: bool) -> Bools:
    """For each power pill, a few pills are picked by chance, and the most remote one wins."""
    count, power = dice.choice((0, 1, 2, 3, 4, 4, 4, 4, 5, 6, 7, 8)), np.zeros_like(pills)
    while (missing := count - np.count_nonzero(power)) > 0:
        taken = [np.array(pills.shape) / 2, *np.argwhere(power)]
        picked = dice.choices(np.argwhere(pills & ~power).tolist(), k=12)
        row, column = max(picked, key=lambda tile: np.abs(np.subtract(taken, tile)).sum(1).min())
        power[row, column] = True
        if is_mirrored and missing > 1:
            power[row, -1 - column] = pills[row, -1 - column]
    return power
