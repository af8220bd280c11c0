"""Sample an image at the game's own pixels, measure its blur, and blur shapes in the same way."""

import cv2
import numpy as np

from mspacbot.core.arrays import Bools, Floats, Ints, Rgb
from mspacbot.core.profile import Blur
from mspacbot.editions.atari.edition import ATARI
from mspacbot.editions.atari.layouts import MAZE_BOTTOM, MAZE_TOP
from mspacbot.vision.atari.find.patterns import DRAWN, PANEL, Pattern
from mspacbot.vision.place import straightened

TO_PLANES = np.array([[0.299, 0.587, 0.114], [-0.169, -0.331, 0.5], [0.5, -0.419, -0.081]])
"""From red, green and blue to brightness and two colour differences, which blur differently."""
FROM_PLANES = np.linalg.inv(TO_PLANES)
LINES = DRAWN.top + DRAWN.height + 2
_SAMPLED = DRAWN._replace(height=LINES)
MARGIN = 1
"""Pixels by which a matte reaches beyond its shape on every side."""
_SPREADS = (0.1, 0.35, 0.42, 0.5, 0.6, 0.7, 0.85, 1.0, 1.2, 1.5)


class Sampler:
    """Samples images of `size` (height, width) that have the game at `place`."""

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


def cover_of(shape: Bools, blur: Blur) -> Floats:
    """How much of each pixel the shape covers, in each of the three planes."""
    colour = _blurred(shape, *blur.colour)
    return np.stack([_blurred(shape, *blur.brightness), colour, colour])


def matte_of(shape: Bools, blur: Blur) -> Floats:
    return np.ascontiguousarray(cover_of(np.pad(shape, MARGIN + 3), blur)[:, 3:-3, 3:-3])


def measure_blur(seen: Floats, pattern: Pattern, floor: Floats, wall: Floats) -> Blur:
    """The blur that best explains the walls. Each plane counts by how clearly it shows them."""
    contrast = np.where(np.abs(wall - floor) < 1, 1, wall - floor)
    cover, weights = (seen - floor[:, None, None]) / contrast[:, None, None], contrast**2
    shape, known = pattern.lit[:LINES], pattern.known[:LINES].copy()
    known[: MAZE_TOP + 2] = known[MAZE_BOTTOM - 2 :] = known[:, -2:] = False

    def best(planes: slice) -> tuple[float, float]:
        shown = np.average(cover[planes], axis=0, weights=weights[planes] + 1e-6)[known]

        def error(across: float, down: float) -> float:
            return float(np.minimum((_blurred(shape, across, down)[known] - shown) ** 2, 0.1).sum())

        across = min(_SPREADS, key=lambda spread: error(spread, 0.5))
        return across, min(_SPREADS, key=lambda spread: error(across, spread))

    brightness, colour = best(slice(0, 1)), best(slice(1, 3))
    # If the walls barely show in colour, use the blur in brightness, and the other way round.
    faint = 15**2
    return Blur(
        brightness=colour if weights[0] < faint else brightness,
        colour=brightness if weights[1:].sum() < faint else colour,
    )


def _blurred(shape: Bools, across: float, down: float) -> Floats:
    blurred = cv2.GaussianBlur(shape.astype(np.float32), (7, 7), across, sigmaY=down)
    return np.asarray(blurred, dtype=np.float32)
