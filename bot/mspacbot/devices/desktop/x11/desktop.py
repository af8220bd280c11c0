"""X11, with or without a window manager or a compositor, and XWayland."""

import logging
import os
import select
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any, NamedTuple

from Xlib import X, Xatom, xauth
from Xlib.display import Display
from Xlib.error import CatchError, ConnectionClosedError, DisplayError, XError
from Xlib.ext import composite, damage, shape
from Xlib.protocol.event import ClientMessage
from Xlib.xobject.drawable import Window as XWindow

from mspacbot.core.arrays import Box
from mspacbot.devices.desktop.interface import NoDisplayError, Obstacle, Window, is_wayland, overlap
from mspacbot.devices.desktop.x11.capture import WindowCapture
from mspacbot.devices.desktop.x11.keys import X11Keys
from mspacbot.devices.screen import CaptureError

_FRAME_DEPTH = 3
"""How many windows deep a window manager may wrap a program's own."""
_FROM_A_PAGER = 2
"""EWMH's mark for a request made on the user's behalf, which focus-stealing rules let through."""
_PROPERTY_WORDS = 4096
_DRAWING_SECONDS = 1.0
"""A window that has reported no drawing for this long is polled instead."""

# On every connection python-xlib prints a warning about an empty ~/.Xauthority.
# On standard output that would spoil --json, and there is no setting for it.
vars(xauth)["print"] = logging.getLogger(__name__).debug


class _Layout(NamedTuple):
    box: Box
    is_shown: bool
    outermost: int
    above: list[Box]
    screen: Box


class X11Desktop(X11Keys):
    """Events tell of changes to the layout and the focus, so a frame costs one round trip."""

    def __init__(self) -> None:
        super().__init__(_connect())
        self._display = _connect()
        self._root = self._display.screen().root
        self._atom = self._display.get_atom
        self._drawing_event = getattr(self._display.extension_event, "DamageNotify", None)
        self._capture = WindowCapture(self._display)
        self._watched: XWindow = self._root
        self._layout: _Layout | None = None
        self._is_stale = True
        self._is_grabbed = self._has_kept_focus = False
        self._drawn_at = self._server_clock_offset = float("-inf")
        self._has_drawn = False

    def windows(self) -> list[Window]:
        found = []
        for outermost in reversed(self._root.query_tree().children):
            with suppress(XError):
                managed = self._managed_window(outermost, _FRAME_DEPTH)
                if managed is not None or _is_shown(outermost):
                    found.append(self._describe(managed or outermost))
        # Programs keep helper windows of 1 pixel.
        return [window for window in found if window.box.width > 1]

    def activate(self, window: Window) -> None:
        target = self._resource(window.owner or window.id)
        if self._has_window_manager():
            request = ClientMessage(
                window=target,
                client_type=self._atom("_NET_ACTIVE_WINDOW"),
                data=(32, [_FROM_A_PAGER, X.CurrentTime, 0, 0, 0]),
            )
            self._root.send_event(request, X.SubstructureRedirectMask | X.SubstructureNotifyMask)
        else:
            target.configure(stack_mode=X.Above)
            target.set_input_focus(X.RevertToParent, X.CurrentTime)
        self._display.sync()

    def box(self, window: Window) -> Box | None:
        layout = self._current_layout(window)
        return None if layout is None else layout.box

    def has_focus(self, window: Window) -> bool:
        self._watch(window)
        focus = self._display.get_input_focus().focus
        # Note the focus before the events are read, since one of them may undo it.
        has_focus = self._has_kept_focus = self._is_within(focus, window)
        layout = self._current_layout(window)
        if layout is None or self._is_grabbed:
            return False
        if focus in (X.PointerRoot, self._root):
            pointed_at = self._root.query_pointer().child
            is_pointed_at = bool(pointed_at and pointed_at.id == layout.outermost)
            # XWayland does not see the pointer go to a Wayland window.
            return is_pointed_at and not self._is_composited(layout)
        return has_focus

    def is_active(self, window: Window) -> bool:
        with closing(_connect()) as display:  # The other connections belong to other threads.
            focus = display.get_input_focus().focus
            return focus == X.PointerRoot or self._is_within(focus, window)

    def obstacle(self, window: Window, area: Box) -> Obstacle | None:
        # This round trip also brings in every event that came before it.
        return self._obstacle(area, self.has_focus(window))

    def obstacle_to_grab(self, window: Window, area: Box) -> Obstacle | None:
        # The capture's round trip has brought in the events. Another could wait on a busy server.
        self._current_layout(window)
        has_kept_focus = self._has_kept_focus and not self._is_grabbed
        return self._obstacle(area, has_kept_focus or self.has_focus(window))

    def capturable(self, window: Window, area: Box) -> Box | None:
        layout = self._current_layout(window)
        part = layout and overlap(area, layout.screen)
        return area if layout and part != area and self._is_composited(layout) else part

    def grab(self, window: Window, area: Box) -> bytes:
        if (box := self.box(window)) is None:
            raise CaptureError("The window has closed. Open it again.")
        return self._capture.grab(self._watched, area.moved(-box.left, -box.top))

    def wait_for_drawing(self, window: Window, seconds: float) -> float | None:
        self._watch(window)
        self._read_events()
        now = time.perf_counter()
        if not self._has_drawn and now - self._drawn_at < _DRAWING_SECONDS:
            select.select([self._display], [], [], seconds)
            self._read_events()
        has_drawn, self._has_drawn = self._has_drawn, False
        return self._drawn_at if has_drawn else None

    def close(self) -> None:
        super().close()
        self._capture.close()
        with suppress(ConnectionClosedError):
            self._display.close()

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self.close()
        if isinstance(error, ConnectionClosedError):
            raise NoDisplayError("The display has gone away. Start it again.") from error

    def _obstacle(self, area: Box, has_focus: bool) -> Obstacle | None:
        if self._layout is None:
            return Obstacle.CLOSED
        if not self._layout.is_shown:
            return Obstacle.HIDDEN
        if not has_focus:
            return Obstacle.UNFOCUSED
        is_covered = any(overlap(box, area) for box in self._layout.above)
        return Obstacle.COVERED if is_covered and not self._is_composited(self._layout) else None

    def _is_within(self, focus: XWindow | int, window: Window) -> bool:
        if isinstance(focus, int):  # The focus is on nothing, or follows the pointer.
            return False
        with suppress(XError):
            ours = window.id, window.owner
            return any(ancestor.id in ours for ancestor in self._ancestry(focus))
        return False

    def _owner_of(self, window: XWindow) -> int | None:
        """A window that never takes the focus, such as Java's for a full screen, gets its keys
        through the window of the same program that it belongs to."""
        with suppress(XError):
            if not (owner := window.get_wm_transient_for()):
                return None
            pid, hints = self._pid(window), window.get_wm_hints()
            is_ours = pid is not None and self._pid(owner) == pid
            asks_for_focus = self._atom("WM_TAKE_FOCUS") in window.get_wm_protocols()
            if is_ours and hints and not hints.input and not asks_for_focus:
                return int(owner.id)
        return None

    def _watch(self, window: Window) -> None:
        if self._watched.id == window.id:
            return
        self._watched = self._resource(window.id)
        self._root.change_attributes(event_mask=X.SubstructureNotifyMask)
        self._watched.change_attributes(event_mask=X.StructureNotifyMask | X.FocusChangeMask)
        if window.owner:
            self._resource(window.owner).change_attributes(event_mask=X.FocusChangeMask)
        if self._drawing_event is not None:
            self._display.damage_query_version()
            damage.damage_create(self._watched, damage.DamageReportRawRectangles)
        self._is_stale, self._is_grabbed, self._has_kept_focus = True, False, False

    def _read_events(self) -> None:
        for _ in range(self._display.pending_events()):
            event: Any = self._display.next_event()
            if event.type == self._drawing_event:
                self._note_drawing(event.timestamp / 1000)
            elif event.type in (X.FocusIn, X.FocusOut):
                self._has_kept_focus = False
                # A menu or a screen lock takes the keyboard without taking the focus.
                if event.mode != X.NotifyWhileGrabbed:
                    self._is_grabbed = event.type == X.FocusOut and event.mode == X.NotifyGrab
            else:
                self._is_stale = True

    def _note_drawing(self, server_seconds: float) -> None:
        """The server's stamp is right even when this process wakes late."""
        offset = time.perf_counter() - server_seconds
        # The quickest delivery is the best estimate; a long delay means that a clock has jumped.
        if not 0 <= offset - self._server_clock_offset < _DRAWING_SECONDS:
            self._server_clock_offset = offset
        self._drawn_at = server_seconds + self._server_clock_offset
        self._has_drawn = True

    def _current_layout(self, window: Window) -> _Layout | None:
        self._watch(window)
        self._read_events()
        if self._is_stale:
            self._is_stale = False
            try:
                # Once a program has ended, the next to start may be given its windows' ids.
                is_same = window.pid in (None, self._pid(self._watched))
                self._layout = self._measure_layout() if is_same else None
            except XError:
                self._layout = None
        return self._layout

    def _measure_layout(self) -> _Layout:
        *_, outermost = self._ancestry(self._watched)
        above = []
        for sibling in reversed(self._root.query_tree().children):
            if sibling == outermost:
                break
            with suppress(XError):
                if _is_shown(sibling):
                    above += self._outline(sibling)
        box, screen = self._inside(self._watched), self._inside(self._root)
        return _Layout(box, _is_shown(self._watched), outermost.id, above, screen)

    def _outline(self, window: XWindow) -> list[Box]:
        """What a window covers. One with a shape, such as a round clock, is many rectangles."""
        shape.select_input(window, True)
        place = window.get_geometry()
        left, top = place.x + place.border_width, place.y + place.border_width
        parts = shape.get_rectangles(window, shape.SK.Bounding).rectangles
        return [Box(left + part.x, top + part.y, part.width, part.height) for part in parts]

    def _is_composited(self, layout: _Layout) -> bool:
        """Whether the window draws to a buffer of its own, which nothing covers or cuts off."""
        if not self._display.has_extension("Composite"):
            return False
        refusal = CatchError()
        picture = composite.name_window_pixmap(self._resource(layout.outermost), refusal)
        picture.free()
        self._display.sync()
        return refusal.get_error() is None

    def _ancestry(self, window: XWindow) -> Iterator[XWindow]:
        """The window and its ancestors, without the root."""
        while window.id != self._root.id:
            yield window
            window = window.query_tree().parent

    def _managed_window(self, window: XWindow, depth: int) -> XWindow | None:
        if self._property(window, "WM_STATE") is not None:
            return window
        children = window.query_tree().children if depth else []
        return next(filter(None, (self._managed_window(c, depth - 1) for c in children)), None)

    def _describe(self, window: XWindow) -> Window:
        title = self._property(window, "_NET_WM_NAME") or self._property(window, "WM_NAME")
        return Window(
            id=window.id,
            title=bytes(title or b"").decode(errors="replace"),
            box=self._inside(window),
            pid=self._pid(window),
            program=(window.get_wm_class() or ("", ""))[1],
            is_shown=_is_shown(window),
            owner=self._owner_of(window),
        )

    def _pid(self, window: XWindow) -> int | None:
        pid = self._property(window, "_NET_WM_PID")
        return pid[0] if pid else None

    def _inside(self, window: XWindow) -> Box:
        size, corner = window.get_geometry(), self._root.translate_coords(window, 0, 0)
        return Box(corner.x, corner.y, size.width, size.height)

    def _has_window_manager(self) -> bool:
        check = self._root.get_full_property(self._atom("_NET_SUPPORTING_WM_CHECK"), Xatom.WINDOW)
        with suppress(XError):  # A window manager that has died leaves the property behind.
            return check is not None and bool(self._resource(check.value[0]).get_geometry())
        return False

    def _property(self, window: XWindow, name: str) -> Any:
        # Use one request: if a title shrinks between two, python-xlib mangles the error.
        found = window.get_property(self._atom(name), X.AnyPropertyType, 0, _PROPERTY_WORDS)
        return None if found is None else found.value

    def _resource(self, window_id: int) -> XWindow:
        return self._display.create_resource_object("window", window_id)


def _is_shown(window: XWindow) -> bool:
    attributes = window.get_attributes()
    return bool(attributes.map_state == X.IsViewable and attributes.win_class == X.InputOutput)


def _connect() -> Display:
    if not os.environ.get("DISPLAY"):
        raise NoDisplayError(
            "This Wayland session has no XWayland, through which mspacbot sees and types."
            " Install the xwayland package, and log in again."
            if is_wayland()
            else "There is no display: DISPLAY is not set. Run on a desktop, or under `xvfb-run`."
        )
    try:
        display = Display()
    except (DisplayError, ConnectionClosedError, OSError, OverflowError) as error:
        raise NoDisplayError(
            f"The display {os.environ['DISPLAY']} does not answer. Check DISPLAY and XAUTHORITY."
        ) from error
    # Windows vanish at any moment; a request that names one then has nothing left to do.
    display.set_error_handler(lambda *_: None)
    return display
