"""Playing many games at once, a process for each core."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, CancelledError, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from typing import Any

from mspacbot.bench.match import Match, Result
from mspacbot.core.errors import MspacbotError

SECONDS_PER_REPORT = 0.25

# In a worker: memory shared with the parent. No lock guards it, so no death can leave one held.
_frames: Any = None
_stop: Any = None


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def play_matches(
    matches: Sequence[Match], jobs: int, report: Callable[[int], None] = lambda frames: None
) -> Generator[tuple[Match, Result], None, None]:
    """Each game as it ends. `report` is told how many frames have been played in all."""
    if not matches:
        return
    context = multiprocessing.get_context("spawn")
    frames, stop = context.RawArray("q", len(matches)), context.RawValue("b", False)
    pool = ProcessPoolExecutor(min(jobs, len(matches)), context, _start_worker, (frames, stop))
    try:
        playing = {pool.submit(_play, slot, match): match for slot, match in enumerate(matches)}
        while playing:
            for future in wait(playing, SECONDS_PER_REPORT, FIRST_COMPLETED).done:
                yield playing.pop(future), future.result()
            report(sum(frames))
    except BrokenProcessPool as error:
        raise MspacbotError(
            "A worker was killed, perhaps for want of memory. Finished games are saved: "
            "run the command again to resume, with a lower --jobs."
        ) from error
    finally:
        stop.value = True
        pool.shutdown(cancel_futures=True)


def _start_worker(frames: Any, stop: Any) -> None:
    global _frames, _stop
    _frames, _stop = frames, stop
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent stops us, so that files are closed.
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _play(slot: int, match: Match) -> Result:
    from mspacbot.bench.game import play_match  # The parent need not load reader or emulator.

    def report(frames: int) -> None:
        _frames[slot] = frames
        if _stop.value:
            raise CancelledError

    report(0)
    return play_match(match, report)
