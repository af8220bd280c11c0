"""Choosing the desktop of the system that we run on."""

import sys

from mspacbot.devices.desktop.interface import Desktop


def open_desktop() -> Desktop:
    """Only this system's module is imported: the others' libraries are not installed."""
    if sys.platform == "win32":
        from mspacbot.devices.desktop.windows import WindowsDesktop as SystemDesktop
    elif sys.platform == "darwin":
        from mspacbot.devices.desktop.macos import MacDesktop as SystemDesktop
    else:
        from mspacbot.devices.desktop.x11.desktop import X11Desktop as SystemDesktop
    return SystemDesktop()
