"""A made-up desktop, which the fakes of Windows and macOS each show through their own calls."""

import importlib.util
import itertools
from dataclasses import dataclass, field
from types import SimpleNamespace

import mss
import numpy as np

from mspacbot.core.arrays import Box

MONITOR = Box(0, 0, 1280, 1024)
_IDS = itertools.count(100)


@dataclass(eq=False)
class FakeWindow:
    title: str
    box: Box
    colour: int
    is_popup: bool = False
    is_overlay: bool = False
    is_minimised: bool = False
    is_elsewhere: bool = False
    """Whether it is on another virtual desktop."""
    id: int = field(default_factory=lambda: next(_IDS))

    @property
    def pid(self):
        return 5_000_000 + self.id

    @property
    def shows(self):
        return not (self.is_minimised or self.is_elsewhere)


class FakeSystem:
    def __init__(self, monkeypatch):
        self.stack, self.focused, self.down, self.is_locked = [], None, set(), False
        self._monkeypatch = monkeypatch
        screen = SimpleNamespace(monitors=[MONITOR._asdict()] * 2, grab=self._grab, close=list)
        monkeypatch.setattr(mss, "MSS", lambda: screen)

    def load(self, name):
        """A copy of the module that no other test sees."""
        spec = importlib.util.find_spec(f"mspacbot.devices.desktop.{name}")
        spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
        return module

    def open(self, title, box, colour=0xFF8001, popup=False, overlay=False):
        window = FakeWindow(title, Box(*box), colour, popup or overlay, overlay)
        self.stack.append(window)
        self._raise(window)
        return window

    def focus(self, window):
        self.focused = window
        self._raise(window)

    def move(self, window, box):
        window.box = box

    def hide(self, window):
        window.is_minimised = True

    def close(self, window):
        self.stack.remove(window)

    def press(self, code):
        self.down.add(code)

    def release(self, code):
        self.down.remove(code)

    def find(self, window_id):
        return next((window for window in self.stack if window.id == window_id), None)

    def _raise(self, window):
        self.stack.sort(key=lambda each: (not each.is_popup, each is not window))

    def _grab(self, sides):
        if self.is_locked:
            raise mss.ScreenShotError("BitBlt: Access is denied.")
        pixels, area = np.zeros((MONITOR.height, MONITOR.width), "<u4"), Box(**sides)
        for window in reversed(self.stack):
            if window.shows and not window.is_overlay:
                pixels[_slices(window.box)] = window.colour
        part = pixels[_slices(area)]
        return SimpleNamespace(bgra=memoryview(part.tobytes()), size=part.shape[::-1])


def _slices(box):
    return np.s_[max(box.top, 0) : box.top + box.height, max(box.left, 0) : box.left + box.width]
