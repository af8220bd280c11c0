"""Train the network that names the glyphs of a game's panel. It takes about three minutes.

    python -m tools.train_glyphs [--leave-out REGEX]

It learns from the upright fonts that fontconfig lists, Pillow's two, the dot patterns below and
icons that it draws, each shrunk, stretched, slanted and blurred at random.

The shipped one had Debian's fonts-comic-neue, -dejavu-core, -dejavu-extra, -dotgothic16, -jura,
-lato, -league-spartan, -liberation2, -oxygen, -pc, -pc-extra, -play, -tomsontalks and -urw-base35.
"""

import argparse
import re
import subprocess
from collections import defaultdict
from functools import cache
from itertools import pairwise

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from mspacbot.core.arrays import Box
from mspacbot.vision.arcade.panel import glyphs
from mspacbot.vision.arcade.panel.glyphs import ICON, LOOKALIKES, NAMES, UNKNOWN
from mspacbot.vision.arcade.panel.text import LIT
from mspacbot.vision.place import crop

SAMPLES, HIDDEN, EPOCHS, BATCH = 320_000, (256, 128), 24, 256
HELD_OUT = "Roboto|Bookman"
NO_LETTERING = "Symbol|D050000L|Z003|Math|Display|DSEG"
PIXEL_FONTS, PILLOWS = "Px", ("bitmap", "outline")
DIGITS, STRANGERS = "0123456789", "#%&+<>*"
LETTERS = "CEFHLMNPRTUV" * 2 + "KWXYOISGDBA" + "aceehimnoprrstuvy"
LARGE, TALL = 64, 42
"""The size of font, and then the rows, in which a glyph is drawn before it is shrunk."""
HEAVY_DOTS = {
    "0": "..###.. .#..##. ##...## ##...## ##...## .##..#. ..###..",
    "1": "..##.. .###.. ..##.. ..##.. ..##.. ..##.. ######",
    "2": ".#####. ##...## ....### ..####. .####.. ###.... #######",
    "3": ".###### ....##. ...##.. ..####. .....## ##...## .#####.",
    "4": "...###. ..####. .##.##. ##..##. ####### ....##. ....##.",
    "5": "######. ##..... ######. .....## .....## ##...## .#####.",
    "6": "..####. .##.... ##..... ######. ##...## ##...## .#####.",
    "7": "####### ##...## ....##. ...##.. ..##... ..##... ..##...",
    "8": ".####.. ##...#. ###..#. .####.. #..#### #....## .#####.",
    "9": ".#####. ##...## ##...## .###### .....## ....##. .####..",
}
"""The style of the old arcade machines, which most of these games follow."""
DOTS = {
    "0": [
        ".#####. #....## #....## #....## #....## #....## .#####.",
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
        "#...# #...# #...# ##### ....# ....# ....#",
        "#...# #...# #...# .#### ....# ....# ....#",
        "#..#. #..#. #..#. ##### ...#. ...#. ...#.",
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
    """The files of the families that match, by the first word of their names."""
    command = ["fc-list", ":charset=30-39 41-5a 61-7a:slant=0", "-f", "%{family[0]}\t%{file}\n"]
    families = defaultdict(list)
    for line in sorted(subprocess.check_output(command, text=True).splitlines()):
        family, file = line.split("\t")
        if re.search(pattern, family) and not re.search(NO_LETTERING, family):
            families[family.split()[0]].append(file)
    return families


def one_of(choices, random):
    return choices[random.integers(len(choices))]


def cut_close(levels):
    return crop(levels, Box(*cv2.boundingRect((levels >= LIT).view(np.uint8))))


@cache
def typeset(file, letter, size):
    """A small size is drawn in whole dots, as programs do that have no smoothing."""
    if file == PILLOWS[0]:
        font, size = ImageFont.load_default_imagefont(), 10
    else:
        font = (
            ImageFont.load_default(size) if file == PILLOWS[1] else ImageFont.truetype(file, size)
        )
    page = ImageDraw.Draw(image := Image.new("L", (2 * size, 2 * size)))
    page.fontmode = "L" if size == LARGE else "1"
    page.text((size // 4, 0), letter, 255, font)
    return cut_close(np.array(image)).repeat(LARGE // size, axis=0).repeat(LARGE // size, axis=1)


def dotted(pattern, random):
    """Bold as old machines made it: by drawing each dot again, one to the right."""
    dots = np.array([[255 * (mark == "#") for mark in row] for row in pattern.split()], np.uint8)
    large = np.pad(dots.repeat(6, axis=0).repeat(6, axis=1), 6)
    if dots.shape[1] > 5:
        change = one_of([cv2.erode, cv2.dilate], random)
        return change(large, np.ones(random.integers(1, 4, 2), np.uint8))
    if len(dots) == 7:
        return cv2.dilate(large, np.ones((1, one_of([1, 7, 7], random)), np.uint8))
    return cv2.erode(large, np.ones(random.integers(1, 5, 2), np.uint8))


def drawn(letter, families, random):
    luck = random.random()
    if luck < 0.12 and letter in HEAVY_DOTS:
        large = dotted(HEAVY_DOTS[letter], random)
    elif luck < 0.32 and letter in DOTS:
        large = dotted(one_of(DOTS[letter], random), random)
    else:
        family = PIXEL_FONTS if luck < 0.48 else one_of(list(families), random)
        size = int(random.integers(11, 17)) if 0.5 < luck < 0.6 else LARGE
        large = np.pad(typeset(one_of(families[family], random), letter, size), 4)
        # Few fonts are as thin or as fat as many programs' are.
        change = one_of([cv2.erode, cv2.dilate], random)
        changed = change(large, np.ones(random.integers(1, 6, 2), np.uint8))
        large = changed if luck > 0.7 and changed.sum() > 0.6 * large.sum() else large
    large = cut_close(cv2.normalize(large, None, 255, norm_type=cv2.NORM_INF))
    return cv2.resize(large, (max(large.shape[1] * TALL // len(large), 1), TALL))


def icon(random):
    """A disc with a mouth, a heart, a box, a ghost or a fruit, with a few darker spots."""
    y, x = np.mgrid[-1 : 1 : TALL * 1j, -1 : 1 : TALL * 1j]
    disc, kind, size = np.hypot(x, y) < 1, max(random.integers(-3, 7), 0), random.random()
    mouth = np.abs(y - random.uniform(0, 0.1)) < (0.2 + size) * (x + random.uniform(-0.1, 0.6))
    stalk = (np.abs(x + y * size * 1.5 + 0.3 * size) < 0.12) & (y < 0.2)
    if kind < 3:
        bow = (np.abs(x + y + 1.1) < 0.3) & (np.abs(x - y) < 0.8) & (random.random() < 0.5)
        solid = (disc | bow | (kind == 2)) & ~(mouth & (random.random() < 0.85))
    elif kind == 3:
        solid = (np.hypot(np.abs(x) - 0.48, y + 0.45) < 0.53) | ((np.abs(x) + y < 0.9) & (y > -0.2))
    elif kind == 4:
        solid = disc | ((y > 0) & (y < 0.8 + 0.2 * np.cos(x * (6 + 6 * size))))
    elif kind == 5:
        stalk |= (np.abs(x + 0.4 * y - 0.4) < 0.1) & (y < 0.2)
        ball = random.uniform(0.4, 0.52)
        solid = stalk | (np.hypot(x + 0.5, y - 0.25) < ball) | (np.hypot(x - 0.3, y - 0.5) < ball)
    else:
        solid = stalk | (np.hypot(x * (1 + (size - 0.5) * y), y - 0.2) < 0.8)
    large = solid * 255.0
    for _ in range(random.integers(4)):
        across, down = random.uniform(-0.8, 0.8), random.uniform(-0.9, -0.2)
        large[np.hypot(x - across, y - down) < random.uniform(0.1, 0.25)] *= random.random()
    large = cut_close(large.astype(np.uint8))[:, :: one_of([1, -1], random)]
    return cv2.resize(large, (large.shape[1] * TALL // len(large), TALL))


def worn(large, random):
    """As it may stand in an image: small, off the grid, slanted, warped and soft."""
    rows = random.uniform(6.5, 10) if random.random() < 0.5 else random.uniform(5, 22)
    down, across = rows / TALL, rows / TALL * np.exp(random.normal(0.02, 0.22))
    padded = cv2.copyMakeBorder(large, 12, 12, 18, 18, 0)
    bends = cv2.resize(random.normal(0, 1.3, (5, 5, 2)).astype(np.float32), padded.shape[::-1])
    y, x = np.indices(padded.shape, np.float32)
    slant = random.uniform(0.1, 0.33) * (random.random() < 0.25)
    bent = cv2.remap(padded, x + bends[..., 0] + slant * (y - 33), y + bends[..., 1], 1)
    soft = cv2.GaussianBlur(bent, (0, 0), min(0.2 + random.exponential(0.14), 0.6) / down)
    move = np.array([[across, 0, random.random()], [0, down, random.random()]])
    small = cv2.warpAffine(soft, move, (int(soft.shape[1] * across) + 2, int(len(soft) * down) + 2))
    if small.shape[1] > 12 and random.random() < 0.15:  # A column went to the glyph beside it.
        lit = np.flatnonzero(small.max(axis=0) > small.max() / 2)
        small[:, lit[-random.integers(2)]] //= one_of([2, 255], random)
    gain = random.uniform(230, 320) / max(int(small.max()), 1)
    return cut_close(np.minimum(small * gain, 255).astype(np.uint8))


def sample(families, random):
    def any_of(letters):
        letter = one_of(letters, random)
        return drawn(letter, families, random), letter.upper().translate(LOOKALIKES)

    luck = random.random()
    if luck < 0.01:
        large, name = icon(random)[:, : int(TALL * random.uniform(0.3, 0.55))], UNKNOWN
        large = large[:, :: one_of([1, -1], random)].copy()
    elif luck < 0.11:
        large, name = icon(random), ICON
    elif luck < 0.9:
        large, name = any_of(DIGITS if luck < 0.55 else LETTERS if luck < 0.88 else STRANGERS)
    else:  # Two that touch, or one and a part of the next.
        letters = one_of([DIGITS, DIGITS, LETTERS], random)
        first, second = (icon(random) if luck > 0.99 else any_of(letters)[0] for _ in range(2))
        part = second[:, : int(second.shape[1] * random.uniform(0.6, 1.5)) + 1]
        large = np.hstack([first, np.zeros((TALL, random.integers(1, 7)), np.uint8), part])
        large, name = large[::-1, ::-1].copy() if random.random() < 0.3 else large, UNKNOWN
    return glyphs.shape_of(worn(large, random)), NAMES.index(name if name in NAMES else UNKNOWN)


def train(inputs, names, random):
    """Adam on the cross-entropy, with weight decay."""
    sizes = pairwise([inputs.shape[1], *HIDDEN, len(NAMES)])
    weights = [random.normal(0, 0.1, (rows + 1, size)).astype(np.float32) for rows, size in sizes]
    means, squares = ([np.zeros_like(each) for each in weights] for _ in range(2))
    steps = EPOCHS * len(inputs) // BATCH
    for step in range(steps):
        batch = random.integers(len(inputs), size=BATCH)
        *layers, error = glyphs.layers_of(inputs[batch], weights)
        error[np.arange(BATCH), names[batch]] -= 1
        rate = 0.003 * min(1 - step / steps, (step + 1) / 200)
        for layer, weight, mean, square in [*zip(layers, weights, means, squares, strict=True)][
            ::-1
        ]:
            slope = np.vstack([layer.T @ error, error.sum(axis=0)])
            error = error @ weight[:-1].T * (layer > 0)
            mean += 0.1 * (slope - mean)
            square += 0.005 * (slope**2 - square)
            weight -= rate * (mean / (np.sqrt(square) + 1e-4) + 0.08 * weight)
    return weights


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--leave-out", default=HELD_OUT, metavar="REGEX", help="font families")
    families = font_families(f"^(?!.*({parser.parse_args().leave_out}))")
    if PIXEL_FONTS not in families:
        parser.error("install fonts-pc and the other fonts that are named above")
    families |= {name: [name] for name in PILLOWS}
    cv2.setNumThreads(1)
    random = np.random.default_rng(0)
    shapes, names = zip(*(sample(families, random) for _ in range(SAMPLES)), strict=True)
    inputs, names = np.array([glyphs.inputs_of(shape) for shape in shapes]), np.array(names)
    weights = train(inputs, names, random)
    named = glyphs.layers_of(inputs[::10], weights)[-1].argmax(axis=1)
    print(f"{np.mean(named == names[::10]):.2%} of samples right")
    np.savez_compressed(glyphs.WEIGHTS_FILE, *(each.astype(np.float16) for each in weights))


if __name__ == "__main__":
    main()
