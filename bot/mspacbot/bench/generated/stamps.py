"""Small pictures to lay on a large one: sprites, pills and text."""

from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from mspacbot.bench.generated.art import Art, Colour, brightness
from mspacbot.bench.generated.dice import Dice
from mspacbot.core.arrays import Bools, Rgb
from mspacbot.core.joystick import Direction
from mspacbot.core.state import GhostState

POSES = 4
_FINE = 64
_X, _Y = np.meshgrid(*[(np.arange(_FINE) + 0.5) * 2 / _FINE - 1] * 2)
"""Coordinates from -1 to 1. A shape is a condition on them."""
_RADIUS, _ANGLE = np.hypot(_X, _Y), np.arctan2(_Y, _X)
_PILLS = {
    "square": _RADIUS < 2,
    "round": _RADIUS < 1,
    "diamond": abs(_X) + abs(_Y) < 1.15,
    "dash": abs(_Y) < 0.55,
    "cross": np.minimum(abs(_X), abs(_Y)) < 0.45,
}
_SMALL_DIGITS = "75557 26227 71747 71317 55711 74717 74757 71111 75757 75717"
"""The digits 0 to 9, three pixels by five. Each octal digit is one row of pixels."""


class Stamp:
    def __init__(self, colours: Rgb, opacity: NDArray[np.float32]) -> None:
        self._layers: list[NDArray[Any]] = [colours, opacity, 1 - opacity]
        self.height, self.width = opacity.shape

    def box(self, x: float, y: float) -> tuple[slice, slice]:
        """The rows and columns that it covers when its middle is there."""
        top, left = round(y - self.height / 2), round(x - self.width / 2)
        return slice(top, top + self.height), slice(left, left + self.width)

    def put(self, image: Rgb, x: float, y: float) -> None:
        rows, columns = self.box(x, y)
        under, layers = image[rows, columns], self._layers
        if under.shape != layers[0].shape or min(rows.start, columns.start) < 0:  # At an edge.
            top, left = max(-rows.start, 0), max(-columns.start, 0)
            under = image[rows.start + top :, columns.start + left :]
            under = under[: max(self.height - top, 0), : max(self.width - left, 0)]
            height, width = under.shape[:2]
            layers = [each[top : top + height, left : left + width] for each in layers]
        if under.size:
            cv2.blendLinear(layers[0], under, layers[1], layers[2], dst=under)


def _stamp(art: Art, tiles: float, *layers: tuple[Bools, Colour]) -> Stamp:
    fine = np.zeros((_FINE, _FINE, 4), dtype=np.float32)
    for shape, colour in layers:
        fine[shape] = *colour, 1
    size = [max(round(tiles * pixels), 2) for pixels in art.tile_pixels]
    small = np.asarray(cv2.resize(fine, size, interpolation=cv2.INTER_AREA), dtype=np.float32)
    opacity = small[..., 3].copy()
    colours = small[..., :3] / np.maximum(opacity, 1e-6)[..., None]
    if not art.is_smooth:
        palette = np.array([colour for _, colour in layers])
        colours = palette[abs(colours[:, :, None] - palette).sum(axis=3).argmin(axis=2)]
        opacity = (opacity >= 0.45).astype(np.float32)
    return Stamp(colours.round().astype(np.uint8), opacity)


def pill_stamps(art: Art) -> tuple[Stamp, Stamp]:
    return (
        _stamp(art, art.pill_size, (_PILLS[art.pills], art.colours.pill)),
        _stamp(art, art.power_pill_size, (_PILLS[art.power_pills], art.colours.power_pill)),
    )


def _oval(x: float, y: float, width: float, height: float) -> Bools:
    return np.asarray(np.hypot((_X - x) / width, (_Y - y) / height) < 1)


def _body(art: Art, who: str, pose: int) -> Bools:
    dice, is_ghost = Dice(f"{who} {art.seed}"), who != "player"
    match art.sprites:
        case "classic" if is_ghost:
            hem = 0.85 + 0.15 * np.cos(_X * np.pi * dice.choice((2, 3)) + np.pi * (pose // 2))
            return np.asarray((_RADIUS < 1) | ((_Y > 0) & (hem > _Y)))
        case "classic" | "discs":
            return np.asarray(_RADIUS < 1)
        case "boxes":
            power = dice.choice((1.3, 4, 20))
            feet = is_ghost & (_Y > 0.7) & (abs(_X - 0.3 * (pose // 2) + 0.15) < 0.25)
            return np.asarray((abs(_X) ** power + abs(_Y) ** power < 1) & ~feet)
        case "creatures":
            half = np.reshape([dice.toss(0.6) for _ in range(32)], (8, 4))
            half[6:] = np.roll(half[6:], pose // 2, axis=1)
            cells = np.hstack([half, half[:, ::-1]]).repeat(_FINE // 8, 0).repeat(_FINE // 8, 1)
            return np.asarray(cells | (_RADIUS < 0.65))
        case "stars":
            spikes = np.cos(_ANGLE * dice.randint(4, 8) + pose * np.pi / 2)
            return np.asarray(0.8 + 0.2 * spikes > _RADIUS)
        case _:
            reach = np.maximum(abs(_X), abs(_Y)) if is_ghost and dice.toss() else _RADIUS
            return np.asarray((reach < 1) & (reach > 0.5 + 0.1 * (pose // 2)))


def player_stamp(art: Art, way: Direction, pose: int) -> Stamp:
    dice, colours = Dice(f"her {art.seed}"), art.colours
    mouth = (abs(_ANGLE) < (0.1, 0.5, 0.9, 0.5)[pose]) & (art.sprites != "discs" or dice.toss())
    layers = [(_body(art, "player", pose) & ~mouth, colours.player)]
    if dice.toss():  # A bow.
        layers.append((_oval(-0.45, -0.6, 0.35, 0.3), colours.ghosts[0]))
    if dice.toss():  # An eye.
        layers.append((_oval(0, -0.5, 0.15, 0.15), colours.floor))
    turned = [
        (shape[:, ::-1] if way is Direction.LEFT else np.rot90(shape, 1 - way), colour)
        for shape, colour in layers
    ]
    return _stamp(art, art.sprite_size, *turned)


def ghost_stamp(art: Art, number: int, state: GhostState, way: Direction, pose: int) -> Stamp:
    dice, colours = Dice(f"eyes {art.seed}"), art.colours
    has_eyes, glance = art.sprites != "discs" or dice.toss(), dice.choice((0, 0.14, 0.14))
    is_own_shape = art.sprites == "creatures" and state is GhostState.NORMAL
    body = _body(art, f"ghost {number * is_own_shape}", pose)

    def eyes(size: float, shift: float) -> Bools:
        x, y = shift * way.dx, shift * way.dy - 0.2
        return _oval(x - 0.38, y, size, 1.2 * size) | _oval(x + 0.38, y, size, 1.2 * size)

    if state in (GhostState.EDIBLE, GhostState.FLASHING):
        pair = colours.edible, colours.flashing
        colour, face = pair if state is GhostState.EDIBLE else pair[::-1]
        frown = eyes(0.15, 0) | _oval(0, 0.35, 0.55, 0.1)
        return _stamp(art, art.sprite_size, (body, colour), (frown & has_eyes, face))
    whites, pupils = (eyes(0.28, glance), (255, 255, 255)), (eyes(0.14, 2 * glance), (20, 20, 90))
    if state is GhostState.EYES:
        is_light = brightness(colours.floor) > 128
        rims = (eyes(0.36, glance) & is_light, pupils[1])
        return _stamp(art, art.sprite_size, rims, whites, pupils)
    layers = [(body, colours.ghosts[number]), *[whites, pupils] * has_eyes]
    return _stamp(art, art.sprite_size, *layers)


def fruit_stamp(art: Art, kind: int) -> Stamp:
    dice = Dice(f"fruit {art.seed} {kind}")
    apart, width, height = dice.choice((0, 0.45)), dice.uniform(0.4, 0.55), dice.uniform(0.45, 0.7)
    flesh = _oval(-apart, 0.25, width, height) | _oval(apart, 0.3, width + 0.25 - apart / 2, 0.6)
    stalk = _oval(dice.uniform(-0.3, 0.3), -0.55, 0.2, 0.4)
    return _stamp(art, art.sprite_size, (stalk, art.colours.trim), (flesh, art.colours.fruit))


def text_stamp(art: Art, text: str, height_pixels: int) -> Stamp:
    """`height_pixels` is the height of a digit."""
    mask = _lettering(art.font, text)
    left, top, width, height = cv2.boundingRect(mask)
    size = max(round(width * height_pixels / height), 1), height_pixels
    how = cv2.INTER_AREA if height > height_pixels else cv2.INTER_NEAREST_EXACT
    small = cv2.resize(mask[top : top + height, left : left + width], size, interpolation=how)
    colours = np.full((*small.shape, 3), art.colours.text, dtype=np.uint8)
    return Stamp(colours, (small / 255).astype(np.float32))


def _lettering(font: str, text: str) -> NDArray[np.uint8]:
    """OpenCV's fonts change between its versions, so these are Pillow's two and one of our own."""
    if font == "pixel" and text.isdigit():
        rows = np.array([[*_SMALL_DIGITS.split()[int(digit)]] for digit in text], dtype=np.uint8).T
        return 255 * np.unpackbits(rows[..., None], axis=2)[..., 4:].reshape(5, -1)
    page, is_bitmap = Image.new("L", (30 * len(text) + 30, 50)), font in ("bitmap", "wide", "pixel")
    weight = int(font == "bold")
    ImageDraw.Draw(page).text((16, 4), text, 255, _font(is_bitmap), stroke_width=weight)
    if font == "slanted":
        page = page.transform(page.size, Image.Transform.AFFINE, (1, 0.25, 0, 0, 1, 0))
    return np.array(page).repeat(3, axis=1).repeat(2, axis=0) if font == "wide" else np.array(page)


@cache
def _font(is_bitmap: bool) -> ImageFont.ImageFont | ImageFont.FreeTypeFont:
    return ImageFont.load_default_imagefont() if is_bitmap else ImageFont.load_default(32)
