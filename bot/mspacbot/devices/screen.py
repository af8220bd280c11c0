"""Capturing a rectangle of the screen."""

import mss
import numpy as np

from mspacbot.core.arrays import Box, Rgb
from mspacbot.core.errors import MspacbotError


class CaptureError(MspacbotError):
    """The system would not hand over a part of the screen."""


class Screen:
    """Boxes are in the coordinates of windows, and images have one pixel for each unit.

    On a Retina display mss asks for the nominal resolution, which is in points as windows are.
    On Windows it makes the process aware of each monitor's scale, so both are in real pixels.
    """

    def __init__(self) -> None:
        try:
            self._mss = mss.MSS()
        except mss.ScreenShotError as error:
            raise _failure(error) from error
        self.bounds, *self.monitors = (
            Box(*(monitor[side] for side in Box._fields)) for monitor in self._mss.monitors
        )
        """`bounds` spans all monitors. Coordinates left of or above the main one are negative."""

    def grab(self, box: Box) -> bytes:
        """Raw bytes for `view_as_rgb`. Comparing two captures is much cheaper than converting."""
        try:
            shot = self._mss.grab(box._asdict())
        except mss.ScreenShotError as error:
            raise _failure(error) from error
        # This happens on macOS while the monitors change.
        if tuple(shot.size) != (box.width, box.height):
            raise _failure("it came in another size")
        return bytes(shot.bgra)  # From mss 11 it is a memoryview, which is slow to compare.

    def close(self) -> None:
        self._mss.close()


def view_as_rgb(raw: bytes, box: Box) -> Rgb:
    """Nothing is copied, so a reader pays only for the pixels that it looks at."""
    bgra = np.frombuffer(raw, dtype=np.uint8).reshape(box.height, box.width, 4)
    return bgra[..., 2::-1]


def _failure(error: Exception | str) -> CaptureError:
    reason = str(error).partition("\n")[0]
    return CaptureError(f"The screen cannot be captured ({reason}). Run `mspacbot doctor`.")
