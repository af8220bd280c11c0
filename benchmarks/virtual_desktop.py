"""A private X server and the programs on it, for benchmarks and tests."""

import os
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from mspacbot.devices.console import cartridge_path

CHEAP_STELLA = ("-video", "software", "-audio.enabled", "0", "-tia.zoom", "2")
NO_OPENGL = {"SDL_FRAMEBUFFER_ACCELERATION": "0", "SDL_RENDER_DRIVER": "software"}
RETROARCH = {
    "video_driver": "sdl2",
    "video_scale": "2",
    "audio_driver": "null",
    "menu_driver": "rgui",
    "vrr_runloop_enable": "true",  # Under Xvfb nothing else keeps it to 60 frames a second.
}


def wait_until(condition, seconds=30.0):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"{condition} did not come true in {seconds} s")
        time.sleep(0.02)
    return value


def stop(process):
    process.terminate()
    try:
        process.wait(5)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


class VirtualDesktop(ExitStack):
    """Leaving the `with` block stops all that was started."""

    def __init__(self, size="1280x1024"):
        super().__init__()
        self.home = self.enter_context(tempfile.TemporaryDirectory())
        server = subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-screen", "0", f"{size}x24", "-noreset"],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )
        self.callback(stop, server)
        self.server = server
        self.name = f":{self.enter_context(server.stdout).readline().strip()}"

    @property
    def env(self):
        """The environment of a program that is to appear on this desktop and no other."""
        outside = ("WAYLAND_DISPLAY", "XDG_SESSION_TYPE", "WINDOWID", "SDL_VIDEODRIVER")
        kept = {name: value for name, value in os.environ.items() if name not in outside}
        return kept | {"DISPLAY": self.name, "SDL_AUDIODRIVER": "dummy"}

    def start(self, *command, env=None, **options):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen(command, env=self.env | (env or {}), **quiet | options)
        self.callback(stop, process)
        return process

    def start_window_manager(self):
        ready = f"{self.home}/openbox-is-ready"
        process = self.start("openbox", "--startup", f"touch {ready}", env=self._private_settings)
        wait_until(lambda: os.access(ready, os.F_OK))
        return process

    def start_stella(self, *options):
        """Later options win over the cheap defaults. The window takes a moment to open."""
        return self.start(
            *("stella", *CHEAP_STELLA, *options, str(cartridge_path())),
            env=self._private_settings | NO_OPENGL,
        )

    def start_chromium(self, page, *options):
        """The sandbox does not start as root, and without --test-type a bar warns of that."""
        unattended = ("--no-sandbox", "--test-type", "--no-first-run", "--window-position=20,40")
        offline = ("--disable-background-networking", "--disable-component-update")
        return self.start(
            *("chromium", "--disable-gpu", *unattended, *offline, *options),
            *(f"--user-data-dir={self.home}/chromium", f"--app={page.resolve().as_uri()}"),
            env={"HOME": self.home},
        )

    def start_retroarch(self, core):
        """`core` is the path of a libretro core for the Atari 2600."""
        settings = Path(self.home, "retroarch.cfg")
        settings.write_text("".join(f'{name} = "{value}"\n' for name, value in RETROARCH.items()))
        return self.start(
            *("retroarch", "--config", settings, "--libretro", core, cartridge_path()),
            env=self._private_settings | NO_OPENGL,
        )

    @property
    def _private_settings(self):
        return {"HOME": self.home, "XDG_CONFIG_HOME": self.home, "XDG_CACHE_HOME": self.home}
