"""A window of the doctor's own, on which capture and keys are tried."""

import os
import statistics
import threading
import time
import timeit
from collections.abc import Callable

import numpy as np

from mspacbot.core.arrays import Box, Rgb
from mspacbot.core.errors import MspacbotError
from mspacbot.devices.desktop.interface import Desktop
from mspacbot.devices.keyboard import Hotkeys, Keyboard
from mspacbot.devices.screen import view_as_rgb
from mspacbot.devices.sdl import draw, pygame
from mspacbot.devices.windows import bring_forward, windows_titled

_SIZE = (640, 420)
_PATTERN: Rgb = np.array(
    [[(220, 40, 40), (40, 200, 40)], [(40, 40, 220), (230, 230, 230)]], dtype=np.uint8
)
_COLOUR_TOLERANCE = 70
"""Colour management and night modes shift colours. Calibration copes with that much."""
_KEYS = {
    "up": pygame.K_UP,
    "down": pygame.K_DOWN,
    "left": pygame.K_LEFT,
    "right": pygame.K_RIGHT,
    "f2": pygame.K_F2,
}
_PATIENCE_SECONDS = 2.0
_LEAVE_IT = "Leave the doctor's window in front while it runs."


class Probe:
    """Each check returns what it found, or raises an error that names the fix."""

    def __init__(self, desktop: Desktop) -> None:
        self._desktop = desktop
        title = f"mspacbot doctor {os.getpid()}"
        try:
            pygame.display.init()
            self._canvas = pygame.Window(title, _SIZE)
        except pygame.error as error:
            raise MspacbotError(f"No window opens ({error}). Reinstall pygame-ce.") from error
        if not self._comes_true(lambda: any(w.is_shown for w in windows_titled(desktop, title))):
            self._canvas.destroy()
            raise MspacbotError(
                " ".join(desktop.missing_permissions())
                or "A new window does not appear on the display. Unlock the screen."
            )
        self._window = windows_titled(desktop, title)[0]
        bring_forward(desktop, self._window)
        self._keyboard = Keyboard(desktop, self._window)

    def check_capture(self) -> str:
        if not self._comes_true(lambda: is_the_pattern(self._grab())):
            if obstacle := self._desktop.obstacle(self._window, self._box):
                raise MspacbotError(f"It could not be tried: {obstacle}. {_LEAVE_IT}")
            raise MspacbotError(explain_wrong_capture(self._grab()))
        return "a window is captured as it was drawn"

    def check_speed(self) -> str:
        milliseconds = 1000 * statistics.median(timeit.repeat(self._grab, repeat=30, number=1))
        if milliseconds > self._desktop.capture_budget_ms:
            raise MspacbotError(
                f"A capture takes {milliseconds:.0f} ms, so frames will be missed. Run mspacbot on"
                " the machine that has the display, close busy programs, and keep the game's window"
                " small."
            )
        return f"{milliseconds:.1f} ms a frame"

    def check_keys(self) -> str:
        lost = [name for name in _KEYS if not self._arrives(name)]
        if lost:
            raise MspacbotError(
                f"These keys never arrive: {', '.join(lost)}. On X11, free them of desktop"
                " shortcuts. On macOS, grant Accessibility to your terminal. On Windows, do not"
                " run the emulator as administrator."
            )
        return "the arrows and F2 arrive, and are released"

    def check_hotkeys(self) -> str:
        heard = threading.Event()

        def tap_is_heard() -> bool:  # A listener may take a moment to start, so this is repeated.
            self._press("up")
            self._keyboard.release_all()
            return heard.wait(0.05)

        with Hotkeys(self._desktop, {"up": heard.set}):
            if not self._comes_true(tap_is_heard):
                raise MspacbotError(
                    "The pause and stop keys will not be heard. On X11, enable the RECORD"
                    " extension. On macOS, grant Input Monitoring to your terminal. Until then,"
                    " click on the terminal to pause, and press Ctrl-C to stop."
                )
        return "keys are heard in other windows"

    def _grab(self) -> Rgb:
        box = self._desktop.capturable(self._window, self._box) or self._box
        return view_as_rgb(self._desktop.grab(self._window, box), box)

    def _arrives(self, name: str) -> bool:
        self._press(name)
        went_down = self._comes_true(lambda: pygame.key.get_pressed()[_KEYS[name]])
        self._keyboard.release_all()
        return went_down and self._comes_true(lambda: not pygame.key.get_pressed()[_KEYS[name]])

    def _press(self, name: str) -> None:
        if not self._comes_true(lambda: self._desktop.has_focus(self._window)):
            raise MspacbotError(f"Nothing was typed, for want of the focus. {_LEAVE_IT}")
        self._keyboard.hold({name})
        if self._keyboard.is_under_modifier:
            raise MspacbotError("Nothing was typed, since a modifier key is down. Let go of it.")

    @property
    def _box(self) -> Box:
        return self._desktop.box(self._window) or self._window.box

    def _comes_true(self, condition: Callable[[], bool]) -> bool:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while time.monotonic() < deadline:
            pygame.event.clear()
            draw(self._canvas, _PATTERN)
            if condition():
                return True
            time.sleep(0.01)
        return False

    def close(self) -> None:
        self._keyboard.__exit__()
        self._canvas.destroy()


def is_the_pattern(image: Rgb) -> bool:
    height, width, _ = image.shape
    centres = image[height // 4 :: height // 2, width // 4 :: width // 2][:2, :2]
    return bool(np.abs(centres.astype(int) - _PATTERN).max() <= _COLOUR_TOLERANCE)


def explain_wrong_capture(image: Rgb) -> str:
    if not image.any():
        return "Captures are black. Unlock the screen, and keep any remote desktop's window open."
    return (
        "Captures do not show the window. On macOS, grant Screen Recording to your terminal."
        " Elsewhere, turn off colour filters and screen magnifiers."
    )
