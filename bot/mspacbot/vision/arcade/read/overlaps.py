"""Sprites that touch or are partly hidden, found by their templates from the front to the back."""

from collections.abc import Container
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from mspacbot.core.arrays import Bools, Floats, Picture, Point
from mspacbot.vision.arcade.read.blobs import Blob
from mspacbot.vision.arcade.read.cast import Character, Sighting
from mspacbot.vision.arcade.read.guess import FRIGHTENED, Role
from mspacbot.vision.arcade.read.tints import shares_of

_FEWEST_PIXELS, _LEAST_SHARE = 7, 0.1
"""That must show of a sprite."""
_MOST_FLOOR_SHARE, _MOUTH_WEIGHT, _RIM_WEIGHT = 0.17, 0.25, 0.3
_TIE, _MOST_TIE_PIXELS = 0.3, 3
"""Places that score within the first are all as good. If they lie far apart, the tracker knows
better, unless the sprite is new."""
_SKETCH_WEIGHT, _FRUIT_WEIGHT = 0.5, 0.85
"""A sketch is only roughly right, as is her disc; and a ghost is the safer mistake."""
_NEW_WEIGHT = 0.8
"""Of the score of a character that was not in the last picture."""
_FEWEST_POSES, _POSE_PIXELS, _MARK_WEIGHT = 4, 5, 0.3
"""Her poses are tried once there are so many, up to so far from where a disc fits best."""


class _Template(NamedTuple):
    gains: Floats
    """For each pixel: by its share of the sprite's colour, by having any, by being floor, and by
    having another colour."""
    cover: Floats
    reach: Bools
    anchor: Point
    is_own: Bools
    """For each colour, whether the sprite has it."""


class _Match(NamedTuple):
    score: float
    who: Character
    template: _Template
    left: int
    top: int
    place: Point | None


def anchor_of(blob: Blob, role: Role) -> Point:
    """The point of a blob that lies on its sprite's middle."""
    if role is Role.PLAYER:
        return blob.centre
    if role is Role.FRUIT:
        return Point(blob.pixels.shape[1] // 2, len(blob.pixels) // 2)
    if role is Role.EYES:  # They are high in the face, and move a little as they look.
        x, y = (0, 0) if blob.gaze is None else (blob.gaze.dx, blob.gaze.dy)
        return Point(blob.centroid.x - x, blob.centroid.y + 1.5 - y)
    return blob.centroid


def take_apart(
    drawn: Picture,
    is_floor: Bools,
    cast: list[Character],
    present: Container[Character],
    floor: int,
    most: int,
) -> list[Sighting]:
    """Places are in `drawn`, which loses the pixels that are explained. What is neither in it nor
    floor is unknown: a wall, a pill, or beyond the board. Those that were `present` in the last
    picture are preferred."""
    sightings = []
    for _ in range(most):
        counts = np.bincount(drawn.ravel(), minlength=256)
        best = None
        hopes = [(float(counts @ shares_of(who.looks[0].colour, floor)), who) for who in cast]
        for hope, who in sorted(hopes, key=lambda each: -each[0]):
            if hope >= _fewest_pixels(who) and (best is None or best.score < hope):
                match = _match(drawn, is_floor, who, floor, 1 if who in present else _NEW_WEIGHT)
                best = match if match and (best is None or match.score > best.score) else best
        if best is None:
            break
        reach, is_own = best.template.reach, best.template.is_own
        area = drawn[best.top :, best.left :][: len(reach), : reach.shape[1]]
        area[reach & is_own.take(area)] = 0
        sightings += [Sighting(best.who, *best.place)] if best.place else []
        if not best.who.record.sightings and best.who.role not in FRIGHTENED:
            cast = [who for who in cast if who is not best.who]  # Or any bar would be a queue.
    return sightings


def _fewest_pixels(who: Character) -> float:
    """A stranger is sought only where its colour is plain."""
    return max(_FEWEST_PIXELS, _LEAST_SHARE * who.looks[0].area * bool(who.record.sightings))


def _match(
    drawn: Picture, is_floor: Bools, who: Character, floor: int, weight: float
) -> _Match | None:
    """The score is how much a sprite there lessens the squared error of the known pixels."""
    template, look = _template_of(who.looks[0], who.role), who.looks[0]
    shares = shares_of(look.colour, floor).take(drawn)
    if any(np.less(drawn.shape, template.cover.shape)):
        return None
    is_mark = (drawn > 0) & (shares == 0)
    layers = cv2.merge(
        [shares, np.sign(shares), is_floor.astype(np.float32), is_mark.astype(np.float32)]
    )
    # Rounded, so that the order of a sum cannot settle a tie.
    scores = np.round(cv2.matchTemplate(layers, template.gains, cv2.TM_CCORR), 2)
    _, score, _, (left, top) = cv2.minMaxLoc(scores)
    rows, columns = template.cover.shape
    under = np.s_[top : top + rows, left : left + columns]
    bare = (template.cover**2)[is_floor[under]].sum() * (
        _MOUTH_WEIGHT / 2 if who.role is Role.PLAYER else 1
    )
    has_poses = who.role is Role.PLAYER and len(who.poses) >= _FEWEST_POSES
    bare *= 1 if who.record.sightings and not has_poses else _SKETCH_WEIGHT
    shown = float((shares[under] * template.cover).sum())
    if shown < _fewest_pixels(who) or bare > _MOST_FLOOR_SHARE * shown + 3:
        return None
    ties = np.argwhere(scores >= score - _TIE)
    ties = ties[np.abs(ties - (top, left)).max(axis=1) <= 2 * _MOST_TIE_PIXELS]
    y, x = ties.mean(axis=0) + template.anchor[::-1]
    is_placed = np.ptp(ties, axis=0).max() <= _MOST_TIE_PIXELS or not who.record.sightings
    place = Point(float(x), float(y)) if is_placed else None
    if place and has_poses:
        place = _place_by_pose(np.asarray(layers, np.float32), place, tuple(who.poses.values()))
    score *= _FRUIT_WEIGHT if who.role is Role.FRUIT and not who.record.sightings else 1
    return _Match(weight * score, who, template, left, top, place)


def _place_by_pose(layers: Floats, about: Point, poses: tuple[Blob, ...]) -> Point:
    """A disc can slide over her open mouth, or onto a power pill. Her own shapes cannot."""
    gains, anchors = _stacked(poses)
    side = gains.shape[1]
    left, top = (int(each) - side // 2 - _POSE_PIXELS for each in about)
    area = np.zeros((side + 2 * _POSE_PIXELS,) * 2 + layers.shape[2:], np.float32)
    part = layers[max(top, 0) : top + len(area), max(left, 0) : left + len(area)]
    area[max(-top, 0) :, max(-left, 0) :][: len(part), : part.shape[1]] = part
    windows = sliding_window_view(area, gains.shape[1:])[:, :, 0]
    scores = np.tensordot(windows, gains, ((2, 3, 4), (1, 2, 3))).round(2)
    down, right, pose = np.unravel_index(scores.argmax(), scores.shape)
    return Point(*(anchors[pose] + (left + right, top + down)).tolist())


@lru_cache(maxsize=1)
def _stacked(poses: tuple[Blob, ...]) -> tuple[Floats, Floats]:
    """The gains of each in a square of one size, with her middle near its own; and that middle."""
    side = max(max(pose.pixels.shape) for pose in poses) + 6
    gains, anchors = np.zeros((len(poses), side, side, 4), np.float32), np.zeros((len(poses), 2))
    for index, pose in enumerate(poses):
        body = shares_of(pose.colour, pose.floor).take(pose.pixels)
        marks = _MARK_WEIGHT * pose.cover * (body == 0)
        left, top = (
            min(max(side // 2 - int(middle), 0), side - size)
            for middle, size in zip(pose.centre, body.shape[::-1], strict=True)
        )
        square = gains[index, top:, left:][: len(body), : body.shape[1]]
        square[:] = np.dstack([2 * body, -(body**2), -(pose.cover**2), marks])
        anchors[index] = np.add(pose.centre, (left, top))
    return gains, anchors


@lru_cache(maxsize=128)
def _template_of(look: Blob, role: Role) -> _Template:
    cover, (x, y), weight = np.pad(look.cover, 2), np.add(anchor_of(look, role), 2), 1.0
    if role is Role.PLAYER:  # Her mouth may be anywhere, so she is a disc that may show floor.
        side = 2 * round(look.radius) + 4
        x = y = side / 2
        radii = np.hypot(*np.indices((side, side), np.float32) + 0.5 - x)
        cover, weight = (look.radius + 0.45 - radii).clip(0, 1).astype(np.float32), _MOUTH_WEIGHT
    reach = cv2.dilate((cover > 0).view(np.uint8), np.ones((3, 3), np.uint8)) > 0
    # Of sprites that share a colour, only those at the ends of their row have a place of their own.
    on_floor = _RIM_WEIGHT * (reach & (cover == 0)) - weight * cover**2
    face = np.zeros_like(cover)
    if role in FRIGHTENED:  # Their faces, unlike eyes, stay in one place.
        face = np.pad((look.pixels > 0) & (shares_of(look.colour, look.floor)[look.pixels] == 0), 2)
    gains = np.dstack([2 * cover, -(cover**2), on_floor, face]).astype(np.float32)
    colours = np.flatnonzero(np.bincount(look.pixels.ravel())[1:]) + 1
    is_own = np.any([shares_of(int(each), look.floor) > 0 for each in colours], axis=0)
    return _Template(gains, cover, reach, Point(float(x), float(y)), is_own)
