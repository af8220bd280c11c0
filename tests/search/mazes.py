"""Mazes drawn as text, and the space-time graph as networkx sees it."""

import networkx as nx
import numpy as np

from mspacbot.core.arrays import Point
from mspacbot.core.joystick import Direction
from mspacbot.core.maze import NO_NODE, Link, Maze

CELL = 10


def cells_of(rows):
    return [(x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark != "#"]


def maze_of(rows, tunnels=True):
    """`#` is a wall. A row that is open at both ends is a tunnel."""
    nodes = {cell: node for node, cell in enumerate(cells_of(rows))}
    width = len(rows[0])
    links = [
        Link(node, nodes[end], way)
        for (x, y), node in nodes.items()
        for way, end in (
            (Direction.RIGHT, ((x + 1) % width if tunnels else x + 1, y)),
            (Direction.DOWN, (x, y + 1)),
        )
        if end in nodes
    ]
    centres = [Point((x + 0.5) * CELL, (y + 0.5) * CELL) for x, y in nodes]
    return Maze(centres, links, width * CELL)


def random_maze(seed, width, height):
    walls = np.random.default_rng(seed).random((height, width)) < 0.25
    walls[0, :2] = False
    return maze_of(["".join("#" if wall else " " for wall in row) for row in walls])


def networkx_graph(maze, weights):
    last = len(weights) - 1
    graph = nx.DiGraph()
    graph.add_nodes_from(np.ndindex(weights.shape))
    for step, node in np.ndindex(weights.shape):
        later = min(step + 1, last)
        for other in maze.neighbours[node].tolist():
            if other != NO_NODE:
                graph.add_edge((step, node), (later, other), weight=float(weights[later, other]))
    return graph
