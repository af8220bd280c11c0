"""Games in an emulator's window, seen on the screen and played with the keyboard."""

import math
from collections.abc import Iterator

from mspacbot.core.frame import Frame
from mspacbot.core.joystick import Joystick
from mspacbot.core.profile import Keys
from mspacbot.core.step import Step
from mspacbot.live.feed import Feed
from mspacbot.live.starter import Starter

_LONGEST_INTERMISSION_SECONDS = 30


class WindowStage:
    def __init__(self, feed: Feed, keys: Keys, starter: Starter) -> None:
        self.source = feed.camera.window.title
        self._feed = feed
        self._keyboard = feed.keyboard
        self._starter = starter
        self._keys = {
            stick: frozenset(getattr(keys, direction.label) for direction in stick.directions)
            for stick in Joystick
        }
        self._sticks = {names: stick for stick, names in self._keys.items()}
        self._is_blank = False

    @property
    def captured_at(self) -> float:
        return self._feed.camera.captured_at

    @property
    def held(self) -> Joystick:
        return self._sticks.get(frozenset(self._keyboard.held), Joystick.NOOP)

    def hold(self, stick: Joystick) -> None:
        """A blank picture stands for a menu or an intermission, where an arrow would choose."""
        self._keyboard.hold(() if self._is_blank else self._keys[stick])

    def frames(self) -> Iterator[Frame]:
        remind_at = math.inf
        for frame in filter(None, self._feed):
            self._is_blank = not frame.picture.any()
            if not self._is_blank:
                remind_at = frame.time + _LONGEST_INTERMISSION_SECONDS
            elif frame.time > remind_at:
                remind_at = math.inf
                self._feed.announce("Waiting: a menu is showing. Resume or start a game there.")
            yield frame

    def watch(self, step: Step) -> None:
        pass

    def start_game(self, seed: int) -> bool:
        return self._starter.start()
