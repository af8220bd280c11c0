import sys
from concurrent.futures import Future
from contextlib import suppress
from itertools import count
from threading import Thread

from mspacbot.bench.workers import as_they_end


def interrupt_at(line):
    lines = count()

    def trace(frame, event, argument):
        if event == "line" and next(lines) == line:
            raise KeyboardInterrupt
        return trace

    return trace


def test_wherever_ctrl_c_falls_in_the_wait_the_other_games_can_be_cancelled():
    for line in range(60):
        first, second, waiting = futures = [Future() for _ in range(3)]
        first.set_result("first")
        results, earlier = as_they_end(futures, lambda: None), sys.gettrace()
        assert next(results) == (0, "first")
        second.set_result("second")
        with suppress(KeyboardInterrupt):
            sys.settrace(interrupt_at(line))
            next(results)
            sys.settrace(None)
        sys.settrace(earlier)
        canceller = Thread(target=waiting.cancel, daemon=True)
        canceller.start()
        canceller.join(10)
        assert waiting.cancelled()
