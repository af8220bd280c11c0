"""One maze in one pair of colours, redrawn from each blurred or lossy image of it."""

import cv2
import numpy as np

from mspacbot.core.arrays import Bools, Box, Floats, Picture
from mspacbot.core.profile import Blur
from mspacbot.editions.atari.layouts import MAZE_BOTTOM, MAZE_TOP
from mspacbot.editions.atari.palette import Ink
from mspacbot.vision.atari.find.patterns import (
    BANNER,
    COMB_WIDTH,
    MAZE,
    PANEL,
    Pattern,
    area,
    empty_maze,
    mask_of,
    pill_boxes,
)
from mspacbot.vision.atari.find.sampler import FROM_PLANES, LINES
from mspacbot.vision.atari.read.normalise.blur import MARGIN, cover_of, matte_of
from mspacbot.vision.atari.read.normalise.canvas import Canvas, decide_marks, new_marks
from mspacbot.vision.atari.read.normalise.looks import Sprite
from mspacbot.vision.atari.read.normalise.palette import Palette, Pooling, apart
from mspacbot.vision.atari.read.normalise.sprites import SpriteFinder
from mspacbot.vision.atari.read.sighting import (
    GHOSTS_LEFT_OUT,
    ON_EVEN_FRAME,
    ON_ODD_FRAME,
    POOLED,
    POOLED_PIXEL,
)

_SPRITE_ERROR, _PANEL_ERROR = 7.0, 12.0
"""How far off, in levels of 255, a colour measured on a sprite tends to be."""
_SMEARED, _STEADY = 0.875, 0.96
"""Shares of a sprite that one look explains. With a pill half eaten beside her, she has 0.88."""
_MOST_MISSED = 0.2
"""Of the pixels round the score. A pooled picture of changing digits misses a tenth."""


def learn_from_panel(seen: Floats, black: Floats, finder: SpriteFinder, palette: Palette) -> None:
    blank = np.empty_like(seen)
    blank[:] = black[:, None, None]
    canvas = Canvas(seen, blank, blank.copy(), np.ones_like(seen))
    _learning(finder.in_panel(canvas, palette), palette, _PANEL_ERROR)


class Scene:
    """`colours` are those of the panel, the floor and the walls, as measured."""

    def __init__(self, pattern: Pattern, wall_ink: Ink, colours: Floats, blur: Blur) -> None:
        assert pattern.maze is not None
        self.pattern, self.wall_ink = pattern, wall_ink
        self.black, self.floor, self.wall = colours
        self._empty = empty_maze(pattern.lit, wall_ink)
        black, floor, wall = colours[..., None, None]
        self._bare = (
            black
            + (floor - black) * cover_of(mask_of(MAZE)[:LINES], blur)
            + (wall - floor) * cover_of(pattern.lit[:LINES], blur)
        )
        small, large = ([b for b in pill_boxes(pattern.maze) if b.height == h] for h in (2, 7))
        self._pills = new_marks(small, blur, self.wall, self._bare)
        self._power_pills = [new_marks(large, blur, self.wall, self._bare)]
        self._half_pills = [new_marks(large, blur, self.wall, self._bare, 0.5) for _ in range(2)]
        """The power pills of two frames. As they blink, the mean has them half lit."""
        teeth = [Box(0, y, COMB_WIDTH, 1) for y in range(MAZE_TOP, MAZE_BOTTOM)]
        self._comb = new_marks(teeth, blur, self.black, self._bare)
        self._blur = blur
        self._canvas: Canvas | None = None
        self._actors: list[Sprite] = []

    def apart_from(self, colours: Floats) -> float:
        return max(apart(self.floor, colours[1]), apart(self.wall, colours[2]))

    def redraw(self, seen: Floats, finder: SpriteFinder, palette: Palette) -> Picture:
        canvas = self._canvas = Canvas(
            seen, self._bare.copy(), self._bare.copy(), np.ones_like(seen)
        )
        is_mean = palette.pooling is Pooling.MEAN
        pills = (self._pills, *(self._half_pills if is_mean else self._power_pills))
        for marks in (*pills, self._comb):
            marks.present[:] = False
            decide_marks(canvas, marks, 0, MAZE_BOTTOM)
        canvas.clear[:, self._comb.corners[self._comb.present, 1], :COMB_WIDTH] = 0
        sprites = finder.in_panel(canvas, palette)
        if self._is_panel_covered(canvas):
            sprites, canvas.drawn[:, PANEL.top :] = [], seen[:, PANEL.top :]
        _learning(sprites, palette, _PANEL_ERROR)
        actors, has_left_out = finder.in_maze(canvas, palette, pills)
        self._actors = _learning(actors, palette, _SPRITE_ERROR)
        self._pills.lean[:] = self._pills.present

        picture = self._empty.copy()
        for marks in pills:
            marks.paint(picture, self.wall_ink)
        for sprite in reversed(sprites + self._actors):
            sprite.paint(picture)
        if palette.pooling:
            flags = _parity(actors, sprites) | GHOSTS_LEFT_OUT * has_left_out
            picture[POOLED_PIXEL] = POOLED | flags
        return picture

    def _is_panel_covered(self, canvas: Canvas) -> bool:
        """Then it is left blank, since part of a score is worse than none."""
        misses = self._misses(canvas, PANEL.top)
        banner = area(BANNER._replace(top=BANNER.top - PANEL.top))
        return bool(misses.mean() > _MOST_MISSED / 2 or misses[banner].mean() > _MOST_MISSED)

    def _misses(self, canvas: Canvas, top: int) -> Bools:
        squares = np.square(canvas.seen[:, top:] - canvas.drawn[:, top:]).sum(axis=0)
        return np.asarray(squares > (0.4 * apart(self.wall, self.floor)) ** 2)

    def cut_outs(self) -> dict[str, Floats]:
        """By name, the last image's sprites that stand clear, with plain floor put behind them."""
        assert self._canvas is not None
        cuts = {}
        for sprite in self._actors:
            look, match = sprite
            matte = matte_of(look.shape, self._blur)
            box = Box(match.x - MARGIN, match.y - MARGIN, matte.shape[2], matte.shape[1])
            is_inside = COMB_WIDTH <= box.left <= MAZE.width - box.width and box.top >= 0
            neighbours = sum(sprite.pixels_from(other) < box.height for other in self._actors) - 1
            if sprite.shows_its_ink and is_inside and not neighbours:
                seen, scenery = (each[:, *area(box)] for each in self._canvas[:2])
                cuts[look.name] = seen + (1 - matte) * (self.floor[:, None, None] - scenery)
        return cuts

    def unexplained(self) -> Bools:
        """The pixels of the last image that its drawing misses by much."""
        assert self._canvas is not None
        misses = self._misses(self._canvas, 0)
        misses[:, [0, -1]] = misses[: MAZE.top + 1] = misses[-2:] = False
        return misses

    def share_explained(self, lines: int = LINES) -> float:
        """Of the cells of 8 by 12 pixels in so many lines from the top."""
        misses = self.unexplained()[:lines].astype(np.float32)
        cells = misses.shape[1] // 8, len(misses) // 12
        return float(np.mean(cv2.resize(misses, cells, interpolation=cv2.INTER_AREA) < 0.15))


def _parity(actors: list[Sprite], in_panel: list[Sprite]) -> int:
    """Whoever moved between the two frames is smeared, and fits worse than noise explains."""
    if max((each.match.share for each in actors + in_panel), default=0) < _STEADY:
        return 0
    clear = [one for one in actors if sum(one.touches(each) for each in actors) == 1]
    her = next((each.match.share for each in clear if each.look.ink is Ink.PLAYER), _STEADY - 0.01)
    if her < _SMEARED:
        return ON_EVEN_FRAME
    ghosts = (each.match.share for each in clear if each.look.is_ghost)
    return ON_ODD_FRAME if her >= _STEADY and min(ghosts, default=1) < _SMEARED else 0


def _learning(sprites: list[Sprite], palette: Palette, error: float) -> list[Sprite]:
    for sprite in sprites:
        if sprite.shows_its_ink:
            palette.observe(sprite.look.ink, FROM_PLANES @ sprite.match.colour, error)
    palette.settle()
    return sprites
