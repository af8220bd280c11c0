"""Finding a board in a picture, whatever its maze and its art."""

from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.arcade_reader import labelled_images
from mspacbot.editions.arcade.lattice import MAZE_ROWS
from mspacbot.editions.arcade.layouts import layout_cells
from mspacbot.vision.arcade.find.board import find_board, find_boards

CLIPS = Path(__file__).with_name("clips")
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


def drawn(pitch, floor=BLACK, wall=BLUE, pill=WHITE, is_outlined=False, marks=MARKS, inset=0):
    """With a margin of 30 pixels. Walls are drawn back from the floor by `inset` pixels."""
    is_wall = np.kron(marks == "#", np.ones(pitch[::-1], np.uint8))
    is_wall = cv2.erode(is_wall, np.ones((2 * inset + 1,) * 2))
    if is_outlined:
        is_wall -= cv2.erode(is_wall, np.ones((5, 5)), borderValue=(0,))
    image = np.array([floor, wall], np.uint8)[np.pad(is_wall, 30)]
    for mark, share in ((".", 8), ("o", 3)):
        for row, column in np.argwhere(mark == marks):
            middle = np.rint(np.multiply((column + 0.5, row + 0.5), pitch) + 29.5).astype(int)
            cv2.circle(image, middle.tolist(), min(pitch) // share, pill, cv2.FILLED)
    return image


def machines_marks(number):
    marks = layout_cells(number)[MAZE_ROWS].copy()
    marks[13:16, 11:17], marks[12, 13:15] = "=", "-"
    return marks


def assert_is_board(board, marks):
    for layer, its_marks in zip(board, (".o+", ".", "o", "=", "-"), strict=False):
        assert np.array_equal(layer, np.isin(marks, list(its_marks)))


@settings(max_examples=20, deadline=None, derandomize=True)
@given(
    st.tuples(st.integers(12, 20), st.integers(12, 16)),
    st.permutations([BLACK, WHITE, BLUE, (200, 120, 0)]),
    st.booleans(),
)
def test_the_board_is_found_in_any_colours_and_shape_of_tile(pitch, colours, is_outlined):
    board = find_board(drawn(pitch, *colours[:3], is_outlined))
    assert_is_board(board, MARKS)
    assert board.pitch == pytest.approx(pitch, abs=0.05)
    assert board.corner == pytest.approx((30, 30), abs=1)
    assert board.floor_colour.tolist() == list(colours[0])


@pytest.mark.parametrize("colour", [BLUE, (255, 0, 0)])
def test_lettering_neither_closes_a_corridor_nor_opens_a_wall(colour):
    image = drawn((15, 15))
    cv2.putText(image, "READY", (112, 150), cv2.FONT_HERSHEY_SIMPLEX, 0.6, colour, 2)
    assert np.array_equal(find_board(image).floor, np.isin(MARKS, list(".o+")))


@pytest.mark.parametrize(("number", "scale"), [(1, 0.6), (2, 0.83), (3, 1), (4, 1.37)])
def test_a_maze_with_no_pills_is_found_on_a_desktop_by_its_walls(number, scale):
    marks = machines_marks(number)
    marks[np.isin(marks, (".", "o"))] = "+"
    game = drawn((14, 14), is_outlined=number % 2, marks=marks, inset=4)
    game = cv2.resize(game, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    desktop = np.full((720, 900, 3), (70, 110, 130), np.uint8)
    desktop[17 : 17 + len(game), 203 : 203 + game.shape[1]] = game
    board = find_board(desktop)
    assert_is_board(board, marks)
    assert board.corner == pytest.approx(np.add((203, 17), 30 * scale), abs=0.5)
    assert board.pitch == pytest.approx((14 * scale, 14 * scale), abs=0.02)


def test_the_machines_maze_is_given_where_a_difference_is_hidden_but_not_where_it_shows():
    marks = machines_marks(1)
    marks[21:23, 9] = "#"
    image = drawn((11, 11), marks=marks)
    assert_is_board(find_board(image), marks)
    image[30 + 21 * 11 : 30 + 23 * 11, 30 + 8 * 11 : 30 + 11 * 11] = 255, 0, 0
    assert np.array_equal(find_board(image).floor, np.isin(machines_marks(1), list(".o+")))


def test_a_ghost_in_the_walls_colour_does_not_close_a_corridor_of_the_machines_maze():
    marks = machines_marks(1)
    blocked = marks.copy()
    blocked[21:23, 9] = "#"
    image = drawn((11, 11), marks=blocked)
    for x in (1, 6):
        cv2.rectangle(image, (30 + 99 + x, 30 + 234), (30 + 102 + x, 30 + 238), (255, 184, 174), -1)
    assert np.array_equal(find_board(image).floor, np.isin(marks, list(".o+")))


@pytest.mark.parametrize("size", [(430, 553), (450, 578)])
def test_no_corridor_is_cut_into_the_solid_block_of_the_second_maze(size):
    image, _ = next(islice(labelled_images(CLIPS / "tunnel_and_overlap.mkv"), 27, None))
    image = cv2.resize(image, size, interpolation=cv2.INTER_NEAREST_EXACT)
    assert np.array_equal(find_board(image).floor, np.isin(machines_marks(2), list(".o+")))


@pytest.mark.parametrize("gap", [0, 4, 7])
def test_two_games_side_by_side_are_two_boards(gap):
    game = drawn((15, 15))
    boards = find_boards(np.hstack([np.pad(game, ((0, 0), (0, gap), (0, 0))), game]))
    lefts = sorted(board.corner[0] for board in boards)
    assert lefts == pytest.approx([30, 30 + game.shape[1] + gap], abs=0.1)
    for board in boards:
        assert_is_board(board, MARKS)


def test_a_game_is_found_among_text_on_nearly_its_own_floors_colour():
    desktop, game = np.full((500, 700, 3), 24, np.uint8), drawn((15, 15))
    for y in range(14, 500, 14):
        line = f"{y**5} i.e. text, in lines. " * 4
        cv2.putText(desktop, line, (-y % 9, y), cv2.FONT_HERSHEY_PLAIN, 0.9, WHITE)
    desktop[90 : 90 + len(game), 150 : 150 + game.shape[1]] = game
    (board,) = find_boards(desktop)
    assert_is_board(board, MARKS)
    assert board.floor_colour.tolist() == list(BLACK)


def test_a_board_too_large_to_play_is_found_all_the_same():
    marks = np.pad(np.full((70, 70), "#"), 1, constant_values="#")
    marks[1:-1:3, 1:-1] = marks[1:-1, 1:-1:3] = "."
    assert np.array_equal(find_board(drawn((9, 9), marks=marks)).floor, marks == ".")


def test_dots_text_cards_noise_and_plain_or_tiny_images_are_no_board():
    dots, text, cards = np.zeros((3, 300, 300, 3), np.uint8)
    dots[10::12, 10::12] = 255
    for y in range(12, 300, 12):
        cv2.putText(text, "o. no maze on a page. " * 3, (0, y), cv2.FONT_HERSHEY_PLAIN, 0.8, WHITE)
    cards[np.ix_(np.arange(300) % 50 >= 10, np.arange(300) % 60 >= 10)] = 200
    noise = np.random.default_rng(0).integers(256, size=(200, 200, 3), dtype=np.uint8)
    for image in (dots, text, cards, noise, dots[:1, :1], dots[:, :1], dots[:1], 0 * dots):
        assert find_boards(image) == []
