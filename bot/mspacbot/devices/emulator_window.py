"""The built-in emulator's own process: the console in a window, for a bot or a person."""

import os
import signal
import sys
import threading
import time

from mspacbot.core.joystick import Direction, Joystick
from mspacbot.devices.console import Console
from mspacbot.devices.sdl import draw, pygame
from mspacbot.editions.registry import BUILT_IN

_SIZE = (4 * BUILT_IN.width, 2 * BUILT_IN.height)
_FRAME_SECONDS = 1 / BUILT_IN.frames_per_second
_START_KEY = pygame.K_F2
_ARROWS = {
    Direction.UP: pygame.K_UP,
    Direction.RIGHT: pygame.K_RIGHT,
    Direction.DOWN: pygame.K_DOWN,
    Direction.LEFT: pygame.K_LEFT,
}
_STICKS = {frozenset(stick.directions): stick for stick in Joystick}


def show(console: Console, title: str) -> None:
    pygame.display.init()
    window = pygame.Window(title, _SIZE, resizable=True)
    due = time.perf_counter()
    while True:
        time.sleep(max(0.0, due - time.perf_counter()))
        for event in pygame.event.get():
            if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
                return
            if event.type == pygame.KEYDOWN and event.key == _START_KEY:
                console.restart()
        console.advance(_stick())
        draw(window, console.screen())
        # Catch up after a short delay, to keep 60 frames a second, but not after a long one.
        due = max(due + _FRAME_SECONDS, time.perf_counter() - 2 * _FRAME_SECONDS)


def _stick() -> Joystick:
    is_down = pygame.key.get_pressed()
    held = {direction for direction, key in _ARROWS.items() if is_down[key]}
    return _STICKS[frozenset(direction for direction in held if direction.opposite not in held)]


def _end_with_the_parent(pipe: int) -> None:
    os.read(pipe, 1)
    os._exit(0)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent process handles Ctrl-C.
    loaded = Console(seed=int(sys.argv[2]), ghosts=int(sys.argv[3]))
    # On Windows, a library that loads while a thread waits on standard input hangs.
    from_parent = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    if os.read(from_parent, 1):
        threading.Thread(target=_end_with_the_parent, args=(from_parent,), daemon=True).start()
        show(loaded, title=sys.argv[1])
