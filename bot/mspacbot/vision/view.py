"""How a screen shows the game, and how to undo that.

A view maps the screen's image to a flat one, in which the game stands upright, its corridors are
straight, and its colours are its own. A pixel's middle is half a pixel from its corner.
"""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from mspacbot.core.arrays import Box, Floats, Ints, Rgb
from mspacbot.core.profile import ViewSettings
from mspacbot.vision.place import Pixel, bgra_of, corners_of, is_capture

_QUARTERS = [np.linalg.matrix_power([[0, -1], [1, 0]], count) for count in range(4)]
TURNS: list[Ints] = [*_QUARTERS, *(each * [[-1], [1]] for each in _QUARTERS)]
"""Matrices for 0 to 3 clockwise quarter turns, and then for each followed by a mirror."""
UPRIGHT, MIRROR = TURNS[0], TURNS[4]

_UNBENDING_STEPS = 8
_MAP_STEP = 8
"""A map is worked out at every eighth pixel, and interpolated between those."""
_TURN_NAMES = "", "turned to the right", "upside down", "turned to the left"


@dataclass(frozen=True, eq=False)
class View:
    """A place goes through `perspective`, then `curvature`, then `frame`."""

    source: tuple[int, int]
    size: tuple[int, int]
    """`source` is the width and height of the screen's image, and `size` that of the flat one."""
    perspective: Floats = field(default_factory=lambda: np.eye(3))
    """A homography, which puts the middle of the curved screen at 0, 0."""
    curvature: Floats = field(default_factory=lambda: np.zeros((2, 2)))
    """By how much x, and then y, grows with x² and with y². CRT shaders have this form."""
    frame: Floats = field(default_factory=lambda: np.eye(3))
    """A matrix that turns, scales and moves the unbent place to the flat image's pixels."""
    colours: Floats | None = None
    """A 3×4 matrix from the screen's (red, green, blue, 1) to the game's colour."""

    @classmethod
    def plain(cls, image: Rgb) -> Self:
        size = image.shape[1], image.shape[0]
        return cls(size, size)

    @classmethod
    def from_settings(cls, saved: ViewSettings) -> Self:
        fields = {name: np.array(value) for name, value in saved if value is not None}
        return cls(**fields | {"source": saved.source, "size": saved.size})  # type: ignore[arg-type]

    def to_settings(self) -> ViewSettings:
        fields = {name: getattr(self, name) for name in ViewSettings.model_fields}
        plain = {name: np.round(it, 12).tolist() for name, it in fields.items() if it is not None}
        return ViewSettings.model_validate(plain)

    @cached_property
    def is_square_on(self) -> bool:
        """Whether the view only turns and moves whole pixels."""
        return np.array_equal(self.perspective[:, :2], np.eye(3, 2))

    @cached_property
    def is_plain(self) -> bool:
        return self._is_unmoved and self.colours is None

    @cached_property
    def _is_unmoved(self) -> bool:
        return np.array_equal(self.frame @ self.perspective, np.eye(3)) and self.source == self.size

    @cached_property
    def uncorrected(self) -> Self:
        """The view that leaves colours as they are."""
        return replace(self, colours=None)

    @property
    def turn(self) -> Ints:
        """The one of `TURNS` that is nearest to what the view does."""
        middle = np.divide(self.size, 2)
        steps = self.to_image(middle + np.eye(2)) - self.to_image(middle)
        return max(TURNS, key=lambda turn: np.trace(turn @ steps.T))

    def to_flat(self, places: ArrayLike) -> Floats:
        return project(self.frame, bent(project(self.perspective, places), self.curvature))

    def to_image(self, places: ArrayLike) -> Floats:
        straight = goal = project(np.linalg.inv(self.frame), places)
        for _ in range(_UNBENDING_STEPS * self.curvature.any()):
            growth = np.maximum(1 + straight**2 @ self.curvature.T, 0.5)
            straight = 0.25 * straight + 0.75 * goal / growth  # Undamped, it swings at the rim.
        return project(np.linalg.inv(self.perspective), straight)

    def box_in_image(self, part: Box) -> Box:
        """The screen's pixels that show this part of the flat image."""
        rim = self.to_image(outline_of(part))
        spare = 0 if self.is_square_on else 1  # For interpolation.
        start = np.clip(np.floor(rim.min(axis=0)) - spare, 0, self.source)
        end = np.clip(np.ceil(rim.max(axis=0)) + spare, 0, self.source)
        return Box(*map(int, start), *map(int, end - start))

    def turned(self, turn: Ints) -> Self:
        corners = corners_of(Box(0, 0, *self.size)) @ turn.T
        change = moving(-corners.min(axis=0))
        change[:2, :2] = turn
        width, height = np.ptp(corners, axis=0).astype(int).tolist()
        return replace(self, frame=change @ self.frame, size=(width, height))

    def cut_to(self, part: Box) -> Self:
        """The view that gives only this part of the flat image."""
        return replace(self, frame=moving(np.negative(part[:2])) @ self.frame, size=part[2:])

    def seen_in(self, part: Box) -> Self:
        """The same view, for images of only this part of the screen's."""
        return replace(self, perspective=self.perspective @ moving(part[:2]), source=part[2:])

    def flatten(self, image: Rgb) -> Rgb:
        """The flat image. Whatever lies beyond the screen's image is black."""
        if self.is_plain:
            return image
        flat: cv2.typing.MatLike = (bgra_of if is_capture(image) else np.ascontiguousarray)(image)
        if not self._is_unmoved:
            how = cv2.INTER_NEAREST if self.is_square_on else cv2.INTER_LINEAR
            flat = cv2.remap(flat, *self._maps, how)
        flat = cv2.cvtColor(flat, cv2.COLOR_BGRA2RGB) if is_capture(image) else flat
        flat = flat if self.colours is None else cv2.transform(flat, self.colours)
        return np.asarray(flat, np.uint8)

    @cached_property
    def _maps(self) -> tuple[cv2.typing.MatLike, cv2.typing.MatLike]:
        """The maps for `cv2.remap`, in fixed point, which is faster."""
        across, down = (np.arange(-1, side // _MAP_STEP + 2) + 0.5 for side in self.size)
        coarse = self.to_image(np.dstack(np.meshgrid(across, down)) * _MAP_STEP) - 0.5
        fine = cv2.resize(coarse.astype(np.float32), None, fx=_MAP_STEP, fy=_MAP_STEP)
        x, y = cv2.split(fine[_MAP_STEP:, _MAP_STEP:][: self.size[1], : self.size[0]])
        return cv2.convertMaps(x, y, cv2.CV_16SC2, nninterpolation=self.is_square_on)

    def describe(self, maze: Box) -> str:
        """What the screen does to the game, in words. `maze` is its box in the flat image."""
        index = next(at for at, turn in enumerate(TURNS) if np.array_equal(turn.T, self.turn))
        words = [_TURN_NAMES[index % 4], "mirrored" * (index >= 4)]
        corners = self.to_image(corners_of(maze)) @ self.turn.T
        sides = np.roll(corners, -1, axis=0) - corners
        lengths, (across, down) = np.linalg.norm(sides, axis=1), sides[0] - sides[2]
        middles = self.to_image((corners_of(maze) + np.roll(corners_of(maze), -1, axis=0)) / 2)
        bulge = np.linalg.norm(middles @ self.turn.T - corners - sides / 2, axis=1) / lengths
        shares = {
            "in perspective by": np.abs(np.log(lengths[:2] / lengths[2:])).max(),
            "curved by": 2 * bulge.mean(),
        }
        if (tilt := abs(math.degrees(math.atan2(down, across)))) >= 0.1:
            words.append(f"tilted by {tilt:.1f}°")
        words += [f"{name} {share:.0%}" for name, share in shares.items() if share >= 0.005]
        if self.colours is not None:
            is_swapped = self.colours[0, 2] > self.colours[0, 0]
            words.append("with red and blue swapped" if is_swapped else "in changed colours")
        return ", ".join(filter(None, words)) or "plain"


def project(matrix: Floats, places: ArrayLike) -> Floats:
    mapped = np.asarray(places) @ matrix[:, :2].T + matrix[:, 2]
    return np.asarray(mapped[..., :2] / mapped[..., 2:])


def bent(places: Floats, curvature: Floats) -> Floats:
    return np.asarray(places * (1 + places**2 @ curvature.T))


def moving(step: ArrayLike) -> Floats:
    matrix = np.eye(3)
    matrix[:2, 2] = step
    return matrix


def outline_of(box: Box) -> Floats:
    """Points round the box's edge, close enough together to follow a curve."""
    corners = corners_of(box)
    sides = np.linspace(corners, np.roll(corners, -1, axis=0), 8, endpoint=False, axis=1)
    return sides.reshape(-1, 2)


def turned(pixels: NDArray[Pixel], turn: Ints) -> NDArray[Pixel]:
    """An image, or any array of rows and columns, as a view with that turn shows it."""
    across, down = turn.sum(axis=1)
    return (pixels if turn[0, 0] else pixels.swapaxes(0, 1))[::down, ::across]
