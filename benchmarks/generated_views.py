"""The game on screens that turn, bend and tint it, for benchmarks and tests.

It shares no code with the lens, and has curves that the lens's own model does not.
"""

import random
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from benchmarks.generated_layouts import clutter, through_jpeg

CURVES = ("crossed", "radial", "sphere")
"""As in the shaders crt-lottes, crt-pi and crt-geom."""
TINTS = ("none", "night", "washed", "bgr")


@dataclass
class Screen:
    quarter_turns: int = 0
    """Clockwise, after any mirror."""
    is_mirrored: bool = False
    tilt: float = 0.0
    """In degrees."""
    perspective: tuple[float, float] = (0.0, 0.0)
    """By what share one side is longer than its opposite, for each pair of sides."""
    curvature: float = 0.0
    """By what share the middle of a side lies further out than its ends."""
    curve: str = "crossed"
    tint: str = "none"
    strength: float = 1.0
    """Of the tint. At 1, a night light has 0.77 of the green and 0.53 of the blue."""
    size: tuple[int, int] = (480, 420)
    """Of the game, before it is turned."""
    jpeg_quality: int | None = None
    desktop_seed: int | None = None
    """With none, the game lies on black."""

    @classmethod
    def random(cls, seed, size):
        """Each of tilt, perspective and curvature is absent from a quarter of them."""
        chance = random.Random(f"view {seed}")

        def some(most):
            return chance.uniform(-most, most) * (chance.random() < 0.75)

        return cls(
            chance.randrange(4),
            chance.random() < 0.5,
            some(10),
            (lean := some(0.08), chance.uniform(-0.08, 0.08) * bool(lean)),
            abs(some(0.08)),
            chance.choice(CURVES),
            chance.choice(TINTS),
            chance.uniform(0.5, 1),
            size,
            chance.choice((None, chance.randint(80, 95))),
            chance.choice((None, seed)),
        )

    @cached_property
    def image_size(self):
        sides = np.array(self.size[:: -1 if self.quarter_turns % 2 else 1])
        spare = sides[::-1] * np.sin(np.radians(abs(self.tilt))) + 0.1 * sides + 20
        return tuple((sides + 2 * (spare // 2) + 200 * (self.desktop_seed is not None)).astype(int))

    def to_game(self, places):
        """From the image's pixels to the game's own image, whose sides run from 0 to 1."""
        angle = np.radians(self.tilt + 90 * self.quarter_turns)
        turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
        at = (places - np.divide(self.image_size, 2)) @ turn / np.divide(self.size, 2)
        at = at / (1 + at @ np.divide(self.perspective, 2))[..., None]
        squares = (at**2).sum(axis=-1, keepdims=True)
        if self.curve == "crossed":
            at = at * (1 + self.curvature * at[..., ::-1] ** 2)
        elif self.curve == "radial":
            at = at * (1 + self.curvature * squares) / (1 + self.curvature)
        elif self.curvature:
            reach = np.sqrt(3.4 * self.curvature)
            sines = np.clip(reach * np.sqrt(squares), 1e-6, 1)
            at = at * np.arcsin(sines) / sines * reach / np.arcsin(reach)
        return (at * (-1 if self.is_mirrored else 1, 1) + 1) / 2

    @cached_property
    def _map(self):
        places = np.dstack(np.meshgrid(*map(np.arange, self.image_size))) + 0.5
        return (self.to_game(places) * self.size - 0.5).astype(np.float32)

    @cached_property
    def _desktop(self):
        if self.desktop_seed is None:
            return np.zeros((*self.image_size[::-1], 3), np.uint8)
        return clutter(random.Random(self.desktop_seed), *map(int, self.image_size))

    def show(self, game):
        game = cv2.resize(game, self.size, interpolation=cv2.INTER_NEAREST_EXACT)
        image = self._desktop.copy()
        cv2.remap(game, self._map, None, cv2.INTER_LINEAR, image, cv2.BORDER_TRANSPARENT)
        image = self._tinted(image)
        return through_jpeg(image, self.jpeg_quality) if self.jpeg_quality else image

    def _tinted(self, image):
        if self.tint == "night":
            gains = 1 - self.strength * np.array([0, 0.23, 0.47])
            return cv2.transform(image, np.diag(gains))
        if self.tint == "washed":  # Paler, with a lifted black, a lowered white and less gamma.
            paler = np.eye(3) + 0.35 * self.strength * ([[0.3, 0.59, 0.11]] - np.eye(3))
            levels = (np.arange(256) / 255) ** (1 - 0.2 * self.strength)
            levels = 45 * self.strength + (255 - 80 * self.strength) * levels
            return cv2.LUT(cv2.transform(image, paler), levels.astype(np.uint8))
        return image[..., ::-1].copy() if self.tint == "bgr" else image
