"""A window's frames, for as long as it is safe to play it."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from mspacbot.core.errors import NoGameError
from mspacbot.core.frame import Frame
from mspacbot.devices.desktop import Desktop, Obstacle, Window
from mspacbot.devices.keyboard import Keyboard
from mspacbot.live.camera import BlockedError, Camera
from mspacbot.live.switches import Switches

NO_GAME = "the window does not show the game"
BY_HOTKEY = "the pause key was pressed"
_PAUSED_POLL_SECONDS = 0.02
_SETTLE_SECONDS = 0.15
"""After a pause: what covered the window stays on it until the emulator has drawn again."""
_REOPEN_SECONDS = 5.0


@dataclass
class Feed:
    """Whenever no frame can be had, it lets go of the keys and says why."""

    desktop: Desktop
    camera: Camera
    keyboard: Keyboard
    switches: Switches
    announce: Callable[[str], None]
    pause_reason: str | None = None
    no_game_error: NoGameError | None = None
    """What the latest search of the window came to."""
    _reason_since: float = 0.0
    _blocked_at: float = 0.0
    _announced: str | None = None
    _has_shown_the_game: bool = False

    def __post_init__(self) -> None:
        # A second emulator that was open all along is someone else's game.
        self._others = {window.id for window in self.desktop.windows()} - {self.camera.window.id}

    @property
    def paused_seconds(self) -> float:
        """For how long the present reason has held."""
        return time.monotonic() - self._reason_since if self.pause_reason else 0.0

    def __iter__(self) -> Iterator[Frame | None]:
        """Yields `None` again and again during a pause."""
        while not self.switches.should_stop():
            try:
                frame = self._capture()
            except BlockedError as blocked:
                self._pause(str(blocked))
                yield None
            else:
                if frame is not None and time.monotonic() - self._blocked_at > _SETTLE_SECONDS:
                    self._resume()
                    yield frame

    def _capture(self) -> Frame | None:
        if self.switches.is_paused:
            raise BlockedError(BY_HOTKEY)
        try:
            return self.camera.capture()
        except NoGameError:
            self.keyboard.release_all()
        try:
            self.camera.search()
            return self.camera.capture()
        except NoGameError as error:
            self.no_game_error = error
            raise BlockedError(NO_GAME) from error

    def _pause(self, reason: str) -> None:
        self.keyboard.release_all()
        if reason != NO_GAME:
            self._blocked_at = time.monotonic()
        if reason != self.pause_reason:
            self.pause_reason, self._reason_since = reason, time.monotonic()
        # A window that is just opening, or changing its size, is blank for a moment: no news.
        is_news = (self._has_shown_the_game and reason != NO_GAME) or self.paused_seconds > 0.3
        if is_news and reason != self._announced:
            self._announced = reason
            self.announce(f"{'Paused' if self._has_shown_the_game else 'Waiting'}: {reason}.")
        if reason == Obstacle.CLOSED:
            self._look_for_a_new_window()
        time.sleep(_PAUSED_POLL_SECONDS)

    def _resume(self) -> None:
        if self._announced:
            self.announce("Playing.")
        self.pause_reason = self._announced = None
        self._has_shown_the_game = True

    def _look_for_a_new_window(self) -> None:
        """Stella opens a new window to change its zoom, and a user may start it again."""
        old = self.camera.window
        twins = [w for w in self.desktop.windows() if _is_twin(w, old) and w.id not in self._others]
        if len(twins) == 1:
            self.camera.window = self.keyboard.window = twins[0]
        elif self.paused_seconds > _REOPEN_SECONDS:
            self.switches.stop(Obstacle.CLOSED, exit_status=1)


def _is_twin(new: Window, old: Window) -> bool:
    return new.is_shown and (new.title, new.program) == (old.title, old.program)
