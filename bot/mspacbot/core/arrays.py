"""Names for the array types in use."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mspacbot.core.errors import InputError

Rgb: TypeAlias = NDArray[np.uint8]
"""An image as an emulator drew it: rows, columns, then red, green and blue."""

Picture: TypeAlias = NDArray[np.uint8]
"""The game at its edition's own size: rows and columns of indices into the edition's palette."""

Bools: TypeAlias = NDArray[np.bool_]
Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Records: TypeAlias = Any
"""An array of a `record_type`."""

Plain: TypeAlias = dict[str, Any]
"""A dict of JSON values: it can be written as JSON and read back unchanged."""


class Point(NamedTuple):
    """A place in the edition's own pixels."""

    x: float
    y: float


class Box(NamedTuple):
    """A rectangle of whole pixels."""

    left: int
    top: int
    width: int
    height: int

    def moved(self, right: int, down: int) -> "Box":
        return self._replace(left=self.left + right, top=self.top + down)

    def contains(self, x: float, y: float) -> bool:
        return self.left <= x < self.left + self.width and self.top <= y < self.top + self.height


def parse_region(text: str) -> Box:
    try:
        region = Box(*map(int, text.split(",")))
    except (TypeError, ValueError):
        raise InputError(
            f"--region {text!r} is not four whole numbers. Give LEFT,TOP,WIDTH,HEIGHT,"
            " as in 100,80,640,480."
        ) from None
    if region.width <= 0 or region.height <= 0:
        raise InputError(f"--region {text!r} is empty. Give a width and a height above 0.")
    return region
