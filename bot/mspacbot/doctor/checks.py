"""Checks of everything that live play needs. Each failure names its fix."""

import shlex
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from importlib.metadata import distributions
from typing import Literal, NamedTuple

import cv2

from mspacbot.core.errors import MspacbotError
from mspacbot.core.joystick import Joystick
from mspacbot.devices.console import Console, cartridge_path
from mspacbot.devices.desktop.interface import Desktop, is_wayland
from mspacbot.devices.desktop.system import open_desktop
from mspacbot.devices.installed_emulator import InstalledEmulator
from mspacbot.doctor.probe import Probe
from mspacbot.editions.registry import BUILT_IN
from mspacbot.live.window.program import known_emulators
from mspacbot.recording.store import recordings_folder
from mspacbot.vision.lens import Lens
from mspacbot.vision.profiles import list_profiles, load_profile

_OPENCV_BUILDS = (
    "opencv-contrib-python",
    "opencv-python",
    "opencv-contrib-python-headless",
    "opencv-python-headless",
)
"""The fullest build comes first. All install the same `cv2` folder, and mspacbot runs on any."""
_WINDOW_CHECKS = ("capture", "capture speed", "keys", "hotkeys")

Status = Literal["ok", "failed", "skipped"]


class Diagnosis(NamedTuple):
    check: str
    status: Status
    detail: str


def examine() -> Iterator[Diagnosis]:
    yield from _examine_desktop()
    yield _check("opencv", _opencv)
    yield _check("emulator", _emulator)
    yield _check("profiles", _profiles)
    yield _check("recordings", _recordings)
    yield from _examine_emulators()


def _check(name: str, check: Callable[[], str]) -> Diagnosis:
    try:
        return Diagnosis(name, "ok", check())
    except MspacbotError as error:
        return Diagnosis(name, "failed", str(error))


def _examine_desktop() -> list[Diagnosis]:
    try:
        with open_desktop() as desktop:
            sizes = ", ".join(f"{box.width}x{box.height}" for box in desktop.screen.monitors)
            kind = "; Wayland, so only XWayland windows can be played" if is_wayland() else ""
            return [Diagnosis("display", "ok", sizes + kind), *_examine_window(desktop)]
    except MspacbotError as error:
        return [
            Diagnosis("display", "failed", f"{error} `mspacbot play --headless` needs no display."),
            *(Diagnosis(name, "skipped", "It needs a display.") for name in _WINDOW_CHECKS),
        ]


def _examine_window(desktop: Desktop) -> Iterator[Diagnosis]:
    for sentence in desktop.missing_permissions():
        yield Diagnosis("permissions", "failed", sentence)
    with closing(Probe(desktop)) as probe:
        checks = probe.check_capture, probe.check_speed, probe.check_keys, probe.check_hotkeys
        yield from map(_check, _WINDOW_CHECKS, checks)


def _opencv() -> str:
    builds = [name for name in _OPENCV_BUILDS if any(distributions(name=name))]
    if len(builds) > 1:
        raise MspacbotError(
            f"{' and '.join(builds)} have overwritten each other, which can break `cv2.imshow` in"
            f" your own programs. Keep one: pip uninstall -y {' '.join(builds)},"
            f" then pip install {builds[0]}"
        )
    return cv2.__version__


def _emulator() -> str:
    try:
        console = Console()
    except (OSError, RuntimeError) as error:
        raise MspacbotError(f"The cartridge does not load ({error}). Reinstall ale-py.") from error
    began = time.perf_counter()
    while console.frames < 300:
        console.advance(Joystick.NOOP)
    rate = console.frames / (time.perf_counter() - began)
    Lens().look(console.screen())
    if rate < 2 * BUILT_IN.frames_per_second:
        raise MspacbotError(f"It runs only {rate:.0f} frames a second. Close busy programs.")
    return f"the built-in one runs {rate:,.0f} frames a second; its cartridge is {cartridge_path()}"


def _profiles() -> str:
    names = list_profiles()
    if not names:
        raise MspacbotError("The shipped profiles are missing. Reinstall mspacbot.")
    faults = []
    for name in names:
        try:
            load_profile(name)
        except MspacbotError as error:
            faults.append(str(error))
    if faults:
        raise MspacbotError(" ".join(faults))
    return ", ".join(names)


def _recordings() -> str:
    folder = recordings_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
            file.write(bytes(4096))
    except OSError as error:
        raise MspacbotError(
            f"{folder} cannot be written: {error.strerror}. Make room or allow writing there,"
            " or play with --record FILE or --no-record."
        ) from error
    return f"{folder}, {shutil.disk_usage(folder).free / 1e9:,.1f} GB free"


def _examine_emulators() -> Iterator[Diagnosis]:
    """Every emulator is optional, so a missing one is skipped and does not fail."""
    for name, emulator in known_emulators().items():
        if emulator.launch:
            try:
                program = InstalledEmulator(emulator.launch).program
                advice = f"To play it: mspacbot play --emulator {name}"
                yield Diagnosis(name, "ok", f"{program}. {advice}")
            except MspacbotError as error:
                yield Diagnosis(name, "skipped", str(error))
        elif command := emulator.command:
            status: Status = "ok" if shutil.which(command[0]) else "skipped"
            yield Diagnosis(command[0], status, f"It is optional. To run it: {shlex.join(command)}")
