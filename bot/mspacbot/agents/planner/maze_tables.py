"""Tables about one maze that the search looks up. Times are in frames at her full speed.

A leg is a corridor from one junction to the next, in one direction; `leg ^ 1` is its way back.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import networkx as nx
import numpy as np

from mspacbot.core.arrays import Floats, Ints
from mspacbot.core.joystick import DIRECTIONS, Direction
from mspacbot.core.maze import NO_NODE, Maze
from mspacbot.editions.forward import ForwardModel

NO_LEG = -1

Move = tuple[int, Direction]


class MazeTables(NamedTuple):
    exits: Ints
    door: tuple[int, int]
    link_frames: int
    node_row: Ints
    node_column: Ints
    node_at: Ints
    """By x and y: the nearest node. For the pen, its door."""
    node_beside: Ints
    frames_off_node: Floats
    """By x and y: the other end of the link that she is on, and how far toward it she is."""
    frames_between: Ints
    """By node and node."""
    nodes_by_distance: Ints
    """By node: every node, nearest first."""
    power_pill_bit: Ints
    """By node: its bit in a world's `power_pills`, or 0."""
    leg_at: Ints
    """By x, y and heading."""
    frames_to_leg_end: Ints
    """By x, y and heading."""
    node_leg: Ints
    """By node: a leg that leaves it."""
    leg_frames: Ints
    next_legs: Ints
    """By leg: up to three that follow without turning back, then `NO_LEG`."""
    frames_between_legs: Ints
    """From the end of one leg to the end junction of another, never turning back."""


@lru_cache(maxsize=8)
def tables_of(maze: Maze, model: ForwardModel, tunnel_cut: int = 0) -> MazeTables:
    pixel_frames = np.tile(model.frames_a_pixel, (model.places[0], 1))
    pixel_frames[:tunnel_cut] = pixel_frames[model.places[0] - tunnel_cut :] = 0
    frames = maze.link_pixels * model.frames_a_pixel
    for node, way in np.argwhere(maze.link_pixels).tolist() if tunnel_cut else ():
        link = _pixels_of(maze, (node, DIRECTIONS[way]), model)
        frames[node, way] = sum(pixel_frames[x, way] for x, _ in link)
    legs = _legs(maze)
    ends = [int(maze.neighbours[leg[-1]]) for leg in legs]
    leg_frames = np.array([round(sum(frames[move] for move in leg)) for leg in legs])
    next_legs = np.full((len(legs), 3), NO_LEG, dtype=np.int16)
    for index, end in enumerate(ends):
        onward = [
            other for other, leg in enumerate(legs) if leg[0][0] == end and other != index ^ 1
        ]
        next_legs[index, : len(onward)] = onward
    node_leg = np.zeros(len(maze), dtype=np.int16)
    for index, leg in enumerate(legs):
        node_leg[[node for node, _ in leg]] = index
    frames_between = _frames_between(maze, frames)
    rows, columns, power_pill_bits = model.pill_bits(maze)
    node_at = model.nearest_nodes(maze)
    return MazeTables(
        model.exits_of(maze),
        model.door,
        model.link_frames,
        rows,
        columns,
        node_at,
        *_places_on_links(maze, model, node_at, pixel_frames),
        frames_between,
        np.argsort(frames_between, axis=1, kind="stable").astype(np.int16),
        power_pill_bits,
        *_places_on_legs(maze, legs, model, pixel_frames),
        node_leg,
        leg_frames,
        next_legs,
        _frames_between_legs(next_legs, leg_frames, np.array(ends)),
    )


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


def _places_on_links(
    maze: Maze, model: ForwardModel, node_at: Ints, pixel_frames: Floats
) -> tuple[Ints, Floats]:
    beside, off = node_at.copy(), np.zeros(model.places, dtype=np.float32)
    for node, way in np.argwhere(maze.link_pixels).tolist():
        frames = 0.0
        for place in _pixels_of(maze, (node, DIRECTIONS[way]), model):
            frames += pixel_frames[place[0], way]
            if node_at[place] == node:
                beside[place], off[place] = maze.neighbours[node, way], frames
    return beside, off


def _places_on_legs(
    maze: Maze, legs: list[list[Move]], model: ForwardModel, pixel_frames: Floats
) -> tuple[Ints, Ints]:
    leg_at, frames_left = np.zeros((2, *model.places, 4), dtype=np.int16)
    corner = model.corner_pixels
    pixels = [
        (i, *at) for i, leg in enumerate(legs) for at in _walk(maze, leg, model, pixel_frames)
    ]
    # First for any heading, since fright can turn a ghost on a node to face a wall.
    for any_heading in (True, False):
        for index, (x, y), way, left in pixels:
            # To either side as well, where she cuts corners.
            dx, dy = (0, corner) if way & 1 else (corner, 0)
            heading = slice(None) if any_heading else int(way)
            spot = slice(x - dx, x + dx + 1), slice(y - dy, y + dy + 1), heading
            leg_at[spot], frames_left[spot] = index, round(left)
    return leg_at, frames_left


def _walk(
    maze: Maze, leg: list[Move], model: ForwardModel, pixel_frames: Floats
) -> Iterator[tuple[tuple[int, int], Direction, float]]:
    """Each pixel of a leg, with the heading there and the frames to its end."""
    links = [(move, _pixels_of(maze, move, model)) for move in leg]
    left = sum(pixel_frames[x, way] for (_, way), link in links for x, _ in link)
    for (node, way), link in links:
        if model.corner_pixels:  # Then a turn is made on arriving, and not on leaving.
            yield model.from_screen(*maze.points[node]), way, left
        for x, y in link:
            left -= pixel_frames[x, way]
            yield (x, y), way, left


def _pixels_of(maze: Maze, move: Move, model: ForwardModel) -> list[tuple[int, int]]:
    (x, y), way = maze.points[move[0]], move[1]
    steps = range(1, int(maze.link_pixels[move]) + 1)
    return [model.from_screen(x + step * way.dx, y + step * way.dy) for step in steps]


def _frames_between(maze: Maze, frames: Floats) -> Ints:
    graph: nx.Graph[int] = nx.empty_graph(len(maze))
    graph.add_weighted_edges_from((a, b, frames[a, way]) for a, b, way in maze.links)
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
