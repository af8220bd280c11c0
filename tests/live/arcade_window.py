"""A window with menus like the remake's, and short painted games. It prints what it is sent."""

import json
import time
from itertools import islice, repeat

import numpy as np

from mspacbot.bench.simulation import reading_of
from mspacbot.core.joystick import Joystick
from mspacbot.core.state import Phase
from mspacbot.devices.sdl import draw, pygame
from mspacbot.editions.arcade.edition import ARCADE
from mspacbot.editions.arcade.game import SimulatedGame
from mspacbot.vision.arcade.paint import paint
from mspacbot.vision.arcade.reading import Banner

HOME = ("Pac-Man", "Ms Pac-Man", "Cookie-Man", "Learn")
MODES = ("Play", "Play turbo", "Practice")
RATE = 30
INTERMISSION_SECONDS = 4
WORDS = np.zeros((ARCADE.height, ARCADE.width, 3), np.uint8)
WORDS[100:104, 80:144] = 255


def report(**facts):
    print(json.dumps(facts), flush=True)


def game_scenes(has_intermission):
    game, readings = SimulatedGame(1000, 1), []
    while game.phase is Phase.READY:
        ready = reading_of(game)
        game.advance(Joystick.NOOP)
    for _ in range(60):
        readings.append(reading_of(game))
        game.advance(Joystick.NOOP)
    last = readings[-1]._replace(ghosts=())

    def hold(name, reading, seconds):
        return repeat((name, ARCADE.to_rgb(paint(reading))), round(seconds * RATE))

    yield from hold("game", ready, 2)
    yield from (("game", ARCADE.to_rgb(paint(each))) for each in islice(readings, 0, None, 2))
    if has_intermission:
        # This is shorter than the tracker goes on without a sighting.
        yield from repeat(("fade", WORDS), RATE // 3)
        yield from hold("game", readings[-1], 0.3)
        cleared = last._replace(pills=last.pills & False, power_pills=last.pills & False)
        yield from hold("game", cleared._replace(has_white_walls=True), 1)
        yield from repeat(("intermission", WORDS), INTERMISSION_SECONDS * RATE)
        yield from hold("game", ready._replace(score=last.score, level_fruits=2), 1)
    yield from hold("over", last._replace(player=None, lives=0, banner=Banner.GAME_OVER), 1.5)


class Menus:
    def __init__(self, chosen):
        self.game, self.chosen = None, chosen

    def press(self, key):
        """What is started, if anything."""
        buttons = MODES if self.game else HOME
        if key == "down":
            self.chosen = 0 if self.chosen is None else (self.chosen + 1) % len(buttons)
        elif key == "escape" and self.game:
            self.game = self.chosen = None
        elif key == "return" and self.chosen is not None:
            if self.game:
                return f"{self.game}: {buttons[self.chosen]}"
            self.game, self.chosen = buttons[self.chosen], None
        return None


def show():
    next(game_scenes(False))  # Load the kernels now, or they would hold up the first game.
    pygame.display.init()
    window = pygame.Window("Pac-Man", (2 * ARCADE.width + 40, 2 * ARCADE.height + 40))
    menus, scenes, games = Menus(None), iter(()), 0
    due = time.monotonic()
    while True:
        scene, image = next(scenes, ("menu", WORDS))
        draw(window, np.pad(image, ((10, 10), (10, 10), (0, 0))))
        # On a busy machine a game that ignores the keys must not last long enough to be given up.
        due = max(due + 1 / RATE, time.monotonic() - 0.2)
        time.sleep(max(0.0, due - time.monotonic()))
        for event in pygame.event.get(pygame.KEYDOWN):
            report(scene=scene, key=(key := pygame.key.name(event.key)))
            if scene == "menu" and (started := menus.press(key)):
                report(started=started)
                # It comes back with a button lit, as under a resting pointer.
                menus, scenes, games = Menus(0), game_scenes(games == 0), games + 1


if __name__ == "__main__":
    show()
