"""Waiting for a game in a window, and starting one where that is safe."""

import re
import time
from collections.abc import Callable
from dataclasses import dataclass

from mspacbot.core.edition import Edition
from mspacbot.core.errors import MspacbotError, NoGameError
from mspacbot.core.frame import Frame
from mspacbot.live.feed import NO_GAME, Feed
from mspacbot.live.scout import Scout
from mspacbot.loop import edition_of

_TAP_SECONDS = 0.12
"""Emulators look at the keyboard once a frame, and miss shorter taps when they are busy."""
_SWITCH_PATIENCE_SECONDS = 1.5
_MENU_PATIENCE_SECONDS = 5.0
"""The remake fades into a game in about a second."""
_MENU_SETTLE_SECONDS = 1.0
"""A menu that is still fading in may miss the first keys, and the rest would choose wrongly."""
_TRIES = 4
_STELLA_WITH_THE_CARTRIDGE = re.compile(r'Stella [\w.]+: "Ms\. Pac-Man')
_TITLE_BRIGHTNESS = 8
"""The cartridge's title screen is black but for a few sprites: its mean is under 3 of 255."""


@dataclass
class Starter:
    """A console's switch is pressed whenever no game runs. Menus are worked only between games."""

    feed: Feed
    keys: tuple[str, ...]
    wait_seconds: float
    prepare: Callable[[Edition], bool]
    """Called before an edition's picture is read. Returns whether that took any time."""
    _has_menus: bool = False
    _mazeless_since: float | None = None
    _title_in_play: str | None = None

    def start(self) -> bool:
        """Return once a game is running, or `False` if the session is to stop first."""
        tries, patience = 0, 0.0
        self._mazeless_since = None
        while not self._is_running(patience):
            if self.feed.switches.should_stop():
                return False
            if tries == _TRIES:
                raise MspacbotError(
                    f"Pressing {', '.join(self.keys).upper()} does not start a game. Set the"
                    " emulator's start key in a profile (keys.start), or try the keys with"
                    " `mspacbot doctor`."
                )
            tries += self._tap_keys()
            patience = _MENU_PATIENCE_SECONDS if self._has_menus else _SWITCH_PATIENCE_SECONDS
        self._title_in_play = self._title()
        return True

    def _is_running(self, patience: float) -> bool:
        """Watch until it is plain. A game has `patience` seconds in which to begin."""
        scout, deadline = Scout(), time.monotonic() + patience
        for frame in self.feed:
            self._time_mazeless(frame)
            if frame is not None and frame.picture.any():
                edition = edition_of(frame.picture)
                self._has_menus = edition.has_menus
                if not self.prepare(edition):  # Or the frame is stale by now.
                    scout.watch(frame)
            if scout.is_running:
                return True
            if self._may_press(frame, scout) and time.monotonic() > deadline:
                break
        return False

    def _may_press(self, frame: Frame | None, scout: Scout) -> bool:
        if self._shows_a_menu(frame):
            return self._mazeless_seconds > _MENU_SETTLE_SECONDS
        if self._mazeless_seconds > self.wait_seconds:
            raise NoGameError(
                f"No game appeared in {self.feed.camera.window.title!r} within"
                f" {self.wait_seconds:g} s. {self.feed.no_game_error or 'Start one.'}"
            )
        if self._has_menus:
            return False
        return self._is_unreadable_title() if frame is None else scout.is_over

    def _tap_keys(self) -> bool:
        """Whether all were pressed. Once one is not, the rest would choose something else."""
        keyboard = self.feed.keyboard
        for index, key in enumerate(self.keys):
            if index and not self._rest_between_keys():
                return False
            keyboard.hold({key})
            is_down = key in keyboard.held
            time.sleep(_TAP_SECONDS)
            keyboard.release_all()
            if not is_down:
                return False
        return True

    def _rest_between_keys(self) -> bool:
        """Whether the keys may go on: the menu is still in view, and nobody has asked to stop."""
        time.sleep(_TAP_SECONDS)
        for frame in self.feed:
            self._time_mazeless(frame)
            if self._has_menus:
                return self._shows_a_menu(frame)
            return self._mazeless_since is not None or frame is not None
        return False

    def _shows_a_menu(self, frame: Frame | None) -> bool:
        """Of a game that was played here. Another tab is bright, or has another title."""
        is_dark = self._has_menus and frame is not None and not frame.picture.any()
        return is_dark and self._title_in_play is not None and self._title() == self._title_in_play

    def _title(self) -> str | None:
        ours = self.feed.camera.window.id
        return next((each.title for each in self.feed.desktop.windows() if each.id == ours), None)

    def _time_mazeless(self, frame: Frame | None) -> None:
        is_mazeless = (
            self.feed.pause_reason == NO_GAME if frame is None else not frame.picture.any()
        )
        if not is_mazeless:
            self._mazeless_since = None
        elif self._mazeless_since is None:
            self._mazeless_since = time.monotonic()

    @property
    def _mazeless_seconds(self) -> float:
        return 0.0 if self._mazeless_since is None else time.monotonic() - self._mazeless_since

    def _is_unreadable_title(self) -> bool:
        """For 13 s after a game there is neither maze nor logo by which to find the picture."""
        camera = self.feed.camera
        return (
            self._mazeless_seconds > 0.5
            and camera.failed_image is not None
            and 0 < camera.failed_image[::4, ::4].mean() < _TITLE_BRIGHTNESS
            and _STELLA_WITH_THE_CARTRIDGE.match(camera.window.title) is not None
        )
