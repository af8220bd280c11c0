"""macOS, through Quartz."""

from collections.abc import Collection
from functools import cached_property
from importlib import import_module
from typing import Any

import AppKit
import HIServices
import objc
import Quartz

from mspacbot.core.arrays import Box
from mspacbot.devices.desktop.interface import Obstacle, Window, overlap
from mspacbot.devices.desktop.pynput_keys import PynputKeys

_SETTINGS = "System Settings > Privacy & Security"
_PROGRAMS_LAYER, _SCREEN_SAVER_LAYER = 0, 1000
"""Menus and notifications lie between these two layers, and the pointer above both."""
_MAIN_KEYS = range(51)
"""The codes of the keys that type a character, without the keypad's."""
_NUMBER_ROW = dict(zip("1234567890", (18, 19, 20, 21, 23, 22, 26, 28, 25, 29), strict=True))
"""These keys are the same in every layout, though AZERTY types their digits only with Shift."""


class MacDesktop(PynputKeys):
    """Boxes are in points from the main display's top left corner, and include the title bar.

    No event loop frees the objects that Cocoa returns, so each query has an autorelease pool.
    """

    capture_budget_ms = 20.0  # A capture waits for the screen's refresh.
    _modifier_codes = 54, 55, 56, 58, 59, 60, 61, 62  # Both Command, Shift, Option and Control.

    def windows(self) -> list[Window]:
        return [window for window, layer in _stack() if layer == _PROGRAMS_LAYER]

    def activate(self, window: Window) -> None:
        # Since macOS 14, only Accessibility lets one program bring another to the front.
        with objc.autorelease_pool():
            program = HIServices.AXUIElementCreateApplication(window.pid)
            HIServices.AXUIElementSetAttributeValue(program, "AXFrontmost", True)

    def box(self, window: Window) -> Box | None:
        with objc.autorelease_pool():
            option = Quartz.kCGWindowListOptionIncludingWindow
            listed = Quartz.CGWindowListCopyWindowInfo(option, window.id)
            return _describe(listed[0]).box if listed else None

    def has_focus(self, window: Window) -> bool:
        with objc.autorelease_pool():
            workspace = AppKit.NSWorkspace.sharedWorkspace()
            # The workspace learns of a change only while the run loop turns.
            AppKit.NSRunLoop.currentRunLoop().runUntilDate_(AppKit.NSDate.date())
            front = workspace.frontmostApplication()
            if front is None or front.processIdentifier() != window.pid:
                return False
        return next((w.id for w in self.windows() if w.pid == window.pid), None) == window.id

    def is_active(self, window: Window) -> bool:
        # Only the main thread turns the run loop that `has_focus` needs.
        return [front.id for front in self.windows()[:1]] == [window.id]

    def obstacle(self, window: Window, area: Box) -> Obstacle | None:
        stack = _stack()
        ids = [other.id for other, _ in stack]
        if window.id not in ids:
            return Obstacle.CLOSED if self.box(window) is None else Obstacle.HIDDEN
        if not self.has_focus(window):
            return Obstacle.UNFOCUSED
        for other, layer in stack[: ids.index(window.id)]:
            # The Dock and other overlays keep a clear window as large as a monitor.
            is_overlay = layer != _PROGRAMS_LAYER and other.box in self.screen.monitors
            if overlap(other.box, area) and not is_overlay:
                return Obstacle.COVERED
        return None

    def _character_code(self, character: str) -> int | None:
        return self._letters.get(character)

    def keys_down(self, codes: Collection[int]) -> set[int]:
        source = Quartz.kCGEventSourceStateCombinedSessionState
        return {code for code in codes if Quartz.CGEventSourceKeyState(source, code)}

    def missing_permissions(self) -> list[str]:
        granted = {
            "Screen Recording": Quartz.CGPreflightScreenCaptureAccess(),
            "Accessibility": HIServices.AXIsProcessTrusted(),
        }
        return [
            f"macOS has not granted {name}. Allow your terminal in {_SETTINGS} > {name},"
            " then open the terminal again."
            for name, is_granted in granted.items()
            if not is_granted
        ]

    @cached_property
    def _letters(self) -> dict[str, int]:
        """Only the main thread may ask for the layout. The listener needs none: it gets codes."""
        darwin = import_module("pynput._util.darwin")
        with darwin.keycode_context() as layout:
            letters = {darwin.keycode_to_string(layout, code): code for code in _MAIN_KEYS}
        return letters | _NUMBER_ROW


def _stack() -> list[tuple[Window, int]]:
    """Every visible window with its layer, the topmost first."""
    with objc.autorelease_pool():
        option = Quartz.kCGWindowListOptionOnScreenOnly
        return [
            (_describe(info), int(info["kCGWindowLayer"]))
            for info in Quartz.CGWindowListCopyWindowInfo(option, Quartz.kCGNullWindowID) or ()
            if info["kCGWindowAlpha"] > 0 and info["kCGWindowLayer"] <= _SCREEN_SAVER_LAYER
        ]


def _describe(info: Any) -> Window:
    bounds = info["kCGWindowBounds"]
    return Window(
        id=int(info["kCGWindowNumber"]),
        title=str(info.get("kCGWindowName") or ""),
        box=Box(*(int(bounds[side]) for side in ("X", "Y", "Width", "Height"))),
        pid=int(info["kCGWindowOwnerPID"]),
        program=str(info.get("kCGWindowOwnerName") or ""),
    )
