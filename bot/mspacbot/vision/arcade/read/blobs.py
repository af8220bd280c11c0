"""The separate things on a picture's floor, and what can be measured of each by itself."""

import math
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from mspacbot.core.arrays import Bools, Box, Floats, Picture, Point
from mspacbot.core.joystick import Direction
from mspacbot.editions.arcade.palette import GAPS, PALETTE
from mspacbot.vision.arcade.read.redaction import boxes_of
from mspacbot.vision.arcade.read.tints import shares_of
from mspacbot.vision.arcade.scenery import widened
from mspacbot.vision.place import crop

IS_PALE: Bools = PALETTE.min(axis=1) > 185

_IS_PUPIL = (PALETTE[:, 2] > PALETTE[:, :2].max(axis=1).astype(int) + 55) | (GAPS[0] < 70)
_BIT_WIDTH, _BIT_HEIGHT, _BIT_GAP = 6, 9, 4
"""Parts as small as an eye or a digit belong together, up to that far apart."""
_SPREAD_WEIGHT = 0.8
_FEWEST_PIXELS, _MOST_PARTS = 6, 60
_LEAST_GLANCE_PIXELS, _LEAST_MOUTH_SHARE = 0.5, 0.045
"""The second is of her size. With her mouth shut, her bow alone moves her weight by 0.035."""


@dataclass(frozen=True, eq=False)
class Blob:
    """Places are from the top left corner of `pixels`, whose first has its middle at a half."""

    pixels: Picture
    floor: int
    colour: int
    """Of its body."""
    colouring: tuple[float, ...]
    """Its mean red, green and blue against the floor, and how much its hues vary."""
    cover: Floats
    """How much of each pixel it takes up."""
    width: float
    height: float
    area: float
    marked: float
    """The share of it that is not of the body's colour, such as a face."""
    centroid: Point
    centre: Point
    """Of the smallest circle round its body, which an open mouth does not move."""
    radius: float
    gaze: Direction | None
    mouth: Direction | None

    @property
    def size(self) -> float:
        return max(self.width, self.height)


def blobs_in(drawn: Picture, floor: int) -> list[tuple[Box, Blob]]:
    parts = sorted(box for box in boxes_of(drawn) if box.width * box.height > 2)[:_MOST_PARTS]
    groups: list[tuple[Box, bool]] = []
    for box in parts:
        is_bit = box.width <= _BIT_WIDTH and box.height <= _BIT_HEIGHT
        for other, has_only_bits in groups.copy():
            across = box.left - other.left - other.width
            down = max(box.top - other.top - other.height, other.top - box.top - box.height)
            if down < 0 and across < (_BIT_GAP if is_bit and has_only_bits else 0):
                groups.remove((other, has_only_bits))
                box, is_bit = _round_both(box, other), is_bit and has_only_bits
        groups.append((box, is_bit))
    boxes = (box for box, _ in groups if box.width * box.height >= _FEWEST_PIXELS)
    return [(box, blob_of(crop(drawn, box), floor)) for box in boxes]


def blob_of(pixels: Picture, floor: int) -> Blob:
    return _measure(pixels.tobytes(), len(pixels), floor)


def filled(mask: Bools) -> Bools:
    """With its holes."""
    solid = mask.astype(np.uint8)
    outlines = cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return np.asarray(cv2.drawContours(solid, outlines, -1, (1,), cv2.FILLED)).view(np.bool_)


def _round_both(one: Box, other: Box) -> Box:
    left, top = min(one.left, other.left), min(one.top, other.top)
    right = max(one.left + one.width, other.left + other.width)
    return Box(left, top, right - left, max(one.top + one.height, other.top + other.height) - top)


@lru_cache(maxsize=2048)
def _measure(data: bytes, rows: int, floor: int) -> Blob:
    """Sprites show the same pixels again and again, so most are measured only once."""
    pixels = np.frombuffer(data, np.uint8).reshape(rows, -1)
    is_drawn = pixels > 0
    solid = filled(is_drawn)
    cross = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
    is_inner = cv2.erode(solid.view(np.uint8), cross, borderValue=(0,)) > 0
    contrasts = GAPS[floor].take(pixels) * is_drawn
    colour = int(
        np.bincount(pixels.ravel(), (contrasts * (0.002 + 0.002 * is_inner)).ravel()).argmax()
    )
    cover = np.maximum(np.minimum(contrasts / max(GAPS.item(floor, colour), 1), 1), is_inner)
    body = shares_of(colour, floor).take(pixels)
    area, moments = float(cover.sum()), cv2.moments(cover)
    mean_rgb = (PALETTE[pixels[is_drawn]] - PALETTE[floor].astype(float)).sum(axis=0) / max(area, 1)
    chroma = np.diff(PALETTE[pixels[is_inner & is_drawn]].astype(float), axis=1)
    spreads = _SPREAD_WEIGHT * chroma.std(axis=0) if len(chroma) else np.zeros(2)
    marked = float(np.mean(body[is_drawn] == 0))
    centroid = Point(*(0.5 + moments[each] / max(area, 1e-6) for each in ("m10", "m01")))
    (x, y), radius = _circle_round(
        np.where(widened(is_inner, 1, 1), body if marked < 0.4 else cover, 0)
    )
    width, height = (float(cover.max(axis=axis).sum()) for axis in (0, 1))
    mouth = _way(x - centroid.x, y - centroid.y, _LEAST_MOUTH_SHARE * max(width, height))
    return Blob(
        *(
            pixels,
            floor,
            colour,
            (*mean_rgb.tolist(), *spreads.tolist()),
            cover.astype(np.float32),
            width,
            height,
            area,
            marked,
            centroid,
        ),
        *(Point(x, y), radius),
        _gaze(pixels, solid & (is_inner | is_drawn) & (body == 0), colour),
        mouth,
    )


def _circle_round(cover: Floats) -> tuple[Point, float]:
    """To a third of a pixel."""
    padded = cv2.copyMakeBorder(cover.astype(np.float32), 1, 1, 1, 1, cv2.BORDER_CONSTANT)
    points = cv2.findNonZero(cv2.inRange(cv2.resize(padded, None, fx=3, fy=3), 0.5, 1))
    if points is None:
        return Point(cover.shape[1] / 2, len(cover) / 2), len(cover) / 2
    (x, y), radius = cv2.minEnclosingCircle(points)
    return Point((x + 0.5) / 3 - 1, (y + 0.5) / 3 - 1), radius / 3


def _gaze(pixels: Picture, is_mark: Bools, colour: int) -> Direction | None:
    """From the whites of the eyes to the pupils."""
    is_white = IS_PALE.take(pixels) & (is_mark | IS_PALE[colour])
    is_pupil = _IS_PUPIL.take(pixels) & is_mark & widened(is_white, 1, 1)
    is_white &= widened(is_pupil, 3, 3)  # A pale pill may touch it.
    whites, pupils = (cv2.moments(each.view(np.uint8)) for each in (is_white, is_pupil))
    if min(whites["m00"], pupils["m00"]) < 2:
        return None
    right, down = (pupils[k] / pupils["m00"] - whites[k] / whites["m00"] for k in ("m10", "m01"))
    return _way(right, down, _LEAST_GLANCE_PIXELS)


def _way(right: float, down: float, least: float) -> Direction | None:
    if math.hypot(right, down) < least or min(abs(right), abs(down)) > 0.8 * max(
        abs(right), abs(down)
    ):
        return None
    return max(Direction, key=lambda way: way.dx * right + way.dy * down)
