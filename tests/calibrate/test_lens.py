import random
from itertools import pairwise

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.calibrate import other_pictures, pixels_misplaced
from benchmarks.generated_layouts import Layout, clutter, shifted_palette
from mspacbot.core.errors import NoGameError
from mspacbot.editions.atari.palette import PALETTE, Colour
from mspacbot.editions.atari.shapes import GHOST_COLOURS
from mspacbot.vision.atari.find.patterns import BANNER, MAZE, PANEL, area, title_patterns
from mspacbot.vision.lens import Lens
from mspacbot.vision.place import crop
from mspacbot.vision.profiles import list_profiles, load_profile, seen_colours

SEEDED = settings(max_examples=8, deadline=None, derandomize=True, database=None)


def palette_of(name):
    palette = np.zeros((256, 3), dtype=np.uint8)
    for index, colour in seen_colours(load_profile(name), Colour).items():
        palette[index] = colour
    return palette


def wrong_pixels(seen, picture):
    return np.count_nonzero(seen != picture)


def title(pattern, background):
    picture = np.zeros((210, 160), dtype=np.uint8)
    picture[area(BANNER)] = background
    picture[pattern.lit] = Colour.BANANA
    return picture


def test_frames_of_ale_py_give_its_own_colour_numbers(clips):
    lens = Lens()
    for picture in (runs[0][0] for runs in clips.values()):
        assert np.array_equal(lens.look(PALETTE[picture]), picture)
        assert np.array_equal(lens.look_inside(PALETTE[picture]), picture)


@SEEDED
@given(st.integers(290, 960), st.integers(380, 1000), st.integers(0, 99), st.integers(1, 4))
def test_a_sharp_game_of_any_size_is_read_pixel_for_pixel(clips, width, height, offset, maze):
    layout, lens = Layout(offset, 99 - offset, width, height), Lens()
    first, *rest = clips[maze][0]
    assert np.array_equal(lens.look(layout.show(first)), first)
    assert lens.box == pytest.approx((layout.left, layout.top, width, height), abs=1)
    for picture in rest:
        assert np.array_equal(lens.look_inside(crop(layout.show(picture), lens.box)), picture)


@pytest.mark.parametrize("size", [(163, 225), (246, 237), (200, 260), (160, 217)])
def test_scales_just_over_one_lose_no_line(picture, size):
    assert (
        wrong_pixels(Lens().look(Layout(3, 9, *size, cv2.INTER_NEAREST).show(picture)), picture)
        <= 4
    )


@pytest.mark.parametrize("seed", range(8))
def test_a_blurred_lossy_game_in_new_colours_is_found_among_clutter(clips, seed):
    chance = random.Random(seed)
    size = chance.randint(300, 700), chance.randint(300, 600)
    layout = Layout(150, 90, *size, cv2.INTER_LINEAR, 0.4, 75, shifted_palette(chance))
    layout.desktop, lens = clutter(chance, 1024, 768), Lens()
    run = clips[1 + seed % 4][1]
    wrong = [wrong_pixels(lens.look(layout.show(picture)), picture) for picture in run]
    assert pixels_misplaced(lens.normaliser.place, layout) < 0.5
    assert np.median(wrong) <= 4


@pytest.mark.parametrize("channels", [(2, 1, 0), (1, 2, 0)])
def test_swapped_channels_are_read_from_structure_alone(clips, channels):
    layout, lens = Layout(palette=PALETTE[:, channels]), Lens()
    wrong = [wrong_pixels(lens.look(layout.show(picture)), picture) for picture in clips[1][1]]
    assert wrong[-1] <= 4


@pytest.mark.parametrize("name", ["stella", "stella-z26", "stella-pal", "mame"])
def test_shipped_palettes_are_recognised_through_loss_with_no_profile(picture, name):
    assert name in list_profiles()
    layout = Layout(blur=0.3, jpeg_quality=85, palette=palette_of(name))
    assert wrong_pixels(Lens().look(layout.show(picture)), picture) <= 4


def test_one_fit_lasts_through_white_walls_the_title_and_new_mazes(clips, picture):
    layout, lens = Layout(blur=0.3, palette=shifted_palette(random.Random(1))), Lens()
    lens.look(layout.show(picture))
    white = np.where(picture == Colour.SALMON, Colour.WHITE, picture).astype(np.uint8)
    no_floor = np.where(picture == Colour.FLOOR, Colour.BLACK, picture)
    no_walls = np.where(picture == Colour.SALMON, Colour.BLACK, picture)
    logo = title(title_patterns()[1], Colour.TITLE)

    def look(shown):
        return lens.look_inside(crop(layout.show(shown), lens.box))

    for _ in range(6):
        assert wrong_pixels(look(white), white) <= 4
    for passing in (no_walls, logo, no_floor):
        assert not look(passing)[area(MAZE)].any()
    for later in (picture, clips[2][0][0], clips[3][0][0], clips[4][0][0]):
        assert np.array_equal(look(later)[MAZE.top], later[MAZE.top])
        assert wrong_pixels(look(later), later) <= 64


@pytest.mark.parametrize(("which", "background"), [(0, Colour.BLACK), (1, Colour.TITLE)])
def test_the_title_screen_is_found_but_no_maze_is_read_by_its_rough_fit(picture, which, background):
    layout, lens = Layout(desktop=np.zeros((480, 560, 3), np.uint8)), Lens()
    seen = lens.look(layout.show(title(title_patterns()[which], background)))
    assert seen[area(BANNER)].any()
    with pytest.raises(NoGameError):
        lens.look_inside(crop(layout.show(picture), lens.box))
    assert np.array_equal(lens.look(layout.show(picture)), picture)


def test_blended_frames_show_the_ghosts_of_both_in_their_own_inks(clips):
    palette, layout, lens = palette_of("mame").astype(int), Layout(), Lens()
    flickering = [
        (first, second)
        for run in clips[1]
        for first, second in pairwise(run)
        if ghosts_in(first) != ghosts_in(second)
    ]
    right = [
        ghosts_in(lens.look(layout.show_rgb(((palette[a] + palette[b]) // 2).astype(np.uint8))))
        == ghosts_in(a) | ghosts_in(b)
        for a, b in flickering
    ]
    assert len(right) > 10
    assert np.mean(right) > 0.7  # Two ghosts in one place are read as one.


def test_a_phosphors_afterglow_is_not_taken_for_a_ghost(clips):
    palette, layout, lens = palette_of("stella"), Layout(), Lens()
    right = []
    for run in clips[1]:
        glow = palette[run[0]]
        for picture in run:
            glow = np.maximum(palette[picture], glow // 2)
            right.append(ghosts_in(lens.look(layout.show_rgb(glow))) == ghosts_in(picture))
    assert np.mean(right) > 0.9


def ghosts_in(picture):
    return {index for index in GHOST_COLOURS if np.count_nonzero(picture[area(MAZE)] == index) > 20}


def test_a_game_that_moves_is_lost_inside_its_box_and_found_again_outside(picture):
    layout, lens = Layout(desktop=np.zeros((600, 800, 3), np.uint8)), Lens()
    lens.look(layout.show(picture))
    layout.left += 4
    with pytest.raises(NoGameError):
        lens.look_inside(crop(layout.show(picture), lens.box))
    assert np.array_equal(lens.look(layout.show(picture)), picture)
    assert lens.box.left == layout.left


def test_a_game_that_turns_grey_is_refused_until_its_colour_is_back(picture):
    image, lens = Layout().show(picture), Lens()
    lens.look(image)
    with pytest.raises(NoGameError, match="grey"):
        lens.look(np.dstack([cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)] * 3))
    assert np.array_equal(lens.look(image), picture)


def test_other_games_and_desktops_are_refused():
    for _, image in other_pictures(6, seed=1):
        with pytest.raises(NoGameError, match=r"no Ms\. Pac-Man|another game"):
            Lens().follow(image)


@pytest.mark.parametrize("blur", [0, 0.4])
@pytest.mark.parametrize(
    "spoil",
    [
        lambda image: image[:378],
        lambda image: image[:405, :-47],
        lambda image: cv2.rectangle(image, (0, 378), (560, 480), (230, 230, 230), -1),
        lambda image: cv2.rectangle(image, (200, 400), (330, 420), (90, 160, 90), -1),
    ],
    ids=["panel cut off", "score and side cut", "panel covered", "score covered"],
)
def test_the_maze_alone_is_enough_and_the_panel_is_left_blank(picture, spoil, blur):
    seen = Lens().look(spoil(Layout(blur=blur).show(picture)))
    assert wrong_pixels(seen[area(MAZE)], picture[area(MAZE)]) <= 8
    assert not seen[area(PANEL)].any()


def covered(image):
    image[100:250, 60:220] = 200
    return image


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda image: np.hstack([image, image]), "2 games"),
        (lambda image: image[:, 200:], "partly off .* left"),
        (lambda image: image[:, :230], "partly off .* right"),
        (lambda image: image[:340], "partly off .* bottom"),
        (lambda image: image[230:], "partly off .* top"),
        (lambda image: cv2.resize(image, (150, 140), interpolation=cv2.INTER_AREA), "too small"),
        (covered, "covered"),
        (np.zeros_like, "no Ms. Pac-Man"),
    ],
)
def test_each_fault_gets_its_own_message(picture, spoil, message):
    with pytest.raises(NoGameError, match=message):
        Lens().look(spoil(Layout().show(picture)))


@SEEDED
@given(st.integers(0, 300), st.integers(0, 300), st.integers(0, 99))
def test_noise_of_any_size_is_refused(height, width, seed):
    noise = np.random.default_rng(seed).integers(0, 256, (height, width, 3), dtype=np.uint8)
    with pytest.raises(NoGameError):
        Lens().look(noise)
