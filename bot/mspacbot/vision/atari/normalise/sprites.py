"""Explain what is left on a canvas as whole sprites, each in one colour."""

from collections.abc import Sequence

import cv2
import numpy as np

from mspacbot.core.arrays import Box, Floats
from mspacbot.core.profile import Blur
from mspacbot.editions.atari.lattice import WIDTH
from mspacbot.editions.atari.layouts import MAZE_BOTTOM, MAZE_TOP
from mspacbot.editions.atari.palette import Colour
from mspacbot.editions.atari.shapes import GHOST_COLOURS, SPRITE_HEIGHT, SPRITE_WIDTH, template
from mspacbot.editions.scoring import FRUITS
from mspacbot.vision.atari.find.patterns import COPYRIGHT_AT, area, title_patterns
from mspacbot.vision.atari.normalise.canvas import Canvas, Marks, decide_marks, squared_errors
from mspacbot.vision.atari.normalise.palette import Palette, Pooling, apart
from mspacbot.vision.atari.normalise.templates import (
    EDIBLE_COLOURS,
    Art,
    Blend,
    Matcher,
    Sprite,
    Template,
    cartridge_templates,
)
from mspacbot.vision.atari.read import panel

_MOST_SEARCHES = 10
"""The maze holds six sprites at most. This bounds the time spent on a noisy picture."""
_LEAST_EXPLAINED, _SURELY_EXPLAINED = 0.3, 0.88
"""A match must remove the share `_LEAST_EXPLAINED` of the error round it. If it removes more than
`_SURELY_EXPLAINED`, the search is not widened."""
_LEAST_IN_VIEW, _LOWEST_TOP = 0.15, MAZE_BOTTOM - SPRITE_HEIGHT + 2
_COLOUR_TOLERANCE = 0.4
"""How far a sprite's colour may be off, as a share of its distance from the floor's colour."""
_TAPER = np.convolve(np.ones(7), np.ones(3) / 3), np.convolve(np.ones(9), np.ones(3) / 3)
_REACH = 5
_SMEAR, _MIXTURE = 0.35, 0.05
"""The share that a real sprite may leave unexplained: `_SMEAR` alone, `_MIXTURE` among others."""
_POOLED_LEVELS, _POOLED_SIGHTINGS = 6.0, 3
"""Pooling is shown by `_POOLED_SIGHTINGS` ghosts within `_POOLED_LEVELS` of a blended colour."""
_BLENDS = {Pooling.MEAN: (Blend.HALF, Blend.MOVING), Pooling.MAXIMUM: (Blend.MAXIMUM,)}
_POOLINGS = {blends[0]: pooling for pooling, blends in _BLENDS.items()}


class SpriteFinder:
    def __init__(self, art: Art, blur: Blur, palette: Palette) -> None:
        self._blur, self._palette = blur, palette
        self._templates = [
            each._replace(shape=art.get(name, each.shape))
            for name, each in cartridge_templates().items()
        ]
        self._fruit, self._pooled_sightings = FRUITS[-1], 0
        self._matchers: dict[tuple[str, Pooling | None], Matcher] = {}
        self._fruits = Matcher([each for each in self._templates if each.name in FRUITS], blur)
        self._bears = Matcher([Template(template("bear"), Colour.ORANGE_GHOST, "bear")], blur)
        lives = Matcher([Template(template("player_right_1"), Colour.SPARE_LIFE)], blur)
        # The copyright notice stands in the score's place, so it is cut into pieces like digits.
        notice = np.hsplit(title_patterns()[0].lit[area(COPYRIGHT_AT)], len(panel.DIGIT_X))
        letters = (*map(template, panel.DIGITS), *notice)
        digits = Matcher([Template(shape, Colour.BANANA) for shape in letters], blur)
        self._cells = [(lives, x, panel.TOP) for x in panel.LIFE_X]
        self._cells += [(digits, x, COPYRIGHT_AT.top) for x in panel.DIGIT_X]

    def in_panel(self, canvas: Canvas) -> list[Sprite]:
        def find(matcher: Matcher, x: int, y: int, places: int = 1) -> list[Sprite]:
            sprite = matcher.match(canvas, self._palette, Box(x, y, places, 1))
            match, black = sprite.match, self._palette.planes[Colour.BLACK]
            is_lit = apart(match.colour, black) > 0.35 * apart(matcher.colours[match.number], black)
            return [matcher.lay(canvas, sprite)] if is_lit and match.share > 0.45 else []

        # The last bear's place, one of three, tells how many there are.
        if icons := find(self._bears, panel.BEAR_X[0][0], panel.TOP, len(panel.BEAR_X)):
            others = next(xs[1:] for xs in panel.BEAR_X if xs[0] == icons[0].match.x)
            icons += [bear for x in others for bear in find(self._bears, x, panel.TOP)]
            self._fruit = FRUITS[-1]
        elif (icons := find(self._fruits, panel.FRUIT_X, panel.TOP)) and icons[0].match.is_clean:
            self._fruit = icons[0].template.name
        return [sprite for cell in self._cells for sprite in find(*cell)] + icons

    def in_maze(self, canvas: Canvas, pills: Sequence[Marks]) -> tuple[list[Sprite], bool]:
        """The sprites, from the top one down, and whether a ghost was too mixed to be named.

        Each search begins where the drawing differs most from the image.
        """
        matcher, planes = self._matcher(), self._palette.planes
        faintest = min(apart(planes[index], planes[Colour.FLOOR]) for index in GHOST_COLOURS)
        errors = _errors(canvas, 0, MAZE_BOTTOM)
        noise = float(np.median(errors[::7, ::7]))
        least_gain = max(0.4 * matcher.masses.min() * faintest**2, 0.8 * noise)
        untried = np.ones_like(errors)
        found: list[Sprite] = []
        laid: list[Sprite] = []
        for _ in range(_MOST_SEARCHES):
            y, x = divmod(int((errors * untried).argmax()), WIDTH)
            if errors[y, x] * untried[y, x] < noise + least_gain:
                break
            for reach in (1, 2):  # Most sprites lie just where the error peaks.
                sprite = matcher.match(canvas, self._palette, _corners_round(x, y, reach))
                if (match := sprite.match).share > _SURELY_EXPLAINED:
                    break
            if match.gain < max(least_gain, _LEAST_EXPLAINED * (match.error - noise)):
                untried[max(y - 5, 0) : y + 6, max(x - 4, 0) : x + 5] = 0
                continue
            matcher.lay(canvas, sprite)
            for marks in pills:  # What the sprite hides or imitates can now be told apart.
                decide_marks(canvas, marks, match.y, match.y + SPRITE_HEIGHT)
            top, bottom = max(match.y - 10, 0), min(match.y + SPRITE_HEIGHT + 10, MAZE_BOTTOM)
            errors[top:bottom] = _errors(canvas, top, bottom)
            laid.append(sprite)
            if self._is_sighting(sprite, matcher):
                _add(sprite, found)
        is_pooled = self._palette.pooling is not None
        sure = [each for each in found if not is_pooled or _is_sure(each, laid, canvas, noise)]
        strays = (it for it in laid if it.template.is_ghost and not any(map(it.touches, sure)))
        return sure, len(sure) < len(found) or any(strays)

    def _matcher(self) -> Matcher:
        """The maze's matcher. It has the panel's fruit alone, or all if that is the banana."""
        key = fruit, pooling = self._fruit, self._palette.pooling
        if key not in self._matchers:
            absent = () if fruit == FRUITS[-1] else set(FRUITS) - {fruit}
            plain = [each for each in self._templates if each.name not in absent]
            if pooling:
                blends = [it._replace(blend=blend) for blend in _BLENDS[pooling] for it in plain]
            else:  # Blends of the ghosts alone are enough to notice that frames are pooled.
                large = [each for each in plain if each.shape.sum() > 50]
                ghosts = [each for each in large if each.palette_index in GHOST_COLOURS]
                blends = [each._replace(blend=Blend.AFTERGLOW) for each in large]
                blends += [each._replace(blend=blend) for blend in _POOLINGS for each in ghosts]
            self._matchers[key] = Matcher(plain + blends, self._blur)
        return self._matchers[key]

    def _is_sighting(self, sprite: Sprite, matcher: Matcher) -> bool:
        """Whether it is a real sprite, not a smear, trail or afterglow. Also detects pooling."""
        (_, index, name, blend), match, palette = *sprite, self._palette
        expected = matcher.colours[match.number]
        miss = apart(match.colour, expected)
        contrast = apart(expected, palette.planes[Colour.FLOOR])
        if blend in _POOLINGS and not palette.pooling:
            is_exact = match.is_clean and miss < _POOLED_LEVELS * (1 + (blend is Blend.HALF))
            is_unlike_plain = apart(expected, palette.planes[index]) > 4 * _POOLED_LEVELS
            self._pooled_sightings += is_exact and (is_unlike_plain or blend is Blend.HALF)
            if self._pooled_sightings >= _POOLED_SIGHTINGS:
                palette.pooling_seen = _POOLINGS[blend]
            if blend is Blend.HALF:
                return is_exact
        # Pooling gives two ghosts a third's tint, and smears her into the shape of an orange.
        is_mimicked = blend is Blend.MAXIMUM or bool(palette.pooling and name in FRUITS)
        tolerance = (
            _COLOUR_TOLERANCE / (1 + is_mimicked) * contrast + 2 * palette.uncertainty[index]
        )
        is_in_view = match.gain > _LEAST_IN_VIEW * matcher.masses[match.number] * contrast**2
        return bool(miss < tolerance and is_in_view and blend is not Blend.AFTERGLOW)


def _corners_round(x: int, y: int, reach: int) -> Box:
    """The top left corners of sprites in the maze whose middles are within reach of a place."""
    top = min(max(y - SPRITE_HEIGHT // 2 + 1 - reach, MAZE_TOP - 1), _LOWEST_TOP - 2 * reach)
    return Box(x - SPRITE_WIDTH // 2 + 1 - reach, top, 2 * reach + 1, 2 * reach + 1)


def _add(sprite: Sprite, found: list[Sprite]) -> None:
    """Add a sprite to `found`, unless it is the previous frame's trace of one already there."""
    own = sprite.template.palette_index
    for index, other in enumerate(found):
        pixels, its = sprite.pixels_from(other), other.template.palette_index
        if own == its and (pixels < 3 or own not in EDIBLE_COLOURS):
            if pixels > SPRITE_WIDTH and sprite.match.share > other.match.share:
                found[index] = sprite
            return
        if pixels < 4 and own not in (Colour.PLAYER, its) and not sprite.match.is_clean:
            return
    found.append(sprite)


def _is_sure(sprite: Sprite, laid: list[Sprite], canvas: Canvas, noise: float) -> bool:
    """Whether a pooled sprite is real: overlaps make false ghosts. Ghosts flicker anyway, so
    dropping a real one does no harm."""
    (_, index, _, blend), match = sprite
    touching = [other.template for other in laid if sprite.touches(other)]
    if index is Colour.PLAYER or not any(each.is_ghost for each in touching):
        return True
    errors = squared_errors(canvas, match.y, match.y + SPRITE_HEIGHT)
    left_over = errors[:, np.arange(match.x, match.x + SPRITE_WIDTH) % WIDTH].sum() - 2 * noise
    is_alone = len(touching) == 1 and blend is not Blend.HALF
    return bool(left_over < match.gain * (_SMEAR if is_alone else _MIXTURE))


def _errors(canvas: Canvas, top: int, bottom: int) -> Floats:
    """For lines `top` to `bottom`, the squared error within a sprite's reach of each pixel."""
    squares = squared_errors(canvas, top - _REACH, bottom + _REACH)
    wrapped = cv2.copyMakeBorder(squares, 0, 0, _REACH, _REACH, cv2.BORDER_WRAP)
    errors = cv2.sepFilter2D(wrapped, -1, *_TAPER)
    return np.asarray(errors[_REACH:-_REACH, _REACH:-_REACH], dtype=np.float32)
