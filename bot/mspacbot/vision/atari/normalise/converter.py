"""Turn images of a game that has been located into pictures of palette indices.

An image of the cartridge's art in a known palette's exact colours is looked up pixel by pixel. Any
other is explained as walls, pills and sprites, and drawn afresh from those.
"""

import zlib
from collections.abc import Callable
from functools import cache
from itertools import combinations_with_replacement

import numpy as np

from mspacbot.core.arrays import Bools, Floats, Ints, Picture, Rgb
from mspacbot.core.profile import Blur
from mspacbot.editions.atari.palette import WALL_COLOURS, Colour
from mspacbot.vision.atari.find import patterns
from mspacbot.vision.atari.find.fit import two_colours
from mspacbot.vision.atari.find.patterns import BANNER, MAZE, Pattern, area
from mspacbot.vision.atari.find.search import Fit
from mspacbot.vision.atari.normalise.exact import ExactColours
from mspacbot.vision.atari.normalise.palette import Colours, Palette, Pooling, apart
from mspacbot.vision.atari.normalise.sampling import FROM_PLANES, LINES, Sampler, measure_blur
from mspacbot.vision.atari.normalise.scene import Scene
from mspacbot.vision.atari.normalise.sprites import SpriteFinder
from mspacbot.vision.atari.normalise.templates import Art
from mspacbot.vision.atari.read.sighting import COVERED_PIXEL

_PROBES, _STILL_FITS = 300, 0.88
"""The share `_STILL_FITS` of `_PROBES` pixels beside walls must agree. A 1-pixel slip loses 20%."""
_NEW_COLOUR = 12.0
"""A change in the walls' colour, in levels of 255, that is more than noise."""
_STEADY_FRAMES = 4
"""New colours are learnt after this many frames, since blending first mixes them with the old."""
_LEEWAY = 0.15
"""How far past halfway to the other colour a probe may be, as near scale 1 an edge can split it."""
_SCALE_FOR_LOOKING_UP = 1.75
"""Exact lookup needs this scale, or 1. Otherwise a sampled pixel may belong to the next line."""
_COVER_CHECK_FRAMES, _CLEAR_SHARE = 30, 0.98
"""The slow check for a cover runs once in these frames. A clear maze has this share explained."""
_LIT_LEVELS, _LEAST_TINT = 25.0, 2.0


class Converter:
    """Converts images like `image`, in which `fit` says where the game is."""

    _finder: SpriteFinder

    def __init__(self, image: Rgb, fit: Fit, palette: Palette, art: Art, blur: Blur | None) -> None:
        self.palette, self.blur, self._art = palette, blur, art
        self._sampler = Sampler(fit.place, image.shape)
        # A fit to the title's lettering is too rough to read a maze by.
        self._patterns = [] if fit.pattern.maze is None else list(patterns.maze_patterns())
        self.scene: Scene | None = None
        self._scene_age, self._is_covered = 0, False
        known = None if art else _exact_palette(image, fit, palette)
        self._tables = _tables_of(known) if known else {}

    def read(self, image: Rgb) -> Picture | None:
        """The image's picture, or `None` if the game is no longer where it was."""
        if self.palette.pooling or (picture := self._look_up(image)) is None:
            return self.redraw(image)
        wall = int(np.bincount(picture[MAZE.top]).argmax())
        if self._find_maze(lambda at, lit: (picture.take(at) == wall) == lit):
            return picture
        return _title_picture(picture) if _is_title(picture != Colour.BLACK) else None

    def _look_up(self, image: Rgb) -> Picture | None:
        """Read an image by its exact colours. If they are pooled ones, only note the pooling."""
        for pooling, table in self._tables.items():
            if (picture := table.sample(image, self._sampler)) is not None:
                # On the title's black, an afterglow has the colours of a mean.
                if pooling and np.mean(picture == Colour.FLOOR) > 0.25:
                    self.palette.pooling_seen = pooling
                return None if pooling else picture
        return None

    def redraw(self, image: Rgb) -> Picture | None:
        """The slow way to read an image, which also learns its colours."""
        seen = self._sampler.planes(image)
        pattern = self._find_maze(
            lambda at, lit: _fit_their_kinds(seen.reshape(3, -1)[:, at].T, lit)
        )
        if pattern is None:
            return self._title(seen)
        surfaces = _surfaces(seen, pattern, _PROBES)
        if min(apart(surfaces[0], colour) for colour in surfaces[1:]) < _NEW_COLOUR / 2:
            # On its way to or from the title, the cartridge blacks out walls or floor for a frame.
            return _title_picture(seen) if self.scene else None
        scene, self._scene_age = self.scene, self._scene_age + 1
        if not scene or scene.pattern is not pattern or scene.apart_from(surfaces) > _NEW_COLOUR:
            if np.abs(seen[1:, *area(MAZE)][:, 8:-8, 8:-8]).max() < _LEAST_TINT:
                return None  # The game has turned grey, in which ghosts would be misnamed.
            scene, self._scene_age = self._new_scene(seen, pattern, learns=scene is None), 0
        elif self._scene_age == _STEADY_FRAMES:
            scene = self._new_scene(seen, pattern, learns=True)
        self.scene = scene
        picture = scene.redraw(seen, self._finder, self.palette)
        if self._scene_age % _COVER_CHECK_FRAMES == 0:
            self._is_covered = scene.share_explained(MAZE.height) < _CLEAR_SHARE
        picture[COVERED_PIXEL] = self._is_covered
        return picture

    def _find_maze(self, agrees: Callable[[Ints, Ints], Bools]) -> Pattern | None:
        """The maze whose probes agree with the image. The last one found is tried first."""
        for pattern in self._patterns:
            if np.count_nonzero(agrees(*_probes_of(pattern))) >= _STILL_FITS * _PROBES:
                self._patterns.sort(key=lambda other: other is not pattern)
                return pattern
        return None

    def _new_scene(self, seen: Floats, pattern: Pattern, learns: bool) -> Scene:
        assert pattern.maze is not None
        black, floor, wall = surfaces = _surfaces(seen, pattern, 10 * _PROBES)
        palette, self.blur = self.palette, self.blur or measure_blur(seen, pattern, floor, wall)
        if self.scene is None:
            self._finder = SpriteFinder(self._art, self.blur, palette)
        if learns:
            if apart(floor, palette.planes[Colour.FLOOR]) > _NEW_COLOUR:
                palette.forget()  # The emulator's palette has been changed.
            palette.fix(Colour.BLACK, FROM_PLANES @ black)
            palette.fix(Colour.FLOOR, FROM_PLANES @ floor)
        # Walls are white only for a moment, so white needs the stronger evidence.
        index = WALL_COLOURS[pattern.maze - 1]
        as_usual, as_white = (apart(wall, palette.planes[each]) for each in (index, Colour.WHITE))
        if wall[0] > palette.planes[index, 0] and as_white + palette.uncertainty[index] < as_usual:
            index = Colour.WHITE
        if learns:
            palette.fix(index, FROM_PLANES @ wall)
        return Scene(pattern, index, surfaces, self.blur)

    def _title(self, seen: Floats) -> Picture | None:
        background = np.median(seen[:, MAZE.top : MAZE.height : 8, ::8], axis=(1, 2))
        is_lit = np.linalg.norm(seen - background[:, None, None], axis=0) > _LIT_LEVELS
        is_dark = apart(background, self.palette.planes[Colour.BLACK]) < _LIT_LEVELS
        return _title_picture(is_lit) if is_dark and _is_title(is_lit) else None


@cache
def _probes_of(pattern: Pattern) -> tuple[Ints, Ints]:
    """Pixels beside the walls' edges, as indices of a flat picture, and whether each is wall."""
    x, y, lit = pattern.edge_points[:_PROBES].T
    return y * MAZE.width + x, lit.copy()


def _title_picture(shown: Floats | Picture | Bools) -> Picture:
    """Any dark screen with a little lettering passes for the title, so none of it is kept.

    The copyright notice stands for it, and one pixel moves whenever what is shown changes.
    """
    picture = patterns.title_patterns()[0].lit * np.uint8(Colour.BANANA)
    picture[0, zlib.crc32(shown.tobytes()) % picture.shape[1]] = Colour.TITLE
    return picture


def _surfaces(seen: Floats, pattern: Pattern, probes: int) -> Floats:
    """The colours of the panel's background, the floor and the walls."""
    x, y, lit = pattern.inner_points[:probes].T
    panel = seen[:, MAZE.height + 4 : LINES - 2 : 4, 4:-4:8].reshape(3, -1)
    samples = (panel, *(seen[:, y[lit == n], x[lit == n]] for n in (0, 1)))
    colours = np.array([np.sort(each)[:, each.shape[1] // 2] for each in samples])
    # If the panel seems brighter than the maze, something lies over it.
    colours[0] *= colours[0, 0] < colours[1:, 0].min() + _LIT_LEVELS
    return colours


def _is_title(is_lit: Bools) -> bool:
    """The title is black but for a few sprites, over a score, a notice or a logo."""
    return bool(is_lit[area(MAZE)].mean() < 0.04 and is_lit[area(BANNER)].any())


def _fit_their_kinds(colours: Floats, lit: Ints) -> Bools:
    """Whether each colour is about as near the mean of its own kind as of the other, or nearer."""
    light, dark = lit @ colours / lit.sum(), (1 - lit) @ colours / (1 - lit).sum()
    if apart(light, dark) < 5:
        return np.zeros(len(lit), dtype=np.bool_)
    lightness = (colours - (light + dark) / 2) @ (light - dark) / apart(light, dark) ** 2
    return np.asarray(np.where(lit, lightness, -lightness) > -_LEEWAY)


def _exact_palette(image: Rgb, fit: Fit, palette: Palette) -> Colours | None:
    """The known palette that has both of the pattern's colours, to the last bit."""
    if any(0.003 < abs(scale - 1) < _SCALE_FOR_LOOKING_UP - 1 for scale in fit.place[2:]):
        return None
    shown = {*map(tuple, two_colours(image, fit.place, fit.pattern.points[:_PROBES]))}
    return next((known for known, _ in palette.references if shown <= {*known.values()}), None)


def _tables_of(known: Colours) -> dict[Pooling | None, ExactColours]:
    """Colour tables for single frames and for each pooling. The pooled ones name only the floor."""
    pairs = np.array(list(combinations_with_replacement(known.values(), 2)))
    means = np.vstack([rounded(pairs.mean(axis=1)) for rounded in (np.floor, np.ceil, np.rint)])
    floor = {known[Colour.FLOOR]: Colour.FLOOR}
    return {
        # Backward, so that of two indices with one colour the first wins: PAL's walls are grey.
        None: ExactColours({known[index]: index for index in reversed(Colour)}),
        Pooling.MAXIMUM: ExactColours(dict.fromkeys(map(tuple, pairs.max(axis=1)), 0) | floor),
        Pooling.MEAN: ExactColours(dict.fromkeys(map(tuple, means.astype(int)), 0) | floor),
    }
