"""Other programs' windows and a person's fingers, on a real X server."""

from contextlib import AbstractContextManager

from Xlib import XK, X, Xatom
from Xlib.display import Display
from Xlib.ext import xtest
from Xlib.protocol.event import ClientMessage

from benchmarks.virtual_desktop import wait_until
from mspacbot.core.arrays import Box

_KEY_NAMES = ("Up", "Down", "Left", "Right", "F2", "Return", "w", "a", "s", "d")


class Person(AbstractContextManager):
    """A connection of its own to the server, which sees what the bot really does."""

    def __init__(self):
        self.display = Display()
        self.root = self.display.screen().root
        self._names = {self._code(name): name.lower() for name in _KEY_NAMES}
        self._events = []

    def open(self, title, box=(50, 50, 200, 150), *, colour=0xFF8000, popup=False, **properties):
        """A popup is left alone by the window manager, and takes no focus."""
        window = self.root.create_window(
            *box,
            0,
            X.CopyFromParent,
            background_pixel=colour,
            override_redirect=popup,
            event_mask=X.KeyPressMask | X.KeyReleaseMask,
        )
        atom = self.display.get_atom
        window.change_property(atom("_NET_WM_NAME"), atom("UTF8_STRING"), 8, title.encode())
        window.set_wm_normal_hints(flags=1)  # USPosition: put it where it asks to be.
        if "pid" in properties:
            window.change_property(atom("_NET_WM_PID"), Xatom.CARDINAL, 32, [properties["pid"]])
        if "program" in properties:
            window.set_wm_class(properties["program"], properties["program"])
        window.map()
        wait_until(lambda: window.get_attributes().map_state == X.IsViewable)
        return window

    def window(self, window_id):
        return self.display.create_resource_object("window", window_id)

    def focus(self, window):
        window.set_input_focus(X.RevertToParent, X.CurrentTime)
        self.display.sync()

    def focused(self):
        return self.display.get_input_focus().focus

    def close(self, window):
        window.destroy()
        self.display.sync()

    def ask_to_close(self, window):
        """As a click on its close button does."""
        atom = self.display.get_atom
        data = 32, [atom("WM_DELETE_WINDOW"), X.CurrentTime, 0, 0, 0]
        window.send_event(ClientMessage(window=window, client_type=atom("WM_PROTOCOLS"), data=data))
        self.display.sync()

    def change(self, window, **geometry):
        window.configure(**geometry)
        self.display.sync()

    def box(self, window):
        size, corner = window.get_geometry(), self.root.translate_coords(window, 0, 0)
        return Box(corner.x, corner.y, size.width, size.height)

    def press(self, name):
        xtest.fake_input(self.display, X.KeyPress, self._code(name))
        self.display.sync()

    def release(self, name):
        xtest.fake_input(self.display, X.KeyRelease, self._code(name))
        self.display.sync()

    def tap(self, name):
        self.press(name)
        self.release(name)

    def keys_down(self):
        bits = int.from_bytes(bytes(self.display.query_keymap()), "little")
        return {self._names.get(code, code) for code in range(256) if bits >> code & 1}

    def typed_into(self, window):
        """Every key press that the window has had, repeats included."""
        return self._keys(X.KeyPress, window)

    def released_in(self, window):
        return self._keys(X.KeyRelease, window)

    def _keys(self, kind, window):
        self.display.sync()
        self._events += [self.display.next_event() for _ in range(self.display.pending_events())]
        codes = [
            each.detail for each in self._events if each.type == kind and each.window == window
        ]
        return [self._names.get(code, code) for code in codes]

    def _code(self, name):
        return self.display.keysym_to_keycode(XK.string_to_keysym(name))

    def __exit__(self, *_):
        self.display.close()
