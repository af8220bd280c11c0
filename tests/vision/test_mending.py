"""A board that was found wrongly is mended by play."""

import numpy as np
import pytest

from mspacbot.core.joystick import Direction, Joystick
from mspacbot.core.state import Ghost, GhostName, Player
from mspacbot.editions.arcade.lattice import ROWS_ABOVE, TILE, tile_centre
from mspacbot.editions.arcade.layouts import board_from_text
from mspacbot.vision.arcade.paint import paint
from mspacbot.vision.arcade.reader import Reader, read_picture
from mspacbot.vision.arcade.reading import Reading
from mspacbot.vision.lens import Lens
from tests.vision.generated_games import generated_game, steered

TEXT = """
    ###############
    #.............#
    #.###########.#
    #.###########.#
    #...+++?+++...#
    #.###########.#
    #.###########.#
    #.............#
    ###############
"""
"""The tile in doubt is in the middle."""
OPEN, SHUT = (board_from_text(TEXT.replace("?", mark)) for mark in "+#")
X, Y = tile_centre(ROWS_ABOVE + 4, 7)
_, TOP_Y = tile_centre(ROWS_ABOVE + 1, 0)


def maze_after(board, moments, held):
    """`moments` are the places of her and of a ghost."""
    reader = Reader()
    for her, ghost in moments:
        red = Ghost(GhostName.RED, *ghost, direction=Direction.RIGHT)
        reading = reader.read(paint(Reading(*board, Player(*her, Direction.RIGHT), (red,))), held)
    return reading.maze.points


def crossing():
    return [(X + step, Y) for step in range(-3 * TILE, 2 * TILE)]


def test_a_wall_that_she_walks_through_is_floor():
    moments = [(place, (20, TOP_Y)) for place in crossing()]
    assert maze_after(SHUT, moments[:TILE], Joystick.RIGHT) == SHUT.maze.points
    assert maze_after(SHUT, moments, Joystick.RIGHT) == OPEN.maze.points


def test_a_wall_that_a_ghost_walks_through_is_floor():
    moments = [((20, TOP_Y), place) for place in crossing()]
    assert maze_after(SHUT, moments, Joystick.NOOP) == OPEN.maze.points


def stopping(ghost_pace):
    """She stops before the tile in doubt."""
    return [
        ((min(X - 2 * TILE + step, X - TILE), Y), (20 + ghost_pace * step, TOP_Y))
        for step in range(60)
    ]


def test_floor_at_which_she_is_stopped_is_wall():
    assert maze_after(OPEN, stopping(1), Joystick.RIGHT) == SHUT.maze.points


@pytest.mark.parametrize(
    ("ghost_pace", "held"), [(0, Joystick.RIGHT), (1, Joystick.NOOP)], ids=["paused", "no key"]
)
def test_her_standing_still_is_not_enough_to_close_a_tile(ghost_pace, held):
    assert maze_after(OPEN, stopping(ghost_pace), held) == OPEN.maze.points


def test_a_wall_that_she_later_passes_is_opened_again():
    moments = stopping(1) + [((X - TILE + step, Y), (80, TOP_Y)) for step in range(2 * TILE)]
    assert maze_after(OPEN, moments, Joystick.RIGHT) == OPEN.maze.points


def test_what_hid_a_corridor_in_the_first_images_is_gone_from_a_later_survey():
    (game, screen), lens, floors = generated_game(1001), Lens(), []
    row, column = next(
        (row, column)
        for row, column in np.argwhere(game.board.pills).tolist()
        if game.board.pills[row, column - 2 : column + 3].sum() == 5
    )
    columns = column, game.board.floor.shape[1] - 1 - column  # A finder may go by symmetry.
    corners = [
        [
            np.rint(screen.tiles.to_pixels(x + edge, row + edge / 3)).astype(int)
            for edge in (-1.5, 1.5)
        ]
        for x in columns
    ]
    for _ in steered(game, 330):
        image = screen.image()
        for (left, top), (right, bottom) in corners if game.frames < 20 else ():
            image[top:bottom, left:right] = screen.art.colours.wall
        picture = lens.look(image)
        floors = floors or [read_picture(picture).maze.points]
    floors.append(read_picture(picture).maze.points)
    assert [tile_centre(ROWS_ABOVE + row, column) in each for each in floors] == [False, True]
