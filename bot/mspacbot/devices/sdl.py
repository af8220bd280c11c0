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

from mspacbot.core.arrays import Box, Rgb

__all__ = ["draw", "open_unfocused", "pygame"]


def draw(window: pygame.Window, image: Rgb) -> None:
    """Stretch `image` over the whole window."""
    target = window.get_surface()
    source = pygame.image.frombuffer(image.tobytes(), image.shape[1::-1], "RGB").convert(target)
    pygame.transform.scale(source, target.get_size(), target)
    window.flip()


def open_unfocused(title: str, place: Box) -> None:
    """Open pygame's display as an ordinary window that leaves the keyboard where it is."""
    os.environ["SDL_VIDEO_WINDOW_POS"] = f"{place.left},{place.top}"
    os.environ["SDL_WINDOW_NO_ACTIVATION_WHEN_SHOWN"] = os.environ["SDL_MAC_BACKGROUND_APP"] = "1"
    pygame.display.init()
    pygame.display.set_caption(title)
    if sys.platform == "linux":
        from mspacbot.devices.desktop.x11.unfocused import show_unfocused

        pygame.display.set_mode(place[2:], pygame.RESIZABLE | pygame.HIDDEN)
        show_unfocused(pygame.display.get_wm_info()["window"], place)
    else:
        pygame.display.set_mode(place[2:], pygame.RESIZABLE)
