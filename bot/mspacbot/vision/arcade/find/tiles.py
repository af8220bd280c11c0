"""A lattice's tiles over a whole image, and counts of pixels in boxes round them."""

import cv2
import numpy as np

from mspacbot.core.arrays import Bools, Floats, Ints
from mspacbot.vision.arcade.find.lattice import Lattice


class Tiles:
    """They reach a tile or two beyond the image, where the outer wall may have been cut off."""

    def __init__(self, lattice: Lattice) -> None:
        self.pitch, self.image_size = lattice.pitch, np.array(lattice.blobs.labels.shape[::-1])
        self.first = lattice.origin % self.pitch - 2 * self.pitch
        """The middle of the top left one."""
        columns, rows = np.ceil((self.image_size - self.first) / self.pitch).astype(int) + 2
        self.shape = int(rows), int(columns)

    def marked(self, places: Floats) -> Bools:
        marks = np.zeros(self.shape, np.bool_)
        columns, rows = np.rint((places - self.first) / self.pitch).astype(int).T
        marks[rows, columns] = True
        return marks


class Counter:
    """Counts the pixels of one mask."""

    def __init__(self, mask: Bools, tiles: Tiles) -> None:
        self._sums, self._tiles = cv2.integral(mask.view(np.uint8)), tiles

    def round_each(self, across: float, down: float, right: float = 0, below: float = 0) -> Ints:
        """In a box that reaches so far from a point so far from each tile's middle, in tiles."""
        (left, right_edge), (top, bottom) = (
            self._edges(0, across, right),
            self._edges(1, down, below),
        )
        lines = self._sums[bottom] - self._sums[top]
        return np.asarray(lines[:, right_edge] - lines[:, left])

    def _edges(self, axis: int, reach: float, shift: float) -> Ints:
        tiles, pitch = self._tiles, self._tiles.pitch[axis]
        middles = tiles.first[axis] + pitch * (np.arange(tiles.shape[1 - axis]) + shift)
        edges = np.rint(middles + max(reach * pitch, 0.5) * np.array([[-1], [1]]))
        return np.asarray(edges.clip(0, tiles.image_size[axis]), np.int64)
