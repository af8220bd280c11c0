"""Games in an emulator's window, seen on the screen and played with the keyboard."""

import re
import time
from collections.abc import Iterator

from mspacbot.core.errors import MspacbotError, NoGameError
from mspacbot.core.frame import Frame
from mspacbot.core.joystick import Joystick
from mspacbot.core.profile import Keys
from mspacbot.live.feed import NO_GAME, Feed
from mspacbot.live.scout import Scout

_START_HOLD_SECONDS = 0.12
"""Emulators look at the keyboard once a frame, and miss shorter taps when they are busy."""
_START_RETRY_SECONDS = 1.5
_START_TRIES = 4
_STELLA_WITH_THE_CARTRIDGE = re.compile(r'Stella [\w.]+: "Ms\. Pac-Man')
_TITLE_BRIGHTNESS = 8
"""The cartridge's title screen is black but for a few sprites: its mean is under 3 of 255."""


class WindowStage:
    def __init__(self, feed: Feed, keys: Keys, wait_seconds: float) -> None:
        self.source = feed.camera.window.title
        self._feed = feed
        self._keyboard = feed.keyboard
        self._start_key = keys.start
        self._wait_seconds = wait_seconds
        self._keys = {
            stick: frozenset(getattr(keys, direction.label) for direction in stick.directions)
            for stick in Joystick
        }
        self._sticks = {names: stick for stick, names in self._keys.items()}

    @property
    def captured_at(self) -> float:
        return self._feed.camera.captured_at

    @property
    def held(self) -> Joystick:
        return self._sticks.get(frozenset(self._keyboard.held), Joystick.NOOP)

    def hold(self, stick: Joystick) -> None:
        self._keyboard.hold(self._keys[stick])

    def frames(self) -> Iterator[Frame]:
        return filter(None, self._feed)

    def start_game(self, seed: int) -> bool:
        """A game in progress is joined. Otherwise the start key is pressed."""
        tries = 0
        while not self._is_running(_START_RETRY_SECONDS if tries else 0.0):
            if self._feed.switches.should_stop():
                return False
            if tries == _START_TRIES:
                raise MspacbotError(
                    f"Pressing {self._start_key.upper()} does not start a game. Set the emulator's"
                    " start key in a profile (keys.start), or try the keys with `mspacbot doctor`."
                )
            self._keyboard.hold({self._start_key})
            time.sleep(_START_HOLD_SECONDS)
            self._keyboard.release_all()
            tries += 1
        return True

    def _is_running(self, patience: float) -> bool:
        """Watch until it is plain. A game has `patience` seconds in which to begin."""
        scout, deadline = Scout(), time.monotonic() + patience
        for frame in self._feed:
            if frame is None:
                self._limit_waiting()
            else:
                scout.watch(frame)
            if scout.is_running:
                return True
            is_over = self._is_unreadable_title() if frame is None else scout.is_over
            if is_over and time.monotonic() > deadline:
                break
        return False

    def _is_unreadable_title(self) -> bool:
        """For 13 s after a game there is neither maze nor logo by which to find the picture."""
        camera = self._feed.camera
        return (
            self._feed.pause_reason == NO_GAME
            and self._feed.paused_seconds > 0.5
            and camera.failed_image is not None
            and 0 < camera.failed_image[::4, ::4].mean() < _TITLE_BRIGHTNESS
            and _STELLA_WITH_THE_CARTRIDGE.match(camera.window.title) is not None
        )

    def _limit_waiting(self) -> None:
        if self._feed.pause_reason == NO_GAME and self._feed.paused_seconds > self._wait_seconds:
            raise NoGameError(
                f"No game appeared in {self.source!r} within {self._wait_seconds:g} s."
                f" {self._feed.no_game_error}"
            )
