"""Every way in which a sprite can look: an art's own templates, the remake's, and sketches."""

from collections.abc import Iterator
from enum import IntEnum
from functools import cache, lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from mspacbot.core.arrays import Picture, Rgb
from mspacbot.core.joystick import Direction
from mspacbot.core.state import GhostName, GhostState
from mspacbot.editions.arcade.palette import PALETTE, Ink, nearest_colours
from mspacbot.editions.scoring import FRUITS
from mspacbot.vision.arcade import sketches
from mspacbot.vision.arcade.art import SIZE, remake_templates

_SMEAR_PIXELS = 0.8
_SPINS = {"left": range(45, 360, 45), "right": (45, 135, 180, 225, 315)}
"""She spins as she dies. Facing up and down are the other two turns of facing right."""

GHOST_INKS = {name: Ink[name.name] for name in GhostName}
_FRIGHTENED_INKS = {GhostState.EDIBLE: Ink.BLUE, GhostState.FLASHING: Ink.WHITE}
_FRUIT_INKS = dict(
    zip(
        FRUITS,
        (Ink.RED, Ink.RED, Ink.ORANGE, Ink.ORANGE, Ink.RED, Ink.GREEN, Ink.YELLOW),
        strict=True,
    )
)


class Actor(IntEnum):
    PLAYER = 0
    GHOST = 1
    FRUIT = 2
    POWER_PILL = 3
    """Half of one could pass for half a fruit."""


class Look(NamedTuple):
    actor: Actor
    ink: Ink
    """Its main colour."""
    picture: Picture
    direction: Direction | None = None
    name: str | None = None
    """A normal ghost's name, or a fruit's kind."""
    state: GhostState | None = None
    is_sketch: bool = False


def subject_of(
    actor: Actor, way: Direction, name: str | None = None, state: GhostState | None = None
) -> str:
    """The name of its templates, less the pose."""
    if actor is Actor.FRUIT:
        return str(name)
    if state in _FRIGHTENED_INKS:
        return str(state)
    kind = "player" if state is None else "eyes" if state is GhostState.EYES else "ghost"
    return f"{kind}_{way.label}"


@lru_cache(maxsize=512)
def own_looks(name: str, template: bytes) -> tuple[Look, ...]:
    return tuple(_looks_of(name, PALETTE[np.frombuffer(template, np.uint8).reshape(SIZE, SIZE)]))


@cache
def remake_looks(subject: str) -> tuple[Look, ...]:
    templates = remake_templates().items()
    return tuple(
        look
        for name, each in templates
        if name.startswith(subject)
        for look in _looks_of(name, each)
    )


@cache
def common_looks() -> tuple[Look, ...]:
    """Those that are tried in any art."""
    subjects = ("player", "ghost", *_FRIGHTENED_INKS, "eyes", *FRUITS)
    remade = [look for subject in subjects for look in remake_looks(subject)]
    spinning = (
        Look(Actor.PLAYER, Ink.YELLOW, _turned(remake_templates()[f"player_{side}_1"], degrees))
        for side, turns in _SPINS.items()
        for degrees in turns
    )
    smeared = (
        look._replace(picture=_smeared(remake_templates()[f"{state}_{feet}"]))
        for state in _FRIGHTENED_INKS
        for feet, look in enumerate(remake_looks(state))
    )
    sketched = (look._replace(is_sketch=True) for look in _sketched())
    return (*remade, *spinning, *smeared, *sketched)


def _looks_of(name: str, template: Rgb) -> Iterator[Look]:
    kind, side, *_ = name.split("_")
    way, picture = Direction.__members__.get(side.upper()), nearest_colours(template)
    if kind == "player":
        yield Look(Actor.PLAYER, Ink.YELLOW, picture, way)
    elif kind == "ghost":
        for ghost, ink in GHOST_INKS.items():
            yield Look(Actor.GHOST, ink, _recoloured(template, ink), way, ghost, GhostState.NORMAL)
    elif kind == "eyes":
        yield Look(Actor.GHOST, Ink.WHITE, picture, way, state=GhostState.EYES)
    elif kind in FRUITS:
        yield Look(Actor.FRUIT, _FRUIT_INKS[kind], picture, name=kind)
    else:
        yield Look(Actor.GHOST, _FRIGHTENED_INKS[GhostState(kind)], picture, state=GhostState(kind))


def _sketched() -> Iterator[Look]:
    for way, picture in sketches.players():
        yield Look(Actor.PLAYER, Ink.YELLOW, picture, way)
    for name, ink in GHOST_INKS.items():
        for picture in sketches.ghosts(ink):
            yield Look(Actor.GHOST, ink, picture, None, name, GhostState.NORMAL)
    for state, ink in _FRIGHTENED_INKS.items():
        for shade in (Ink.WHITE, Ink.PALE) if ink is Ink.WHITE else (ink,):
            for picture in sketches.ghosts(shade):
                yield Look(Actor.GHOST, ink, picture, state=state)
    for way, picture in sketches.eyes():
        yield Look(Actor.GHOST, Ink.WHITE, picture, way, state=GhostState.EYES)
    for kind, picture in sketches.fruits():
        yield Look(Actor.FRUIT, _FRUIT_INKS[kind], picture, name=kind)
    for ink in (Ink.WHITE, Ink.YELLOW, Ink.RED, Ink.PINK, Ink.ORANGE):
        for picture in sketches.power_pills(ink):
            yield Look(Actor.POWER_PILL, ink, picture)


def _turned(image: Rgb, degrees: int) -> Picture:
    turn = cv2.getRotationMatrix2D(((SIZE - 1) / 2, (SIZE - 1) / 2), degrees, 1)
    return nearest_colours(np.asarray(cv2.warpAffine(image, turn, (SIZE, SIZE)), np.uint8))


def _smeared(image: Rgb) -> Picture:
    """As JPEG and most videos leave it. A frightened face, in thin lines, loses its colour."""
    sharp = cv2.cvtColor(image, cv2.COLOR_RGB2YCrCb)
    soft = cv2.GaussianBlur(sharp, (0, 0), _SMEAR_PIXELS)
    rgb = cv2.cvtColor(np.dstack([sharp[..., :1], soft[..., 1:]]), cv2.COLOR_YCrCb2RGB)
    smeared = nearest_colours(np.asarray(rgb, np.uint8))
    return np.where(nearest_colours(image), smeared, 0).astype(np.uint8)


def _recoloured(red_ghost: Rgb, ink: Ink) -> Picture:
    """Its eyes have as much green as red, so they stay."""
    red = red_ghost.astype(np.float64)
    body = (red[..., :1] - red[..., 1:2]) / 255
    return nearest_colours(red + body * (PALETTE[ink].astype(np.float64) - PALETTE[Ink.RED]))
