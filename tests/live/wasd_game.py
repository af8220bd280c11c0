"""An arcade program on W, A, S and D, in a window with no title. `hidden` leaves her out."""

import sys

from mspacbot import Joystick
from mspacbot.bench.simulation import reading_of
from mspacbot.devices.sdl import draw, pygame
from mspacbot.editions.arcade.edition import ARCADE
from mspacbot.editions.arcade.game import SimulatedGame
from mspacbot.vision.arcade.paint import paint

STICKS = {"w": Joystick.UP, "a": Joystick.LEFT, "s": Joystick.DOWN, "d": Joystick.RIGHT}


def show(is_hidden):
    game, clock = SimulatedGame(0), pygame.Clock()
    for _ in range(130):  # Into play, so that the kernels are loaded before the window opens.
        game.advance(Joystick.NOOP)
    pygame.display.init()
    window = pygame.Window("", (2 * ARCADE.width, 2 * ARCADE.height))
    while not pygame.event.get(pygame.QUIT):
        keys = pygame.key.get_pressed()
        game.advance(next((STICKS[key] for key in STICKS if keys[ord(key)]), Joystick.NOOP))
        game.lives, reading = 2, reading_of(game)
        draw(window, ARCADE.to_rgb(paint(reading._replace(player=None) if is_hidden else reading)))
        clock.tick(60)


if __name__ == "__main__":
    show("hidden" in sys.argv)
