"""Programs that the reader has never seen: other sprites, walls and frames, all of our own."""

from itertools import product

import cv2
import numpy as np
import pytest

from mspacbot.core.errors import NoGameError
from mspacbot.core.joystick import Direction
from mspacbot.core.profile import ArtSettings
from mspacbot.core.state import Ghost, GhostName, Player
from mspacbot.editions.arcade.lattice import on_nodes
from mspacbot.editions.arcade.layouts import PILL, WALL, layout_cells, maze_of
from mspacbot.editions.arcade.palette import MAZE_COLOURS, PALETTE, Colour
from mspacbot.vision.arcade.art import Art
from mspacbot.vision.arcade.paint import paint
from mspacbot.vision.arcade.reader import Reader, read_picture
from mspacbot.vision.arcade.reading import Reading
from mspacbot.vision.lens import Lens
from tests.vision.arcade_art import full_maze, image_of

GHOSTS = (
    Ghost(GhostName.RED, 111, 116, direction=Direction.LEFT),
    Ghost(GhostName.PINK, 111, 140, direction=Direction.DOWN),
    Ghost(GhostName.CYAN, 95, 140, direction=Direction.UP),
    Ghost(GhostName.ORANGE, 127, 140, direction=Direction.UP),
)
START = full_maze(1, player=Player(110, 212, Direction.LEFT), ghosts=GHOSTS)


def places_of(reading):
    sprites = {ghost.name or ghost.state: ghost for ghost in reading.ghosts}
    sprites |= {"her": reading.player, reading.fruit and reading.fruit.kind: reading.fruit}
    return {what: (sprite.x, sprite.y) for what, sprite in sprites.items() if sprite}


def assert_read(reading, scene):
    assert reading.maze.to_plain() == scene.maze.to_plain()
    seen, shown = places_of(reading), places_of(scene)
    assert seen.keys() == shown.keys()
    assert max(np.abs(np.subtract(seen[key], shown[key])).max() for key in shown) <= 3
    gaps = np.abs(scene.maze.centres[:, None] - list(shown.values())).max(axis=2).min(axis=1)
    assert not (reading.pills & ~scene.pills & (gaps > 7)).any()  # An eye may pass for one.
    assert np.count_nonzero(scene.pills & ~reading.pills) <= 12  # Under the sprites.
    assert np.array_equal(reading.power_pills, scene.power_pills)
    assert not reading.has_strange_pixels


def walk():
    """She and the red ghost go to and fro in a bare maze, each along a row and then a column."""
    nothing = np.zeros_like(START.pills)
    for way in Direction:
        for step in range(-20, 20):
            right, down = step * way.dx, step * way.dy
            x, y = (112 + right, 260) if way.dx else (195, 120 + down)
            ghost_x, ghost_y = (112 + right, 60) if way.dx else (27, 120 + down)
            ghost = Ghost(GhostName.RED, ghost_x, ghost_y, direction=way)
            yield Reading(START.maze, nothing, nothing, Player(x, y, way), (ghost,))


def jpeg(image):
    coded = cv2.imencode(".jpg", image[..., ::-1], (cv2.IMWRITE_JPEG_QUALITY, 75))[1]
    return cv2.imdecode(coded, cv2.IMREAD_COLOR)[..., ::-1]


def scanlines(image):
    image = cv2.resize(image, None, fx=1.5, fy=1.5, interpolation=cv2.INTER_NEAREST)
    image[1::3] //= 4
    return image


def bezel(image):
    """The maze alone, in a bright frame."""
    frame = np.full((600, 540, 3), (200, 150, 40), dtype=np.uint8)
    frame[::7] = 90, 60, 200
    frame[50:550, 44:496] = np.pad(image[48:544], ((2, 2), (2, 2), (0, 0)))
    return frame


SPOILERS = {
    "sharp": lambda image: image,
    "soft": lambda image: cv2.GaussianBlur(cv2.resize(image, None, fx=1.15, fy=1.15), (0, 0), 1.3),
    "scanlines": scanlines,
    "half brightness": lambda image: image // 2,
    "JPEG": jpeg,
    "bezel": bezel,
}


HEAPED = pytest.mark.xfail(reason="Blur joins the ghosts into heaps, in which they get no names.")


@pytest.mark.parametrize(
    "spoiler", [pytest.param(name, marks=[HEAPED] * (name == "soft")) for name in SPOILERS]
)
def test_a_spoilt_image_is_read_at_first_sight(spoiler):
    assert_read(read_picture(Lens().look(SPOILERS[spoiler](image_of(START)))), START)


@pytest.mark.parametrize("number", [1, 4])
@pytest.mark.parametrize(
    "colours",
    [(Colour.WHITE, Colour.WHITE), (Colour.BLACK, Colour.BLUE)],
    ids=["white", "blue lines"],
)
def test_the_maze_alone_is_enough_whatever_its_walls(colours, number):
    scene = full_maze(number, player=START.player, ghosts=GHOSTS)
    image, bare = image_of(scene), image_of(full_maze(number))
    is_scenery = (image == bare).all(axis=2)
    for usual, colour in zip(MAZE_COLOURS[number], colours, strict=False):
        image[is_scenery & (bare == PALETTE[usual]).all(axis=2)] = PALETTE[colour]
    assert_read(read_picture(Lens().look(image[48:544])), scene)


def test_a_dark_floor_and_large_pills_are_no_obstacle():
    image = image_of(START)
    for x, y in START.maze.centres[START.pills].astype(int).tolist():
        cv2.circle(image, (2 * x + 2, 2 * y), 3, (255, 255, 0), -1)
    image[~image.any(axis=2)] = 0, 0, 50
    assert_read(read_picture(Lens().look(image)), START)


def test_a_maze_with_another_tunnel_is_played_as_seen():
    floor = layout_cells(1) != WALL
    floor[11, :3] = floor[11, -3:] = False
    floor[7, 0] = floor[7, -1] = True
    maze = maze_of(floor)
    pills = on_nodes(maze, layout_cells(1) == PILL)
    scene = Reading(maze, pills, np.zeros_like(pills), START.player, GHOSTS)
    assert_read(read_picture(Lens().look(image_of(scene))), scene)


def test_nothing_of_what_lies_round_a_bare_maze_is_passed_on():
    image = PALETTE[Lens().look(bezel(image_of(START)))]
    assert not image[:24].any()
    assert not image[272:].any()


def test_what_is_like_no_sprite_is_doubted():
    picture = paint(START)
    picture[255:265, 60:100] = Colour.GREEN
    assert read_picture(picture).has_strange_pixels


@pytest.mark.parametrize("scale", [1, 3])
def test_the_title_screen_is_refused_by_name(scale):
    image = np.zeros((288, 224, 3), dtype=np.uint8)
    cv2.putText(image, "STARRING", (76, 120), 0, 0.5, (255, 255, 255))
    with pytest.raises(NoGameError) as refusal:
        Lens().look(image)
    assert "title screen" not in str(refusal.value)
    for x, y in product(range(60, 196, 4), range(88, 156, 4)):
        if x in (60, 192) or y in (88, 152):
            image[y : y + 2, x : x + 2] = PALETTE[Colour.RED]
    for profile in (None, "remake"):
        with pytest.raises(NoGameError, match="title screen"):
            Lens(profile).look(image.repeat(scale, axis=0).repeat(scale, axis=1))


@pytest.mark.parametrize("shift", [(-1, -1), (2, 0), (0, 2)])
def test_sprites_that_are_drawn_aside_come_back_to_the_pixel(shift):
    """The remake draws them so after its window was resized in a menu."""
    art, reader = Art(ArtSettings(player_shift=shift, ghost_shift=shift)), Reader()
    for scene in walk():
        reader.read(paint(scene, art))
    reading = reader.read(paint(scene, art))
    assert (reading.player, reading.ghosts) == (scene.player, scene.ghosts)


def test_lettering_that_she_passes_does_not_change_how_she_is_read():
    reader = Reader()
    for scene in walk():
        picture = paint(scene)
        cv2.putText(picture, "100", (104, 263), 0, 0.3, int(Colour.WHITE))
        reader.read(picture)
    for scene in list(walk())[::7]:
        reading = reader.read(paint(scene))
        assert (reading.player, reading.ghosts) == (scene.player, scene.ghosts)
