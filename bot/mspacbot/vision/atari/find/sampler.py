"""Bring an image of any scale down to the game's own pixels."""

import numpy as np

from mspacbot.core.arrays import Floats, Ints, Rgb
from mspacbot.core.compiled import kernel
from mspacbot.editions.atari.edition import ATARI
from mspacbot.vision.atari.find.patterns import DRAWN, PANEL

TO_PLANES = np.array([[0.299, 0.587, 0.114], [-0.169, -0.331, 0.5], [0.5, -0.419, -0.081]])
"""From red, green and blue to brightness and two colour differences, which blur differently."""
FROM_PLANES = np.linalg.inv(TO_PLANES)
_TO_PLANES = TO_PLANES.astype(np.float32)
LINES = DRAWN.top + DRAWN.height + 2


class Sampler:
    """For images of `size` (height, width) with the game at `place`."""

    def __init__(self, place: Floats, size: tuple[int, ...]) -> None:
        left, top, scale_x, scale_y = place
        x = left + (np.arange(ATARI.width) + 0.5) * scale_x
        y = top + (np.arange(LINES) + 0.5) * scale_y
        self.columns: Ints = np.clip(np.floor(x), 0, size[1] - 1).astype(np.intp)
        runner_up = y + np.where(y % 1 < 0.5, -1, 1) * (scale_y >= 2)
        self.rows: Ints = np.clip(np.floor([y, runner_up]), 0, size[0] - 1).astype(np.intp)
        """The two rows nearest each line's middle: where lines are blended, one is still pure."""
        self.lines = LINES if y[DRAWN.top + DRAWN.height - 1] < size[0] + scale_y else PANEL.top
        """Those to read. A panel that is cut off is left out whole."""
        self._across = _taps(x, 1.0, size[1])
        # Scanlines this fine would beat against a narrower window.
        self._down = _taps(y, 1.0 if scale_y > 4 else min(max(0.75 * scale_y, 1), 2), size[0])

    def planes(self, image: Rgb) -> Floats:
        """Three planes of lines and columns, averaged round the middle of each pixel."""
        planes = np.empty((3, LINES, ATARI.width), dtype=np.float32)
        _average(image, *self._down, *self._across, planes)
        planes[:, self.lines :] = 0
        return planes


def _taps(middles: Floats, width: float, size: int) -> tuple[Ints, Floats]:
    """The image's pixels under a window of `width` at each middle, and their shares of it."""
    starts = middles[:, None] - width / 2
    pixels = np.floor(starts) + np.arange(np.ceil(width) + 1)
    shares = np.clip(np.minimum(pixels + 1, starts + width) - np.maximum(pixels, starts), 0, 1)
    return np.clip(pixels, 0, size - 1).astype(np.uint32), (shares / width).astype(np.float32)


@kernel
def _average(
    image: Rgb, rows: Ints, row_shares: Floats, columns: Ints, shares: Floats, planes: Floats
) -> None:
    line = np.empty((3, len(columns)), dtype=np.float32)
    for y in range(len(rows)):
        line[:] = 0
        for tap in range(rows.shape[1]):
            row, row_share = image[rows[y, tap]], row_shares[y, tap]
            for x in range(len(columns) if row_share else 0):
                first, second = columns[x, 0], columns[x, 1]
                for channel in range(3):
                    line[channel, x] += row_share * (
                        shares[x, 0] * np.float32(row[first, channel])
                        + shares[x, 1] * np.float32(row[second, channel])
                    )
        for plane in range(3):
            red, green, blue = _TO_PLANES[plane]
            for x in range(len(columns)):
                planes[plane, y, x] = red * line[0, x] + green * line[1, x] + blue * line[2, x]
