"""A made-up picture of a game in play, to run every kernel on before a real game begins."""

import numpy as np

from mspacbot.core.arrays import Picture
from mspacbot.editions.atari.layouts import MAZE_BOTTOM, MAZE_TOP, wall_mask
from mspacbot.editions.atari.palette import Ink
from mspacbot.editions.atari.shapes import template
from mspacbot.vision.atari.read.panel import DIGIT_X, LIFE_X, SCORE_LINE, TOP


def sample_picture(index: int) -> Picture:
    picture = np.zeros((210, 160), dtype=np.uint8)
    picture[MAZE_TOP:MAZE_BOTTOM] = Ink.FLOOR
    picture[wall_mask(1)] = picture[7:9, 8:12] = Ink.SALMON
    for name, ink, left, top in (
        ("player_left_0", Ink.PLAYER, 70 - index, 99),
        ("ghost", Ink.RED_GHOST, 70 - index, 51),
        ("player_right_1", Ink.SPARE_LIFE, LIFE_X[0], TOP),
        ("digit_0", Ink.BANANA, DIGIT_X[-1], TOP + SCORE_LINE),
    ):
        mask = template(name)
        picture[top : top + len(mask), left : left + mask.shape[1]][mask] = ink
    return picture
