"""Who is who, in made-up scenes that once misled the reader."""

import cv2
import numpy as np
import pytest

from mspacbot.core.errors import InputError
from mspacbot.core.joystick import Direction, Joystick
from mspacbot.core.state import Ghost, GhostName, GhostState, Player
from mspacbot.editions.arcade.palette import Ink
from mspacbot.vision.arcade.paint import paint
from mspacbot.vision.arcade.reader import Reader
from mspacbot.vision.arcade.track.tracker import Tracker
from mspacbot.vision.lens import Lens
from tests.vision.arcade_art import full_maze, image_of

FULL = full_maze(1)
BOTTOM_ROW = 260


def chase(x, gap, **rest):
    """She eats her way along the bottom row, with the red ghost behind her."""
    is_eaten = (FULL.maze.centres[:, 1] == BOTTOM_ROW) & (FULL.maze.centres[:, 0] <= x)
    ghost = Ghost(GhostName.RED, x - gap, BOTTOM_ROW, direction=Direction.RIGHT)
    sprites = {"player": Player(x, BOTTOM_ROW, Direction.RIGHT), "ghosts": (ghost,)}
    return FULL._replace(pills=FULL.pills & ~is_eaten, **sprites | rest)


@pytest.mark.parametrize("gap", [12, 14, 16])
def test_a_ghost_on_her_heels_does_not_get_her_meals(gap):
    reader = Reader()
    reader.read(paint(chase(59, 40)))
    for x in range(60, 200):
        reading = reader.read(paint(chase(x, gap)))
    assert abs(reading.player.x - x) <= 1
    assert [ghost.name for ghost in reading.ghosts] == [GhostName.RED]


def test_no_ghost_stands_in_for_her_while_pills_go_elsewhere():
    reader = Reader()
    for x in range(100, 200):
        reading = reader.read(paint(chase(x, 60, player=None)))
    assert reading.player is None


def test_power_pills_that_throb_are_no_ghosts_and_do_not_shrink_the_sprites():
    reader = Reader()
    for x in range(60, 160):
        scene = chase(x, 40, power_pills=FULL.power_pills & False)
        picture = paint(scene)
        for place in FULL.maze.centres[FULL.power_pills].astype(int).tolist():
            cv2.circle(picture, place, 2 + x // 4 % 3, Ink.PALE if x % 16 < 8 else Ink.SKY, -1)
        reading = reader.read(picture)
    assert np.array_equal(reading.power_pills, FULL.power_pills)
    assert (reading.player, reading.ghosts) == (scene.player, scene.ghosts)


def test_a_dim_game_keeps_its_colours_when_its_board_is_surveyed_again():
    lens, reader, states = Lens(), Reader(), set()
    for x in range(60, 200):
        image = image_of(chase(x, 40))
        is_sprite = (image != image_of(chase(x, 40, player=None, ghosts=()))).any(axis=2)
        dimmed = np.where(is_sprite[..., None], 0.65 * image, 0.4 * image).astype(np.uint8)
        ghosts = reader.read(lens.look(dimmed)).ghosts
        states |= {(ghost.name, ghost.state) for ghost in ghosts}
    assert states == {(GhostName.RED, GhostState.NORMAL)}
    assert len({look.colour for who in reader.cast.characters for look in who.looks}) <= 3


def test_a_ghost_that_is_drawn_in_a_wall_is_put_in_the_nearest_corridor():
    ghost = Ghost(GhostName.CYAN, 21, 110)
    (believed,) = Tracker().follow(FULL._replace(ghosts=(ghost,)), 0.0, Joystick.NOOP).ghosts
    assert (believed.x, believed.y) == (27, 110)


def test_nine_ghosts_in_a_picture_are_refused():
    ghosts = tuple(Ghost(None, 20 + 21 * n, BOTTOM_ROW, direction=Direction.LEFT) for n in range(9))
    with pytest.raises(InputError, match=r"9 ghosts.* up to 8"):
        Tracker().update(Lens().frame(image_of(FULL._replace(ghosts=ghosts)), 0.0), Joystick.NOOP)
