"""The ways in which a session is told to pause or to stop."""

import _thread
import math
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")
_GRACE_SECONDS = 3.0


class Switches:
    """Set from hotkeys and signals, and obeyed between two frames, where stopping is clean."""

    def __init__(self) -> None:
        self.is_paused = False
        self.stop_reason: str | None = None
        self.exit_status = 0
        self._deadline = math.inf

    def toggle_pause(self) -> None:
        self.is_paused = not self.is_paused

    def stop(self, reason: str, exit_status: int = 0) -> None:
        if self.stop_reason is None:
            self.stop_reason, self.exit_status = reason, exit_status

    def stop_after(self, seconds: float) -> None:
        self._deadline = time.monotonic() + seconds

    @property
    def is_out_of_time(self) -> bool:
        return time.monotonic() >= self._deadline

    def should_stop(self) -> bool:
        if self.is_out_of_time:
            self.stop("the time is up")
        return self.stop_reason is not None

    @contextmanager
    def obeying_signals(self) -> Iterator[None]:
        """A signal asks to stop. If the loop hangs and does not, it is interrupted."""
        received, is_overdue = count(), threading.Event()

        def interrupt() -> None:
            is_overdue.set()
            _thread.interrupt_main()

        impatience = threading.Timer(_GRACE_SECONDS, interrupt)
        impatience.daemon = True

        def on_signal(number: int, _: object) -> None:
            if is_overdue.is_set():
                raise KeyboardInterrupt
            # Wrappers such as `timeout` send a signal twice, which must not cut the clean-up short.
            if next(received) == 0:
                self.stop(f"interrupted by {signal.Signals(number).name}", 128 + number)
                impatience.start()

        numbers = [getattr(signal, name) for name in _SIGNALS if hasattr(signal, name)]
        previous = {number: signal.getsignal(number) for number in numbers}
        for number, handler in previous.items():
            if handler != signal.SIG_IGN or number == signal.SIGINT:  # Respects nohup.
                signal.signal(number, on_signal)
        try:
            yield
        finally:
            impatience.cancel()
            for number, handler in previous.items():
                signal.signal(number, handler)
