"""The requests to stop a session, or to hand its game to a person."""

import math
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from mspacbot.devices.signals import handling_signals

_GRACE_SECONDS = 2.0


class OverdueError(BaseException):
    """The loop was told to stop and did not. Like KeyboardInterrupt, an agent will not catch it."""


class Switches:
    """Hotkeys and signals set these. The loop obeys between two frames, where stopping is clean."""

    def __init__(self) -> None:
        self.is_handed_over = False
        """Whether the pause key has given the game to a person."""
        self.stop_reason: str | None = None
        self.exit_status = 0
        self._deadline = math.inf
        self._has_obeyed = self._is_overdue = False

    def stop(self, reason: str, exit_status: int = 0) -> None:
        if self.stop_reason is None:
            self.stop_reason, self.exit_status = reason, exit_status

    def stop_after(self, seconds: float) -> None:
        self._deadline = time.monotonic() + seconds

    @property
    def is_out_of_time(self) -> bool:
        return time.monotonic() >= self._deadline

    def should_stop(self) -> bool:
        self._has_obeyed = self._is_due()
        return self._has_obeyed

    @contextmanager
    def enforcing_stop(self) -> Iterator[None]:
        """Inside the block, signals request a stop. A loop that hangs instead is interrupted."""
        has_ended = threading.Event()
        watchdog = threading.Thread(target=self._interrupt_if_hung, args=(has_ended,), daemon=True)
        with handling_signals(self._on_signal, signal.SIGINT), suppress(OverdueError):
            watchdog.start()
            try:
                yield
            finally:
                has_ended.set()

    def _is_due(self) -> bool:
        if self.is_out_of_time:
            self.stop("the time is up")
        return self.stop_reason is not None

    def _on_signal(self, number: int, _: object) -> None:
        # Wrappers such as `timeout` send a signal twice, which must not cut the clean-up short.
        self.stop(f"interrupted by {signal.Signals(number).name}", 128 + number)
        if self._is_overdue:
            self._is_overdue = False
            raise OverdueError

    def _interrupt_if_hung(self, has_ended: threading.Event) -> None:
        while not self._is_due():
            if has_ended.wait(_GRACE_SECONDS / 10):
                return
        if not has_ended.wait(_GRACE_SECONDS) and not self._has_obeyed:
            self._is_overdue = True
            if sys.platform == "win32":
                signal.raise_signal(signal.SIGINT)
            else:  # Only a signal sent to the main thread itself ends its sleep.
                signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
