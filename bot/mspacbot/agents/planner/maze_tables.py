"""Tables about one maze that the search looks up. Times are in frames at her full speed.

A leg is a corridor from one junction or dead end to the next, in one direction.
`leg ^ 1` is its way back.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mspacbot.core.arrays import Floats, Ints, Records
from mspacbot.core.compiled import kernel, record_type, records
from mspacbot.core.joystick import Direction
from mspacbot.core.maze import NO_NODE, Maze
from mspacbot.core.paths import all_distances, distances_from
from mspacbot.editions.forward import ForwardModel

NO_LEG = -1
UNREACHABLE_FRAMES = 30_000
ROUTE_LEGS = 16
ROUTE = record_type(
    [(name, np.int16) for name in ("leg", "junction", "frames", "before", "is_last")]
)
"""One leg of the shortest routes onward from a first leg. `junction` is at its end, `frames` is the
time from the first leg's end to there, and `before` is the index of the leg before it."""

Move = tuple[int, Direction]
_Links = dict[Move, list[tuple[tuple[int, int], float]]]
"""Each pixel of each link, with the frames that it takes."""


class MazeTables(NamedTuple):
    exits: Ints
    door: tuple[int, int, int]
    link_frames: int
    node_row: Ints
    node_column: Ints
    node_at: Ints
    """By x and y: the nearest node. For the pen, its door."""
    node_beside: Ints
    """By x and y: the node at the other end of the link from `node_at`."""
    frames_off_node: Floats
    """By x and y: the frames from `node_at` toward `node_beside`."""
    frames_between: Ints
    """By two nodes: the frames that the shortest way between them takes."""
    nodes_by_distance: Ints
    """By node: every node, nearest first."""
    power_pill_bit: Ints
    """By node: its bit in a world's `power_pills`, or 0."""
    leg_at: Ints
    frames_to_leg_end: Ints
    """This and `leg_at` are indexed by x, y and heading."""
    leg_frames: Ints
    routes: Records
    """By leg: a `ROUTE` for the leg itself, and for those that she can enter soonest after it."""
    frames_to_junction: Ints
    """By leg and junction: the frames from the leg's end, turning back only at a dead end."""


@lru_cache(maxsize=8)
def tables_of(maze: Maze, model: ForwardModel, tunnel_cut: int = 0) -> MazeTables:
    moves = [(node, way) for node in range(len(maze)) for way in _ways(maze, node)]
    links = {move: _pixels_of(maze, move, model, tunnel_cut) for move in moves}
    frames = maze.link_pixels * model.frames_a_pixel
    for move in moves if tunnel_cut else ():
        frames[move] = sum(pixel_frames for _, pixel_frames in links[move])
    legs = _legs(maze, moves)
    ends = [int(maze.neighbours[leg[-1]]) for leg in legs]
    leg_frames = np.array([round(sum(frames[move] for move in leg)) for leg in legs])
    next_legs = np.full((len(legs), 3), NO_LEG, dtype=np.int16)
    leaving: dict[int, list[int]] = {}
    for index, leg in enumerate(legs):
        leaving.setdefault(leg[0][0], []).append(index)
    for index, end in enumerate(ends):
        onward = [other for other in leaving[end] if other != index ^ 1] or [index ^ 1]
        next_legs[index, : len(onward)] = onward
    leg_end = np.unique(ends, return_inverse=True)[1]
    routes = records(ROUTE, len(legs) * ROUTE_LEGS).reshape(len(legs), ROUTE_LEGS)
    _find_routes(next_legs, leg_frames, leg_end, routes)
    frames_between = _frames_between(maze, frames)
    rows, columns, power_pill_bits = model.pill_bits(maze)
    node_at = model.nearest_nodes(maze)
    return MazeTables(
        model.exits_of(maze),
        model.door_of(maze),
        model.link_frames,
        rows,
        columns,
        node_at,
        *_places_on_links(maze, links, node_at),
        frames_between,
        np.argsort(frames_between, axis=1, kind="stable").astype(np.int16),
        power_pill_bits,
        *_places_on_legs(maze, legs, links, model),
        leg_frames,
        routes,
        _frames_to_junctions(next_legs, leg_frames, leg_end),
    )


def _ways(maze: Maze, node: int) -> list[Direction]:
    return [way for way in Direction if maze.neighbours[node, way] != NO_NODE]


def _legs(maze: Maze, moves: list[Move]) -> list[list[Move]]:
    legs: list[list[Move]] = []
    begun: set[Move] = set()
    for start in [move for move in moves if len(_ways(maze, move[0])) != 2] or moves[:1]:
        if start in begun:
            continue
        leg = [start]
        while len(_ways(maze, node := int(maze.neighbours[leg[-1]]))) == 2 and node != start[0]:
            leg += [(node, way) for way in _ways(maze, node) if way != leg[-1][1].opposite]
        legs += [leg, [(int(maze.neighbours[move]), move[1].opposite) for move in reversed(leg)]]
        begun.add(legs[-1][0])
    return legs


def _places_on_links(maze: Maze, links: _Links, node_at: Ints) -> tuple[Ints, Floats]:
    beside, off = node_at.copy(), np.zeros(node_at.shape, dtype=np.float32)
    for (node, way), link in links.items():
        frames = 0.0
        for place, pixel_frames in link:
            frames += pixel_frames
            if node_at[place] == node:
                beside[place], off[place] = maze.neighbours[node, way], frames
    return beside, off


def _places_on_legs(
    maze: Maze, legs: list[list[Move]], links: _Links, model: ForwardModel
) -> tuple[Ints, Ints]:
    leg_at, frames_left = np.zeros((2, *model.places, 4), dtype=np.int16)
    corner = model.corner_pixels
    pixels = [(i, *at) for i, leg in enumerate(legs) for at in _walk(maze, leg, links, model)]
    # The first pass fills every heading, since fright can turn a ghost on a node to face a wall.
    for any_heading in (True, False):
        for index, (x, y), way, left in pixels:
            # Fill the pixels to either side as well, for editions in which she cuts corners.
            dx, dy = (0, corner) if way & 1 else (corner, 0)
            heading = slice(None) if any_heading else int(way)
            spot = slice(x - dx, x + dx + 1), slice(y - dy, y + dy + 1), heading
            leg_at[spot], frames_left[spot] = index, round(left)
    return leg_at, frames_left


def _walk(
    maze: Maze, leg: list[Move], links: _Links, model: ForwardModel
) -> Iterator[tuple[tuple[int, int], Direction, float]]:
    """Each pixel of a leg, with the heading there and the frames to its end."""
    left = sum(frames for move in leg for _, frames in links[move])
    for node, way in leg:
        if model.corner_pixels:  # Then a turn is made on arriving, and not on leaving.
            yield model.from_screen(*maze.points[node]), way, left
        for place, frames in links[node, way]:
            left -= frames
            yield place, way, left


def _pixels_of(
    maze: Maze, move: Move, model: ForwardModel, tunnel_cut: int
) -> list[tuple[tuple[int, int], float]]:
    (x, y), way = maze.points[move[0]], move[1]
    steps = range(1, int(maze.link_pixels[move]) + 1)
    pixels = [model.pixel_on(maze, x + at * way.dx, y + at * way.dy, tunnel_cut) for at in steps]
    return [(place, model.frames_a_pixel[way] * is_passed) for place, is_passed in pixels]


def _frames_between(maze: Maze, frames: Floats) -> Ints:
    """A link that a tunnel's cut shortens counts the same both ways, since tours are reversed."""
    both_ways = frames.copy()
    for start, end, way in maze.links:
        both_ways[end, way.opposite] = frames[start, way]
    return all_distances(maze.neighbours, both_ways, UNREACHABLE_FRAMES)


@kernel
def _find_routes(next_legs: Ints, leg_frames: Ints, leg_end: Ints, routes: Records) -> None:
    """Fill `routes` by Dijkstra's search. With too few legs, the first one pads the row."""
    is_taken = np.zeros(len(routes), dtype=np.bool_)
    for first in range(len(routes)):
        row = routes[first]
        for count in range(ROUTE_LEGS):
            leg, before, start = first, 0, UNREACHABLE_FRAMES
            for index in range(count):
                for onward in next_legs[row[index].leg]:
                    if onward != NO_LEG and not is_taken[onward] and row[index].frames < start:
                        leg, before, start = onward, index, row[index].frames
            is_found, route = leg != first, row[count]
            route.leg, route.junction, route.before = leg, leg_end[leg], before
            route.frames, route.is_last = is_found * (start + leg_frames[leg]), is_found
            row[before].is_last, is_taken[leg] = False, True
        for route in row:
            is_taken[route.leg] = False


def _frames_to_junctions(next_legs: Ints, leg_frames: Ints, leg_end: Ints) -> Ints:
    table = np.empty((len(leg_end), leg_end.max() + 1), dtype=np.int16)
    onward, lengths = next_legs.astype(np.int32), leg_frames[next_legs].astype(np.float64)
    for leg in range(len(leg_end)):
        frames = np.full(table.shape[1], float(UNREACHABLE_FRAMES))
        np.minimum.at(frames, leg_end, distances_from(onward, lengths, leg))
        table[leg] = frames
    return table
