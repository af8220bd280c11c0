"""pywin32 and dwmapi, as Microsoft's reference and pywin32's source describe them."""

import ctypes
import sys
from types import SimpleNamespace

from tests.devices.systems.fake import FakeSystem

LAYERED, TRANSPARENT = 0x80000, 0x20
INVISIBLE_BORDER = 7


class WindowsError(Exception):
    """`pywintypes.error`."""


class FakeWindows(FakeSystem):
    def __init__(self, monkeypatch):
        super().__init__(monkeypatch)
        modules = {
            "pywintypes": SimpleNamespace(error=WindowsError),
            "win32con": SimpleNamespace(
                WS_EX_LAYERED=LAYERED,
                WS_EX_TRANSPARENT=TRANSPARENT,
                SW_RESTORE=9,
                GW_HWNDPREV=3,
                GWL_EXSTYLE=-20,
            ),
            "win32api": SimpleNamespace(
                VkKeyScan=_key_on_azerty,
                GetAsyncKeyState=lambda code: -0x8000 if code in self.down else 1,
            ),
            "win32process": SimpleNamespace(
                GetWindowThreadProcessId=lambda handle: (1, self._live(handle).pid)
            ),
            "win32gui": self._win32gui(),
        }
        for name, module in modules.items():
            monkeypatch.setitem(sys.modules, name, module)
        dwmapi = SimpleNamespace(DwmGetWindowAttribute=self._attribute)
        monkeypatch.setattr(ctypes, "LibraryLoader", lambda _: SimpleNamespace(dwmapi=dwmapi))
        self.desktop = self.load("windows").WindowsDesktop()

    def _win32gui(self):
        live, find = self._live, self.find
        return SimpleNamespace(
            # A window may close between the listing and the next question: here, window 1.
            EnumWindows=lambda call, extra: [
                call(handle, extra) for handle in (1, *(window.id for window in self.stack))
            ],
            IsWindow=lambda handle: bool(find(handle)),
            # A minimised window counts as visible.
            IsWindowVisible=lambda handle: handle == 1 or bool(find(handle)),
            IsIconic=lambda handle: bool(find(handle)) and find(handle).is_minimised,
            IsChild=lambda parent, handle: False,
            GetWindowText=lambda handle: find(handle).title if find(handle) else "Closing",
            GetClassName=lambda handle: live(handle) and "SDL_app",
            GetClientRect=lambda handle: (0, 0, *live(handle).box[2:]),
            ClientToScreen=lambda handle, _: live(handle).box[:2],
            GetWindowRect=lambda handle: _sides(live(handle).box, INVISIBLE_BORDER),
            GetWindowLong=lambda handle, _: (LAYERED | TRANSPARENT) * live(handle).is_overlay,
            GetWindow=self._window_above,
            GetForegroundWindow=lambda: self.focused.id if self.focused else 0,
            SetForegroundWindow=lambda handle: self.focus(live(handle)),
            ShowWindow=lambda handle, _: setattr(live(handle), "is_minimised", False),
            WindowFromPoint=self._window_at,
        )

    def _live(self, handle):
        if window := self.find(handle):
            return window
        raise WindowsError(1400, "Invalid window handle.")

    def _window_above(self, handle, _):
        place = self.stack.index(self._live(handle))
        return self.stack[place - 1].id if place else 0

    def _window_at(self, point):
        solid = (window for window in self.stack if window.shows and not window.is_overlay)
        return next((window.id for window in solid if window.box.contains(*point)), 0)

    def _attribute(self, handle, attribute, values, size):
        if (window := self.find(handle.value)) is None:
            return -0x7FF8FFFA  # E_HANDLE
        assert size == ctypes.sizeof(values)
        values[:] = {9: _sides(window.box), 14: [2 * window.is_elsewhere]}[attribute]
        return 0


def _key_on_azerty(char):
    """The high byte says that Shift is needed, as it is for the digits."""
    return ord(char.upper()) | 0x100 * char.isdigit() if char.isascii() else -1


def _sides(box, border=0):
    left, top, width, height = box
    return left - border, top, left + width + border, top + height + border
