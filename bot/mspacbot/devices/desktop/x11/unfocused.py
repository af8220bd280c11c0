"""Showing a window that no X11 window manager will focus. SDL has no way to ask for that."""

import time
from contextlib import closing

from Xlib import X, Xatom, Xutil
from Xlib.display import Display

from mspacbot.core.arrays import Box

_MAPPING_SECONDS = 1.0


def show_unfocused(window_id: int, place: Box) -> None:
    """Use the ICCCM's "no input" model: the window asks for no keys, and is never focused."""
    with closing(Display()) as display:
        window, atom = display.create_resource_object("window", window_id), display.get_atom
        window.set_wm_hints(flags=Xutil.InputHint, input=False)
        window.set_wm_protocols([atom("WM_DELETE_WINDOW")])
        window.change_property(atom("_NET_WM_USER_TIME"), Xatom.CARDINAL, 32, [0])
        window.set_wm_normal_hints(flags=Xutil.USPosition)
        window.configure(x=place.left, y=place.top)
        window.map()
        deadline = time.monotonic() + _MAPPING_SECONDS
        while window.get_attributes().map_state != X.IsViewable and time.monotonic() < deadline:
            time.sleep(0.01)
