"""Calibrating the arcade edition: saving in a profile what play would otherwise learn."""

from collections import deque
from enum import IntEnum
from typing import Any

import numpy as np

from mspacbot.core.arrays import Bools, Box, Floats, Picture, Point, Rgb
from mspacbot.core.errors import InputError
from mspacbot.core.frame import Frame
from mspacbot.core.joystick import Direction, Joystick
from mspacbot.core.profile import MOST_SHIFT
from mspacbot.core.state import GameState, GhostState
from mspacbot.editions.arcade.lattice import TILE
from mspacbot.editions.arcade.palette import COLOURS, PALETTE, Colour
from mspacbot.vision.arcade.art import MOST_POSES, SIZE, Art
from mspacbot.vision.arcade.legend import Tile, read_legend
from mspacbot.vision.arcade.normaliser import ArcadeNormaliser
from mspacbot.vision.arcade.read.blobs import Blob
from mspacbot.vision.arcade.read.cast import Character
from mspacbot.vision.arcade.read.fitting import anchor_of
from mspacbot.vision.arcade.read.guess import Role
from mspacbot.vision.arcade.read.redaction import boxes_of
from mspacbot.vision.arcade.scenery import BOARD_LINES, in_pixels, stamp, widened
from mspacbot.vision.arcade.track.tracker import Tracker
from mspacbot.vision.calibrator import Calibrator, Examination
from mspacbot.vision.place import crop, straightened
from mspacbot.vision.profiles import template_file

_FEWEST_SIGHTINGS = 10
"""A character with fewer sightings is not saved, since its role may be only a guess."""
_COVER_LEVELS, _COVER_SHARE = 48, 0.75
"""A tile is covered if this share of it differs from the floor's colour by this many levels."""
_LATEST_COLOURS = 99
"""Colour samples kept for each sprite. Their median ignores those taken while it was covered."""


class ArcadeCalibrator(Calibrator):
    def __init__(self, normaliser: ArcadeNormaliser) -> None:
        super().__init__(normaliser)
        self._normaliser, self._tracker = normaliser, Tracker()
        self._colours: dict[Colour, deque[Floats]] = {}

    def examine(self, inside: Rgb, frame: Frame) -> Examination | None:
        state = self._tracker.update(frame, Joystick.NOOP)
        if state.maze is None or not frame.picture.any():
            return None
        place = self._normaliser.place - (*self._normaliser.box[:2], 0, 0)
        image = straightened(inside, place, self._normaliser.outline.whole)
        self._measure_colours(image, frame.picture, state)
        covered, covered_share = _covered(image, frame.picture)
        unexplained = np.zeros(frame.picture.shape, np.bool_)
        unexplained[BOARD_LINES] = self._normaliser.foreign | covered
        confidence = 1 - max(float(unexplained[BOARD_LINES].mean()), covered_share)
        return Examination(frame.picture, state, unexplained, confidence)

    def take_for_her(self, picture: Picture, place: Point) -> None:
        board = picture[BOARD_LINES]
        drawn = board * (board < COLOURS)
        drawn *= widened(~widened(drawn == 0, 1, 1), 2, 2)  # A blurred wall leaves a thin fringe.
        boxes = [box for box in boxes_of(drawn) if min(box[2:]) > TILE // 2]
        at = np.subtract(place, (0, BOARD_LINES.start))
        gaps = [np.abs(np.add(box[:2], np.divide(box[2:], 2)) - at).max() for box in boxes]
        if min(gaps, default=np.inf) > 1.5 * TILE:
            raise InputError("No sprite is drawn where you clicked. Try again, and click on her.")
        box, template = boxes[int(np.argmin(gaps))], np.zeros((SIZE, SIZE), np.uint8)
        if max(box[2:]) > SIZE + 2:
            raise InputError("She touches another sprite. Give a picture in which she is alone.")
        stamp(template, crop(drawn, box), (SIZE - box.width) // 2, (SIZE - box.height) // 2)
        self._tracker.use_art(Art(sprites={"player_left_0": template}).to_plain())

    def _measure_colours(self, image: Rgb, picture: Picture, state: GameState) -> None:
        """Sample the sprites' colours in the captured image, since the palette is coarse."""
        ghosts = (each for each in state.ghosts if each.state is GhostState.NORMAL)
        sprites = {Colour[each.name.name]: (each.x, each.y) for each in ghosts if each.name}
        sprites |= {Colour.YELLOW: state.player[:2]} if state.player else {}
        for index, (x, y) in sprites.items():
            middle = Box(max(round(x) - TILE // 2, 0), max(round(y) - TILE // 2, 0), TILE, TILE)
            colours = crop(picture, middle)
            if (drawn := colours[(colours > 0) & (colours < COLOURS)]).size > TILE:
                body = crop(image, middle)[colours == np.bincount(drawn).argmax()]
                seen = self._colours.setdefault(index, deque(maxlen=_LATEST_COLOURS))
                seen.append(np.median(body, axis=0))

    @property
    def colours(self) -> dict[IntEnum, tuple[int, int, int]]:
        """Her colour and the ghosts', which `--check` compares with the profile's."""
        medians = {index: np.median(seen, axis=0) for index, seen in self._colours.items()}
        return {index: tuple(medians[index].astype(int).tolist()) for index in sorted(medians)}

    def settings(self) -> dict[str, Any]:
        """Only the templates' names are listed: poses are numbered in order of appearance, so
        `--check` cannot compare their pixels."""
        shifts = {"player_shift": self._shift(Role.PLAYER), "ghost_shift": self._shift(Role.GHOST)}
        art = self._normaliser.panel.settings.model_copy(update=shifts)
        return {"art": art, "seen_templates": sorted(self._templates())}

    def _shift(self, role: Role) -> tuple[int, ...]:
        """The mean pixels right and down from the corridors' middle to sprites of this role."""
        records = [who.record for who in self._tracker.reader.cast.characters if who.role is role]
        sums = np.sum([(0, 0), *(each.offsets for each in records)], axis=0)
        counts = np.sum([(0, 0), *(each.offset_counts for each in records)], axis=0)
        means = sums / np.maximum(counts, _FEWEST_SIGHTINGS)
        return tuple(np.rint(means).astype(int).clip(-MOST_SHIFT, MOST_SHIFT).tolist())

    def files(self) -> dict[str, Rgb]:
        return {template_file(name): PALETTE[each] for name, each in self._templates().items()}

    def _templates(self) -> dict[str, Picture]:
        poses: dict[str, list[Picture]] = {}
        for who in self._tracker.reader.cast.characters:
            for blob in who.templates if who.record.sightings >= _FEWEST_SIGHTINGS else ():
                if max(blob.pixels.shape) <= SIZE and (subject := _subject_of(who, blob)):
                    template, (x, y) = np.zeros((SIZE, SIZE), np.uint8), anchor_of(blob, who.role)
                    stamp(template, blob.pixels, round(SIZE / 2 - x), round(SIZE / 2 - y))
                    poses.setdefault(subject, []).append(template)
        return {
            f"{subject}_{pose}": template
            for subject, templates in poses.items()
            for pose, template in enumerate(templates[:MOST_POSES])
        }


def _covered(image: Rgb, picture: Picture) -> tuple[Bools, float]:
    """A mask of the floor tiles that are bare in the picture but not in the image, and their share.

    The picture omits whatever has lain over the maze since the first image, as it omits walls.
    """
    legend = read_legend(picture)
    assert legend is not None
    head, tiles = legend
    floor, board = tiles % Tile.PILL == Tile.FLOOR, image[BOARD_LINES].astype(np.int16)
    is_bare = (picture[BOARD_LINES] == head.floor_colour) & in_pixels(floor)
    gaps = np.abs(board - np.median(board[is_bare][::7], axis=0)).max(axis=2)
    is_other = (is_bare & (gaps > _COVER_LEVELS)).reshape(len(floor), TILE, -1, TILE)
    covered = is_other.mean(axis=(1, 3)) > _COVER_SHARE
    return in_pixels(covered), float(covered[floor].mean())


def _subject_of(who: Character, template: Blob) -> str | None:
    role, way = who.role.name.lower(), template.mouth if who.role is Role.PLAYER else template.gaze
    if who.role in (Role.PLAYER, Role.GHOST, Role.EYES):
        return f"{role}_{(Direction.LEFT if way is None else way).label}"
    return {Role.FRUIT: who.record.fruit, Role.EDIBLE: role, Role.FLASHING: role}.get(who.role)
