"""The score, the level and the lives of arcade programs, wherever and however they are drawn."""

import json
from dataclasses import asdict

import numpy as np
import pytest
from pydantic import ValidationError

from mspacbot.core.frame import Frame
from mspacbot.core.joystick import Joystick
from mspacbot.core.records import checked
from mspacbot.editions.arcade.edition import ARCADE
from mspacbot.editions.arcade.palette import Ink, nearest_colours
from mspacbot.vision.arcade.art import remake_art
from mspacbot.vision.arcade.ground import MARGIN
from mspacbot.vision.arcade.lettering import find_banner
from mspacbot.vision.arcade.numbers import read_panel
from mspacbot.vision.arcade.paint import paint
from mspacbot.vision.arcade.panel import count_icons
from mspacbot.vision.arcade.reading import Banner
from mspacbot.vision.arcade.score_learner import ScoreLearner
from mspacbot.vision.arcade.track.tracker import Tracker
from mspacbot.vision.scorekeeper import STRANGE_DIGITS
from tests.vision.arcade_art import full_maze
from tools.train_glyphs import DOTS

FONT = {letter: patterns[0] for letter, patterns in DOTS.items()} | {
    "D": "####. #...# #...# #...# #...# #...# ####.",
    "G": ".###. #.... #.... #..## #...# #...# .####",
    "O": DOTS["0"][0],
    "Y": "#...# #...# .#.#. ..#.. ..#.. ..#.. ..#..",
    ":": ".. ## ## .. .. ## ##",
    ",": ".. .. .. .. .. .# #.",
    " ": " ".join(["......"] * 7),
}
SETTINGS = remake_art().settings
# Digits from 0 to 9 like none that there are, 5 dots by 7.
RUNES = np.random.default_rng(4).random((10, 7, 5)) < 0.5
RUNES[:, 3] = RUNES[:, :, 2] = True


def written(*texts, ink=Ink.WHITE):
    """Each is a text, its left and its baseline."""
    picture = np.zeros((288, 224), np.uint8)
    for text, left, bottom in texts:
        rows = zip(*(FONT[letter].split() for letter in text), strict=True)
        dots = np.array([[mark == "#" for mark in ".".join(row)] for row in rows])
        picture[bottom - 7 : bottom, left : left + dots.shape[1]][dots] = ink
    return picture


def in_runes(*numbers):
    """Each is a number and its right end."""
    picture = paint(full_maze(1, score=None))
    for number, right in numbers:
        for place, digit in enumerate(reversed(str(number)), 1):
            picture[6:13, right - 7 * place :][:, :5][RUNES[int(digit)]] = Ink.WHITE
    return picture


def scores_read(pictures):
    learner, settings = ScoreLearner(), SETTINGS
    for picture in pictures:
        settings = learner.watch(picture, settings)
        yield read_panel(picture, settings).score(settings)


@pytest.mark.parametrize(
    ("texts", "score", "level"),
    [
        ([("SCORE", 100, 10), ("12340", 100, 21), ("LEVEL", 4, 10), ("10", 14, 21)], 12340, 10),
        ([("HIGH SCORE", 4, 10), ("9000", 4, 21), ("SCORE", 150, 10), ("560", 150, 21)], 560, None),
        ([("SCORE: 7,895", 4, 285), ("TIME: 120", 140, 285)], 7895, None),
        ([("SCORE", 4, 10), ("40 L2", 4, 21), ("HI SCORE", 120, 10), ("990 L5", 120, 21)], 40, 2),
        ([("1UP", 20, 10), ("770", 20, 21), ("2UP", 180, 10), ("30", 180, 21)], 770, None),
        ([("HIGH SCORE", 20, 10), ("500", 36, 21)], None, None),
        ([("120", 100, 12), ("4500", 180, 12)], None, None),
        ([("SCORE", 30, 10), ("750", 36, 21), ("20", 8, 21)], 750, None),
        ([], None, None),
    ],
)
def test_a_still_gives_the_numbers_that_its_labels_name(texts, score, level):
    panel = read_panel(written(*texts), SETTINGS)
    assert (panel.score(SETTINGS), panel.level) == (score, level)


def test_a_digit_too_faint_to_read_leaves_no_smaller_number():
    picture = written(("SCORE", 30, 10), ("730", 36, 21))
    picture[14:21, 33] = nearest_colours(np.array([64, 64, 64]))
    assert read_panel(picture, SETTINGS).score(SETTINGS) is None


@pytest.mark.parametrize("high", [0, 5000])
def test_a_score_with_no_label_is_told_from_other_numbers_by_how_it_rises(high):
    def picture(frame, score):
        texts = max(high, score), 300 - frame // 4, 1000 + 3 * frame, score
        return written(*((str(text), 4 + 56 * index, 18) for index, text in enumerate(texts)))

    scores = [100 + frame // 2 * 10 for frame in range(24)] + [0]  # And then a new game.
    read = list(scores_read(picture(*each) for each in enumerate(scores)))
    assert read == [None] * 6 + scores[6:]


def test_the_other_players_score_is_never_given():
    turns = [(score, 0) for score in range(10, 90, 10)] + [(80, n) for n in range(10, 150, 10)]
    pictures = (written((f"{one}", 90, 18), (f"{two}", 180, 18)) for one, two in turns)
    assert list(scores_read(pictures))[4:] == [one for one, _ in turns][4:]


def test_unknown_digits_are_learnt_by_counting_and_kept_in_a_snapshot():
    scores = [*range(10, 300, 10), 1870, 96540]
    tracker, read = Tracker(), []
    for frame, score in enumerate(scores):
        reading = tracker.learner.read(in_runes((score, 150), (999 - frame, 210)))
        tracker.follow(reading, frame / 8, Joystick.NOOP)
        read.append(reading.score)
        if frame % 9 == 0:
            saved, tracker = json.dumps(tracker.save()), Tracker()
            tracker.restore(json.loads(saved))
    assert read == [None] * 20 + scores[20:]


def test_a_score_in_digits_that_are_not_plain_is_doubted():
    def doubts(picture):
        return Tracker().update(Frame(picture, 0.0, ARCADE), Joystick.NOOP).doubts

    picture = paint(full_maze(1, score=1230))
    assert STRANGE_DIGITS not in doubts(picture)
    picture[:22] = written(("SCORE 1230", 20, 16))[:22]
    picture[11, 70] = Ink.WHITE  # A speck, which makes the 3 look like a 5.
    assert STRANGE_DIGITS in doubts(picture)


def test_a_count_in_other_steps_teaches_no_digits():
    assert set(scores_read(in_runes((30 * n, 150)) for n in range(1, 60))) == {None}


def test_a_damaged_glyph_in_a_snapshot_is_refused():
    learner = ScoreLearner()
    learner.watch(in_runes((10, 150)), SETTINGS)
    saved = json.loads(json.dumps(asdict(learner)))
    assert checked(ScoreLearner, saved) == learner
    saved["tails"][0][2][0] = "12"
    with pytest.raises(ValidationError):
        checked(ScoreLearner, saved)


def test_lives_are_counted_above_or_below_and_on_either_side():
    picture = paint(full_maze(1, score=None, lives=3, level_fruits=7))
    assert count_icons(picture) == count_icons(picture[:, ::-1].copy()) == (3, 7)
    assert count_icons(np.roll(picture * (np.arange(288) > 272)[:, None], 20, axis=0)) == (3, 7)


def test_a_pretzel_of_thin_strokes_counts_at_the_end_of_the_row():
    picture = paint(full_maze(1, score=None, lives=2, level_fruits=3))
    left = 80 + np.flatnonzero(picture[272:, 80:].any(axis=0))[0] - 16
    picture[274:286, left : left + 12] = Ink.ORANGE
    picture[276:284, left + 2 : left + 10] = 0
    assert count_icons(picture) == (2, 4)


def test_lettering_is_neither_lives_nor_fruit():
    for ink in (Ink.YELLOW, Ink.RED):
        picture = written(("SCORE 1200  LIVES 2  LEVEL 3", 4, 285), ink=ink)
        assert count_icons(picture) == (None, 0)


@pytest.mark.parametrize(
    ("text", "ink", "banner"),
    [
        ("GAME OVER", Ink.WHITE, Banner.GAME_OVER),
        ("GAME OVER", Ink.YELLOW, Banner.GAME_OVER),
        ("GET READY", Ink.RED, Banner.READY),
        ("PAUSED", Ink.WHITE, None),
    ],
)
def test_a_banner_is_known_by_its_letters_in_any_colour(text, ink, banner):
    canvas = np.pad(written((text, 85, 168), ink=ink), ((0, 0), (MARGIN, MARGIN)))
    assert find_banner(canvas) is banner
