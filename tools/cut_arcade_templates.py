"""Cut the arcade game's sprite and digit templates out of labelled clips at scale 2.

    python tools/cut_arcade_templates.py CLIP.mkv...

A sprite with nothing behind it gives the same cut wherever it is, so the cuts that turn up in most
places are kept. Fruit that is seldom clear of pills is enlarged from the row below the maze.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np

from mspacbot.devices.files import read_images
from mspacbot.editions.scoring import FRUITS
from mspacbot.vision.arcade.art import CENTRE_X, CENTRE_Y, SIZE, remake_art
from mspacbot.vision.arcade.numbers import DIGIT_HEIGHT, DIGIT_WIDTH
from mspacbot.vision.profiles import shipped_folder

FOLDER = shipped_folder() / "remake" / "templates"
WAYS = {"U": "up", "R": "right", "D": "down", "L": "left"}
POSES = {"player": 3, "ghost": 2, "edible": 2, "flashing": 2}
FEWEST_PLACES = 10
# Measured: the row of fruit is drawn at 0.85 of full size, from the cherry leftwards.
ICON_SCALE, CHERRY_X, ROW_Y = 0.85, 200, 280


def cut(image, left, top, width=SIZE, height=SIZE):
    """At scale 2, on the reader's grid: half a pixel left of the labels' and half a pixel below."""
    return image[2 * top + 1 :, 2 * left - 1 :][: 2 * height, : 2 * width]


def sprites_of(label):
    if label["phase"] == "play":
        yield f"player_{WAYS[label['pac']['dir']]}", label["pac"]
    for ghost in label["ghosts"]:
        way = WAYS[ghost["face"]]
        names = {"blue": "edible", "white": "flashing", "eyes": f"eyes_{way}"}
        if ghost["name"] == "blinky":
            names["normal"] = f"ghost_{way}"
        if ghost["look"] in names:
            yield names[ghost["look"]], ghost
    if label["fruit"]:
        yield label["fruit"]["name"], label["fruit"]


def fruit_from_row(image, index):
    x, y = 2 * (CHERRY_X - index * SIZE * ICON_SCALE), 2 * ROW_Y
    corner = ICON_SCALE * (SIZE - 0.5) + 0.5
    to_image = np.array([[ICON_SCALE, 0, x - corner], [0, ICON_SCALE, y - corner]])
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(image, to_image, (2 * SIZE, 2 * SIZE), flags=flags)


def save(name, image):
    small = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    cv2.imwrite(str(FOLDER / f"{name}.png"), small[..., ::-1])


def main():
    places = defaultdict(lambda: defaultdict(set))
    for clip in map(Path, sys.argv[1:]):
        labels = map(json.loads, clip.with_suffix(".jsonl").read_text().splitlines())
        for (image, _), label in zip(read_images(clip), labels, strict=True):
            for name, sprite in sprites_of(label):
                if SIZE < sprite["x"] < 224 - SIZE:
                    pixels = cut(image, sprite["x"] - CENTRE_X, sprite["y"] - CENTRE_Y).tobytes()
                    places[name][pixels].add((clip, sprite["x"], sprite["y"]))
            if label["score"] < 100:
                left, top = remake_art().settings.score
                box = left - DIGIT_WIDTH, top, DIGIT_WIDTH, DIGIT_HEIGHT
                save(f"digit_{label['score'] // 10}", cut(image, *box))
            if label["level"] >= len(FRUITS):
                with_every_fruit = image
    for index, name in enumerate(FRUITS):
        save(f"{name}_0", fruit_from_row(with_every_fruit, index))
    for name, cuts in sorted(places.items()):
        poses = POSES.get(name.split("_")[0], 1)
        commonest = sorted(cuts, key=lambda pixels: -len(cuts[pixels]))[:poses]
        print(name, "seen in", [len(cuts[pixels]) for pixels in commonest], "places")
        if len(cuts[commonest[-1]]) < FEWEST_PLACES:
            continue
        for pose, pixels in enumerate(sorted(commonest, key=sum)):
            image = np.frombuffer(pixels, np.uint8).reshape(2 * SIZE, 2 * SIZE, 3)
            save(f"{name}_{pose}", image)


if __name__ == "__main__":
    main()
