"""Naming one glyph in any font, with the small network that `tools/train_glyphs.py` makes."""

from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np

from mspacbot.core.arrays import Floats, Picture

UNKNOWN, ICON = "?", "@"
NAMES = "0123456789CEFHKLMNPRTUVWXY" + ICON + UNKNOWN
LOOKALIKES = str.maketrans("ODIZASGB", "00124568")
"""At 7 pixels these letters look like digits, so they are named as digits: SCORE reads 5C0RE."""
WIDTH, HEIGHT, WEIGHTS_FILE = 10, 12, Path(__file__).with_name("glyphs.npz")
_WEIGHTS = [array.astype(np.float32) for array in np.load(WEIGHTS_FILE).values()]
_OWN_GAP, _OWN_SPREAD, _LEAST_PRIOR = 0.15, 0.016, 0.02
"""A glyph within `_OWN_GAP` of one of the program's digits may be it, and is e times likelier for
each `_OWN_SPREAD` nearer. The network's chance for a digit is first raised to `_LEAST_PRIOR`."""

Shape = str
"""A glyph at the standard size, row by row: a hexadecimal digit for each pixel's brightness."""
Digits = tuple[Shape, ...]


def shape_of(glyph: Picture) -> Shape:
    """`glyph` is a tight crop of brightness. A narrow one, such as 1, is padded, not stretched."""
    spare = max(round(0.6 * len(glyph)) - glyph.shape[1] + 1, 0) // 2
    padded = cv2.copyMakeBorder(glyph, 0, 0, spare, spare, cv2.BORDER_CONSTANT)
    how = cv2.INTER_AREA if len(glyph) > HEIGHT else cv2.INTER_LINEAR_EXACT
    fitted = cv2.resize(padded, (WIDTH, HEIGHT), interpolation=how).astype(np.int32)
    return (fitted * 15 // max(int(fitted.max()), 1)).astype(np.uint8).tobytes().hex()[1::2]


@lru_cache(maxsize=4096)
def name_of(shape: Shape, digits: Digits = ()) -> tuple[str, float]:
    """The likeliest name, and its chance. The program's own digits overrule the network."""
    odds = layers_of(inputs_of(shape), _WEIGHTS)[-1]
    if digits and (gaps := np.array([gap(shape, digit) for digit in digits])).min() < _OWN_GAP:
        odds[:10] = np.maximum(odds[:10], _LEAST_PRIOR) * np.exp((_OWN_GAP - gaps) / _OWN_SPREAD)
    return NAMES[odds.argmax()], float(odds.max() / odds.sum())


@lru_cache(maxsize=4096)
def gap(shape: Shape, other: Shape) -> float:
    """The distance between two shapes: 1 minus their correlation."""
    return 1 - cv2.matchTemplate(inputs_of(shape), inputs_of(other), cv2.TM_CCOEFF_NORMED).item()


def inputs_of(shape: Shape) -> Floats:
    return np.frombuffer(bytes.fromhex("0" + "0".join(shape)), np.uint8) / np.float32(16) - 0.5


def layers_of(inputs: Floats, weights: list[Floats]) -> list[Floats]:
    """Each layer's values, ending with the names' chances. A weight's last row holds biases."""
    layers = [inputs]
    for weight in weights[:-1]:
        layers.append(np.maximum(layers[-1] @ weight[:-1] + weight[-1], 0))
    logits = layers[-1] @ weights[-1][:-1] + weights[-1][-1]
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return [*layers, odds / odds.sum(axis=-1, keepdims=True)]
