"""Which way up a board is. The machine's mazes and the panel's words tell best."""

import numpy as np

from mspacbot.core.arrays import Bools, Box, Ints, Rgb
from mspacbot.vision.arcade.find.board import FoundBoard, is_nearly_known
from mspacbot.vision.arcade.panel.icons import yellow_and_red
from mspacbot.vision.arcade.panel.reader import words_round
from mspacbot.vision.arcade.read.survey import box_of
from mspacbot.vision.place import corners_of, crop, within
from mspacbot.vision.view import TURNS, UPRIGHT, View, turned

_LABEL_VOTES, _NUMBER_VOTES, _SHAPE_VOTES, _STAYING_VOTES = 3.0, 0.5, 1.0, 0.9
"""A turn's votes: for a labelled score; for each digit of a number that ends in 0; for each of a
door on top, left-right symmetry and the machine's icons; and for not turning the image."""
_LEAST_SYMMETRY, _LEAST_ICON_SHARE = 0.97, 0.02


def upright_turn(board: FoundBoard, image: Rgb) -> Ints:
    """The one of `TURNS` that stands the game upright, as far as one image can show."""
    turns = [turn for turn in TURNS if is_nearly_known(turned(board.floor, turn))] or TURNS
    return max(turns, key=lambda turn: _votes(board, image, turn))


def _votes(board: FoundBoard, image: Rgb, turn: Ints) -> float:
    view = View.plain(image).turned(turn)
    corners = view.to_flat(corners_of(within(box_of(board), image)))
    maze = Box(*map(int, corners.min(axis=0)), *map(int, np.ptp(corners, axis=0)))
    image, pitch = view.flatten(image), np.abs(turn) @ board.pitch
    words = words_round(image, maze, pitch)
    scores = [word for word in words if word.value is not None and word.value % 10 == 0]
    labels = sum(word.meaning in ("score", "other") for word in scores)
    digits = sum(len(word.text) - 1 for word in scores if word.text[0] != "0")
    floor, pen, door = (turned(each, turn) for each in (board.floor, board.pen, board.door))
    shapes = _has_door_on_top(pen, door) + (np.mean(floor == floor[:, ::-1]) > _LEAST_SYMMETRY)
    shapes += is_nearly_known(floor) and _has_icons_as_the_machine(image, maze, round(pitch[1]))
    votes = _LABEL_VOTES * labels + _NUMBER_VOTES * digits + _SHAPE_VOTES * shapes
    return float(votes + _STAYING_VOTES * (turn is UPRIGHT))


def _has_icons_as_the_machine(image: Rgb, maze: Box, tile: int) -> bool:
    """Below its maze, her spare lives stand on the left and red fruit on the right."""
    below = crop(image, Box(maze.left, maze.top + maze.height, maze.width, 2 * tile))
    if not below.size:
        return False
    yellow, red = np.diff([yellow_and_red(it) for it in np.array_split(below, 2, axis=1)], axis=0)[
        0
    ]
    return bool(red - yellow > _LEAST_ICON_SHARE)


def _has_door_on_top(pen: Bools, door: Bools) -> int:
    return int((door[:-1] & pen[1:]).any())
