"""Explain what is left on a canvas as whole sprites, each in one ink."""

from collections.abc import Sequence

import cv2
import numpy as np

from mspacbot.core.arrays import Floats
from mspacbot.core.profile import Blur
from mspacbot.editions.atari.lattice import WIDTH
from mspacbot.editions.atari.layouts import MAZE_BOTTOM, MAZE_TOP
from mspacbot.editions.atari.palette import Ink
from mspacbot.editions.atari.shapes import (
    GHOST_INKS,
    SPRITE_HEIGHT,
    SPRITE_WIDTH,
)
from mspacbot.editions.scoring import FRUITS
from mspacbot.vision.atari import panel
from mspacbot.vision.atari.locate.patterns import COPYRIGHT_AT
from mspacbot.vision.atari.normalise.canvas import (
    Canvas,
    Marks,
    SpriteFit,
    decide_marks,
    squared_errors,
)
from mspacbot.vision.atari.normalise.looks import (
    Art,
    Looks,
    Sprite,
    actor_looks,
    fruit_looks,
    letter_looks,
    life_looks,
    with_afterglows,
    with_blends,
)
from mspacbot.vision.atari.normalise.palette import Palette, apart

_MOST_SEARCHES = 10
"""The maze holds six sprites at most. This bounds the time spent on a noisy picture."""
_LEAST_EXPLAINED, _SURELY_EXPLAINED = 0.3, 0.88
_LEAST_IN_VIEW = 0.15
_COLOUR_TOLERANCE = 0.4
"""As a share of the ink's distance from the floor."""
_TAPER = np.convolve(np.ones(7), np.ones(3) / 3), np.convolve(np.ones(9), np.ones(3) / 3)
_REACH = 5
_LOWEST_TOP = MAZE_BOTTOM - SPRITE_HEIGHT + 2


class SpriteFinder:
    def __init__(self, art: Art, blur: Blur) -> None:
        self._art, self._blur = art, blur
        self._fruit = FRUITS[-1]
        self._occasion: tuple[str, bool] | None = None
        self._actors: Looks
        self._fruits = Looks(fruit_looks(art), blur)
        lives, digits = Looks(life_looks(), blur), Looks(letter_looks(), blur)
        self._cells = [(lives, x, panel.TOP) for x in panel.LIFE_X]
        self._cells += [(digits, x, COPYRIGHT_AT.top) for x in panel.DIGIT_X]
        self._cells += [(self._fruits, panel.FRUIT_X, panel.TOP)]

    def in_panel(self, canvas: Canvas, palette: Palette) -> list[Sprite]:
        black, found = palette.planes[Ink.BLACK], []
        for looks, x, y in self._cells:
            match = looks.match(canvas, palette, range(x, x + 1), range(y, y + 1))
            contrast = apart(looks.colours(palette)[match.look], black)
            if match.gain > 0.45 * match.error and apart(match.colour, black) > 0.35 * contrast:
                found.append(looks.lay(canvas, match))
                if looks is self._fruits and match.is_clean:
                    self._fruit = FRUITS[match.look]
        return found

    def _choose_actors(self, palette: Palette) -> None:
        """The maze has only the panel's fruit, or from the last fruit's level on, any."""
        occasion = self._fruit, palette.nearest.blends_frames
        if occasion != self._occasion:
            looks = actor_looks(self._art, FRUITS if self._fruit == FRUITS[-1] else [self._fruit])
            with_traces = with_blends if palette.nearest.blends_frames else with_afterglows
            self._occasion, self._actors = occasion, Looks(with_traces(looks), self._blur)

    def in_maze(self, canvas: Canvas, palette: Palette, pills: Sequence[Marks]) -> list[Sprite]:
        """From the top one down. Each search begins where the drawing is furthest off."""
        self._choose_actors(palette)
        floor = palette.planes[Ink.FLOOR]
        faintest = min(apart(palette.planes[ink], floor) for ink in GHOST_INKS)
        errors = _errors(canvas, 0, MAZE_BOTTOM)
        noise = float(np.median(errors[::7, ::7]))
        least_gain = max(0.4 * self._actors.masses.min() * faintest**2, 0.8 * noise)
        untried = np.ones_like(errors)
        found: list[Sprite] = []
        for _ in range(_MOST_SEARCHES):
            y, x = divmod(int((errors * untried).argmax()), WIDTH)
            if errors[y, x] * untried[y, x] < noise + least_gain:
                break
            match = self._match_near(canvas, palette, x, y)
            if match.gain < max(least_gain, _LEAST_EXPLAINED * (match.error - noise)):
                untried[max(y - 5, 0) : y + 6, max(x - 4, 0) : x + 5] = 0
                continue
            sprite = self._actors.lay(canvas, match)
            for marks in pills:  # What the sprite hides or imitates can now be told apart.
                decide_marks(canvas, marks, match.y, match.y + SPRITE_HEIGHT)
            top, bottom = max(match.y - 10, 0), min(match.y + SPRITE_HEIGHT + 10, MAZE_BOTTOM)
            errors[top:bottom] = _errors(canvas, top, bottom)
            if self._is_sighting(sprite, palette):
                _add(sprite, found)
        return found

    def _is_sighting(self, sprite: Sprite, palette: Palette) -> bool:
        """Not a smear in no ink's colour, nor the edge of a trail, nor an afterglow."""
        look, match = sprite
        expected = self._actors.colours(palette)[match.look]
        contrast = apart(expected, palette.planes[Ink.FLOOR])
        tolerance = _COLOUR_TOLERANCE * contrast + 2 * palette.doubt[look.ink]
        least_gain = _LEAST_IN_VIEW * self._actors.masses[match.look] * contrast**2
        is_in_colour = apart(match.colour, expected) < tolerance
        return bool(is_in_colour and match.gain > least_gain and not look.is_afterglow)

    def _match_near(self, canvas: Canvas, palette: Palette, x: int, y: int) -> SpriteFit:
        """Where two sprites touch, the error peaks between them: so follow the fit outward."""
        left, top = x - SPRITE_WIDTH // 2 + 1, y - SPRITE_HEIGHT // 2 + 1
        for reach in (1, 2, 2):
            top = min(max(top, MAZE_TOP), _LOWEST_TOP)
            xs = range(left - reach, left + reach + 1)
            ys = range(max(top - reach, MAZE_TOP - 1), min(top + reach, _LOWEST_TOP) + 1)
            match = self._actors.match(canvas, palette, xs, ys)
            has_settled = reach > 1 and (match.x, match.y) == (left, top)
            if has_settled or match.gain > _SURELY_EXPLAINED * match.error:
                break
            left, top = match.x, match.y
        return match


def _add(sprite: Sprite, found: list[Sprite]) -> None:
    """Of two that claim to be one ghost, the one that fits better is believed."""
    twin = next((n for n, other in enumerate(found) if sprite.echoes(other)), None)
    if twin is None:
        found.append(sprite)
    elif sprite.pixels_from(found[twin]) > SPRITE_WIDTH:
        found[twin] = max(found[twin], sprite, key=lambda each: each.match.gain / each.match.error)


def _errors(canvas: Canvas, top: int, bottom: int) -> Floats:
    """For lines `top` to `bottom`, the squared error within a sprite's reach of each pixel."""
    squares = squared_errors(canvas, top - _REACH, bottom + _REACH, _REACH)
    errors = cv2.sepFilter2D(squares, -1, *_TAPER)
    return np.asarray(errors[_REACH:-_REACH, _REACH:-_REACH], dtype=np.float32)
