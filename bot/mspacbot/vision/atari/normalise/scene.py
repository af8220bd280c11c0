"""One maze in one pair of colours, redrawn from each blurred or lossy image of it."""

import numpy as np

from mspacbot.core.arrays import Bools, Box, Floats, Picture
from mspacbot.core.profile import Blur
from mspacbot.editions.atari.layouts import MAZE_BOTTOM, MAZE_TOP
from mspacbot.editions.atari.palette import Ink
from mspacbot.vision.atari.locate.patterns import COMB_WIDTH, MAZE, Pattern, area, pill_boxes
from mspacbot.vision.atari.normalise.blur import MARGIN, cover_of, matte_of, measure_blur
from mspacbot.vision.atari.normalise.canvas import Canvas, decide_marks, new_marks
from mspacbot.vision.atari.normalise.looks import Sprite
from mspacbot.vision.atari.normalise.palette import Palette, apart
from mspacbot.vision.atari.normalise.sample import FROM_PLANES, LINES
from mspacbot.vision.atari.normalise.sprites import SpriteFinder

_SPRITE_ERROR, _PANEL_ERROR = 7.0, 12.0
"""How far off, in levels of 255, a colour measured on a sprite tends to be."""


def blur_of(seen: Floats, pattern: Pattern, floor: Floats, wall: Floats) -> Blur:
    contrast = np.where(np.abs(wall - floor) < 1, 1, wall - floor)
    cover = (seen - floor[:, None, None]) / contrast[:, None, None]
    known = pattern.known[:LINES].copy()
    known[: MAZE_TOP + 2] = known[MAZE_BOTTOM - 2 :] = known[:, -2:] = False
    return measure_blur(cover, contrast**2, pattern.lit[:LINES], known)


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
        in_maze = np.zeros_like(pattern.lit)
        in_maze[area(MAZE)] = True
        inks = np.where(pattern.lit, wall_ink, np.where(in_maze, Ink.FLOOR, Ink.BLACK))
        self._empty: Picture = inks.astype(np.uint8)
        black, floor, wall = colours[..., None, None]
        self._bare = (
            black
            + (floor - black) * cover_of(in_maze[:LINES], blur)
            + (wall - floor) * cover_of(pattern.lit[:LINES], blur)
        )
        self._pills, self._power_pills = (
            new_marks(
                [b for b in pill_boxes(pattern.maze) if b.height == h], blur, self.wall, self._bare
            )
            for h in (2, 7)
        )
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
        pills = (self._pills, self._power_pills)
        for marks in (*pills, self._comb):
            marks.present[:] = False
            decide_marks(canvas, marks, 0, MAZE_BOTTOM)
        canvas.clear[:, self._comb.corners[self._comb.present, 1], :COMB_WIDTH] = 0
        sprites = _learning(finder.in_panel(canvas, palette), palette, _PANEL_ERROR)
        self._actors = _learning(finder.in_maze(canvas, palette, pills), palette, _SPRITE_ERROR)
        self._pills.lean[:] = self._pills.present

        picture = self._empty.copy()
        for marks in pills:
            marks.paint(picture, self.wall_ink)
        for sprite in reversed(sprites + self._actors):
            sprite.paint(picture)
        return picture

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
        misses = np.linalg.norm(self._canvas.seen - self._canvas.drawn, axis=0)
        misses[:, [0, -1]] = misses[: MAZE.top + 1] = misses[-2:] = 0
        return np.asarray(misses > 0.4 * apart(self.wall, self.floor))


def _learning(sprites: list[Sprite], palette: Palette, error: float) -> list[Sprite]:
    for sprite in sprites:
        if sprite.shows_its_ink:
            palette.observe(sprite.look.ink, FROM_PLANES @ sprite.match.colour, error)
    palette.settle()
    return sprites
