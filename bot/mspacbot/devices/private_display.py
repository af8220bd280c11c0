"""An X display of our own, where a game can be played while the user's desktop stays theirs."""

import os
import random
import secrets
import select
import shutil
import struct
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, Self

import psutil

from mspacbot.core.errors import MspacbotError
from mspacbot.devices.started_program import clean_up, end_process
from mspacbot.devices.watchdog import Watchdog

SIZE = "1920x1200"
"""The display's size, which has room for the window of any game."""
_DESKTOP_VARIABLES = ("WAYLAND_DISPLAY", "XDG_SESSION_TYPE", "WINDOWID", "SESSION_MANAGER")
_NUMBERS = range(200, 1000)
"""The display numbers to use. By default Xvfb begins at :0, and may take the user's socket."""
_TRIES = 3
_OPENING_SECONDS = 20.0
_LOCAL_FAMILY = 256


class PrivateDisplay(ExitStack):
    """Inside the `with` block, this process and all that it starts know of no other display."""

    def __init__(self, size: str = SIZE) -> None:
        super().__init__()
        if sys.platform != "linux":
            raise MspacbotError(
                "--background needs Linux, where a game can have an X display of its own. "
                "Leave it out, or use --headless, which leaves the desktop free too."
            )
        if not shutil.which("Xvfb"):
            raise MspacbotError(
                "--background needs Xvfb, which is not installed. Get it with `sudo apt install "
                "xvfb`, `sudo dnf install xorg-x11-server-Xvfb` or `sudo pacman -S "
                "xorg-server-xvfb`."
            )
        self._size = size

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            watchdog = Watchdog()
            stack.callback(watchdog.dismiss)
            folder = Path(tempfile.mkdtemp(prefix="mspacbot-"))
            stack.callback(shutil.rmtree, folder, ignore_errors=True)
            server, number = self._start_server(stack, folder)
            watchdog.on_death(clean_up, server.pid, str(folder))
            stack.callback(_set_environment, dict(os.environ))
            kept = {name: os.environ[name] for name in os.environ if name not in _DESKTOP_VARIABLES}
            ours = {"DISPLAY": f":{number}", "XAUTHORITY": str(folder / "cookie")}
            _set_environment(kept | ours | {"SDL_AUDIODRIVER": "dummy"})
            _prepare_display(stack, folder)
            self.push(stack.pop_all())
        return self

    def _start_server(self, stack: ExitStack, folder: Path) -> tuple[psutil.Popen, int]:
        """Another server may take a free number in the same moment, hence several tries."""
        cookie = folder / "cookie"
        for number in random.SystemRandom().sample(list(filter(_is_free, _NUMBERS)), _TRIES):
            _write_cookie(cookie, number)
            options = ["-screen", "0", f"{self._size}x24", "-auth", str(cookie), "-displayfd", "1"]
            command = ["Xvfb", f":{number}", *options, "-nolisten", "tcp", "-noreset"]
            with (folder / "log").open("wb") as log:
                server = _start(stack, command, stdout=subprocess.PIPE, stderr=log)
            said = stack.enter_context(server.stdout)
            if select.select([said], [], [], _OPENING_SECONDS)[0] and said.readline():
                return server, number
        log_tail = " ".join((folder / "log").read_text(errors="replace").split()[-20:])
        raise MspacbotError(
            f"Xvfb does not start ({log_tail}). Install it again, or use --headless."
        )


def _is_free(number: int) -> bool:
    return not any(map(os.path.lexists, (f"/tmp/.X{number}-lock", f"/tmp/.X11-unix/X{number}")))


def _write_cookie(path: Path, number: int) -> None:
    """Write an Xauthority file. Without one, other users could watch the display and type."""
    address = os.uname().nodename.encode(), str(number).encode()
    fields = *address, b"MIT-MAGIC-COOKIE-1", secrets.token_bytes(16)
    counted = (struct.pack(">H", len(field)) + field for field in fields)
    path.write_bytes(struct.pack(">H", _LOCAL_FAMILY) + b"".join(counted))


def _prepare_display(stack: ExitStack, folder: Path) -> None:
    """Move the pointer off any menu's buttons, and start Openbox for programs that need one."""
    from Xlib.display import Display

    with closing(Display()) as display:
        display.screen().root.warp_pointer(0, 0)
        display.sync()
    if shutil.which("openbox"):
        ready = folder / "ready"
        settings = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"), str(folder))
        command = ["openbox", "--sm-disable", "--startup", f"touch {ready.name}"]
        openbox = _start(stack, command, cwd=folder, env=os.environ | settings)
        deadline = time.monotonic() + _OPENING_SECONDS
        while not ready.exists() and openbox.poll() is None and time.monotonic() < deadline:
            time.sleep(0.01)


def _start(stack: ExitStack, command: list[str], **options: Any) -> psutil.Popen:
    """Start a process in its own session, since Ctrl-C must end the game before its display."""
    quiet: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    process = psutil.Popen(command, start_new_session=True, **quiet | options)
    stack.callback(end_process, process)
    return process


def _set_environment(variables: dict[str, str]) -> None:
    for name in os.environ.keys() - variables.keys():
        del os.environ[name]
    os.environ.update(variables)
