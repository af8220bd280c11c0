"""Arts of our own, for `paint(reading, art)`, and ways to spoil the picture that it gives.

`boxy` is the art that the stored profile of 0.3.0 has learnt.
"""

from functools import partial

import cv2
import numpy as np

from mspacbot.core.joystick import Direction
from mspacbot.editions.arcade.palette import MAZE_INKS, PALETTE, Ink, nearest_colours
from mspacbot.vision.arcade.art import SIZE, Art, remake_art
from mspacbot.vision.arcade.paint import paint

_FINE = 8
"""Shapes are drawn so many times larger, and then shrunk."""


def _sprite(shapes, is_smooth):
    """Each shape is an ink, then a kind and its numbers, in pixels from the middle."""
    image = np.zeros((SIZE * _FINE, SIZE * _FINE, 3), dtype=np.uint8)
    for ink, kind, *numbers in shapes:
        colour, pairs = PALETTE[ink].tolist(), np.reshape(numbers, (-1, 2)) * _FINE
        points = np.rint(pairs + (SIZE * _FINE - 1) / 2).astype(np.int32)
        if kind == "polygon":
            cv2.fillPoly(image, [points], colour)
        elif kind == "box":
            cv2.rectangle(image, *points.tolist(), colour, -1)
        else:
            radii, width = pairs[1].astype(int).tolist(), -1 if kind == "oval" else 11
            cv2.ellipse(image, points[0].tolist(), radii, 0, 0, 360, colour, width)
    if is_smooth:
        return nearest_colours(cv2.resize(image, (SIZE, SIZE), interpolation=cv2.INTER_AREA))
    return nearest_colours(image[_FINE // 2 :: _FINE, _FINE // 2 :: _FINE])


def _fruits(size):
    red, green, tan = Ink.RED, Ink.GREEN, Ink.TAN
    seeds = [
        (Ink.WHITE, "box", x, y, x + 1, y + 1) for x, y in ((-3, -1), (0, -1), (2, 1), (-1, 2))
    ]
    fruits = {
        "cherry": [
            (green, "polygon", -3, 0, 2, -6, 3, -6, 3, 2, 2, 2, 2, -4, -2, 0),
            (red, "oval", -3, 2, 2.8, 2.8),
            (red, "oval", 3, 3, 2.8, 2.8),
        ],
        "strawberry": [
            (red, "polygon", -5, -3, 5, -3, 5, 1, 0, 6.5, -5, 1),
            (green, "polygon", -4, -5, 4, -5, 0, -2),
            *seeds,
        ],
        "orange": [(Ink.ORANGE, "oval", 0, 1, 5.4, 5), (green, "box", 0, -6, 4, -4)],
        "pretzel": [
            (tan, "ring", x, y, r, r) for x, y, r in ((-3, -2, 3), (3, -2, 3), (0, 1, 4.6))
        ],
        "apple": [(red, "oval", 0, 1, 5.8, 5.2), (tan, "box", 0, -6, 1, -3)],
        "pear": [(green, "oval", 0, 2.5, 4.4, 4), (green, "polygon", -1, -6, 1, -6, 3, 0, -3, 0)],
        "banana": [(Ink.YELLOW, "polygon", 4, -6, 5.5, -2, 4, 3, 0, 5.5, -6, 5, -1, 2, 2, -1)],
    }
    return {
        f"{kind}_0": [(ink, form, *(size * n for n in numbers)) for ink, form, *numbers in shapes]
        for kind, shapes in fruits.items()
    }


def _art(her, mouths, body, eyes, face, *, fruit_size=1.0, is_smooth=False, **shifts):
    """`her` faces right. `body` takes an ink and a pose, `eyes` a direction, `face` an ink."""
    draw = partial(_sprite, is_smooth=is_smooth)
    sprites = {name: draw(shapes) for name, shapes in _fruits(fruit_size).items()}
    for way in Direction:
        for pose, (behind, width) in enumerate(mouths):
            right = draw([*her, (Ink.BLACK, "polygon", -behind, 0, 9, -width, 9, width)])
            turned = right[:, ::-1] if way is Direction.LEFT else np.rot90(right, 1 - way)
            sprites[f"player_{way.label}_{pose}"] = turned.copy()
        sprites[f"eyes_{way.label}_0"] = draw(eyes(way))
        for pose in range(2):
            sprites[f"ghost_{way.label}_{pose}"] = draw([*body(Ink.RED, pose), *eyes(way)])
    for pose in range(2):
        sprites[f"edible_{pose}"] = draw([*body(Ink.BLUE, pose), *face(Ink.SALMON)])
        sprites[f"flashing_{pose}"] = draw([*body(Ink.PALE, pose), *face(Ink.RED)])
    return Art(remake_art().settings.model_copy(update=shifts), sprites)


def _dome(half, ink, pose):
    gaps = [(Ink.BLACK, "box", x, half - 2, x + 2, 8) for x in range(2 * pose - half, half, 5)]
    return [(ink, "oval", 0, 0, half, half), (ink, "box", -half, 0, half - 0.2, half - 0.2), *gaps]


def _eyes(width, height, glance, way):
    whites = [
        (Ink.PALE, "oval", x + glance * way.dx, glance * way.dy - 1.5, width, height)
        for x in (-3, 3)
    ]
    pupils = [
        (Ink.BLUE, "oval", x + (glance + 1) * way.dx, (glance + 1) * way.dy - 1.5, 1.1, 1.1)
        for x in (-3, 3)
    ]
    return whites + pupils


def _face(ink):
    return [(ink, "box", -3, -2, -1, 0), (ink, "box", 1, -2, 3, 0), (ink, "box", -4, 2, 4, 2.9)]


_BOW = [(Ink.RED, "polygon", -7, -3, -2, -7, -2, -4, -5, -1), (Ink.BLUE, "box", -5, -5, -4, -4)]

ARTS = {
    "blocky": _art(
        [(Ink.YELLOW, "oval", 0, 0, 6.4, 6.4), *_BOW, (Ink.BLACK, "box", -2, -3, 0, -2)],
        [(0, 0.4), (3, 5), (3, 17)],
        partial(_dome, 7),
        partial(_eyes, 2.1, 2.6, 1),
        _face,
    ),
    "discs": _art(
        [(Ink.YELLOW, "oval", 0, 0, 6, 6)],
        [(0, 3), (0, 9)],
        lambda ink, pose: [(ink, "oval", 0, 0, 6.5, 6.5)],
        lambda way: _eyes(2, 2, 0, way),
        lambda ink: [],
        fruit_size=0.9,
        is_smooth=True,
        player_shift=(-1, 1),
        ghost_shift=(2, 0),
    ),
    "boxy": _art(
        [(Ink.YELLOW, "polygon", -6, -3, -3, -6, 3, -6, 6, -3, 6, 3, 3, 6, -3, 6, -6, 3), *_BOW],
        [(1, 2), (1, 7), (2, 12)],
        lambda ink, pose: [
            (ink, "box", -6, -6, 5.8, 5.8),
            (Ink.BLACK, "box", pose - 2, 4, pose + 1, 7),
        ],
        lambda way: _eyes(2, 2.4, 0.5, way),
        _face,
        fruit_size=0.85,
        player_shift=(1, 1),
        ghost_shift=(-1, -1),
    ),
}


def image_of(reading, art, walls="thick", scale=2):
    """Walls are `thin` as the remake's, `thick` as the machine's, `white`, or blue `lines`."""
    picture = paint(reading, art)
    if walls != "thin":
        nothing = np.zeros_like(reading.pills)
        bare = paint(type(reading)(reading.maze, nothing, nothing))
        is_wall = ((bare > 0) & (bare != Ink.DOOR)).astype(np.uint8)
        is_wall[:, :-1] |= is_wall[:, 1:].copy()
        is_wall[1:272] |= is_wall[:271].copy()
        is_wall[23] = 0
        fill, outline, _ = MAZE_INKS[reading.maze.number or 1]
        styles = {"thick": (fill, outline), "white": (Ink.WHITE,) * 2, "lines": (0, Ink.BLUE)}
        inks = np.array([0, *styles[walls][::-1]], dtype=np.uint8)
        restyled = inks[is_wall + cv2.erode(is_wall, np.ones((3, 3)))]
        picture = np.where((picture == bare) & (bare != Ink.DOOR), restyled, picture)
    return PALETTE[picture].repeat(scale, axis=0).repeat(scale, axis=1)


def _jpeg(image):
    return cv2.imdecode(cv2.imencode(".jpg", image, (cv2.IMWRITE_JPEG_QUALITY, 75))[1], 1)


def _scanlines(image, scale=3):
    image = cv2.resize(image, None, fx=scale / 2, fy=scale / 2, interpolation=cv2.INTER_NEAREST)
    image[1::scale] //= 4
    return image


def _bezel(image):
    """The maze alone, in a bright frame."""
    frame = np.full((600, 540, 3), (200, 150, 40), dtype=np.uint8)
    frame[::7] = 90, 60, 200
    frame[50:550, 44:496] = np.pad(image[48:544], ((2, 2), (2, 2), (0, 0)))
    return frame


SPOILERS = {
    "sharp": lambda image: image,
    "soft": lambda image: cv2.GaussianBlur(cv2.resize(image, None, fx=1.15, fy=1.15), (0, 0), 1.3),
    "scanlines": _scanlines,
    "half brightness": lambda image: image // 2,
    "JPEG": lambda image: _jpeg(image[..., ::-1])[..., ::-1],
    "bezel": _bezel,
}
"""Each takes an image at scale 2."""
