"""Holding keys in one window, and hearing hotkeys from all of them.

pynput is imported late, because importing it fails where there is no display.
"""

import logging
import threading
import time
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from importlib import import_module
from typing import Any, Self

from mspacbot.core.errors import InputError
from mspacbot.devices.desktop.interface import Desktop, Window
from mspacbot.devices.desktop.system import open_desktop
from mspacbot.devices.watchdog import Watchdog

_LAPSE_SECONDS = 1.0
_WINDOWS_KEY_DOWN = (0x100, 0x104)
"""WM_KEYDOWN and WM_SYSKEYDOWN."""
_MACOS_KEY_EVENTS = 1 << 10 | 1 << 11
"""kCGEventKeyDown and kCGEventKeyUp."""


class Keyboard:
    """Keys go down only while `window` has the focus, and never stay down under a modifier.

    They come up when the `with` block ends, when this process is killed, and when their owner
    stops renewing them with `hold`, as when an agent hangs.
    """

    def __init__(self, desktop: Desktop, window: Window) -> None:
        self.window = window
        self.held: frozenset[str] = frozenset()
        self.is_under_modifier = False
        """Whether a modifier kept back the keys that were last asked for."""
        self.on_lapse: Callable[[], None] = lambda: None
        """Called, on another thread, when keys have come up for want of renewal."""
        self._desktop, self._watchdog = desktop, Watchdog()
        self._lock, self._is_closed = threading.RLock(), threading.Event()
        self._renewed_at = 0.0

    def hold(self, names: Collection[str]) -> None:
        """Hold these keys and no others. `held` tells whether that could be done."""
        with self._lock:
            self._renewed_at = time.monotonic()
            if names:  # With a modifier an arrow is a shortcut: it rewinds, or switches desktops.
                self.is_under_modifier = self._desktop.is_modifier_down()
                names = () if self.is_under_modifier else names
            releases = self.held.difference(names)
            presses = [name for name in names if name not in self.held]
            for name in presses:
                code_of(name, self._desktop)
            if presses and not self._desktop.has_focus(self.window):
                presses = []
            if releases or presses:
                self.held = self.held.union(presses)  # First: an interrupted press is released too.
                self._watchdog.on_death(_release, *self.held)
                self._desktop.send_keys([*map(_key, releases)], [*map(_key, presses)])
                self.held -= releases

    def release_all(self) -> None:
        """From any thread."""
        self.hold(())

    def _release_lapsed_keys(self) -> None:
        while not self._is_closed.wait(_LAPSE_SECONDS / 4):
            if self.held and time.monotonic() - self._renewed_at > _LAPSE_SECONDS:
                self.release_all()
                self.on_lapse()

    def __enter__(self) -> Self:
        threading.Thread(target=self._release_lapsed_keys, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._is_closed.set()
        try:
            self.release_all()
        finally:
            self._watchdog.dismiss()


def _release(*names: str) -> None:
    with open_desktop() as desktop:
        desktop.send_keys([*map(_key, names)], ())


class Hotkeys:
    """Calls a key's action, on another thread, whichever window the key is pressed in."""

    def __init__(self, desktop: Desktop, actions: Mapping[str, Callable[[], None]]) -> None:
        from pynput.keyboard import Listener

        class QuietListener(Listener):
            if Listener.__module__.endswith("darwin"):
                # pynput's own loop asks for the layout, and reads media keys through AppKit.
                # Off the main thread macOS aborts the process for either, and we need neither.
                _EVENTS = _MACOS_KEY_EVENTS
                _run = import_module("pynput._util.darwin").ListenerMixin._run

            def run(self) -> None:
                try:
                    super().run()
                except Exception as error:  # The display has gone, or it does not allow this.
                    logging.getLogger(__name__).warning("The hotkeys are not heard: %s", error)

        self._desktop = desktop
        self._actions = {code_of(name, desktop): action for name, action in actions.items()}
        self.is_for_window = False
        """For an action to read: whether its key was pressed in the game's window."""
        self._window: Window | None = None
        self._down: dict[object, bool] = {}
        """The hotkeys that are down, and whether each is withheld."""
        self._is_withheld = False
        self._listener = QuietListener(
            on_press=lambda key: self._hear(key, is_down=True),
            on_release=lambda key: self._hear(key, is_down=False),
            win32_event_filter=self._filter_on_windows,
            darwin_intercept=lambda _, event: None if self._is_withheld else event,
        )

    def withhold_from(self, window: Window) -> None:
        """Emulators have uses of their own for most keys: Home and End change Stella's settings."""
        self._window = window
        self._desktop.withhold(window, self._actions)

    def _hear(self, key: Any, is_down: bool) -> None:
        code = key and self._desktop.key_code(getattr(key, "value", key))
        if is_down and code in self._actions and code not in self._down:  # Not on a repeat.
            self.is_for_window = self._window is not None and self._desktop.is_active(self._window)
            self._down[code] = self.is_for_window
            self._actions[code]()
        self._is_withheld = self._down.get(code, False)
        if not is_down:
            self._down.pop(code, None)

    def _filter_on_windows(self, message: int, event: Any) -> bool:
        """Only here can a key be withheld. `False` keeps `on_press` from hearing it again."""
        from pynput.keyboard import KeyCode

        if event.vkCode in self._actions:
            self._hear(KeyCode.from_vk(event.vkCode), is_down=message in _WINDOWS_KEY_DOWN)
            if self._is_withheld:
                self._listener.suppress_event()  # type: ignore[attr-defined]
        return False

    def __enter__(self) -> Self:
        self._listener.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._actions = {}
        if self._listener.is_alive():
            # A key that comes just now ends it too, and closes the connection that `stop` uses.
            with suppress(Exception):
                self._listener.stop()


def code_of(name: str, desktop: Desktop) -> object:
    """Raises InputError if there is no such key to press or to hear."""
    if (code := desktop.key_code(_key(name))) is None:
        raise InputError(
            f"The keyboard's layout has no key {name!r}. Add a layout that has it, such as English,"
            " or choose a key with a name, such as f8 or up."
        )
    return code


def _key(name: str) -> Any:
    from pynput.keyboard import Key, KeyCode

    if len(name) == 1:
        return KeyCode.from_char(name)
    if name not in Key.__members__:
        raise InputError(
            f"There is no key named {name!r}. Give one character, or a name such as home or f8."
        )
    return Key[name].value
