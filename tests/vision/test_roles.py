"""Who is who, in made-up scenes that once misled the reader."""

import cv2
import numpy as np
import pytest

from mspacbot.core.errors import InputError
from mspacbot.core.joystick import Direction, Joystick
from mspacbot.core.state import Fruit, Ghost, GhostName, GhostState, Player
from mspacbot.editions.arcade.palette import Colour, nearest_colours
from mspacbot.vision.arcade.own_art import own_art
from mspacbot.vision.arcade.paint import paint
from mspacbot.vision.arcade.read.behaviour import Behaviour
from mspacbot.vision.arcade.read.blobs import trimmed
from mspacbot.vision.arcade.read.cast import Cast, Sighting
from mspacbot.vision.arcade.read.guess import Role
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


def test_what_passes_for_a_pill_between_two_followers_is_no_meal_of_theirs():
    reader, (across, down) = Reader(), FULL.maze.centres.T
    reader.read(paint(chase(59, 40)))
    for x in range(60, 200):
        scene = chase(x, 24)
        pink = scene.ghosts[0]._replace(name=GhostName.PINK, x=x - 12)
        pills = scene.pills | ((down == BOTTOM_ROW) & (across == x - 20))
        reading = reader.read(paint(scene._replace(ghosts=(*scene.ghosts, pink), pills=pills)))
    assert [who.role for who in reader.cast.characters].count(Role.PLAYER) == 1
    assert abs(reading.player.x - x) <= 1


@pytest.mark.parametrize("came_alone", [True, False])
def test_a_fruit_that_came_alone_is_no_pose_of_a_ghost_of_its_colour(came_alone):
    cast, art = Cast(), own_art().sprites
    ghost, apple = (cast.learn(trimmed(art[name])) for name in ("ghost_left_0", "apple_0"))
    ghost.role, apple.role, apple.record.is_late = Role.GHOST, Role.FRUIT, came_alone
    assert Behaviour()._is_same_sprite(ghost, apple) != came_alone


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
            cv2.circle(
                picture, place, 2 + x // 4 % 3, Colour.PALE if x % 16 < 8 else Colour.SKY, -1
            )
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
    assert len({look.colour for who in reader.cast.characters for look in who.templates}) <= 3


@pytest.mark.parametrize("way", [Direction.LEFT, Direction.RIGHT])
def test_she_is_placed_exactly_while_she_touches_a_power_pill_of_her_colour(way):
    reader, yellow = Reader(), full_maze(2)
    pill_x, pill_y = yellow.maze.centres[yellow.power_pills][-1].astype(int).tolist()
    runs = [(x, BOTTOM_ROW, Direction.RIGHT) for x in range(60, 90)]
    runs += [(x, BOTTOM_ROW, Direction.LEFT) for x in range(90, 60, -1)]
    touches = [(pill_x - gap, pill_y, way) for gap in range(14, 3, -1)]
    hers = [Player(*each) for each in runs + touches]
    read = [reader.read(paint(yellow._replace(player=her, ghosts=()))).player for her in hers]
    assert [her[:2] for her in read[len(runs) :]] == [each[:2] for each in touches]


def test_ghosts_that_are_white_throughout_a_pause_are_still_flashing():
    reader, white = Reader(), GhostState.FLASHING
    for frame in range(100):
        x, state = 60 + min(frame, 30), white if frame > 25 else GhostState.EDIBLE
        eyes = Ghost(None, 20 + frame, 60, GhostState.EYES, Direction.RIGHT)
        ghosts = Ghost(None, x, BOTTOM_ROW, state), Ghost(None, x + 60, BOTTOM_ROW, state), eyes
        reading = reader.read(paint(FULL._replace(player=None, ghosts=ghosts)))
    assert [ghost.state for ghost in reading.ghosts].count(white) == 2


def test_ghosts_that_all_take_one_look_are_edible_though_most_are_in_the_pen():
    reader, seats = Reader(), [(95, 140), (127, 140)]
    for x in range(60, 100):
        scene = chase(x, 40)
        penned = map(Ghost, (GhostName.CYAN, GhostName.ORANGE), *zip(*seats, strict=True))
        picture = paint(scene._replace(ghosts=(*scene.ghosts, *penned)))
        if x > 90:
            picture[np.isin(picture, (Colour.RED, Colour.CYAN, Colour.ORANGE))] = Colour.GREEN
        reading = reader.read(picture)
    assert [ghost.is_edible for ghost in reading.ghosts] == [True] * 3


def test_a_ghost_keeps_its_name_though_something_like_it_shows_for_a_moment():
    reader = Reader()
    for x in range(60, 200):
        scene, twin = chase(x, 40), Ghost(GhostName.RED, 51, 60, direction=Direction.RIGHT)
        reading = reader.read(paint(scene._replace(ghosts=scene.ghosts + (twin,) * (x == 190))))
    assert [ghost.name for ghost in reading.ghosts] == [GhostName.RED]


def test_a_ghost_that_is_drawn_in_a_wall_is_put_in_the_nearest_corridor():
    ghost = Ghost(GhostName.CYAN, 21, 110)
    (believed,) = Tracker().follow(FULL._replace(ghosts=(ghost,)), 0.0, Joystick.NOOP).ghosts
    assert (believed.x, believed.y) == (27, 110)


def test_nine_ghosts_in_a_picture_are_refused():
    ghosts = tuple(Ghost(None, 20 + 21 * n, BOTTOM_ROW, direction=Direction.LEFT) for n in range(9))
    with pytest.raises(InputError, match=r"9 ghosts.* up to 8"):
        Tracker().update(Lens().frame(image_of(FULL._replace(ghosts=ghosts)), 0.0), Joystick.NOOP)


def test_a_pale_pink_ghost_with_no_eyes_is_not_flashing():
    picture = paint(chase(59, 40))
    cv2.circle(picture, (55, 60), 6, int(nearest_colours(np.array([255, 200, 200]))), -1)
    assert [ghost.state for ghost in Reader().read(picture).ghosts] == [GhostState.NORMAL] * 2


def test_what_comes_late_and_is_like_no_ghost_is_a_fruit_at_once():
    reader = Reader()
    for x in range(60, 180):
        picture = paint(chase(x, 40))
        if x > 175:
            cv2.fillPoly(picture, [np.array([(46, 66), (58, 66), (52, 54)])], Colour.SKY)
        reading = reader.read(picture)
    assert reading.fruit is not None
    assert [ghost.name for ghost in reading.ghosts] == [GhostName.RED]


@pytest.mark.parametrize("gap", [15, 60], ids=["beside a ghost", "alone"])
def test_what_comes_late_and_stands_still_is_no_ghost(gap):
    reader, counts = Reader(), {}
    for x in range(60, 200):
        scene = chase(x, 40)
        points = (Ghost(GhostName.CYAN, 135 - gap, BOTTOM_ROW),) * (x >= 175)
        counts[x] = len(reader.read(paint(scene._replace(ghosts=scene.ghosts + points))).ghosts)
    assert {counts[x] for x in range(177, 200)} == {1}


def test_what_comes_out_from_under_a_ghost_and_stays_slow_is_a_fruit():
    reader = Reader()
    for x in range(60, 208):
        scene = chase(x, 40)
        slow = (Ghost(GhostName.ORANGE, 105 - (x - 160) // 2, BOTTOM_ROW),) * (x >= 160)
        reading = reader.read(paint(scene._replace(ghosts=scene.ghosts + slow)))
    assert (len(reading.ghosts), reading.fruit is not None) == (1, True)


def test_a_ghost_that_comes_late_counts_as_soon_as_it_moves():
    reader = Reader()
    for x in range(60, 177):
        scene = chase(x, 40)
        late = (Ghost(GhostName.CYAN, x - 55, BOTTOM_ROW),) * (x >= 175)
        reading = reader.read(paint(scene._replace(ghosts=scene.ghosts + late)))
    assert len(reading.ghosts) == 2


@pytest.mark.parametrize(("last_seen", "is_her"), [((211, 66), True), ((220, 212), False)])
def test_a_crowd_on_a_power_pill_holds_her_only_if_she_was_near(last_seen, is_her):
    reader = Reader()
    reader.read(paint(chase(59, 40)))
    [who] = (each for each in reader.cast.characters if each.role is Role.PLAYER)
    behaviour = Behaviour(her=last_seen)
    behaviour.fright.note_power_pill(211, 60)
    assert bool(behaviour.note_places([Sighting(who, 214, 63, None)], FULL.maze)) == is_her


def test_ghosts_of_one_colour_in_a_row_all_count_though_only_one_was_seen_alone():
    reader = Reader()
    row = tuple(Ghost(GhostName.RED, x, 140, direction=Direction.UP) for x in (100, 111, 122))
    for x in range(60, 80):
        scene = chase(x, 40)
        reading = reader.read(paint(scene._replace(ghosts=scene.ghosts + row)))
    assert sorted(ghost.x for ghost in reading.ghosts if ghost.y == 140) == [100, 111, 122]


def test_a_hunter_that_looks_like_a_flash_is_soon_deadly_again():
    reader, her = Reader(), Player(111, 212, Direction.LEFT)
    states = [GhostState.NORMAL] * 20 + [GhostState.EDIBLE] * 20 + [GhostState.FLASHING] * 150
    for x, state in enumerate(states, 12):
        names = (GhostName.RED, GhostName.CYAN) if state is GhostState.NORMAL else (None, None)
        ghosts = tuple(Ghost(name, x, y, state) for name, y in zip(names, (60, 260), strict=True))
        reading = reader.read(
            paint(FULL._replace(player=her, ghosts=ghosts, pills=FULL.pills & False))
        )
    assert [ghost.state for ghost in reading.ghosts] == [GhostState.NORMAL] * 2


def test_with_no_fright_the_one_who_is_like_no_ghost_is_her_though_it_is_doubted():
    picture = paint(chase(59, 40, player=None))
    cv2.fillPoly(picture, [np.array([(49, 66), (62, 66), (55, 53)])], Colour.PINK)
    reading = Reader().read(picture)
    assert abs(reading.player.x - 55) <= 2
    assert (len(reading.ghosts), reading.has_unsure_sprites) == (1, True)


def test_a_scrap_of_her_colour_in_the_first_pictures_makes_no_heap_of_her():
    reader = Reader()
    for _ in range(20):
        picture = paint(chase(59, 40, player=None))
        cv2.fillPoly(picture, [np.array([(60, 256), (60, 263), (65, 263)])], Colour.YELLOW)
        reader.read(picture)
    for x in range(60, 90):
        reading = reader.read(paint(scene := chase(x, 40)))
    assert (reading.player, reading.ghosts) == (scene.player, scene.ghosts)


def test_nothing_of_her_is_taken_for_a_fruit_that_she_has_seen_before():
    reader, fruits = Reader(), []
    for x in range(60, 200):
        fruit = Fruit("strawberry", 30 + x // 2, 116) if 100 < x < 170 else None
        picture = paint(chase(x, 40, fruit=fruit))
        if x > 175:  # Her bow has grown, and sticks out.
            picture[BOTTOM_ROW - 7 : BOTTOM_ROW + 2, x - 6 : x - 1] = Colour.RED
        fruits.append(reader.read(picture).fruit)
    assert any(fruits[:110])
    assert not any(fruits[112:])
