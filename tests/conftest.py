"""How the suite runs, and fixtures for tests on a real X server."""

import gc
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import hypothesis
import pytest

from benchmarks.virtual_desktop import VirtualDesktop
from mspacbot.core.jit.cache import cache_folder
from mspacbot.devices.desktop.system import open_desktop

# Tests move the user's folders, but the programs that they start should not compile afresh.
os.environ["NUMBA_CACHE_DIR"] = str(cache_folder().parent)

# Hypothesis is seeded, has no database for the workers to share, and sets no deadline.
hypothesis.settings.load_profile("ci")

if sys.platform != "linux":  # These cannot even be imported there.
    collect_ignore = ["devices/test_x11.py", "live/test_compositors.py", "live/test_safety.py"]
    collect_ignore += ["live/test_background.py"]


@pytest.hookimpl(wrapper=True)
def pytest_xdist_auto_num_workers(config):
    """Tests that are named run in this process, which starts sooner and suits a debugger."""
    cores = yield
    return cores if config.args_source is pytest.Config.ArgsSource.TESTPATHS else 0


def pytest_xdist_setupnodes():
    """Otherwise each worker would compile the same kernels."""
    subprocess.run([sys.executable, "-P", Path(__file__).with_name("warm_up.py")], check=True)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What is imported here lives to the end, so the garbage collector need never visit it."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


def pytest_itemcollected(item):
    if "x_server" in item.fixturenames:
        item.add_marker("desktop")


def pytest_configure():
    """Under nohup or `&` these are ignored, which the programs under test would inherit."""
    for number in signal.Signals:
        if (
            number.name in ("SIGINT", "SIGHUP", "SIGQUIT")
            and signal.getsignal(number) == signal.SIG_IGN
        ):
            signal.signal(number, lambda *_: None)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_a_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_a_skip_in_ci((yield))


def _fail_a_skip_in_ci(report):
    if report.skipped and os.environ.get("NO_SKIPS") and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"With NO_SKIPS nothing may be skipped. {report.longrepr[2]}"
    return report


@pytest.fixture(autouse=True)
def _away_from_the_users_desktop_and_files(monkeypatch, tmp_path_factory):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE", "WINDOWID"):
        monkeypatch.delenv(name, raising=False)
    for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(tmp_path_factory.mktemp("user")))
    monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", os.environ["XDG_CONFIG_HOME"])  # Windows.


@pytest.fixture(scope="session")
def need():
    """`need("stella")` is the program's path, or skips the test."""

    def find(program):
        return shutil.which(program) or pytest.skip(f"{program} is not installed")

    return find


@pytest.fixture
def desktop_kind():
    """Parametrize it to have `x_server` run a compositor."""
    return "bare"


@pytest.fixture
def x_server(need, monkeypatch, desktop_kind):
    """An empty `VirtualDesktop`, by default with no window manager. DISPLAY names it."""
    need("Xvfb" if desktop_kind == "bare" else desktop_kind)
    from Xlib.protocol import display, event

    # python-xlib keeps one table for all servers, though each numbers its own events.
    monkeypatch.setattr(display.Display, "event_classes", event.event_class.copy())
    with VirtualDesktop(kind=desktop_kind) as desktop:
        for name, value in desktop.session.items():
            monkeypatch.setenv(name, value)
        yield desktop


@pytest.fixture(params=["bare", "openbox"])
def any_x_server(request, x_server, need):
    """Runs the test without a window manager, and with one."""
    if request.param == "openbox":
        need("openbox")
        x_server.start_window_manager()
    return x_server


@pytest.fixture
def start_stella(x_server, need):
    """`start_stella("-tia.zoom", "3")` opens the cartridge and returns Stella's process."""
    need("stella")
    return x_server.start_stella


@pytest.fixture
def person(x_server):
    from tests.x11 import Person  # python-xlib is installed on Linux only.

    with Person() as person:
        yield person


@pytest.fixture
def desktop(x_server):
    with open_desktop() as desktop:
        yield desktop
