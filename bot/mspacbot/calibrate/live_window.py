"""Showing a calibration the captures of a window."""

import time

import numpy as np

from mspacbot.calibrate.calibration import Calibration
from mspacbot.core.arrays import Box, Rgb
from mspacbot.core.errors import MspacbotError, NoGameError
from mspacbot.devices.desktop.interface import Desktop, Window
from mspacbot.devices.screen import view_as_rgb
from mspacbot.vision.refusal import may_be_title

_WATCH_SECONDS = 1.5
_OPENING_SECONDS = 3.0
_TITLE_SECONDS = 32.0
"""The cartridge's title screen, which is nearly black like the remake's menus, lasts 27 s."""


class LiveWindow:
    """Captures of a window. Nothing is captured while anything else is in the way."""

    def __init__(self, desktop: Desktop, window: Window) -> None:
        self.desktop, self.window = desktop, window

    @property
    def box(self) -> Box:
        """The part of the window that can be captured."""
        box = self.desktop.capturable(self.window, self.desktop.box(self.window) or self.window.box)
        if box is None:
            raise NoGameError("The game's window is off the screen. Bring it into view.")
        return box

    def grab(self) -> Rgb:
        box = None
        try:
            while box != (now := self.box):  # If the window has moved, capture again.
                box, raw = now, self.desktop.grab(self.window, now)
        finally:
            if obstacle := self.desktop.obstacle(self.window, box or self.window.box):
                raise MspacbotError(
                    f"Calibration stopped: {obstacle}. Leave it in front, and retry."
                )
        return view_as_rgb(raw, box)

    def show_to(self, calibration: Calibration) -> None:
        """Show it images for long enough to see every ghost. A title screen is waited out."""
        began, first_seen = time.monotonic(), None
        while first_seen is None or time.monotonic() < first_seen + _WATCH_SECONDS:
            image, now = np.ascontiguousarray(self.grab()), time.monotonic()
            if calibration.see(image, now):
                first_seen = first_seen or now
            elif first_seen is None:
                if now - began > (_TITLE_SECONDS if may_be_title(image) else _OPENING_SECONDS):
                    return
                time.sleep(0.2)
            time.sleep(0.01)
