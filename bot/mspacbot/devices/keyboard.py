"""Holding keys in one window, and hearing hotkeys from all of them.

pynput is imported late, because importing it fails where there is no display.
"""

import logging
import signal
import sys
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Self

from mspacbot.core.errors import InputError
from mspacbot.devices.desktop import Desktop, Window


class Keyboard:
    """Keys go down only while `window` has the focus, and come up when the `with` block ends."""

    def __init__(self, desktop: Desktop, window: Window) -> None:
        from pynput.keyboard import Controller

        self.window = window
        self.held: set[str] = set()
        self._desktop = desktop
        self._controller = Controller()

    def hold(self, names: Collection[str]) -> None:
        """Hold these keys and no others. `held` tells whether that could be done."""
        for name in self.held.difference(names):
            self._controller.release(_key(name))
            self.held.discard(name)
        for name in names:
            if name not in self.held:
                self._press(name)

    def release_all(self) -> None:
        self.hold(())

    def _press(self, name: str) -> None:
        key = _key(name)
        with self._desktop.without_repeat(key.vk):
            if self._desktop.has_focus(self.window):
                self.held.add(name)  # First, so that an interrupted press is released too.
                self._controller.press(key)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.release_all()


@contextmanager
def exiting_on_signals() -> Iterator[None]:
    """Left to themselves, these signals end the process at once, with its keys still down."""
    previous = {
        number: signal.signal(number, lambda number, _: sys.exit(128 + number))
        for number in signal.Signals
        if number.name in ("SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")
        and signal.getsignal(number) != signal.SIG_IGN
    }
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


class Hotkeys:
    """Calls a key's action, on another thread, whichever window the key is pressed in."""

    def __init__(self, actions: Mapping[str, Callable[[], None]]) -> None:
        from pynput.keyboard import Listener

        class QuietListener(Listener):
            def run(self) -> None:
                try:
                    super().run()
                except Exception as error:  # The display has gone, or it does not allow this.
                    logging.getLogger(__name__).warning("The hotkeys are not heard: %s", error)

        self._actions = {_identity(_key(name)): action for name, action in actions.items()}
        self._down: set[object] = set()
        self._listener = QuietListener(on_press=self._on_press, on_release=self._on_release)

    def _on_press(self, key: Any) -> None:
        identity = _identity(key)
        if identity in self._actions and identity not in self._down:  # Not on a repeat.
            self._down.add(identity)
            self._actions[identity]()

    def _on_release(self, key: Any) -> None:
        self._down.discard(_identity(key))

    def __enter__(self) -> Self:
        self._listener.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._actions = {}
        if self._listener.is_alive():
            self._listener.stop()


def _key(name: str) -> Any:
    from pynput.keyboard import Key, KeyCode

    if len(name) == 1:
        # On X11 pynput sends a bare character as a made-up event, which emulators that read
        # the keyboard's state never see. With a key code it presses the real key.
        return KeyCode.from_char(name, vk=ord(name) if sys.platform == "linux" else None)
    if name not in Key.__members__:
        raise InputError(
            f"There is no key named {name!r}. Give one character, or a name such as home or f8."
        )
    return Key[name].value


def _identity(key: Any) -> object:
    code = getattr(key, "value", key)
    return None if code is None else code.char or code.vk
