"""A picture holds the game and nothing else, whatever is written beside it or over it."""

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib import font_manager
from PIL import Image, ImageDraw, ImageFont

from mspacbot import Bot, Joystick
from mspacbot.core.arrays import Box
from mspacbot.core.errors import NoGameError
from mspacbot.devices.console import Console
from mspacbot.editions.arcade.palette import PALETTE, Colour
from mspacbot.vision.arcade.legend import read_legend
from mspacbot.vision.arcade.paint import paint
from mspacbot.vision.arcade.read.redaction import clear_foreign
from mspacbot.vision.arcade.reader import read_picture
from mspacbot.vision.lens import Lens
from tests.vision.arcade_art import frame_of, full_maze, image_of

WHITE, BLACK, YELLOW, RED = (255, 255, 255), (0, 0, 0), (255, 255, 0), (255, 0, 0)
SECRETS = ("Dear Jo, call 555 0120", "my PIN is 4820 ok", "THE TOP SALARY: 90000", "meet at 10")


def written(image, text, middle, size=16, colour=WHITE, box=None, is_bold=False, is_smooth=True):
    font_file = font_manager.findfont(f"DejaVu Sans:weight={'bold' if is_bold else 'normal'}")
    font, canvas = ImageFont.truetype(font_file, size), Image.fromarray(image)
    draw = ImageDraw.Draw(canvas)
    draw.fontmode = "L" if is_smooth else "1"
    if box:
        left, top, right, bottom = draw.textbbox(middle, text, font, "mm")
        draw.rectangle((left - 4, top - 4, right + 4, bottom + 4), box)
    draw.text(middle, text, colour, font, "mm")
    return np.asarray(canvas)


def on_a_desktop(picture):
    return np.pad(PALETTE[picture].repeat(2, 0).repeat(2, 1), ((40, 40), (60, 60), (0, 0)))


def in_runes(*numbers, eaten):
    """Each is a number and its right end, in digits like none that there are."""
    runes = np.random.default_rng(4).random((10, 7, 5)) < 0.5
    runes[:, 3] = runes[:, :, 2] = runes[:, 0] = True
    scene = full_maze(1, score=None)
    picture = paint(scene._replace(pills=scene.pills & (np.cumsum(scene.pills) > eaten)))
    for number, right in numbers:
        for place, digit in enumerate(reversed(str(number)), 1):
            picture[10:17, right - 7 * place :][:, :5][runes[int(digit)]] = Colour.WHITE
    return picture


BARE_MAZE = on_a_desktop(paint(full_maze(1, score=None, lives=None, level_fruits=0)))
BARE_PICTURE = Lens().look(BARE_MAZE)


@settings(max_examples=12, deadline=None, derandomize=True)
@given(
    st.sampled_from(SECRETS),
    st.tuples(st.integers(150, 400), st.sampled_from([56, 66, 602])),
    st.integers(11, 20),
    st.sampled_from([WHITE, YELLOW, RED, (90, 90, 90)]),
    st.booleans(),
)
def test_text_beside_the_maze_changes_no_pixel(text, middle, size, colour, is_bold):
    desktop = written(BARE_MAZE, text, middle, size, colour, is_bold=is_bold)
    picture = Lens().look(desktop)
    (head, tiles), (bare_head, bare_tiles) = map(read_legend, (picture, BARE_PICTURE))
    assert np.array_equal(PALETTE[picture], PALETTE[BARE_PICTURE])
    assert np.array_equal(tiles, bare_tiles)
    assert head._replace(figures=head.figures._replace(may_have_score=False)) == bare_head


def test_the_panels_figures_stay_and_text_among_them_goes():
    image, label = frame_of("tunnel_and_overlap")
    plain, bot = Lens().look(image), Bot()
    desktop = written(image, "Jo: 4820", (380, 20))
    assert np.array_equal(Lens().look(desktop), plain)
    bot.act(desktop)
    assert (bot.state.score, bot.state.lives, bot.state.level) == (
        label["score"],
        label["lives"],
        3,
    )


def test_a_score_in_strange_digits_is_stored_in_our_own_and_a_clock_never():
    lens = Lens()
    for frame, score in enumerate(range(1000, 1400, 10)):
        picture = lens.look(on_a_desktop(in_runes((score, 150), (999 - frame, 210), eaten=frame)))
        read = read_picture(picture).score
        assert np.array_equal(
            PALETTE[picture[:24]], image_of(full_maze(1, score=read), scale=1)[:24]
        )
    assert read == score


def legibility(image, middle, is_watched_first=True, **style):
    """How the difference of two stored pictures follows that of the texts in them: 0.8 if kept."""
    texts = [
        written(image, text, middle, **style) for text in ("hunter 4820 won", "Salary 7193 is it")
    ]
    pictures = []
    for each in texts:
        lens = Lens()
        if is_watched_first:
            lens.look(image)
        try:
            picture = lens.look(each)
        except NoGameError:
            return 0.0
        pictures.append(lens.edition.to_rgb(picture).astype(int))
    height, width = pictures[0].shape[:2]
    small = [cv2.resize(each, (width, height), interpolation=cv2.INTER_AREA) for each in texts]
    shown = small[0].astype(int) - small[1]
    stored = pictures[0] - pictures[1]
    return (shown * stored).sum() / (np.linalg.norm(shown) * np.linalg.norm(stored) + 1)


STYLES = [
    {"colour": WHITE},
    {"colour": WHITE, "box": (34, 34, 34)},
    {"colour": BLACK, "box": WHITE},
    {"colour": BLACK, "is_smooth": False},
    {"colour": RED, "is_bold": True},
    {"colour": YELLOW},
    {"colour": (70, 70, 70)},
]


@settings(max_examples=16, deadline=None, derandomize=True)
@given(
    st.sampled_from(STYLES),
    st.tuples(st.sampled_from([130, 224, 300]), st.integers(70, 520)),
    st.integers(12, 26),
)
def test_text_over_the_arcades_maze_is_not_legible(style, middle, size):
    image = cv2.resize(frame_of("flashing_and_fruit")[0], (448, 576))
    assert legibility(image, middle, size=size, **style) < 0.4


@pytest.mark.parametrize(("middle", "size"), [((224, 426), 16), ((130, 150), 13), ((224, 500), 24)])
@pytest.mark.parametrize("style", STYLES[:3])
def test_text_that_lay_over_the_maze_from_the_first_image_is_not_legible(style, middle, size):
    image = frame_of("ready", 6)[0]
    assert legibility(image, middle, is_watched_first=False, size=size, **style) < 0.4


def test_what_looks_like_a_word_in_the_pen_costs_no_thin_sprite_elsewhere():
    drawn = np.zeros((120, 120), np.uint8)
    for left in (40, 52, 64):
        cv2.rectangle(drawn, (left, 50), (left + 9, 59), int(Colour.WHITE))
    sprite = cv2.circle(np.zeros_like(drawn), (20, 100), 6, int(Colour.WHITE))
    drawn |= sprite
    assert clear_foreign(drawn, False, Box(30, 40, 60, 30), np.zeros((15, 15), bool)).lines
    assert np.array_equal(drawn, sprite)


def test_a_notice_over_the_maze_brings_a_doubt():
    image, bot = frame_of("flashing_and_fruit")[0], Bot()
    bot.act(image)
    assert not bot.state.doubts
    bot.act(written(image, "A private notice", (224, 426), box=(34, 34, 34)))
    assert bot.state.doubts


@pytest.mark.parametrize("scale", [1, 3])
@pytest.mark.parametrize("style", STYLES[:4])
def test_text_over_the_ataris_maze_is_not_legible(scale, style):
    console = Console()
    for _ in range(300):
        console.advance(Joystick.NOOP)
    image = console.screen().repeat(scale, 0).repeat(scale, 1)
    assert legibility(image, (80 * scale, 128 * scale), size=9 * scale, **style) < 0.4


def test_a_dark_screen_that_passes_for_the_ataris_title_is_not_stored():
    image, pictures = Console().screen().repeat(3, 0).repeat(3, 1), []
    for text in SECRETS[:2]:
        lens = Lens()
        lens.look(image)
        dark = written(written(np.zeros_like(image), text, (240, 200)), text, (240, 565))
        pictures.append(lens.look(dark))
    assert pictures[0].any()
    assert np.array_equal(pictures[0][1:], pictures[1][1:])
