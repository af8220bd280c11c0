"""Which characters a picture shows, and where. A sprite that is new joins the cast."""

from statistics import median
from typing import NamedTuple

import numpy as np

from mspacbot.core.arrays import Box, Point
from mspacbot.editions.arcade.lattice import TILE
from mspacbot.editions.arcade.palette import GAPS
from mspacbot.vision.arcade.read.blobs import Blob, is_on_middle, place_of, shares_of
from mspacbot.vision.arcade.read.canvas import Canvas, Patch
from mspacbot.vision.arcade.read.cast import (
    MOST_SPRITE_PIXELS,
    STEP_PIXELS,
    Cast,
    Character,
    Sighting,
    is_same_colour,
)
from mspacbot.vision.arcade.read.fitting import Search, anchor_of
from mspacbot.vision.arcade.read.fright import Fright
from mspacbot.vision.arcade.read.guess import (
    FRIGHTENED,
    MACHINES_SIZE,
    Role,
    is_flat,
    is_plain_spot,
    sketches,
)

_MOVERS = Role.PLAYER, Role.GHOST, *FRIGHTENED
_MOST_USUAL_SIZE, _THINNEST_PIXELS, _EDGE_PIXELS = 18.5, 2.5, 2
_MOST_LEFT_SHARE = 0.25
"""A blob is made of known sprites if they leave less than this share of it unexplained."""
_PLAIN_SHARE, _SHADE_SHARE, _SCRAP_SHARE, _HER_LEVELS = 0.35, 0.8, 0.6, 52
_MOST_GROWTH = 1.3
"""A new pose may be up to this many times the sprite's usual size."""
_POINTS_SHARE = 0.85
"""Points are wider than this share of a sprite's size, and eyes are not."""


class Past(NamedTuple):
    """What the pictures before have shown."""

    sightings: list[Sighting]
    her: tuple[float, float] | None
    fright: Fright


class Scene:
    """The sprites of one picture. Known ones are found first, then new ones, then crowds."""

    def __init__(self, canvas: Canvas, cast: Cast, past: Past) -> None:
        self._canvas, self._cast, self._past = canvas, cast, past
        self._movers = [each for each in past.sightings if each.who.role is not Role.POWER_PILL]
        self.sightings: list[Sighting] = []
        self.points: list[Point] = []
        """The places of numbers in the maze, such as the points for an eaten ghost."""
        self.unexplained = 0
        """How many drawn pixels no sprite explains."""
        patches = canvas.patches()
        if patches and not cast.usual_size:
            cast.take_size(_usual_size(patches))
        self.sizes = [each.blob.size for each in patches if each.is_off and _is_single(each.blob)]
        if strange := [each for each in patches if not self._take_known(each)]:
            expected = self._expected()
            for patch in [each for each in strange if not self._take_new(each, expected)]:
                self._take_crowd(patch)

    def _take_known(self, patch: Patch) -> bool:
        size, (box, blob, _, _, edge_pixels) = self._cast.usual_size, patch
        if is_flat(blob, size) and _POINTS_SHARE * size < blob.width < MOST_SPRITE_PIXELS:
            is_thin = blob.height > 4 and blob.area < 0.9 * blob.width * blob.height
            if is_thin and edge_pixels >= _EDGE_PIXELS and not self._is_her_colour(blob):
                self.points.append(place_of(box, Point(box.width / 2, box.height / 2)))
                return True
        who = self._power_pill_at(patch) or (self._owner_of(patch) if edge_pixels else None)
        if who:
            self._add(who, box, blob)
        return who is not None

    def _power_pill_at(self, patch: Patch) -> Character | None:
        """A power pill may throb or fade, so it is known by its tile, unless a sprite is near."""
        _, blob, (x, y), is_off, _ = patch
        if is_off or (x // TILE, y // TILE) not in self._past.fright.power_places:
            return None
        is_clear = all(each.pixels_to(x, y) >= 1.5 * TILE for each in self._movers)
        who = next((each for each in self._cast.characters if each.role is Role.POWER_PILL), None)
        is_small = who and blob.size < max(who.usual.size + 1.5, 0.8 * self._cast.usual_size)
        return who if is_small and is_clear else None

    def _take_new(self, patch: Patch, expected: list[Character]) -> bool:
        """Account for a patch that matches no template. False if it must be fitted as a crowd."""
        size, (box, blob, place, is_off, edge_pixels) = self._cast.usual_size, patch
        if max(box[2:]) > MOST_SPRITE_PIXELS or edge_pixels < _EDGE_PIXELS:
            return False
        if blob.breadth < _THINNEST_PIXELS:
            return True
        if self._may_be_points(place, 1.5 * TILE, []) and not self._is_her_colour(blob):
            is_low = blob.height < 0.6 * size  # If taller, a sprite lies beside the points.
            self.points += [place] * is_low
            return is_low
        reach = (blob.size + size) / 2
        near = [each for each in self._past.sightings if each.pixels_to(*place) < reach]
        if len(near) > 1 and any(each.who.role in _MOVERS for each in near):
            return False
        was_alone = len(near) == 1 and near[0].blob and near[0].pixels_to(*place) <= STEP_PIXELS
        has_grown = not was_alone or blob.size > _MOST_GROWTH * near[0].who.usual.size
        if has_grown and self._looks_crowded(blob):
            return False
        former = near[0].who if was_alone else None
        sightings = self._crowd_in(box, blob, expected, former)
        if former and self._is_new_pose(former, blob, sightings):
            self._add(self._cast.learn(blob, who=former), box, blob)
            return True
        if sightings:
            self.sightings += sightings
            return True
        # While ghosts may be turning edible, a likeness to a deadly ghost says little.
        unlike = [Role.GHOST] * self._past.fright.may_begin + [Role.POWER_PILL] * is_off
        unlike += FRIGHTENED * self._past.fright.is_ruled_out
        self._add(self._owner_of(patch) or self._cast.learn(blob, unlike), box, blob)
        return True

    def _is_new_pose(self, former: Character, blob: Blob, parts: list[Sighting]) -> bool:
        """Whether she has taken a new pose, or eyes have come out from under an edible ghost."""
        if former.role is Role.PLAYER:
            return len(parts) == 1 and not former.is_swollen(blob)
        return former.is_proven_edible and not parts and blob.colour == former.usual.colour

    def _take_crowd(self, patch: Patch) -> None:
        """Fit templates to a crowd. A body of a colour that no character has gets our own shape."""
        cast, size, past = self._expected(), self._cast.usual_size, self._past
        blob, is_cut, others = patch.blob, patch.edge_pixels < _EDGE_PIXELS, list[Character]()
        if not is_cut:  # No sprite of a row is broader than the row.
            size = min(size, max(blob.breadth, 0.7 * size))
        has_points = past.fright.was_on and past.her and not _has_her(past.sightings)
        is_first = not past.sightings
        for colour in [] if has_points else self._canvas.bodies(blob, size, is_cut and is_first):
            own, *own_fruits = sketches(colour, round(size), self._canvas.floor)
            fruits = map(self._cast.candidate, own_fruits if is_first != is_cut else ())
            others += [who for who in fruits if who.role is Role.FRUIT]
            if is_cut and not (is_first or past.fright.was_on):  # No new ghost enters at an edge.
                continue
            candidate = self._cast.candidate(own)
            movers = (who.usual for who in cast if who.usual.size > 0.8 * size)
            if any(is_same_colour(own, each) or _is_shade(colour, each) for each in movers):
                continue
            is_most_like_her = np.argmin(candidate.record.costs) == Role.PLAYER
            if is_most_like_her and all(who.role is not Role.PLAYER for who in cast):
                candidate.role = Role.PLAYER
            elif candidate.role in FRIGHTENED and past.fright.is_ruled_out:
                candidate.role = Role.GHOST
            cast.append(candidate)
        sightings, left = self._fit(patch.box, cast + others)
        self.sightings += sightings
        self.unexplained += left * (not is_cut)

    def _add(self, who: Character, box: Box, blob: Blob) -> None:
        """Add a sighting. If something may be joined to the blob, place it by its template."""
        sighting = Sighting(who, *place_of(box, anchor_of(blob, who.role)), blob)
        if who.role in _MOVERS and who.is_known and self._past.fright.may_spoil(sighting):
            found, _ = self._canvas.fit(box, Search([who], [who], [], most=1))
            sighting = found[0]._replace(blob=blob) if found else sighting
        self.sightings.append(sighting)

    def _owner_of(self, patch: Patch) -> Character | None:
        """The matching character. Off a tile's middle, what matches the power pills is a ghost that
        looks like them, and must not make ghosts of them all."""
        who = self._cast.known(patch.blob)
        is_pills = who and who.role is Role.POWER_PILL and who.record.most_at_once > 1
        return None if is_pills and patch.is_off else who

    def _expected(self) -> list[Character]:
        """The characters whose templates are tried on a crowd."""
        cast = [who for who in self._cast.characters if not self._is_scrap(who)]
        present = {each.who for each in (*self._past.sightings, *self.sightings)}
        return [who for who in cast if who.is_known or who in present]

    def _is_scrap(self, who: Character) -> bool:
        """Whether it is a letter or a bit of wall, which would fit many times into a sprite."""
        is_thin = who.usual.breadth < _SCRAP_SHARE * self._cast.usual_size
        is_idle = who.role in _MOVERS and who.record.travel < TILE
        return who.role is Role.NOTHING or (is_thin and is_idle)

    def _looks_crowded(self, blob: Blob) -> bool:
        size = self._cast.usual_size
        is_long = blob.size > max(1.45 * blob.breadth, 1.2 * size)
        is_mixed = blob.size > 1.15 * size and len(self._canvas.bodies(blob, size)) > 1
        return is_long or is_mixed or blob.size > 1.5 * size

    def _crowd_in(
        self, box: Box, blob: Blob, expected: list[Character], former: Character | None
    ) -> list[Sighting]:
        """The known sprites that make up a blob, if they do. `former` stood there alone before."""
        floor = self._canvas.floor
        like = {who for who in expected if shares_of(who.usual.colour, floor)[blob.colour] > 0.8}
        is_larger = all(blob.size > median(each.size for each in who.templates) + 1 for who in like)
        if not like or not (is_larger or blob.marked > _PLAIN_SHARE):
            return []
        sightings, left = self._fit(box, expected)
        found = {each.who for each in sightings if each.who.role in _MOVERS}
        is_explained = found and left < _MOST_LEFT_SHARE * blob.area
        if former:  # The blob is a new pose of `former`, or another sprite emerges from under it,
            # or edible ghosts have recovered in a heap.
            has_recovered = former.role in FRIGHTENED and is_larger and bool(found & like)
            return sightings if is_explained and (former in found or has_recovered) else []
        missing = (found & like) - {each.who for each in self.sightings}
        return sightings if is_explained or missing or (found & like and is_larger) else []

    def _fit(self, box: Box, cast: list[Character]) -> tuple[list[Sighting], int]:
        """Fit templates, and drop two misreadings: points taken for a new ghost of their colour,
        and her bow taken for a fruit under her, which she would have eaten."""
        present = {each.who for each in self._past.sightings}
        middle = place_of(box, Point(box.width / 2, box.height / 2))
        if present and not self._past.fright.is_near(*middle, (box.width + box.height) / 2):
            cast = [who for who in cast if who.role is not Role.POWER_PILL]
        found, left = self._canvas.fit(box, Search(cast, present, self.sightings))

        def is_believed(each: Sighting) -> bool:
            if each.who.role is Role.FRUIT:
                return not _has_her([it for it in found if it.pixels_to(*each[1:3]) <= TILE / 2])
            is_new_ghost = each.who.role is Role.GHOST and each.who not in present
            return not (is_new_ghost and self._may_be_points(Point(*each[1:3]), 2 * TILE, found))

        return list(filter(is_believed, found)), left

    def _may_be_points(self, place: Point, reach: float, found: list[Sighting]) -> bool:
        """Whether points may stand there, since they take her place when she eats a ghost."""
        her = self._past.her
        is_near = her is not None and abs(place.x - her[0]) + abs(place.y - her[1]) <= reach
        return is_near and self._past.fright.was_on and not _has_her(self.sightings + found)

    def _is_her_colour(self, blob: Blob) -> bool:
        players = (who for who in self._cast.characters if who.role is Role.PLAYER)
        return any(GAPS[who.usual.colour, blob.colour] <= _HER_LEVELS for who in players)


def _is_shade(colour: int, template: Blob) -> bool:
    return bool(0 < shares_of(template.colour, template.floor)[colour] < _SHADE_SHARE)


def _is_single(blob: Blob) -> bool:
    """Whether it is a single sprite, as far as its shape tells."""
    return blob.breadth > 5.5 and blob.size < min(1.45 * blob.breadth, _MOST_USUAL_SIZE)


def _has_her(sightings: list[Sighting]) -> bool:
    return any(each.who.role is Role.PLAYER for each in sightings)


def _usual_size(patches: list[Patch]) -> float:
    """Estimate the sprites' size in pixels, before any character is known."""
    sizes = []
    for _, blob, place, *_ in patches:
        breadth = blob.breadth  # A row of sprites is as broad as one sprite.
        is_power_pill = is_plain_spot(blob) and is_on_middle(*place, 1.5)
        is_points = blob.height < TILE and blob.width > 2 * blob.height > blob.area / breadth
        is_one = blob.size < min(1.75 * breadth, _MOST_USUAL_SIZE) and blob.marked < _PLAIN_SHARE
        if not (is_power_pill or is_points) and breadth < _MOST_USUAL_SIZE:
            sizes.append(blob.size if is_one else breadth)
    sizes = [size for size in sizes if size > max(0.6 * max(sizes), 5.5)]
    return round(median(sizes), 1) if sizes else MACHINES_SIZE
