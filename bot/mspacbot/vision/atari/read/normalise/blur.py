"""Measure how an emulator or a video blurs the game, and blur shapes in the same way."""

import cv2
import numpy as np

from mspacbot.core.arrays import Bools, Floats
from mspacbot.core.profile import Blur
from mspacbot.editions.atari.layouts import MAZE_BOTTOM, MAZE_TOP
from mspacbot.vision.atari.find.patterns import Pattern
from mspacbot.vision.atari.find.sampler import LINES

MARGIN = 1
"""Pixels by which a matte reaches beyond its shape on every side."""
_SPREADS = (0.1, 0.35, 0.42, 0.5, 0.6, 0.7, 0.85, 1.0, 1.2, 1.5)


def cover_of(shape: Bools, blur: Blur) -> Floats:
    """How much of each pixel the shape covers, in each of the three planes."""
    colour = _blurred(shape, *blur.colour)
    return np.stack([_blurred(shape, *blur.brightness), colour, colour])


def matte_of(shape: Bools, blur: Blur) -> Floats:
    return np.ascontiguousarray(cover_of(np.pad(shape, MARGIN + 3), blur)[:, 3:-3, 3:-3])


def measure_blur(seen: Floats, pattern: Pattern, floor: Floats, wall: Floats) -> Blur:
    """On the walls. Each plane counts by how clearly it shows them."""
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
    # Grey walls on a grey floor tell nothing of the blur in colour, and so the other way round.
    faint = 15**2
    return Blur(
        brightness=colour if weights[0] < faint else brightness,
        colour=brightness if weights[1:].sum() < faint else colour,
    )


def _blurred(shape: Bools, across: float, down: float) -> Floats:
    blurred = cv2.GaussianBlur(shape.astype(np.float32), (7, 7), across, sigmaY=down)
    return np.asarray(blurred, dtype=np.float32)
