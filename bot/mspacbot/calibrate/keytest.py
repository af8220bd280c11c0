"""Check that each key reaches the game, and time how long it takes to show.

She can reverse anywhere and never does so by herself, so a reversal proves the key that asked
for it.
"""

import time
from collections.abc import Callable, Iterator
from itertools import cycle
from statistics import median

from mspacbot.calibrate.study import Study
from mspacbot.core.arrays import Point
from mspacbot.core.errors import MspacbotError
from mspacbot.core.frame import Frame
from mspacbot.core.joystick import Direction
from mspacbot.core.profile import Keys
from mspacbot.devices.keyboard import Keyboard

_REVERSALS_EACH_WAY = 2
_PATIENCE_SECONDS = 25.0
_START_TRIES = 3
_TAP_SECONDS = 0.15
_LONGEST_LAG_SECONDS = 0.6
_STEADY_PIXELS = 4
_LONGEST_STEP = 6
"""Pixels between two pictures. More is a tunnel or a new life."""
_ADVICE = (
    "Give the emulator's own keys with --keys UP,DOWN,LEFT,RIGHT,START, or see whether any key "
    "arrives with `mspacbot doctor`. --no-keys skips this test."
)


class KeyTest:
    def __init__(
        self, frames: Iterator[Frame | None], keyboard: Keyboard, keys: Keys, study: Study
    ) -> None:
        self._frames, self._keyboard, self._keys, self._study = frames, keyboard, keys, study
        self._lags: dict[Direction, list[float]] = {direction: [] for direction in Direction}
        self._place: Point | None = None
        self._heading: Direction | None = None
        self._pixels_gone = 0.0
        self._seen_at = 0.0
        self._is_new_game = False

    def run(self) -> float:
        """Starts a new game, where one can be. Returns the median lag in seconds."""
        if self._study.can_restart:
            self._start_game()
        deadline, turns = time.monotonic() + _PATIENCE_SECONDS, cycle(Direction)
        while any(map(self._is_wanted, Direction)) and time.monotonic() < deadline:
            if self._is_on_a_wanted_axis():
                self._reverse()
            else:
                self._hold(next(turns))
                self._wait_for(self._is_on_a_wanted_axis, 0.5)
        self._keyboard.release_all()
        lost = [f"{way.label} ({self._key(way)!r})" for way, lags in self._lags.items() if not lags]
        if lost:
            raise MspacbotError(f"She did not answer these keys: {', '.join(lost)}. {_ADVICE}")
        return median(lag for lags in self._lags.values() for lag in lags)

    def _start_game(self) -> None:
        for _ in range(_START_TRIES):
            for key in self._keys.start_keys:
                self._keyboard.hold({key})
                time.sleep(_TAP_SECONDS)
                self._keyboard.release_all()
                time.sleep(_TAP_SECONDS)
            if self._wait_for(lambda: self._is_new_game, 1.5):
                return
        raise MspacbotError(f"The start key, {self._keys.start!r}, starts no game. {_ADVICE}")

    def _reverse(self) -> None:
        assert self._heading is not None
        back = self._heading.opposite
        self._hold(back)
        pressed_at = time.monotonic()
        if self._wait_for(lambda: self._heading is back, _LONGEST_LAG_SECONDS):
            self._lags[back].append(self._seen_at - pressed_at)
            self._wait_for(lambda: self._pixels_gone >= _STEADY_PIXELS, 0.3)
        else:
            self._heading = None

    def _is_wanted(self, direction: Direction) -> bool:
        return len(self._lags[direction]) < _REVERSALS_EACH_WAY

    def _is_on_a_wanted_axis(self) -> bool:
        way = self._heading
        is_steady = way is not None and self._pixels_gone >= _STEADY_PIXELS
        return is_steady and way is not None and any(map(self._is_wanted, (way, way.opposite)))

    def _key(self, direction: Direction) -> str:
        return str(getattr(self._keys, direction.label))

    def _hold(self, direction: Direction) -> None:
        self._keyboard.hold({self._key(direction)})

    def _wait_for(self, condition: Callable[[], bool], seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            if frame := next(self._frames):
                self._watch(frame)
                if condition():
                    return True
        return False

    def _watch(self, frame: Frame) -> None:
        if not self._study.can_restart and not frame.picture.any():  # An arrow would choose there.
            raise MspacbotError("A menu came up during the key test. Start a game, and try again.")
        place, self._is_new_game = self._study.glimpse(frame.picture)
        if place is None:
            return
        before = self._place or place
        gone = {d: (place.x - before.x) * d.dx + (place.y - before.y) * d.dy for d in Direction}
        heading = max(gone, key=gone.__getitem__)
        self._place, self._seen_at = place, frame.time
        if gone[heading] > _LONGEST_STEP:
            self._heading = None
        elif gone[heading] > 0:
            self._pixels_gone = gone[heading] + self._pixels_gone * (heading is self._heading)
            self._heading = heading
