"""A window's own pixels on X11, through memory shared with the server.

mss captures only the root window, which a compositor repaints late and XWayland leaves black.
python-xlib lacks MIT-SHM, so its three requests are spelt out here.
"""

import ctypes
from typing import Any

from Xlib import X
from Xlib.display import Display
from Xlib.error import CatchError, XError
from Xlib.protocol import rq
from Xlib.xobject.drawable import Window as XWindow

from mspacbot.core.arrays import Box
from mspacbot.devices.screen import CaptureError

_ALL_PLANES = 0xFFFFFFFF
_IPC_PRIVATE = _IPC_RMID = 0
_CREATE_FOR_THIS_USER = 0o1600
_UNWRITTEN = b"\x01\x02\x03\x5a"
"""No opaque pixel is like it. It stays if the server, as outside a container, wrote elsewhere."""

_libc = ctypes.CDLL(None)
_libc.shmget.argtypes = ctypes.c_int, ctypes.c_size_t, ctypes.c_int
_libc.shmat.restype = ctypes.c_ssize_t


def _header(number: int) -> tuple[Any, ...]:
    return rq.Card8("opcode"), rq.Opcode(number), rq.RequestLength()


class _Attach(rq.Request):
    _request = rq.Struct(*_header(1), rq.Card32("segment"), rq.Card32("shmid"), rq.Pad(4))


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
    """A server on another machine shares no memory, and sends the pixels: ten times as slowly."""

    def __init__(self, display: Display) -> None:
        self._display = display
        extension = display.query_extension("MIT-SHM")
        self._opcode = extension and extension.major_opcode
        self._segment = display.display.allocate_resource_id()
        self._address = self._size = 0

    def grab(self, window: XWindow, area: Box) -> bytes:
        """`area` is measured from the window's corner."""
        try:
            depth, raw = self._shared_image(window, area) or _sent_image(window, area)
        except XError as error:  # It has just been hidden or resized.
            raise CaptureError("The window cannot be captured. Keep it in view.") from error
        if depth not in (24, 32):
            raise CaptureError(f"The display has {depth}-bit colour. Set it to 24 bits.")
        return raw

    def close(self) -> None:
        if self._address:
            _libc.shmdt(ctypes.c_void_p(self._address))
        self._address = self._size = 0

    def _shared_image(self, window: XWindow, area: Box) -> tuple[int, bytes] | None:
        size = 4 * area.width * area.height
        if not self._opcode or not (size <= self._size or self._share(size)):
            return None
        ctypes.memmove(self._address, _UNWRITTEN, 4)
        fields = area._asdict() | {"planes": _ALL_PLANES, "format": X.ZPixmap}
        depth = self._send(_GetImage, drawable=window, **fields).depth
        raw = ctypes.string_at(self._address, size)
        return None if raw.startswith(_UNWRITTEN) else (depth, raw)

    def _share(self, size: int) -> bool:
        if self._address:
            self._send(_Detach)
        self.close()
        shmid = _libc.shmget(_IPC_PRIVATE, size, _CREATE_FOR_THIS_USER)
        address, refusal = _libc.shmat(shmid, None, 0), CatchError()
        # Linux lets the server attach it still, and frees it however this process ends.
        _libc.shmctl(shmid, _IPC_RMID, None)
        if address != -1:
            self._address, self._size = address, size
            self._send(_Attach, shmid=shmid, onerror=refusal)
            self._display.sync()
        if address == -1 or refusal.get_error():
            self._opcode = None
        return bool(self._opcode)

    def _send(self, request: type[Any], **fields: Any) -> Any:
        return request(self._display.display, opcode=self._opcode, segment=self._segment, **fields)


def _sent_image(window: XWindow, area: Box) -> tuple[int, bytes]:
    image = window.get_image(*area, X.ZPixmap, _ALL_PLANES)
    return image.depth, image.data
