"""Finding the arcade game in an image, and calibrating for it."""

import json
import random
import re
import subprocess
import sys
import time

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from typer.testing import CliRunner

from benchmarks.arcade_reader import Tally
from benchmarks.generated_layouts import Layout, clutter
from mspacbot.calibrate.save import save_profile
from mspacbot.cli.main import app
from mspacbot.core.errors import NoGameError
from mspacbot.core.joystick import Direction
from mspacbot.core.profile import Profile
from mspacbot.core.state import Fruit, Player
from mspacbot.editions.arcade.edition import ARCADE
from mspacbot.editions.arcade.lattice import PEN
from mspacbot.editions.arcade.palette import MAZE_COLOURS, PALETTE, Colour, nearest_colours
from mspacbot.editions.atari.edition import ATARI
from mspacbot.live.window.program import Program
from mspacbot.vision.arcade.art import Art
from mspacbot.vision.arcade.paint import paint
from mspacbot.vision.arcade.reader import read_picture
from mspacbot.vision.atari.paint import sample_picture
from mspacbot.vision.lens import Lens
from mspacbot.vision.place import crop
from mspacbot.vision.profiles import load_profile
from tests.vision.arcade_art import frame_of, full_maze, image_of


def on_desktop(game, left=40, top=30):
    return Layout(left, top, *game.shape[1::-1]).show_rgb(game)


def is_read_right(picture, label):
    tally = Tally()
    tally.add(read_picture(picture), label)
    return tally.share("frames") == 1 and tally.share("panel") == 1 and tally.share("pills") > 0.97


def menu():
    image = np.zeros((576, 448, 3), dtype=np.uint8)
    for top in range(100, 400, 70):
        cv2.rectangle(image, (70, top), (380, top + 44), (70, 70, 70), 3)
        cv2.putText(image, "PLAY TURBO", (130, top + 32), 0, 0.9, (255, 255, 255), 2)
    return image


def tinted(image):
    """Its hues turned by 22°, and dull."""
    hsv = cv2.cvtColor(image, cv2.COLOR_RGB2HSV_FULL) + np.uint8([16, 0, 0])
    return (0.75 * cv2.cvtColor(hsv, cv2.COLOR_HSV2RGB_FULL) + 12).astype(np.uint8)


@pytest.fixture
def game():
    return frame_of("ready", 6)


@settings(max_examples=8, derandomize=True, deadline=None)
@given(
    st.sampled_from(["flashing_and_fruit", "tunnel_and_overlap", "eyes_and_overlap", "blue_walls"]),
    st.floats(1.25, 4),
    st.sampled_from([1, 1, 1.04, 0.9]),
    st.integers(0, 150),
)
def test_the_game_is_found_at_any_scale_on_a_busy_desktop(clip, scale, stretch, offset):
    image, label = frame_of(clip)
    width, height = round(224 * scale), round(288 * max(scale * stretch, 1))
    way = cv2.INTER_AREA if scale < 2 else cv2.INTER_LINEAR
    desktop = clutter(random.Random(offset), width + 200, height + 200)
    layout, lens = Layout(offset, 150 - offset, width, height, way, desktop=desktop), Lens()
    assert is_read_right(lens.look(layout.show_rgb(image)), label)
    assert lens.edition is ARCADE
    # The place follows the pills, which the remake draws half a pixel off its walls' grid.
    place = (layout.left, layout.top, width / 224, height / 288)
    assert lens.normaliser.place[:2] == pytest.approx(place[:2], abs=0.7 * scale)
    assert lens.normaliser.place[2:] == pytest.approx(place[2:], rel=0.002)


@pytest.mark.parametrize("clip", ["flashing_and_fruit", "tunnel_and_overlap", "blue_walls"])
def test_edible_ghosts_and_thin_walls_outlast_jpeg(clip):
    image, label = frame_of(clip)
    lossy = Layout(width=448, height=576, jpeg_quality=75).show_rgb(image)
    assert is_read_right(Lens().look(lossy), label)


@pytest.mark.parametrize("scale", [1, 2, 3])
def test_a_picture_shown_at_a_whole_scale_comes_back_unchanged(scale):
    scene = full_maze(2, player=Player(111, 212, Direction.LEFT))
    seen = Lens().look(np.pad(image_of(scene, scale=scale), ((9, 9), (9, 9), (0, 0))))
    is_same = (PALETTE[seen] == image_of(scene, scale=1)).all(axis=2)
    crop(is_same, PEN)[:] = True  # Its walls are drawn afresh, and thinner.
    assert is_same.all()


def test_the_lock_outlasts_new_mazes_white_walls_fades_and_menus(game):
    lens = Lens()
    lens.look(game[0])
    white, (fill, outline, pill) = game[0].copy(), PALETTE[list(MAZE_COLOURS[3])]
    for usual, flashed in ((fill, 0), (outline, 255), (pill, 0)):
        white[np.abs(game[0] - usual.astype(int)).max(axis=2) < 40] = flashed
    assert read_picture(lens.look_inside(white)).has_white_walls
    assert is_read_right(lens.look_inside((game[0] * 0.7).astype(np.uint8)), game[1])
    for dark in (menu(), game[0] // 5):
        assert not lens.look_inside(dark).any()
        assert not lens.look(dark).any()
    image, label = frame_of("blue_walls")
    assert is_read_right(lens.look_inside(image), label)


def test_nothing_but_the_game_is_passed_on(game):
    lens, covered = Lens(), game[0].copy()
    lens.look(game[0])
    covered[330:480, 10:140] = 240
    picture = lens.look_inside(covered)
    assert read_picture(picture).has_strange_pixels
    assert not (PALETTE[picture[165:240, 5:70]] > 230).all(axis=2).any()
    with pytest.raises(NoGameError):
        lens.look_inside(clutter(random.Random(3), 448, 576))


@pytest.mark.parametrize(
    "part",
    [
        np.s_[:340],
        np.s_[:400],
        np.s_[:480],
        np.s_[:520],
        np.s_[150:],
        np.s_[:, 60:],
        np.s_[:, :370],
    ],
    ids=str,
)
def test_part_of_a_maze_is_not_taken_for_a_smaller_one(part):
    with pytest.raises(NoGameError, match=r"cut off at the .* scrolls.* whole maze into view"):
        Lens().look(image_of(full_maze(1), scale=2)[part])


def test_a_cover_in_the_first_image_is_not_taken_for_a_room():
    image = image_of(full_maze(1), scale=2).copy()
    image[250:, 250:] = 230
    with pytest.raises(NoGameError, match="covered"):
        Lens().look(image)


@pytest.mark.parametrize("shift", [2, 9, -20])
def test_a_page_that_scrolls_a_little_is_followed_at_once(game, shift):
    lens, moved = Lens(), on_desktop(game[0], top=30 + shift)
    lens.look(np.pad(on_desktop(game[0]), ((0, 30), (0, 0), (0, 0))))
    box, top = lens.box, lens.normaliser.place[1]
    moved = np.pad(moved, ((0, 30 - shift), (0, 0), (0, 0)))
    assert is_read_right(lens.look_inside(crop(moved, box)), game[1])
    assert (lens.box, lens.normaliser.place[1]) == (box, pytest.approx(top + shift, abs=0.5))


def test_a_game_that_moves_far_is_lost_and_found_again(game):
    lens, desktop = Lens(), np.pad(on_desktop(game[0]), ((0, 0), (0, 400), (0, 0)))
    lens.look(desktop)
    moved = np.roll(desktop, 300, axis=1)
    with pytest.raises(NoGameError):
        lens.look_inside(crop(moved, lens.box))
    assert is_read_right(lens.look(moved), game[1])


@pytest.mark.parametrize(
    "spoil",
    [
        lambda image: cv2.resize(image, (168, 216), interpolation=cv2.INTER_AREA),
        lambda image: np.dstack([cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)] * 3),
    ],
    ids=["small", "grey"],
)
def test_a_small_or_grey_game_is_read(game, spoil):
    reading = read_picture(Lens().look(spoil(game[0])))
    assert (reading.maze.number, len(reading.ghosts) + bool(reading.player)) == (3, 5)


def test_one_lens_tells_the_editions_apart_whatever_its_profile(game):
    for profile in ("stella", "remake"):
        lens = Lens(profile)
        assert lens.look(game[0]).shape == (288, 224)
        assert lens.look(Layout().show(sample_picture(0))).shape == (210, 160)
        assert lens.edition is ATARI


def test_ale_frames_load_nothing_of_the_arcade_reader():
    program = (
        "import sys, numpy; from mspacbot.vision.lens import Lens;"
        "Lens().look(numpy.zeros((210, 160, 3), 'uint8'));"
        "assert not [name for name in sys.modules if 'vision.arcade' in name]"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def lattice_of_corridors(columns, rows):
    is_floor = np.zeros((rows, columns), np.bool_)
    is_floor[1:-1:3, 1:-1] = is_floor[1:-1, 1:-1:3] = True
    is_pill = np.kron(is_floor, np.pad(np.ones((2, 2), np.uint8), 4))
    indices = np.where(is_floor.repeat(10, 0).repeat(10, 1), is_pill * Colour.WHITE, Colour.BLUE)
    return PALETTE[np.pad(indices, 20)]


@pytest.mark.parametrize(("columns", "rows"), [(69, 21), (21, 66), (150, 90)])
def test_a_board_of_over_64_tiles_is_refused_quickly(columns, rows):
    Lens().look(lattice_of_corridors(21, 21))  # Kernels are loaded.
    image, began = lattice_of_corridors(columns, rows), time.process_time()
    with pytest.raises(NoGameError, match=f"{columns} tiles wide and {rows} high.* up to 64"):
        Lens().look(image)
    assert time.process_time() - began < 3


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda image: np.hstack([on_desktop(image)] * 2), "There are 2 games"),
        (lambda image: image[:, :380], "cut off at the right"),
        (lambda image: menu(), "Start a game"),
    ],
)
def test_what_cannot_be_played_is_refused_by_name(game, spoil, message):
    with pytest.raises(NoGameError, match=message):
        Lens("remake").look(spoil(game[0]))


def saved(image, path):
    Image.fromarray(image).save(path)
    return path


def test_a_screenshot_gives_a_profile_that_leaves_the_remake_its_keys(calibrate, game, tmp_path):
    status, out, _ = calibrate("--from", saved(on_desktop(game[0]), tmp_path / "a.png"), "--json")
    result, profile = json.loads(out), load_profile("mine")
    assert (status, result["read"]["maze"], profile.edition) == (0, 3, "arcade")
    assert tuple(profile.placement.model_dump().values()) == pytest.approx((40, 30, 2, 2), rel=0.04)
    program = Program("chromium", {"remake": load_profile("remake")}, False, False, profile.keys)
    assert program.keys(ARCADE) == load_profile("remake").keys
    assert (profile.colours["orange"], profile.colours["cyan"]) == ("#ffb851", "#00ffff")
    assert Image.open(result["preview"]).size == (1344, 864)


def test_a_maze_that_is_partly_covered_gives_no_profile(calibrate, game, tmp_path):
    covered = cv2.rectangle(game[0].copy(), (0, 380), (170, 560), (200,) * 3, -1)
    status, _, err = calibrate("--from", saved(covered, tmp_path / "a.png"))
    assert (status, "part of the maze is covered" in err) == (2, True)


def test_a_tinted_game_is_calibrated_and_read(calibrate, game, tmp_path):
    assert calibrate("--from", saved(tinted(game[0]), tmp_path / "a.png"))[0] == 0
    assert is_read_right(Lens("mine").look(tinted(game[0])), game[1])


def test_check_says_what_no_longer_fits(calibrate, game, tmp_path):
    def check(image):
        return calibrate("--check", "--from", saved(image, tmp_path / "b.png"))[:2]

    calibrate("--from", saved(on_desktop(game[0]), tmp_path / "a.png"))
    assert check(on_desktop(game[0])) == (0, "The profile fits.\n")
    status, out = check(on_desktop(tinted(game[0]), left=70))
    assert status == 1
    assert re.search(r"at (39,79|40,78).* at (69,79|70,78)(?s:.*)has orange as #ffb851", out)
    assert "is for the arcade edition" in check(Layout().show(sample_picture(0)))[1]


def test_several_start_keys_can_be_given(calibrate, game, tmp_path):
    calibrate("--from", saved(game[0], tmp_path / "a.png"), "--keys", "w,s,a,d,5,1")
    assert load_profile("mine").keys.start_keys == ("5", "1")


def test_play_uses_the_art_of_its_profile_and_its_recording_verifies(tmp_path):
    cross = np.zeros((16, 16, 3), dtype=np.uint8)
    cross[1:15, 7:9] = cross[7:9, 1:15] = PALETTE[Colour.GREEN]
    art = Art(sprites={"pear_0": nearest_colours(cross)})
    profile = Profile(version=1, edition="arcade", art=art.settings, seen_templates=("pear_0",))
    save_profile(profile, tmp_path, {"templates/pear_0.png": cross})
    image = saved(
        PALETTE[paint(full_maze(1, fruit=Fruit("pear", 51, 140)), art)], tmp_path / "a.png"
    )

    def mspacbot(*arguments):
        return CliRunner().invoke(app, list(map(str, arguments))).output

    assert json.loads(mspacbot("read", image))["fruit"] is None
    assert json.loads(mspacbot("read", image, "--profile", tmp_path))["fruit"]["kind"] == "pear"
    checked = mspacbot("calibrate", "--from", image, "--check", "--profile", tmp_path)
    assert checked == "The profile fits. Its sprites could not be compared.\n"
    mspacbot("replay", image, "--profile", tmp_path, "--cut", "0:1", "--out", tmp_path / "a.mcap")
    assert json.loads(mspacbot("read", tmp_path / "a.mcap"))["fruit"]["kind"] == "pear"
    assert "Identical on 1 of 1" in mspacbot("replay", tmp_path / "a.mcap", "--verify")
