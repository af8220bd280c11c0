"""Explain what is left on a canvas as whole sprites, each in one ink."""

from collections.abc import Sequence

import cv2
import numpy as np

from mspacbot.core.arrays import Box, Floats
from mspacbot.core.profile import Blur
from mspacbot.editions.atari.lattice import WIDTH
from mspacbot.editions.atari.layouts import MAZE_BOTTOM, MAZE_TOP
from mspacbot.editions.atari.palette import Ink
from mspacbot.editions.atari.shapes import GHOST_INKS, SPRITE_HEIGHT, SPRITE_WIDTH, template
from mspacbot.editions.scoring import FRUITS
from mspacbot.vision.atari.find.patterns import COPYRIGHT_AT, area, title_patterns
from mspacbot.vision.atari.read import panel
from mspacbot.vision.atari.read.normalise.canvas import (
    Canvas,
    Marks,
    SpriteFit,
    decide_marks,
    squared_errors,
)
from mspacbot.vision.atari.read.normalise.looks import (
    Art,
    Look,
    Looks,
    Sprite,
    actor_looks,
    with_traces,
)
from mspacbot.vision.atari.read.normalise.palette import Palette, Pooling, apart

_MOST_SEARCHES = 10
"""The maze holds six sprites at most. This bounds the time spent on a noisy picture."""
_LEAST_EXPLAINED, _SURELY_EXPLAINED = 0.3, 0.88
_LEAST_IN_VIEW = 0.15
_COLOUR_TOLERANCE = 0.4
"""As a share of the ink's distance from the floor."""
_TAPER = np.convolve(np.ones(7), np.ones(3) / 3), np.convolve(np.ones(9), np.ones(3) / 3)
_REACH = 5
_SMEAR, _MIXTURE = 0.35, 0.05
"""What a true sprite may leave unexplained, if it moved between two frames, and among others."""
_POOLED_COLOUR, _POOLED_SIGHTINGS = 6.0, 3
"""So many ghosts, within so many levels of a pooled colour, give the pooling away."""
_LOWEST_TOP = MAZE_BOTTOM - SPRITE_HEIGHT + 2


class SpriteFinder:
    def __init__(self, art: Art, blur: Blur) -> None:
        self._art, self._blur = art, blur
        self._fruit = FRUITS[-1]
        self._occasion: tuple[str, Pooling | None] | None = None
        self._pooled_sightings = 0
        self._actors: Looks
        self._fruits = Looks([look for look in actor_looks(art) if look.name in FRUITS], blur)
        lives = Looks([Look(template("player_right_1"), Ink.SPARE_LIFE)], blur)
        # The copyright notice stands in the score's place, so it is cut into pieces like digits.
        notice = np.hsplit(title_patterns()[0].lit[area(COPYRIGHT_AT)], len(panel.DIGIT_X))
        letters = (*map(template, panel.DIGITS), *notice)
        digits = Looks([Look(shape, Ink.BANANA) for shape in letters], blur)
        self._cells = [(lives, x, panel.TOP) for x in panel.LIFE_X]
        self._cells += [(digits, x, COPYRIGHT_AT.top) for x in panel.DIGIT_X]
        # Theirs is the orange ghost's ink, but a bear is no evidence of a ghost's colour.
        self._bears = Looks([Look(template("bear"), Ink.ORANGE_GHOST, name="bear")], blur)

    def in_panel(self, canvas: Canvas, palette: Palette) -> list[Sprite]:
        def find(looks: Looks, x: int, y: int, places: int = 1) -> list[Sprite]:
            match = looks.match(canvas, palette, Box(x, y, places, 1))
            black = palette.planes[Ink.BLACK]
            contrast = apart(looks.colours(palette)[match.look], black)
            is_lit = apart(match.colour, black) > 0.35 * contrast
            return [looks.lay(canvas, match)] if is_lit and match.share > 0.45 else []

        # The last bear's place, one of three, tells how many there are.
        if icons := find(self._bears, panel.BEAR_X[0][0], panel.TOP, len(panel.BEAR_X)):
            others = next(xs[1:] for xs in panel.BEAR_X if xs[0] == icons[0].match.x)
            icons += [bear for x in others for bear in find(self._bears, x, panel.TOP)]
            self._fruit = FRUITS[-1]
        elif (icons := find(self._fruits, panel.FRUIT_X, panel.TOP)) and icons[0].match.is_clean:
            self._fruit = icons[0].look.name
        return [sprite for cell in self._cells for sprite in find(*cell)] + icons

    def _choose_actors(self, palette: Palette) -> None:
        """The maze has only the panel's fruit, or from the last fruit's level on, any."""
        occasion = self._fruit, palette.pooling
        if occasion != self._occasion:
            looks = actor_looks(self._art, FRUITS if self._fruit == FRUITS[-1] else [self._fruit])
            self._occasion = occasion
            self._actors = Looks(with_traces(looks, palette.pooling), self._blur)

    def in_maze(
        self, canvas: Canvas, palette: Palette, pills: Sequence[Marks]
    ) -> tuple[list[Sprite], bool]:
        """From the top one down, and whether a ghost was left out as unsure.

        Each search begins where the drawing is furthest off.
        """
        self._choose_actors(palette)
        floor = palette.planes[Ink.FLOOR]
        faintest = min(apart(palette.planes[ink], floor) for ink in GHOST_INKS)
        errors = _errors(canvas, 0, MAZE_BOTTOM)
        noise = float(np.median(errors[::7, ::7]))
        least_gain = max(0.4 * self._actors.masses.min() * faintest**2, 0.8 * noise)
        untried = np.ones_like(errors)
        found: list[Sprite] = []
        laid: list[Sprite] = []
        for _ in range(_MOST_SEARCHES):
            y, x = divmod(int((errors * untried).argmax()), WIDTH)
            if errors[y, x] * untried[y, x] < noise + least_gain:
                break
            match = self._match_near(canvas, palette, x, y)
            if match.gain < max(least_gain, _LEAST_EXPLAINED * (match.error - noise)):
                untried[max(y - 5, 0) : y + 6, max(x - 4, 0) : x + 5] = 0
                continue
            sprite = self._actors.lay(canvas, match)
            laid.append(sprite)
            for marks in pills:  # What the sprite hides or imitates can now be told apart.
                decide_marks(canvas, marks, match.y, match.y + SPRITE_HEIGHT)
            top, bottom = max(match.y - 10, 0), min(match.y + SPRITE_HEIGHT + 10, MAZE_BOTTOM)
            errors[top:bottom] = _errors(canvas, top, bottom)
            if self._is_sighting(sprite, palette):
                self._note_pooling(sprite, palette)
                _add(sprite, found)
        sure = [
            each for each in found if not palette.pooling or _is_sure(each, laid, canvas, noise)
        ]
        strays = (one for one in laid if one.look.is_ghost and not any(map(one.touches, sure)))
        lost = sum(one.look.is_ghost for one in found) - sum(one.look.is_ghost for one in sure)
        return sure, lost > 0 or any(strays)

    def _is_sighting(self, sprite: Sprite, palette: Palette) -> bool:
        """Not a smear in no ink's colour, nor the edge of a trail, nor an afterglow."""
        look, match = sprite
        expected = self._actors.colours(palette)[match.look]
        contrast = apart(expected, palette.planes[Ink.FLOOR])
        # Pooling gives two ghosts a third's tint, and smears her into the shape of an orange.
        is_mimicked = look.glow == 1 or (palette.pooling and look.name in FRUITS)
        share = _COLOUR_TOLERANCE / 2 if is_mimicked else _COLOUR_TOLERANCE
        tolerance = share * contrast + 2 * palette.doubt[look.ink]
        least_gain = _LEAST_IN_VIEW * self._actors.masses[match.look] * contrast**2
        is_in_colour = apart(match.colour, expected) < tolerance
        if look.pooling and not palette.pooling and look.glow != 1:
            is_in_colour = match.is_clean and apart(match.colour, expected) < _POOLED_COLOUR
        return bool(is_in_colour and match.gain > least_gain and not look.is_afterglow)

    def _note_pooling(self, sprite: Sprite, palette: Palette) -> None:
        look, match = sprite
        if look.pooling and not palette.pooling and match.is_clean:
            expected = self._actors.colours(palette)[match.look]
            is_telling = apart(expected, palette.planes[look.ink]) > 4 * _POOLED_COLOUR
            self._pooled_sightings += is_telling and apart(match.colour, expected) < _POOLED_COLOUR
            if self._pooled_sightings >= _POOLED_SIGHTINGS:
                palette.pooling_seen = look.pooling

    def _match_near(self, canvas: Canvas, palette: Palette, x: int, y: int) -> SpriteFit:
        """Where two sprites touch, the error peaks between them: so follow the fit outward."""
        left, top = x - SPRITE_WIDTH // 2 + 1, y - SPRITE_HEIGHT // 2 + 1
        for reach in (1, 2, 2):
            top = min(max(top, MAZE_TOP), _LOWEST_TOP)
            first, last = max(top - reach, MAZE_TOP - 1), min(top + reach, _LOWEST_TOP)
            span = Box(left - reach, first, 2 * reach + 1, last - first + 1)
            match = self._actors.match(canvas, palette, span)
            has_settled = reach > 1 and (match.x, match.y) == (left, top)
            if has_settled or match.share > _SURELY_EXPLAINED:
                break
            left, top = match.x, match.y
        return match


def _is_sure(sprite: Sprite, laid: list[Sprite], canvas: Canvas, noise: float) -> bool:
    """Pooling mixes sprites into false ones. One left out does no harm, as they flicker anyway."""
    look, match = sprite
    touching = [other.look for other in laid if sprite.touches(other)]
    if look.ink is Ink.PLAYER or not any(each.is_ghost for each in touching):
        return True
    is_alone = len(touching) == 1
    errors = squared_errors(canvas, match.y, match.y + SPRITE_HEIGHT)
    columns = np.arange(match.x, match.x + SPRITE_WIDTH) % WIDTH
    left_over = errors[:, columns].sum() - 2 * noise
    return bool(left_over < match.gain * (_SMEAR if is_alone and look.opacity == 1 else _MIXTURE))


def _add(sprite: Sprite, found: list[Sprite]) -> None:
    """Of two that claim to be one ghost, the one that fits better is believed."""
    twin = next((n for n, other in enumerate(found) if sprite.echoes(other)), None)
    if twin is None:
        found.append(sprite)
    elif sprite.pixels_from(found[twin]) > SPRITE_WIDTH:
        found[twin] = max(found[twin], sprite, key=lambda each: each.match.share)


def _errors(canvas: Canvas, top: int, bottom: int) -> Floats:
    """For lines `top` to `bottom`, the squared error within a sprite's reach of each pixel."""
    squares = squared_errors(canvas, top - _REACH, bottom + _REACH)
    wrapped = cv2.copyMakeBorder(squares, 0, 0, _REACH, _REACH, cv2.BORDER_WRAP)
    errors = cv2.sepFilter2D(wrapped, -1, *_TAPER)
    return np.asarray(errors[_REACH:-_REACH, _REACH:-_REACH], dtype=np.float32)
