"""Microsoft Windows, through pywin32."""

import ctypes
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import product

import pywintypes
import win32api
import win32con
import win32gui
import win32process

from mspacbot.core.arrays import Box
from mspacbot.devices.desktop.interface import Obstacle, Window, overlap
from mspacbot.devices.desktop.pynput_keys import PynputKeys

_dwmapi = ctypes.LibraryLoader(ctypes.CDLL).dwmapi  # pywin32 lacks this library.
_DWMWA_EXTENDED_FRAME_BOUNDS, _DWMWA_CLOAKED = 9, 14
_CLICK_THROUGH = win32con.WS_EX_LAYERED | win32con.WS_EX_TRANSPARENT
"""The style of the invisible overlays that graphics drivers keep over the whole screen."""
_PROBES = (0.02, 0.26, 0.5, 0.74, 0.98)
"""The shares of the game's width and height at which to ask which window shows. That finds the
Start menu and notifications, which are in no program's stacking order."""
_IS_DOWN = 0x8000


class WindowsDesktop(PynputKeys):
    """A window may close at any moment, and a Win32 call that names it then raises."""

    capture_budget_ms = 20.0  # A capture waits for the screen's refresh.
    _modifier_codes = 0x10, 0x11, 0x12, 0x5B, 0x5C  # Shift, Ctrl, Alt and both Windows keys.

    def __init__(self) -> None:
        _ = self.screen  # mss sets the DPI awareness that makes all coordinates real pixels.

    def windows(self) -> list[Window]:
        handles: list[int] = []
        win32gui.EnumWindows(lambda handle, _: handles.append(handle), None)
        found = []
        for handle in handles:
            with suppress(pywintypes.error):
                if win32gui.IsWindowVisible(handle) and (title := win32gui.GetWindowText(handle)):
                    _, pid = win32process.GetWindowThreadProcessId(handle)
                    kind = win32gui.GetClassName(handle) or ""
                    found.append(
                        Window(handle, title, _inside(handle), pid, kind, _is_shown(handle))
                    )
        return found

    def activate(self, window: Window) -> None:
        with suppress(pywintypes.error):  # It also raises if Windows refuses to move the focus.
            if win32gui.IsIconic(window.id):
                win32gui.ShowWindow(window.id, win32con.SW_RESTORE)
            win32gui.SetForegroundWindow(window.id)

    def box(self, window: Window) -> Box | None:
        with suppress(pywintypes.error):
            return _inside(window.id)
        return None

    def has_focus(self, window: Window) -> bool:
        return win32gui.GetForegroundWindow() == window.id and _is_shown(window.id)

    def obstacle(self, window: Window, area: Box) -> Obstacle | None:
        if not win32gui.IsWindow(window.id):
            return Obstacle.CLOSED
        if not _is_shown(window.id):
            return Obstacle.HIDDEN
        if not self.has_focus(window):
            return Obstacle.UNFOCUSED
        with suppress(pywintypes.error):
            if not any(_covering(window.id, area)):
                return None
        return Obstacle.COVERED

    def _character_code(self, character: str) -> int | None:
        code: int = win32api.VkKeyScan(character)
        return None if code < 0 else code & 0xFF

    def keys_down(self, codes: Collection[int]) -> set[int]:
        return {code for code in codes if win32api.GetAsyncKeyState(code) & _IS_DOWN}


def _covering(handle: int, area: Box) -> Iterator[int]:
    above = handle
    while above := win32gui.GetWindow(above, win32con.GW_HWNDPREV):
        if _is_shown(above) and overlap(_outline(above), area):
            style = win32gui.GetWindowLong(above, win32con.GWL_EXSTYLE)
            if style & _CLICK_THROUGH != _CLICK_THROUGH:
                yield above
    for across, down in product(_PROBES, _PROBES):
        point = area.left + int(across * area.width), area.top + int(down * area.height)
        top = win32gui.WindowFromPoint(point)
        if top and top != handle and not win32gui.IsChild(handle, top):
            yield top


def _is_shown(handle: int) -> bool:
    """A cloaked window counts as visible, but is on another virtual desktop or suspended."""
    if not win32gui.IsWindowVisible(handle) or win32gui.IsIconic(handle):
        return False
    return not any(_dwm_attribute(handle, _DWMWA_CLOAKED, 1) or ())


def _inside(handle: int) -> Box:
    *_, width, height = win32gui.GetClientRect(handle)
    return Box(*win32gui.ClientToScreen(handle, (0, 0)), width, height)


def _outline(handle: int) -> Box:
    """GetWindowRect counts the invisible border by which a window is resized."""
    sides = _dwm_attribute(handle, _DWMWA_EXTENDED_FRAME_BOUNDS, 4)
    left, top, right, bottom = sides or win32gui.GetWindowRect(handle)
    return Box(left, top, right - left, bottom - top)


def _dwm_attribute(handle: int, attribute: int, count: int) -> list[int] | None:
    values = (ctypes.c_int32 * count)()
    failure = _dwmapi.DwmGetWindowAttribute(ctypes.c_void_p(handle), attribute, values, 4 * count)
    return None if failure else list(values)
