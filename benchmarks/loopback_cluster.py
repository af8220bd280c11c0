"""A real dask scheduler and workers, each a process of its own that listens on loopback alone."""

import json
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from distributed import Client

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
START_SECONDS = 60


class LoopbackCluster:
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
