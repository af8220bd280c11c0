"""Tables about one maze that the search looks up. Times are in frames at her full speed.

A leg is a corridor from one junction to the next, in one direction; `leg ^ 1` is its way back.
"""

from functools import lru_cache
from typing import NamedTuple

import networkx as nx
import numpy as np

from mspacbot.core.arrays import Ints
from mspacbot.core.joystick import Direction
from mspacbot.core.maze import NO_NODE, Maze
from mspacbot.editions.atari import lattice

FRAMES_A_PIXEL = (1.0, 4 / 3, 1.0, 4 / 3)
"""By direction."""
NO_LEG = -1
PLACES = (lattice.LAST_X + 1, lattice.ROW_Y[-1] + 1)

Move = tuple[int, Direction]


class Atlas(NamedTuple):
    exits: Ints
    node_row: Ints
    node_column: Ints
    node_at: Ints
    """By x and y: the nearest node. For the pen, its door."""
    frames_between: Ints
    """By node and node."""
    nodes_by_distance: Ints
    """By node: every node, nearest first."""
    neighbours: Ints
    power_pill_bit: Ints
    """By node: its bit in a world's `power_pills`, or 0."""
    leg_at: Ints
    """By x, y and heading."""
    frames_to_leg_end: Ints
    """By x, y and heading."""
    leg_frames: Ints
    next_legs: Ints
    """By leg: up to three that follow without turning back, then `NO_LEG`."""
    frames_between_legs: Ints
    """From the end of one leg to the end junction of another, never turning back."""


@lru_cache(maxsize=8)
def atlas_of(maze: Maze) -> Atlas:
    legs = _legs(maze)
    ends = [int(maze.neighbours[leg[-1]]) for leg in legs]
    leg_frames = np.array([round(sum(_frames(maze, move) for move in leg)) for leg in legs])
    next_legs = np.full((len(legs), 3), NO_LEG, dtype=np.int16)
    for index, end in enumerate(ends):
        onward = [
            other for other, leg in enumerate(legs) if leg[0][0] == end and other != index ^ 1
        ]
        next_legs[index, : len(onward)] = onward
    frames_between = _frames_between(maze)
    rows, columns = lattice.cells_of(maze)
    return Atlas(
        lattice.exits_of(maze),
        rows,
        columns,
        _nearest_nodes(maze),
        frames_between,
        np.argsort(frames_between, axis=1, kind="stable").astype(np.int16),
        maze.neighbours,
        _power_pill_bits(rows, columns),
        *_places_on_legs(maze, legs),
        leg_frames,
        next_legs,
        _frames_between_legs(next_legs, leg_frames, np.array(ends)),
    )


def _frames(maze: Maze, move: Move) -> float:
    return float(maze.link_pixels[move]) * FRAMES_A_PIXEL[move[1]]


def _ways(maze: Maze, node: int) -> list[Direction]:
    return [way for way in Direction if maze.neighbours[node, way] != NO_NODE]


def _legs(maze: Maze) -> list[list[Move]]:
    legs: list[list[Move]] = []
    starts = [(node, way) for node in range(len(maze)) for way in _ways(maze, node)]
    junction_starts = [move for move in starts if len(_ways(maze, move[0])) > 2]
    for start in junction_starts or starts[:1]:
        if any(leg[0] == start for leg in legs):
            continue
        leg = [start]
        while len(_ways(maze, node := int(maze.neighbours[leg[-1]]))) == 2 and node != start[0]:
            leg += [(node, way) for way in _ways(maze, node) if way != leg[-1][1].opposite]
        legs += [leg, [(int(maze.neighbours[move]), move[1].opposite) for move in reversed(leg)]]
    return legs


def _places_on_legs(maze: Maze, legs: list[list[Move]]) -> tuple[Ints, Ints]:
    leg_at = np.zeros((*PLACES, 4), dtype=np.int16)
    frames_left = np.zeros((*PLACES, 4), dtype=np.int16)
    # First for any heading, since fright can turn a ghost on a node to face a wall.
    for any_heading in (True, False):
        for index, leg in enumerate(legs):
            left = sum(_frames(maze, move) for move in leg)
            for node, way in leg:
                x, y = maze.points[node]
                for pixel in range(1, int(maze.link_pixels[node, way]) + 1):
                    left -= FRAMES_A_PIXEL[way]
                    place = lattice.from_screen(x + pixel * way.dx, y + pixel * way.dy)
                    heading = slice(None) if any_heading else int(way)
                    leg_at[place][heading], frames_left[place][heading] = index, round(left)
    return leg_at, frames_left


def _frames_between(maze: Maze) -> Ints:
    graph: nx.Graph[int] = nx.empty_graph(len(maze))
    graph.add_weighted_edges_from((a, b, _frames(maze, (a, way))) for a, b, way in maze.links)
    return np.rint(nx.floyd_warshall_numpy(graph)).astype(np.int16)


def _frames_between_legs(next_legs: Ints, leg_frames: Ints, ends: Ints) -> Ints:
    graph: nx.DiGraph[int] = nx.empty_graph(len(ends), create_using=nx.DiGraph)
    graph.add_weighted_edges_from(
        (leg, int(after), leg_frames[after])
        for leg, onward in enumerate(next_legs)
        for after in onward[onward != NO_LEG]
    )
    to_leg = np.minimum(nx.floyd_warshall_numpy(graph), 9999)
    return np.stack([to_leg[:, ends == end].min(axis=1) for end in ends], axis=1).astype(np.int16)


def _nearest_nodes(maze: Maze) -> Ints:
    grid = np.full((lattice.ROWS, lattice.COLUMNS), maze.door or 0, dtype=np.int16)
    grid[lattice.cells_of(maze)] = np.arange(len(maze))
    columns, rows = lattice.NEAREST_COLUMN[: PLACES[0]], lattice.NEAREST_ROW[: PLACES[1]]
    return np.ascontiguousarray(grid[np.ix_(rows, columns)].T)


def _power_pill_bits(rows: Ints, columns: Ints) -> Ints:
    bits = np.zeros(len(rows), dtype=np.int8)
    for index, (row, column) in enumerate(lattice.POWER_PILL_CELLS):
        bits[(rows == row) & (columns == column)] = 1 << index
    return bits
