"""Which characters a picture shows, and where. A look that is new joins the cast."""

from statistics import median
from typing import NamedTuple

import cv2
import numpy as np

from mspacbot.core.arrays import Box, Picture, Point
from mspacbot.editions.arcade.lattice import MIDDLE_X, MIDDLE_Y, TILE
from mspacbot.editions.arcade.palette import COLOURS, GAPS, Ink
from mspacbot.vision.arcade.own_art import own_art
from mspacbot.vision.arcade.read.blobs import IS_PALE, Blob, blobs_in
from mspacbot.vision.arcade.read.cast import (
    MOST_SPRITE_PIXELS,
    Cast,
    Character,
    Sighting,
    is_same_colour,
)
from mspacbot.vision.arcade.read.guess import Role, is_flat, is_plain_spot, trimmed
from mspacbot.vision.arcade.read.overlaps import MARGIN, anchor_of, take_apart
from mspacbot.vision.arcade.read.tints import shares_of
from mspacbot.vision.arcade.scenery import BOARD_LINES

STEP_PIXELS = 6
"""The most that a sprite is taken to move between two pictures."""

OFF_MIDDLE_PIXELS = 2.0
"""The most that a power pill may lie beside its tile's middle."""

_SPRITE_COLOURS = np.where(np.arange(256) < COLOURS, np.arange(256), 0).astype(np.uint8)
_MACHINES_SIZE, _THINNEST_PIXELS = 14.0, 2.5
_SKETCHES = {Ink.YELLOW: "player_left_0", Ink.BLUE: "edible_0", Ink.WHITE: "flashing_0"}
_MOVERS = Role.PLAYER, Role.GHOST, Role.EDIBLE, Role.FLASHING
_MOST_LEFT_SHARE, _BODY_SHARE = 0.25, 0.16
"""Of a blob, that known sprites may leave unexplained; of a sprite's square, that is a body."""
_PLAIN_SHARE, _MOST_USUAL_SIZE = 0.35, 18.5
_HER_LEVELS = 52
_POINTS_SHARE = 0.85
"""Of a sprite's size. Points are wider than this, and eyes are not."""


class Watch(NamedTuple):
    """What the pictures before have shown."""

    sightings: list[Sighting]
    her: tuple[float, float] | None
    is_fright: bool
    """Whether a ghost was edible of late."""
    may_turn: bool
    """Whether ghosts may turn edible now."""


class Scene:
    """One picture, taken apart."""

    def __init__(self, picture: Picture, floor: int, cast: Cast, watch: Watch) -> None:
        self._watch = watch
        self._board, self._floor, self._cast = picture[BOARD_LINES], floor, cast
        self._drawn = np.asarray(cv2.LUT(self._board, _SPRITE_COLOURS), np.uint8)
        self.sightings: list[Sighting] = []
        self.points: list[Point] = []
        self.unexplained = 0
        """Pixels."""
        blobs = blobs_in(self._drawn, floor)
        if blobs and not (cast.characters and cast.usual_size):
            cast.usual_size = _usual_size(blobs)
        strange = [each for each in blobs if not self._take_known(*each)]
        if strange:
            known = self._expected()
            for box, blob in [each for each in strange if not self._take_new(*each, known)]:
                self._take_crowd(box, blob)

    def _expected(self) -> list[Character]:
        """Those whose templates are tried on a crowd."""
        cast = [who for who in self._cast.characters if who.role is not Role.NOTHING]
        present = {each.who for each in (*self._watch.sightings, *self.sightings)}
        return [who for who in cast if who.is_known or who in present]

    def _is_her_colour(self, blob: Blob) -> bool:
        players = (who for who in self._cast.characters if who.role is Role.PLAYER)
        return any(GAPS[who.looks[0].colour, blob.colour] <= _HER_LEVELS for who in players)

    def _take_known(self, box: Box, blob: Blob) -> bool:
        size = self._cast.usual_size
        if is_flat(blob, size) and _POINTS_SHARE * size < blob.width < MOST_SPRITE_PIXELS:
            is_thin = blob.height > 4 and blob.area < 0.9 * blob.width * blob.height
            if is_thin and not (self._is_cut(box) or self._is_her_colour(blob)):
                self.points.append(_placed(box, Point(box.width / 2, box.height / 2)))
                return True
        if who := None if self._is_cut(box, within=1) else self._owner_of(box, blob):
            self.sightings.append(Sighting(who, *_placed(box, anchor_of(blob, who.role)), blob))
        return who is not None

    def _owner_of(self, box: Box, blob: Blob) -> Character | None:
        """A ghost that looks like the power pills must not make ghosts of them all."""
        who = self._cast.known(blob)
        is_pills = who and who.role is Role.POWER_PILL and who.record.most_at_once > 1
        return None if is_pills and _is_off(box, blob) else who

    def _take_new(self, box: Box, blob: Blob, known: list[Character]) -> bool:
        """Unless it is plainly several sprites, or is made up of those that are known."""
        cast, size = self._cast, self._cast.usual_size
        if max(box[2:]) > MOST_SPRITE_PIXELS or self._is_cut(box):
            return False
        if min(blob.width, blob.height) < _THINNEST_PIXELS:
            return True
        x, y = _placed(box, blob.centroid)
        her = self._watch.her
        is_hers = her and abs(x - her[0]) + abs(y - her[1]) <= 1.5 * TILE
        if (
            is_hers
            and self._watch.is_fright
            and not (_has_her(self.sightings) or self._is_her_colour(blob))
        ):
            # Points take her place, however blur or a sprite beside them has left them.
            is_flat_enough = blob.height < 0.6 * size
            self.points += [Point(x, y)] * is_flat_enough
            return is_flat_enough
        near = [
            each
            for each in self._watch.sightings
            if each.pixels_to(x, y) < blob.size / 2 + size / 2
        ]
        was_alone = len(near) == 1 and near[0].blob and near[0].pixels_to(x, y) <= STEP_PIXELS
        is_long = blob.size > 1.45 * min(blob.width, blob.height) and blob.size > 1.2 * size
        is_mixed = blob.size > 1.15 * size and len(self._bodies(blob.pixels)) > 1
        was_crowd = len(near) > 1 and any(each.who.role in _MOVERS for each in near)
        is_long |= blob.size > 1.5 * size
        if was_crowd or ((is_long or is_mixed) and not was_alone):
            return False
        kin = [
            who for who in known if shares_of(who.looks[0].colour, self._floor)[blob.colour] > 0.8
        ]
        is_larger = all(blob.size > median(look.size for look in who.looks) + 1 for who in kin)
        if kin and (is_larger or blob.marked > _PLAIN_SHARE):
            sightings, left = self._fit(box, known)
            found = {each.who for each in sightings if each.who.role in _MOVERS}
            is_explained = found and np.count_nonzero(left) < _MOST_LEFT_SHARE * blob.area
            if was_alone:  # Then it is a new pose, or another sprite comes out from under it.
                is_crowd = is_explained and near[0].who in found
            else:
                is_missing = (found & set(kin)) - {each.who for each in self.sightings}
                is_crowd = is_explained or is_missing or (found & set(kin) and is_larger)
            if is_crowd:
                self.sightings += sightings
                return True
        # While ghosts may turn edible, a likeness to one says little.
        unlike = [Role.GHOST] * self._watch.may_turn + [Role.POWER_PILL] * _is_off(box, blob)
        who = self._owner_of(box, blob) or cast.learn(blob, unlike)
        self.sightings.append(Sighting(who, *_placed(box, anchor_of(blob, who.role)), blob))
        return True

    def _take_crowd(self, box: Box, blob: Blob) -> None:
        """A body of a colour that no character has is taken to have one of our own shapes."""
        cast = self._expected()
        has_points = (
            self._watch.is_fright and self._watch.her and not _has_her(self._watch.sightings)
        )
        for colour in [] if has_points else self._bodies(blob.pixels):
            stranger = self._cast.stranger(self._sketch(colour))
            movers = (who for who in cast if who.looks[0].size > 0.8 * self._cast.usual_size)
            if not any(is_same_colour(stranger.looks[0], who.looks[0]) for who in movers):
                is_her = np.argmin(stranger.record.costs) == Role.PLAYER
                is_her &= all(who.role is not Role.PLAYER for who in cast)
                stranger.role = Role.PLAYER if is_her else stranger.role
                cast.append(stranger)
        sightings, left = self._fit(box, cast)
        self.sightings += sightings
        self.unexplained += int(np.count_nonzero(left)) * (not self._is_cut(box))

    def _fit(self, box: Box, cast: list[Character]) -> tuple[list[Sighting], Picture]:
        """With the pixels that are left over."""
        left, top, width, height = box
        drawn = np.pad(self._drawn[top : top + height, left : left + width], MARGIN)
        near = self._board[max(top - MARGIN, 0) :, max(left - MARGIN, 0) :]
        is_floor = np.zeros(drawn.shape, np.bool_)
        part = is_floor[max(MARGIN - top, 0) :, max(MARGIN - left, 0) :][
            : len(near), : near.shape[1]
        ]
        part[:] = near[: len(part), : part.shape[1]] == self._floor
        corner = box.moved(-MARGIN, -MARGIN)
        found = take_apart(drawn, is_floor, cast, self._floor)
        before, her = self._watch.sightings, self._watch.her
        found = [Sighting(each.who, *_placed(corner, Point(*each[1:3]))) for each in found]
        if her and self._watch.is_fright and not _has_her(found + self.sightings):
            # The points that stand in her place can pass for a part of a ghost of their colour.
            present = {each.who for each in before}
            found = [
                e
                for e in found
                if e.who in present or e.who.role is not Role.GHOST or e.pixels_to(*her) > 2 * TILE
            ]
        return found, drawn

    def _bodies(self, pixels: Picture) -> list[int]:
        """The colours of which there is enough for a sprite."""
        counts, colours = np.bincount(pixels.ravel(), minlength=256), list[int]()
        counts[0] = 0
        least = _BODY_SHARE * self._cast.usual_size**2
        while counts.max() > least / 2:
            colour = int(counts.argmax())
            is_like = (shares_of(colour, self._floor) > 0) | (GAPS[colour] < 20)
            # Eyes are pale, and several pairs add up.
            colours += [colour] * int(
                counts[is_like].sum() >= least * (2.5 if IS_PALE[colour] else 1)
            )
            counts[is_like] = 0
        return colours

    def _sketch(self, colour: int) -> Blob:
        names = (name for ink, name in _SKETCHES.items() if shares_of(ink, 0)[colour] > 0.6)
        own = trimmed(own_art().sprites[next(names, "ghost_left_0")])
        side = max(round(self._cast.usual_size), 4)
        pixels = np.where(own.pixels == own.colour, colour, own.pixels).astype(np.uint8)
        resized = cv2.resize(pixels, (side, side), interpolation=cv2.INTER_NEAREST_EXACT)
        return trimmed(np.asarray(resized), self._floor)

    def _is_cut(self, box: Box, within: int = 2) -> bool:
        """By the board's edge."""
        rows, columns = self._board.shape
        return (
            min(box.left, box.top, columns - box.left - box.width, rows - box.top - box.height)
            < within
        )


def _is_off(box: Box, blob: Blob) -> bool:
    return off_middle(*_placed(box, blob.centroid)) > OFF_MIDDLE_PIXELS


def _has_her(sightings: list[Sighting]) -> bool:
    return any(each.who.role is Role.PLAYER for each in sightings)


def off_middle(x: float, y: float) -> float:
    """From a place to the middle of its tile."""
    half = TILE / 2
    return max(abs((x - MIDDLE_X + half) % TILE - half), abs((y - MIDDLE_Y + half) % TILE - half))


def _placed(box: Box, point: Point) -> Point:
    """A sprite's middle is the top right corner of the pixel that is its place."""
    return Point(box.left + point.x - 1, BOARD_LINES.start + box.top + point.y)


def _usual_size(blobs: list[tuple[Box, Blob]]) -> float:
    """Of the sprites, before any is known. Power pills are left out, if anything else is there."""
    sizes = []
    for box, blob in blobs:
        is_spot = is_plain_spot(blob) and off_middle(*_placed(box, blob.centroid)) < 1.5
        breadth = min(blob.width, blob.height)  # Of a row of sprites, that is one's size.
        is_one = blob.size < min(1.75 * breadth, _MOST_USUAL_SIZE) and blob.marked < _PLAIN_SHARE
        is_points = blob.height < TILE and blob.width > 2 * blob.height > blob.area / breadth
        is_sprite = not (is_spot or is_points) and breadth < _MOST_USUAL_SIZE
        sizes += [blob.size if is_one else breadth] * is_sprite
    sizes = [size for size in sizes if size > max(0.6 * max(sizes), 5.5)]
    return round(median(sizes), 1) if sizes else _MACHINES_SIZE
