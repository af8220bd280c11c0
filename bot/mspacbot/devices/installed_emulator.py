"""An emulator that the user has installed, started as its profile says."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil

from mspacbot.core.errors import InputError, MspacbotError
from mspacbot.core.profile import Launch
from mspacbot.core.text import printable
from mspacbot.devices.console import cartridge_path
from mspacbot.devices.desktop import Desktop, Window
from mspacbot.devices.watchdog import Watchdog

_OPENING_SECONDS = 30.0
_ENDING_SECONDS = 2.0
"""An orphan may stay listed for good, where nothing collects it."""
_STEADY_SECONDS = 0.5
"""Emulators replace or rename their first window once the cartridge is loaded."""
_CORE_SUFFIX = {"win32": ".dll", "darwin": ".dylib"}.get(sys.platform, ".so")
_ON_LINUX = {
    "SDL_VIDEODRIVER": "x11",
    "SDL_VIDEO_DRIVER": "x11",
    "WAYLAND_DISPLAY": "none",  # With none at all, a program would try wayland-0.
    "SDL_FRAMEBUFFER_ACCELERATION": "0",  # OpenGL with no graphics card takes most of a core.
}


class InstalledEmulator(ExitStack):
    """Its settings and saves go to a scratch folder. Both go when the `with` block or we end."""

    def __init__(self, launch: Launch) -> None:
        """Raises InputError if the program or its core is missing. Nothing is started yet."""
        super().__init__()
        self._launch, self.program = launch, _find_program(launch)
        self._core = _find_core(launch, self.program) if launch.cores else ""
        self._window: Window | None = None

    def open(self, desktop: Desktop) -> Window:
        if self._window is None:
            watchdog = Watchdog()
            self.callback(watchdog.dismiss)
            folder = Path(tempfile.mkdtemp(prefix="mspacbot-"))
            self.callback(shutil.rmtree, folder, ignore_errors=True)
            process = self._start(folder)
            watchdog.on_death(_clean_up, process.pid, str(folder))
            self._window = _steady_window(desktop, process)
            if self._window is None:
                said = (folder / "log").read_text(errors="replace").strip().splitlines()[-3:]
                raise MspacbotError(
                    f"{self.program} opened no window. Start it yourself, and use --window."
                    + "".join(f"\n  It said: {printable(line)}" for line in said)
                )
        return self._window

    def _start(self, folder: Path) -> psutil.Popen:
        def fill(text: str) -> str:
            paths = {"cartridge": cartridge_path(), "core": self._core, "folder": folder}
            for name, path in paths.items():
                text = text.replace(f"{{{name}}}", str(path))
            return text

        launch = self._launch
        (folder / "settings").write_text(fill(launch.settings), encoding="utf-8")
        options = launch.windows_options if sys.platform == "win32" else ()
        linux = _ON_LINUX | {"XDG_CONFIG_HOME": str(folder)} if sys.platform == "linux" else {}
        with (folder / "log").open("wb") as log:
            try:
                process = psutil.Popen(
                    [self.program, *map(fill, (*options, *launch.arguments))],
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    cwd=folder,
                    env=os.environ | linux,
                    start_new_session=True,  # Ctrl-C is ours to answer: keys come up first.
                )
            except OSError as error:
                raise MspacbotError(
                    f"{self.program} does not start: {error.strerror}. {launch.install}"
                ) from error
        self.callback(_end, process)
        return process


def _steady_window(desktop: Desktop, process: psutil.Popen) -> Window | None:
    seen, since = None, time.monotonic()
    deadline = since + _OPENING_SECONDS
    while process.poll() is None and (now := time.monotonic()) < deadline:
        pids = {each.pid for each in _family(process)}
        window = next((w for w in desktop.windows() if w.pid in pids and w.is_shown), None)
        if (mark := window and (window.id, window.title)) != seen:
            seen, since = mark, now
        elif window and now - since > _STEADY_SECONDS:
            return window
        time.sleep(0.05)
    return None


def _family(process: psutil.Process) -> list[psutil.Process]:
    """What is installed may be a script that starts the real program."""
    with suppress(psutil.NoSuchProcess):
        return [*process.children(recursive=True), process]
    return []


def _end(process: psutil.Process) -> None:
    """By force, since it has nothing to save."""
    for each in _family(process):
        with suppress(psutil.NoSuchProcess):
            each.kill()
    with suppress(psutil.TimeoutExpired):
        process.wait(_ENDING_SECONDS)


def _clean_up(pid: int, folder: str) -> None:
    with suppress(psutil.NoSuchProcess):
        _end(psutil.Process(pid))
    shutil.rmtree(folder, ignore_errors=True)


def _find_program(launch: Launch) -> Path:
    folders = os.pathsep.join([*os.get_exec_path(), *_existing(launch.folders)])
    if found := shutil.which(launch.program, path=folders):
        return Path(found).absolute()
    raise InputError(f"{launch.program} is not installed, or not on PATH. {launch.install}")


def _find_core(launch: Launch, program: Path) -> str:
    for folder in (*_existing(launch.core_folders), str(program.with_name("cores"))):
        for core in launch.cores:
            if (path := Path(folder, core + _CORE_SUFFIX)).is_file():
                return str(path.absolute())
    raise InputError(
        f"{launch.program} has no core for the Atari 2600, such as {launch.cores[0]}"
        f"{_CORE_SUFFIX}. {launch.install_core}"
    )


def _existing(patterns: Iterable[str]) -> Iterator[str]:
    for pattern in patterns:
        path = Path(os.path.expandvars(pattern)).expanduser()
        if path.is_absolute():  # Else it names a variable, or a system, that is not here.
            matches = Path(path.anchor).glob(str(path.relative_to(path.anchor)))
            yield from sorted(map(str, matches), reverse=True)  # The latest version first.
