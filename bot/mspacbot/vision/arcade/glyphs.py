"""Naming one glyph, in any font.

A small network knows the digits, and the letters of a panel's labels. `tools/train_glyphs.py` makes
it. A program's own digits, once they are learnt by counting, overrule it.
"""

from functools import cache, lru_cache
from importlib.resources import files

import cv2
import numpy as np

from mspacbot.core.arrays import Floats, Picture

UNKNOWN = "?"
NAMES = "0123456789ACEFHLMNPRTUV:" + UNKNOWN
LOOKALIKES = str.maketrans("OISG", "0156")
"""At 7 pixels these letters are digits. So SCORE reads 5C0RE."""
WIDTH, HEIGHT = 10, 12
LEVELS = 16
WEIGHTS_FILE = "glyphs.npz"

_NARROWEST = 0.6
"""Of its height. A narrower glyph, such as a bare stroke for 1, is padded and not stretched."""
_LEAST_BELIEF = 0.02
"""The network is never taken to rule a digit out more firmly than this."""
_OWN_GAP, _OWN_SPREAD = 0.2, 0.025
"""Gaps are 1 less the correlation. Within the first a glyph may be one of the program's digits, and
each of the second that it lies nearer makes that e times as likely."""

Shape = str
"""A glyph at the standard size, row by row: a hexadecimal digit for each pixel's brightness."""


def shape_of(glyph: Picture) -> Shape:
    """`glyph` is brightness, cut close."""
    height, width = glyph.shape
    spare = max(round(_NARROWEST * height) - width + 1, 0) // 2
    padded = cv2.copyMakeBorder(glyph, 0, 0, spare, spare, cv2.BORDER_CONSTANT)
    fitted = cv2.resize(padded, (WIDTH, HEIGHT), interpolation=cv2.INTER_LINEAR_EXACT)
    levels = fitted.astype(np.int32) * (LEVELS - 1) // max(int(fitted.max()), 1)
    return levels.astype(np.uint8).tobytes().hex()[1::2]


@lru_cache(maxsize=1024)
def name_of(shape: Shape, digits: tuple[Shape, ...] = ()) -> tuple[str, float]:
    """The likeliest name, and its chance. `digits` are the program's own, from 0 to 9."""
    chances = chances_of(inputs_of([shape]), _weights())[0]
    if digits and (gaps := gaps_to(shape, digits)).min() < _OWN_GAP:
        chances[:10] = np.maximum(chances[:10], _LEAST_BELIEF)
        chances[:10] *= np.exp((_OWN_GAP - gaps) / _OWN_SPREAD)
        chances /= chances.sum()
    return NAMES[chances.argmax()], float(chances.max())


def gaps_to(shape: Shape, others: tuple[Shape, ...]) -> Floats:
    rows = inputs_of([shape, *others])
    rows -= rows.mean(axis=1, keepdims=True)
    rows /= np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)
    return np.asarray(1 - rows[1:] @ rows[0])


def inputs_of(shapes: list[Shape]) -> Floats:
    levels = np.frombuffer(bytes.fromhex("0" + "0".join("".join(shapes))), np.uint8)
    return levels.reshape(len(shapes), -1) / LEVELS - 0.5


def chances_of(inputs: Floats, weights: list[Floats]) -> Floats:
    """For each row of inputs, of each name."""
    first, first_bias, second, second_bias = weights
    logits = np.maximum(inputs @ first + first_bias, 0) @ second + second_bias
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


@cache
def _weights() -> list[Floats]:
    with (files(__package__) / WEIGHTS_FILE).open("rb") as file, np.load(file) as arrays:
        return [array.astype(np.float64) for array in arrays.values()]
