"""Finding a board in a picture, whatever its maze and its art."""

from itertools import islice

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.arcade_reader import labelled_images
from mspacbot.core.errors import NoGameError
from mspacbot.editions.arcade.layouts import WALL, layout_cells
from mspacbot.vision.arcade.find.board import find_board
from mspacbot.vision.lens import Lens
from tests.vision.arcade_art import CLIPS

TEXT = """
#######+#########
#o..............#
#.##.##+###.###.#
#.#+++++++++#...#
#.#+###-###+#.#.#
+.#+#=====#+....+
#.#+#######+#.#.#
#.#+++++++++#...#
#.###.#.#.###.#.#
#.....#.#.......#
#.###...#.#####.#
#.....#........o#
#######+#########
"""
MARKS = np.array([list(row) for row in TEXT.split()])
BLACK, WHITE, BLUE = (0, 0, 0), (255, 255, 255), (40, 40, 255)


def drawn(pitch, floor=BLACK, wall=BLUE, pill=WHITE, is_outlined=False):
    """With a margin of 30 pixels."""
    is_wall = np.kron(MARKS == "#", np.ones(pitch[::-1], np.uint8))
    if is_outlined:
        is_wall -= cv2.erode(is_wall, np.ones((5, 5)), borderValue=(0,))
    image = np.array([floor, wall], np.uint8)[np.pad(is_wall, 30)]
    for mark, share in ((".", 8), ("o", 3)):
        for row, column in np.argwhere(mark == MARKS):
            middle = np.rint(np.multiply((column + 0.5, row + 0.5), pitch) + 29.5).astype(int)
            cv2.circle(image, middle.tolist(), min(pitch) // share, pill, cv2.FILLED)
    return image


@settings(max_examples=30, deadline=None, derandomize=True)
@given(
    st.tuples(st.integers(12, 20), st.integers(12, 16)),
    st.permutations([BLACK, WHITE, BLUE, (200, 120, 0)]),
    st.booleans(),
)
def test_the_board_is_found_in_any_colours_and_shape_of_tile(pitch, colours, is_outlined):
    board = find_board(drawn(pitch, *colours[:3], is_outlined))
    for layer, marks in zip(board, (".o+", ".", "o", "=", "-"), strict=False):
        assert np.array_equal(layer, np.isin(MARKS, list(marks)))
    assert board.pitch == pytest.approx(pitch, abs=0.05)
    assert board.corner == pytest.approx((30, 30), abs=1)


@pytest.mark.parametrize("clip", ["flashing_and_fruit", "blue_walls"])
def test_the_remakes_mazes_are_found_with_no_knowledge_of_them(clip):
    images, labels = zip(*islice(labelled_images(CLIPS / f"{clip}.mkv"), 0, None, 11), strict=True)
    board = find_board(np.median(images, axis=0).astype(np.uint8))  # Sprites hide walls.
    assert np.array_equal(board.floor, layout_cells(labels[0]["maze"])[3:34] != WALL)
    assert np.argwhere(board.door).tolist() == [[12, 13], [12, 14]]


def test_dots_with_no_walls_and_plain_or_tiny_images_are_no_board():
    dots = np.zeros((300, 300, 3), np.uint8)
    dots[10::12, 10::12] = 255
    noise = np.random.default_rng(0).integers(256, size=(200, 200, 3), dtype=np.uint8)
    for image in (dots, noise, dots[:1, :1], dots[:, :1], np.zeros_like(dots)):
        assert find_board(image) is None


def test_a_maze_that_cannot_be_read_is_not_called_another_game():
    with pytest.raises(NoGameError, match="a maze with pills, but not one"):
        Lens().look(drawn((20, 20)))
