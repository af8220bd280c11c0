"""Playing many games at once, a process for each core."""

import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from functools import cache
from multiprocessing import connection
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from mspacbot.agents.registry import AGENTS, source_digest
from mspacbot.bench.match import Match, Result
from mspacbot.bench.own_code import FilesRead
from mspacbot.core.errors import MspacbotError
from mspacbot.core.stream import Stream

SECONDS_PER_REPORT = 0.25
SECONDS_TO_STOP = 3
"""A worker has this long to notice that it must stop, and to close its files."""
MOST_JOBS_ON_WINDOWS = 61
"""`ProcessPoolExecutor` refuses more."""

Report = Callable[[int], None]
"""A function that is called now and then with the number of frames played."""

# In a worker these are shared with the parent. They have no lock that a killed one could hold.
_frames: Any = None
_stop: Any = None


class Workers(ABC):
    @abstractmethod
    def play(self, matches: Sequence[Match], report: Report) -> Iterator[tuple[int, Result]]:
        """Each game as it ends, with its index in `matches`."""

    @abstractmethod
    def close(self) -> None:
        """Gives up the games that are left."""


class LocalWorkers(Workers):
    """Processes on this machine. They talk over pipes, so nothing listens on a network."""

    def __init__(self, jobs: int) -> None:
        context = multiprocessing.get_context("spawn")
        self._frames, self._stop = context.RawValue("q", 0), context.RawValue("b", False)
        self._other_children = set(multiprocessing.active_children())
        jobs = min(jobs, MOST_JOBS_ON_WINDOWS) if sys.platform == "win32" else jobs
        self._pool = ProcessPoolExecutor(jobs, context, _start_worker, (self._frames, self._stop))

    def play(self, matches: Sequence[Match], report: Report) -> Iterator[tuple[int, Result]]:
        try:
            futures = [self._pool.submit(_play, match) for match in matches]
            yield from as_they_end(futures, lambda: report(self._frames.value))
        except BrokenProcessPool as error:
            raise MspacbotError(
                "A worker was killed, perhaps for want of memory. Finished games are saved: "
                "run the command again to resume, with a lower --jobs."
            ) from error

    def close(self) -> None:
        self._stop.value = True
        self._pool.shutdown(wait=False, cancel_futures=True)
        deadline = time.monotonic() + SECONDS_TO_STOP
        for worker in set(multiprocessing.active_children()) - self._other_children:
            if not connection.wait([worker.sentinel], max(0, deadline - time.monotonic())):
                worker.kill()  # Its agent hangs in `decide`.


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def as_they_end(
    futures: Sequence[Future[Any]], tick: Callable[[], None]
) -> Iterator[tuple[int, Any]]:
    """Yield results as they come. A failure is raised after those that ended with it."""
    playing = {future: index for index, future in enumerate(futures)}
    # Not `futures.wait`: Ctrl-C inside it can leave futures locked, and then the exit hangs.
    ended = SimpleQueue[Future[Any]]()
    for future in futures:
        future.add_done_callback(ended.put)
    while playing:
        done = []
        with suppress(Empty):
            done.append(ended.get(timeout=SECONDS_PER_REPORT))
        done += [ended.get() for _ in range(ended.qsize())]
        for future in sorted(done, key=lambda each: each.cancelled() or bool(each.exception())):
            yield playing.pop(future), future.result()
        tick()


def play_in_worker(match: Match, report: Report, failures_dir: Path | None = None) -> Result:
    """A fault comes back as text, since the parent may be unable to rebuild a user's exception."""
    from mspacbot.bench.game import play_match  # The parent need not load reader or emulator.

    entrant = match.entrant
    if source_digest(entrant.agent) != entrant.source:
        raise MspacbotError(
            f"The code of {entrant.agent} is not what this run began with. "
            "Run the command again, after restarting any cluster's workers."
        )
    try:
        return play_match(match, report, failures_dir)
    except (MspacbotError, CancelledError):
        raise
    except (Exception, SystemExit):
        raise MspacbotError(
            f"{entrant.label} failed on seed {match.seed}.\n{traceback.format_exc().rstrip()}"
        ) from None


def _start_worker(frames: Any, stop: Any) -> None:
    global _frames, _stop
    _frames, _stop = frames, stop
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent stops us, so that files are closed.
    os.dup2(2, 1)  # What an agent prints must not spoil the results.
    sys.stdout, sys.stderr = Stream(sys.stdout), Stream(sys.stderr)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _play(match: Match) -> Result:
    counted = 0

    def report(frames: int) -> None:
        nonlocal counted
        _frames.value += frames - counted  # A race can lose a few, which only the display shows.
        counted = frames
        if _stop.value:
            raise CancelledError

    report(0)
    stamps = {} if match.entrant.agent in AGENTS else _files_read().stamps
    return play_in_worker(match, report).model_copy(update={"files_read": stamps})


@cache
def _files_read() -> FilesRead:
    """One list serves the worker's whole life, since an agent may read a file only once."""
    return FilesRead()
