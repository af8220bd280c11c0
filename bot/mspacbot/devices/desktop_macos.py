"""macOS, through Quartz. pywinctl starts an AppleScript for each question: too slow for a frame."""

from typing import Any

import AppKit
import HIServices
import Quartz

from mspacbot.core.arrays import Box
from mspacbot.devices.desktop import Desktop, Obstacle, Window, overlap

_SETTINGS = "System Settings > Privacy & Security"


class MacDesktop(Desktop):
    """Boxes are in points from the main display's top left corner, and include the title bar."""

    def windows(self) -> list[Window]:
        """Layer 0 holds programs' windows; the Dock and the menu bar lie above it."""
        listed = Quartz.CGWindowListCopyWindowInfo(
            Quartz.kCGWindowListOptionOnScreenOnly, Quartz.kCGNullWindowID
        )
        return [
            _describe(info)
            for info in listed
            if info["kCGWindowLayer"] == 0 and info["kCGWindowAlpha"] > 0
        ]

    def activate(self, window: Window) -> None:
        program = AppKit.NSRunningApplication.runningApplicationWithProcessIdentifier_(window.pid)
        if program is not None:
            program.activateWithOptions_(AppKit.NSApplicationActivateIgnoringOtherApps)

    def box(self, window: Window) -> Box | None:
        listed = Quartz.CGWindowListCopyWindowInfo(
            Quartz.kCGWindowListOptionIncludingWindow, window.id
        )
        return _describe(listed[0]).box if listed else None

    def has_focus(self, window: Window) -> bool:
        workspace = AppKit.NSWorkspace.sharedWorkspace()
        # The workspace learns of a change only while the run loop turns.
        AppKit.NSRunLoop.currentRunLoop().runUntilDate_(AppKit.NSDate.date())
        front = workspace.frontmostApplication()
        if front is None or front.processIdentifier() != window.pid:
            return False
        return next((w.id for w in self.windows() if w.pid == window.pid), None) == window.id

    def obstacle(self, window: Window, area: Box) -> Obstacle | None:
        stack = self.windows()
        ids = [other.id for other in stack]
        if window.id not in ids:
            return Obstacle.CLOSED if self.box(window) is None else Obstacle.HIDDEN
        if not self.has_focus(window):
            return Obstacle.UNFOCUSED
        above = stack[: ids.index(window.id)]
        return Obstacle.COVERED if any(overlap(other.box, area) for other in above) else None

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


def _describe(info: Any) -> Window:
    bounds = info["kCGWindowBounds"]
    return Window(
        id=info["kCGWindowNumber"],
        title=info.get("kCGWindowName") or "",
        box=Box(*(int(bounds[side]) for side in ("X", "Y", "Width", "Height"))),
        pid=info["kCGWindowOwnerPID"],
        program=info.get("kCGWindowOwnerName") or "",
    )
