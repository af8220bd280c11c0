"""The keyboard on Windows and macOS. pynput is imported late, since it needs a display."""

from abc import abstractmethod
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from importlib import import_module
from typing import Any

from mspacbot.devices.desktop.interface import Desktop, KeyHandler

_WINDOWS_KEY_DOWN = (0x100, 0x104)
"""WM_KEYDOWN and WM_SYSKEYDOWN."""
_MACOS_KEY_EVENTS = 1 << 10 | 1 << 11
"""kCGEventKeyDown and kCGEventKeyUp."""


class PynputKeys(Desktop):
    @abstractmethod
    def _character_code(self, character: str) -> int | None:
        """The code of the main keyboard's key for a character."""

    def key_code(self, name: str) -> int | None:
        if len(name) == 1:
            return self._character_code(name)
        from pynput.keyboard import Key

        return Key[name].value.vk if name in Key.__members__ else None

    def send_keys(self, releases: Collection[str], presses: Collection[str]) -> None:
        from pynput.keyboard import Key, KeyCode

        for names, is_press in ((releases, False), (presses, True)):
            for name in names:
                # Given a character, pynput may choose the keypad, or send text and no key.
                key = Key[name] if len(name) > 1 else KeyCode.from_vk(self.key_code(name) or 0)
                self._controller.touch(key, is_press)

    @contextmanager
    def listening(self, handle: KeyHandler) -> Iterator[None]:
        from pynput.keyboard import Listener

        class KeyListener(Listener):
            if Listener.__module__.endswith("darwin"):
                # pynput's own loop asks for the layout, and reads media keys through AppKit.
                # Off the main thread macOS aborts the process for either, and we need neither.
                _EVENTS = _MACOS_KEY_EVENTS
                _run = import_module("pynput._util.darwin").ListenerMixin._run

        is_withheld = False

        def hear(key: Any, is_down: bool) -> None:
            nonlocal is_withheld
            is_withheld = key is not None and handle(getattr(key, "value", key).vk, is_down)

        def filter_on_windows(message: int, event: Any) -> bool:
            """Only here can Windows withhold a key. `False` keeps `hear` from getting it too."""
            if handle(event.vkCode, message in _WINDOWS_KEY_DOWN):
                listener.suppress_event()  # type: ignore[attr-defined]
            return False

        listener = KeyListener(
            on_press=lambda key: hear(key, is_down=True),
            on_release=lambda key: hear(key, is_down=False),
            win32_event_filter=filter_on_windows,
            darwin_intercept=lambda _, event: None if is_withheld else event,
        )
        listener.start()
        try:
            yield
        finally:
            with suppress(Exception):  # The listener may have ended already.
                listener.stop()

    @cached_property
    def _controller(self) -> Any:
        from pynput.keyboard import Controller

        return Controller()
