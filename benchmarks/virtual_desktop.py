"""Stand-ins for a user's desktop, and emulators with chosen options, for benchmarks and tests."""

import getpass
import os
import subprocess
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from mspacbot.devices.console import cartridge_path
from mspacbot.devices.desktop.system import open_desktop
from mspacbot.devices.installed_emulator import InstalledEmulator
from mspacbot.devices.private_display import PrivateDisplay
from mspacbot.live.window.program import launch_named

CHEAP_MAME = ("-video", "soft", "-sound", "none")
CHEAP_STELLA = ("-video", "software", "-audio.enabled", "0", "-tia.zoom", "2")
NO_OPENGL = {"SDL_FRAMEBUFFER_ACCELERATION": "0", "SDL_RENDER_DRIVER": "software"}
COMPOSITORS = {
    "picom": ("picom", "--backend", "xrender", "--config", os.devnull),
    "mutter": ("mutter", "--x11", "--sm-disable"),
}
KINDS = ("bare", "openbox", *COMPOSITORS, "sway")
HEADLESS_WLROOTS = {
    "WLR_BACKENDS": "headless",
    "WLR_RENDERER": "pixman",
    "WLR_LIBINPUT_NO_DEVICES": "1",
}
SWAY = """\
output * mode {size}
xwayland force
for_window [all] floating enable
exec xhost +si:localuser:{user} && env > new && mv new session
"""
NOBODY = 65534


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


@contextmanager
def emulator_in_background(name, options=()):
    """As `play --background --emulator` starts it, with more options. Later ones win."""
    launch = launch_named(name)
    if name == "mame":
        arguments = (*launch.arguments, *CHEAP_MAME, *options)
    else:  # The cartridge comes last.
        arguments = (*launch.arguments[:-1], *CHEAP_STELLA, *options, launch.arguments[-1])
    emulator = InstalledEmulator(launch.model_copy(update={"arguments": arguments}))
    with PrivateDisplay(), open_desktop() as desktop, emulator:
        emulator.open(desktop)
        yield


class VirtualDesktop(ExitStack):
    """Leaving the `with` block stops all that was started."""

    def __init__(self, size="1280x1024", kind="bare"):
        """`kind` is one of KINDS."""
        super().__init__()
        self.home = self.enter_context(tempfile.TemporaryDirectory())
        self.session = {}
        """The variables by which a program finds this desktop."""
        if kind == "sway":
            self._start_sway(size)
        else:
            self._start_xvfb(size)
        if kind in ("openbox", "picom"):
            self.start_window_manager()
        if kind in COMPOSITORS:
            self._start_compositor(COMPOSITORS[kind])

    @property
    def name(self):
        return self.session["DISPLAY"]

    @property
    def env(self):
        """The environment of a program that is to appear on this desktop and no other."""
        outside = ("DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE", "WINDOWID", "SDL_VIDEODRIVER")
        kept = {name: value for name, value in os.environ.items() if name not in outside}
        return kept | self.session | {"SDL_AUDIODRIVER": "dummy"}

    def _start_xvfb(self, size):
        screen = ("-screen", "0", f"{size}x24")
        self.server = self.start(
            "Xvfb", "-displayfd", "1", *screen, "-noreset", stdout=subprocess.PIPE, text=True
        )
        self.session["DISPLAY"] = f":{self.enter_context(self.server.stdout).readline().strip()}"

    def _start_sway(self, size):
        folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        (folder / "config").write_text(SWAY.format(size=size, user=getpass.getuser()))
        as_user = {"user": NOBODY, "group": NOBODY} if os.getuid() == 0 else {}  # It refuses root.
        if as_user:
            os.chown(folder, NOBODY, NOBODY)
        env = HEADLESS_WLROOTS | {"XDG_RUNTIME_DIR": str(folder), "HOME": str(folder)}
        self.server = self.start("sway", "-c", folder / "config", env=env, cwd=folder, **as_user)
        wait_until((folder / "session").exists)
        lines = (folder / "session").read_text().splitlines()
        names = ("DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "SWAYSOCK")
        self.session = dict(line.split("=", 1) for line in lines if line.split("=")[0] in names)
        self.session["XDG_SESSION_TYPE"] = "wayland"

    def _start_compositor(self, command):
        from Xlib.display import Display

        self.start(*command, env=self._private_settings)
        with closing(Display(self.name)) as display:
            wait_until(lambda: display.get_selection_owner(display.get_atom("_NET_WM_CM_S0")), 60)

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

    @property
    def _private_settings(self):
        return {"HOME": self.home, "XDG_CONFIG_HOME": self.home, "XDG_CACHE_HOME": self.home}
