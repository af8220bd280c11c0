"""A maze as a graph of places where she can stand."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, TypeAlias
from weakref import WeakValueDictionary

import numpy as np
from pydantic import Field

from mspacbot.core.arrays import Box, Floats, Ints, Plain, Point
from mspacbot.core.joystick import Direction
from mspacbot.core.paths import all_distances
from mspacbot.core.records import checked, require

if TYPE_CHECKING:
    import networkx as nx

NO_NODE = -1


class Link(NamedTuple):
    """A corridor from `start` to `end`, which can be walked both ways."""

    start: int
    end: int
    direction: Direction


class Maze:
    """Nodes are numbered from 0; arrays with a value for each node follow that order.

    A link that leaves by one edge of the maze and returns by the opposite one is a tunnel.
    """

    def __init__(
        self,
        centres: Sequence[Point],
        links: Iterable[Link],
        width: float,
        pen: Box | None = None,
        number: int | None = None,
        power_pill_rise: float = 0.0,
        height: float = math.inf,
        doorway: Point | None = None,
        picture_size: tuple[int, int] | None = None,
    ) -> None:
        self.points = tuple(centres)
        self.links = tuple(links)
        self.width, self.height = width, height
        """Pixels in a lap through a tunnel. With no vertical tunnel, the height is infinite."""
        self.pen = pen
        self.doorway = doorway
        """Where ghosts come out of the pen. `None` means above the pen's middle."""
        self.picture_size = picture_size
        """The width and height of this maze's pictures. `None` means the edition's size."""
        self.number = number
        self.power_pill_rise = power_pill_rise
        """How many pixels above its node a power pill's centre is drawn."""
        self.centres: Floats = np.array(centres, dtype=np.float64).reshape(-1, 2)
        self.neighbours: Ints = np.full((len(centres), 4), NO_NODE, dtype=np.int32)
        """For each node and direction, the next node or `NO_NODE`."""
        self.link_pixels: Floats = np.zeros((len(centres), 4))
        """For each node and direction, the distance to the next node."""
        for start, end, direction in self.links:
            dx, dy = self.centres[end] - self.centres[start]
            pixels = (dx * direction.dx) % width if direction.dx else (dy * direction.dy) % height
            self.neighbours[start, direction] = end
            self.neighbours[end, direction.opposite] = start
            self.link_pixels[start, direction] = self.link_pixels[end, direction.opposite] = pixels

    def __len__(self) -> int:
        return len(self.points)

    @cached_property
    def tunnels(self) -> tuple[Link, ...]:
        return tuple(
            Link(start, end, way)
            for start, end, way in self.links
            if (self.centres[end] - self.centres[start]) @ (way.dx, way.dy) < 0
        )

    @cached_property
    def door(self) -> int | None:
        """The node outside the pen, where ghosts come out."""
        if self.pen is None:
            return None
        return self.nearest_node(
            *self.doorway or (self.pen.left + self.pen.width / 2, self.pen.top)
        )

    @cached_property
    def graph(self) -> "nx.Graph[int]":
        """The maze for networkx. Nodes have a `centre`, and edges have `pixels` and a `kind`."""
        import networkx as nx  # It takes 0.2 s to import, and most commands do not need it.

        graph: nx.Graph[int] = nx.Graph()
        graph.add_nodes_from((node, {"centre": point}) for node, point in enumerate(self.points))
        for link in self.links:
            graph.add_edge(
                link.start,
                link.end,
                pixels=float(self.link_pixels[link.start, link.direction]),
                kind="tunnel" if link in self.tunnels else "corridor",
            )
        return graph

    @cached_property
    def steps_between(self) -> Ints:
        """The fewest links between each two nodes, or the number of nodes if no path joins them."""
        lengths = np.ones(self.neighbours.shape)
        return all_distances(self.neighbours, lengths, len(self)).astype(np.int32)

    def nearest_node(self, x: float, y: float) -> int:
        apart = np.abs(self.centres - (x, y))
        return int(np.minimum(apart, (self.width, self.height) - apart).sum(axis=1).argmin())

    def offset(self, start: Point, x: float, y: float) -> Point:
        """The vector from `start` to a place, through a tunnel if that is shorter."""
        right, down = (x - start.x + self.width / 2) % self.width - self.width / 2, y - start.y
        if self.height < math.inf:
            down = (down + self.height / 2) % self.height - self.height / 2
        return Point(right, down)

    def in_pen(self, x: float, y: float) -> bool:
        return self.pen is not None and self.pen.contains(x, y)

    def to_plain(self) -> Plain:
        unusual = {
            "height": None if self.height == math.inf else self.height,
            "doorway": self.doorway and list(self.doorway),
            "picture_size": self.picture_size and list(self.picture_size),
        }
        return {
            "centres": [list(point) for point in self.points],
            "links": [[start, end, int(direction)] for start, end, direction in self.links],
            "width": self.width,
            "pen": None if self.pen is None else list(self.pen),
            "number": self.number,
            "power_pill_rise": self.power_pill_rise,
        } | {name: value for name, value in unusual.items() if value}

    @staticmethod
    def from_plain(plain: Plain) -> "Maze":
        return _shared_maze(
            tuple(Point(x, y) for x, y in plain["centres"]),
            tuple(Link(start, end, Direction(way)) for start, end, way in plain["links"]),
            plain["width"],
            None if plain["pen"] is None else Box(*plain["pen"]),
            plain["number"],
            plain["power_pill_rise"],
            plain.get("height") or math.inf,
            Point(*plain["doorway"]) if plain.get("doorway") else None,
            tuple(plain["picture_size"]) if plain.get("picture_size") else None,
        )


class Grid(NamedTuple):
    """The places where an edition's mazes may have nodes. Its kernels' tables cover only these."""

    columns_x: tuple[float, ...]
    rows_y: tuple[float, ...]
    width: float
    height: float | None = None
    """Set only if tunnels may lead from the last row to the first."""
    fitted: "Callable[[tuple[int, int] | None, bool], Grid] | None" = None
    """If mazes vary in size: the grid for a picture's size, with or without vertical tunnels."""

    def maze(self, plain: Plain) -> Maze:
        """Like `Maze.from_plain`, but for data from a file, which must fit this grid."""
        return _maze_on(self, checked(_StoredMaze, plain))


_Pixels: TypeAlias = Annotated[int, Field(ge=0, le=1000)]


class _StoredMaze(NamedTuple):
    centres: Annotated[tuple[tuple[float, float], ...], Field(max_length=10_000)]
    links: Annotated[tuple[tuple[int, int, Direction], ...], Field(max_length=20_000)]
    width: float
    pen: tuple[_Pixels, _Pixels, _Pixels, _Pixels] | None
    number: Annotated[int, Field(ge=1, le=4)] | None
    power_pill_rise: Annotated[float, Field(ge=0, le=8)]
    height: float | None = None
    doorway: tuple[_Pixels, _Pixels] | None = None
    picture_size: tuple[_Pixels, _Pixels] | None = None


@lru_cache(maxsize=16)
def _maze_on(grid: Grid, stored: _StoredMaze) -> Maze:
    if grid.fitted:
        grid = grid.fitted(stored.picture_size, stored.height is not None)
    else:
        require(stored.picture_size is None, "the size of the maze's picture")
    rows, columns = len(grid.rows_y), len(grid.columns_x)
    cell_at = {
        (x, y): (row, column)
        for row, y in enumerate(grid.rows_y)
        for column, x in enumerate(grid.columns_x)
    }
    cells = {node: cell_at[at] for node, at in enumerate(stored.centres) if at in cell_at}
    require(len(set(cells.values())) == len(stored.centres) > 1, "a node of the maze")
    require((stored.width, stored.height) == (grid.width, grid.height), "the maze's size")
    for start, end, way in stored.links:
        require(start in cells and end in cells, "a link of the maze")
        row, column = cells[start]
        row = (row + way.dy) % rows if grid.height else row + way.dy
        require(cells[end] == (row, (column + way.dx) % columns), "a link of the maze")
    maze = Maze.from_plain(stored._asdict() | {"width": grid.width})
    reached, edge = set[int](), {0}
    while edge:  # Importing networkx for this would delay the opening of every recording.
        reached |= edge
        edge = set(maze.neighbours[list(edge)].ravel().tolist()) - reached - {NO_NODE}
    require(len(reached) == len(maze), "a maze in pieces")
    return maze


_in_use: WeakValueDictionary[tuple[Any, ...], Maze] = WeakValueDictionary()


@lru_cache(maxsize=16)
def _shared_maze(*arguments: Any) -> Maze:
    """Equal mazes are one object, so trackers compare them by identity and build tables once."""
    return _in_use.setdefault(arguments, Maze(*arguments))
