"""Games a minute on a dask cluster of two workers, against one. It needs two idle cores.

    python benchmarks/cluster.py [--games N] [--max-frames N]

Both play the same games. The workers have played a game before the clock starts.
"""

import argparse
import time
from contextlib import closing

from loopback_cluster import LoopbackCluster

from mspacbot.agents.registry import create_agent
from mspacbot.bench.cluster import Cluster
from mspacbot.bench.match import Entrant, Match, Protocol

TARGET = 1.8


def matches_of(games, max_frames):
    entrant, protocol = Entrant.of(create_agent("classic")), Protocol(max_frames=max_frames)
    return [Match(entrant=entrant, seed=1000 + game, protocol=protocol) for game in range(games)]


def games_a_minute(address, workers, matches):
    with closing(Cluster(address)) as cluster:
        list(cluster.play(matches_of(2 * workers, 500), lambda frames: None))
        start = time.perf_counter()
        scores = {index: game.score for index, game in cluster.play(matches, lambda frames: None)}
        return 60 * len(matches) / (time.perf_counter() - start), scores


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=24)
    parser.add_argument("--max-frames", type=int, default=6000)
    options = parser.parse_args()
    matches, rates, scores = matches_of(options.games, options.max_frames), {}, {}
    with LoopbackCluster() as cluster:
        for workers in (1, 2):
            cluster.add_workers(1)
            rates[workers], scores[workers] = games_a_minute(cluster.address, workers, matches)
            print(f"Workers: {workers}. Games a minute: {rates[workers]:.1f}.", flush=True)
    assert scores[1] == scores[2], "The same games gave other scores."
    ratio = rates[2] / rates[1]
    print(
        f"Two against one: {ratio:.2f}. Target, {TARGET}: {'met' if ratio >= TARGET else 'MISSED'}"
    )


if __name__ == "__main__":
    main()
