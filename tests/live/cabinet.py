"""A generated game with the arcade machine's screens, on its side, whose keys go by the screen.

It shows a demo, and then a title until it is given a coin. Its first maze is cleared early.
An intermission and a second maze follow, and then a broken screen. It prints what it is sent.

    SDL_VIDEO_X11_WMCLASS=mame python -m tests.live.cabinet [--no-demo]
"""

import json
import sys
import time
from itertools import product

import cv2
import numpy as np

from mspacbot.core.joystick import Joystick
from mspacbot.core.state import Phase
from mspacbot.devices.sdl import draw, pygame
from tests.vision.generated_games import generated_game

TITLE, SEED, PILLS, RATE = "MAME: Cabinet", 1052, 12, 30
STICKS = {
    pygame.K_RIGHT: Joystick.UP,
    pygame.K_DOWN: Joystick.RIGHT,
    pygame.K_LEFT: Joystick.DOWN,
    pygame.K_UP: Joystick.LEFT,
}


def report(**facts):
    print(json.dumps(facts), flush=True)


class Cabinet:
    def __init__(self):
        self.keys, self.shape = [], generated_game(SEED)[1].image().shape

    def scenes(self):
        yield from () if "--no-demo" in sys.argv else self.demo()
        yield from self.hold("title", self.title(), 120, until="5")
        yield from self.hold("coin", self.words("PUSH START"), 60, until="1")
        game, screen = generated_game(SEED)
        yield from self.level(game, screen)
        yield from self.hold("intermission", self.words("THEY MEET"), 1)
        while game.phase is Phase.LEVEL_CLEAR:
            game.advance(Joystick.NOOP)
        yield from self.level(game, screen)
        report(score=game.score)
        rubbish = np.random.default_rng(0).integers(0, 2, (40, 40, 3), np.uint8) * 255
        yield from self.hold("broken", cv2.resize(rubbish, self.shape[1::-1], interpolation=0), 20)

    def demo(self):
        game, screen = generated_game(SEED)
        while game.phase is Phase.READY:
            game.advance(Joystick.NOOP)
        while game.frames < 300:
            for _ in range(2):
                game.advance(Joystick.LEFT)
            image, height = screen.image(), screen.tiles.height
            row = np.flatnonzero(game.board.floor.mean(axis=1) > 0.5)[-1]
            x, y = screen.tiles.to_pixels(game.board.floor.shape[1] / 2 - 4, row + 0.4)
            size = cv2.getFontScaleFromHeight(0, round(0.9 * height))
            cv2.putText(image, "GAME OVER", (round(x), round(y)), 0, size, (255, 0, 0), 2)
            yield "demo", image

    def level(self, game, screen):
        while game.phase is not Phase.LEVEL_CLEAR or game.phase_seconds < 1:
            pressed = pygame.key.get_pressed()
            stick = next((it for key, it in STICKS.items() if pressed[key]), Joystick.NOOP)
            for _ in range(2):
                game.advance(stick)
            if len(game.eaten) >= PILLS / game.level and game.phase is Phase.PLAY:
                game.eaten += np.argwhere(game.pills | game.power_pills)[:, ::-1].tolist()
                game.pills[:] = game.power_pills[:] = False
                game.phase, game.phase_seconds = Phase.LEVEL_CLEAR, 0.0
            image = screen.image()
            if game.phase is Phase.LEVEL_CLEAR and game.phase_seconds % 0.5 > 0.25:
                image[cv2.inRange(image, (0, 0, 100), (99, 99, 255)) > 0] = 255  # Its walls flash.
            yield "game", image

    def hold(self, scene, image, seconds, until=None):
        for _ in range(round(seconds * RATE)):
            if until not in self.keys:
                yield scene, image

    def words(self, text):
        return cv2.putText(np.zeros(self.shape, np.uint8), text, (70, 230), 0, 0.6, (255, 184, 81))

    def title(self):
        image = self.words("MS PAC-MAN")
        for x, y in product(range(60, 196, 4), range(88, 156, 4)):
            if x in (60, 192) or y in (88, 152):
                image[y : y + 2, x : x + 2] = 255, 0, 0
        return image


def show():
    cabinet = Cabinet()
    pygame.display.init()
    window, due = pygame.Window(TITLE, cabinet.shape[:2]), time.monotonic()
    for scene, image in cabinet.scenes():
        draw(window, np.rot90(image, -1))
        due = max(due + 1 / RATE, time.monotonic() - 0.2)
        time.sleep(max(0.0, due - time.monotonic()))
        for event in pygame.event.get(pygame.KEYDOWN):
            cabinet.keys.append(pygame.key.name(event.key))
            report(scene=scene, key=cabinet.keys[-1])


if __name__ == "__main__":
    show()
