"""Programs that the reader has never seen: other sprites, walls and frames, all of our own."""

import json
from itertools import product

import cv2
import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from mspacbot.cli.main import app
from mspacbot.core.errors import NoGameError
from mspacbot.core.joystick import Direction
from mspacbot.core.state import Fruit, Ghost, GhostName, GhostState, Player
from mspacbot.editions.arcade.layouts import WALL, layout_cells, maze_of
from mspacbot.editions.arcade.palette import PALETTE, Ink
from mspacbot.editions.scoring import FRUITS
from mspacbot.vision.arcade.art import Art, remake_art
from mspacbot.vision.arcade.learner import ArtLearner
from mspacbot.vision.arcade.paint import paint
from mspacbot.vision.arcade.reader import read_picture
from mspacbot.vision.arcade.reading import Reading
from mspacbot.vision.lens import Lens
from mspacbot.vision.profiles import load_profile
from tests.vision.arcade_art import full_maze
from tests.vision.strange_arts import ARTS, SPOILERS, image_of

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
    assert reading.maze is scene.maze
    seen, shown = places_of(reading), places_of(scene)
    assert seen.keys() == shown.keys()
    assert max(np.abs(np.subtract(seen[key], shown[key])).max() for key in shown) <= 3
    assert not (reading.pills & ~scene.pills).any()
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


@pytest.mark.parametrize(("art", "spoiler"), list(product(["blocky", "discs"], SPOILERS)))
def test_a_strange_art_is_read_at_first_sight(art, spoiler):
    assert_read(read_picture(Lens().look(SPOILERS[spoiler](image_of(START, ARTS[art])))), START)


@pytest.mark.parametrize("art", ["blocky", "discs"])
def test_her_every_pose_and_each_fruit_and_state_is_told_with_no_template(art):
    ghosts = tuple(
        Ghost(None, 27, 80 + 30 * index, state, Direction.DOWN)
        for index, state in enumerate((GhostState.EDIBLE, GhostState.FLASHING))
    )
    for (kind, way), pose in product(zip(FRUITS, 2 * list(Direction), strict=False), range(3)):
        place = (100 + 2 * pose, 116) if way.dx else (75, 130 + 2 * pose)
        scene = full_maze(1, player=Player(*place, way), ghosts=ghosts, fruit=Fruit(kind, 147, 140))
        assert_read(read_picture(paint(scene, ARTS[art])), scene)


@pytest.mark.parametrize(("walls", "number"), list(product(["white", "lines"], [1, 4])))
def test_the_maze_alone_is_enough_whatever_its_walls(walls, number):
    scene = full_maze(number, player=START.player, ghosts=GHOSTS)
    assert_read(read_picture(Lens().look(image_of(scene, ARTS["blocky"], walls)[48:544])), scene)


def test_a_dark_floor_and_large_pills_are_no_obstacle():
    image = image_of(START, ARTS["blocky"])
    for x, y in START.maze.centres[START.pills].astype(int).tolist():
        cv2.circle(image, (2 * x + 2, 2 * y), 3, (255, 255, 0), -1)
    image[~image.any(axis=2)] = 0, 0, 50
    assert_read(read_picture(Lens().look(image)), START)


def test_a_maze_with_another_tunnel_is_played_as_seen():
    floor = layout_cells(1) != WALL
    floor[11, :3] = floor[11, -3:] = False
    floor[7, 0] = floor[7, -1] = True
    maze = maze_of(floor)
    nothing = np.zeros(len(maze), dtype=np.bool_)
    scene = Reading(maze, nothing, nothing, START.player, GHOSTS)
    assert_read(read_picture(Lens().look(image_of(scene, ARTS["blocky"]))), scene)


def test_nothing_of_what_lies_round_a_bare_maze_is_passed_on():
    lens = Lens()
    picture = lens.look(SPOILERS["bezel"](image_of(START, ARTS["blocky"])))
    assert not picture[:23].any()
    assert not picture[273:].any()
    assert 48 <= lens.box.top < lens.box.top + lens.box.height <= 552


def test_what_is_like_no_sprite_is_doubted():
    picture = paint(START)
    picture[255:265, 60:100] = Ink.GREEN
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
            image[y : y + 2, x : x + 2] = PALETTE[Ink.RED]
    for profile in (None, "remake"):
        with pytest.raises(NoGameError, match="title screen"):
            Lens(profile).look(image.repeat(scale, axis=0).repeat(scale, axis=1))


@pytest.mark.parametrize("shift", [(-1, -1), (2, 0), (0, 2)])
def test_sprites_that_are_drawn_aside_come_back_to_the_pixel(shift):
    """The remake draws them so after its window was resized in a menu."""
    art = Art(
        remake_art().settings.model_copy(update={"player_shift": shift, "ghost_shift": shift})
    )
    learner = ArtLearner(remake_art())
    for scene in walk():
        learner.read(paint(scene, art))
    assert learner.art.settings.player_shift == learner.art.settings.ghost_shift == shift
    reading = learner.read(paint(START, art))
    assert (reading.player, set(reading.ghosts)) == (START.player, set(GHOSTS))


def test_learnt_templates_tell_where_strange_eyes_point():
    def wrong_ways(read):
        scenes = list(walk())[::7]
        readings = (read(paint(scene, ARTS["discs"])) for scene in scenes)
        return sum(a.ghosts != b.ghosts for a, b in zip(readings, scenes, strict=True))

    learner = ArtLearner(remake_art())
    for scene in [*walk(), *walk()]:
        learner.read(paint(scene, ARTS["discs"]))
    assert wrong_ways(read_picture) > 10
    assert wrong_ways(lambda picture: read_picture(picture, learner.art)) == 0


def test_nothing_is_learnt_of_the_remake():
    learner = ArtLearner(remake_art())
    for scene in walk():
        learner.read(paint(scene))
    assert not learner.art.sprites


def test_learning_goes_on_alike_from_any_snapshot():
    steady, restored = ArtLearner(remake_art()), ArtLearner(remake_art())
    for scene in walk():
        picture, saved = paint(scene, ARTS["discs"]), json.dumps(restored.save())
        restored = ArtLearner(remake_art())
        restored.restore(json.loads(saved))
        assert steady.read(picture)[3:] == restored.read(picture)[3:]
        assert steady.save() == restored.save()
    assert steady.art.sprites


def test_calibrate_saves_the_learnt_art_and_play_starts_from_it(tmp_path):
    for index, scene in enumerate(list(walk())[::2]):
        image = image_of(scene._replace(ghosts=scene.ghosts + GHOSTS[1:]), ARTS["discs"], scale=1)
        Image.fromarray(image).save(tmp_path / f"{index:03}.png", compress_level=1)
    folder = tmp_path / "profile"
    done = CliRunner().invoke(app, ["calibrate", "--from", str(tmp_path), "--out", str(folder)])
    assert done.exit_code == 0, done.output
    art = Art.from_plain(Lens(folder).art)
    assert art.settings.ghost_shift == (2, 0)
    assert {"ghost_up_0", "player_up_0"} <= set(load_profile(folder).seen_templates)
    assert sorted(art.sprites) == list(load_profile(folder).seen_templates)


def test_lettering_that_she_passes_is_not_learnt_as_part_of_her():
    learner = ArtLearner(remake_art())
    for scene in walk():
        picture = paint(scene)
        cv2.putText(picture, "100", (104, 263), 0, 0.3, int(Ink.WHITE))
        learner.read(picture)
    assert not learner.art.sprites


@pytest.mark.parametrize("stray", [-4, -3, 3, 4])
def test_a_ghost_far_off_its_track_is_put_back_on_it(stray):
    ghost = Ghost(GhostName.ORANGE, 60, 116, direction=Direction.LEFT)
    reading = read_picture(paint(full_maze(1, ghosts=(ghost._replace(y=116 + stray),))))
    assert (reading.ghosts, reading.fruit) == ((ghost,), None)
