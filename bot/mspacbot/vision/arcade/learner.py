"""Learn a program's art while watching it play.

A sprite that no template fits becomes one, once it has stood clear in two places. Its motion
tells which way it faces. How far sprites lie off their tracks tells the art's shifts.
"""

from dataclasses import asdict, replace
from typing import Annotated, NamedTuple

import cv2
import numpy as np
from pydantic import Field

from mspacbot.core.arrays import Picture, Plain
from mspacbot.core.joystick import Direction
from mspacbot.core.profile import MOST_SHIFT
from mspacbot.core.records import checked
from mspacbot.core.state import GhostName, GhostState
from mspacbot.editions.arcade.palette import BRIGHTNESS, HUE_GAPS
from mspacbot.vision.arcade.art import (
    CENTRE_X,
    CENTRE_Y,
    MOST_POSES,
    SIZE,
    Art,
    template_from,
    template_text,
)
from mspacbot.vision.arcade.ground import MARGIN, USUAL_STRAY_PIXELS, Ground, on_track
from mspacbot.vision.arcade.look_tables import pixel_gains
from mspacbot.vision.arcade.looks import GHOST_INKS, Actor, subject_of
from mspacbot.vision.arcade.reader import Scene, reading_of, scene_of
from mspacbot.vision.arcade.reading import Reading
from mspacbot.vision.arcade.score_learner import ScoreLearner, may_be_misread
from mspacbot.vision.arcade.sprites import Found

_SHIFTS = "player_shift", "ghost_shift"
_LEAST_VOTES, _MOST_VOTES = -11, 120
"""For a shift to stand. A sprite on its track gives two, and one off it takes one for each pixel:
her poses for opposite ways may differ by a pixel, and the shift must not swing between them."""
_MOST_STEP_PIXELS = 6
"""Between pictures, for two sprites to be taken for one."""
_STEADY_STEPS = 3
"""In one direction, before a sprite is trusted to face it."""
_CLEAR_PIXELS = 20
"""From other sprites and from pills. A hidden pill has a neighbour so near."""
_GOOD_FIT = 0.9
"""Of the gain that the sprite's own pixels would give as a template."""
_POSES = 2
"""Of all but her. In a noisy picture every view is new, and each template takes time."""
_MOST_DRAFTS, _APART_PIXELS = 8, 4
_IF_BRIGHT = np.where(BRIGHTNESS < 0.3, 0, np.arange(len(BRIGHTNESS))).astype(np.uint8)
"""Each colour itself, or black if it is dim or hidden."""
_RECOLOURED = GhostName.PINK, GhostName.CYAN, GhostName.ORANGE
"""They are the red ghost in their own colours."""
_IS_OTHER_GHOST = HUE_GAPS[[GHOST_INKS[name] for name in _RECOLOURED]].min(axis=0) < 35
_MOST_STRAY_INK = 2

_Votes = Annotated[int, Field(ge=_LEAST_VOTES, le=_MOST_VOTES)]
_Walker = tuple[str, int, int, Direction, int]
"""A sprite's kind, x and y, the way that it goes, and for how many steps it has."""


class _Draft(NamedTuple):
    """A template that has been seen once."""

    subject: str
    text: str
    x: int
    y: int


class ArtLearner:
    """Reads pictures in turn. Equal pictures teach it equal art."""

    def __init__(self, art: Art) -> None:
        self.art = art
        self._votes = [0, 0, 0, 0]
        """For each of the shifts, across and down."""
        self._walkers: list[_Walker] = []
        self._drafts: list[_Draft] = []
        self._score = ScoreLearner()

    def read(self, picture: Picture) -> Reading | None:
        scene = scene_of(picture, self.art)
        if scene is None:
            return None
        if (settings := self._score.watch(picture, self.art.settings)) is not self.art.settings:
            self.art = replace(self.art, settings=settings)
        reading = reading_of(scene, picture, self.art)
        self._walkers = [self._followed(sprite) for sprite in scene.sprites]
        art, is_straight = self.art, scene.ground.straights.item
        for sprite, (*_, way, steps) in zip(scene.sprites, self._walkers, strict=True):
            if steps >= _STEADY_STEPS and is_straight(int(way), sprite.y, MARGIN + sprite.x):
                if sprite.look.name not in _RECOLOURED or sprite.look.actor is Actor.FRUIT:
                    self._cut(sprite, way, _pixels_of(sprite, picture, scene, art), reading)
                self._vote(sprite, way, scene.ground)
        if may_be_misread(reading.score, picture, art.settings):
            return reading._replace(has_strange_digits=True)
        return reading

    def save(self) -> Plain:
        walkers = [[kind, x, y, int(way), steps] for kind, x, y, way, steps in self._walkers]
        return {
            "art": self.art.to_plain(),
            "votes": list(self._votes),
            "walkers": walkers,
            "drafts": [list(draft) for draft in self._drafts],
            "score": asdict(self._score),
        }

    def restore(self, saved: Plain) -> None:
        self.art = Art.from_plain(saved["art"])
        self._votes = list(checked(tuple[_Votes, _Votes, _Votes, _Votes], saved["votes"]))
        self._walkers = checked(list[_Walker], saved["walkers"])
        self._drafts = checked(list[_Draft], saved["drafts"])
        for draft in self._drafts:
            template_from(draft.text)
        self._score = checked(ScoreLearner, saved["score"])

    def _followed(self, sprite: Found) -> _Walker:
        look, x, y, _ = sprite
        kind = str(look.name or look.state or "her")
        for was, from_x, from_y, way, steps in self._walkers:
            right, down = x - from_x, y - from_y
            if was == kind and abs(right) + abs(down) <= _MOST_STEP_PIXELS:
                if way.dx * right + way.dy * down > 0:
                    return kind, x, y, way, steps + 1
                if abs(right) == abs(down):
                    return kind, x, y, way, steps
                turn = max(Direction, key=lambda each: each.dx * right + each.dy * down)
                return kind, x, y, turn, 1
        return kind, x, y, Direction.UP, 0

    def _vote(self, sprite: Found, way: Direction, ground: Ground) -> None:
        """Across a corridor the place is known, so any stray is the art's doing."""
        look, x, y, _ = sprite
        if look.actor is Actor.FRUIT or (look.state and not look.name):
            return
        axis = abs(way.dx)
        stray = (x, y)[axis] - on_track(ground, look.actor, x, y)[axis]
        if abs(stray) > USUAL_STRAY_PIXELS:
            return  # That is the corridor's doing.
        index = 2 * look.actor + axis
        self._votes[index] = min(self._votes[index] + (-abs(stray) or 2), _MOST_VOTES)
        if self._votes[index] < _LEAST_VOTES:
            self._votes[index] = 0
            shift = list(getattr(self.art.settings, _SHIFTS[look.actor]))
            shift[axis] = min(max(shift[axis] + stray, -MOST_SHIFT), MOST_SHIFT)
            settings = self.art.settings.model_copy(update={_SHIFTS[look.actor]: tuple(shift)})
            self.art = replace(self.art, settings=settings)

    def _cut(self, sprite: Found, way: Direction, pixels: Picture, reading: Reading) -> None:
        look = sprite.look
        subject = subject_of(look.actor, way, look.name, look.state)
        most = MOST_POSES if look.actor is Actor.PLAYER else _POSES
        free = [
            name for pose in range(most) if (name := f"{subject}_{pose}") not in self.art.sprites
        ]
        if not (free and self._is_new(sprite, way, pixels) and self._stands_clear(sprite, reading)):
            return
        if look.state is GhostState.NORMAL and _IS_OTHER_GHOST[pixels].sum() > _MOST_STRAY_INK:
            return  # Another goes along beneath it.
        if look.state not in (None, GhostState.EYES):
            pixels = _centred(pixels)
        if any(_fits(pose, pixels) for pose in self.art.poses(subject)):
            return
        # Lettering, or another sprite that was missed, does not lie the same in two places.
        for draft in self._drafts:
            if draft.subject == subject and _fits(template_from(draft.text), pixels):
                if abs(draft.x - sprite.x) + abs(draft.y - sprite.y) >= _APART_PIXELS:
                    self._drafts.remove(draft)
                    self.art = replace(self.art, sprites={**self.art.sprites, free[0]: pixels})
                return
        draft = _Draft(subject, template_text(pixels), sprite.x, sprite.y)
        self._drafts = [*self._drafts, draft][-_MOST_DRAFTS:]

    def _is_new(self, sprite: Found, way: Direction, pixels: Picture) -> bool:
        look, known = sprite.look, self.art.sprites
        if look.is_sketch or not _fits(look.picture, pixels):
            return True
        if look.name is GhostName.RED and f"ghost_{way.label}_0" not in known:
            return any(name.startswith("ghost") for name in known)  # They wait for this one.
        # Eyes that never move make one template serve all ways. A ghost that looks back is about
        # to turn, and the remake's templates do not mislead in the remake.
        is_aside = sprite.has_direction and look.direction not in (None, way, way.opposite)
        return is_aside and bool(known)

    def _stands_clear(self, sprite: Found, reading: Reading) -> bool:
        """Fruit is learnt only while she shows elsewhere, since she may pass for a banana."""
        if reading.banner or reading.has_strange_pixels or reading.player is None:
            return False
        pills = reading.maze.centres[reading.pills | reading.power_pills]
        places = np.vstack([pills, [walker[1:3] for walker in self._walkers]])
        gaps = np.abs(places - (sprite.x, sprite.y)).max(axis=1)
        return bool(np.count_nonzero(gaps < _CLEAR_PIXELS) == 1)


def _fits(template: Picture, pixels: Picture) -> bool:
    gains = pixel_gains()
    return bool(gains[template, pixels].sum() >= _GOOD_FIT * gains[pixels, pixels].sum())


def _pixels_of(sprite: Found, picture: Picture, scene: Scene, art: Art) -> Picture:
    """Without the walls, and without the faint noise that would swell a recording."""
    right, down = getattr(art.settings, _SHIFTS[min(sprite.look.actor, Actor.GHOST)])
    left, top = sprite.x + right - CENTRE_X, sprite.y + down - CENTRE_Y
    pixels = picture[top : top + SIZE, left : left + SIZE]
    cover = scene.ground.cover[top : top + SIZE, MARGIN + left : MARGIN + left + SIZE]
    return np.asarray(_IF_BRIGHT.take(pixels | cover))


def _centred(ghost: Picture) -> Picture:
    """By its outline. It was found by another art's template, which its eyes may have pulled."""
    left, top, width, height = cv2.boundingRect((BRIGHTNESS[ghost] > 0.6).view(np.uint8))
    right, down = int((SIZE - width) / 2 - left), int((SIZE - height) / 2 - top)
    return np.roll(ghost, (down, right), axis=(0, 1))
