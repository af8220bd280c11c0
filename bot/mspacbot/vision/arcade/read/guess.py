"""What a sprite is likely to be, by its appearance alone. Its behaviour has the last word."""

from enum import IntEnum
from functools import cache, lru_cache
from itertools import permutations
from typing import NamedTuple

import cv2
import numpy as np

from mspacbot.core.arrays import Floats, Ints
from mspacbot.core.state import GhostName
from mspacbot.editions.arcade.palette import PALETTE, Colour
from mspacbot.editions.scoring import FRUITS
from mspacbot.vision.arcade.own_art import own_art
from mspacbot.vision.arcade.read.blobs import IS_PALE, Blob, shares_of, trimmed

MACHINES_SIZE = 14.0
"""The width in pixels of the machine's sprites, and of our own."""

_SKETCHES = {Colour.YELLOW: "player_left_0", Colour.BLUE: "edible_0", Colour.WHITE: "flashing_0"}
_SIDE, _NAME_KEPT, _PLAIN_HUE = 12, 0.25, 0.3
_SMALL, _FLAT = 0.58, 0.56
"""A blob is small below the first share of the usual size, and flat below the second in height."""
_IS_WHITE = IS_PALE & (PALETTE[:, 0] < PALETTE[:, 1].astype(int) + 25)
"""A flashing ghost may be bluish white, but a pale pink ghost is deadly."""
_HUES = PALETTE / np.maximum(PALETTE.max(axis=1, keepdims=True), 1)


class Role(IntEnum):
    GHOST = 0
    EDIBLE = 1
    FLASHING = 2
    EYES = 3
    FRUIT = 4
    POWER_PILL = 5
    NOTHING = 6
    PLAYER = 7


FRIGHTENED = Role.EDIBLE, Role.FLASHING


def role_of(template_name: str) -> Role:
    return Role.__members__.get(template_name.partition("_")[0].upper(), Role.FRUIT)


@lru_cache(maxsize=64)
def is_plain_spot(blob: Blob) -> bool:
    return blob.marked < 0.1 and _lopsidedness(blob) < 0.12


def is_flat(blob: Blob, usual_size: float) -> bool:
    """Whether the blob is low and wide, as eyes and points are."""
    return blob.height < _FLAT * usual_size and blob.width > 1.25 * blob.height


@lru_cache(maxsize=256)
def guess(blob: Blob, usual_size: float) -> tuple[list[float], str]:
    """A cost for each `Role`, where 0.1 is a large difference, and the most similar fruit."""
    shape, size = _shape_of(blob), blob.size / usual_size
    roles, shapes, colours = _own_sprites()
    gaps = np.abs(shapes - shape).mean(axis=(2, 3))
    misfits = {role: gaps[roles == role, 0].min() for role in (Role.GHOST, Role.PLAYER)}
    fruits = {
        kind: gap[0] + gap[1:].mean() + 0.6 * _hue_gap(blob.colour, colours[kind])
        for kind, gap in zip(colours, gaps[roles == Role.FRUIT], strict=True)
    }
    fruit = min(fruits, key=fruits.__getitem__)
    upper, lower = (float(half.mean()) for half in np.split(shape[1], [_SIDE * 2 // 3 - 1]))
    eyes = min(max(upper - 3 * lower, 0) / 0.08, 1)
    ghost, body = (min(misfits[Role.GHOST], 0.25) + side * 0.1 * eyes for side in (-1, 1))
    small = 0.5 * (size < _SMALL or is_flat(blob, usual_size))
    spot = _lopsidedness(blob) + blob.marked + 2 * (blob.breadth < max(0.55 * blob.size, 2.5))
    has_whites = np.mean(IS_PALE[blob.pixels[blob.pixels > 0]]) > 0.2
    costs = {
        Role.GHOST: ghost + 0.16 + small,
        Role.EDIBLE: body + 0.6 * _hue_gap(blob.colour, Colour.BLUE) + small,
        Role.FLASHING: body + 0.07 + 0.4 * (not _IS_WHITE[blob.colour]) + small,
        Role.EYES: 0.1 + 0.7 * (not is_flat(blob, usual_size) or not has_whites),
        Role.FRUIT: fruits[fruit] + 0.07 + 0.1 * eyes + 0.5 * max(size - 0.86, 0) + small,
        Role.POWER_PILL: spot + 1.5 * max(size - 0.7, 0),
        Role.NOTHING: 0.9 - small,
        Role.PLAYER: misfits[Role.PLAYER] + 0.5 * _hue_gap(blob.colour, Colour.YELLOW) + small,
    }
    return [round(float(costs[role]), 3) for role in Role], fruit


@lru_cache(maxsize=64)
def sketches(colour: int, size: int, floor: int) -> list[Blob]:
    """Our own sprites in a colour and size: first a body, then the fruits of about that colour."""
    bodies = (name for index, name in _SKETCHES.items() if shares_of(index, 0)[colour] > 0.6)
    fruits = (
        f"{kind}_0"
        for kind, index in _own_sprites()[2].items()
        if shares_of(index, 0)[colour] > 0.6
    )
    blobs, scale = [], max(size, 4) / MACHINES_SIZE
    for name in next(bodies, "ghost_left_0"), *fruits:
        own = trimmed(own_art().sprites[name])
        pixels = np.where(own.pixels == own.colour, colour, own.pixels).astype(np.uint8)
        resized = cv2.resize(pixels, None, None, scale, scale, cv2.INTER_NEAREST_EXACT)
        blobs.append(trimmed(np.asarray(resized), floor))
    return blobs


class Claim(NamedTuple):
    """What decides which name a ghost gets: its colour, present name and proven deadliness."""

    colour: int
    name: GhostName | None
    is_hunter: bool


@lru_cache(maxsize=16)
def names_for(claims: tuple[Claim, ...]) -> tuple[GhostName | None, ...]:
    """Give each name to the ghost nearest to the machine's colour for it. The tracker relies on
    names, so a ghost loses its name only to a far better claim."""
    costs = {
        (index, name): _hue_gap(claim.colour, Colour[name.name]) ** 0.5
        - _NAME_KEPT * ((claim.name is name) + 2 * claim.is_hunter)
        for index, claim in enumerate(claims)
        for name in GhostName
    }
    owners = min(
        permutations(range(max(len(claims), len(GhostName))), len(GhostName)),
        key=lambda owners: sum(costs.get(pair, 0) for pair in zip(owners, GhostName, strict=True)),
    )
    return tuple(map(dict(zip(owners, GhostName, strict=True)).get, range(len(claims))))


@cache
def name_of(colour: int) -> GhostName | None:
    gap, name = min((_hue_gap(colour, Colour[name.name]), name) for name in GhostName)
    return name if gap < _PLAIN_HUE else None


@cache
def _hue_gap(colour: int, other: int) -> float:
    """The distance between two colours, ignoring brightness. Paleness counts less than hue."""
    gaps = _HUES[colour] - _HUES[other]
    return float(np.ptp(gaps) * 0.75 + np.abs(gaps).max() * 0.25)


def _lopsidedness(blob: Blob) -> float:
    return float(np.abs((cover := _shape_of(blob)[0]) - cover[::-1, ::-1]).mean())


@lru_cache(maxsize=64)
def _shape_of(blob: Blob) -> Floats:
    """Three layers at a standard size: the blob's cover, its pale marks and its green marks."""
    is_mark = (shares_of(blob.colour, blob.floor) == 0)[blob.pixels]
    is_green = (_HUES[:, 1] > _HUES[:, ::2].max(axis=1) + 0.2)[blob.pixels]
    layers = np.dstack([blob.cover, IS_PALE[blob.pixels] & is_mark, is_green & is_mark])
    x, y = (
        np.average(np.arange(len(line)), weights=line + 1e-6)
        for line in (blob.cover.max(axis=0), blob.cover.max(axis=1))
    )
    step = max(blob.size, 1) / _SIDE / 2
    back = step * (_SIDE - 0.5)
    to_blob = np.array([[step, 0, x - back], [0, step, y - back]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    fine = cv2.warpAffine(layers, to_blob, (2 * _SIDE, 2 * _SIDE), flags=flags)
    coarse = cv2.resize(fine, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)
    return np.moveaxis(np.asarray(coarse, np.float32), 2, 0)


@cache
def _own_sprites() -> tuple[Ints, Floats, dict[str, int]]:
    """The role and shape of each of our own sprites, and the colour of each kind of fruit."""
    blobs = {name: trimmed(template) for name, template in own_art().sprites.items()}
    colours = {kind: blobs[f"{kind}_0"].colour for kind in FRUITS}
    return np.array([*map(role_of, blobs)]), np.array([*map(_shape_of, blobs.values())]), colours
