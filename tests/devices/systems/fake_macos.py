"""Quartz and AppKit, as Apple's reference and pyobjc's source describe them."""

import sys
from contextlib import contextmanager, nullcontext
from types import SimpleNamespace

from mspacbot.core.arrays import Box
from tests.devices.systems.fake import MONITOR, FakeSystem, FakeWindow

ON_SCREEN_ONLY, INCLUDING_WINDOW = 1, 8
POINTER_LAYER, MENU_LAYER, DOCK_LAYER = 2_147_483_630, 101, 20
AZERTY = {12: "a", 23: "(", 24: "-", 78: "-", 87: "5"}
"""The characters by key code. The last two are the keypad's."""


class FakeMac(FakeSystem):
    """A call that would leak, for want of an autorelease pool, fails."""

    def __init__(self, monkeypatch):
        super().__init__(monkeypatch)
        self.is_granted, self._pools, self._front_as_told = True, 0, None
        run_loop = SimpleNamespace(runUntilDate_=self._turn_run_loop)
        workspace = SimpleNamespace(frontmostApplication=self._front_program)
        modules = {
            "objc": SimpleNamespace(autorelease_pool=self._pool),
            "AppKit": SimpleNamespace(
                NSWorkspace=SimpleNamespace(sharedWorkspace=lambda: workspace),
                NSRunLoop=SimpleNamespace(currentRunLoop=lambda: run_loop),
                NSDate=SimpleNamespace(date=object),
            ),
            "HIServices": SimpleNamespace(
                AXIsProcessTrusted=lambda: self.is_granted,
                AXUIElementCreateApplication=lambda pid: pid,
                AXUIElementSetAttributeValue=self._set_attribute,
            ),
            "Quartz": SimpleNamespace(
                kCGWindowListOptionOnScreenOnly=ON_SCREEN_ONLY,
                kCGWindowListOptionIncludingWindow=INCLUDING_WINDOW,
                kCGNullWindowID=0,
                kCGEventSourceStateCombinedSessionState=0,
                CGWindowListCopyWindowInfo=self._list,
                CGPreflightScreenCaptureAccess=lambda: self.is_granted,
                CGEventSourceKeyState=lambda _, code: code in self.down,
            ),
            "pynput._util.darwin": SimpleNamespace(
                keycode_context=lambda: nullcontext(AZERTY),
                keycode_to_string=lambda layout, code: layout.get(code, ""),
            ),
        }
        for name, module in modules.items():
            monkeypatch.setitem(sys.modules, name, module)
        self.desktop = self.load("macos").MacDesktop()

    @contextmanager
    def _pool(self):
        self._pools += 1
        yield
        self._pools -= 1

    def _turn_run_loop(self, _):
        self._front_as_told = self.focused

    def _front_program(self):
        assert self._pools
        front = self._front_as_told
        return front and SimpleNamespace(processIdentifier=lambda: front.pid)

    def _set_attribute(self, pid, name, value):
        for window in self.stack.copy():
            if (window.pid, name, value) == (pid, "AXFrontmost", True):
                self.focus(window)

    def _list(self, option, window_id):
        assert self._pools
        if option == INCLUDING_WINDOW:
            return [_info(window) for window in self.stack if window.id == window_id]
        pointer = _info(FakeWindow("Cursor", Box(200, 200, 17, 23), 0), POINTER_LAYER)
        dock = _info(FakeWindow("Dock", MONITOR, 0), DOCK_LAYER)
        return [pointer, dock, *(_info(window) for window in self.stack if window.shows)]


def _info(window, layer=None):
    return {
        "kCGWindowNumber": window.id,
        "kCGWindowOwnerPID": window.pid,
        "kCGWindowLayer": layer or MENU_LAYER * window.is_popup,
        "kCGWindowAlpha": 1.0,
        "kCGWindowBounds": dict(
            zip(("X", "Y", "Width", "Height"), map(float, window.box), strict=True)
        ),
    } | ({"kCGWindowName": window.title} if window.title else {})
