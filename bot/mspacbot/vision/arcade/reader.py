"""From pictures to readings. The legend has the board, the pills and the panel; the sprites are
read here."""

import zlib
from contextlib import suppress
from dataclasses import asdict
from functools import lru_cache
from typing import Annotated

import numpy as np
from pydantic import Field

from mspacbot.core.arrays import Bools, Picture, Plain, Point
from mspacbot.core.errors import NoGameError
from mspacbot.core.joystick import Joystick
from mspacbot.core.maze import Maze
from mspacbot.core.profile import Profile
from mspacbot.core.records import Count, checked
from mspacbot.editions.arcade.edition import ARCADE
from mspacbot.editions.arcade.lattice import TILE, tile_centre
from mspacbot.vision.arcade.art import Art
from mspacbot.vision.arcade.legend import Head, Tile, has_legend, read_legend
from mspacbot.vision.arcade.normaliser import ArcadeNormaliser
from mspacbot.vision.arcade.read.behaviour import Behaviour
from mspacbot.vision.arcade.read.blobs import trimmed
from mspacbot.vision.arcade.read.canvas import Canvas
from mspacbot.vision.arcade.read.cast import Cast, Character, Sighting
from mspacbot.vision.arcade.read.guess import Role, role_of
from mspacbot.vision.arcade.read.meals import Meals
from mspacbot.vision.arcade.read.mending import Mender
from mspacbot.vision.arcade.read.report import is_unsure, sprites_of
from mspacbot.vision.arcade.read.sprites import Past, Scene
from mspacbot.vision.arcade.reading import Banner, Reading
from mspacbot.vision.view import View

_MOST_UNEXPLAINED = 0.4
"""A picture is doubted if its unexplained pixels exceed this share of a sprite's size squared."""
_PROFILES_SIGHTINGS = 50

_Pixels = Annotated[float, Field(ge=-1000, le=1000)]
_SavedSighting = tuple[Count, _Pixels, _Pixels, bool]


def read_picture(picture: Picture, art: Art | None = None) -> Reading | None:
    """Read one picture with no memory of earlier ones. `None` if it shows no maze."""
    return Reader(art).read(picture)


class Reader:
    """Reads the pictures of one game in order. An `art` gives the sprites' roles from the start."""

    def __init__(self, art: Art | None = None) -> None:
        self.cast, self._behaviour, self._mender = Cast(), Behaviour(), Mender()
        self._sightings: list[Sighting] = []
        self._board, self._meals = 0, Meals()
        """`_board` is a checksum of the last picture's tiles, without their pills."""
        self._art = art
        self._normaliser: ArcadeNormaliser | None = None

    def read(self, picture: Picture, held: Joystick = Joystick.NOOP) -> Reading | None:
        picture = self.with_legend(picture)
        if (legend := read_legend(picture)) is None:
            return None
        head, tiles = legend
        board, pills = zlib.crc32((tiles % Tile.PILL).tobytes()), tiles.ravel() >= Tile.PILL
        if board != self._board:
            self._board, self._meals, self._mender, self._sightings = board, Meals(), Mender(), []
            self._behaviour.fright.power_places = []
        if (found := self._mender.maze_of(tiles)) is None:
            return None
        maze, node_tiles = found
        self._take_art(head.floor_colour)
        scene = self._watch(picture, head, maze, held, pills)
        her = self._behaviour.note_places(scene.sightings, maze)
        sprites = sprites_of(scene.sightings, her, self.cast, maze)
        power_pills = np.zeros(len(maze) + 1, np.bool_)
        for who, x, y, _ in scene.sightings:
            place = int(x // TILE), int(y // TILE)
            if who.role is Role.POWER_PILL and place in self._behaviour.fright.power_places:
                power_pills[_node_at(maze, *place)] = True
        points = None if her or head.banner or not scene.points else scene.points[0]
        is_strange = scene.unexplained > _MOST_UNEXPLAINED * self.cast.usual_size**2
        reading = Reading(
            maze=maze,
            pills=pills.take(node_tiles) & ~power_pills[:-1],
            power_pills=power_pills[:-1],
            **sprites._asdict(),
            banner=head.banner,
            ghost_points=points and Point(float(round(points.x)), float(round(points.y))),
            has_white_walls=head.has_white_walls,
            has_strange_pixels=head.is_covered or bool(is_strange and not head.banner),
            has_unsure_sprites=any(map(is_unsure, scene.sightings)),
            **head.figures._asdict(),
        )
        self._mender.watch(reading, tiles, held)
        return reading

    def _watch(
        self, picture: Picture, head: Head, maze: Maze, held: Joystick, pills: Bools
    ) -> Scene:
        """Find the picture's sprites, and learn from what they have done."""
        cast, behaviour, former = self.cast, self._behaviour, self.cast.characters.copy()
        canvas = Canvas(picture, head.floor_colour)
        past = Past(self._sightings, behaviour.her, behaviour.fright)
        scene = Scene(canvas, cast, past)
        for size in scene.sizes:
            cast.take_size(size)
        if head.banner is Banner.READY:
            behaviour.watch_ready(scene.sightings)
        behaviour.running_pictures += bool(scene.points)  # A pause for points counts as play.
        behaviour.watch(scene.sightings, self._sightings, cast, maze, held)
        if eater := self._meals.watch(pills, picture, head.floor_colour, scene.sightings):
            behaviour.her = eater.x, eater.y
        cast.settle(behaviour.pictures)
        if cast.characters != former:  # Roles decide where a sprite's middle is.
            scene = Scene(canvas, cast, past)
            cast.settle(behaviour.pictures)
        self._sightings = [each for each in scene.sightings if each.who in cast.characters]
        return scene

    def _take_art(self, floor: int) -> None:
        """Learn the art's templates, once. They are measured against the floor's colour."""
        art, self._art = self._art, None
        if art is None:
            return
        hers: list[Character] = []
        for name, template in art.sprites.items():
            if template.any():
                blob, role = trimmed(template, floor), role_of(name)
                if role in (Role.GHOST, Role.PLAYER):
                    self.cast.take_size(blob.size)
                who = self.cast.known(blob) or self.cast.learn(blob)
                who.lean(role, 1.0)
                hers += [who] * (role is Role.PLAYER and who not in hers)
                who.record.sightings = _PROFILES_SIGHTINGS
                who.record.fruit = (
                    name.partition("_")[0] if role is Role.FRUIT else who.record.fruit
                )
                shift = (
                    art.settings.player_shift if role is Role.PLAYER else art.settings.ghost_shift
                )
                who.record.offsets = [_PROFILES_SIGHTINGS * pixels for pixels in shift]
                who.record.offset_counts = [_PROFILES_SIGHTINGS] * 2
        for who in hers[1:]:
            self.cast.join(who, hers[0])
        self.cast.settle(0)

    def with_legend(self, picture: Picture) -> Picture:
        """Normalise a picture that has no legend, such as one from a recording of format 1."""
        if not has_legend(picture) and picture.any():
            image = ARCADE.to_rgb(picture)
            self._normaliser = self._normaliser or ArcadeNormaliser(
                Profile(version=1), {}, View.plain(image)
            )
            with suppress(NoGameError):
                found = self._normaliser.follow(image)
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
            "meals": asdict(self._meals),
        }

    def restore(self, saved: Plain) -> None:
        self.cast.restore(saved["cast"])
        self._behaviour = checked(Behaviour, saved["behaviour"])
        self._mender, self._board = checked(Mender, saved["mender"]), checked(Count, saved["board"])
        self.cast.settle(self._behaviour.pictures)
        self._sightings = [
            Sighting(who := self.cast.characters[index], x, y, who.usual if is_clear else None)
            for index, x, y, is_clear in checked(list[_SavedSighting], saved["sightings"])
        ]
        self._meals = checked(Meals, saved["meals"])


@lru_cache(maxsize=64)
def _node_at(maze: Maze, column: int, row: int) -> int:
    """The index of the node on that tile, or `len(maze)` if the tile is not floor."""
    centre = tile_centre(row, column)
    return maze.points.index(centre) if centre in maze.points else len(maze)
