"""One maze in one pair of colours, redrawn from each blurred or lossy image of it."""

import cv2
import numpy as np

from mspacbot.core.arrays import Bools, Box, Floats, Picture
from mspacbot.core.profile import Blur
from mspacbot.editions.atari.layouts import MAZE_BOTTOM, MAZE_TOP
from mspacbot.editions.atari.palette import Colour
from mspacbot.vision.atari.find import patterns
from mspacbot.vision.atari.find.patterns import BANNER, COMB_WIDTH, MAZE, PANEL, Pattern, area
from mspacbot.vision.atari.normalise.canvas import Canvas, decide_marks, new_marks
from mspacbot.vision.atari.normalise.palette import Palette, Pooling, apart
from mspacbot.vision.atari.normalise.sampling import FROM_PLANES, LINES, MARGIN, cover_of, matte_of
from mspacbot.vision.atari.normalise.sprites import SpriteFinder
from mspacbot.vision.atari.normalise.templates import Sprite, cartridge_templates
from mspacbot.vision.atari.read import sighting

_SPRITE_ERROR, _PANEL_ERROR = 7.0, 12.0
"""How far off, in levels of 255, a colour measured on a sprite or in the panel tends to be."""
_SMEARED, _STEADY = 0.875, 0.96
"""A template explains less than the share `_SMEARED` of a smeared sprite, and more than `_STEADY`
of a steady one. It explains 0.88 of her beside a half-eaten pill."""
_MOST_MISSED = 0.2
"""The score is covered if over this share of its pixels is unexplained. Pooling leaves a tenth."""


class Scene:
    """`colours` are the measured colours of the panel, the floor and the walls."""

    _canvas: Canvas
    _actors: list[Sprite]

    def __init__(self, pattern: Pattern, wall_colour: Colour, colours: Floats, blur: Blur) -> None:
        assert pattern.maze is not None
        self.pattern, self._wall_colour, self._blur = pattern, wall_colour, blur
        _, self._floor, self._wall = colours
        self._empty = patterns.empty_maze(pattern.lit, wall_colour)
        black, floor, wall = colours[..., None, None]
        self._bare = (
            black
            + (floor - black) * cover_of(patterns.mask_of(MAZE)[:LINES], blur)
            + (wall - floor) * cover_of(pattern.lit[:LINES], blur)
        )
        boxes = patterns.pill_boxes(pattern.maze)
        small, large = ([box for box in boxes if box.height == height] for height in (2, 7))
        self._pills = [new_marks(small, blur, self._wall, self._bare)]
        # In the mean of two frames, a power pill that blinks is half lit by each of them.
        self._pills += [new_marks(large, blur, self._wall, self._bare, 0.5) for _ in range(2)]
        teeth = [Box(0, y, COMB_WIDTH, 1) for y in range(MAZE_TOP, MAZE_BOTTOM)]
        self._comb = new_marks(teeth, blur, colours[0], self._bare)

    def apart_from(self, colours: Floats) -> float:
        return max(apart(self._floor, colours[1]), apart(self._wall, colours[2]))

    def redraw(self, seen: Floats, finder: SpriteFinder, palette: Palette) -> Picture:
        canvas = Canvas(seen, self._bare.copy(), self._bare.copy(), np.ones_like(seen))
        self._canvas = canvas
        for marks in (*self._pills, self._comb):
            marks.present[:] = False
            decide_marks(canvas, marks, 0, MAZE_BOTTOM)
        canvas.clear[:, self._comb.corners[self._comb.present, 1], :COMB_WIDTH] = 0
        in_panel = finder.in_panel(canvas)
        if self._is_panel_covered():
            in_panel, canvas.drawn[:, PANEL.top :] = [], seen[:, PANEL.top :]
        _learn_colours(in_panel, palette, _PANEL_ERROR)
        self._actors, has_left_out = finder.in_maze(canvas, self._pills)
        _learn_colours(self._actors, palette, _SPRITE_ERROR)
        self._pills[0].prior[:] = self._pills[0].present

        picture = self._empty.copy()
        # Unless frames are averaged, a half-lit power pill is only an afterglow.
        for marks in self._pills[:: 1 if palette.pooling is Pooling.MEAN else 2]:
            picture.put(marks.pixels[marks.present], self._wall_colour)
        for template, match in reversed(in_panel + self._actors):
            # It gets the cartridge's shape, so that no later stage need know a profile's art.
            shape = cartridge_templates().get(template.name, template).shape
            patterns.stamp(picture, shape, template.palette_index, match.x, match.y)
        if palette.pooling:
            flags = self._parity(in_panel) | sighting.GHOSTS_LEFT_OUT * has_left_out
            picture[sighting.POOLED_PIXEL] = sighting.POOLED | flags
        return picture

    def _is_panel_covered(self) -> bool:
        """A covered panel is left blank, since part of a score is worse than none."""
        misses = self._misses(PANEL.top)
        banner = area(BANNER._replace(top=BANNER.top - PANEL.top))
        return bool(misses.mean() > _MOST_MISSED / 2 or misses[banner].mean() > _MOST_MISSED)

    def _misses(self, top: int) -> Bools:
        squares = np.square(self._canvas.seen[:, top:] - self._canvas.drawn[:, top:]).sum(axis=0)
        return np.asarray(squares > (0.4 * apart(self._wall, self._floor)) ** 2)

    def _lone_actors(self) -> list[Sprite]:
        return [each for each in self._actors if sum(map(each.touches, self._actors)) == 1]

    def _parity(self, in_panel: list[Sprite]) -> int:
        """The flag for an even or odd frame, or 0. Whoever moved is smeared, and so fits badly."""
        lone = self._lone_actors()
        hers = [match.share for template, match in lone if template.palette_index is Colour.PLAYER]
        if not hers or max(each.match.share for each in lone + in_panel) < _STEADY:
            return 0
        if hers[0] < _SMEARED:
            return sighting.ON_EVEN_FRAME
        is_ghost_smeared = any(it.is_ghost and match.share < _SMEARED for it, match in lone)
        return sighting.ON_ODD_FRAME if hers[0] >= _STEADY and is_ghost_smeared else 0

    def cut_outs(self) -> dict[str, Floats]:
        """By name, the last image's sprites that stand clear, with plain floor put behind them."""
        cuts = {}
        for sprite in self._lone_actors():
            template, match = sprite
            matte = matte_of(template.shape, self._blur)
            box = Box(match.x - MARGIN, match.y - MARGIN, matte.shape[2], matte.shape[1])
            if sprite.shows_its_colour and COMB_WIDTH <= box.left <= MAZE.width - box.width:
                seen, scenery = (each[:, *area(box)] for each in self._canvas[:2])
                cuts[template.name] = seen + (1 - matte) * (self._floor[:, None, None] - scenery)
        return cuts

    def unexplained(self) -> Bools:
        """The pixels of the last image that differ much from its drawing."""
        misses = self._misses(0)
        misses[:, [0, -1]] = misses[: MAZE.top + 1] = misses[-2:] = False
        return misses

    def share_explained(self, lines: int = LINES) -> float:
        """The share of the cells of 8 by 12 pixels that the drawing matches, in the top `lines`."""
        misses = self.unexplained()[:lines].astype(np.float32)
        cells = misses.shape[1] // 8, len(misses) // 12
        return float(np.mean(cv2.resize(misses, cells, interpolation=cv2.INTER_AREA) < 0.15))


def _learn_colours(sprites: list[Sprite], palette: Palette, error: float) -> None:
    for sprite in sprites:
        if sprite.shows_its_colour:
            palette.observe(sprite.template.palette_index, FROM_PLANES @ sprite.match.colour, error)
    palette.settle()
