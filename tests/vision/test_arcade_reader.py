"""One picture of the arcade game: from clips of the remake, and from painted scenes."""

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.arcade_reader import Tally, labelled_images, true_pills
from mspacbot.core.arrays import Point
from mspacbot.core.joystick import Direction, Joystick
from mspacbot.core.state import Fruit, Ghost, GhostName, GhostState, Player
from mspacbot.editions.arcade.lattice import (
    MOST_TILES,
    ROWS_ABOVE,
    ROWS_BELOW,
    TILE,
    is_on_board,
    on_nodes,
)
from mspacbot.editions.arcade.layouts import PILL, WALL, known_board, layout_cells, maze_of
from mspacbot.editions.arcade.palette import MAZE_COLOURS, PALETTE
from mspacbot.editions.scoring import FRUITS
from mspacbot.vision.arcade.legend import Head, Tile, read_legend, write_legend
from mspacbot.vision.arcade.paint import paint
from mspacbot.vision.arcade.reader import Reader, read_picture
from mspacbot.vision.arcade.reading import Banner, Figures, Reading
from mspacbot.vision.arcade.track.tracker import Tracker
from mspacbot.vision.lens import Lens
from tests.editions.boards import random_board
from tests.vision.arcade_art import CLIPS, frame_of, full_maze, image_of, pixel_art


def by_place(ghosts):
    return sorted(ghosts, key=lambda ghost: (ghost.x, ghost.y))


LEAST_SHARES = {"maze": 1, "panel": 1, "pills": 0.99, "fruit": 0.8}
"""Of the clips as they are tracked. Each is short, and so mostly a first sight of its sprites."""


@pytest.mark.parametrize(
    ("scale", "least_shares"),
    [
        (2, {"frames": 0.95, "her exact": 0.95, "others exact": 0.97, "names": 1}),
        (1.5, {"frames": 0.8, "her exact": 0.9, "others exact": 0.88}),
        (2.7, {"frames": 0.93, "her exact": 0.84, "others exact": 0.86}),
    ],
)
def test_the_remakes_clips_are_read(scale, least_shares):
    tally = Tally()
    for clip in sorted(CLIPS.glob("*.mkv")):
        lens, tracker = Lens(), Tracker()
        for index, (image, label) in enumerate(labelled_images(clip, scale)):
            reading = tracker.reader.read(lens.look(image))
            assert_scenery_is_read(reading, label)
            tally.add(tracker.follow(reading, index / 30, Joystick.NOOP), label)
    for what, least in (LEAST_SHARES | least_shares).items():
        assert tally.share(what) >= least, what


def assert_scenery_is_read(reading, label):
    assert reading.maze.number == label["maze"]
    sprites = [(s["x"], s["y"]) for s in (label["pac"], label["fruit"], *label["ghosts"]) if s]
    is_clear = np.abs(reading.maze.centres[:, None] - sprites).max(axis=2).min(axis=1) > 10
    for seen, true in zip((reading.pills, reading.power_pills), true_pills(label), strict=True):
        assert places_of((seen != true) & is_clear, reading) == []
    assert (reading.banner is Banner.READY) == (label["phase"] in ("player_one", "ready"))
    assert reading.level_fruits == min(label["level"], 7)


@st.composite
def scenes(draw, boards):
    """Sprites anywhere along the corridors, but clear of each other and of the board's edge."""
    (maze, pills, power_pills), spots = draw(boards), []
    for index in draw(st.lists(st.integers(0, 8 * len(maze.links) - 1), min_size=6, max_size=6)):
        link, pixels = maze.links[index // 8], index % 8
        x, y = maze.points[link.start]
        x, y = x + pixels * link.direction.dx, y + pixels * link.direction.dy
        is_inside = is_on_board(maze, x - 8, y - 8) and is_on_board(maze, x + 8, y + 8)
        if is_inside and all(max(abs(x - u), abs(y - v)) >= 16 for u, v in spots):
            spots.append((x, y))
    ways = st.sampled_from(Direction)
    ghosts = []
    for name, spot in zip(GhostName, spots[2:], strict=False):
        state = draw(st.sampled_from(GhostState))
        way = draw(ways) if state in (GhostState.NORMAL, GhostState.EYES) else None
        ghosts.append(Ghost(name if state is GhostState.NORMAL else None, *spot, state, way))
    scene = Reading(
        *(maze, pills, power_pills),
        player=Player(*spots[0], draw(ways)) if spots else None,
        fruit=Fruit(draw(st.sampled_from(FRUITS)), *spots[1]) if spots[1:] else None,
        ghosts=tuple(ghosts),
        score=10 * draw(st.integers(0, 999_999)),
        lives=draw(st.integers(0, 5)),
        level_fruits=draw(st.integers(1, 7)),
    )
    is_left = np.random.default_rng(draw(st.integers(0, 99))).random(len(maze)) < 0.7
    for spot in spots:
        is_left &= np.abs(maze.centres - spot).max(axis=1) > 12
    for spot in maze.centres[power_pills]:  # Two that touch would be one shape.
        power_pills = power_pills & (np.abs(maze.centres - spot).max(axis=1) != TILE)
    return scene._replace(pills=pills & is_left, power_pills=power_pills & is_left)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(scenes(st.integers(1, 4).map(known_board)))
def test_a_painted_scene_reads_back(scene):
    assert read_picture(paint(scene)).maze is scene.maze
    assert_reads_back(scene)


@settings(max_examples=50, derandomize=True, deadline=None)
@given(scenes(st.builds(random_board, st.integers(0, 999), st.sampled_from([15, 31, 63]))))
def test_a_painted_scene_reads_back_on_any_board(scene):
    assert_reads_back(scene)


def places_of(flags, reading):
    return reading.maze.centres[flags].tolist()


def assert_reads_back(scene):
    reading = read_picture(paint(scene))
    assert reading.maze.to_plain() == scene.maze.to_plain()
    assert places_of(reading.pills != scene.pills, scene) == []
    assert places_of(reading.power_pills != scene.power_pills, scene) == []
    assert by_place(reading.ghosts) == by_place(scene.ghosts)
    rest = {"maze": None, "pills": None, "power_pills": None, "ghosts": ()}
    assert reading._replace(**rest) == scene._replace(**rest)


def up_to(most):
    return st.none() | st.integers(0, most)


FIGURES = st.builds(Figures, *map(up_to, (10**9, 99, 99, 9999)), st.booleans(), st.booleans())
BANNERS = st.sampled_from([None, *Banner])


@settings(max_examples=50, derandomize=True, deadline=None)
@given(
    st.builds(Head, FIGURES, st.integers(0, 255), BANNERS, st.booleans(), st.booleans()),
    st.tuples(st.integers(1, MOST_TILES), st.integers(1, MOST_TILES)),
)
def test_a_legend_reads_back_and_is_black_and_above_the_board(head, shape):
    tiles = np.random.default_rng(shape).integers(2 * Tile.PILL, size=shape, dtype=np.uint8)
    picture = np.zeros(TILE * np.add(shape, (ROWS_ABOVE + ROWS_BELOW, 0)), np.uint8)
    assert read_legend(picture) is None
    write_legend(picture, head, tiles)
    read_head, read_tiles = read_legend(picture)
    assert (read_head, read_tiles.tolist()) == (head, tiles.tolist())
    assert not PALETTE[picture].any()
    assert not picture[ROWS_ABOVE * TILE :].any()


@pytest.mark.parametrize("number", [1, 2, 3, 4])
@pytest.mark.parametrize(
    "shown",
    [
        {"banner": Banner.READY},
        {"banner": Banner.GAME_OVER},
        {"ghost_points": Point(100, 116)},
        {"has_white_walls": True},
    ],
    ids=str,
)
def test_words_points_and_white_walls_are_told_in_every_maze(number, shown):
    scene = full_maze(number, **shown)
    if scene.has_white_walls:  # With pills in it, it would be a new maze.
        scene = scene._replace(pills=scene.pills & False, power_pills=scene.pills & False)
    lens = Lens()
    lens.look(image_of(full_maze(number, player=Player(111, 212, Direction.LEFT))))
    for picture in (paint(scene), lens.look(image_of(scene))):
        reading = read_picture(picture)
        assert (reading.maze, reading[3:]) == (scene.maze, scene[3:])


@pytest.mark.parametrize("state", [GhostState.EDIBLE, GhostState.FLASHING])
@pytest.mark.parametrize("apart", range(7, 14))
def test_ghosts_of_one_colour_are_told_apart_where_they_overlap(state, apart):
    ghosts = (Ghost(None, 100, 116, state), Ghost(None, 100 + apart, 116, state))
    reading = read_picture(paint(full_maze(4, ghosts=ghosts)))
    assert by_place(reading.ghosts) == list(ghosts)
    assert reading.maze.number == 4


@pytest.mark.parametrize("x", [-4, 0, 223])
def test_a_ghost_half_out_of_the_picture_has_its_true_place(x):
    ghost = Ghost(GhostName.RED, x, 92, direction=Direction.LEFT)
    reader = Reader()
    reader.read(paint(full_maze(1, ghosts=(ghost._replace(x=27),))))
    (read,) = reader.read(paint(full_maze(1, ghosts=(ghost,)))).ghosts
    assert read[:4] == ghost[:4]


@pytest.mark.parametrize(
    ("number", "rows", "columns", "is_floor"),
    [
        (1, slice(5, 7), [6, 21], False),  # A corridor is blocked,
        (4, slice(4, 5), [13, 14], False),  # also by a short wall as blue as an edible ghost.
        (2, slice(32, 33), [13, 14], False),
        (1, slice(5, 7), [12, 15], True),  # A way is cut through a wall.
    ],
)
def test_a_changed_maze_is_rebuilt_and_gets_no_number(number, rows, columns, is_floor):
    floor = layout_cells(number) != WALL
    floor[rows, columns] = is_floor
    maze = maze_of(floor)
    pills = on_nodes(maze, layout_cells(number) == PILL)
    ghosts = (Ghost(None, 111, 116, GhostState.EDIBLE),)
    scene = Reading(maze, pills, np.zeros_like(pills), Player(111, 212, Direction.LEFT), ghosts)
    image, bare = image_of(scene), image_of(scene._replace(player=None, ghosts=()))
    is_scenery = (image == bare).all(axis=2)
    for painted, usual in zip(MAZE_COLOURS[1], MAZE_COLOURS[number], strict=True):
        image[is_scenery & (bare == PALETTE[painted]).all(axis=2)] = PALETTE[usual]
    reading = read_picture(Lens().look(image))
    assert reading.maze.number is None
    assert reading.maze.to_plain() == maze.to_plain()
    assert (reading.player, reading.ghosts) == (scene.player, ghosts)


def test_blocky_art_at_its_own_size_is_read():
    scene, image = pixel_art()
    reading = read_picture(Lens().look(image))
    assert (reading.maze, reading.player) == (scene.maze, scene.player)
    for read, ghost in zip(by_place(reading.ghosts), by_place(scene.ghosts), strict=True):
        assert abs(read.x - ghost.x) <= (ghost.state is GhostState.EYES)  # They look aside.
        assert read._replace(x=ghost.x) == ghost
    assert np.count_nonzero(scene.pills != reading.pills) <= 8


@pytest.mark.parametrize("degrees", range(45, 360, 45))
def test_she_keeps_her_place_and_is_no_banana_as_she_spins(degrees):
    image = frame_of("ready", 6)[0].copy()
    her = image[409:441, 207:239]
    her[:] = cv2.warpAffine(her, cv2.getRotationMatrix2D((15.5, 15.5), degrees, 1), (32, 32))
    reading = read_picture(Lens().look(image))
    assert (reading.player[:2], reading.fruit) == ((111, 212), None)


@pytest.mark.parametrize("y", range(58, 68))
def test_a_red_power_pill_beside_her_is_no_fruit(y):
    assert read_picture(paint(full_maze(3, player=Player(11, y, Direction.UP)))).fruit is None


@pytest.mark.parametrize("apart", range(3, 12, 2))
def test_a_yellow_power_pill_that_a_ghost_half_covers_is_not_her(apart):
    ghost, reader = Ghost(GhostName.RED, 11, 100, direction=Direction.UP), Reader()
    reader.read(paint(full_maze(2, player=Player(111, 212, Direction.LEFT), ghosts=(ghost,))))
    assert reader.read(paint(full_maze(2, ghosts=(ghost._replace(y=60 + apart),)))).player is None


def test_blue_ghosts_at_both_ends_of_a_tunnel_are_not_its_walls():
    lens, reader = Lens(), Reader()
    for out in range(-12, 8):
        ghosts = tuple(Ghost(None, x, 132, GhostState.EDIBLE) for x in (-out, 223 + out))
        scene = full_maze(4, player=Player(111, 212, Direction.LEFT), ghosts=ghosts)
        assert reader.read(lens.look(image_of(scene))).maze is scene.maze


def test_a_picture_with_no_maze_gives_nothing():
    picture = Lens().look(frame_of("ready")[0])
    noise = np.random.default_rng(0).integers(0, 256, picture.shape, dtype=np.uint8)
    for other in (np.zeros_like(picture), np.full_like(picture, 9), noise):
        assert read_picture(other) is None
