"""Find the sprites, from the front to the back.

The look and place that explain most pixels are taken first. Those pixels are then hidden, so that
they count neither for nor against whatever lies behind, which is matched by what shows of it.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from mspacbot.core.arrays import Bools, Ints, Picture
from mspacbot.core.compiled import inline_kernel, inner_kernel, kernel, record_type, records
from mspacbot.core.state import GhostState
from mspacbot.editions.arcade.lattice import LOOP_COLUMNS, LOOP_PIXELS, ROWS, TILE
from mspacbot.editions.arcade.palette import BRIGHTNESS, HUE_GAPS, Ink
from mspacbot.vision.arcade.art import Art
from mspacbot.vision.arcade.ground import HIDDEN, MARGIN
from mspacbot.vision.arcade.looks import CENTRE_X, CENTRE_Y, SIZE, Actor, Look, looks_of

# Tuned on the development clips and on screenshots at fractional scales.
_PIXEL = 100
"""The gain from one bright pixel of just the right colour."""
_OTHER_HUE = 130.0
_OTHER_HUE_COST = 0.25
_LEAST_SHARE = 0.42
"""Of the gain that a look's unhidden pixels could give."""
_LEAST_GAIN, _LEAST_GAIN_OF_EYES = 9 * _PIXEL, 14 * _PIXEL
_LEAST_OF_FRUIT, _LEAST_OF_SPIN = 0.55, 0.7
"""Of the gain from the whole look. Half an apple may be a red power pill."""
_SURE_LEAD = 2 * _PIXEL
"""Over the best rival. With less, a sprite is left out, or only its direction."""
_RIVAL_PIXELS, _UNRIVALLED_GAIN = 3, 60 * _PIXEL
"""How far off rivals are sought, unless so much of a sprite shows that its place is plain."""
_PATIENCE = 4 * _PIXEL
"""How far short of its share a look may fall before its other pixels are skipped."""
_MOST_LEFT_OVER = 20
"""Pixels of a fruit's colour round it. Pills may have that colour."""
_MOST_SPRITES = 8

_LOOK = record_type(
    [
        ("actor", np.int64),
        ("ink_bit", np.int64),
        ("identity", np.int64),  # Looks that differ only in pose or direction share one.
        ("is_unique", np.bool_),
        ("direction", np.int64),
        ("least_gain", np.int64),
        ("size", np.int64),
        ("offsets", np.int16, SIZE * SIZE),  # Along the flattened canvas, from the place.
        ("inks", np.uint8, SIZE * SIZE),
    ]
)
_MATCH = record_type(
    [
        ("gain", np.int64),
        ("look", np.int64),
        ("x", np.int64),
        ("y", np.int64),
        ("is_sure", np.bool_),
        ("has_direction", np.bool_),
    ]
)


class Found(NamedTuple):
    look: Look
    x: int
    y: int
    has_direction: bool


class _Tables(NamedTuple):
    looks: Any
    gains: Ints
    """By the colour expected and the colour seen."""
    ink_bits: Ints
    """For each colour, a bit for each ink that it may be."""


def find_sprites(canvas: Picture, places: Bools, art: Art) -> list[Found]:
    """Their pixels on `canvas` become `HIDDEN`."""
    tiles, found = records(_MATCH, ROWS * LOOP_COLUMNS), records(_MATCH, _MOST_SPRITES)
    count = _find(canvas.reshape(-1), places, *_tables(art), tiles, found)
    sprites = []
    for _, index, x, y, is_sure, has_direction in found[:count].tolist():
        look = looks_of(art)[index]
        is_drawn_aside = look.actor is Actor.FRIGHTENED and not places[Actor.GHOST, y, x]
        if is_sure:
            sprites.append(Found(look, x - MARGIN - is_drawn_aside, y, has_direction))
    return sprites


@lru_cache(maxsize=8)
def _tables(art: Art) -> _Tables:
    expected, seen = BRIGHTNESS[:, None], BRIGHTNESS
    likeness = np.clip(1 - (HUE_GAPS / _OTHER_HUE) ** 2, 0, 1)
    if_alike = expected * (2 * seen - expected)  # The squared error that is saved against black.
    if_not = -expected * (np.maximum(expected - seen, 0) + _OTHER_HUE_COST * seen)
    gains = np.rint(_PIXEL * (likeness * if_alike + (1 - likeness) * if_not)).astype(np.int8)
    is_ink = (HUE_GAPS[:, : len(Ink)] < 70) & (BRIGHTNESS[:, None] > 0.45)
    return _Tables(_look_records(looks_of(art)), gains, is_ink @ (1 << np.arange(len(Ink))))


def _look_records(looks: tuple[Look, ...]) -> Any:
    identities = [(look.actor, look.name, look.state) for look in looks]
    table = records(_LOOK, len(looks))
    for record, look, identity in zip(table, looks, identities, strict=True):
        rows, columns = np.nonzero(look.picture)
        scattered = np.argsort((rows * SIZE + columns) * 97 % 257)  # So a misfit shows early.
        rows, columns = rows[scattered], columns[scattered]
        record.actor, record.ink_bit = look.actor, 1 << look.ink
        record.identity = identities.index(identity)
        record.is_unique = look.state in (None, GhostState.NORMAL)
        record.direction = -1 if look.direction is None else look.direction
        record.least_gain = _least_gain(look)
        record.size = len(rows)
        record.offsets[: len(rows)] = (rows - CENTRE_Y) * LOOP_PIXELS + columns - CENTRE_X
        record.inks[: len(rows)] = look.picture[rows, columns]
    return table


def _least_gain(look: Look) -> int:
    whole = _PIXEL * float((BRIGHTNESS[look.picture] ** 2).sum())
    if look.actor is Actor.FRUIT:
        return round(_LEAST_OF_FRUIT * whole)
    if look.actor is Actor.PLAYER and look.direction is None:
        return round(_LEAST_OF_SPIN * whole)
    return _LEAST_GAIN_OF_EYES if look.state is GhostState.EYES else _LEAST_GAIN


@kernel
def _find(
    canvas: Picture, places: Bools, looks: Any, gains: Ints, ink_bits: Ints, tiles: Any, found: Any
) -> int:
    """`tiles` is room for the best match in each tile."""
    inks = np.zeros((ROWS, LOOP_COLUMNS), dtype=np.int64)
    is_sought = np.ones(len(looks), dtype=np.bool_)
    top, bottom, left, right = 4, ROWS - 3, 1, LOOP_COLUMNS - 1
    for count in range(len(found)):
        for row in range(top, bottom):
            for column in range(left, right):
                inks[row, column] = _inks_in(canvas, ink_bits, row, column)
        best = 0
        for row in range(4, ROWS - 3):
            for column in range(1, LOOP_COLUMNS - 1):
                index = row * LOOP_COLUMNS + column
                is_stale = top <= row < bottom and left <= column < right
                if is_stale or (tiles[index].gain and not is_sought[tiles[index].look]):
                    near = _inks_near(inks, row, column)
                    tile = tiles[index]
                    _match_tile(canvas, places, looks, gains, is_sought, near, row, column, tile)
                if tiles[index].gain > tiles[best].gain:
                    best = index
        if not tiles[best].gain:
            return count
        found[count] = tiles[best]
        match, row, column = found[count], best // LOOP_COLUMNS, best % LOOP_COLUMNS
        _judge(canvas, places, looks, gains, is_sought, _inks_near(inks, row, column), match)
        _hide(canvas, looks[match.look], gains, match.y * LOOP_PIXELS + match.x)
        if looks[match.look].actor == Actor.FRUIT.value:
            match.is_sure &= _stands_alone(canvas, looks[match.look], ink_bits, match.x, match.y)
        if match.is_sure:
            _stop_seeking(looks, looks[match.look], is_sought)
        top, bottom = max(row - 2, 4), min(row + 3, ROWS - 3)
        left, right = max(column - 2, 1), min(column + 3, LOOP_COLUMNS - 1)
    return len(found)


@inline_kernel
def _inks_in(canvas: Picture, ink_bits: Ints, row: int, column: int) -> int:
    """But for the middle of the tile, where a pill may lie."""
    bits = 0
    for y in range(TILE):
        start = (row * TILE + y) * LOOP_PIXELS + column * TILE
        for x in range(TILE):
            if not (2 <= x <= 5 and 2 <= y <= 5):
                bits |= ink_bits[canvas[np.uintp(start + x)]]
    return bits


@inline_kernel
def _inks_near(inks: Ints, row: int, column: int) -> int:
    bits = 0
    for y in range(row - 1, row + 2):
        bits |= inks[y, column - 1] | inks[y, column] | inks[y, column + 1]
    return bits


@inner_kernel
def _match_tile(
    canvas: Picture,
    places: Bools,
    looks: Any,
    gains: Ints,
    is_sought: Bools,
    inks: int,
    row: int,
    column: int,
    best: Any,
) -> None:
    best.gain = 0
    if not inks:
        return
    for y in range(row * TILE, (row + 1) * TILE):
        for x in range(column * TILE, (column + 1) * TILE):
            if not places[Actor.FRUIT.value, y, x] and not places[Actor.FRIGHTENED.value, y, x]:
                continue
            for index in range(len(looks)):
                look = looks[index]
                if look.ink_bit & inks and places[look.actor, y, x] and is_sought[index]:
                    gain = _gain(canvas, look, gains, y * LOOP_PIXELS + x)
                    if gain > best.gain and gain >= look.least_gain:
                        best.gain, best.look, best.x, best.y = gain, index, x, y


@inline_kernel
def _gain(canvas: Picture, look: Any, gains: Ints, place: int) -> int:
    """0 if it does not fit."""
    gain = possible = 0
    for index in range(look.size):
        expected, seen = look.inks[index], canvas[np.uintp(place + look.offsets[index])]
        if seen != HIDDEN:
            gain += gains[expected, seen]
            possible += gains[expected, expected]
            if gain + _PATIENCE < _LEAST_SHARE * possible:
                return 0
    return gain if gain >= _LEAST_SHARE * possible else 0


@inner_kernel
def _judge(
    canvas: Picture, places: Bools, looks: Any, gains: Ints, is_sought: Bools, inks: int, match: Any
) -> None:
    """Whether another place, identity or direction would explain as much."""
    own = looks[match.look]
    match.is_sure = match.has_direction = True
    reach = _RIVAL_PIXELS if match.gain < _UNRIVALLED_GAIN else 0
    for y in range(match.y - reach, match.y + reach + 1):
        for x in range(max(match.x - reach, TILE), min(match.x + reach + 1, LOOP_PIXELS - TILE)):
            for index in range(len(looks)):
                look = looks[index]
                if not (look.ink_bit & inks and places[look.actor, y, x] and is_sought[index]):
                    continue
                if _gain(canvas, look, gains, y * LOOP_PIXELS + x) > match.gain - _SURE_LEAD:
                    match.is_sure &= x == match.x and y == match.y and look.identity == own.identity
                    match.has_direction &= look.direction == own.direction


@inner_kernel
def _hide(canvas: Picture, look: Any, gains: Ints, place: int) -> None:
    """Where a solid pixel shows another colour, something small lies in front, and stays."""
    for index in range(look.size):
        expected, pixel = look.inks[index], place + look.offsets[index]
        if gains[expected, canvas[pixel]] >= 0 or gains[expected, expected] < _PIXEL:
            canvas[pixel] = HIDDEN


@inner_kernel
def _stands_alone(canvas: Picture, look: Any, ink_bits: Ints, x: int, y: int) -> bool:
    """A banana also fits inside her when she spins, but leaves the rest of her unexplained."""
    left_over = 0
    for row in range(y - CENTRE_Y, y - CENTRE_Y + SIZE):
        for column in range(x - CENTRE_X, x - CENTRE_X + SIZE):
            left_over += ink_bits[canvas[row * LOOP_PIXELS + column]] & look.ink_bit > 0
    return left_over <= _MOST_LEFT_OVER


@inner_kernel
def _stop_seeking(looks: Any, seen: Any, is_sought: Bools) -> None:
    for index in range(len(looks)):
        both_fruit = looks[index].actor == seen.actor == Actor.FRUIT.value
        if both_fruit or (seen.is_unique and looks[index].identity == seen.identity):
            is_sought[index] = False
