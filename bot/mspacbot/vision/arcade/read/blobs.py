"""The separate things on a picture's floor, and what can be measured of each by itself."""

import math
from functools import cached_property, lru_cache

import cv2
import numpy as np

from mspacbot.core.arrays import Bools, Box, Floats, Picture, Point
from mspacbot.core.joystick import Direction
from mspacbot.editions.arcade.lattice import MIDDLE_X, MIDDLE_Y, TILE
from mspacbot.editions.arcade.palette import COLOURS, GAPS, PALETTE
from mspacbot.vision.arcade.panel.text import gaps, union
from mspacbot.vision.arcade.read.redaction import boxes_of
from mspacbot.vision.arcade.scenery import BOARD_LINES, widened
from mspacbot.vision.place import crop

IS_PALE: Bools = PALETTE.min(axis=1) > 185

_IS_PUPIL = (PALETTE[:, 2] > PALETTE[:, :2].max(axis=1).astype(int) + 55) | (GAPS[0] < 70)
_CHROMA = np.diff(PALETTE.astype(float), axis=1)
_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
_BIT_WIDTH, _BIT_HEIGHT, _BIT_GAP = 6, 9, 4
"""Parts up to this width and height, such as eyes or digits, join across `_BIT_GAP` pixels."""
_FEWEST_PIXELS, _MOST_PARTS = 6, 60
_SPREAD_WEIGHT = 0.8
_BLEND_LEVELS, _MOST_SHARE = 36, 1.3
"""A blend may miss the line from the floor to its colour by a little more than palette rounding."""
_LEAST_GLANCE_PIXELS, _LEAST_MOUTH_SHARE = 0.5, 0.045
"""A mouth must move her centroid by `_LEAST_MOUTH_SHARE` of her size. Her bow moves it 0.035."""
_MIDDLE_PIXELS = 2.0
"""The most that a power pill may lie beside its tile's middle."""


class Blob:
    """One thing's pixels. Places count from their top left corner: pixel 0's middle is at 0.5."""

    def __init__(self, pixels: Picture, floor: int) -> None:
        self.pixels, self.floor = pixels, floor
        outlines = cv2.findContours(pixels, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        solid = cv2.drawContours(np.zeros_like(pixels), outlines, -1, (1,), cv2.FILLED)
        self._is_inner = np.asarray(cv2.erode(solid, _CROSS, borderValue=(0,))).view(np.bool_)
        counts = np.bincount(pixels.ravel(), minlength=len(PALETTE))
        inner = np.bincount(pixels[self._is_inner], minlength=len(PALETTE))
        counts[0] = inner[0] = 0
        self.colour = int((GAPS[floor] * (counts + inner)).argmax())
        """The colour of its body."""
        self.cover = np.maximum(_covers(self.colour, floor).take(pixels), self._is_inner)
        """The share of each pixel that the blob covers, from 0 to 1."""
        moments = cv2.moments(self.cover)
        self.area = area = max(moments["m00"], 1.0)
        self.centroid = Point(0.5 + moments["m10"] / area, 0.5 + moments["m01"] / area)
        self.width, self.height = (float(self.cover.max(axis=axis).sum()) for axis in (0, 1))
        self.breadth, self.size = sorted((self.width, self.height))
        self.marked = float(counts @ (shares_of(self.colour, floor) == 0) / counts.sum())
        """The share of its pixels that are not of the body's colour, such as a face."""
        mean_rgb = (counts @ PALETTE - counts.sum() * PALETTE[floor].astype(int)) / area
        weights = inner / max(inner.sum(), 1)
        spreads = _SPREAD_WEIGHT * np.sqrt(weights @ (_CHROMA - weights @ _CHROMA) ** 2)
        self.colouring: tuple[float, ...] = (*mean_rgb.tolist(), *spreads.tolist())
        """Its mean red, green and blue against the floor, and how much its hues vary."""

    @cached_property
    def circle(self) -> tuple[Point, float]:
        """The smallest circle round its body, which an open mouth does not move."""
        is_plain = self.marked < 0.4
        body = shares_of(self.colour, self.floor).take(self.pixels) if is_plain else self.cover
        body = body * widened(self._is_inner, 1, 1)
        padded = cv2.copyMakeBorder(body, 1, 1, 1, 1, cv2.BORDER_CONSTANT)
        points = cv2.findNonZero(cv2.inRange(cv2.resize(padded, None, fx=3, fy=3), 0.5, 1))
        if points is None:
            return self.centroid, self.size / 2
        (x, y), radius = cv2.minEnclosingCircle(points)
        return Point((x + 0.5) / 3 - 1, (y + 0.5) / 3 - 1), radius / 3

    @cached_property
    def mouth(self) -> Direction | None:
        (x, y), _ = self.circle
        return _way(x - self.centroid.x, y - self.centroid.y, _LEAST_MOUTH_SHARE * self.size)

    @cached_property
    def gaze(self) -> Direction | None:
        """The way from the whites of the eyes to the pupils."""
        pixels = self.pixels
        is_mark = (shares_of(self.colour, self.floor) == 0).take(pixels)
        is_mark &= self._is_inner | (pixels > 0)
        is_white = IS_PALE.take(pixels) & (is_mark | IS_PALE[self.colour])
        is_pupil = _IS_PUPIL.take(pixels) & is_mark & widened(is_white, 1, 1)
        is_white &= widened(is_pupil, 3, 3)  # A pale pill may touch the sprite.
        white, pupil = (cv2.moments(each.view(np.uint8)) for each in (is_white, is_pupil))
        if min(white["m00"], pupil["m00"]) < 2:
            return None
        right, down = (pupil[k] / pupil["m00"] - white[k] / white["m00"] for k in ("m10", "m01"))
        return _way(right, down, _LEAST_GLANCE_PIXELS)


def blobs_in(drawn: Picture, floor: int) -> list[tuple[Box, Blob]]:
    parts = sorted(box for box in boxes_of(drawn) if box.width * box.height > 2)[:_MOST_PARTS]
    groups: list[tuple[Box, bool]] = []
    for box in parts:
        is_bit = box.width <= _BIT_WIDTH and box.height <= _BIT_HEIGHT
        for other, has_only_bits in groups.copy():
            across = box.left - other.left - other.width
            if across < (_BIT_GAP if is_bit and has_only_bits else 0) and gaps(box, other)[1] < 0:
                groups.remove((other, has_only_bits))
                box, is_bit = union(box, other), is_bit and has_only_bits
        groups.append((box, is_bit))
    boxes = (box for box, _ in groups if box.width * box.height >= _FEWEST_PIXELS)
    return [(box, blob_of(crop(drawn, box), floor)) for box in boxes]


def blob_of(pixels: Picture, floor: int) -> Blob:
    return _cached_blob(pixels.tobytes(), len(pixels), floor)


def trimmed(template: Picture, floor: int = 0) -> Blob:
    return blob_of(crop(template, Box(*cv2.boundingRect(template))), floor)


@lru_cache(maxsize=256)
def shares_of(colour: int, floor: int) -> Floats:
    """For each palette colour, the share of `colour` in it, or 0 if it is no blend of `colour` with
    the floor. A sprite's smooth edges are such blends."""
    others = PALETTE.astype(np.float32) - PALETTE[floor]
    shares = others @ others[colour] / max(others[colour] @ others[colour], 1)
    misses = np.abs(others - shares[:, None] * others[colour]).max(axis=1)
    is_blend = (misses <= _BLEND_LEVELS) & (shares < _MOST_SHARE)
    is_blend[0] = is_blend[COLOURS:] = False
    return np.asarray(shares.clip(0, 1) * is_blend, np.float32)


def place_of(box: Box, point: Point) -> Point:
    """From a point in a box of the board to a place in the picture. A sprite's middle is the top
    right corner of the pixel that is its place."""
    return Point(box.left + point.x - 1, BOARD_LINES.start + box.top + point.y)


def from_middle(x: float, y: float) -> tuple[float, float]:
    """How far a place is right of its tile's middle, and below it."""
    half = TILE / 2
    return (x - MIDDLE_X + half) % TILE - half, (y - MIDDLE_Y + half) % TILE - half


def is_on_middle(x: float, y: float, within: float = _MIDDLE_PIXELS) -> bool:
    right, down = from_middle(x, y)
    return abs(right) <= within and abs(down) <= within


@lru_cache(maxsize=2048)
def _cached_blob(data: bytes, rows: int, floor: int) -> Blob:
    """Sprites show the same pixels again and again, so most are measured only once."""
    return Blob(np.frombuffer(data, np.uint8).reshape(rows, -1), floor)


@lru_cache(maxsize=256)
def _covers(colour: int, floor: int) -> Floats:
    """The contrast of each colour with the floor, as a share of this colour's."""
    covers = np.minimum(GAPS[floor] / max(GAPS.item(floor, colour), 1), 1, dtype=np.float32)
    covers[0] = 0
    return np.asarray(covers)


def _way(right: float, down: float, least: float) -> Direction | None:
    is_diagonal = min(abs(right), abs(down)) > 0.8 * max(abs(right), abs(down))
    if is_diagonal or math.hypot(right, down) < least:
        return None
    return max(Direction, key=lambda way: way.dx * right + way.dy * down)
