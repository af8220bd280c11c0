"""Learning how a screen has changed the game's colours: a tint, a washed-out look, or BGR order.

The floor gives black, and the brightest levels give white. The saturation and the order of the
channels are those with which the sprites come nearest to the machine's colours. A game whose
sprites come no nearer has colours of its own, and is left as it is. So is one on any other maze
than the machine's: its colours could be anything, and a wrong correction can hide its ghosts.
"""

from itertools import product

import cv2
import numpy as np

from mspacbot.core.arrays import Bools, Floats
from mspacbot.editions.arcade.palette import MAZE_COLOURS, PALETTE, Colour

_SPRITE_COLOURS = PALETTE[Colour.RED : Colour.PALE + 1].astype(float)
_GREY = np.array([[0.3, 0.59, 0.11]] * 3)
_SATURATIONS = 1.0, 1.15, 1.3, 1.45, 1.6, 1.8
_WASHED_LEVELS = 12
"""A screen that washes colours out also lifts black by at least this many levels."""
_FAR_LEVELS, _NEAR_LEVELS, _LEAST_GAIN_LEVELS = 80, 44, 14
"""A colour's miss is capped at `_FAR_LEVELS`. A correction must bring the mean miss within
`_NEAR_LEVELS`, and lessen it by `_LEAST_GAIN_LEVELS`."""
_SLIGHT_LEVELS = 40
"""A correction that changes less is not worth its time on every frame."""
_WALL_SHARE, _GREY_FLOOR_SHARE = 0.5, 0.3
"""The walls have `_WALL_SHARE` of the mean miss, and the sprites the rest. A grey floor adds
`_GREY_FLOOR_SHARE` of its level, since flashing ghosts stay white on a washed-out screen."""
_BRIGHTEST_SHARE, _LEAST_RANGE, _ALIKE_LEVELS = 0.0005, 60, 34


def colour_correction(
    board: Floats, masks: tuple[Bools, Bools, Bools], maze: int | None, present: Floats | None
) -> Floats | None:
    """The colour matrix for a `View`, from an image of the board: `present`, unless one is better.

    The masks are of sprites, floor and wall. `maze` is its number, if it is the machine's.
    """
    is_sprite, is_floor, is_wall = masks
    bodies = cv2.erode(is_sprite.view(np.uint8), np.ones((3, 3), np.uint8))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(bodies)
    weights = stats[1:, cv2.CC_STAT_AREA] ** 2.0  # Power pills are smaller, and of any colour.
    if not len(weights) or maze is None:
        return present
    sprites = np.array([_main_colour(board[labels == 1 + at]) for at in range(len(weights))])
    black = np.median(board[is_floor][::9], axis=0)
    wall = np.median(board[is_wall][::9], axis=0)
    white = np.quantile(board[::2].reshape(-1, 3), 1 - _BRIGHTEST_SHARE, axis=0)
    white = np.maximum(white, sprites.max(axis=0))
    levels = np.c_[np.eye(3), -black] * 255 / np.maximum(white - black, _LEAST_RANGE)[:, None]

    def miss(colours: Floats | None) -> float:
        matrix = np.eye(3, 4) if colours is None else colours
        shown = np.vstack([white, sprites, wall, black]) @ matrix[:, :3].T + matrix[:, 3]
        shown = (shown[1:] * max(255 / max(shown[0].max(), 1), 1)).clip(0, 255)  # As in a fade.
        misses = np.abs(shown[:-2, None] - _SPRITE_COLOURS).max(axis=2).min(axis=1)
        of_sprites = np.average(np.minimum(misses, _FAR_LEVELS), weights=weights)
        of_walls = min(np.abs(shown[-2] - PALETTE[MAZE_COLOURS[maze][0]]).max(), _FAR_LEVELS)
        of_floor = _GREY_FLOOR_SHARE * shown[-1].min()
        return float(of_sprites + _WALL_SHARE * (of_walls - of_sprites) + of_floor)

    saturations = _SATURATIONS if black.min() >= _WASHED_LEVELS else _SATURATIONS[:1]
    best = min(
        (
            (_GREY + saturation * (np.eye(3) - _GREY))[::order] @ levels
            for order, saturation in product((1, -1), saturations)
        ),
        key=miss,
    )
    change = best * white.max() / 255 - np.eye(3, 4)  # The reader copes with a dim game itself.
    new = None if np.abs(change * (255, 255, 255, 1)).max() < _SLIGHT_LEVELS else best
    return new if miss(new) < min(_NEAR_LEVELS, miss(present) - _LEAST_GAIN_LEVELS) else present


def _main_colour(pixels: Floats) -> Floats:
    """The commonest colour. The median of two sprites that touch would be neither's."""
    pixels = pixels[:: len(pixels) // 100 + 1]
    are_alike = np.abs(pixels[:, None] - pixels).max(axis=2) < _ALIKE_LEVELS
    return np.asarray(np.median(pixels[are_alike[are_alike.sum(axis=1).argmax()]], axis=0))
