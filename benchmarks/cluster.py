"""A real dask cluster on this machine, for tests too, and how its speed grows with its workers."""

import json
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from distributed import Client

from benchmarks.harness import main
from mspacbot.agents.registry import create_agent
from mspacbot.bench.cluster import Cluster
from mspacbot.bench.match import Entrant, Match, Protocol

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
START_SECONDS = 60
TARGET = 1.8


class LoopbackCluster:
    """A scheduler and workers, each a process of its own that listens on loopback alone."""

    def __init__(self):
        self._folder = TemporaryDirectory()
        self.workers = []
        file = Path(self._folder.name) / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", file)
        deadline = time.monotonic() + START_SECONDS
        while not (file.exists() and file.read_text().rstrip().endswith("}")):
            if time.monotonic() > deadline:
                self.__exit__()
                raise TimeoutError("The scheduler did not start.")
            time.sleep(0.05)
        self.address = json.loads(file.read_text())["address"]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in [*self.workers, self.scheduler]:
            process.kill()
            process.wait()
        self._folder.cleanup()

    def add_workers(self, count, env=None):
        """Returns when all have joined."""
        options = [self.address, "--nthreads", "1", "--no-nanny", "--local-directory", "."]
        self.workers += [self._start("worker", *options, env=env) for _ in range(count)]
        with Client(self.address, set_as_default=False) as client:
            alive = sum(worker.poll() is None for worker in self.workers)
            client.wait_for_workers(alive, timeout=START_SECONDS)

    def _start(self, role, *options, env=None):
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *options, *LOOPBACK]
        return subprocess.Popen(command, cwd=self._folder.name, env=env, stderr=subprocess.DEVNULL)


def matches_of(games, max_frames):
    entrant, protocol = Entrant.of(create_agent("classic")), Protocol(max_frames=max_frames)
    return [Match(entrant=entrant, seed=1000 + game, protocol=protocol) for game in range(games)]


def games_a_minute(address, workers, matches):
    with closing(Cluster(address)) as cluster:
        list(cluster.play(matches_of(2 * workers, 500), lambda frames: None))
        start = time.perf_counter()
        scores = {index: game.score for index, game in cluster.play(matches, lambda frames: None)}
        return 60 * len(matches) / (time.perf_counter() - start), scores


def scaling(games: int = 24, max_frames: int = 6000):
    """Games a minute with two workers and with one, on the same games. It needs two idle cores."""
    matches, rates, scores = matches_of(games, max_frames), {}, {}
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
    main(scaling)
