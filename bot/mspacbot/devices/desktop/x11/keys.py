"""The keyboard on X11."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any

from Xlib import X
from Xlib.display import Display
from Xlib.error import ConnectionClosedError
from Xlib.ext import xtest

from mspacbot.devices.desktop.interface import Desktop, Window

_MODIFIERS = X.ShiftMask | X.ControlMask | X.Mod1Mask | X.Mod4Mask | X.Mod5Mask
"""Mod1 is Alt, Mod4 Super and Mod5 AltGr. The others are locks."""


class X11Keys(Desktop):
    """A connection of its own, since keys are released from other threads too.

    The server takes one connection's requests in order, so a change of keys is one round trip.
    """

    def __init__(self, connection: Display) -> None:
        self._keyboard = connection
        self._repeating_keys = connection.get_keyboard_control().auto_repeats

    def key_code(self, key: Any) -> int | None:
        # By the key and not its letter, which changes with Shift and with the language.
        return self._keyboard.keysym_to_keycode(key.vk or ord(key.char or "\0")) or None

    def keys_down(self, codes: Collection[Any]) -> set[object]:
        keymap = self._keyboard.query_keymap()
        return {code for code in codes if _has_key(keymap, code)}

    def is_modifier_down(self) -> bool:
        # Unlike the keys' own state, this has a modifier that sticky keys have latched.
        return bool(self._keyboard.screen().root.query_pointer().mask & _MODIFIERS)

    def send_keys(self, releases: Collection[Any], presses: Collection[Any]) -> None:
        for code in filter(None, map(self.key_code, releases)):
            self._keyboard.ungrab_keyboard(X.CurrentTime)  # As in `stop_diverting_keys`.
            xtest.fake_input(self._keyboard, X.KeyRelease, code)
        for code in filter(None, map(self.key_code, presses)):
            self._press_without_repeat(code)
        self._keyboard.sync()

    def withhold(self, window: Window, codes: Collection[Any]) -> None:
        target = self._keyboard.create_resource_object("window", window.id)
        for code in codes:
            target.grab_key(code, X.AnyModifier, False, X.GrabModeAsync, X.GrabModeAsync)
        self._keyboard.sync()

    def stop_diverting_keys(self) -> None:
        # While a withheld key is down, every key's events would come to us and not to the game.
        self._keyboard.ungrab_keyboard(X.CurrentTime)
        self._keyboard.sync()

    def close(self) -> None:
        super().close()
        with suppress(ConnectionClosedError):
            self._keyboard.close()

    def _press_without_repeat(self, code: int) -> None:
        # Repeats would go to whichever window takes the focus next. The server decides at the
        # press whether a key repeats, so the user's setting is back at once.
        usual = X.AutoRepeatModeOn if _has_key(self._repeating_keys, code) else X.AutoRepeatModeOff
        try:
            self._keyboard.change_keyboard_control(key=code, auto_repeat_mode=X.AutoRepeatModeOff)
            xtest.fake_input(self._keyboard, X.KeyPress, code)
        finally:
            self._keyboard.change_keyboard_control(key=code, auto_repeat_mode=usual)


def _has_key(bits: Sequence[int], code: int) -> bool:
    return bool(bits[code // 8] >> code % 8 & 1)
