"""Sprites that touch or are partly hidden, found by their templates from the front to the back."""

from collections.abc import Container
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mspacbot.core.arrays import Bools, Floats, Ints, Picture, Point
from mspacbot.core.compiled import inline_kernel, kernel
from mspacbot.editions.arcade.palette import COLOURS
from mspacbot.vision.arcade.read.blobs import Blob, shares_of
from mspacbot.vision.arcade.read.cast import Character, Sighting
from mspacbot.vision.arcade.read.guess import FRIGHTENED, Role
from mspacbot.vision.arcade.scenery import widened

FLOOR = 255
"""Stands for bare floor in an area that is fitted. There 0 is unknown: a wall, a pill, a pixel
beyond the board, or one that a sprite in front has explained."""

_FEWEST_PIXELS, _LEAST_SHARE, _TWINS_SHARE = 7, 0.1, 0.45
"""A match must show this many pixels, and this share of the sprite: more for a named one's twin."""
_MOST_FLOOR_SHARE, _MOUTH_WEIGHT, _RIM_WEIGHT, _MARK_WEIGHT = 0.17, 0.25, 0.3, 0.3
_UNIT, _SHARE_STEPS = 100, 8
"""Scores are integers, `_UNIT` to a pixel, so that every machine settles a tie alike."""
_TIE, _MOST_TIE_PIXELS = 30, 3
"""Places that score within `_TIE` of the best are tied. If they spread over more than
`_MOST_TIE_PIXELS`, the sprite is left out, since the tracker knows its place better."""
_SKETCH_WEIGHT, _FRUIT_WEIGHT = 0.5, 0.85
"""Bare floor under a sketch or her disc counts for `_SKETCH_WEIGHT`, since those are rough. A
sketched fruit's score is scaled by `_FRUIT_WEIGHT`, since a ghost is the safer mistake."""
_NEW_WEIGHT = 0.8
"""The factor on the score of a character that was not in the last picture."""
_FEWEST_POSES, _POSE_PIXELS = 4, 5
"""Her poses are tried once she has this many, within this many pixels of the best disc."""


class Search(NamedTuple):
    cast: list[Character]
    present: Container[Character]
    """The characters in the last picture, which are preferred."""
    others: list[Sighting]
    """What has been found elsewhere in this picture."""
    most: int = 9


class _Template(NamedTuple):
    kinds: Picture
    """For each colour: 0 if unknown, 1 if floor, 2 if foreign, then by its share of the body's."""
    gains: Ints
    """For each pixel and colour kind: how much the sprite lessens the squared error."""
    cover: Floats
    reach: Bools
    anchor: Point
    is_own: Bools
    """For each colour, whether the sprite has it."""


class _Match(NamedTuple):
    score: float
    who: Character
    template: _Template
    under: Picture
    place: Point | None


def anchor_of(blob: Blob, role: Role) -> Point:
    """The point of a blob that lies on its sprite's middle."""
    if role is Role.PLAYER:
        return blob.circle[0]
    if role is Role.FRUIT:
        return Point(blob.pixels.shape[1] // 2, len(blob.pixels) // 2)
    if role is Role.EYES:  # They are high in the face, and move a little as they look.
        x, y = (0, 0) if blob.gaze is None else (blob.gaze.dx, blob.gaze.dy)
        return Point(blob.centroid.x - x, blob.centroid.y + 1.5 - y)
    return blob.centroid


def take_apart(area: Picture, search: Search, floor: int) -> list[Sighting]:
    """Find sprites in `area`, best fit first, and erase their pixels. Places are in `area`."""
    (cast, present, others, most), found = search, list[Sighting]()
    for _ in range(most):
        counts, best = np.bincount(area.ravel(), minlength=256).astype(np.float32), None
        if counts[1:FLOOR].sum() < _FEWEST_PIXELS:
            break
        upper_bounds = [(float(counts @ shares_of(who.usual.colour, floor)), who) for who in cast]
        for bound, who in sorted(upper_bounds, key=lambda each: -each[0]):
            fewest = _fewest_pixels(who, others + found)
            if bound >= fewest and (best is None or best.score < bound):
                match = _match(area, who, fewest, 1 if who in present else _NEW_WEIGHT)
                best = match if match and (best is None or match.score > best.score) else best
        if best is None:
            break
        best.under[best.template.reach & best.template.is_own.take(best.under)] = 0
        found += [Sighting(best.who, *best.place)] if best.place else []
        # She is found only once. So is a sketch, or any bar would read as a queue of sprites.
        if best.who.role is Role.PLAYER or (best.who.is_sketch and best.who.role not in FRIGHTENED):
            cast = [who for who in cast if who is not best.who]
    return found


def _fewest_pixels(who: Character, found: list[Sighting]) -> float:
    """How many pixels must show. A sketch is made only where its colour is clear, so it needs no
    share. A named ghost needs more to be found twice: part of a cherry can pass for a red one."""
    is_twin = who.record.name and any(each.who is who for each in found)
    share = _TWINS_SHARE if is_twin else _LEAST_SHARE * (not who.is_sketch)
    return max(_FEWEST_PIXELS, share * who.usual.area)


def _match(area: Picture, who: Character, fewest: float, weight: float) -> _Match | None:
    usual, is_her, is_sketch = who.usual, who.role is Role.PLAYER, who.is_sketch
    template = _template_of(usual, who.role, is_her)
    rows, columns = template.cover.shape
    if rows > len(area) or columns > area.shape[1]:
        return None
    score, left, top, x, y, spread = _best_place(area, template.kinds, template.gains)
    under = area[top : top + rows, left : left + columns]
    has_poses = len(who.poses) >= _FEWEST_POSES
    shown = float(np.vdot(shares_of(usual.colour, usual.floor).take(under), template.cover))
    bare = float(np.square(template.cover[under == FLOOR]).sum())
    bare *= (_MOUTH_WEIGHT / 2 if is_her else 1) * (_SKETCH_WEIGHT if is_sketch or has_poses else 1)
    if shown < fewest or bare > _MOST_FLOOR_SHARE * shown + 3:
        return None
    place = Point(x + template.anchor.x, y + template.anchor.y)
    is_placed = spread <= _MOST_TIE_PIXELS or is_sketch
    if is_placed and is_her and has_poses:
        place = max(_fit_pose(area, pose, place) for pose in who.poses.values())[1]
    weight *= _FRUIT_WEIGHT if who.role is Role.FRUIT and is_sketch else 1
    return _Match(weight * score / _UNIT, who, template, under, place if is_placed else None)


def _fit_pose(area: Picture, pose: Blob, about: Point) -> tuple[int, Point]:
    """Fit one of her poses. Unlike a disc, it cannot slide over her mouth or onto a power pill."""
    kinds, gains, _, _, anchor, _ = _template_of(pose, Role.PLAYER, False)
    left, top = (max(round(a - b) - _POSE_PIXELS, 0) for a, b in zip(about, anchor, strict=True))
    part = area[top:, left:][: len(gains) + 2 * _POSE_PIXELS, : gains.shape[1] + 2 * _POSE_PIXELS]
    if len(part) < len(gains) or part.shape[1] < gains.shape[1]:
        return -1, about
    score, x, y, *_ = _best_place(np.ascontiguousarray(part), kinds, gains)
    return score, Point(left + x + anchor.x, top + y + anchor.y)


@kernel
def _best_place(
    area: Picture, kinds: Picture, gains: Ints
) -> tuple[int, int, int, float, float, int]:
    """The best score, its left and top, the mean x and y of the places that tie, and their spread.
    Every second place is tried, and then all places round the best of those."""
    rows, columns = len(area) - len(gains) + 1, area.shape[1] - gains.shape[1] + 1
    scores, seen = np.full((rows, columns), -(1 << 30)), np.empty_like(area)
    for y in range(len(area)):
        for x in range(area.shape[1]):
            seen[y, x] = kinds[area[y, x]]
    top, left, reach = 0, 0, rows + columns
    for step in (2, 1):
        first_y, first_x = max(top - reach, 0), max(left - reach, 0)
        end_y, end_x = min(top + reach + 1, rows), min(left + reach + 1, columns)
        for y in range(first_y, end_y, step):
            for x in range(first_x, end_x, step):
                scores[y, x] = _score_at(seen, gains, x, y)
                if scores[y, x] > scores[top, left]:
                    top, left = y, x
        reach = 2
    ties, sum_x, sum_y, low_x, high_x, low_y, high_y = 0, 0, 0, left, left, top, top
    for y in range(max(top - 2 * _MOST_TIE_PIXELS, 0), min(top + 2 * _MOST_TIE_PIXELS + 1, rows)):
        for x in range(columns):
            if abs(x - left) <= 2 * _MOST_TIE_PIXELS and scores[y, x] >= scores[top, left] - _TIE:
                ties, sum_x, sum_y = ties + 1, sum_x + x, sum_y + y
                low_x, high_x = min(low_x, x), max(high_x, x)
                low_y, high_y = min(low_y, y), max(high_y, y)
    spread = max(high_x - low_x, high_y - low_y)
    return scores[top, left], left, top, sum_x / ties, sum_y / ties, spread


@inline_kernel
def _score_at(seen: Picture, gains: Ints, left: int, top: int) -> int:
    score = 0
    for y in range(len(gains)):
        line = seen[top + y, left:]
        for x in range(gains.shape[1]):
            score += gains[y, x, line[x]]
    return score


@lru_cache(maxsize=128)
def _template_of(blob: Blob, role: Role, is_disc: bool) -> _Template:
    """Her mouth may be anywhere, so she is first sought as a disc that may show floor."""
    shares = shares_of(blob.colour, blob.floor)
    cover, (x, y) = np.pad(blob.cover, 1), np.add(anchor_of(blob, role), 1)
    marks = np.pad((blob.pixels > 0) & (shares.take(blob.pixels) == 0), 1)
    # Eyes move about in a ghost's face, but her bow and an edible ghost's face stay in one place.
    on_marks = marks * (_MARK_WEIGHT if role is Role.PLAYER else role in FRIGHTENED)
    if is_disc:
        side = 2 * round(radius := blob.circle[1]) + 4
        x = y = side / 2
        radii = np.hypot(*np.indices((side, side), np.float32) + 0.5 - x)
        cover, on_marks = (radius + 0.45 - radii).clip(0, 1).astype(np.float32), 0 * radii
    body = cover * ~marks if role is Role.PLAYER and not is_disc else cover
    reach = widened(cover > 0, 1, 1)
    # Floor round the rim scores, since in a row of one colour only the ends can be placed.
    rim = reach & (cover == 0) & (is_disc or role is not Role.PLAYER)
    on_floor = _RIM_WEIGHT * rim - (_MOUTH_WEIGHT if is_disc else 1) * cover**2
    steps = np.arange(1, _SHARE_STEPS + 1) / _SHARE_STEPS
    on_body = body[..., None] * (2 * steps - body[..., None])
    gains = np.dstack([0 * cover, on_floor, on_marks, on_body])
    kinds = (2 + np.ceil(_SHARE_STEPS * shares - 0.01)).astype(np.uint8)
    kinds[0], kinds[COLOURS:], kinds[FLOOR] = 0, 0, 1
    colours = np.flatnonzero(np.bincount(blob.pixels.ravel())[1:]) + 1
    is_own = np.any([shares_of(int(each), blob.floor) > 0 for each in colours], axis=0)
    anchor = Point(float(x), float(y))
    return _Template(kinds, np.rint(_UNIT * gains).astype(np.int16), cover, reach, anchor, is_own)
