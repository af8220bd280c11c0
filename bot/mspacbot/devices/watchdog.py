"""A process that cleans up after this one, should this one be killed."""

import json
import pkgutil
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress


class Watchdog:
    """The watchdog waits for the pipe from this process to close, as it does at any death."""

    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", __file__],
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
        with self._process:
            self._send([])

    def _send(self, call: list[str | int]) -> None:
        assert self._process.stdin is not None
        with suppress(OSError, ValueError):  # It was killed, or has been dismissed.
            self._process.stdin.write(f"{json.dumps(call)}\n".encode())


if __name__ == "__main__":
    latest = []
    for line in sys.stdin:
        latest = json.loads(line)
    if latest:
        pkgutil.resolve_name(latest[0])(*latest[1:])
