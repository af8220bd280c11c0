"""The one scale on which node weights are shown."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mspacbot.core.arrays import Floats

_CONTRAST = 30.0
"""A ghost weighs many times what anything else does, so the scale is logarithmic."""


class Heat(NamedTuple):
    levels: NDArray[np.uint8]
    """For each step of search time and each node: 0 at `low`, 255 at `high` and beyond."""
    low: float
    high: float


def heat_of(weights: Floats) -> Heat:
    finite = weights[np.isfinite(weights)]
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 0.0)
    share = np.nan_to_num((weights - low) / (high - low or 1.0)).clip(0, 1)
    levels = np.log1p(share * _CONTRAST) * (255.5 / np.log1p(_CONTRAST))
    return Heat(np.atleast_2d(levels.astype(np.uint8)), low, high)
