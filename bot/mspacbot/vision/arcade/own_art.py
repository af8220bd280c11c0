"""Our own sprites and letters. `paint` draws them, and an unknown sprite is compared with them.

Lengths are in pixels from a template's middle, with y downwards.
"""

from functools import cache

import cv2
import numpy as np

from mspacbot.core.arrays import Bools, Floats, Picture
from mspacbot.core.joystick import Direction
from mspacbot.editions.arcade.palette import Colour
from mspacbot.vision.arcade.art import SIZE, Art

_Y, _X = np.mgrid[:SIZE, :SIZE] - (SIZE - 1) / 2
_MOUTH_DEGREES = 22, 42
_ROWS = """
    ehjlphe 4c4444e eh1248v v2421he 26aiv22 vgu11he 68guhhe v124888 ehhehhe ehhf12c
    ehhvhhh uhhhhhu vgguggv fggjhhf hrllhhh ehhhhhe uhhukih hhhhha4 hha4444 0000000
"""
_LETTERS = dict(zip("0123456789adegmorvy ", _ROWS.split(), strict=True))
"""Each letter is seven rows of five pixels, and each row is one digit in base 32."""


@cache
def own_art() -> Art:
    sprites = {f"{kind}_0": _centred(fruit) for kind, fruit in _fruits(_X, _Y).items()}
    for pose, degrees in enumerate(_MOUTH_DEGREES):
        hem = (_Y < 6) | ((np.abs(_X) // 2 + pose) % 2 == 0)
        body = _oval(_X, _Y, 7, 7) | ((np.abs(_X) < 7) & (_Y > 0) & (_Y < 7) & hem)
        face = _oval(np.abs(_X) - 2, _Y + 1, 1, 1) | ((_Y == 2.5) & (np.abs(_X) < 4))
        sprites[f"edible_{pose}"] = _painted((body, Colour.BLUE), (face, Colour.SALMON))
        sprites[f"flashing_{pose}"] = _painted((body, Colour.WHITE), (face, Colour.RED))
        for way in Direction:
            sprites[f"player_{way.label}_{pose}"] = _her(way, degrees)
            sprites[f"ghost_{way.label}_{pose}"] = _painted((body, Colour.RED), *_eyes(way))
            sprites[f"eyes_{way.label}_0"] = _painted(*_eyes(way))
    return Art(sprites=sprites)


def power_pill() -> Bools:
    return _oval(_X, _Y, 4, 4)


@cache
def strokes_of(text: str) -> Bools:
    rows = np.array([[int(row, 32) for row in _LETTERS[letter]] for letter in text], np.uint8).T
    return np.unpackbits(rows[..., None], axis=2)[..., 1:].reshape(len(rows), -1)[:, 2:] > 0


def _her(way: Direction, degrees: int) -> Picture:
    ahead, aside = _X * way.dx + _Y * way.dy, _Y if way.dx else _X
    body = _oval(_X, _Y, 7, 7) & (np.abs(aside) >= np.tan(np.radians(degrees)) * (ahead + 1))
    bow = _oval(ahead + 3, aside + 4, 2.1, 1.1)
    return _painted((body, Colour.YELLOW), (bow, Colour.RED))


def _eyes(way: Direction) -> tuple[tuple[Bools, int], ...]:
    """The whites follow the pupils a little, as they do on the machine."""
    x, y = _X - way.dx, _Y + 1.5 - way.dy
    pupils = _oval(np.abs(x - way.dx) - 3, y - 1.5 * way.dy - 0.5 * abs(way.dx), 1, 1)
    return (_oval(np.abs(x) - 3, y, 2.1, 2.6), Colour.PALE), (pupils, Colour.BLUE)


def _fruits(x: Floats, y: Floats) -> dict[str, Picture]:
    cherries = _oval(x + 3, y - 1, 3, 3) | _oval(x - 2, y - 3, 3, 3)
    stalk = _oval(x + y + 1, x - y - 6, 1.5, 6) | ((x == 2.5) & (np.abs(y + 2) < 2))
    berry = _oval(x, y + 1, 5.5, 7) & (y > -4) & (np.abs(x) < 8 - 1.15 * y)
    seeds = berry & (x % 4 == y % 4) & (y % 2 == 0.5)
    loops = _oval(np.abs(x) - 3, y + 2.3, 3.6, 3.6) & ~_oval(np.abs(x) - 3, y + 2.3, 1.6, 1.6)
    knot = loops | (_oval(x, y - 1, 6, 5.4) & ~_oval(x, y - 1.5, 3.6, 3))
    banana = _oval(x + 3, y + 3, 8.6, 8.6) & ~_oval(x + 7, y + 7, 10.6, 10.6)
    leaf = _oval(x - 2, y + 4.3, 2.6, 1.4)
    return {
        "cherry": _painted((stalk, Colour.TAN), (cherries, Colour.RED)),
        "strawberry": _painted(
            (berry, Colour.RED), (seeds, Colour.WHITE), (_oval(x, y + 4.5, 3.6, 1.3), Colour.GREEN)
        ),
        "orange": _painted((_oval(x, y - 1, 6.1, 4.8), Colour.ORANGE), (leaf, Colour.GREEN)),
        "pretzel": _painted((knot, Colour.GOLD)),
        "apple": _painted(
            (_oval(x, y - 0.5, 6.2, 5.5), Colour.RED), (_oval(x, y + 5.5, 1, 1), Colour.TAN)
        ),
        "pear": _painted((_oval(x, y - 2.5, 4.6, 3.8) | _oval(x, y + 1.5, 2.7, 4.6), Colour.GREEN)),
        "banana": _painted((banana, Colour.YELLOW)),
    }


def _centred(picture: Picture) -> Picture:
    left, top, width, height = cv2.boundingRect(picture)
    return np.roll(picture, (SIZE // 2 - top - height // 2, SIZE // 2 - left - width // 2), (0, 1))


def _oval(x: Floats, y: Floats, across: float, down: float) -> Bools:
    return np.asarray(np.hypot(x / across, y / down) < 1)


def _painted(*layers: tuple[Bools, int]) -> Picture:
    picture = np.zeros((SIZE, SIZE), dtype=np.uint8)
    for shape, colour in layers:
        picture[shape] = colour
    return picture
