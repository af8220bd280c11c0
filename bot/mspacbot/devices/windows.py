"""Choosing the game's window."""

import os
import re
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import PurePath

import psutil

from mspacbot.core.arrays import Box
from mspacbot.core.errors import InputError
from mspacbot.devices.desktop.interface import Desktop, Window, is_wayland, overlap

OPENING_SECONDS = 3.0
"""How long to wait for a window, for a user who starts emulator and bot in one line."""
_WAYLAND_ADVICE = (
    "Wayland hides its own windows: only those of XWayland can be played. Have one started by"
    " `mspacbot play --emulator stella` (or mame, or retroarch)"
)
_TERMINAL_PROGRAMS = re.compile(
    r"term|[ck]onsole|kitty|alacritty|rxvt|tilix|ghostty|ptyxis|guake|yakuake|cascadia|^st(-|$)",
    re.I,
)


def find_window(desktop: Desktop, title: str, wait_seconds: float = 0.0) -> Window:
    """The one window that has `title` in its title or as its program. It may still be opening."""
    if not title.strip():
        raise InputError("The window's title is empty. Give a part of it, as in --window Stella.")
    deadline = time.monotonic() + wait_seconds
    while not (matches := windows_titled(desktop, title)) and time.monotonic() < deadline:
        time.sleep(0.05)
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise InputError(
            f"{len(matches)} windows fit {title!r}. Give more of a title,"
            f" or one window's --region:{_listing(matches)}"
        )
    others = [w for w in desktop.windows() if (w.title or w.program) and not is_terminal(w)]
    raise InputError(
        f"No window has {title!r} in its title or as its program (terminals are never chosen). "
        + (_WAYLAND_ADVICE if is_wayland() else "Open the game")
        + (f", or choose one of these:{_listing(others)}" if others else " first.")
    )


def windows_titled(desktop: Desktop, title: str) -> list[Window]:
    """A whole title wins over a part of one, so that every window can be named."""
    wanted, windows = title.casefold(), desktop.windows()
    tests: tuple[Callable[[Window], bool], ...] = (
        lambda window: wanted == window.title.casefold(),
        lambda window: wanted in window.title.casefold(),
        lambda window: wanted in map(str.casefold, program_names(window)),
    )
    found = ([w for w in windows if fits(w) and not is_terminal(w)] for fits in tests)
    return list(dict.fromkeys(_shown_for(each, windows) for each in next(filter(None, found), [])))


def _shown_for(window: Window, windows: list[Window]) -> Window:
    """A full-screen Java program has its title on one window, and its picture on another."""
    owned = (each for each in windows if each.owner == window.id and each.is_shown)
    return next((each for each in owned if overlap(each.box, window.box) == window.box), window)


def program_names(window: Window) -> list[str]:
    """The window's class, and then its process's name if that is known."""
    with suppress(psutil.Error):
        if window.pid is not None:
            return [window.program, PurePath(psutil.Process(window.pid).name()).stem]
    return [window.program]


def window_under(desktop: Desktop, region: Box) -> Window:
    """The window that shows at the centre of `region`."""
    x, y = region.left + region.width // 2, region.top + region.height // 2
    window = next((w for w in desktop.windows() if w.is_shown and w.box.contains(x, y)), None)
    if window is None:
        raise InputError(
            f"No window lies under the region's centre, {x},{y}. Check --region, or use --window."
        )
    if is_terminal(window):
        raise InputError(
            f"The window under the region's centre is a terminal, {window.title!r}."
            " Move it off the game, or use --window."
        )
    return window


def is_terminal(window: Window) -> bool:
    """Under tmux or ssh the terminal is no parent of this process, hence the other signs."""
    return (
        window.pid in {parent.pid for parent in psutil.Process().parents()}
        or str(window.id) == os.environ.get("WINDOWID")
        or "--window" in window.title
        or _TERMINAL_PROGRAMS.search(window.program) is not None
    )


def bring_forward(desktop: Desktop, window: Window, wait_seconds: float = 1.0) -> None:
    """Raise and focus the window, and give the window manager time to do it."""
    desktop.activate(window)
    deadline = time.monotonic() + wait_seconds
    while desktop.obstacle(window, desktop.box(window) or window.box):
        if time.monotonic() > deadline:
            return
        time.sleep(0.01)


def _listing(windows: list[Window]) -> str:
    names = (repr(w.title) if w.title else f"{w.program!r} (no title)" for w in windows)
    regions = (",".join(map(str, w.box)) for w in windows)
    return "".join(f"\n  {name}  --region {at}" for name, at in zip(names, regions, strict=True))
