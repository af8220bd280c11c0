"""Microsoft Windows, through pywinctl."""

from importlib import import_module
from itertools import product
from typing import Any

from mspacbot.core.arrays import Box
from mspacbot.devices.desktop import Desktop, Obstacle, Window

_PROBES = (0.02, 0.26, 0.5, 0.74, 0.98)
"""Where, across and down the game, to ask which window shows. Unlike the stacking order, this
passes over invisible overlays and the windows of other virtual desktops."""


class WindowsDesktop(Desktop):
    def __init__(self) -> None:
        # A process sets its DPI awareness once. mss asks for it per monitor, which makes window
        # coordinates real pixels everywhere; importing pywinctl first would fix the main one's.
        _ = self.screen
        self._pywinctl = import_module("pywinctl")

    def windows(self) -> list[Window]:
        return [
            Window(native.getHandle(), native.title, _inside(native), native.getPID())
            for native in self._pywinctl.getAllWindows()
            if native.title and not native.getParent()  # pywinctl lists buttons and panes too.
        ]

    def activate(self, window: Window) -> None:
        native = self._pywinctl.Window(window.id)
        if native.isMinimized:
            native.restore()
        native.activate()

    def box(self, window: Window) -> Box | None:
        native = self._native(window)
        return None if native is None else _inside(native)

    def has_focus(self, window: Window) -> bool:
        active = self._pywinctl.getActiveWindow()
        return active is not None and active.getHandle() == window.id

    def obstacle(self, window: Window, area: Box) -> Obstacle | None:
        native = self._native(window)
        if native is None:
            return Obstacle.CLOSED
        if native.isMinimized:
            return Obstacle.HIDDEN
        if not self.has_focus(window):
            return Obstacle.UNFOCUSED
        for across, down in product(_PROBES, _PROBES):
            x, y = area.left + int(across * area.width), area.top + int(down * area.height)
            top = self._pywinctl.getTopWindowAt(x, y)
            if top is not None and top.getHandle() != window.id:
                return Obstacle.COVERED
        return None

    def _native(self, window: Window) -> Any:
        try:
            native = self._pywinctl.Window(window.id)
        except import_module("pywintypes").error:  # It asks a dead handle for its parent.
            return None
        return native if native.isAlive else None


def _inside(native: Any) -> Box:
    left, top, right, bottom = native.getClientFrame()
    return Box(left, top, right - left, bottom - top)
