"""Asking a person, in a window of our own, where the game is and which keys it takes."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import cv2
import numpy as np
from pydantic import TypeAdapter, ValidationError

from mspacbot.calibrate.calibration import Marks
from mspacbot.core.arrays import Box, Floats, Rgb
from mspacbot.core.errors import MspacbotError
from mspacbot.core.profile import KeyName, Keys
from mspacbot.devices.desktop.system import open_desktop
from mspacbot.devices.sdl import draw, pygame
from mspacbot.vision.place import clockwise

TITLE = "Calibration. Esc cancels."
_SHARE_OF_SCREEN, _LEAST_WIDTH, _BANNER_HEIGHT = 0.85, 560, 48
_SLACK = 0.08
"""The share by which a dragged box grows on every side, in case it cuts off a corner."""
_SMALLEST_DRAG = 8
_GREEN = 60, 255, 60


def ask_for_marks(image: Rgb) -> Marks:
    with _display():
        room = np.multiply(pygame.display.get_desktop_sizes()[0], _SHARE_OF_SCREEN)
        zoom = min(max(1.0, _LEAST_WIDTH / image.shape[1]), *(room / image.shape[1::-1]))
        size = np.maximum(np.rint(np.multiply(image.shape[1::-1], zoom)), 1).astype(int).tolist()
        shown = np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA), dtype=np.uint8)
        region, *places = _marks_in(_Dialog(shown))
    corners, her = (None if each is None else each / zoom for each in places)
    return Marks(region and Box(*(int(each / zoom) for each in region)), corners, her)


def ask_for_keys() -> Keys:
    """Only keys that are pressed in our own window are heard."""
    names: dict[str, str] = {}
    with _display():
        dialog = _Dialog(np.zeros((1, _LEAST_WIDTH, 3), np.uint8))
        for job in ("up", "down", "left", "right", "start"):
            question, note = f"Press the key that moves her {job.upper()}.", ""
            if job == "start":
                question, note = "Press the key that starts a game.", "Click here if there is none."
            while job not in names:
                event = dialog.wait(question, note)
                if event.type == pygame.MOUSEBUTTONUP and job == "start":
                    break
                if event.type == pygame.KEYDOWN:
                    name = pygame.key.name(event.key).replace("return", "enter")
                    if not (note := _objection_to(name, names)):
                        names[job] = name
    return Keys.model_validate(names)


def _objection_to(name: str, names: dict[str, str]) -> str:
    try:
        TypeAdapter(KeyName).validate_python(name)
    except ValidationError:
        return f"The bot cannot press {name or 'that key'}. Set another key in the game."
    return f"The key {name} has a job already." if name in names.values() else ""


def _marks_in(dialog: "_Dialog") -> Marks:
    clicks, pressed_at = dialog.clicks, None
    while len(clicks) < 5:
        if len(clicks) < 4:
            question = f"Click corner {len(clicks) + 1} of the maze's four. Backspace undoes."
            event = dialog.wait(question, "Or drag a box around the maze and the score.")
        else:
            event = dialog.wait("Click on Ms. Pac-Man.", "Or press Enter, and she is sought.")
        if event.type == pygame.MOUSEBUTTONDOWN:
            pressed_at = event.pos
        elif event.type == pygame.MOUSEMOTION and pressed_at:
            dialog.box = pressed_at, event.pos
        elif event.type == pygame.MOUSEBUTTONUP and pressed_at:
            start, end = np.sort([pressed_at, event.pos], axis=0)
            if (extent := end - start).min() >= _SMALLEST_DRAG and not clicks:
                box = np.r_[start - _SLACK * extent, (1 + 2 * _SLACK) * extent]
                return Marks(Box(*map(int, box)))
            clicks.append(event.pos)
            pressed_at = dialog.box = None
            if len(clicks) == 4 and _clockwise(clicks) is None:
                clicks.pop()
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_BACKSPACE:
            del clicks[-1:]
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_RETURN and len(clicks) == 4:
            break
    return Marks(None, _clockwise(clicks[:4]), np.add(clicks[4], 0.5) if clicks[4:] else None)


def _clockwise(clicks: list[tuple[int, int]]) -> Floats | None:
    """The clicks in order from the top left. `None` unless they enclose an area."""
    hull = clockwise(np.add(clicks, 0.5))
    if len(hull) < 4 or min(cv2.minAreaRect(hull.astype(np.float32))[1]) < _SMALLEST_DRAG:
        return None
    return hull


@contextmanager
def _display() -> Iterator[None]:
    open_desktop().close()  # With no display SDL would open a window that no one can see.
    os.environ.setdefault("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1")
    pygame.display.init()
    try:
        yield
    finally:
        pygame.display.quit()


class _Dialog:
    """An image, with the user's marks on it and a question below it."""

    def __init__(self, image: Rgb) -> None:
        spare = max(_LEAST_WIDTH - image.shape[1], 0)
        self._image = np.pad(image, ((0, _BANNER_HEIGHT), (0, spare), (0, 0)))
        self._window = pygame.Window(TITLE, self._image.shape[1::-1])
        self.clicks: list[tuple[int, int]] = []
        self.box: tuple[tuple[int, int], tuple[int, int]] | None = None

    def wait(self, *lines: str) -> pygame.event.Event:
        """Wait a tenth of a second at most for an event. Raises if the user cancels."""
        if not pygame.event.peek(pygame.MOUSEMOTION):
            draw(self._window, self._drawn(lines))
        event = pygame.event.wait(100)
        is_escape = event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE
        if is_escape or event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            raise MspacbotError("Calibration was cancelled, and nothing was changed.")
        return event

    def _drawn(self, lines: tuple[str, ...]) -> Rgb:
        image = self._image.copy()
        for click in self.clicks:
            cv2.drawMarker(image, click, _GREEN, cv2.MARKER_CROSS, 16, 2)
        if self.box:
            cv2.rectangle(image, *self.box, _GREEN, 2)
        for index, line in enumerate(lines):
            place = 8, len(image) - _BANNER_HEIGHT + 19 * (index + 1)
            cv2.putText(
                image, line, place, cv2.FONT_HERSHEY_SIMPLEX, 0.5, (255,) * 3, 1, cv2.LINE_AA
            )
        return image
