"""The keyboard on X11."""

import logging
import threading
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import Any

from Xlib import XK, X
from Xlib.display import Display
from Xlib.error import ConnectionClosedError
from Xlib.ext import record, xtest

from mspacbot.devices.desktop.interface import Desktop, KeyHandler, Window

_MODIFIERS = X.ShiftMask | X.ControlMask | X.Mod1Mask | X.Mod4Mask | X.Mod5Mask
"""Mod1 is Alt, Mod4 is Super and Mod5 is AltGr. The masks left out are locks, such as Num Lock."""
_X_NAMES = {
    "enter": "Return",
    "esc": "Escape",
    "space": "space",
    "backspace": "BackSpace",
    "print_screen": "Print",
    **dict.fromkeys(("ctrl", "ctrl_l"), "Control_L"),
    **dict.fromkeys(("cmd", "cmd_l"), "Super_L"),
    "alt": "Alt_L",
    "shift": "Shift_L",
    "ctrl_r": "Control_R",
    "cmd_r": "Super_R",
}
"""X's name for any other key is ours with capitals, as in Page_Up."""
_KEY_EVENTS = {
    **dict.fromkeys(("core_requests", "core_replies", "delivered_events", "errors"), (0, 0)),
    **dict.fromkeys(("ext_requests", "ext_replies"), (0, 0, 0, 0)),
    **dict.fromkeys(("client_started", "client_died"), False),
    "device_events": (X.KeyPress, X.KeyRelease),
}
"""What the RECORD extension is to report. Each event's first two bytes are its type and key."""
_EVENT_BYTES = 32
_LISTENER_START_SECONDS = 2.0


class X11Keys(Desktop):
    """The keys have their own connection, since they are also released from other threads.

    The server takes one connection's requests in order, so a change of keys is one round trip.
    """

    def __init__(self, connection: Display) -> None:
        self._keyboard = connection
        self._repeating_keys = connection.get_keyboard_control().auto_repeats

    def key_code(self, name: str) -> int | None:
        x_name = _X_NAMES.get(name, name.title())
        symbol = ord(name) if len(name) == 1 else XK.string_to_keysym(x_name)
        return self._keyboard.keysym_to_keycode(symbol) or None

    def keys_down(self, codes: Collection[int]) -> set[int]:
        keymap = self._keyboard.query_keymap()
        return {code for code in codes if _has_key(keymap, code)}

    def is_modifier_down(self) -> bool:
        # Unlike the keys' own state, this mask shows a modifier that sticky keys have latched.
        return bool(self._keyboard.screen().root.query_pointer().mask & _MODIFIERS)

    def send_keys(self, releases: Collection[str], presses: Collection[str]) -> None:
        for code in filter(None, map(self.key_code, releases)):
            self._keyboard.ungrab_keyboard(X.CurrentTime)  # As in `stop_diverting_keys`.
            xtest.fake_input(self._keyboard, X.KeyRelease, code)
        for code in filter(None, map(self.key_code, presses)):
            self._press_without_repeat(code)
        self._keyboard.sync()

    @contextmanager
    def listening(self, handle: KeyHandler) -> Iterator[None]:
        if not self._keyboard.has_extension("RECORD"):
            logging.getLogger(__name__).warning("The hotkeys are not heard: X lacks RECORD.")
            yield
            return
        context = self._keyboard.record_create_context(0, [record.AllClients], [_KEY_EVENTS])
        self._keyboard.sync()
        has_begun = threading.Event()

        def hear(reply: Any) -> None:
            has_begun.set()
            for start in range(0, len(reply.data), _EVENT_BYTES):
                handle(reply.data[start + 1], reply.data[start] == X.KeyPress)

        def listen(connection: Display) -> None:
            with suppress(ConnectionClosedError), closing(connection):
                connection.record_enable_context(context, hear)  # Returns once that is freed.

        connection = Display(self._keyboard.get_display_name())
        threading.Thread(target=listen, args=(connection,), daemon=True).start()
        has_begun.wait(_LISTENER_START_SECONDS)
        try:
            yield
        finally:
            with suppress(ConnectionClosedError):
                self._keyboard.record_free_context(context)
                self._keyboard.sync()

    def withhold(self, window: Window, codes: Collection[int]) -> None:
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
        # press whether a key repeats, so the user's setting can be restored at once.
        usual = X.AutoRepeatModeOn if _has_key(self._repeating_keys, code) else X.AutoRepeatModeOff
        try:
            self._keyboard.change_keyboard_control(key=code, auto_repeat_mode=X.AutoRepeatModeOff)
            xtest.fake_input(self._keyboard, X.KeyPress, code)
        finally:
            self._keyboard.change_keyboard_control(key=code, auto_repeat_mode=usual)


def _has_key(bits: Sequence[int], code: int) -> bool:
    return bool(bits[code // 8] >> code % 8 & 1)
