"""Clear all that is not the game from a picture, before anything reads or stores it.

Only what is known to be the game's is kept: walls, pills, sprites and the panel's figures. Of the
maze's reader this needs `read_picture` and `paint` alone.
"""

from functools import lru_cache
from typing import Any

import cv2
import numpy as np

from mspacbot.core.arrays import Bools, Box, Picture
from mspacbot.core.maze import Maze
from mspacbot.editions.arcade.edition import ARCADE
from mspacbot.editions.arcade.lattice import TILE
from mspacbot.editions.arcade.palette import BRIGHTNESS, PALETTE
from mspacbot.vision.arcade.art import Art
from mspacbot.vision.arcade.ground import widened
from mspacbot.vision.arcade.lettering import BANNER_BOX
from mspacbot.vision.arcade.numbers import Meaning, read_panel
from mspacbot.vision.arcade.paint import MAZE_LINES, paint
from mspacbot.vision.arcade.panel import has_core, icon_boxes
from mspacbot.vision.arcade.reader import COVERED_MARK, read_picture
from mspacbot.vision.arcade.reading import Reading
from mspacbot.vision.arcade.score_learner import ScoreLearner
from mspacbot.vision.place import crop

_SLACK_PIXELS = 2
"""By which a program's walls, pills and sprites may reach beyond our drawing of them."""
_SPRITE_PIXELS = 22
"""Across the widest sprite, or the points for a ghost."""
_WALKING_PIXELS = 8
"""How far a sprite may go before the maze is checked again."""
_JOINED_PIXELS = 6
"""Stray pixels belong together, as words do, up to twice this far apart across and once down."""
_FEWEST_PIXELS, _LOWEST_PIXELS = 12, 3
"""In a word, and its height. Anything less is noise, or the edge of a wall."""
_UNLIKE_LEVELS = 70
"""Between a wall and its mirror image: more than one step of the palette's blends."""
_NEAR = np.ones((1, 3), np.uint8)
_CHANNELS, _IS_BRIGHT = PALETTE.T.copy(), (BRIGHTNESS > 0.3).view(np.uint8)


class Redactor:
    """For the pictures of one window or file, in turn."""

    def __init__(self, art: Art) -> None:
        self._art, self._settings, self._counter = art, art.settings, ScoreLearner()
        self._clean: tuple[Picture, Bools] | None = None
        """The last maze that had nothing over it, and its pixels that no sprite was near."""
        self._panel: tuple[bytes, Picture] | None = None

    def redact(self, picture: Picture) -> Picture:
        """All black if it shows no maze that can be read."""
        redacted = self._figures_of(picture).copy()
        redacted[MAZE_LINES] = picture[MAZE_LINES]
        if self._clean and not ((picture[MAZE_LINES] != self._clean[0]) & self._clean[1]).any():
            return redacted
        if (reading := read_picture(picture, self._art)) is None:
            return np.zeros_like(picture)
        if reading.banner and reading.player and BANNER_BOX.contains(*reading.player[:2]):
            reading = reading._replace(player=None)  # Its yellow letters may pass for her.
        foreign, is_wide = _foreign_to(reading, picture, self._art)
        if reading.banner:  # Any words in its place and colour would pass for it.
            crop(foreign, BANNER_BOX)[:] = True
        if foreign.any():
            self._clean = None
            foreign[: MAZE_LINES.start] = foreign[MAZE_LINES.stop :] = False
            np.copyto(redacted, paint(reading, self._art), where=foreign)
            redacted[-1, -1] = COVERED_MARK if is_wide or reading.has_strange_pixels else 0
        else:
            is_far = _round(_sprites(reading), _SPRITE_PIXELS // 2 + _WALKING_PIXELS) == 0
            self._clean = picture[MAZE_LINES], is_far[MAZE_LINES]
        return redacted

    def _figures_of(self, picture: Picture) -> Picture:
        """The score and the level with their labels, the spare lives and the row of fruit."""
        pixels = picture[: MAZE_LINES.start].tobytes() + picture[MAZE_LINES.stop :].tobytes()
        if self._panel and self._panel[0] == pixels:
            return self._panel[1]
        settings = self._settings = self._counter.watch(picture, self._settings)
        panel, boxes = read_panel(picture, settings), icon_boxes(picture)
        for number in panel.numbers:
            is_placed = any(number.lies_at(*place) for place in settings.score_places)
            if number.label and number.meaning in (Meaning.SCORE, Meaning.LEVEL):
                boxes += number.box, number.label
            elif not number.meaning and (is_placed or int(number.text) == panel.score(settings)):
                boxes.append(number.box)
        # A score with no label, or in strange digits, is told from other text by how it rises.
        others = [number.box for number in panel.numbers if number.meaning]
        counting = (word.box for word in panel.words if self._counter.is_counting(word))
        boxes += (box for box in counting if box not in others)
        is_kept = np.zeros_like(picture)
        for box in boxes:
            crop(is_kept, box)[:] = 1
        self._panel = pixels, picture * widened(is_kept, 1, _SLACK_PIXELS)
        return self._panel[1]


def _foreign_to(reading: Reading, picture: Picture, art: Art) -> tuple[Bools, bool]:
    """Where the maze is to be drawn afresh, and whether any such part is wider than a sprite."""
    strays = _strays_on_floor(reading, picture, art) | _strays_on_walls(reading, picture)
    strays[: MAZE_LINES.start] = strays[MAZE_LINES.stop :] = strays[:, :2] = strays[:, -2:] = 0
    foreign, is_wide = np.zeros(picture.shape, np.bool_), False
    # Letters may pass for sprites, so the sprites that strays touch are judged with them.
    joined = widened(strays | _round(_sprites(reading), TILE), _JOINED_PIXELS, _JOINED_PIXELS // 2)
    for outline in cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        box = Box(*cv2.boundingRect(outline))
        part = crop(strays, box)
        is_low = min(cv2.boundingRect(part)[2:]) < _LOWEST_PIXELS
        if is_low or cv2.countNonZero(part) < _FEWEST_PIXELS or _is_one_sprite(part):
            continue
        lines = slice(box.top, box.top + box.height)
        if cv2.boundingRect(strays[lines])[2] > _SPRITE_PIXELS:
            foreign[lines] = is_wide = True  # Text may go on where it is like the walls.
        crop(foreign, box)[:] = True
    return foreign, is_wide


def _is_one_sprite(strays: Picture) -> bool:
    """One that no template fits, such as she is while she dies."""
    is_small = max(strays.shape[1] - _JOINED_PIXELS, len(strays)) <= _SPRITE_PIXELS + _JOINED_PIXELS
    return is_small and has_core(strays > 0)


def _strays_on_floor(reading: Reading, picture: Picture, art: Art) -> Picture:
    """1 where the picture shows something, and our drawing of its reading has nothing."""
    drawn = widened(paint(reading, art), _SLACK_PIXELS, _SLACK_PIXELS)
    drawn |= _walls_of(reading.maze) | _round([reading.ghost_points], _SPRITE_PIXELS // 2)
    drawn |= _round([reading.player], TILE)  # Her mouth may be shut.
    crop(drawn, BANNER_BOX)[:] |= reading.banner is not None
    floor = np.bincount(picture[::3, ::3][drawn[::3, ::3] == 0]).argmax()
    is_bright = np.asarray(cv2.LUT(picture, _IS_BRIGHT), np.uint8)
    is_fringe = widened(is_bright, _SLACK_PIXELS, _SLACK_PIXELS) > is_bright
    return np.asarray((drawn == 0) & (picture != floor) & ~is_fringe).view(np.uint8)


def _strays_on_walls(reading: Reading, picture: Picture) -> Picture:
    """1 where a wall's colour is unlike all those near its mirror image."""
    gaps, flipped = np.zeros_like(picture), cv2.flip(picture, 1)
    # The remake's axis lies half a pixel right of the machine's.
    mirrored = max(
        flipped, np.roll(flipped, 1, axis=1), key=lambda each: np.count_nonzero(each == picture)
    )
    for channel in _CHANNELS:
        levels, twin = cv2.LUT(picture, channel), cv2.LUT(mirrored, channel)
        gaps |= cv2.subtract(levels, cv2.dilate(twin, _NEAR)) > _UNLIKE_LEVELS
        gaps |= cv2.subtract(cv2.erode(twin, _NEAR), levels) > _UNLIKE_LEVELS
    has_sprite = _round(_sprites(reading), _SPRITE_PIXELS // 2)
    return gaps & _walls_of(reading.maze) & ~(has_sprite | has_sprite[:, ::-1])


@lru_cache(maxsize=8)
def _walls_of(maze: Maze) -> Picture:
    nothing = np.zeros(len(maze), np.bool_)
    is_wall = paint(Reading(maze, nothing, nothing)) > 0
    return widened(is_wall.view(np.uint8), _SLACK_PIXELS, _SLACK_PIXELS)


def _sprites(reading: Reading) -> list[Any]:
    return [reading.player, *reading.ghosts, reading.fruit, reading.ghost_points]


def _round(sprites: list[Any], reach: int) -> Picture:
    """1 within that many pixels of any of them."""
    near = np.zeros((ARCADE.height, ARCADE.width), np.uint8)
    for x, y in ((int(each.x), int(each.y)) for each in sprites if each):
        cv2.rectangle(near, (x - reach, y - reach), (x + reach, y + reach), (1,), cv2.FILLED)
    return near
