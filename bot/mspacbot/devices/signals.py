"""Handling signals that would otherwise end the process with keys down and files half written."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_ENDING_SIGNALS = ("SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")
_REPEAT_SECONDS = 0.5


@contextmanager
def handling_signals(handler: Callable[[int, object], None], *also: int) -> Iterator[None]:
    """A signal that is being ignored, as under nohup, stays so unless it is among `also`."""
    ending = [each for each in signal.Signals if each.name in _ENDING_SIGNALS]
    heeded = [each for each in ending if signal.getsignal(each) != signal.SIG_IGN]
    previous = {number: signal.signal(number, handler) for number in (*heeded, *also)}
    try:
        yield
    finally:
        for number, earlier in previous.items():
            signal.signal(number, earlier)


@contextmanager
def exiting_on_signals() -> Iterator[None]:
    """Signals unwind the block as Ctrl-C does. The process then exits with the signal's status."""
    received: list[int] = []
    has_ended = threading.Event()

    def repeat(number: int) -> None:
        # Signal again: Python drops an exception raised in a finaliser, and h5py runs many.
        while not has_ended.wait(_REPEAT_SECONDS):
            signal.raise_signal(number)

    def interrupt(number: int, _: object) -> None:
        if not received:
            threading.Thread(target=repeat, args=(number,), daemon=True).start()
        received.append(number)
        if not (has_ended.is_set() or _is_unwinding(sys.exception())):
            raise KeyboardInterrupt

    with handling_signals(interrupt):
        try:
            yield
        finally:
            has_ended.set()
            if received:
                sys.exit(128 + received[0])


def _is_unwinding(error: BaseException | None) -> bool:
    """Whether an interrupt is being handled. Another one would cut the clean-up short."""
    return isinstance(error, KeyboardInterrupt) or bool(error and _is_unwinding(error.__context__))
