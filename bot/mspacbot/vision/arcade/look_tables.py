"""An art's looks, and the worth of each pixel, as the sprite finder's kernels take them."""

from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from mspacbot.core.arrays import Ints
from mspacbot.core.compiled import record_type, records
from mspacbot.core.joystick import Direction
from mspacbot.core.state import GhostName, GhostState
from mspacbot.editions.arcade.lattice import LOOP_PIXELS
from mspacbot.editions.arcade.palette import BRIGHTNESS, HUE_GAPS, Ink
from mspacbot.editions.scoring import FRUITS
from mspacbot.vision.arcade.art import CENTRE_X, CENTRE_Y, SIZE, Art
from mspacbot.vision.arcade.ground import HIDDEN
from mspacbot.vision.arcade.looks import Actor, Look, common_looks, own_looks

# Tuned on the remake's development clips, and on screenshots at fractional scales.
PIXEL = 100
"""The gain from one bright pixel of just the right colour."""
_OTHER_HUE, _OTHER_HUE_COST = 130.0, 0.25
_SAME_HUE, _LIT = 70, 0.45
_LEAST_GAIN, _LEAST_GAIN_OF_EYES, _LEAST_GAIN_OF_SKETCH = 9 * PIXEL, 14 * PIXEL, 15 * PIXEL
_LEAST_PERCENT, _LEAST_PERCENT_OF_SKETCH = 42, 28
"""Of the gain that a look's unhidden pixels could give."""
_LEAST_OF_FRUIT, _LEAST_OF_SPIN = 0.3, 0.7
"""Of the gain from the whole look."""

MAIN_INKS = (Ink.RED, Ink.PINK, Ink.CYAN, Ink.ORANGE, Ink.YELLOW, Ink.BLUE, Ink.WHITE, Ink.GREEN)
"""Their pixels are counted all at once, in a byte each of one 64-bit number."""
_DETAILS = {
    Actor.FRUIT: (Ink.GREEN, Ink.ORANGE),
    Actor.PLAYER: (Ink.RED,),
    Actor.POWER_PILL: (),
    GhostState.NORMAL: (Ink.WHITE, Ink.BLUE),
    GhostState.EDIBLE: (Ink.WHITE, Ink.PINK, Ink.ORANGE),
    GhostState.FLASHING: (Ink.RED, Ink.PINK),
    GhostState.EYES: (Ink.BLUE,),
}
"""The colours that versions give to bows, leaves and faces."""
_IDENTITIES = (*Actor, *GhostName, *GhostState, *(f"fruit {kind}" for kind in FRUITS))

_LOOK = record_type(
    [
        ("actor", np.int64),
        ("ink", np.int64),  # An index of MAIN_INKS.
        ("own_inks", np.int64),  # A byte for each of MAIN_INKS: 1 if the sprite may have it.
        ("identity", np.int64),  # Looks that differ only in pose or direction share one.
        ("is_unique", np.bool_),
        ("is_sketch", np.bool_),
        ("is_eyes", np.bool_),
        ("direction", np.int64),
        ("least_gain", np.int64),
        ("whole_gain", np.int64),
        ("size", np.int64),
        ("offsets", np.int16, SIZE * SIZE),  # Along the flattened canvas, from the place.
        ("inks", np.uint8, SIZE * SIZE),
    ]
)
_STEP = record_type(
    [
        ("loss", np.int16),  # Of gain, against a pixel that is just right.
        ("surplus", np.int16),  # Over the least share, in hundredths of a gain.
    ]
)


class LookTables(NamedTuple):
    looks: Any
    gains: Ints
    """By the colour expected and the colour seen."""
    steps: Any
    """By whether the look is a sketch, and those two colours."""
    ink_bytes: Ints
    """For each colour, a byte for each of MAIN_INKS: 1 if it may be that ink."""
    shifts: Ints
    """For each actor, the pixels right and down by which the art draws it aside."""


@lru_cache(maxsize=4)
def tables_of(art: Art) -> tuple[tuple[Look, ...], LookTables]:
    """The art's own looks come first, since a good early match cuts the others short."""
    # A ghost's own body would outweigh its eyes, so one way's template waits for the others.
    knows_ghost = all(art.poses(f"ghost_{way.label}") for way in Direction)
    own = [
        (name, template.tobytes())
        for name, template in art.sprites.items()
        if knows_ghost or not name.startswith("ghost")
    ]
    looks = (*(look for each in own for look in own_looks(*each)), *common_looks())
    rows = bytearray().join([*(_own_records(*each) for each in own), _common_records()])
    hers, theirs = art.settings.player_shift, art.settings.ghost_shift
    shifts = np.array([hers, theirs, theirs, (0, 0)])
    table = np.frombuffer(rows, _LOOK)
    return looks, LookTables(table, pixel_gains(), _steps(), _ink_bytes(), shifts)


@cache
def pixel_gains() -> Ints:
    expected, seen = BRIGHTNESS[:, None], BRIGHTNESS
    likeness = np.clip(1 - (HUE_GAPS / _OTHER_HUE) ** 2, 0, 1)
    if_alike = expected * (2 * seen - expected)  # The squared error that is saved against black.
    if_not = -expected * (np.maximum(expected - seen, 0) + _OTHER_HUE_COST * seen)
    gains = np.rint(PIXEL * (likeness * if_alike + (1 - likeness) * if_not)).astype(np.int8)
    gains[:, HIDDEN] = 0
    return np.asarray(gains)


@cache
def _steps() -> Any:
    gains = pixel_gains().astype(np.int16)
    most = gains.diagonal()[:, None]
    possible = most * (np.arange(len(gains)) != HIDDEN)
    percents = np.array([_LEAST_PERCENT, _LEAST_PERCENT_OF_SKETCH])[:, None, None]
    steps = np.empty((len(percents), *gains.shape), dtype=_STEP)
    steps["loss"], steps["surplus"] = most - gains, 100 * gains - percents * possible
    return steps


@cache
def _ink_bytes() -> Ints:
    is_ink = (HUE_GAPS[:, list(MAIN_INKS)] < _SAME_HUE) & (BRIGHTNESS[:, None] > _LIT)
    return np.asarray(is_ink @ (1 << 8 * np.arange(len(MAIN_INKS))))


@lru_cache(maxsize=512)
def _own_records(name: str, template: bytes) -> bytes:
    return _records(own_looks(name, template))


@cache
def _common_records() -> bytes:
    return _records(common_looks())


def _records(looks: tuple[Look, ...]) -> bytes:
    table = records(_LOOK, len(looks))
    for record, look in zip(table, looks, strict=True):
        rows, columns = np.nonzero(BRIGHTNESS[look.picture])
        scattered = np.argsort((rows * SIZE + columns) * 97 % 257)  # So a misfit shows early.
        rows, columns = rows[scattered], columns[scattered]
        inks = look.picture[rows, columns]
        name = f"fruit {look.name}" if look.actor is Actor.FRUIT else look.name
        own_inks = {look.ink, *_DETAILS[look.state or look.actor]}
        record.actor, record.ink = look.actor, MAIN_INKS.index(look.ink)
        record.own_inks = sum(1 << 8 * MAIN_INKS.index(ink) for ink in own_inks)
        record.identity = _IDENTITIES.index(name or look.state or look.actor)
        record.is_unique = look.actor is Actor.PLAYER or look.state is GhostState.NORMAL
        record.is_sketch, record.is_eyes = look.is_sketch, look.state is GhostState.EYES
        record.direction = -1 if look.direction is None else look.direction
        record.whole_gain = whole = int(pixel_gains()[inks, inks].sum())
        record.least_gain = _least_gain(look, whole)
        record.size = len(rows)
        record.offsets[: len(rows)] = (rows - CENTRE_Y) * LOOP_PIXELS + columns - CENTRE_X
        record.inks[: len(rows)] = inks
    return bytes(table.tobytes())


def _least_gain(look: Look, whole: int) -> int:
    if look.actor in (Actor.FRUIT, Actor.POWER_PILL):
        return max(round(_LEAST_OF_FRUIT * whole), _LEAST_GAIN_OF_SKETCH)
    if look.actor is Actor.PLAYER and look.direction is None:
        return round(_LEAST_OF_SPIN * whole)
    if look.state is GhostState.EYES:
        return _LEAST_GAIN_OF_EYES - 4 * PIXEL * look.is_sketch
    return _LEAST_GAIN_OF_SKETCH if look.is_sketch else _LEAST_GAIN
