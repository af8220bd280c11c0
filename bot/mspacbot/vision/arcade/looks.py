"""Every way in which a sprite can look."""

from enum import IntEnum
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from mspacbot.core.arrays import Picture, Rgb
from mspacbot.core.joystick import Direction
from mspacbot.core.state import GhostName, GhostState
from mspacbot.editions.arcade.palette import PALETTE, Ink, nearest_colours
from mspacbot.editions.scoring import FRUITS
from mspacbot.vision.arcade.art import Art

SIZE = 16
CENTRE_X, CENTRE_Y = 7, 8
"""The pixel of a template that lies on the sprite's place."""
MOUTHS, FEET = 3, 2
_SMEAR_PIXELS = 0.8
_SPINS = {"left": range(45, 360, 45), "right": (45, 135, 180, 225, 315)}
"""She spins as she dies. Facing up and down are the other two turns of facing right."""

GHOST_INKS = {name: Ink[name.name] for name in GhostName}
_FRUIT_INKS = (Ink.RED, Ink.RED, Ink.GOLD, Ink.GOLD, Ink.RED, Ink.GREEN, Ink.YELLOW)


class Actor(IntEnum):
    PLAYER = 0
    GHOST = 1
    FRUIT = 2
    FRIGHTENED = 3
    """Apart from other ghosts, because an art may draw the red one a pixel to the right."""


class Look(NamedTuple):
    actor: Actor
    ink: Ink
    """Its main colour."""
    picture: Picture
    direction: Direction | None = None
    name: str | None = None
    """A normal ghost's name, or a fruit's kind."""
    state: GhostState | None = None


@lru_cache(maxsize=8)
def looks_of(art: Art) -> tuple[Look, ...]:
    template = art.template
    players = (
        Look(
            Actor.PLAYER, Ink.YELLOW, nearest_colours(template(f"player_{way.label}_{mouth}")), way
        )
        for way, mouth in product(Direction, range(MOUTHS))
    )
    spinning = (
        Look(Actor.PLAYER, Ink.YELLOW, _turned(template(f"player_{side}_1"), degrees))
        for side, turns in _SPINS.items()
        for degrees in turns
    )
    normal = (
        Look(
            Actor.GHOST,
            ink,
            _ghost(template(f"ghost_{way.label}_{feet}"), ink),
            way,
            name,
            GhostState.NORMAL,
        )
        for (name, ink), way, feet in product(GHOST_INKS.items(), Direction, range(FEET))
    )
    frightened = (
        Look(Actor.FRIGHTENED, ink, draw(template(f"{state}_{feet}")), state=state)
        for state, ink in ((GhostState.EDIBLE, Ink.BLUE), (GhostState.FLASHING, Ink.WHITE))
        for draw, feet in product((nearest_colours, _smeared), range(FEET))
    )
    eyes = (
        Look(
            Actor.GHOST,
            Ink.WHITE,
            nearest_colours(template(f"eyes_{way.label}")),
            way,
            state=GhostState.EYES,
        )
        for way in Direction
    )
    fruit = (
        Look(Actor.FRUIT, ink, nearest_colours(template(kind)), name=kind)
        for kind, ink in zip(FRUITS, _FRUIT_INKS, strict=True)
    )
    return (*players, *spinning, *normal, *frightened, *eyes, *fruit)


def _turned(image: Rgb, degrees: int) -> Picture:
    turn = cv2.getRotationMatrix2D(((SIZE - 1) / 2, (SIZE - 1) / 2), degrees, 1)
    return nearest_colours(np.asarray(cv2.warpAffine(image, turn, (SIZE, SIZE)), np.uint8))


def _smeared(image: Rgb) -> Picture:
    """As JPEG and most videos leave it. A frightened face, in thin lines, loses its colour."""
    sharp = cv2.cvtColor(image, cv2.COLOR_RGB2YCrCb)
    soft = cv2.GaussianBlur(sharp, (0, 0), _SMEAR_PIXELS)
    rgb = cv2.cvtColor(np.dstack([sharp[..., :1], soft[..., 1:]]), cv2.COLOR_YCrCb2RGB)
    return np.where(nearest_colours(image), nearest_colours(np.asarray(rgb, np.uint8)), 0).astype(
        np.uint8
    )


def _ghost(image: Rgb, ink: Ink) -> Picture:
    """The red ghost in another colour. Its eyes have as much green as red, so they stay."""
    red = image.astype(np.float64)
    body = (red[..., :1] - red[..., 1:2]) / 255
    return nearest_colours(red + body * (PALETTE[ink].astype(np.float64) - PALETTE[Ink.RED]))
