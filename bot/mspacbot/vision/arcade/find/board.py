"""From an image to its boards: a lattice, a first floor, the likeliest floor, and the pen."""

from collections.abc import Iterator
from itertools import chain, product
from typing import NamedTuple

import cv2
import numpy as np

from mspacbot.core.arrays import Bools, Floats, Rgb
from mspacbot.editions.arcade.lattice import MAZE_ROWS, MOST_TILES
from mspacbot.editions.arcade.layouts import MAZES, WALL, layout_cells, number_of
from mspacbot.vision.arcade.find.corridors import lattices_of_corridors
from mspacbot.vision.arcade.find.flood import extent, flood, neighbours, seeded
from mspacbot.vision.arcade.find.lattice import Lattice, drawings_in, is_within, unlike
from mspacbot.vision.arcade.find.mending import cost_by_tile, costs_of, mended
from mspacbot.vision.arcade.find.pen import find_pen
from mspacbot.vision.arcade.find.pills import lattices_of_pills
from mspacbot.vision.arcade.find.scenery import SQUARE, Scenery, TileBox, scenery_of

_MOST_UNLIKE_SHARE, _MOST_KNOWN_COST = 0.06, 1.5
"""A machine maze is assumed if at most this share of tiles differ, and no spot adds more cost."""
_FACE_SHARE = 0.2
"""A tile that seems to be wall holds a sprite if eyes and a mouth take this share of it."""
_MOST_GAPS, _OPAQUE_SHARE = 2, 0.95
"""Sprites may hide this many tiles of one side's outer wall. A cover fills this share of a tile."""
_KNOWN_FLOORS = [layout_cells(number + 1)[MAZE_ROWS] != WALL for number in range(MAZES)]
_KNOWN_PEN = np.pad(np.ones((3, 6), np.bool_), ((13, 15), (11, 11)))
_KNOWN_DOOR = np.pad(np.ones((1, 2), np.bool_), ((12, 18), (13, 13)))

_Layout = tuple[TileBox, Bools, Bools, Bools]
"""A board's box among the scenery's tiles, and the masks of its floor, pen and door."""


class FoundBoard(NamedTuple):
    """Masks are by row and column, with one ring of outer wall. Floor in that ring is a tunnel."""

    floor: Bools
    pills: Bools
    power_pills: Bools
    pen: Bools
    """The pen's inside, which is not floor."""
    door: Bools
    corner: Floats
    """The x and y in the image of the first tile's top left corner."""
    pitch: Floats
    """A tile's width and height in the image's pixels."""
    floor_colour: Floats
    cut_sides: tuple[str, ...]
    """The sides on which its corridors meet no outer wall."""
    covered: Bools
    """The tiles that something large and plain seems to lie over."""
    straightness: float
    """The share of its pills that lie on the very middles of their tiles."""

    @property
    def end(self) -> Floats:
        """The x and y of the last tile's bottom right corner."""
        return np.asarray(self.corner + self.pitch * self.floor.shape[::-1])


def find_board(image: Rgb) -> FoundBoard | None:
    return next(_boards(np.ascontiguousarray(image)), None)


def find_boards(image: Rgb) -> list[FoundBoard]:
    """A board for each separate game in the image, the likeliest first."""
    boards: list[FoundBoard] = []
    for board in _boards(np.ascontiguousarray(image)):
        middle = (board.corner + board.end) / 2
        same = (at for at, it in enumerate(boards) if is_within(middle[None], it.corner, it.end)[0])
        if (at := next(same, None)) is None:
            boards.append(board)
        elif board.floor.sum() > boards[at].floor.sum():  # The first try saw only part of it.
            boards[at] = board
    return boards


def is_nearly_known(floor: Bools) -> bool:
    """Whether it is one of the machine's mazes, but for a few tiles."""
    alike = (known for known in _KNOWN_FLOORS if known.shape == floor.shape)
    return any(np.mean(floor != known) <= _MOST_UNLIKE_SHARE for known in alike)


def _boards(image: Rgb) -> Iterator[FoundBoard]:
    drawings = list(drawings_in(image))
    while True:
        lattices = chain(lattices_of_pills(drawings), *map(lattices_of_corridors, drawings))
        boards = filter(None, (_board_on(it, image) for it in lattices))
        if not (board := next(boards, None)):
            return
        if board.cut_sides:  # A lattice that is a little out loses the far side of the maze.
            board = next((it for it in boards if number_of(it.floor)), board)
        yield board
        drawings = [each.without(board.corner, board.end) for each in drawings]


def _board_on(lattice: Lattice, image: Rgb) -> FoundBoard | None:
    # A desktop may have nearly the floor's colour, and more of it.
    x, y = (lattice.seeds - (0.42 * lattice.pitch[0], 0)).astype(int).T
    colours = np.vstack([image[y % image.shape[0], x % image.shape[1]], lattice.floor_colour])
    colour = np.median(colours[~unlike(colours[None], lattice.floor_colour)[0]], axis=0)
    scenery, corner = scenery_of(image, lattice._replace(floor_colour=colour))
    if not (layout := _layout_seen(scenery)):
        return None
    known = _known_layout(layout, scenery)
    box, floor, pen, door = known or layout
    corner += lattice.pitch * (box[1].start, box[0].start)
    own = lattice.pills[is_within(lattice.pills, corner, corner + lattice.pitch * floor.T.shape)]
    lattice = lattice._replace(origin=corner + lattice.pitch / 2).fitted(own)
    centred = lattice.is_on(own, max(0.08, 0.8 / min(lattice.pitch))).sum()
    if centred < max(0.75 * len(own) - 5, 0 if pen.any() else 25):
        return None  # Other games have mazes too, but with uneven dots, or no dots and no pen.
    is_lettering = neighbours(floor & (scenery.others[box].mean(axis=(2, 3)) > 0.15)) > 0
    power_pills = floor & scenery.spots[box] & ~is_lettering
    pills = floor & scenery.dots[box] & ~power_pills
    place = lattice.origin - lattice.pitch / 2, lattice.pitch
    faults = ((), np.zeros_like(floor)) if known else _faults(floor, scenery.part(box))
    straightness = (lattice.is_on(own, max(0.04, 0.5 / min(lattice.pitch))).sum() + 1) / (
        len(own) + 1
    )
    return FoundBoard(floor, pills, power_pills, pen, door, *place, colour, *faults, straightness)


def _layout_seen(scenery: Scenery) -> _Layout | None:
    if not (box := extent(floor := flood(scenery), scenery)):
        return None
    floor, scenery = seeded(floor[box], scenery.seeds[box]), scenery.part(box)
    dead_ends = np.sum((floor & (neighbours(floor) < 2))[1:-1, 1:-1])
    is_unlikely = dead_ends > 0.08 * floor.sum() or floor.mean() > 0.71
    if is_unlikely or (costs := costs_of(scenery, floor)) is None:
        return None
    pen = door = np.zeros_like(floor)
    if max(floor.shape) <= MOST_TILES:  # A larger board is not played, and would take long.
        floor = seeded(mended(floor, costs, pen), scenery.seeds)
        pen, door = find_pen(floor, scenery)
        floor |= neighbours(door) > 0  # A ghost often hides the corridor that the door leads to.
        costs[door] = 0
        floor = mended(floor, costs, cv2.dilate(pen.view(np.uint8), SQUARE) > 0)
    floor = seeded(floor, scenery.seeds)
    for view in (floor, floor.T):  # A tunnel has two ends.
        view[0] = view[-1] = view[[0, 1, -2, -1]].all(axis=0)
    return (box, floor, pen, door) if _is_maze(floor, scenery, costs) else None


def _is_maze(floor: Bools, scenery: Scenery, costs: Floats) -> bool:
    """Whether the floor surrounds blocks, holds the seeds, is clear, and has walls of one style."""
    ways, inner = neighbours(floor), np.s_[1:-1, 1:-1]
    return bool(
        cv2.connectedComponents((~floor).view(np.uint8))[0] >= 5
        and floor[scenery.seeds].sum() > 0.8 * scenery.seeds.sum()
        and scenery.walls[floor, 3:-3, 3:-3].any(axis=(1, 2)).mean() < 0.15
        and np.mean(cost_by_tile(costs, floor)[inner][(~floor & (ways > 0))[inner]] < -0.1) > 0.75
    )


def _faults(floor: Bools, scenery: Scenery) -> tuple[tuple[str, ...], Bools]:
    """The cut sides and the covered tiles. On a cut side the corridors meet no outer wall, but a
    few whole mazes have none on any side."""
    is_bare, sides, has_no_outer_wall = ~scenery.walls.any(axis=(2, 3)), [], True
    for turns, side in enumerate(("top", "right", "bottom", "left")):
        ring, inner = np.rot90(floor, turns)[:2]
        gaps = np.sum(inner & ~ring & np.rot90(is_bare, turns)[0])
        sides += [side] * bool(gaps > _MOST_GAPS)
        has_no_outer_wall &= gaps == 0 or gaps > np.sum(inner & ~ring) / 2
    is_under_cover = floor & (scenery.others.mean(axis=(2, 3)) > _OPAQUE_SHARE)
    covered = cv2.morphologyEx(
        is_under_cover.view(np.uint8), cv2.MORPH_OPEN, SQUARE, borderValue=(0,)
    )
    return () if has_no_outer_wall and len(sides) > 2 else tuple(sides), covered > 0


def _known_layout(seen: _Layout, scenery: Scenery) -> _Layout | None:
    """The machine's maze, in any rotation, that is nearly the one seen, if the image allows it."""
    floor = np.zeros_like(scenery.seeds)
    floor[seen[0]] = seen[1]
    matches = []
    for turns, upright in product(range(4), _KNOWN_FLOORS):
        if (np.array((known := np.rot90(upright, turns).copy()).shape) <= floor.shape).all():
            misses = cv2.matchTemplate(floor.view(np.uint8), known.view(np.uint8), cv2.TM_SQDIFF)
            least, _, place, _ = cv2.minMaxLoc(misses)
            matches.append((least / known.size, place, turns, known))
    if not matches:
        return None
    share, (left, top), turns, known = min(matches, key=lambda match: match[0])
    box = np.s_[top : top + len(known), left : left + known.shape[1]]
    if share > _MOST_UNLIKE_SHARE or (costs := costs_of(scenery.part(box), known)) is None:
        return None
    more = cost_by_tile(costs, known) - cost_by_tile(costs, floor[box])
    spots = cv2.connectedComponents(cv2.dilate((known != floor[box]).view(np.uint8), SQUARE))[1]
    # A ghost of the walls' colour that touches a wall passes for wall, except for its face.
    has_face = known & ~floor[box] & (scenery.others[box].mean(axis=(2, 3)) > _FACE_SHARE)
    more[np.isin(spots, spots[has_face])] = 0
    is_contradicted = np.bincount(spots.ravel(), more.ravel()).max() > _MOST_KNOWN_COST
    pen, door = (np.rot90(each, turns).copy() for each in (_KNOWN_PEN, _KNOWN_DOOR))
    return None if is_contradicted else (box, known, pen, door)
