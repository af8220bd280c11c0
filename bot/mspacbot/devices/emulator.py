"""The built-in emulator's process, as seen from outside."""

import os
import subprocess
import sys
import time
from contextlib import suppress

from mspacbot.core.errors import MspacbotError
from mspacbot.devices.desktop.interface import Desktop, Window

PROGRAM = "mspacbot"
"""The class of the emulator's window, by which the profile `builtin` knows it."""
_OPENING_SECONDS = 30.0


class BuiltInEmulator:
    """The emulator loads at once, opens its window on request, and always ends with this process.

    The request to open is all that passes between the two. The game is played by screen and keys.
    """

    def __init__(self, seed: int, ghosts: int) -> None:
        self.title = f"Ms. Pac-Man (mspacbot {os.getpid()})"
        arguments = self.title, str(seed), str(ghosts)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "mspacbot.devices.emulator_window", *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            bufsize=0,
            env=os.environ | {"SDL_VIDEO_X11_WMCLASS": PROGRAM},
        )

    def open(self, desktop: Desktop) -> Window:
        assert self._process.stdin is not None
        with suppress(OSError):
            self._process.stdin.write(b"\n")
        deadline = time.monotonic() + _OPENING_SECONDS
        while self._process.poll() is None and time.monotonic() < deadline:
            for window in desktop.windows():
                if window.title == self.title and window.is_shown:
                    return window._replace(program=PROGRAM)  # Only X11 has classes.
            time.sleep(0.02)
        raise MspacbotError(
            "The built-in emulator's window did not open. Run `mspacbot doctor`, or add --headless."
        )

    def wait_until_closed(self) -> None:
        self._process.wait()

    def close(self) -> None:
        with self._process:
            self._process.kill()
