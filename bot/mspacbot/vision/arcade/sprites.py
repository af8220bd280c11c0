"""Find the sprites, from the front to the back.

Where most pixels of one colour lie, the look and place that explain most are taken. Those pixels
are then hidden, so that they count neither for nor against whatever lies behind, which is matched
by what shows of it.
"""

from typing import Any, NamedTuple

import numpy as np

from mspacbot.core.arrays import Bools, Ints, Picture
from mspacbot.core.compiled import inline_kernel, inner_kernel, kernel, record_type, records
from mspacbot.core.state import GhostState
from mspacbot.editions.arcade.lattice import LOOP_COLUMNS, LOOP_PIXELS, ROWS, TILE
from mspacbot.vision.arcade.art import CENTRE_X, CENTRE_Y, SIZE, Art
from mspacbot.vision.arcade.ground import HIDDEN, MARGIN, MOST_STRAY_PIXELS, USUAL_STRAY_PIXELS
from mspacbot.vision.arcade.light import Light, light_at, new_light, sum_light
from mspacbot.vision.arcade.look_tables import MAIN_INKS, PIXEL, LookTables, tables_of
from mspacbot.vision.arcade.looks import Actor, Look

# Tuned on the remake's development clips and on pictures of other programs.
_EXACT_SHARE = 0.85
"""Of the gain that a look's unhidden pixels could give, for it to be this art's."""
_STRAYS = (1, USUAL_STRAY_PIXELS, 0.88), (USUAL_STRAY_PIXELS + 1, MOST_STRAY_PIXELS, 0.7)
"""Pixels off the track, and the share of its whole gain with which a match spares that search."""
_PATIENCE = 4 * PIXEL
"""How far short of its share a look may fall before its other pixels are skipped."""
_STRAY_COST = 3 * PIXEL
"""For each pixel off the track."""
_SKETCH_COST = 3 * PIXEL
"""So that a template which fits as well has no rival in a sketch."""
_SURE_LEAD = 2 * PIXEL
"""Over the best rival. With less, a sprite is left out, or only its direction."""
_RIVAL_PIXELS = 3
_PLAIN_GAIN = 30 * PIXEL
"""Where less shows of a known sprite, a rival place leaves it out."""
_FEWEST_PIXELS = 4
"""Of one colour in four tiles, for a search there."""
_NEAR_PIXELS, _REACH_PIXELS = 2, 12
"""From the middle of those tiles. A sliver lies far from its sprite's place."""
_MOST_LEFT_OVER = 20
"""Pixels of a fruit's colour round it. Pills may have that colour."""
_MOST_UNEXPLAINED = 24
"""Pixels of one colour in four tiles: about half of what is counted of the smallest sprite."""
_MOST_SEARCHES = 20
_INKS, _ACTORS = len(MAIN_INKS), len(Actor)
_FIRST_ROW, _LAST_ROW = 3, ROWS - 3
_RIMS = np.array([2**64 - 1, 0xFF000000000000FF, 0xFFFF00000000FFFF], dtype=np.uint64)
"""Of a tile's row of eight pixels: all, one at each end, and two."""
_LOW_BITS = np.uint64(0x7F7F7F7F7F7F7F7F)

_MATCH = record_type(
    [
        ("gain", np.int64),  # Less its costs.
        ("look", np.int64),
        ("x", np.int64),
        ("y", np.int64),
        ("is_sure", np.bool_),
        ("has_direction", np.bool_),
        ("is_strange", np.bool_),
    ]
)


class Found(NamedTuple):
    """The art's own shift is taken off the place, but it may still lie beside the track."""

    look: Look
    x: int
    y: int
    has_direction: bool


class _Search(NamedTuple):
    canvas: Picture
    """Flattened."""
    strays: Picture
    is_sought: Bools
    """For each look."""
    places: Ints
    """Room for each actor's places in one search."""
    lights: Ints
    """At each of those, the most that any look could gain. Most places are too dark to try."""
    counts: Ints
    """How many places that is."""
    light: Light


def find_sprites(
    canvas: Picture, strays: Picture, specks: Bools, art: Art
) -> tuple[list[Found], bool]:
    """Their pixels on `canvas` become `HIDDEN`. `specks` are the tiles that surely hold a pill.

    Also returns whether something of a sprite's size is left that is like none.
    """
    looks, tables = tables_of(art)
    found, flat = records(_MATCH, _MOST_SEARCHES), strays.reshape(_ACTORS, -1)
    count, unexplained = _find(canvas.reshape(-1), flat, specks, *tables, found)
    matches = found[:count].tolist()
    sprites = [
        Found(looks[index], x - MARGIN, y, has_direction)
        for _, index, x, y, is_sure, has_direction, _ in matches
        if is_sure
    ]
    # A strange ghost's eyes may lie where its template's do not, and be left over.
    bodies = [(x, y) for look, x, y, _ in sprites if look.state is GhostState.NORMAL]
    sprites = [
        sprite
        for sprite in sprites
        if not (sprite.look.is_sketch and sprite.look.state is GhostState.EYES)
        or all(abs(sprite.x - x) + abs(sprite.y - y) > TILE // 2 for x, y in bodies)
    ]
    return sprites, unexplained > _MOST_UNEXPLAINED or any(match[-1] for match in matches)


@kernel
def _find(
    canvas: Picture,
    strays: Picture,
    specks: Bools,
    looks: Any,
    gains: Ints,
    steps: Any,
    ink_bytes: Ints,
    shifts: Ints,
    found: Any,
) -> tuple[int, int]:
    tables = LookTables(looks, gains, steps, ink_bytes, shifts)
    places = np.empty((_ACTORS, (2 * _REACH_PIXELS + 1) ** 2), dtype=np.int64)
    is_sought = np.ones(len(looks), dtype=np.bool_)
    lights, counts = np.empty(places.shape, dtype=np.int64), np.zeros(_ACTORS, dtype=np.int64)
    search = _Search(canvas, strays, is_sought, places, lights, counts, new_light())
    inks = np.zeros((ROWS, LOOP_COLUMNS), dtype=np.int64)
    words = canvas.view(np.uint64)
    _count_inks(words, specks, ink_bytes, inks, 0, 0, ROWS)
    untried, count = inks.copy(), 0
    for _ in range(len(found)):
        pixels, row, column = _fullest(untried)
        if pixels < _FEWEST_PIXELS:
            break
        match, near = found[count], _inks_in(inks, row, column)
        _match_round(search, tables, near, column * TILE, row * TILE, match)
        if not match.gain:
            untried[row - 1 : row + 1, column - 1 : column + 1] = 0
            continue
        _take(search, tables, near, match)
        for tiles in (inks, untried):
            _count_inks(words, specks, ink_bytes, tiles, match.y // TILE, match.x // TILE, 2)
        count += 1
    return count, _fullest(inks)[0]


@inner_kernel
def _count_inks(
    words: Ints, specks: Bools, ink_bytes: Ints, inks: Ints, row: int, column: int, reach: int
) -> None:
    """In the tiles round that one, but for their middles, where a pill may lie.

    Each of `words` is a tile's row of the canvas.
    """
    for down in range(max(row - reach, _FIRST_ROW), min(row + reach, _LAST_ROW) + 1):
        for across in range(max(column - reach, 2), min(column + reach + 1, LOOP_COLUMNS - 2)):
            total, rim = 0, 1 if specks[down, across - 2] else 2
            for y in range(TILE):
                word = words[np.uintp((down * TILE + y) * LOOP_COLUMNS + across)]
                word &= _RIMS[rim if rim <= y < TILE - rim else 0]
                # Most are black or hidden all along, and then each byte's bits are all alike.
                if (word ^ word >> np.uint64(1)) & _LOW_BITS:
                    for x in range(TILE):
                        total += ink_bytes[np.uint8(word >> np.uint64(8 * x))]
            inks[down, across] = total


@inline_kernel
def _inks_in(inks: Ints, row: int, column: int) -> int:
    """The four tiles that meet at the top left corner of that one."""
    above = inks[row - 1, column - 1] + inks[row - 1, column]
    return int(above + inks[row, column - 1] + inks[row, column])


@inline_kernel
def _pixels_of(inks: int, ink: int) -> int:
    return inks >> 8 * ink & 255


@inner_kernel
def _fullest(inks: Ints) -> tuple[int, int, int]:
    """The most pixels of one ink in four tiles, and the row and column at which those meet."""
    most = best_row = best_column = 0
    for row in range(_FIRST_ROW + 1, _LAST_ROW + 1):
        for column in range(2, LOOP_COLUMNS - 1):
            near = _inks_in(inks, row, column)
            if near:
                for ink in range(_INKS):
                    if _pixels_of(near, ink) > most:
                        most, best_row, best_column = _pixels_of(near, ink), row, column
    return most, best_row, best_column


@inner_kernel
def _match_round(search: _Search, tables: LookTables, near: int, x: int, y: int, best: Any) -> None:
    """On the tracks first, and then beside them."""
    best.gain = 0
    sum_light(search.light, search.canvas, x, y)
    for reach in (_NEAR_PIXELS, _REACH_PIXELS):  # A good match early cuts the others short.
        _list_places(search, tables, x, y, reach, 0, 0)
        _match(search, tables, near, best)
    for least, most, share in _STRAYS:
        look = tables.looks[best.look]
        is_small = look.actor == Actor.FRUIT.value or look.is_eyes  # It may be part of a ghost.
        if best.gain >= share * look.whole_gain and not is_small:
            return
        if best.gain:
            x, y, reach = best.x, best.y, most + 1
        _list_places(search, tables, x, y, reach, least, most)
        _match(search, tables, near, best)


@inner_kernel
def _list_places(
    search: _Search, tables: LookTables, x: int, y: int, reach: int, least: int, most: int
) -> None:
    """Those from `least` to `most` pixels off the track."""
    for actor in range(_ACTORS):
        count, right, down = 0, tables.shifts[actor, 0], tables.shifts[actor, 1]
        for row in range(y - reach, y + reach + 1):
            for column in range(max(x - reach, TILE), min(x + reach + 1, LOOP_PIXELS - TILE)):
                place = row * LOOP_PIXELS + column
                if least <= search.strays[actor, np.uintp(place)] <= most:
                    search.places[actor, count] = place
                    search.lights[actor, count] = light_at(search.light, column + right, row + down)
                    count += 1
        search.counts[actor] = count


@inline_kernel
def _is_likely(search: _Search, look: Any, index: int, near: int, to_beat: int) -> bool:
    is_near = _pixels_of(near, look.ink) >= _FEWEST_PIXELS
    return bool(is_near and search.is_sought[index] and look.whole_gain > to_beat)


@inner_kernel
def _match(search: _Search, tables: LookTables, near: int, best: Any) -> None:
    for index in range(len(tables.looks)):
        look = tables.looks[index]
        if _is_likely(search, look, index, near, best.gain):
            for each in range(search.counts[look.actor]):
                if search.lights[look.actor, each] <= max(best.gain, look.least_gain - 1):
                    continue
                place = search.places[look.actor, each]
                gain = _gain(search, tables, look, place, best.gain)
                if gain > best.gain:
                    best.gain, best.look = gain, index
                    best.y, best.x = divmod(place, LOOP_PIXELS)


@inline_kernel
def _drawn_at(tables: LookTables, look: Any, place: int) -> int:
    return int(place + tables.shifts[look.actor, 1] * LOOP_PIXELS + tables.shifts[look.actor, 0])


@inline_kernel
def _gain(search: _Search, tables: LookTables, look: Any, place: int, to_beat: int) -> int:
    """Less its costs. 0 if it does not fit, or cannot beat that gain."""
    cost = _STRAY_COST * search.strays[look.actor, place] + _SKETCH_COST * look.is_sketch
    to_beat = max(to_beat, look.least_gain - cost - 1)
    start, steps = _drawn_at(tables, look, place), tables.steps[int(look.is_sketch)]
    gain, surplus = look.whole_gain - cost, 0  # As if the pixels still to come were just right.
    for index in range(look.size):
        step = steps[look.inks[index], search.canvas[np.uintp(start + look.offsets[index])]]
        gain, surplus = gain - step.loss, surplus + step.surplus
        if gain <= to_beat or surplus < -100 * _PATIENCE:
            return 0
    return int(gain) if surplus >= 0 else 0


@inner_kernel
def _take(search: _Search, tables: LookTables, near: int, match: Any) -> None:
    looks, look = tables.looks, tables.looks[match.look]
    start = _drawn_at(tables, look, match.y * LOOP_PIXELS + match.x)
    is_exact = (
        not look.is_sketch and _share(search.canvas, look, tables.gains, start) >= _EXACT_SHARE
    )
    _judge(search, tables, near, match, is_exact)
    _hide(search.canvas, look, tables.gains, start)
    match.is_strange = not match.is_sure and match.gain >= _PLAIN_GAIN
    if look.actor == Actor.FRUIT.value or (look.is_eyes and not is_exact):
        # These are small, and fit inside larger things, as a banana does in her when she spins.
        left_over = _sweep(search.canvas, tables.ink_bytes, 1 << 8 * look.ink, start, False)
        match.is_strange |= left_over > _MOST_LEFT_OVER
        match.is_sure &= not match.is_strange
    if not is_exact and look.actor != Actor.POWER_PILL.value:
        _sweep(search.canvas, tables.ink_bytes, look.own_inks, start, True)
    for index in range(len(looks) if match.is_sure else 0):
        both_fruit = looks[index].actor == look.actor == Actor.FRUIT.value
        if both_fruit or (look.is_unique and looks[index].identity == look.identity):
            search.is_sought[index] = False


@inner_kernel
def _share(canvas: Picture, look: Any, gains: Ints, start: int) -> float:
    gain = possible = 0
    for index in range(look.size):
        expected, seen = look.inks[index], canvas[start + look.offsets[index]]
        if seen != HIDDEN:
            gain, possible = gain + gains[expected, seen], possible + gains[expected, expected]
    return gain / possible


@inner_kernel
def _judge(search: _Search, tables: LookTables, near: int, match: Any, is_exact: bool) -> None:
    """Whether another place, identity or direction would explain as much."""
    own, to_beat = tables.looks[match.look], match.gain - _SURE_LEAD
    reach = 0 if match.gain >= _PLAIN_GAIN else _RIVAL_PIXELS
    match.is_sure = match.has_direction = True
    _list_places(search, tables, match.x, match.y, reach, 0, USUAL_STRAY_PIXELS)
    for index in range(len(tables.looks)):
        look = tables.looks[index]
        # Fruit is rare, and any is better than none. A sketch casts no doubt on a template.
        is_rival = look.is_sketch <= own.is_sketch and (is_exact or look.actor != Actor.FRUIT.value)
        if is_rival and _is_likely(search, look, index, near, to_beat):
            for each in range(search.counts[look.actor]):
                place = search.places[look.actor, each]
                if _gain(search, tables, look, place, to_beat):
                    is_there = not is_exact or place == match.y * LOOP_PIXELS + match.x
                    match.is_sure &= is_there and look.identity == own.identity
                    match.has_direction &= look.direction == own.direction


@inner_kernel
def _hide(canvas: Picture, look: Any, gains: Ints, start: int) -> None:
    """Where a solid pixel shows another colour, something small lies in front, and stays."""
    for index in range(look.size):
        expected, pixel = look.inks[index], start + look.offsets[index]
        if gains[expected, canvas[pixel]] >= 0 or gains[expected, expected] < PIXEL:
            canvas[pixel] = HIDDEN


@inner_kernel
def _sweep(canvas: Picture, ink_bytes: Ints, inks: int, start: int, hides: bool) -> int:
    """Count the pixels of these inks in a template's square, and perhaps hide them."""
    count = 0
    for y in range(-CENTRE_Y, SIZE - CENTRE_Y):
        for x in range(-CENTRE_X, SIZE - CENTRE_X):
            pixel = start + y * LOOP_PIXELS + x
            if ink_bytes[canvas[pixel]] & inks:
                count += 1
                canvas[pixel] = HIDDEN if hides else canvas[pixel]
    return count
