"""Our A* and Dijkstra against networkx's, on the space-time graphs of a real game.

    python benchmarks/search.py

Building networkx's graph is not timed, both A* get the same estimate, and both Dijkstras stop at
the first vertex of the last step. Exits with 1 if a cost differs or a target is missed.
"""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from time import thread_time
from timeit import Timer

import networkx as nx
import numpy as np

from mspacbot.agents.registry import create_agent
from mspacbot.bench.match import Protocol
from mspacbot.bench.rig import CartridgeRig
from mspacbot.core.maze import NO_NODE
from mspacbot.loop import Pipeline, run
from mspacbot.search.spacetime import SpaceTime

TARGET = 20
CASES = 60
FRAMES_BETWEEN_CASES = 30
OTHER_DEPTHS = (4, 8, 16)
END = (-1, -1)

Search = Callable[[], float]


def cases(depth: int) -> Iterator[tuple[SpaceTime, int, int]]:
    """The weights that `classic` searched, where it started, and a goal drawn at random."""
    rig, random = CartridgeRig(Protocol(), seed=0), np.random.default_rng(0)
    for step in run(rig.frames(), Pipeline(create_agent("classic", {"depth": depth})), rig):
        maze, decision = step.state.maze, step.decision
        if maze and decision.weights is not None and step.state.frame % FRAMES_BETWEEN_CASES == 0:
            start, goal = maze.points.index(decision.path[0]), int(random.integers(len(maze)))
            yield SpaceTime(maze, decision.weights), start, goal


def to_networkx(graph: SpaceTime, is_end: Callable[[int, int], bool]) -> nx.DiGraph:
    """networkx seeks one vertex, so a free edge leads to `END` from each that ends the search."""
    weights, neighbours = graph.weights.tolist(), graph.maze.neighbours.tolist()
    peer = nx.DiGraph()
    for step, node in np.ndindex(graph.weights.shape):
        later = min(step + 1, len(weights) - 1)
        if is_end(step, node):
            peer.add_edge((step, node), END, weight=0.0)
            continue
        for other in neighbours[node]:
            if other != NO_NODE:
                peer.add_edge((step, node), (later, other), weight=weights[later][other])
    return peer


def astar_pair(graph: SpaceTime, start: int, goal: int) -> tuple[Search, Search]:
    peer = to_networkx(graph, lambda step, node: node == goal)
    left = [*(graph.maze.steps_between[goal] * float(graph.weights.min())).tolist(), 0.0]
    return (
        lambda: graph.astar(start, goal)[0],
        partial(nx.astar_path_length, peer, (0, start), END, lambda vertex, _: left[vertex[1]]),
    )


def dijkstra_pair(graph: SpaceTime, start: int, goal: int) -> tuple[Search, Search]:
    peer = to_networkx(graph, lambda step, node: step == len(graph.weights) - 1)
    return (
        lambda: graph.dijkstra(start)[0],
        lambda: nx.single_source_dijkstra(peer, (0, start), END)[0],
    )


def seconds(search: Search) -> float:
    return min(Timer(search, timer=thread_time).repeat(repeat=3, number=20)) / 20


def compare(depth: int) -> float:
    """Print the times, and return the lesser of the two speed-ups."""
    pairs = {"A*": astar_pair, "Dijkstra": dijkstra_pair}
    ours, theirs = Counter(), Counter()
    graphs = list(islice(cases(depth), CASES))
    for case in graphs:
        for name, make_pair in pairs.items():
            our_search, their_search = make_pair(*case)
            if not np.isclose(our_search(), their_search()):
                sys.exit(f"{name}: our cost is {our_search()}, networkx's {their_search()}.")
            ours[name] += seconds(our_search) / len(graphs)
            theirs[name] += seconds(their_search) / len(graphs)
    print(f"Depth {depth}: {len(graphs)} graphs of {graphs[0][0].weights.size:,} vertices")
    for name in pairs:
        print(
            f"{name:<9} ours {ours[name] * 1e6:6.1f} µs   networkx {theirs[name] * 1e6:7.1f} µs   "
            f"{theirs[name] / ours[name]:.0f} times as fast"
        )
    return min(theirs[name] / ours[name] for name in pairs)


def main() -> int:
    default = create_agent("classic").params.depth
    speed_ups = {depth: compare(depth) for depth in sorted({default, *OTHER_DEPTHS})}
    is_met = speed_ups[default] >= TARGET
    print(
        f"Target, {TARGET} times at classic's depth of {default}: {'met' if is_met else 'MISSED'}"
    )
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
