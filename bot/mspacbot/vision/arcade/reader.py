"""From pictures to readings. The legend has the board, the pills and the panel; the sprites are
read here."""

import zlib
from collections import Counter
from contextlib import suppress
from dataclasses import asdict
from functools import lru_cache
from typing import Annotated

import numpy as np
from pydantic import Field

from mspacbot.core.arrays import Bools, Picture, Plain, Point
from mspacbot.core.errors import NoGameError
from mspacbot.core.joystick import Direction, Joystick
from mspacbot.core.maze import Maze
from mspacbot.core.profile import Profile
from mspacbot.core.records import Count, checked
from mspacbot.core.state import Fruit, Ghost, GhostName, GhostState, Player
from mspacbot.editions.arcade.edition import ARCADE
from mspacbot.editions.arcade.lattice import MIDDLE_X, MIDDLE_Y, ROWS_ABOVE, TILE
from mspacbot.editions.arcade.rules import MOST_GHOSTS
from mspacbot.vision.arcade.art import Art
from mspacbot.vision.arcade.legend import Head, Tile, read_legend
from mspacbot.vision.arcade.normaliser import ArcadeNormaliser
from mspacbot.vision.arcade.read.behaviour import Behaviour
from mspacbot.vision.arcade.read.cast import SIGHTINGS_TO_BELIEVE, Cast, Character, Sighting
from mspacbot.vision.arcade.read.guess import Role, role_of, trimmed
from mspacbot.vision.arcade.read.mending import Mender
from mspacbot.vision.arcade.read.sprites import Scene
from mspacbot.vision.arcade.reading import Banner, Reading

_STATES = {
    Role.GHOST: GhostState.NORMAL,
    Role.EDIBLE: GhostState.EDIBLE,
    Role.FLASHING: GhostState.FLASHING,
    Role.EYES: GhostState.EYES,
}
_MOST_UNEXPLAINED = 0.4
"""Of a sprite's square."""
_SURE_LEAD, _SURE_TRAVEL = 0.05, 4 * TILE
_REFILL_PILLS, _PROFILES_SIGHTINGS = 15, 50.0
_OFFSET_PRIOR = 4
"""A character is taken to have been seen on the corridors' very middle so many times."""

_Pixels = Annotated[float, Field(ge=-1000, le=1000)]
_SavedSighting = tuple[Count, _Pixels, _Pixels, bool]


def read_picture(picture: Picture, art: Art | None = None) -> Reading | None:
    """With no memory of any other. `None` if it shows no maze."""
    return Reader(art).read(picture)


class Reader:
    """For the pictures of one game, in turn. An `art` tells it who is who from the start."""

    def __init__(self, art: Art | None = None) -> None:
        self.cast, self._behaviour, self._mender = Cast(), Behaviour(), Mender()
        self._sightings: list[Sighting] = []
        self._board, self._pills = 0, np.zeros(0, np.bool_)
        """A checksum of the last picture's board, and the tiles that may still have a pill."""
        self._art = art
        self._normaliser: ArcadeNormaliser | None = None

    def read(self, picture: Picture, held: Joystick = Joystick.NOOP) -> Reading | None:
        if (legend := read_legend(picture) or read_legend(picture := self.with_legend(picture))) is None:
            return None
        (head, tiles), pills = legend, legend[1].ravel() >= Tile.PILL
        if (board := zlib.crc32(tiles & ~np.uint8(Tile.PILL))) != self._board or pills.shape != self._pills.shape:
            self._board, self._pills, self._mender, self._sightings = board, pills, Mender(), []
        if (found := self._mender.maze_of(tiles)) is None:
            return None
        maze, node_tiles = found
        self._take_art(head.floor_colour)
        characters = len(self.cast.characters)
        may_turn = self._behaviour.may_turn_edible
        scene = Scene(picture, head.floor_colour, self.cast, self._sightings, may_turn)
        eaten, is_ready = self._eaten(pills, picture, head), head.banner is Banner.READY
        eaten *= not head.is_covered
        self._behaviour.watch(scene.sightings, self._sightings, maze, held, eaten, is_ready)
        self.cast.settle(self._behaviour.pictures)
        if len(self.cast.characters) != characters:
            self.cast.take_size()
            scene = Scene(picture, head.floor_colour, self.cast, [], may_turn)  # Now that roles are known.
            self.cast.settle(self._behaviour.pictures)
        self._behaviour.note_power_pills(scene.sightings)
        self._sightings = [each for each in scene.sightings if each.who in self.cast.characters]
        reading = self._reading_of(scene, head, maze, pills.take(node_tiles))
        self._mender.watch(reading, tiles, held)
        return reading

    def _reading_of(self, scene: Scene, head: Head, maze: Maze, pills: Bools) -> Reading:
        power_pills, sprites = np.zeros_like(pills), _without_doubles(scene.sightings)
        player = fruit = None
        for sighting in sprites:
            role, (x, y) = sighting.who.role, _place_of(sighting)
            if role is Role.POWER_PILL and (x // TILE, y // TILE) in self._behaviour.power_places:
                node = _node_at(maze, x, y)
                power_pills[node : node + 1] = True
            elif role is Role.PLAYER:
                player = player or Player(x, y, _facing(sighting))
            elif role is Role.FRUIT:
                fruit = fruit or Fruit(sighting.who.record.fruit, x, y)
        ghosts = tuple(
            Ghost(each.who.record.name, *_place_of(each), _STATES[each.who.role], _facing(each))
            for each in _within_count(sprites, self.cast)
        )
        points = None if player or head.banner or not scene.points else scene.points[0]
        is_strange = scene.unexplained > _MOST_UNEXPLAINED * self.cast.usual_size**2
        return Reading(
            *(maze, pills & ~power_pills, power_pills, player, ghosts, fruit),
            banner=head.banner,
            ghost_points=points and Point(float(round(points.x)), float(round(points.y))),
            has_white_walls=head.has_white_walls,
            has_strange_pixels=head.is_covered or bool(is_strange and not head.banner),
            has_unsure_sprites=any(map(_is_unsure, sprites)),
            **head.figures._asdict(),
        )

    def _eaten(self, pills: Bools, picture: Picture, head: Head) -> list[Point]:
        """The pills that were there, and in whose place the floor now shows."""
        places = []
        if np.count_nonzero(pills > self._pills) > _REFILL_PILLS:  # Fewer are parts of sprites.
            self._pills = pills
        for tile in np.flatnonzero(self._pills > pills).tolist():
            row, column = divmod(tile, picture.shape[1] // TILE)
            x, y = column * TILE + MIDDLE_X, (ROWS_ABOVE + row) * TILE + MIDDLE_Y
            if picture.item(y, x) == picture.item(y - 1, x + 1) == head.floor_colour:
                self._pills[tile] = False
                places.append(Point(x, y))
        return places

    def _take_art(self, floor: int) -> None:
        """A template is measured against the floor, so that must be seen first."""
        art, self._art = self._art, None
        if art is None:
            return
        for name, template in art.sprites.items():
            if template.any():
                blob, role = trimmed(template, floor), role_of(name)
                who = self.cast.known(blob) or self.cast.learn(blob)
                who.lean(role, 1.0)
                who.record.fruit = name.partition("_")[0] if role is Role.FRUIT else who.record.fruit
                shift = art.settings.player_shift if role is Role.PLAYER else art.settings.ghost_shift
                who.record.offsets = [_PROFILES_SIGHTINGS * pixels for pixels in shift]
                who.record.offset_counts = [_PROFILES_SIGHTINGS] * 2
        self.cast.settle(0)
        self.cast.take_size()

    def with_legend(self, picture: Picture) -> Picture:
        """A recording of format 1 has none, so its pictures are normalised as any image is."""
        if read_legend(picture) is None and picture.any():
            self._normaliser = self._normaliser or ArcadeNormaliser(Profile(version=1), {})
            with suppress(NoGameError):
                found = self._normaliser.follow(ARCADE.to_rgb(picture))
                return picture if found is None else found
        return picture

    def save(self) -> Plain:
        index_of = self.cast.characters.index
        return {
            "cast": self.cast.save(),
            "behaviour": asdict(self._behaviour),
            "mender": asdict(self._mender),
            "sightings": [[index_of(who), x, y, bool(blob)] for who, x, y, blob in self._sightings],
            "board": self._board,
            "pills": [np.packbits(self._pills).tobytes().hex(), len(self._pills)],
        }

    def restore(self, saved: Plain) -> None:
        self.cast.restore(saved["cast"])
        self._behaviour = checked(Behaviour, saved["behaviour"])
        self._mender, self._board = checked(Mender, saved["mender"]), checked(Count, saved["board"])
        self.cast.settle(self._behaviour.pictures)
        self._sightings = [
            Sighting(who := self.cast.characters[index], x, y, who.looks[0] if is_clear else None)
            for index, x, y, is_clear in checked(list[_SavedSighting], saved["sightings"])
        ]
        bits, count = checked(tuple[str, Count], saved["pills"])
        self._pills = np.unpackbits(np.frombuffer(bytes.fromhex(bits), np.uint8))[:count] > 0


def _place_of(sighting: Sighting) -> Point:
    """Less the distance by which that character is always drawn aside."""
    who, x, y, _ = sighting
    (right, down), (across, upright) = who.record.offsets, who.record.offset_counts
    x, y = x - right / (across + _OFFSET_PRIOR), y - down / (upright + _OFFSET_PRIOR)
    return Point(float(round(x)), float(round(y)))


def _facing(sighting: Sighting) -> Direction | None:
    who, _, _, blob = sighting
    if blob is None or who.record.candour < 0 or who.role in (Role.EDIBLE, Role.FLASHING):
        return None
    return blob.mouth if who.role is Role.PLAYER else blob.gaze


@lru_cache(maxsize=64)
def _node_at(maze: Maze, x: float, y: float) -> int:
    """One past the last if that is no floor."""
    node = maze.nearest_node(x, y)
    return node if np.abs(maze.centres[node] - (x, y)).max() < TILE / 2 else len(maze)


def _without_doubles(sightings: list[Sighting]) -> list[Sighting]:
    """Those that stand clear come first. A part of a cherry can pass for a second red ghost."""
    counts, kept = Counter[Character](), []
    for each in sorted(sightings, key=lambda each: (not each.blob, -each.who.record.meals)):
        counts[each.who] += 1
        is_double = each.who.record.name and counts[each.who] > each.who.record.most_at_once
        kept += [] if is_double and not each.blob else [each]
    return kept


def _within_count(sightings: list[Sighting], cast: Cast) -> list[Sighting]:
    """Any small thing can pass for eyes, and a jumble of sprites for a new ghost. So those are
    believed only while ghosts are missing."""
    known = [who for who in cast.characters if who.record.sightings >= SIGHTINGS_TO_BELIEVE]
    most = sum(who.record.most_at_once for who in known if who.role is Role.GHOST)
    ghosts = [each for each in sightings if each.who.role in _STATES]
    sure = [each for each in ghosts if each.who in known and each.who.role is not Role.EYES]
    rest = sorted((each for each in ghosts if each not in sure), key=lambda each: each.who.role)
    room = max(most, len(GhostName)) if known else MOST_GHOSTS
    return (sure + rest[: max(room - len(sure), 0)])[:MOST_GHOSTS]


def _is_unsure(sighting: Sighting) -> bool:
    who = sighting.who
    return who.lead < _SURE_LEAD and who.record.travel < _SURE_TRAVEL and who.role in _STATES
