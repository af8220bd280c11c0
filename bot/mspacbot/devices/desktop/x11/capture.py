"""A window's own pixels on X11, through memory shared with the server.

mss captures only the root window, which a compositor repaints late and XWayland leaves black.
python-xlib lacks MIT-SHM, so its three requests are spelt out here.
"""

import ctypes
import mmap
import os
import socket
from typing import Any

from Xlib import X
from Xlib.display import Display
from Xlib.error import CatchError, XError
from Xlib.protocol import rq
from Xlib.xobject.drawable import Window as XWindow

from mspacbot.core.arrays import Box
from mspacbot.devices.screen import CaptureError

_ALL_PLANES = 0xFFFFFFFF
_CLOSE_ON_EXEC = 1

_libc = ctypes.CDLL(None)
"""`memfd_create` is called through libc, since many builds of Python leave it out of `os`."""


def _header(number: int) -> tuple[Any, ...]:
    return rq.Card8("opcode"), rq.Opcode(number), rq.RequestLength()


class _AttachFile(rq.Request):
    _request = rq.Struct(*_header(6), rq.Card32("segment"), rq.Pad(4))


class _Detach(rq.Request):
    _request = rq.Struct(*_header(2), rq.Card32("segment"))


class _GetImage(rq.ReplyRequest):
    _request = rq.Struct(
        *(*_header(4), rq.Drawable("drawable"), rq.Int16("left"), rq.Int16("top")),
        *(rq.Card16("width"), rq.Card16("height"), rq.Card32("planes"), rq.Card8("format")),
        *(rq.Pad(3), rq.Card32("segment"), rq.Pad(4)),
    )
    _reply = rq.Struct(
        *(rq.ReplyCode(), rq.Card8("depth"), rq.Card16("sequence_number"), rq.ReplyLength()),
        rq.Pad(24),
    )


class WindowCapture:
    """Captures through shared memory. A remote X server sends the pixels, ten times as slowly."""

    def __init__(self, display: Display) -> None:
        self._display = display
        extension = display.query_extension("MIT-SHM")
        self._opcode = extension and extension.major_opcode
        self._segment = display.display.allocate_resource_id()
        self._memory: mmap.mmap | None = None

    def grab(self, window: XWindow, area: Box) -> bytes:
        """`area` is measured from the window's corner."""
        try:
            depth, raw = self._shared_image(window, area) or _sent_image(window, area)
        except XError as error:  # The window has just been hidden or resized.
            raise CaptureError("The window cannot be captured. Keep it in view.") from error
        if depth not in (24, 32):
            raise CaptureError(f"The display has {depth}-bit colour. Set it to 24 bits.")
        return raw

    def close(self) -> None:
        self._memory = None

    def _shared_image(self, window: XWindow, area: Box) -> tuple[int, bytes] | None:
        size = 4 * area.width * area.height
        if self._opcode and (self._memory is None or len(self._memory) < size):
            self._share(size)
        if self._memory is None:
            return None
        fields = area._asdict() | {"planes": _ALL_PLANES, "format": X.ZPixmap}
        return self._send(_GetImage, drawable=window, **fields).depth, self._memory[:size]

    def _share(self, size: int) -> None:
        """Share memory as an open file, which also reaches a server of another user."""
        if self._memory is not None:
            self._send(_Detach)
        self._display.sync()
        refusal = CatchError()
        with os.fdopen(_libc.memfd_create(b"mspacbot", _CLOSE_ON_EXEC), "r+b") as file:
            file.truncate(size)
            self._memory = mmap.mmap(file.fileno(), size)
            # python-xlib cannot send a file along. It numbers the request, and we send the bytes.
            request = self._send(_AttachFile, onerror=refusal)
            socket.send_fds(self._display.display.socket, [request._binary], [file.fileno()])
            request._binary = b""
        self._display.sync()
        if refusal.get_error():
            self._opcode = self._memory = None

    def _send(self, request: type[Any], **fields: Any) -> Any:
        return request(self._display.display, opcode=self._opcode, segment=self._segment, **fields)


def _sent_image(window: XWindow, area: Box) -> tuple[int, bytes]:
    image = window.get_image(*area, X.ZPixmap, _ALL_PLANES)
    return image.depth, image.data
