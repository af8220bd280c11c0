"""A window beside the game that shows what the bot reads and plans."""

import os
import time
from collections.abc import Callable
from typing import Self

from mspacbot.core.arrays import Box
from mspacbot.core.edition import Edition
from mspacbot.core.step import Step
from mspacbot.devices.desktop import overlap
from mspacbot.devices.sdl import draw, pygame
from mspacbot.editions.registry import EDITIONS
from mspacbot.replay.draw import draw_layers

_TITLE = "mspacbot: layers"
_SCALES = (3, 2, 1)
_MARGIN = 40
"""Pixels left for the title bar and the borders of the game's window."""
_REDRAW_SECONDS = 1 / 15
_PARKED = Box(-30_000, -30_000, 1, 1)
"""Off the screen, since SDL may take the focus when it shows a hidden window."""


class LayersWindow:
    """It keeps beside the game's window, and hides when no monitor has room there."""

    def __init__(
        self,
        game_box: Callable[[], Box | None],
        monitors: list[Box],
        say: Callable[[str], None],
    ) -> None:
        self._game_box, self._monitors, self._say = game_box, monitors, say
        self._place: Box | None = _PARKED
        self._due = 0.0
        # On X11 a window manager focuses a new window, unless it is told to keep its hands off.
        os.environ["SDL_X11_FORCE_OVERRIDE_REDIRECT"] = "1"
        os.environ["SDL_WINDOW_NO_ACTIVATION_WHEN_SHOWN"] = "1"
        pygame.display.init()
        self._window = pygame.Window(_TITLE, (1, 1), position=_PARKED[:2], borderless=True)

    def show(self, step: Step) -> None:
        if time.monotonic() < self._due:
            return
        self._due = time.monotonic() + _REDRAW_SECONDS
        pygame.event.clear()
        edition = EDITIONS[step.state.edition]
        if self._keep_beside_the_game(edition):
            draw(self._window, draw_layers(step, self._window.size[0] // edition.width))

    def _keep_beside_the_game(self, edition: Edition) -> bool:
        game = self._game_box()
        place = game and place_beside(game, self._monitors, edition)
        if place != self._place:
            self._place = place
            left, top, width, height = place or _PARKED
            self._window.size, self._window.position = (width, height), (left, top)
            if game and not place:
                self._say("--show has no room beside the game. Move or shrink the game.")
        return place is not None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._window.destroy()


def place_beside(game: Box, monitors: list[Box], edition: Edition) -> Box | None:
    """The largest place for the layers that lies on one monitor and leaves `game` free."""
    for scale in _SCALES:
        width, height = scale * edition.width, scale * edition.height
        corners = (
            (game.left + game.width + _MARGIN, game.top),
            (game.left - _MARGIN - width, game.top),
            (game.left, game.top + game.height + _MARGIN),
            (game.left, game.top - _MARGIN - height),
        )
        for left, top in corners:
            for monitor in monitors:
                x = max(monitor.left, min(left, monitor.left + monitor.width - width))
                y = max(monitor.top, min(top, monitor.top + monitor.height - height))
                place = Box(x, y, width, height)
                if overlap(place, monitor) == place and not overlap(place, game):
                    return place
    return None
