"""Which colours a program gives its sprites, told by the order of their hues."""

from typing import TypeAlias

import cv2
import numpy as np

from mspacbot.core.arrays import Bools, Rgb
from mspacbot.editions.arcade.lattice import TILE
from mspacbot.editions.arcade.palette import Ink
from mspacbot.vision.arcade.landmarks import BELOW_THE_PEN

Colours: TypeAlias = dict[Ink, tuple[int, int, int]]
"""How an emulator shows each ink."""

CAST = Ink.RED, Ink.ORANGE, Ink.YELLOW, Ink.CYAN, Ink.PINK
"""The ghosts and her."""
_INKS = (*CAST, Ink.BLUE)
# For each of those inks. Programs differ most in their cyan and pink.
_HUES = np.array([0, 35, 60, 177, 315, 235])
_LEEWAY = np.array([18, 14, 12, 30, 32, 22])
_LEAST_SATURATION = np.array([0.5, 0.35, 0.35, 0.25, 0.12, 0.55])
_TURNS = np.arange(-30, 31, 2)
"""Degrees by which a tint may turn all hues."""
_TURN_COST = 1 / 20
_FLAT_SHARE, _LIT_SHARE = 0.15, 0.45
"""Of the brightest level."""
_FLOOR_LEVELS = range(16, 64)
_FEWEST_PIXELS, _FEWEST_INKS = 8, 3


def floor_colours(captured: Rgb) -> Colours:
    """Enough to see the maze by, where the floor is dark but not black."""
    red, green, blue = map(int, np.median(captured[BELOW_THE_PEN], axis=(0, 1)))
    is_tinted = max(red, green, blue) in _FLOOR_LEVELS
    return {Ink.BLACK: (red, green, blue), Ink.WHITE: (255, 255, 255)} if is_tinted else {}


def see_colours(captured: Rgb, is_corridor: Bools) -> Colours:
    """From the game at its own size. Empty if too few sprites show to tell which is which."""
    peak = int(captured[3 * TILE : -2 * TILE].max())
    patches = _flat_patches(captured, is_corridor, peak)
    if len(patches) < _FEWEST_INKS:
        return {}
    floor = np.median(captured[is_corridor], axis=0)
    shades = (np.array(patches) - floor).clip(0).astype(np.float32)
    hues, saturations, _ = cv2.cvtColor(shades[None], cv2.COLOR_RGB2HSV)[0].T
    # By turn, patch and ink: 0 for the very hue, and 1 for none like it.
    degrees = (hues[:, None] - _HUES - _TURNS[:, None, None] + 180) % 360 - 180
    misfits = np.where(saturations[:, None] < _LEAST_SATURATION, 1, (degrees / _LEEWAY) ** 2)
    costs = misfits.min(axis=1).clip(0, 1).sum(axis=1) + _TURN_COST * np.abs(_TURNS)
    seen: Colours = {}
    for patch, misfit in zip(patches, misfits[costs.argmin()], strict=True):
        if misfit.min() < 1:
            seen.setdefault(_INKS[misfit.argmin()], patch)
    if len(seen) < _FEWEST_INKS:
        return {}
    red, green, blue = map(int, floor)
    return {Ink.BLACK: (red, green, blue), Ink.WHITE: (peak, peak, peak), **seen}


def _flat_patches(captured: Rgb, is_corridor: Bools, peak: int) -> list[tuple[int, int, int]]:
    """Their colours, which blur does not dim. The largest first, so ghosts come before fruit."""
    spread = cv2.morphologyEx(captured, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)).max(axis=2)
    is_flat = is_corridor & (spread < _FLAT_SHARE * peak)
    is_flat &= captured.max(axis=2) > _LIT_SHARE * peak
    is_flat[:, : 2 * TILE] = is_flat[:, -2 * TILE :] = False  # Power pills lie there.
    labels = cv2.connectedComponents(is_flat.view(np.uint8))[1][is_flat]
    sizes, pixels, patches = np.bincount(labels), captured[is_flat], []
    for label in np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes >= _FEWEST_PIXELS)]:
        red, green, blue = map(int, np.median(pixels[labels == label], axis=0))
        patches.append((red, green, blue))
    return patches
