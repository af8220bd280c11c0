"""A program that we start, and that is ended however this process ends."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil

from mspacbot.core.errors import InputError, MspacbotError
from mspacbot.core.text import printable
from mspacbot.devices.desktop.interface import Desktop, Window
from mspacbot.devices.watchdog import Watchdog

_OPENING_SECONDS = 30.0
_ENDING_SECONDS = 2.0
"""The most to wait for a process to end. In a container a dead one may stay listed for ever."""
_STEADY_SECONDS = 0.5
"""A window must last this long, since emulators replace or rename it as the cartridge loads."""
_ON_LINUX = {
    "SDL_VIDEODRIVER": "x11",
    "SDL_VIDEO_DRIVER": "x11",
    "WAYLAND_DISPLAY": "none",  # If this were unset, a program would try wayland-0.
    "SDL_FRAMEBUFFER_ACCELERATION": "0",  # OpenGL with no graphics card takes most of a core.
}


class StartedProgram(ExitStack):
    """The program and its scratch folder go when the `with` block ends, or if we are killed."""

    def __init__(self, command: Sequence[str], advice: str = "Check the command after --.") -> None:
        """Nothing is started yet. `advice` ends the message if the program does not start."""
        super().__init__()
        self.program, *self._arguments = command
        self._advice = advice

    def start(self) -> psutil.Popen:
        """Start the program. What it prints goes to the file `log`."""
        watchdog = Watchdog()
        self.callback(watchdog.dismiss)
        folder = Path(tempfile.mkdtemp(prefix="mspacbot-"))
        self.callback(shutil.rmtree, folder, ignore_errors=True)
        self.log = folder / "log"
        arguments, home = self._set_up(folder)
        linux = _ON_LINUX | ({"XDG_CONFIG_HOME": str(home)} if home else {})
        with self.log.open("wb") as log:
            try:
                process = psutil.Popen(
                    [self.program, *arguments],
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    cwd=home,
                    env=os.environ | (linux if sys.platform == "linux" else {}),
                    start_new_session=True,  # We handle Ctrl-C, and release the keys first.
                )
            except OSError as error:
                kind = MspacbotError if home else InputError
                raise kind(
                    f"{self.program} does not start: {error.strerror}. {self._advice}"
                ) from error
        self.callback(end_process, process)
        watchdog.on_death(clean_up, process.pid, str(folder))
        return process

    def open(self, desktop: Desktop) -> Window:
        """Start the program, and wait for its window."""
        if window := _steady_window(desktop, self.start()):
            return window
        said = self.log.read_text(errors="replace").strip().splitlines()[-3:]
        raise MspacbotError(
            f"{self.program} opened no window. Start it yourself, and use --window."
            + "".join(f"\n  It said: {printable(line)}" for line in said)
        )

    def _set_up(self, folder: Path) -> tuple[list[str], Path | None]:
        """The program's arguments, and a folder for its settings, or None to use the user's."""
        return self._arguments, None


def _steady_window(desktop: Desktop, process: psutil.Popen) -> Window | None:
    seen, since = None, time.monotonic()
    deadline = since + _OPENING_SECONDS
    while process.poll() is None and (now := time.monotonic()) < deadline:
        pids = {each.pid for each in _process_tree(process)}
        window = next((w for w in desktop.windows() if w.pid in pids and w.is_shown), None)
        if (mark := window and (window.id, window.title)) != seen:
            seen, since = mark, now
        elif window and now - since > _STEADY_SECONDS:
            return window
        time.sleep(0.05)
    return None


def _process_tree(process: psutil.Process) -> list[psutil.Process]:
    """The process and its descendants, since it may be a script that starts the real program."""
    with suppress(psutil.NoSuchProcess):
        return [*process.children(recursive=True), process]
    return []


def end_process(process: psutil.Process) -> None:
    """Terminate a process, so that it can save its settings, and kill it if it stays."""
    tree = _process_tree(process)
    for end in (psutil.Process.terminate, psutil.Process.kill):
        for each in tree:
            with suppress(psutil.NoSuchProcess):
                end(each)
        with suppress(psutil.TimeoutExpired):
            process.wait(_ENDING_SECONDS)


def clean_up(pid: int, folder: str) -> None:
    with suppress(psutil.NoSuchProcess):
        end_process(psutil.Process(pid))
    shutil.rmtree(folder, ignore_errors=True)
