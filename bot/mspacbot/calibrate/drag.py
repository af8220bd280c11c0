"""Let a person drag a box round the game."""

import os

import cv2
import numpy as np

from mspacbot.core.arrays import Box, Rgb
from mspacbot.core.errors import MspacbotError
from mspacbot.devices.desktop.system import open_desktop
from mspacbot.devices.sdl import draw, pygame

TITLE = "Drag a box around the maze and the score. Esc cancels."
_SHARE_OF_SCREEN = 0.85
_SLACK = 0.08
"""Added on every side, for a hand that cuts a corner."""
_SMALLEST_DRAG = 8


def drag_box(image: Rgb) -> Box:
    """Shows `image` in a window of its own. The box is in the image's pixels."""
    open_desktop().close()  # With no display SDL would open a window that no one can see.
    os.environ.setdefault("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1")
    pygame.display.init()
    try:
        room = np.multiply(pygame.display.get_desktop_sizes()[0], _SHARE_OF_SCREEN)
        zoom = min(1.0, *(room / image.shape[1::-1]))
        size = np.maximum(np.rint(np.multiply(image.shape[1::-1], zoom)), 1).astype(int).tolist()
        shown = np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA), dtype=np.uint8)
        corners = np.sort(_wait_for_drag(pygame.Window(TITLE, size), shown), axis=0) / zoom
    finally:
        pygame.display.quit()
    extent = corners[1] - corners[0]
    return Box(*map(int, corners[0] - _SLACK * extent), *map(int, (1 + 2 * _SLACK) * extent))


def _wait_for_drag(window: pygame.Window, image: Rgb) -> list[tuple[int, int]]:
    corners: list[tuple[int, int]] = []
    while True:
        marked = image.copy()
        if corners:
            cv2.rectangle(marked, corners[0], corners[-1], (60, 255, 60), 2)
        draw(window, marked)
        for event in (pygame.event.wait(100), *pygame.event.get()):
            is_escape = event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE
            if is_escape or event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
                raise MspacbotError("No box was drawn, so nothing was calibrated.")
            if event.type == pygame.MOUSEBUTTONDOWN:
                corners = [event.pos]
            elif corners and event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONUP):
                corners[1:] = [event.pos]
            if corners and event.type == pygame.MOUSEBUTTONUP:
                if np.ptp(corners, axis=0).min() >= _SMALLEST_DRAG:
                    return corners
                corners = []
