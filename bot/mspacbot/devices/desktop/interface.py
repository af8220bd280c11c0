"""What the bot needs from a window system."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple, Self

from mspacbot.core.arrays import Box
from mspacbot.core.errors import MspacbotError
from mspacbot.devices.screen import Screen

KeyHandler = Callable[[int, bool], bool]
"""Takes a key's code and whether it went down. Returns whether to withhold it from its window."""


class NoDisplayError(MspacbotError):
    """There is no desktop whose windows can be seen and typed into."""


class Window(NamedTuple):
    id: int
    title: str
    box: Box
    """Where its contents are on the screen, without the frame."""
    pid: int | None = None
    program: str = ""
    is_shown: bool = True
    owner: int | None = None
    """The id of the window that takes the focus on its behalf, if it never takes it itself."""


class Obstacle(StrEnum):
    """Why a window cannot be played just now."""

    CLOSED = "the game's window has closed"
    HIDDEN = "the game's window is minimised or hidden"
    UNFOCUSED = "the game's window lost the focus"
    COVERED = "another window covers the game"


class Desktop(ABC):
    """`box`, `has_focus` and `obstacle` are asked at every frame, so they must be quick."""

    capture_budget_ms = 8.0
    """`doctor` fails a capture that is slower than this, which is half a frame."""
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
    def keys_down(self, codes: Collection[int]) -> set[int]:
        """Those of these keys, as `key_code` names them, that are down now."""

    def is_modifier_down(self) -> bool:
        """Whether Shift, Ctrl, Alt or the system's own key is down. Lock keys do not count."""
        return bool(self.keys_down(self._modifier_codes))

    def is_active(self, window: Window) -> bool:
        """Whether a hotkey that was just heard was pressed in the window. Any thread may call."""
        return self.has_focus(window)

    @cached_property
    def screen(self) -> Screen:
        return Screen()

    def capturable(self, window: Window, area: Box) -> Box | None:
        """The part of `area` that `grab` can capture."""
        return overlap(area, self.screen.bounds)

    def grab(self, window: Window, area: Box) -> bytes:
        """The window's pixels in `area` of the screen, if `obstacle_to_grab` finds none.

        Raises CaptureError if the system will not hand them over just now.
        """
        return self.screen.grab(area)

    def obstacle_to_grab(self, window: Window, area: Box) -> Obstacle | None:
        """Like `obstacle`, but for the moment of the latest `grab`. Call it right after that."""
        return self.obstacle(window, area)

    def wait_for_drawing(self, window: Window, seconds: float) -> float | None:
        """Sleep until the window draws, and tell when it did, on `time.perf_counter`'s clock.

        `None` means that no drawing was reported, and the caller has to poll.
        """
        return None

    @abstractmethod
    def key_code(self, name: str) -> int | None:
        """The code of a character's key, or of one such as "home". `None` if there is none."""

    @abstractmethod
    def send_keys(self, releases: Collection[str], presses: Collection[str]) -> None:
        """Release some keys and press others, which do not repeat while held.

        Any one thread at a time may call.
        """

    @abstractmethod
    def listening(self, handle: KeyHandler) -> AbstractContextManager[None]:
        """Inside the block, `handle` is called on another thread for the keys of all windows."""

    def withhold(self, window: Window, codes: Collection[int]) -> None:  # noqa: B027
        """Keep these keys from `window`. X11 needs this, since a listener cannot do it there."""

    def stop_diverting_keys(self) -> None:  # noqa: B027
        """See to it that other keys reach the window while a withheld one is still down."""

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
