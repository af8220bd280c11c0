"""Pictures of the game in a window, wherever that window goes."""

import time

import numpy as np

from mspacbot.core.arrays import Box, Picture, Rgb
from mspacbot.core.edition import Edition
from mspacbot.core.errors import NoGameError
from mspacbot.core.frame import Frame
from mspacbot.devices.desktop.interface import Desktop, Obstacle, Window, overlap
from mspacbot.devices.screen import CaptureError, view_as_rgb
from mspacbot.loop import sample_frames
from mspacbot.vision.lens import Lens
from mspacbot.vision.steering import Steering

_REPEAT_SECONDS = 0.045
"""A picture that holds still is handed on again after this long: at every third frame."""
_QUIET_SECONDS = 0.012
"""Where drawing is not reported, polling waits this long after a new frame, which lasts 17 ms."""
_POLL_SECONDS = 0.002
_FIRST_BACKOFF_SECONDS, _LONGEST_BACKOFF_SECONDS = 0.02, 0.4
"""The wait doubles with each failed search. It starts short: a resized window soon draws again."""
_OFF_SCREEN = "the game is partly off the screen"
_NO_CAPTURE = "the window cannot be captured. If that lasts, run `mspacbot doctor`"


class BlockedError(Exception):
    """The game cannot be played just now. The message says why."""


class Camera:
    """`capture` and `search` raise NoGameError if the window is in view but shows no game."""

    def __init__(self, desktop: Desktop, lens: Lens, window: Window, region: Box | None) -> None:
        self.window = window
        self.captured_at = 0.0
        self.failed_image: Rgb | None = None
        """The latest image of the window, with nothing over it, in which no game was found."""
        self._desktop, self._lens = desktop, lens
        self._size = window.box.width, window.box.height
        # `_region` and `_game` are measured from the window's corner, so that they move with it.
        self._region = region and region.moved(-window.box.left, -window.box.top)
        self._game: Box | None = None
        self._raw: bytes = b""
        self._picture: Picture | None = None
        self._changed_at = self.frame_time = self._backoff_seconds = 0.0

    @property
    def steering(self) -> Steering:
        return self._lens.steering

    def shows_title(self) -> bool:
        """Whether the latest frame, if it is blank, stands for the game's title screen."""
        normaliser, box = self._lens.normaliser, self._game
        if normaliser is None or box is None or self._picture is None or self._picture.any():
            return False
        return normaliser.shows_title(view_as_rgb(self._raw, box))

    def capture(self) -> Frame | None:
        """Wait a moment for the next frame. `None` if there is nothing new yet."""
        drawn_at = self._wait()
        box = self._window_box()
        if self._game is None:
            raise NoGameError("The game has not been found yet.")
        area = self._game.moved(box.left, box.top)
        if self._desktop.capturable(self.window, area) != area:
            self._require_clear(area)
            raise BlockedError(_OFF_SCREEN)
        raw = self._grab(area, area)
        # If the window drew meanwhile, the capture may be torn, or newer than its time says.
        if redrawn_at := self._desktop.wait_for_drawing(self.window, 0.0):
            drawn_at, raw = redrawn_at, self._grab(area, area)
        if self._desktop.box(self.window) != box:
            return None
        return self._frame(raw, area, drawn_at or self.captured_at)

    def search(self) -> None:
        """Look for the game in the whole window. It is slow: let go of the keys first."""
        time.sleep(self._backoff_seconds)
        box = self._window_box()
        whole = overlap(box, self._region.moved(box.left, box.top)) if self._region else box
        view = whole and self._desktop.capturable(self.window, whole)
        self._require_clear(_middle(view or box))
        if view is None:
            raise BlockedError(_OFF_SCREEN)
        image = view_as_rgb(self._grab(view, _middle(view)), view)
        # Ask now, since a window that was in the way may be gone by the end of the search.
        obstacle = self._desktop.obstacle(self.window, view)
        has_moved = self._desktop.box(self.window) != box
        try:
            if not self._lens.look(image).any():  # A blank picture does not place the game.
                raise NoGameError("The window shows a menu or an intermission.")
        except NoGameError:
            backoff = 2 * self._backoff_seconds or _FIRST_BACKOFF_SECONDS
            self._backoff_seconds = min(backoff, _LONGEST_BACKOFF_SECONDS)
            if obstacle or view != whole:
                raise BlockedError(obstacle or _OFF_SCREEN) from None
            self.failed_image = None if has_moved else image
            raise
        assert self._lens.box is not None
        self._game = self._lens.box.moved(view.left - box.left, view.top - box.top)
        self._picture, self._backoff_seconds = None, 0.0

    def _grab(self, area: Box, needed: Box) -> bytes:
        self.captured_at = time.perf_counter()
        try:
            return self._desktop.grab(self.window, area)
        except CaptureError as error:  # This happens while the screen is locked.
            raise BlockedError(_NO_CAPTURE) from error
        finally:  # Asked after the capture, so that whatever was in the way during it is known.
            if obstacle := self._desktop.obstacle_to_grab(self.window, needed):
                raise BlockedError(obstacle)

    def _wait(self) -> float | None:
        """Returns when the window last drew, if the desktop tells."""
        began = time.perf_counter()
        drawn_at = self._desktop.wait_for_drawing(self.window, _REPEAT_SECONDS)
        if drawn_at is None:
            due = max(self._changed_at + _QUIET_SECONDS, began + _POLL_SECONDS)
            time.sleep(max(0.0, due - time.perf_counter()))
        return drawn_at

    def _frame(self, raw: bytes, area: Box, seconds: float) -> Frame | None:
        if self._picture is None or raw != self._raw:
            self._picture = self._lens.look_inside(view_as_rgb(raw, area))
            self._raw, self._changed_at = raw, seconds
        elif seconds - self.frame_time < _REPEAT_SECONDS:
            return None
        elif self.frame_time <= self._changed_at + _POLL_SECONDS:
            # The first repeat. Words such as GAME OVER are read only once they stand still.
            self._picture = self._lens.look_inside(view_as_rgb(raw, area))
        self.frame_time = max(seconds, self.frame_time + 1e-4)
        return Frame(self._picture, self.frame_time, self._lens.edition)

    def _window_box(self) -> Box:
        box = self._desktop.box(self.window)
        if box is None:
            raise BlockedError(Obstacle.CLOSED)
        if (box.width, box.height) != self._size:
            self._size, self._region, self._game = (box.width, box.height), None, None
        return box

    def _require_clear(self, area: Box) -> None:
        if obstacle := self._desktop.obstacle(self.window, area):
            raise BlockedError(obstacle)


def warm_up_lens(edition: Edition) -> None:
    """Compile or load the lens's kernels before a game runs, for the memory layout of a capture."""
    rgb = edition.to_rgb(next(sample_frames(edition)).picture).repeat(2, axis=0).repeat(2, axis=1)
    bgra = np.dstack([rgb[..., ::-1], rgb[..., :1]])
    box = Box(0, 0, rgb.shape[1], rgb.shape[0])
    Lens().look(view_as_rgb(bgra.tobytes(), box))


def _middle(box: Box) -> Box:
    return Box(
        box.left + box.width // 4, box.top + box.height // 4, box.width // 2, box.height // 2
    )
