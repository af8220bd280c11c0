"""An arcade program on W, A, S and D, in a window with no title.

`hidden` leaves her out. `menu` shows no game until Enter is pressed.
"""

import sys

from mspacbot import Joystick
from mspacbot.bench.simulation import reading_of
from mspacbot.devices.sdl import draw, pygame
from mspacbot.editions.arcade.edition import ARCADE
from mspacbot.editions.arcade.game import SimulatedGame
from mspacbot.vision.arcade.paint import paint

STICKS = {"w": Joystick.UP, "a": Joystick.LEFT, "s": Joystick.DOWN, "d": Joystick.RIGHT}


def show(is_hidden, has_menu):
    game, clock = SimulatedGame(0), pygame.Clock()
    for _ in range(130):  # Into play, so that the kernels are loaded before the window opens.
        game.advance(Joystick.NOOP)
    pygame.display.init()
    window = pygame.Window("", (2 * ARCADE.width, 2 * ARCADE.height))
    while has_menu and getattr(pygame.event.wait(), "key", None) != pygame.K_RETURN:
        draw(window, 0 * ARCADE.to_rgb(paint(reading_of(game))))
    while not pygame.event.get(pygame.QUIT):
        keys = pygame.key.get_pressed()
        game.advance(next((STICKS[key] for key in STICKS if keys[ord(key)]), Joystick.NOOP))
        game.lives, reading = 2, reading_of(game)
        draw(window, ARCADE.to_rgb(paint(reading._replace(player=None) if is_hidden else reading)))
        clock.tick(60)


if __name__ == "__main__":
    show("hidden" in sys.argv, "menu" in sys.argv)
