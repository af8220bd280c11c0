"""Finding and reading the arcade edition."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from mspacbot.core.arrays import Box, Floats, Picture, Plain, Rgb
from mspacbot.core.errors import NoGameError
from mspacbot.core.profile import Profile
from mspacbot.editions.arcade.edition import ARCADE
from mspacbot.editions.arcade.palette import Ink, nearest_colours
from mspacbot.vision.arcade.art import Art, remake_art
from mspacbot.vision.arcade.colours import CAST, see_colours
from mspacbot.vision.arcade.find.board import find_board
from mspacbot.vision.arcade.ground import HIDDEN, MARGIN
from mspacbot.vision.arcade.landmarks import (
    edge_change,
    edge_levels,
    has_blue_lines,
    is_mirrored,
    rows_of_game,
    shows_a_maze,
    shows_a_pen,
)
from mspacbot.vision.arcade.locate import MAZE, WHOLE, Grid, brightness_of, fit_grid, guess_places
from mspacbot.vision.arcade.panel import shows_cookie_man
from mspacbot.vision.arcade.reader import read_picture, resembles_a_maze, scene_of
from mspacbot.vision.arcade.redaction import Redactor
from mspacbot.vision.arcade.sampler import Sampler
from mspacbot.vision.arcade.title import shows_title
from mspacbot.vision.normaliser import Normaliser
from mspacbot.vision.place import crop, place_of, within
from mspacbot.vision.profiles import seen_colours
from mspacbot.vision.refusal import ANOTHER_VERSION, COVERED, ONLY_THE_TITLE, Outline

OUTLINE = Outline(WHOLE, Box(0, 8, WHOLE.width, 278), MAZE)
_NEEDED = Box(1, MAZE.top + 1, MAZE.width - 2, MAZE.height - 2)
"""The maze alone, less the outer edge of its walls."""

_BLACK = int(Ink.BLACK)
_RECOLOUR_EVERY = 120
_BRIGHT = 160
_MOST_BRIGHT_SHARE = 0.05
"""Of an interval. Measured: the remake's menus have up to 0.03, and a maze has 0.2."""
_MOST_EDGE_CHANGE = 0.45
"""Of full brightness. A shift of a pixel makes at least 0.6, and another maze's colours 0.15."""


class _Candidate(NamedTuple):
    grid: Grid
    box: Box
    sampler: Sampler
    picture: Picture | None
    """`None` if it cannot be read."""


class ArcadeNormaliser(Normaliser):
    edition, middle = ARCADE, (1, 0)
    grid: Grid
    sampler: Sampler
    _edge_levels: Floats

    def __init__(self, profile: Profile, templates: Mapping[str, Rgb]) -> None:
        super().__init__(profile, templates)
        self.colours = seen_colours(self.profile, Ink)
        self._has_fixed_colours = bool(self.colours)
        self._pictures = 0
        """In a row."""
        sprites = {name: nearest_colours(template) for name, template in self.templates.items()}
        self._art = Art(self.profile.art, sprites) if self.profile.art else remake_art()
        self._redactor = Redactor(self._art)

    def art(self) -> Plain:
        return self._art.to_plain()

    def refusal(self, image: Rgb) -> str | None:
        if shows_title(image):
            return ONLY_THE_TITLE
        return ANOTHER_VERSION if find_board(image) else None

    def read(self, inside: Rgb) -> Picture | None:
        picture, is_bright = _sample(self.sampler, inside)
        is_in_place = edge_change(picture, self._edge_levels) < _MOST_EDGE_CHANGE
        is_whole = is_bright and is_in_place and shows_a_maze(picture) and is_mirrored(picture)
        if not is_whole or (not self._pictures and _other_game(picture)):
            self._pictures = 0
            return None
        self._pictures += 1
        if self._pictures % _RECOLOUR_EVERY == 0:
            picture = self._recoloured(picture, inside)
        return self._redactor.redact(picture)

    def is_interval(self, inside: Rgb) -> bool:
        return bool(np.mean(brightness_of(inside[::3, ::3]) >= _BRIGHT) <= _MOST_BRIGHT_SHARE)

    def find(self, image: Rgb) -> Picture | None:
        candidates = list(self._candidates(image))
        if not candidates:
            return None
        readable = [each for each in candidates if each.picture is not None]
        OUTLINE.require_one([each.grid.place for each in readable], image)
        grid, box, sampler, picture = (
            readable[0] if readable else max(candidates, key=lambda each: each.box.width)
        )
        OUTLINE.require_size(grid.place)
        OUTLINE._replace(drawn=_NEEDED).require_whole(grid.place, image)
        if picture is None:
            raise NoGameError(COVERED)
        OUTLINE.require_colour(grid.place, image)
        self._edge_levels = edge_levels(picture)
        self.grid, self.place, self.box, self.sampler = grid, grid.place, box, sampler
        return self._redactor.redact(self._recoloured(picture, crop(image, box)))

    def _recoloured(self, picture: Picture, inside: Rgb) -> Picture:
        """Until she and all the ghosts have been seen, look for their colours."""
        is_done = self._has_fixed_colours or all(ink in self.colours for ink in CAST)
        if is_done or not (scene := scene_of(picture, remake_art())):
            return picture
        is_corridor = scene.ground.cover[:, MARGIN:-MARGIN] != HIDDEN
        seen = see_colours(self.sampler.captured(inside), is_corridor)
        if len(seen) > len(self.colours):
            self.colours = seen
            self.sampler.use_colours(seen)
            picture, _ = _sample(self.sampler, inside)
            self._edge_levels = edge_levels(picture)
        return picture

    def _candidates(self, image: Rgb) -> Iterator[_Candidate]:
        """The profile's place is tried first. Each game is read once."""
        brightness, taken = brightness_of(image), list[Box]()
        if self.profile.placement:
            candidate = self._try(image, brightness, place_of(self.profile.placement))
            if candidate and candidate.picture is not None:
                yield candidate
                return
        for guess in guess_places(brightness):
            if any(box.contains(*(guess[:2] + guess[2:] * WHOLE[2:] / 2)) for box in taken):
                continue
            if candidate := self._try(image, brightness, guess):
                taken += [] if candidate.picture is None else [candidate.box]
                yield candidate

    def _try(self, image: Rgb, brightness: Picture, guess: Floats) -> _Candidate | None:
        grid = fit_grid(brightness, guess)
        if grid is None:
            return None
        box = within(grid.box(), image)
        rows = rows_of_game(self._sampler_for(grid, box, image).sample(crop(image, box))[0])
        box = within(grid.box(rows), image)
        sampler = self._sampler_for(grid, box, image)
        picture, is_bright = _sample(sampler, crop(image, box))
        if not is_bright:
            return None  # It is fading in or out, or dimmed behind a menu.
        if not shows_a_pen(picture):
            return None
        if other := _other_game(picture):
            raise NoGameError(f"This is {other}, not Ms. Pac-Man. Quit it, and start Ms. Pac-Man.")
        is_readable = is_mirrored(picture) and scene_of(picture, remake_art()) is not None
        if not is_readable and not resembles_a_maze(picture):
            return None
        return _Candidate(grid, box, sampler, picture if is_readable else None)

    def _sampler_for(self, grid: Grid, box: Box, image: Rgb) -> Sampler:
        return Sampler(grid.sampled - (box.left, box.top, 0, 0), crop(image, box), self.colours)


def _sample(sampler: Sampler, inside: Rgb) -> tuple[Picture, bool]:
    """Whatever lies above or below the game is left out."""
    picture, is_bright = sampler.sample(inside)
    rows = rows_of_game(picture)
    picture[: rows.start] = picture[rows.stop :] = _BLACK
    sides = picture[:, :: WHOLE.width - 1]  # These are blends with what lies beside it.
    sides[: MAZE.top - 1] = sides[MAZE.top + MAZE.height :] = _BLACK
    return picture, is_bright


def _other_game(picture: Picture) -> str | None:
    if has_blue_lines(picture):
        reading = read_picture(picture)
        if reading is None or reading.maze.number is None:
            return "Pac-Man"
    return "Cookie-Man" if shows_cookie_man(picture, remake_art()) else None
