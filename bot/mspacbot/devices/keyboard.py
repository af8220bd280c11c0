"""Holding keys in one window, and hearing hotkeys from all of them."""

import threading
import time
from collections.abc import Callable, Collection, Mapping
from contextlib import ExitStack
from typing import Self

from mspacbot.core.errors import InputError
from mspacbot.devices.desktop.interface import Desktop, Window
from mspacbot.devices.desktop.system import open_desktop
from mspacbot.devices.watchdog import Watchdog

_TIMEOUT_SECONDS = 1.0


class Keyboard:
    """Keys go down only while `window` has the focus, and never stay down under a modifier.

    They come up when the `with` block ends, when this process is killed or suspended, and when
    their owner stops renewing them with `hold`, as when an agent hangs.
    """

    def __init__(self, desktop: Desktop, window: Window) -> None:
        self.window = window
        self.held: frozenset[str] = frozenset()
        self.is_under_modifier = False
        """Whether a modifier kept back the keys that were last asked for."""
        self.on_timeout: Callable[[], None] = lambda: None
        """Called on another thread when the keys were released because `hold` was not called."""
        self._desktop, self._watchdog = desktop, Watchdog(_TIMEOUT_SECONDS)
        self._lock, self._is_closed = threading.RLock(), threading.Event()
        self._renewed_at = 0.0

    def hold(self, names: Collection[str]) -> None:
        """Hold these keys and no others. `held` tells whether that could be done."""
        with self._lock:
            last, self._renewed_at = self._renewed_at, time.monotonic()
            may_be_up = self._renewed_at - last > _TIMEOUT_SECONDS  # The watchdog may have acted.
            if names:  # With a modifier an arrow is a shortcut: it rewinds, or switches desktops.
                self.is_under_modifier = self._desktop.is_modifier_down()
                names = () if self.is_under_modifier else names
            releases = self.held.difference(names)
            presses = [name for name in names if may_be_up or name not in self.held]
            for name in presses:
                code_of(name, self._desktop)
            if presses and not self._desktop.has_focus(self.window):
                presses = []
            if releases or presses:
                # Note the keys first, so that an interrupted press is released too.
                self.held = self.held.union(presses)
                self._watchdog.on_death(_release, *self.held)
                self._desktop.send_keys(releases, presses)
                self.held -= releases

    def release_all(self) -> None:
        """Any thread may call this."""
        self.hold(())

    def _release_on_timeout(self) -> None:
        while not self._is_closed.wait(_TIMEOUT_SECONDS / 4):
            if self.held and time.monotonic() - self._renewed_at > _TIMEOUT_SECONDS:
                self.release_all()
                self.on_timeout()

    def __enter__(self) -> Self:
        threading.Thread(target=self._release_on_timeout, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._is_closed.set()
        try:
            self.release_all()
            self._watchdog.dismiss()
        finally:
            self._watchdog.close()  # If the release was interrupted, it makes another.


def _release(*names: str) -> None:
    with open_desktop() as desktop:
        desktop.send_keys(names, ())


class Hotkeys(ExitStack):
    """Calls a key's action, on another thread, whichever window the key is pressed in."""

    def __init__(self, desktop: Desktop, actions: Mapping[str, Callable[[], None]]) -> None:
        super().__init__()
        self._desktop = desktop
        self._actions = {code_of(name, desktop): action for name, action in actions.items()}
        self.is_for_window = False
        """For an action to read: whether its key was pressed in the game's window."""
        self._window: Window | None = None
        self._down: dict[int, bool] = {}
        """The hotkeys that are down, and whether each is withheld."""

    def withhold_from(self, window: Window) -> None:
        """Emulators have uses of their own for most keys: Home and End change Stella's settings."""
        self._window = window
        self._desktop.withhold(window, self._actions)

    def _handle(self, code: int, is_down: bool) -> bool:
        action = self._actions.get(code)
        if is_down and action and code not in self._down:  # Not on a repeat.
            self.is_for_window = self._window is not None and self._desktop.is_active(self._window)
            self._down[code] = self.is_for_window
            action()
        return self._down.get(code, False) if is_down else self._down.pop(code, False)

    def __enter__(self) -> Self:
        self.enter_context(self._desktop.listening(self._handle))
        self.callback(self._actions.clear)  # The listener may hear one more key as it stops.
        return self


def code_of(name: str, desktop: Desktop) -> int:
    """Raises InputError if there is no such key to press or to hear."""
    if (code := desktop.key_code(name)) is not None:
        return code
    raise InputError(
        f"The keyboard's layout has no key {name!r}. Add a layout that has it, such as English,"
        " or choose a key with a name, such as f8 or up."
        if len(name) == 1
        else f"There is no key named {name!r}. Give one character, or a name such as home or f8."
    )
