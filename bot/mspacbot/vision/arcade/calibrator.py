"""Calibrating the arcade edition: what play would learn by itself is written down."""

from enum import IntEnum
from typing import Any

import numpy as np

from mspacbot.core.arrays import Picture, Rgb
from mspacbot.core.frame import Frame
from mspacbot.core.joystick import Direction, Joystick
from mspacbot.core.profile import Keys
from mspacbot.editions.arcade.palette import PALETTE, Ink
from mspacbot.vision.arcade.art import MOST_POSES, SIZE
from mspacbot.vision.arcade.normaliser import ArcadeNormaliser
from mspacbot.vision.arcade.read.blobs import Blob
from mspacbot.vision.arcade.read.cast import Character
from mspacbot.vision.arcade.read.guess import Role
from mspacbot.vision.arcade.read.overlaps import anchor_of
from mspacbot.vision.arcade.scenery import BOARD_LINES, stamp
from mspacbot.vision.arcade.track.tracker import Tracker
from mspacbot.vision.calibrator import Calibrator, Examination
from mspacbot.vision.profiles import template_file
from mspacbot.vision.refusal import Outline

_MAME_KEYS = Keys(start=("5", "1"))
"""A coin, then one player."""
_FEWEST_SIGHTINGS = 10
"""Before then, only its looks may have told what a character is."""


class ArcadeCalibrator(Calibrator):
    def __init__(self, normaliser: ArcadeNormaliser) -> None:
        super().__init__(normaliser)
        self._normaliser, self._tracker = normaliser, Tracker()

    @property
    def outline(self) -> Outline:
        return self._normaliser.outline

    def examine(self, inside: Rgb, frame: Frame) -> Examination | None:
        state = self._tracker.update(frame, Joystick.NOOP)
        if state.maze is None:
            return None
        unexplained = np.zeros(frame.picture.shape, np.bool_)
        unexplained[BOARD_LINES] = self._normaliser.foreign
        return Examination(frame.picture, state, unexplained, 1 - float(unexplained[BOARD_LINES].mean()))

    @property
    def colours(self) -> dict[IntEnum, tuple[int, int, int]]:
        """Hers and the ghosts', by which `--check` tells whether they have changed."""
        cast = (who for who in self._tracker.reader.cast.characters if who.record.name or who.role is Role.PLAYER)
        seen = {Ink[who.record.name.name] if who.record.name else Ink.YELLOW: who.looks[0].colour for who in cast}
        return {ink: tuple(PALETTE[colour].tolist()) for ink, colour in sorted(seen.items())}

    def usual_keys(self) -> Keys:
        return _MAME_KEYS

    def settings(self) -> dict[str, Any]:
        """Poses are numbered as they turn up, so `--check` has nothing to compare them by."""
        return {"art": self._normaliser.panel.settings, "seen_templates": sorted(self._templates())}

    def files(self) -> dict[str, Rgb]:
        return {template_file(name): PALETTE[each] for name, each in self._templates().items()}

    def _templates(self) -> dict[str, Picture]:
        poses: dict[str, list[Picture]] = {}
        for who in self._tracker.reader.cast.characters:
            for look in who.looks if who.record.sightings >= _FEWEST_SIGHTINGS else ():
                if max(look.pixels.shape) <= SIZE and (subject := _subject_of(who, look)):
                    template, (x, y) = np.zeros((SIZE, SIZE), np.uint8), anchor_of(look, who.role)
                    stamp(template, look.pixels, round(SIZE / 2 - x), round(SIZE / 2 - y))
                    poses.setdefault(subject, []).append(template)
        return {
            f"{subject}_{pose}": template
            for subject, templates in poses.items()
            for pose, template in enumerate(templates[:MOST_POSES])
        }


def _subject_of(who: Character, look: Blob) -> str | None:
    role, way = who.role.name.lower(), look.mouth if who.role is Role.PLAYER else look.gaze
    if who.role in (Role.PLAYER, Role.GHOST, Role.EYES):
        return f"{role}_{(Direction.LEFT if way is None else way).label}"
    return {Role.FRUIT: who.record.fruit, Role.EDIBLE: role, Role.FLASHING: role}.get(who.role)
