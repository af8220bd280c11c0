"""Train the network that names the glyphs of an arcade program's panel.

    python -m tools.train_glyphs [--leave-out REGEX]

It learns from the upright fonts that fontconfig lists, the dot patterns below and the remake's
digits, each shrunk, stretched and blurred at random. The shipped one left out the families that
`benchmarks/scores.py` is measured on, and had Debian's fonts-dejavu-core,
fonts-dejavu-extra, fonts-noto-extra and fonts-urw-base35.
"""

import argparse
import re
import subprocess
from collections import defaultdict
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import ImageFont

from mspacbot.vision.arcade import glyphs
from mspacbot.vision.arcade.art import remake_templates
from mspacbot.vision.arcade.glyphs import (
    LOOKALIKES,
    NAMES,
    UNKNOWN,
    chances_of,
    inputs_of,
    shape_of,
)
from mspacbot.vision.arcade.text import cut_close

SAMPLES, HIDDEN, EPOCHS, BATCH = 240_000, 192, 24, 256
HELD_OUT = "Roboto|Nimbus|Bookman"
NO_LETTERING = "Symbol|D050000L|Z003|Math|Display"
DIGITS, LETTERS, STRANGERS = "0123456789", "ACEFHLMNPRTUVOIS:acehmnprtuvi", "KWXYkwxy#%&+=<>/"
TALL = 42
"""Rows in which a glyph is drawn before it is shrunk."""
DOTS = {
    "0": [
        ".###. #...# #...# #...# #...# #...# .###.",
        ".###. #...# #..## #.#.# ##..# #...# .###.",
        "..#.. .#.#. #...# #...# #...# .#.#. ..#..",
        "### #.# #.# #.# ###",
    ],
    "1": [
        "..#.. .##.. ..#.. ..#.. ..#.. ..#.. .###.",
        "..#.. .##.. #.#.. ..#.. ..#.. ..#.. #####",
        ".#. ##. .#. .#. ###",
        ".# ## .# .# .#",
        "# # # # #",
    ],
    "2": [
        ".###. #...# ....# ...#. ..#.. .#... #####",
        ".###. #...# ....# .###. #.... #.... #####",
        "### ..# ### #.. ###",
    ],
    "3": [
        ".###. #...# ....# ..##. ....# #...# .###.",
        "##### ...#. ..#.. ...#. ....# #...# .###.",
        "####. ....# ....# .###. ....# ....# ####.",
        "### ..# ### ..# ###",
        "### ..# .## ..# ###",
    ],
    "4": [
        "...#. ..##. .#.#. #..#. ##### ...#. ...#.",
        "#..#. #..#. #..#. #..#. ##### ...#. ...#.",
        "#.# #.# ### ..# ..#",
    ],
    "5": ["##### #.... ####. ....# ....# #...# .###.", "### #.. ### ..# ###"],
    "6": [
        "..##. .#... #.... ####. #...# #...# .###.",
        ".###. #...# #.... ####. #...# #...# .###.",
        "### #.. ### #.# ###",
    ],
    "7": [
        "##### ....# ...#. ..#.. .#... .#... .#...",
        "##### #...# ....# ...#. ..#.. ..#.. ..#..",
        "### ..# ..# ..# ..#",
    ],
    "8": [".###. #...# #...# .###. #...# #...# .###.", "### #.# ### #.# ###"],
    "9": [
        ".###. #...# #...# .#### ....# ...#. .##..",
        ".###. #...# #...# .#### ....# #...# .###.",
        "### #.# ### ..# ###",
    ],
    "A": ["..#.. .#.#. #...# #...# ##### #...# #...#", ".###. #...# #...# ##### #...# #...# #...#"],
    "C": [".###. #...# #.... #.... #.... #...# .###.", "..##. .#..# #.... #.... #.... .#..# ..##."],
    "E": ["##### #.... #.... ####. #.... #.... #####"],
    "F": ["##### #.... #.... ####. #.... #.... #...."],
    "H": ["#...# #...# #...# ##### #...# #...# #...#"],
    "I": ["##### ..#.. ..#.. ..#.. ..#.. ..#.. #####"],
    "L": ["#.... #.... #.... #.... #.... #.... #####"],
    "M": ["#...# ##.## #.#.# #.#.# #...# #...# #...#"],
    "N": ["#...# ##..# #.#.# #..## #...# #...# #...#"],
    "P": ["####. #...# #...# #...# ####. #.... #...."],
    "R": ["####. #...# #...# ####. #.#.. #..#. #...#", "####. #...# #...# #..## ####. #.##. #..##"],
    "S": [".###. #...# #.... .###. ....# #...# .###."],
    "T": ["##### ..#.. ..#.. ..#.. ..#.. ..#.. ..#.."],
    "U": ["#...# #...# #...# #...# #...# #...# .###."],
    "V": ["#...# #...# #...# #...# #...# .#.#. ..#..", "#...# #...# #...# ##.## .###. .###. ..#.."],
}


def font_families(pattern):
    """The files of each family whose name matches."""
    command = ["fc-list", ":charset=30-39 41-5a 61-7a:slant=0", "-f", "%{family[0]}\t%{file}\n"]
    families = defaultdict(list)
    for line in sorted(subprocess.check_output(command, text=True).splitlines()):
        family, file = line.split("\t")
        if re.search(pattern, family) and not re.search(NO_LETTERING, family):
            families[family].append(file)
    return list(families.values())


@cache
def typeset(file, letter):
    mask = ImageFont.truetype(file, 1.4 * TALL).getmask(letter)
    return np.array(mask, np.uint8).reshape(mask.size[::-1])


def dotted(pattern, random):
    """Bold as old machines made it: by drawing each dot again, one to the right."""
    dots = np.array([[255 * (mark == "#") for mark in row] for row in pattern.split()], np.uint8)
    large = np.pad(dots.repeat(6, axis=0).repeat(6, axis=1), 6)
    if len(dots) == 7:
        return cv2.dilate(large, np.ones((1, random.choice([1, 7])), np.uint8))
    return cv2.erode(large, np.ones(random.integers(1, 4, 2), np.uint8))


def drawn(letter, families, random):
    luck = random.random()
    if luck < 0.1 and letter in DIGITS:
        large = remake_templates()[f"digit_{letter}"][..., 0].repeat(6, axis=0).repeat(6, axis=1)
    elif luck < 0.4 and letter in DOTS:
        large = dotted(random.choice(DOTS[letter]), random)
    else:
        files = families[random.integers(len(families))]
        large = typeset(files[random.integers(len(files))], letter)
    if luck > 0.75:  # Few fonts are thin, but many programs' are.
        thinner = cv2.erode(np.pad(large, 2), np.ones((2, 3), np.uint8))
        large = thinner if thinner.sum() > 0.55 * large.sum() else large
    large = cut_close(large)
    return cv2.resize(large, (max(large.shape[1] * TALL // len(large), 1), TALL))


def worn(large, random):
    """As it may stand in a picture: small, off the grid, soft, and in the palette's few levels."""
    rows = random.uniform(6.5, 9) if random.random() < 0.6 else random.uniform(5, 14)
    down, across = rows / TALL, rows / TALL * random.uniform(0.68, 1.3)
    blur = (0.25 + random.exponential(0.12)) / down
    soft = cv2.GaussianBlur(
        cv2.copyMakeBorder(large, 12, 12, 12, 12, 0), (0, 0), min(blur, 0.6 / down)
    )
    move = np.array([[across, 0, random.random()], [0, down, random.random()]])
    small = cv2.warpAffine(soft, move, (int(soft.shape[1] * across) + 2, int(len(soft) * down) + 2))
    if small.shape[1] > 8 and random.random() < 0.15:  # A column went to the glyph beside it.
        lit = np.flatnonzero(small.max(axis=0) > small.max() / 2)
        small[:, lit[-random.integers(2)]] //= random.choice([2, 255]).astype(np.uint8)
    gain = random.uniform(170, 310) / max(int(small.max()), 1)
    return cut_close(np.minimum(np.rint(small * gain / 64) * 64, 255).astype(np.uint8))


def sample(families, random):
    def any_of(letters):
        letter = letters[random.integers(len(letters))]
        return drawn(letter, families, random), letter.upper().translate(LOOKALIKES)

    luck = random.random()
    large, name = any_of(DIGITS if luck < 0.58 else LETTERS if luck < 0.88 else STRANGERS)
    if luck > 0.91:  # Two that touch, or one and a part of the next.
        first, second = any_of(DIGITS)[0], any_of(DIGITS)[0]
        part = second[:, : int(second.shape[1] * random.uniform(0.6, 1.5)) + 1]
        large = np.hstack([first, np.zeros((TALL, random.integers(2, 7)), np.uint8), part])
        large = large[::-1, ::-1].copy() if random.random() < 0.3 else large
    return shape_of(worn(large, random)), NAMES.index(name if name in NAMES else UNKNOWN)


def train(inputs, names, random):
    """Adam on the cross-entropy, with weight decay."""
    sizes = (inputs.shape[1], HIDDEN), HIDDEN, (HIDDEN, len(NAMES)), len(NAMES)
    weights = [random.normal(0, 0.1, size).astype(np.float32) for size in sizes]
    means, squares = ([np.zeros_like(each) for each in weights] for _ in range(2))
    steps = EPOCHS * len(inputs) // BATCH
    for step in range(steps):
        batch = random.integers(len(inputs), size=BATCH)
        seen = inputs[batch]
        hidden = np.maximum(seen @ weights[0] + weights[1], 0)
        error = chances_of(seen, weights)
        error[np.arange(BATCH), names[batch]] -= 1
        back = error @ weights[2].T * (hidden > 0)
        slopes = seen.T @ back, back.sum(axis=0), hidden.T @ error, error.sum(axis=0)
        rate = 0.004 * min(1 - step / steps, (step + 1) / 200)
        for weight, slope, mean, square in zip(weights, slopes, means, squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.005 * (slope**2 - square)
            weight -= rate * (mean / (np.sqrt(square) + 1e-4) + 0.05 * weight)
    return weights


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--leave-out", default=HELD_OUT, metavar="REGEX", help="font families")
    families = font_families(f"^(?!.*({parser.parse_args().leave_out}))")
    cv2.setNumThreads(1)
    random = np.random.default_rng(0)
    shapes, names = zip(*(sample(families, random) for _ in range(SAMPLES)), strict=True)
    inputs, names = inputs_of(list(shapes)).astype(np.float32), np.array(names)
    weights = train(inputs, names, random)
    print(f"{np.mean(chances_of(inputs, weights).argmax(axis=1) == names):.2%} of samples right")
    file = Path(glyphs.__file__).with_name(glyphs.WEIGHTS_FILE)
    np.savez_compressed(file, *(each.astype(np.float16) for each in weights))


if __name__ == "__main__":
    main()
