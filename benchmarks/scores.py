"""How well the score is read in fonts and layouts that the reader was not trained on.

    python -m benchmarks.scores

Each game is a panel that counts from 0 to a few thousand, beside a high score, a level and a clock.
The fonts are the families that `tools/train_glyphs.py` leaves out, which must be installed:
Debian's fonts-roboto-unhinted and fonts-urw-base35.
"""

import argparse
from collections import Counter

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from mspacbot.editions.arcade.palette import nearest_colours
from mspacbot.vision.arcade.art import remake_art
from mspacbot.vision.arcade.numbers import read_panel
from mspacbot.vision.arcade.score_learner import ScoreLearner, may_be_misread
from tools.train_glyphs import HELD_OUT, font_families

# Each text has its x and y, and the side by which it is anchored there.
LAYOUTS = {
    "Label above": [
        ("SCORE", 90, 9, "r"),
        ("{score}", 90, 20, "r"),
        ("HIGH SCORE", 216, 9, "r"),
        ("{high}", 216, 20, "r"),
    ],
    "Label before, below the maze": [("Score: {score}", 4, 285, "l"), ("L{level}", 200, 285, "l")],
    "No labels": [
        ("{high}", 4, 14, "l"),
        ("{clock}", 100, 14, "l"),
        ("{score:05}", 220, 14, "r"),
    ],
}
PILLS, LEARNING_PILLS = 150, 40
SCALE = 3
VERDICTS = "right", "absent", "doubted", "wrong"


def picture_of(layout, font, colour, **numbers):
    image = Image.new("RGB", (224 * SCALE, 48 * SCALE))
    for text, x, y, side in layout:
        place = x * SCALE, (y if y < 24 else y - 240) * SCALE
        ImageDraw.Draw(image).text(place, text.format(**numbers), colour, font, anchor=f"{side}s")
    strips = nearest_colours(cv2.resize(np.array(image), (224, 48), interpolation=cv2.INTER_AREA))
    return np.insert(strips, [24] * 240, 0, axis=0)


def play(layout, font, random):
    """For each pill: the score, what was read, and whether that is doubted."""
    colour = [(255, 255, 255), (222, 222, 255), (255, 255, 0), (0, 255, 255)][random.integers(4)]
    learner, settings = ScoreLearner(), remake_art().settings
    score, high = 0, 10 * int(random.integers(500))
    for pill in range(PILLS):
        numbers = {"score": score, "high": max(high, score), "level": 1, "clock": 900 - pill // 6}
        picture = picture_of(layout, font, colour, **numbers)
        settings = learner.watch(picture, settings)
        read = read_panel(picture, settings).score(settings)
        yield score, read, may_be_misread(read, picture, settings)
        score += int(random.choice([10, 20, 50, 200, 1600], p=[0.9, 0.04, 0.02, 0.02, 0.02]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=40, help="for each layout")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    files = [file for family in font_families(HELD_OUT) for file in family]
    random = np.random.default_rng(arguments.seed)
    print("| Layout | Pills | Right | Absent | Wrong, doubted | Wrong, not doubted |")
    print("| --- " * 6 + "|")
    for name, layout in LAYOUTS.items():
        early, late = Counter(), Counter()
        for _ in range(arguments.games):
            font = ImageFont.truetype(random.choice(files), SCALE * random.uniform(9.5, 12))
            for pill, (score, read, is_doubted) in enumerate(play(layout, font, random)):
                fault = "absent" if read is None else "doubted" if is_doubted else "wrong"
                verdict = "right" if read == score else fault
                (early if pill < LEARNING_PILLS else late)[verdict] += 1
        for pills, tally in ((f"The first {LEARNING_PILLS}", early), ("Later", late)):
            shares = (f"{tally[each] / tally.total():.1%}" for each in VERDICTS)
            print(f"| {name} | {pills} | {' | '.join(shares)} |")


if __name__ == "__main__":
    main()
