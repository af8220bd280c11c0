"""Finding and reading the arcade edition."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from mspacbot.core.arrays import Box, Floats, Picture, Plain, Rgb
from mspacbot.core.errors import NoGameError
from mspacbot.core.profile import Profile
from mspacbot.editions.arcade.edition import ARCADE
from mspacbot.editions.arcade.palette import Ink
from mspacbot.vision.arcade.art import Art, remake_art
from mspacbot.vision.arcade.landmarks import edge_levels, is_mirrored, shows_a_maze, shows_pac_man
from mspacbot.vision.arcade.locate import MAZE, WHOLE, Grid, brightness_of, fit_grid, guess_places
from mspacbot.vision.arcade.panel import shows_cookie_man
from mspacbot.vision.arcade.reader import read_picture
from mspacbot.vision.arcade.sampler import Colours, Sampler
from mspacbot.vision.normaliser import Normaliser
from mspacbot.vision.place import crop, place_of, within
from mspacbot.vision.profiles import seen_colours
from mspacbot.vision.refusal import COVERED, Outline

OUTLINE = Outline(WHOLE, Box(0, 8, WHOLE.width, 278), MAZE)

_BRIGHT = 160
_MOST_BRIGHT_SHARE = 0.05
"""Of an interval. Measured: the remake's menus have up to 0.03, and a maze has 0.2."""
_MOST_EDGE_CHANGE = 0.45
"""Of full brightness. A shift of a pixel makes at least 0.6, and another maze's colours 0.15."""


class _Find(NamedTuple):
    grid: Grid
    box: Box
    sampler: Sampler
    picture: Picture | None


class ArcadeNormaliser(Normaliser):
    edition = ARCADE
    grid: Grid
    _sampler: Sampler
    _edge_levels: Floats

    def __init__(self, profile: Profile, templates: Mapping[str, Rgb]) -> None:
        super().__init__(profile, templates)
        self._colours = seen_colours(self.profile, Ink)

    def art(self) -> Plain:
        return Art(self.profile.art or remake_art().settings, self.templates).to_plain()

    def read(self, inside: Rgb) -> Picture | None:
        picture, is_bright = self._sampler.sample(inside)
        is_in_place = np.abs(edge_levels(picture) - self._edge_levels).max() < _MOST_EDGE_CHANGE
        is_whole = is_bright and is_in_place and shows_a_maze(picture) and is_mirrored(picture)
        return picture if is_whole and not _other_game(picture) else None

    def recolour(self, colours: Colours, inside: Rgb) -> Picture:
        """Go by these colours from now on. Returns the picture of `inside` in them."""
        self._colours = dict(colours)
        self._sampler = self._sampler_for(self.grid, self.box)
        picture, _ = self._sampler.sample(inside)
        self._edge_levels = edge_levels(picture)
        return picture

    def is_interval(self, inside: Rgb) -> bool:
        return bool(np.mean(brightness_of(inside[::3, ::3]) >= _BRIGHT) <= _MOST_BRIGHT_SHARE)

    def find(self, image: Rgb) -> Picture | None:
        finds = list(self._finds(image))
        if not finds:
            return None
        readable = [each for each in finds if each.picture is not None]
        OUTLINE.require_one([each.grid.place for each in readable], image)
        grid, box, sampler, picture = (readable or finds)[0]
        OUTLINE.require_size(grid.place)
        OUTLINE.require_whole(grid.place, image)
        if picture is None:
            raise NoGameError(COVERED)
        OUTLINE.require_colour(grid.place, image)
        self._edge_levels = edge_levels(picture)
        self.grid, self.place, self.box, self._sampler = grid, grid.place, box, sampler
        return picture

    def _finds(self, image: Rgb) -> Iterator[_Find]:
        """The profile's place is tried first. Each game is read once."""
        brightness, taken = brightness_of(image), list[Box]()
        if self.profile.placement:
            find = self._try_at(image, brightness, place_of(self.profile.placement))
            if find and find.picture is not None:
                yield find
                return
        for guess in guess_places(brightness):
            if any(box.contains(*(guess[:2] + guess[2:] * WHOLE[2:] / 2)) for box in taken):
                continue
            if find := self._try_at(image, brightness, guess):
                taken += [] if find.picture is None else [find.box]
                yield find

    def _try_at(self, image: Rgb, brightness: Picture, guess: Floats) -> _Find | None:
        grid = fit_grid(brightness, guess)
        if grid is None:
            return None
        box = within(grid.box, image)
        sampler = self._sampler_for(grid, box)
        picture, is_bright = sampler.sample(crop(image, box))
        if not is_bright:
            return None  # It is fading in or out, or dimmed behind a menu.
        if other := _other_game(picture):
            raise NoGameError(f"This is {other}, not Ms. Pac-Man. Quit it, and start Ms. Pac-Man.")
        is_readable = is_mirrored(picture) and read_picture(picture) is not None
        return _Find(grid, box, sampler, picture if is_readable else None)

    def _sampler_for(self, grid: Grid, box: Box) -> Sampler:
        place = grid.sampled - (box.left, box.top, 0, 0)
        return Sampler(place, (box.height, box.width), self._colours)


def _other_game(picture: Picture) -> str | None:
    if shows_pac_man(picture):
        return "Pac-Man"
    return "Cookie-Man" if shows_cookie_man(picture, remake_art()) else None
