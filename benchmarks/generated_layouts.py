"""The game as it might appear on someone's desktop, for benchmarks and tests."""

import random
from dataclasses import dataclass

import cv2
import numpy as np

from mspacbot.agents.registry import create_agent
from mspacbot.bench.memory import Memory, set_lives, skip_level
from mspacbot.core.frame import Frame
from mspacbot.core.joystick import Joystick
from mspacbot.core.state import Phase
from mspacbot.devices.console import Console
from mspacbot.editions.atari.edition import ATARI
from mspacbot.editions.atari.palette import PALETTE
from mspacbot.loop import Pipeline

_LEVEL_FRAMES = 900
_FILTERS = (cv2.INTER_NEAREST, cv2.INTER_NEAREST_EXACT, cv2.INTER_LINEAR, cv2.INTER_CUBIC)


def play_clips(seed, length, gap=25):
    """Endless runs of (picture, memory drawn, memory now) from play, over the first 8 levels.

    The untuned `classic` plays, so that the clips stay the same when agents are tuned.
    """
    while True:
        console, pipeline = Console(seed, sticky=0.25), Pipeline(create_agent("classic", "paper"))
        stick, clip, played, level = Joystick.NOOP, [], 0, 1
        while level <= 8 and not console.is_over:
            drawn = Memory.of(console)
            console.advance(stick)
            now, picture = Memory.of(console), console.ale.getScreen()
            if console.frames % 3 == 0:
                stick = pipeline.step(
                    Frame(picture, console.frames / 60, ATARI), stick
                ).decision.move
            if now.phase is Phase.READY:
                set_lives(console, 2)
            if not drawn.phase is now.phase is Phase.PLAY:
                clip = []
                continue
            clip.append((picture, drawn, now))
            if len(clip) == length + gap:
                yield clip[gap:]
                clip = []
            if (played := played + 1) % _LEVEL_FRAMES == 0:
                skip_level(console)
                level += 1
        seed += 1


def clutter(chance, width, height):
    """A wallpaper under windows full of text, icons and pictures."""
    noise = np.random.default_rng(chance.getrandbits(32))

    def photo(across, down):
        detail = chance.choice((1, 2, 8, 60))
        coarse = noise.integers(0, 256, (detail, detail, 3), dtype=np.uint8)
        return cv2.resize(coarse, (across, down), interpolation=cv2.INTER_CUBIC)

    def colour():
        return chance.choice([(0, 28, 136), (228, 111, 111), *[tuple(chance.randbytes(3))] * 6])

    desktop = photo(width, height)
    for _ in range(chance.randint(3, 14)):
        x, y = chance.randrange(width), chance.randrange(height)
        window = desktop[y : y + chance.randint(80, 700), x : x + chance.randint(100, 900)]
        down, across, _ = window.shape
        window[:] = photo(across, down) if chance.random() < 0.25 else colour()
        window[:22] = colour()
        for line in range(40, down, chance.choice((18, 30, 400))):
            text = "".join(chance.choices("abcdefghij klmnop 0123 []#", k=across // 10))
            cv2.putText(window, text, (6, line), 0, 0.5, colour(), 1, cv2.LINE_AA)
        for _ in range(chance.choice((0, 0, 20))):
            corner = np.array([chance.randrange(across), chance.randrange(down)])
            cv2.rectangle(window, corner, corner + chance.randint(12, 48), colour(), -1)
    return desktop


def shifted_palette(chance):
    """Hue, saturation, gamma, each channel's gain and the black level, all changed at once."""
    turn = cv2.Rodrigues(np.full(3, np.radians(chance.uniform(-25, 25)) / np.sqrt(3)))[0]
    colours = PALETTE / 255 @ turn
    grey = colours.mean(axis=1, keepdims=True)
    colours = np.clip(grey + (colours - grey) * chance.uniform(0.7, 1.2), 0, 1)
    colours = colours ** chance.uniform(0.8, 1.25) * [chance.uniform(0.8, 1.1) for _ in range(3)]
    return np.clip(colours * 255 + chance.uniform(0, 20), 0, 255).astype(np.uint8)


@dataclass
class Layout:
    left: int = 40
    top: int = 30
    width: int = 480
    height: int = 420
    filter: int = cv2.INTER_NEAREST_EXACT
    blur: float = 0.0
    """A standard deviation, in the game's pixels."""
    jpeg_quality: int | None = None
    palette: np.ndarray | None = None
    desktop: np.ndarray | None = None

    @classmethod
    def random(cls, seed):
        chance = random.Random(seed)
        width, height = round(160 * chance.uniform(1, 6)), round(210 * chance.uniform(1, 6))
        size = chance.choice([(1280, 1024), (1920, 1080), (1366, 768)])
        size = max(size[0], width), max(size[1], height + 20)
        return cls(
            chance.randint(0, size[0] - width),
            chance.randint(0, size[1] - height),
            width,
            height,
            chance.choice(_FILTERS),
            chance.choice((0, chance.uniform(0.1, 0.6))),
            chance.choice((None, chance.randint(70, 95), chance.randint(70, 95))),
            shifted_palette(chance) if chance.random() < 0.8 else None,
            clutter(chance, *size),
        )

    @property
    def place(self):
        return np.array([self.left, self.top, self.width / 160, self.height / 210])

    def trim_desktop(self):
        """Drop what lies right of the game and below it, so that each frame is quicker to make."""
        self.desktop = self.desktop[: self.top + self.height + 16, : self.left + self.width + 16]

    def show(self, picture):
        """The whole desktop, with `picture` on it."""
        return self.show_rgb((PALETTE if self.palette is None else self.palette)[picture])

    def show_rgb(self, native):
        if self.desktop is None:
            size = (self.top + self.height + 30, self.left + self.width + 40, 3)
            self.desktop = np.full(size, 70, dtype=np.uint8)
        image = self.desktop.copy()
        right, bottom = self.left + self.width, self.top + self.height
        game = cv2.resize(native, (self.width, self.height), interpolation=self.filter)
        if self.blur:
            across, down = self.blur * self.place[2:]
            game = cv2.GaussianBlur(game, (0, 0), across, sigmaY=down)
        image[self.top : bottom, self.left : right] = game
        if self.jpeg_quality:
            image[:] = through_jpeg(image, self.jpeg_quality)
        return image


def through_jpeg(image, quality):
    encoded = cv2.imencode(
        ".jpg", cv2.cvtColor(image, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, quality]
    )[1]
    return cv2.imdecode(encoded, cv2.IMREAD_COLOR_RGB)
