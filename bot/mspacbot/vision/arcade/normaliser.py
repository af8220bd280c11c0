"""Finding a board in an image, and making pictures of it that hold the game and nothing else."""

from collections.abc import Mapping

import cv2
import numpy as np

from mspacbot.core.arrays import Bools, Box, Floats, Ints, Picture, Plain, Rgb
from mspacbot.core.errors import NoGameError
from mspacbot.core.profile import Profile
from mspacbot.editions.arcade.edition import ARCADE
from mspacbot.editions.arcade.lattice import MOST_TILES, ROWS_ABOVE, ROWS_BELOW, TILE
from mspacbot.editions.arcade.layouts import number_of
from mspacbot.editions.arcade.palette import COLOURS, nearest_colours
from mspacbot.vision.arcade.art import Art
from mspacbot.vision.arcade.find.board import FoundBoard, find_board, find_boards
from mspacbot.vision.arcade.find.colours import colour_correction
from mspacbot.vision.arcade.find.title import shows_title
from mspacbot.vision.arcade.find.upright import upright_turn
from mspacbot.vision.arcade.legend import Head, Tile, write_legend
from mspacbot.vision.arcade.panel.reader import PanelReader, surroundings
from mspacbot.vision.arcade.read.background import Difference
from mspacbot.vision.arcade.read.lettering import Lettering
from mspacbot.vision.arcade.read.redaction import clear_foreign
from mspacbot.vision.arcade.read.survey import Survey, box_of
from mspacbot.vision.arcade.read.warp import CUBE
from mspacbot.vision.arcade.scenery import BOARD_LINES, in_pixels, tracks_of, widened
from mspacbot.vision.normaliser import Normaliser
from mspacbot.vision.place import crop, within
from mspacbot.vision.refusal import COVERED, Guess, Outline
from mspacbot.vision.view import View

_BRIGHT, _MOST_BRIGHT_SHARE = 160, 0.05
"""A pixel is bright from this level, and a menu or intermission has at most this share of such
pixels. Measured: the remake's menus have up to 0.03, and a maze has 0.2."""
_SEARCH_EVERY = 10
"""One dark image in this many is searched: most are menus, but a maze of thin lines is dark too."""
_FEWEST_PILLS, _REFILL_PILLS = 12, 40
_MOST_COVERED_SHARE = 0.05
"""An image in which a larger share of the board is covered is not used to survey it again."""
_STRAIGHT, _RIM = 0.85, 2
_LIKENESS = 0.9
"""The likeness given to a refused board. If an Atari maze fits better, its refusal is shown."""
_SPRITE_PIXELS = 250
"""The pixels of her and one ghost. With fewer, the brightest colour may not be the true white."""


class ArcadeNormaliser(Normaliser):
    edition, middle, finds_any_turn = ARCADE, (1, 0), True

    def __init__(self, profile: Profile, templates: Mapping[str, Rgb], view: View) -> None:
        super().__init__(profile, templates, view)
        sprites = {name: nearest_colours(template) for name, template in self.templates.items()}
        self._art = Art(self.profile.art, sprites) if self.profile.art else Art()
        self.panel = PanelReader(self.profile.art)
        self._survey: Survey | None = None
        self._placed: FoundBoard | None = None
        self._lettering = Lettering()
        self._misses = self._fewest_pills = 0
        self.foreign: Bools | bool = False
        """A mask of where foreign things were cleared from the last picture, or `False`."""

    @property
    def outline(self) -> Outline:
        assert self._survey is not None
        return _outline_of(self._survey.background.board)

    def art(self) -> Plain:
        return self._art.to_plain()

    def shows_title(self, image: Rgb) -> bool:
        return shows_title(image) or shows_title(np.ascontiguousarray(image.swapaxes(0, 1)))

    def upright_turn(self, image: Rgb) -> Ints:
        assert self._survey is not None
        board = self._survey.background.board
        return upright_turn(board._replace(corner=board.corner + self.box[:2]), image)

    def true_colours(self, inside: Rgb, picture: Picture) -> Floats | None:
        assert self._survey is not None
        background = self._survey.background
        board, image = background.board, CUBE[background.warp(inside)]
        drawn, tracks = picture[BOARD_LINES], tracks_of(board.floor)
        is_wall = ~widened(tracks | tracks_of(board.pen), TILE + 1, TILE + 1)
        is_wall &= np.pad(np.ones(np.subtract(is_wall.shape, 4 * TILE), np.bool_), 2 * TILE)
        masks = (drawn > 0) & (drawn < COLOURS), widened(tracks, 3, 3), is_wall
        return colour_correction(image, masks, _number_of(board), self.view.colours)

    def is_interval(self, inside: Rgb) -> bool:
        return bool(np.mean(inside[::3, ::3].max(axis=2) >= _BRIGHT) <= _MOST_BRIGHT_SHARE)

    def follow(self, image: Rgb) -> Picture | None:
        """Read the next whole image: where the board last was, or else by searching for it."""
        picture = self.read(crop(image, self.box)) if self._survey else None
        return self.find(image) if picture is None else picture

    def find(self, image: Rgb) -> Picture | None:
        image = np.ascontiguousarray(image)
        if (survey := self._survey) and (board := survey.moved_to(image)):
            box, inside, placed = _framed(board, image)
            picture = self._settle(survey, box, inside) if survey.move(placed, inside) else None
            if picture is not None:
                return picture
        if not (boards := find_boards(image)):
            return None
        guess, *others = (_guess_of(board, self.view) for board in boards)
        guess.require_alone(others)
        _require_playable(boards[0], self.view)
        box, inside, placed = _framed(boards[0], image)
        return self._settle(Survey(placed, inside), box, inside)

    def read(self, inside: Rgb) -> Picture | None:
        assert self._survey is not None
        survey, picture = self._survey, None
        if diff := survey.background.compare(inside):
            picture = self._picture_of(inside, diff)
        if picture is None and (self._misses % _SEARCH_EVERY == 0 or not self.is_interval(inside)):
            picture = self._renewed(survey, np.ascontiguousarray(inside), diff)
        self._misses = self._misses + 1 if picture is None else 0
        return picture

    def _renewed(self, survey: Survey, inside: Rgb, diff: Difference | None) -> Picture | None:
        """Find the board again, since a page may have scrolled or a new level begun."""
        if diff is None and (moved := survey.moved_to(inside)) and survey.move(moved, inside):
            return self._settle(survey, self.box, inside)
        is_same = diff is not None and not (diff.has_lost_walls or survey.is_by_walls)
        board = survey.background.board if is_same else find_board(inside)
        if (board := board or (diff and survey.background.board)) is None:
            return None
        try:
            _require_playable(board, View.plain(inside))
        except NoGameError:
            return None
        return self._settle(Survey(board, inside), self.box, inside)

    def _settle(self, survey: Survey, box: Box, inside: Rgb) -> Picture | None:
        """Adopt the survey, unless the maze is dim, as in a fade or behind a menu."""
        if not survey.background.is_bright or not (diff := survey.background.compare(inside)):
            return None
        self.has_true_colours &= survey is self._survey
        self._survey, self.box, self._misses, self._fewest_pills = survey, box, 0, 1 << 20
        picture, board = self._picture_of(inside, diff), survey.background.board
        self.straightness = board.straightness
        # A maze with no score and an unknown layout may be an Atari maze on its side.
        is_of_tiles = self.is_surely_upright or _number_of(board) is not None
        self.is_beyond_doubt = is_of_tiles and self.straightness >= _STRAIGHT
        return picture

    def _picture_of(self, inside: Rgb, diff: Difference) -> Picture | None:
        """Make the picture. `None` if a new level has begun on nearly the same walls."""
        assert self._survey is not None
        background, (drawn, hidden, has_lost_walls, is_recoloured) = self._survey.background, diff
        if not self.view.is_square_on:  # Whatever lies round the game bleeds into its tunnels.
            drawn[:_RIM] = drawn[-_RIM:] = drawn[:, :_RIM] = drawn[:, -_RIM:] = 0
        pill_pixels = np.zeros_like(drawn)
        pills = background.pills.take(drawn, pill_pixels)
        count = int(np.count_nonzero(pills))
        is_refilled = count > self._fewest_pills + _REFILL_PILLS
        is_refilled &= has_lost_walls or self._survey.is_by_walls
        if is_refilled or (is_recoloured and count >= _FEWEST_PILLS):
            return None
        lines, covers, hides_walls = clear_foreign(
            drawn, has_lost_walls and not is_recoloured, background.pen, hidden
        )
        board = background.board
        if board is not self._placed:
            self._placed, self._maze_box = board, box_of(board)
            self.place = np.add(_place_of(board), (self.box.left, self.box.top, 0, 0))
        banner = self._lettering.banner_among(lines, inside, background)
        is_covered = hides_walls or bool(lines and not banner)
        self.foreign = covers if is_covered and covers is not None else False
        self._fewest_pills = count if is_covered else min(count, self._fewest_pills + 1)
        figures = self.panel.read(inside, self._maze_box, board.pitch, count)
        head = Head(figures, background.floor_colour, banner, is_recoloured, is_covered)
        self.is_surely_upright = figures.score is not None
        if not self.has_true_colours:
            self.can_tell_colours = not is_recoloured and cv2.countNonZero(drawn) >= _SPRITE_PIXELS
        picture = background.scenery.drawn(head).copy()
        drawn |= pill_pixels
        cv2.copyTo(drawn, drawn, picture[BOARD_LINES])
        write_legend(picture, head, background.tiles | pills * np.uint8(Tile.PILL))
        is_hidden = is_covered and np.mean(self.foreign) > _MOST_COVERED_SHARE
        if not (banner or is_recoloured or is_hidden):
            self._survey.watch(inside, count)
        return picture


def _framed(board: FoundBoard, image: Rgb) -> tuple[Box, Rgb, FoundBoard]:
    """The game's box in the image, the image cropped to it, and the board placed in that crop."""
    box = surroundings(image, within(box_of(board), image), board.pitch)
    return box, crop(image, box), board._replace(corner=board.corner - box[:2])


def _number_of(board: FoundBoard) -> int | None:
    """Which of the machine's mazes the board is, in any rotation, or `None`."""
    return next(filter(None, (number_of(np.rot90(board.floor, it)) for it in range(4))), None)


def _place_of(board: FoundBoard) -> Floats:
    return np.concatenate([board.corner - (0, ROWS_ABOVE * board.pitch[1]), board.pitch / TILE])


def _outline_of(board: FoundBoard) -> Outline:
    height, width = np.multiply(board.floor.shape, TILE).tolist()
    whole = Box(0, 0, width, height + (ROWS_ABOVE + ROWS_BELOW) * TILE)
    return Outline(whole, whole, Box(0, ROWS_ABOVE * TILE, width, height))


def _guess_of(board: FoundBoard, view: View) -> Guess:
    return Guess(_outline_of(board), _place_of(board), view, _LIKENESS + board.straightness / 100)


def _require_playable(board: FoundBoard, view: View) -> None:
    (rows, columns), guess = board.floor.shape, _guess_of(board, view)
    if max(rows, columns) > MOST_TILES:
        raise guess.refusal(
            f"This maze is {columns} tiles wide and {rows} high. "
            f"Choose one of up to {MOST_TILES} tiles a side."
        )
    if board.covered.any():
        y, x = np.nonzero(in_pixels(board.covered))
        raise guess.refusal(COVERED, np.c_[x, y + BOARD_LINES.start])
    left, top, width, height = guess.outline.maze
    corridors = Box(left + TILE, top + TILE, width - 2 * TILE, height - 2 * TILE)
    if sides := guess.sides_beyond(corridors) or [*map(guess.on_screen, board.cut_sides)]:
        raise guess.cut_off(
            "Only part of the maze shows: it is cut off at the {}. If this is a maze that scrolls, "
            "it cannot be played: choose a version that shows all of its maze. If it is cropped or "
            "covered there, bring the whole maze into view.",
            sides,
        )
