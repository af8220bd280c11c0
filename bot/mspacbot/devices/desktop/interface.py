"""What the bot needs from a window system."""

import os
from abc import ABC, abstractmethod
from collections.abc import Collection
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple, Self

from mspacbot.core.arrays import Box
from mspacbot.core.errors import MspacbotError
from mspacbot.devices.screen import Screen


class NoDisplayError(MspacbotError):
    """There is no desktop whose windows can be seen and typed into."""


class Window(NamedTuple):
    id: int
    title: str
    box: Box
    """Its inside, on the screen."""
    pid: int | None = None
    program: str = ""
    is_shown: bool = True


class Obstacle(StrEnum):
    """Why a window cannot be played just now."""

    CLOSED = "the game's window has closed"
    HIDDEN = "the game's window is minimised or hidden"
    UNFOCUSED = "the game's window lost the focus"
    COVERED = "another window covers the game"


class Desktop(ABC):
    """`box`, `has_focus` and `obstacle` are asked at every frame, so they must be quick."""

    capture_budget_ms = 8.0
    """A slower capture is a fault. This is half a frame."""
    _modifier_codes: tuple[int, ...] = ()

    @abstractmethod
    def windows(self) -> list[Window]:
        """Every program's windows, the topmost first."""

    @abstractmethod
    def activate(self, window: Window) -> None:
        """Ask for the window to be raised and focused."""

    @abstractmethod
    def box(self, window: Window) -> Box | None:
        """Where the window's inside is now; `None` once it has closed."""

    @abstractmethod
    def has_focus(self, window: Window) -> bool:
        """Whether a key pressed now would reach the window."""

    @abstractmethod
    def obstacle(self, window: Window, area: Box) -> Obstacle | None:
        """What keeps the window from being played through `area` of the screen."""

    @abstractmethod
    def keys_down(self, codes: Collection[Any]) -> set[object]:
        """Those of these keys, as `key_code` names them, that are down now."""

    def is_modifier_down(self) -> bool:
        """Shift, Ctrl, Alt or the system's own key. Caps Lock and Num Lock do not count."""
        return bool(self.keys_down(self._modifier_codes))

    def is_active(self, window: Window) -> bool:
        """Whether a hotkey that was just heard was pressed in the window. From any thread."""
        return self.has_focus(window)

    @cached_property
    def screen(self) -> Screen:
        return Screen()

    def capturable(self, window: Window, area: Box) -> Box | None:
        """The part of `area` that `grab` can have."""
        return overlap(area, self.screen.bounds)

    def grab(self, window: Window, area: Box) -> bytes:
        """The window's pixels in `area` of the screen, if `obstacle_to_grab` finds none.

        Raises CaptureError if the system will not hand them over just now.
        """
        return self.screen.grab(area)

    def obstacle_to_grab(self, window: Window, area: Box) -> Obstacle | None:
        """As `obstacle`, for the moment of the latest `grab`. Ask right after it."""
        return self.obstacle(window, area)

    def wait_for_drawing(self, window: Window, seconds: float) -> float | None:
        """Sleep until the window draws, and tell when it did, on `time.perf_counter`'s clock.

        `None` means that no drawing was reported, and the caller has to poll.
        """
        return None

    @abstractmethod
    def key_code(self, key: Any) -> object | None:
        """What a pynput `KeyCode` is known by. `None` if the keyboard's layout has no such key."""

    def withhold(self, window: Window, codes: Collection[Any]) -> None:  # noqa: B027
        """Keep these keys from `window`. Elsewhere than on X11, the hotkeys' listener does."""

    def stop_diverting_keys(self) -> None:  # noqa: B027
        """See to it that other keys reach the window while a withheld one is still down."""

    def send_keys(self, releases: Collection[Any], presses: Collection[Any]) -> None:
        """Release some pynput `KeyCode`s and press others, which do not repeat while held.

        Any one thread at a time may call.
        """
        for keys, is_press in ((releases, False), (presses, True)):
            for key in keys:
                # Given a character, pynput may choose the keypad, or send text and no key.
                coded = key.from_vk(self.key_code(key)) if key.vk is None else key
                self._controller.touch(coded, is_press)

    @cached_property
    def _controller(self) -> Any:
        from pynput.keyboard import Controller  # Importing it fails where there is no display.

        return Controller()

    def missing_permissions(self) -> list[str]:
        """A sentence for each permission that the user has yet to grant."""
        return []

    def require_permissions(self) -> None:
        if missing := self.missing_permissions():
            raise MspacbotError("\n".join(missing))

    def close(self) -> None:
        """Let go of the connection to the window system."""
        if screen := vars(self).pop("screen", None):
            screen.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self.close()


def is_wayland() -> bool:
    return os.environ.get("XDG_SESSION_TYPE") == "wayland" or "WAYLAND_DISPLAY" in os.environ


def overlap(first: Box, second: Box) -> Box | None:
    left, top = max(first.left, second.left), max(first.top, second.top)
    right = min(first.left + first.width, second.left + second.width)
    bottom = min(first.top + first.height, second.top + second.height)
    return Box(left, top, right - left, bottom - top) if left < right and top < bottom else None
