"""The score, the level and the lives of any game, wherever and however they are drawn."""

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from mspacbot.core.arrays import Box
from mspacbot.core.profile import ArtSettings
from mspacbot.vision.arcade.panel.banner import banner_of
from mspacbot.vision.arcade.panel.reader import Figures, PanelReader, surroundings
from mspacbot.vision.arcade.reading import Banner

MAZE, PITCH = Box(200, 100, 448, 300), np.array([16.0, 16.0])
ABOVE, BELOW, LEFT, RIGHT = (400, 40), (220, 404), (60, 200), (660, 120)
BLACK, WHITE, YELLOW, RED, GREEN = (0, 0, 0), (255,) * 3, (255, 255, 0), (255, 0, 0), (0, 200, 0)
# Digits from 0 to 9 like none that there are, 5 dots by 7.
RUNES = np.random.default_rng(4).random((10, 7, 5)) < 0.5
RUNES[:, 3] = RUNES[:, :, 2] = RUNES[:, 0] = True


def written(*texts, colour=WHITE, paper=BLACK, size=20):
    """Each is a text and its top left."""
    image = Image.new("RGB", (840, 500), paper)
    for text, place in texts:
        ImageDraw.Draw(image).text(place, text, colour, ImageFont.load_default(size))
    return np.array(image)


def with_icons(image, colours, left, top):
    """Discs with mouths."""
    for index, colour in enumerate(colours):
        cv2.ellipse(image, (left + 30 * index, top + 14), (12, 12), 0, 35, 325, colour, cv2.FILLED)
    return image


def in_runes(number):
    image = written()
    for place, digit in enumerate(str(number)):
        image[50:64, 400 + 14 * place :][:, :10][RUNES[int(digit)].repeat(2, 0).repeat(2, 1)] = 255
    return image


def still(image, settings=None):
    return PanelReader(settings).read(image, MAZE, PITCH, 200)


def watched(images, reader=None):
    """A pill goes between each image and the next."""
    reader = reader or PanelReader(None)
    return [reader.read(image, MAZE, PITCH, 200 - n) for n, image in enumerate(images)]


@pytest.mark.parametrize("place", [ABOVE, BELOW, LEFT, RIGHT, (150, 40), (660, 85)])
@pytest.mark.parametrize(("colour", "paper"), [(WHITE, BLACK), ((0, 0, 120), (250, 240, 200))])
def test_a_labelled_score_is_read_on_any_side_and_in_any_colours(place, colour, paper):
    assert still(written(("Score: 4890", place), colour=colour, paper=paper)) == Figures(score=4890)


@pytest.mark.parametrize(
    ("texts", "figures"),
    [
        ([("SCORE\n12340", ABOVE), ("LEVEL\n10", LEFT)], (12340, None, None, 10)),
        ([("HIGH SCORE\n9000", (200, 40)), ("SCORE\n560", ABOVE)], (560, None, None, None)),
        ([("Score: 7,895    Lives: 2    Time: 120", BELOW)], (7895, 2, None, None)),
        ([("SCORE\n000040 L2", (200, 40)), ("HI SCORE\n990 L5", ABOVE)], (40, None, None, 2)),
        ([("1UP\n770", (200, 40)), ("2UP\n30", ABOVE)], (770, None, None, None)),
        ([("HIGH SCORE\n500", ABOVE)], (None, None, None, None)),
        ([], (None, None, None, None)),
    ],
)
def test_a_still_gives_the_numbers_that_its_labels_name(texts, figures):
    assert still(written(*texts)) == Figures(*figures)


def test_a_number_with_no_label_may_be_the_score():
    assert still(written(("120", ABOVE), ("4500", LEFT))) == Figures(may_have_score=True)


def test_a_panel_is_read_on_a_page_of_another_colour():
    image = written(("SCORE 250", BELOW))
    image[440:] = image[:, :195] = image[:, 655:] = image[:95] = WHITE
    assert still(image).score == 250


def test_a_view_of_captured_memory_is_read():
    captured = cv2.cvtColor(written(("SCORE 250", ABOVE)), cv2.COLOR_RGB2BGRA)
    assert still(captured[..., 2::-1]).score == 250


@pytest.mark.parametrize(("worth", "high"), [(10, 0), (10, 5000), (25, 100), (1, 5000)])
def test_a_score_with_no_label_is_the_number_that_rises_as_pills_go(worth, high):
    scores = [*range(0, 20 * worth, worth), 0]
    read = watched(
        written(
            (f"{score}", RIGHT),
            (f"{max(high, 19 * worth * (n == 20), score)}", LEFT),
            (f"{n // 7}", ABOVE),
        )
        for n, score in enumerate(scores)
    )
    assert all(figures.score in (score, None) for figures, score in zip(read, scores, strict=True))
    assert [figures.score for figures in read[-3:]] == scores[-3:]


def test_a_clock_is_no_score():
    reader = PanelReader(None)
    images = (written((f"{seconds}", (275, 62))) for seconds in range(1, 25))
    assert {reader.read(image, MAZE, PITCH, 200).score for image in images} == {None}


def test_a_label_may_blink():
    read = watched([written(("1UP\n70", ABOVE)), written(("\n80", ABOVE))])
    assert [figures.score for figures in read] == [70, 80]


def test_a_score_that_falls_is_doubted_unless_to_nothing():
    read = watched(written((f"SCORE {score}", ABOVE)) for score in (120, 30, 0))
    assert [figures.has_strange_digits for figures in read] == [False, True, False]


def test_unknown_digits_and_the_place_are_learnt_by_counting_and_kept_for_a_profile():
    reader = PanelReader(None)
    assert watched(map(in_runes, range(1000, 1400, 10)), reader)[-1] == Figures(score=1390)
    settings = ArtSettings.model_validate(reader.settings.model_dump())
    assert still(in_runes(4780), settings).score == 4780


def test_a_count_in_other_steps_teaches_no_digits():
    reader = PanelReader(None)
    read = watched((written((f"SCORE {score}", ABOVE)) for score in range(0, 900, 30)), reader)
    assert (read[-1].score, reader.settings.digits) == (870, ())


@pytest.mark.parametrize("place", [ABOVE, BELOW, LEFT])
@pytest.mark.parametrize("colour", [YELLOW, RED, GREEN])
def test_lives_are_counted_down_to_none_left(place, colour):
    read = watched(with_icons(written(), [colour] * lives, *place) for lives in (0, 3, 2, 1, 0))
    assert [figures.lives for figures in read] == [None, 3, 2, 1, 0]


def test_a_background_that_is_tiled_with_icons_gives_no_lives():
    image = np.zeros((700, 840, 3), np.uint8)
    for top in range(410, 640, 36):
        with_icons(image, [YELLOW] * 26, 30, top)
    assert still(image).lives is None


def test_a_row_of_different_icons_is_fruit():
    image = with_icons(written(), [YELLOW], *BELOW)
    figures = still(with_icons(image, [GREEN, (255, 150, 0), RED], 560, BELOW[1]))
    assert (figures.lives, figures.level_fruits) == (1, 3)


@pytest.mark.parametrize("colour", [YELLOW, RED])
def test_lettering_is_neither_lives_nor_fruit(colour):
    assert still(written(("SCORE 1100   LEVEL 3", BELOW), colour=colour)) == Figures(1100, level=3)


def test_the_surroundings_hold_the_panel_with_room_to_grow_and_little_else():
    box = surroundings(written(("SCORE\n0", RIGHT)), MAZE, PITCH)
    assert (box.left, box.top, box.height) == (MAZE.left, MAZE.top - 48, MAZE.height + 96)
    later = written(("SCORE\n888880", RIGHT))[box.top :, box.left :][: box.height, : box.width]
    assert box.left + box.width < 800
    assert PanelReader(None).read(later, MAZE.moved(-box.left, -box.top), PITCH, 9).score == 888880


def test_with_no_score_yet_the_surroundings_reach_all_round():
    assert surroundings(written(), MAZE, PITCH) == Box(0, 0, 840, 500)


def test_a_maze_that_fills_the_image_has_no_figures():
    assert PanelReader(None).read(written(), Box(-4, -4, 850, 510), PITCH, 200) == Figures()


@pytest.mark.parametrize(
    ("text", "colour", "banner"),
    [
        ("GAME OVER", WHITE, Banner.GAME_OVER),
        ("Game Over", YELLOW, Banner.GAME_OVER),
        ("GET READY", RED, Banner.READY),
        ("Ready!", GREEN, Banner.READY),
        ("FIN DU JEU", RED, Banner.GAME_OVER),
        ("PAUSED", YELLOW, None),
        ("NEW GAME", WHITE, None),
        ("1600", YELLOW, None),
        ("", WHITE, None),
    ],
)
def test_a_banner_is_known_by_its_letters_or_else_its_colour(text, colour, banner):
    assert banner_of(written((text, (4, 0)), colour=colour)[:26, :130], np.zeros(3)) is banner
