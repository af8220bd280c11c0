"""Drawing the walls, the panel and the banner afresh. None of their pixels are captured."""

from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from mspacbot.core.arrays import Bools, Picture
from mspacbot.editions.arcade.lattice import ROWS_ABOVE, ROWS_BELOW, TILE
from mspacbot.editions.arcade.palette import AS_SCENERY, Colour
from mspacbot.editions.scoring import FRUITS
from mspacbot.vision.arcade.art import SIZE
from mspacbot.vision.arcade.legend import Head, Tile
from mspacbot.vision.arcade.own_art import own_art, strokes_of
from mspacbot.vision.arcade.reading import Banner, Figures

BOARD_LINES = slice(ROWS_ABOVE * TILE, -ROWS_BELOW * TILE)
"""The rows of a picture's pixels that hold the board."""

_BANNER_COLOURS = {Banner.READY: Colour.YELLOW, Banner.GAME_OVER: Colour.RED}
_BANNER_DEPTH = 0.567
"""The banner's place, as a share of the board's height. On the machine that is below the pen."""
_SCORE_END, _SCORE_TOP = 55, 9
_MOST_LIVES = 5


class WallColours(NamedTuple):
    fill: int
    outline: int


class Scenery:
    """Draws one board without its sprites. `is_open` marks the pixels that are not wall."""

    def __init__(self, is_open: Bools, tiles: Picture, colours: WallColours, floor: int) -> None:
        self.drawn = lru_cache(maxsize=1)(self._drawn)
        """The picture for a `Head`. It is cached, so a caller must copy it to change it."""
        self._walls = []
        is_outline = widened(is_open, 1, 1) & ~is_open
        is_door = widened(in_pixels(tiles == Tile.DOOR), 1, 1) & ~is_open
        for fill, outline in colours, (floor, Colour.WHITE):
            walls = np.where(is_open, floor, AS_SCENERY[np.where(is_outline, outline, fill)])
            walls[is_door] = AS_SCENERY[Colour.DOOR]
            lines = (ROWS_ABOVE * TILE, ROWS_BELOW * TILE), (0, 0)
            self._walls.append(np.pad(walls.astype(np.uint8), lines))

    def _drawn(self, head: Head) -> Picture:
        picture = self._walls[head.has_white_walls].copy()
        _draw_panel(picture, head.figures)
        if head.banner:
            board, colour = picture[BOARD_LINES], AS_SCENERY[_BANNER_COLOURS[head.banner]]
            write(board, head.banner, colour, board.shape[1] // 2, int(_BANNER_DEPTH * len(board)))
        return picture


def in_pixels(tiles: Bools) -> Bools:
    return tiles.repeat(TILE, axis=0).repeat(TILE, axis=1)


def widened(mask: Bools, across: int, down: int) -> Bools:
    block = np.ones((2 * down + 1, 2 * across + 1), dtype=np.uint8)
    return np.asarray(cv2.dilate(mask.view(np.uint8), block)).view(np.bool_)


def joined_to(mask: Bools, seeds: Bools, connectivity: int = 4) -> Bools:
    """The parts of a mask that have a seed in them."""
    count, labels = cv2.connectedComponents(mask.view(np.uint8), connectivity=connectivity)
    parts = np.asarray(labels, np.int32)
    return np.asarray((np.bincount(parts[seeds], minlength=count) > 0).take(parts) & mask)


def tracks_of(floor: Bools) -> Bools:
    """The middle lines of the corridors, two pixels wide. Open rooms are filled."""
    beyond = TILE // 2 - 1
    pixels = np.pad(in_pixels(floor), beyond, mode="edge")
    return ~widened(~pixels, beyond, beyond)[beyond:-beyond, beyond:-beyond]


def stamp(picture: Picture, sprite: Picture, left: int, top: int) -> None:
    """Draw the sprite's non-zero pixels, cutting off any that lie beyond the picture."""
    area = picture[max(top, 0) : max(top + len(sprite), 0)]
    area = area[:, max(left, 0) : max(left + sprite.shape[1], 0)]
    part = sprite[max(-top, 0) :, max(-left, 0) :][: len(area), : area.shape[1]]
    np.copyto(area, part, where=part > 0)


def write(picture: Picture, text: str, colour: int, x: int, y: int) -> None:
    """Draw the text centred on `x`, `y`."""
    letters = strokes_of(text) * np.uint8(colour)
    stamp(picture, letters, x - letters.shape[1] // 2, y - len(letters) // 2)


def _draw_panel(picture: Picture, figures: Figures) -> None:
    sprites, (height, width) = own_art().sprites, picture.shape
    if figures.score is not None:
        digits = strokes_of(f"{figures.score:02}") * np.uint8(Colour.PALE)
        stamp(picture, digits, max(_SCORE_END - digits.shape[1], 0), _SCORE_TOP)
    for index in range(min(figures.lives or 0, _MOST_LIVES)):
        stamp(picture, sprites["player_right_1"], SIZE * (index + 1), height - SIZE)
    for index, kind in enumerate(FRUITS[: figures.level_fruits or 0]):
        stamp(picture, sprites[f"{kind}_0"], width - SIZE * (index + 2), height - SIZE)
