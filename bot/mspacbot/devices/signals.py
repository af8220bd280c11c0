"""Answering the signals that would otherwise end the process at once, with its keys still down."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

_ENDING = ("SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")


@contextmanager
def handling_signals(handler: Callable[[int, object], None], *also: int) -> Iterator[None]:
    """One that is being ignored, as under nohup, stays so unless it is among `also`."""
    ending = [each for each in signal.Signals if each.name in _ENDING]
    heeded = [each for each in ending if signal.getsignal(each) != signal.SIG_IGN]
    previous = {number: signal.signal(number, handler) for number in (*heeded, *also)}
    try:
        yield
    finally:
        for number, earlier in previous.items():
            signal.signal(number, earlier)


def exiting_on_signals() -> AbstractContextManager[None]:
    """They raise SystemExit, so that `with` blocks clean up."""
    return handling_signals(lambda number, _: sys.exit(128 + number))
