"""The machine's title screen, told by its marquee: a wide frame of small red lamps, on black."""

import cv2
import numpy as np

from mspacbot.core.arrays import Floats, Rgb

_SHAPES = 1.6, 2.6
"""The least and most width over height of the marquee. On the machine it is 2.1."""
_FEWEST_LAMPS = 60
"""The machine has 96 lamps, a few of them white."""
_MOST_LIT = 0.3


def shows_title(image: Rgb) -> bool:
    red, others = image[..., 0], np.maximum(image[..., 1], image[..., 2])
    is_red = (red > 60) & (others < red // 2)
    _, _, spots, middles = cv2.connectedComponentsWithStats(is_red.view(np.uint8))
    sizes = spots[:, 2:4].max(axis=1)
    if len(sizes) < _FEWEST_LAMPS:
        return False
    size = float(np.median(sizes))
    lamps = middles[np.abs(sizes - size) <= 1 + size / 3]
    top, bottom = _fullest_lines(lamps[:, 1], size)
    left, right = _fullest_lines(lamps[:, 0], size)
    if not _SHAPES[0] * (bottom - top) < right - left < _SHAPES[1] * (bottom - top):
        return False
    beyond = np.maximum((left, top) - lamps, lamps - (right, bottom)).max(axis=1)
    on_frame, within = (np.abs(beyond) <= size).sum(), (beyond < -size).sum()
    is_dark = np.mean(np.maximum(red, others)[top:bottom, left:right] > 60) < _MOST_LIT
    return bool(on_frame >= max(_FEWEST_LAMPS, 5 * within) and is_dark)


def _fullest_lines(places: Floats, width: float) -> list[int]:
    """The two places, well apart, near which most of these lie."""
    ordered = np.sort(places)
    counts = np.searchsorted(ordered, ordered + width) - np.searchsorted(ordered, ordered - width)
    first = ordered[counts.argmax()]
    second = ordered[np.argmax(counts * (np.abs(ordered - first) > 4 * width))]
    return sorted((round(first), round(second)))
