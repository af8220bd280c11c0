"""A drawing of the game that is built up, blur and all, until it looks like the image.

A matte is how much of each pixel a blurred shape covers. Laying colour c through a matte a onto a
drawing b gives b + a(c - b). So for any shape at any place, the best colour and the error that it
removes follow from three sums.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from mspacbot.core.arrays import Bools, Box, Floats, Ints
from mspacbot.core.compiled import inner_kernel, kernel
from mspacbot.core.profile import Blur
from mspacbot.editions.atari.layouts import MAZE_BOTTOM, MAZE_TOP
from mspacbot.vision.atari.normalise.sampling import MARGIN, matte_of

_COLOUR_WEIGHT = 0.6
"""The weight of a colour error. It is under 1, so shape decides while colours are roughly known."""


class Canvas(NamedTuple):
    """Each field is three planes of lines and columns."""

    seen: Floats
    """The image."""
    scenery: Floats
    """The drawing without its sprites."""
    drawn: Floats
    clear: Floats
    """For each plane and pixel, how much the sprites found so far leave uncovered."""


class Match(NamedTuple):
    number: int
    """The index of the template that matched."""
    x: int
    y: int
    colour: Floats
    """The colour that would fit best."""
    gain: float
    """The squared error that the sprite removes in that colour."""
    error: float
    """The squared error that was there to be removed."""

    @property
    def share(self) -> float:
        return self.gain / (self.error + 1e-9)

    @property
    def is_clean(self) -> bool:
        return self.share > 0.8


@kernel
def best_match(
    canvas: Canvas, mattes: Floats, shapes: Ints, colours: Floats, span: Box
) -> tuple[int, int, int, Floats, float, float]:
    """A `Match` with its corner in `span`. Template `n` is matte `shapes[n]` in `colours[n]`.

    The last axis of `mattes` lists the mattes.
    """
    pull = np.empty((3, mattes.shape[3]), dtype=np.float32)
    mass, loss = np.empty_like(pull), np.empty_like(pull)
    best_colour = np.zeros(3, dtype=np.float32)
    best, best_merit = (0, 0, 0, 0.0, 0.0), -np.inf
    for y in range(span.top, span.top + span.height):
        for x in range(span.left, span.left + span.width):
            error = _sums(canvas, mattes, x, y, pull, mass, loss)
            for number in range(len(shapes)):
                shape, gain, off_colour = shapes[number], 0.0, 0.0
                for plane in range(3):
                    colour = pull[plane, shape] / mass[plane, shape]
                    gain += colour * pull[plane, shape] - loss[plane, shape]
                    off_colour += mass[plane, shape] * (colour - colours[number, plane]) ** 2
                merit = gain - _COLOUR_WEIGHT * off_colour
                if merit > best_merit:
                    best, best_merit = (number, x, y, gain, error), merit
                    for plane in range(3):
                        best_colour[plane] = pull[plane, shape] / mass[plane, shape]
    return best[0], best[1], best[2], best_colour, best[3], best[4]


@inner_kernel
def _sums(
    canvas: Canvas, mattes: Floats, left: int, top: int, pull: Floats, mass: Floats, loss: Floats
) -> float:
    """Fill the three sums for each plane and matte, and return the squared error that is there.

    The best colour is `pull / mass`, and it removes an error of `colour * pull - loss`. All the
    mattes are summed at once, which the compiler turns into vector instructions.
    """
    seen, scenery, drawn, clear = canvas
    error, width = 0.0, seen.shape[2]
    for plane in range(3):
        pulls, masses, losses = pull[plane], mass[plane], loss[plane]
        pulls[:], masses[:], losses[:] = 0, 1e-3, 0
        for row in range(mattes.shape[1]):
            y = top - MARGIN + row
            for column in range(mattes.shape[2]):
                x = left - MARGIN + column
                x += width if x < 0 else -width if x >= width else 0
                under, uncovered = scenery[plane, y, x], clear[plane, y, x]
                miss = seen[plane, y, x] - drawn[plane, y, x]
                error += miss * miss * uncovered
                covers = mattes[plane, row, column]
                for shape in range(len(covers)):
                    cover = covers[shape] * uncovered
                    toward = cover * (miss + cover * under)
                    pulls[shape] += toward
                    masses[shape] += cover * cover
                    losses[shape] += under * (toward + cover * miss)
    return error


@kernel
def squared_errors(canvas: Canvas, top: int, bottom: int) -> Floats:
    """How far the drawing is from the image, at each of the maze's pixels on these lines."""
    seen, _, drawn, clear = canvas
    squares = np.zeros((bottom - top, seen.shape[2]), dtype=np.float32)
    for y in range(max(top, MAZE_TOP), min(bottom, MAZE_BOTTOM)):
        line = squares[y - top]
        for plane in range(3):
            for x in range(len(line)):
                line[x] += (seen[plane, y, x] - drawn[plane, y, x]) ** 2 * clear[plane, y, x]
        line[0] = line[-1] = 0  # Whatever lies beside the game is blurred into these.
    return squares


@inner_kernel
def lay_sprite(
    canvas: Canvas, matte: Floats, colour: Floats, left: int, top: int, hides: bool
) -> None:
    """Draw a sprite beneath those already there. `hides` is false for a transparent one."""
    _, scenery, drawn, clear = canvas
    for plane, row, column in np.ndindex(matte.shape):
        y, x = top - MARGIN + row, (left - MARGIN + column) % drawn.shape[2]
        cover = matte[plane, row, column] * clear[plane, y, x]
        drawn[plane, y, x] += cover * (colour[plane] - scenery[plane, y, x])
        clear[plane, y, x] -= cover * hides


class Marks(NamedTuple):
    """Blocks of one size at fixed places, each of which is there or not, such as pills."""

    changes: Floats
    """What each mark adds to the drawing, starting a `MARGIN` before its corner."""
    corners: Ints
    pixels: Ints
    """Each mark's own pixels, as indices of a flat picture."""
    present: Bools
    prior: Floats
    """The belief in each mark for when it is hidden: 1 if it is there, 0 if not."""


def new_marks(
    boxes: Sequence[Box], blur: Blur, colour: Floats, bare: Floats, opacity: float = 1.0
) -> Marks:
    """Make marks of one colour in these boxes. `bare` is the drawing without them."""
    block = np.ones((boxes[0].height, boxes[0].width), dtype=np.bool_)
    corners, (rows, columns) = np.array([box[:2] for box in boxes]), np.nonzero(block)
    pixels = (corners[:, 1:] + rows) * bare.shape[2] + corners[:, :1] + columns
    matte = opacity * matte_of(block, blur)
    contrast = np.pad(colour[:, None, None] - bare, ((0,), (MARGIN,), (MARGIN,)))
    changes = matte * sliding_window_view(contrast, matte.shape)[0, corners[:, 1], corners[:, 0]]
    return Marks(changes, corners, pixels, np.zeros(len(boxes), np.bool_), np.full(len(boxes), 0.5))


@inner_kernel
def decide_marks(canvas: Canvas, marks: Marks, first_line: int, last_line: int) -> None:
    """Draw or rub out each mark that touches these lines."""
    seen, scenery, drawn, clear = canvas
    changes, corners, _, present, prior = marks
    for mark in range(len(corners)):
        change, left, top = changes[mark], corners[mark, 0] - MARGIN, corners[mark, 1] - MARGIN
        if top > last_line or top + change.shape[1] < first_line:
            continue
        columns = range(max(left, 0), left + change.shape[2])
        evidence = in_view = whole = 0.0
        for plane in range(3):
            for y in range(top, top + change.shape[1]):
                for x in columns:
                    shown = change[plane, y - top, x - left] * clear[plane, y, x]
                    evidence += shown * (seen[plane, y, x] - drawn[plane, y, x])
                    in_view += shown * shown
                    whole += change[plane, y - top, x - left] ** 2
        weight = 0.12 * whole + 1
        amount = (evidence + present[mark] * in_view + prior[mark] * weight) / (in_view + weight)
        if (amount > 0.5) == present[mark]:
            continue
        present[mark] = not present[mark]
        sign = np.float32(1 if present[mark] else -1)
        for plane in range(3):
            for y in range(top, top + change.shape[1]):
                for x in columns:
                    added = sign * change[plane, y - top, x - left]
                    scenery[plane, y, x] += added
                    drawn[plane, y, x] += added * clear[plane, y, x]
