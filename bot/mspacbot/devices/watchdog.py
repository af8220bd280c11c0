"""A process that cleans up after this one, should this one be killed."""

import json
import os
import pkgutil
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

import psutil

_POLL_SECONDS = 0.25


class Watchdog:
    """The watchdog waits for the pipe from this process to close, as it does at any death.

    With `suspended_seconds` it also acts each time that this process is suspended for so long.
    """

    def __init__(self, suspended_seconds: float = 0.0) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", __file__, str(os.getpid()), str(suspended_seconds)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            # What ends this process's group, or closes its console, must not end the watchdog.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )

    def on_death(self, function: Callable[..., None], *arguments: str | int) -> None:
        """Set the module-level `function` to call at our death. It replaces any earlier one."""
        self._send([f"{function.__module__}:{function.__name__}", *arguments])

    def dismiss(self) -> None:
        self._send([])
        self.close()

    def close(self) -> None:
        """End the watchdog, which first makes the call that is set."""
        with self._process:
            pass

    def _send(self, call: list[str | int]) -> None:
        assert self._process.stdin is not None
        with suppress(OSError, ValueError):  # It was killed, or has been dismissed.
            self._process.stdin.write(f"{json.dumps(call)}\n".encode())


def _keep_watch(owner: int, suspended_seconds: float) -> None:
    latest: list[str] = []

    def call() -> None:
        if latest:
            pkgutil.resolve_name(latest[0])(*latest[1:])

    def call_when_suspended() -> None:
        process, polls = psutil.Process(owner), 0
        while True:
            time.sleep(_POLL_SECONDS)
            polls = polls + 1 if process.status() == psutil.STATUS_STOPPED else 0
            if polls == round(suspended_seconds / _POLL_SECONDS) + 1:
                call()

    if suspended_seconds:
        threading.Thread(target=call_when_suspended, daemon=True).start()
    for line in sys.stdin:
        latest = json.loads(line)
    call()


if __name__ == "__main__":
    _keep_watch(int(sys.argv[1]), float(sys.argv[2]))
