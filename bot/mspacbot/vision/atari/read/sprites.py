"""Find her, the ghosts and the fruit by matching templates around each pixel of a sprite's colour.

Rows of a template are bytes, so a match is a few bit operations. Whatever another sprite or a
wall of the same colour may hide is left out of the comparison.
"""

from functools import cache
from typing import Any

import numpy as np

from mspacbot.core.arrays import Bools, Ints, Picture
from mspacbot.core.compiled import inner_kernel, kernel, record_type, records
from mspacbot.core.joystick import Direction
from mspacbot.editions.atari.lattice import FIRST_X, WIDTH
from mspacbot.editions.atari.layouts import MAZE_BOTTOM, MAZE_TOP
from mspacbot.editions.atari.palette import Colour
from mspacbot.editions.atari.shapes import (
    FRUIT_COLOURS,
    GHOST_COLOURS,
    SPRITE_HEIGHT,
    SPRITE_WIDTH,
    template,
)
from mspacbot.editions.scoring import FRUITS
from mspacbot.editions.worlds import GHOSTS
from mspacbot.vision.atari.read.sighting import BLUE, EYES_ONLY, NORMAL, UNKNOWN, WHITE, Sighting

PLAYER, GHOST, FRUIT = range(3)
SHAPE = record_type(
    [
        ("rows", np.uint8, (SPRITE_HEIGHT,)),  # Bit n is column n.
        ("colour", np.int16),
        ("kind", np.int16),
        ("which", np.int16),  # Her heading, the ghost's identity, or the fruit's kind.
        ("state", np.int16),  # Her mouth, or the ghost's state.
        ("mirrored", np.int16),
    ]
)
FLOOR, BLACK = int(Colour.FLOOR), int(Colour.BLACK)
FEWEST_PIXELS = 12
"""A match needs a fit of this many pixels. The smallest sprite, a ghost's eyes, has 16."""
MOST_SEARCHES = 40
"""Bounds the time spent on a noisy picture. A clean one needs six at most."""
# The patch searched reaches from a sprite's size before the pixel found to the same after it.
PATCH_ROWS = 2 * SPRITE_HEIGHT - 1
PATCH_COLUMNS = 2 * SPRITE_WIDTH - 1
_FIRST_PIXEL, _END_PIXEL = MAZE_TOP * WIDTH, MAZE_BOTTOM * WIDTH
_PATCH_XS = (np.arange(1 - SPRITE_WIDTH, WIDTH + SPRITE_WIDTH) % WIDTH).astype(np.uint8)
"""The picture's columns under a patch round x start at index x. They wrap round, as tunnels do."""
_BITS_SET = np.array([byte.bit_count() for byte in range(256)], dtype=np.int8)


@cache
def all_shapes() -> Any:
    entries: list[tuple[Bools, int, int, int, int, int]] = [
        (
            template(f"player_{heading.label}_{mouth}"),
            Colour.PLAYER,
            PLAYER,
            heading,
            mouth,
            UNKNOWN,
        )
        for heading in Direction
        for mouth in range(3)
    ]
    entries += [
        (template(name), FRUIT_COLOURS[name], FRUIT, kind, UNKNOWN, UNKNOWN)
        for kind, name in enumerate(FRUITS)
    ]
    ghosts = [
        ("edible", Colour.EDIBLE_GHOST, UNKNOWN, BLUE),
        ("edible", Colour.WHITE, UNKNOWN, WHITE),
    ]
    for identity, colour in enumerate(GHOST_COLOURS):
        ghosts += [("ghost", colour, identity, NORMAL), ("eyes", colour, identity, EYES_ONLY)]
    for name, colour, identity, state in ghosts:
        entries.append((template(name), colour, GHOST, identity, state, 0))
        entries.append((template(name)[:, ::-1], colour, GHOST, identity, state, 1))
    shapes = records(SHAPE, len(entries))
    for index, (mask, *labels) in enumerate(entries):
        shapes[index] = (np.packbits(mask, axis=1, bitorder="little").ravel(), *labels)
    return shapes


@kernel
def find_sprites(picture: Picture, wall: int, scenery: Bools, shapes: Any, seen: Sighting) -> None:
    """Fill a zeroed `seen`. Outside `scenery`, the wall's colour can only be a pear."""
    seen.heading = seen.mouth = seen.mirrored = UNKNOWN
    unexplained = np.zeros(picture.shape, dtype=np.uint8)
    patch = np.zeros((2, PATCH_ROWS), dtype=np.int64)
    marks = unexplained.reshape(-1)[_FIRST_PIXEL:_END_PIXEL]
    _mark_sprite_pixels(picture.reshape(-1), wall, scenery.reshape(-1), marks)
    groups, pixel = marks.view(np.uint64), -1
    for _ in range(MOST_SEARCHES):
        pixel = _next_mark(marks, groups, pixel + 1)
        if pixel == len(marks):
            return
        y, x = divmod(_FIRST_PIXEL + pixel, WIDTH)
        _cut_patch(picture, wall, unexplained, x, y, patch)
        _match_patch(picture, unexplained, x, y, patch, shapes, seen)


@inner_kernel
def _next_mark(marks: Ints, groups: Ints, first: int) -> int:
    """`groups` views `marks` eight at a time, to skip quickly over unmarked pixels."""
    for group in range(first // 8, len(groups)):
        if groups[np.uintp(group)]:
            for pixel in range(max(8 * group, first), 8 * group + 8):
                if marks[pixel]:
                    return pixel
    return len(marks)


@inner_kernel
def _mark_sprite_pixels(pixels: Picture, wall: int, scenery: Bools, marks: Ints) -> None:
    floor, black, wall_colour = np.uint8(FLOOR), np.uint8(BLACK), np.uint8(wall)
    for index in range(len(marks)):  # No branches, so that the compiler uses vector instructions.
        pixel = np.uintp(_FIRST_PIXEL + index)
        colour = pixels[pixel]
        marks[index] = (
            (colour != floor) & (colour != black) & ((colour != wall_colour) | ~scenery[pixel])
        )


@inner_kernel
def _cut_patch(picture: Picture, wall: int, unexplained: Ints, x: int, y: int, patch: Ints) -> None:
    """Row 0 of `patch` gets the pixels of this colour, and row 1 those that surely lack it."""
    colour = picture[y, x]
    solid = FLOOR if colour == wall else wall
    for row in range(PATCH_ROWS):
        line = y + row - (SPRITE_HEIGHT - 1)
        present = absent = 0
        if line >= MAZE_TOP:
            for column in range(PATCH_COLUMNS):
                across = _PATCH_XS[np.uintp(x + column)]
                pixel = picture[line, across]
                present |= ((pixel == colour) & (unexplained[line, across] != 0)) << column
                absent |= ((pixel == FLOOR) | (pixel == solid)) << column
        patch[0, row], patch[1, row] = present, absent


@inner_kernel
def _count_present(patch: Ints, left: int, top: int) -> int:
    """An upper bound on the fit of any shape at that place."""
    count = 0
    for row in range(SPRITE_HEIGHT):
        count += _BITS_SET[patch[0, top + row] >> left & 255]
    return count


@inner_kernel
def _fit(shape: Any, patch: Ints, left: int, top: int) -> int:
    """The number of pixels that agree with the shape, minus twice the number that do not."""
    fit = 0
    for row in range(SPRITE_HEIGHT):  # The byte of the patch that lies under the shape's row.
        present, absent = patch[0, top + row] >> left & 255, patch[1, top + row] >> left & 255
        bits = np.int64(shape.rows[row])
        fit += _BITS_SET[bits & present] - 2 * _BITS_SET[bits & absent | present & ~bits]
    return fit


@inner_kernel
def _match_patch(
    picture: Picture, unexplained: Ints, x: int, y: int, patch: Ints, shapes: Any, seen: Sighting
) -> None:
    best_fit, best, best_left, best_top = FEWEST_PIXELS - 1, UNKNOWN, 0, 0
    colour, place_is_sure, shape_is_sure = picture[y, x], False, False
    for top in range(SPRITE_HEIGHT - 1, -1, -1):  # The first pixel is most often in the top row.
        for left in range(SPRITE_WIDTH):
            if _count_present(patch, left, top) < best_fit:
                continue
            for index in range(len(shapes)):
                # Nothing is drawn over her or the fruit, so their first pixel is near their top.
                if shapes[index].colour != colour or (top < 6 and shapes[index].kind != GHOST):
                    continue
                fit = _fit(shapes[index], patch, left, top)
                if fit < best_fit:
                    continue
                shape_is_sure = fit > best_fit
                is_same_place = left == best_left and top == best_top
                place_is_sure = shape_is_sure or (place_is_sure and is_same_place)
                # Of equals, the first shape wins, and then the highest place.
                if shape_is_sure or index < best or (index == best and top < best_top):
                    best_fit, best, best_left, best_top = fit, index, left, top
    if best == UNKNOWN:
        return
    left = (x + best_left - (SPRITE_WIDTH - 1) + WIDTH) % WIDTH
    top = y + best_top - (SPRITE_HEIGHT - 1)
    for line in range(max(top, 0), top + SPRITE_HEIGHT):
        for column in range(left, left + SPRITE_WIDTH):
            if picture[line, column % WIDTH] == colour:
                unexplained[line, column % WIDTH] = 0
    if place_is_sure and top >= MAZE_TOP:
        _note(seen, shapes[best], left + FIRST_X, top - 1, shape_is_sure)


@inner_kernel
def _note(seen: Sighting, shape: Any, x: int, y: int, shape_is_sure: bool) -> None:
    if shape.kind == PLAYER:
        seen.x, seen.y = x, y
        if shape_is_sure:
            seen.heading, seen.mouth = shape.which, shape.state
    elif shape.kind == FRUIT:
        seen.fruit_x, seen.fruit_y, seen.fruit_kind = x, y, shape.which
    elif seen.ghosts < GHOSTS:
        entry = seen.ghosts
        seen.ghosts += 1
        seen.ghost_x[entry], seen.ghost_y[entry] = x, y
        seen.ghost_identity[entry], seen.ghost_state[entry] = shape.which, shape.state
        if shape_is_sure:
            seen.mirrored = shape.mirrored
