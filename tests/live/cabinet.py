"""A generated game with the arcade machine's screens, on a desktop that has a clock of its own.

The game is on its side, and its keys go by the screen. It shows a demo and a title in turn until it
is given a coin. Its first maze is cleared early. An intermission and a second maze follow, and then
a broken screen. Time passes only while the bot sleeps or waits, so load changes nothing.
"""

from functools import cache
from itertools import product

import cv2
import numpy as np

from mspacbot.core.arrays import Box
from mspacbot.core.joystick import Joystick
from mspacbot.core.state import Phase
from mspacbot.devices.desktop.interface import Window
from tests.vision.generated_games import generated_game, steered

RATE, PILLS = 30, 12
DEMO_SECONDS, TITLE_SECONDS, INTERMISSION_SECONDS = 4, 4, 2
STICKS = {"right": Joystick.UP, "down": Joystick.RIGHT, "left": Joystick.DOWN, "up": Joystick.LEFT}
WORDS = 255, 184, 81


class Cabinet:
    """It stands in for the desktop, for the keyboard, and for the functions of `time`."""

    is_under_modifier = False

    def __init__(self, seed, joined_at=0.0, demo_words="GAME OVER"):
        self._demo_words = demo_words
        self.seed, self.shape = seed, generated_game(seed)[1].image().shape
        self.window = Window(1, "MAME: Cabinet", Box(0, 0, *self.shape[:2]), program="mame")
        self.held, self.presses, self.score = frozenset(), [], None
        self._now, self._frames, self._scenes = 0.0, 0, self._show()
        self.sleep(joined_at)

    def now(self):
        return self._now

    def sleep(self, seconds):
        self._now += seconds
        while self._frames <= self._now * RATE:
            self.scene, self._draw = next(self._scenes)
            self._frames += 1

    def wait_for_drawing(self, window, seconds):
        if not seconds:
            return None
        self.sleep((self._frames + 0.01) / RATE - self._now)
        return self._now

    def grab(self, window, area):
        image = np.rot90(self._draw(), -1)[area.top :, area.left :][: area.height, : area.width]
        return cv2.cvtColor(image, cv2.COLOR_RGB2BGRA).tobytes()

    def windows(self):
        return [self.window]

    def box(self, window):
        return window.box

    def capturable(self, window, area):
        return area

    def obstacle(self, window, area):
        return None

    obstacle_to_grab = obstacle

    def hold(self, names):
        self.presses += [(self.scene, name) for name in set(names) - self.held]
        self.held = frozenset(names)

    def release_all(self):
        self.hold(())

    def _show(self):
        """Yields the name of each frame's scene, and a function that draws it."""
        for scene in self._attract():
            if "5" in self.held:
                break
            yield scene
        while "1" not in self.held:
            yield "coin", lambda: self._words("PUSH START")
        game, screen = generated_game(self.seed)
        yield from self._level(game, screen)
        yield from (
            [("intermission", lambda: self._words("THEY MEET"))] * INTERMISSION_SECONDS * RATE
        )
        while game.phase is Phase.LEVEL_CLEAR:
            game.advance(Joystick.NOOP)
        yield from self._level(game, screen)
        self.score = game.score
        rubbish = np.random.default_rng(0).integers(0, 2, (40, 40, 3), np.uint8) * 255
        while True:
            yield "broken", lambda: cv2.resize(rubbish, self.shape[1::-1], interpolation=0)

    def _attract(self):
        while True:
            yield from self._demo()
            yield from [("title", cache(self._title))] * TITLE_SECONDS * RATE

    def _demo(self):
        game, screen = generated_game(self.seed)
        while game.phase is Phase.READY:
            game.advance(Joystick.NOOP)
        rows, columns = game.board.floor.shape
        is_open = game.board.floor[:, columns // 2 - 4 : columns // 2 + 4].all(axis=1)
        row = min(np.flatnonzero(is_open), key=lambda row: abs(row - 0.56 * rows))
        x, y = screen.tiles.to_pixels(columns / 2 - 4, row + 0.4)
        size = cv2.getFontScaleFromHeight(0, round(0.9 * screen.tiles.height))

        def draw():
            place = round(x), round(y)
            return cv2.putText(screen.image(), self._demo_words, place, 0, size, (255, 0, 0), 2)

        shown = game.frames
        for _ in steered(game, game.frames + 60 * DEMO_SECONDS):
            while shown <= game.frames:
                shown += 60 // RATE
                yield "demo", draw

    def _level(self, game, screen):
        def draw():
            image = screen.image()
            if game.phase is Phase.LEVEL_CLEAR and game.phase_seconds % 0.5 > 0.25:
                image[cv2.inRange(image, (0, 0, 100), (99, 99, 255)) > 0] = 255  # Its walls flash.
            return image

        while game.phase is not Phase.LEVEL_CLEAR or game.phase_seconds < 1:
            stick = next((STICKS[key] for key in self.held if key in STICKS), Joystick.NOOP)
            for _ in range(60 // RATE):
                game.advance(stick)
            if len(game.eaten) >= PILLS / game.level and game.phase is Phase.PLAY:
                game.eaten += np.argwhere(game.pills | game.power_pills)[:, ::-1].tolist()
                game.pills[:] = game.power_pills[:] = False
                game.phase, game.phase_seconds = Phase.LEVEL_CLEAR, 0.0
            yield "game", draw

    def _words(self, text):
        return cv2.putText(np.zeros(self.shape, np.uint8), text, (70, 230), 0, 0.6, WORDS)

    def _title(self):
        image = self._words("MS PAC-MAN")
        for x, y in product(range(60, 196, 4), range(88, 156, 4)):
            if x in (60, 192) or y in (88, 152):
                image[y : y + 2, x : x + 2] = 255, 0, 0
        return image
