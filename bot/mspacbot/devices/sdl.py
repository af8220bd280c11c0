"""pygame, set up for plain windows."""

import os
import sys

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
os.environ.setdefault("SDL_NO_SIGNAL_HANDLERS", "1")
# Otherwise SDL draws through OpenGL, which without a graphics card takes most of a core.
os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
if sys.platform == "linux":  # A Wayland window could be neither seen nor typed into.
    os.environ["SDL_VIDEODRIVER"] = "x11"

import pygame

from mspacbot.core.arrays import Rgb

__all__ = ["draw", "pygame"]


def draw(window: pygame.Window, image: Rgb) -> None:
    """Stretch `image` over the whole window."""
    target = window.get_surface()
    source = pygame.image.frombuffer(image.tobytes(), image.shape[1::-1], "RGB").convert(target)
    pygame.transform.scale(source, target.get_size(), target)
    window.flip()
