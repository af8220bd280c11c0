"""Bring an image of any scale down to the game's own pixels."""

import cv2
import numpy as np

from mspacbot.core.arrays import Floats, Ints, Rgb
from mspacbot.editions.atari.edition import ATARI
from mspacbot.vision.atari.find.patterns import DRAWN, PANEL
from mspacbot.vision.place import straightened

TO_PLANES = np.array([[0.299, 0.587, 0.114], [-0.169, -0.331, 0.5], [0.5, -0.419, -0.081]])
"""From red, green and blue to brightness and two colour differences, which blur differently."""
FROM_PLANES = np.linalg.inv(TO_PLANES)
LINES = DRAWN.top + DRAWN.height + 2
_SAMPLED = DRAWN._replace(height=LINES)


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
        """How many lines to read. A panel that is cut off is left out whole."""
        # Fine scanlines would beat against a single sample of each line, so two are averaged.
        spread = 0 if scale_y > 4 else np.clip(0.375 * scale_y - 0.5, 0, 0.5)
        self._places = [np.add(place, (0, shift, 0, 0)) for shift in sorted({-spread, spread})]

    def planes(self, image: Rgb) -> Floats:
        """Three planes of lines and columns, averaged round the middle of each pixel."""
        samples = [straightened(image, place, _SAMPLED) for place in self._places]
        mean = cv2.addWeighted(samples[0], 0.5, samples[-1], 0.5, 0, dtype=cv2.CV_32F)
        mean[self.lines :] = 0
        return np.array(cv2.split(cv2.transform(mean, TO_PLANES)))
