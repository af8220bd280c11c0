"""A person's hand: how late it follows the advice, and so which keys are still to come."""

import random
from collections import deque
from dataclasses import dataclass, field
from statistics import fmean, median
from typing import Annotated

from pydantic import Field

from mspacbot.core.joystick import Direction, Joystick
from mspacbot.core.records import Count

REACTION_SECONDS = 0.3
"""About what people take to choose one of four keys at a signal."""
MOST_REACTION_SECONDS = 1.0
_UNEVENNESS = 0.3
"""A person's delay varies by about this share of itself."""
_REMEMBERED_DELAYS = 50
_MOST_FRAMES = 200
"""A stored snapshot with a longer delay than this is damaged."""
_MEAN_DEVIATIONS = 4.0
"""All but one in 700 delays of a normal distribution lie within this many mean deviations."""


@dataclass
class Cue:
    way: Direction
    age: Count = 0
    """Frames since it was given."""


@dataclass
class Hand:
    """A model of the person's reactions. All times are in frames."""

    delays: list[Annotated[int, Field(ge=0, le=_MOST_FRAMES)]]
    """The most recent delays from a cue to its key."""
    cues: list[Cue] = field(default_factory=list)
    """The cues that the person has not yet been seen to follow, the oldest first."""
    held: list[Direction] = field(default_factory=list)
    is_behind: bool = False
    """Whether the person has missed a cue. Until they act again, no key is expected."""

    @staticmethod
    def expected(frames: float, held: Joystick) -> "Hand":
        """A hand that reacts in about `frames`. Its made-up delays are soon outnumbered."""
        delays = [round(frames * (1 + side * _UNEVENNESS)) for side in (-1, 0, 1)]
        return Hand(delays, [], list(held.directions))

    @property
    def delay(self) -> int:
        return round(median(self.delays))

    @property
    def spread(self) -> int:
        """How much sooner or later than `delay` a key may well come."""
        usual = self.delay
        deviation = fmean(min(abs(each - usual), usual) for each in self.delays)
        return round(_MEAN_DEVIATIONS * deviation)

    def watch(
        self, held: Joystick, heading: Direction | None, frames: int, longest: int
    ) -> Direction | None:
        """Match the keys `held` for the last `frames` to the cues, and time those up to `longest`.

        Returns the key that the advice must go back to: one that the person chose, or missed.
        """
        pressed = [way for way in held.directions if way not in self.held]
        self.held, overdue = list(held.directions), self.delay + self.spread
        for cue in self.cues:
            cue.age += frames
        for index, cue in enumerate(self.cues):
            # A later cue may be for the key that is down from before. Then only time tells.
            # A gamepad cannot be read, so with no key down her heading shows what is held.
            is_shown = cue.way in self.held if self.held else cue.way == heading
            is_down = is_shown and (index == 0 or cue.age > overdue)
            if cue.way in pressed and cue.age <= longest:
                self.delays = [*self.delays, max(cue.age - 1, 0)][-_REMEMBERED_DELAYS:]
            if cue.way in pressed or is_down:
                self.cues, self.is_behind = self.cues[index + 1 :], False
                return None
        if pressed:
            self.cues, self.is_behind = [], False
            return pressed[0]
        if self.is_behind:
            del self.cues[:-1]
        elif self.cues[1:] and self.cues[0].age > overdue and self.cues[1].age > self.delay:
            self.cues, self.is_behind = self.cues[:1], True
            return self.cues[0].way
        return None

    def coming(self, held: Joystick) -> list[int]:
        """The stick on each frame until a cue given now is followed. An overdue key comes next."""
        delay = self.delay
        sticks = [held.value] * delay
        for cue in () if self.is_behind else self.cues:
            start = min(max(delay - cue.age, 1), delay)
            sticks[start:] = [Joystick.toward(cue.way).value] * (delay - start)
        return sticks


class Follower:
    """A simulated person, who makes each move of the advice late, in the order given."""

    def __init__(
        self, seconds: float, deviation: float = 0.0, seed: int = 0, held: Joystick = Joystick.NOOP
    ) -> None:
        """The delay is drawn afresh for each move, from a normal distribution."""
        self._seconds, self._deviation = seconds, deviation
        self._random = random.Random(seed)
        self._due: deque[tuple[float, Joystick]] = deque()
        self.held = self._told = held

    def follow(self, advice: Joystick, time: float) -> Joystick:
        """The keys that the person holds from `time` on."""
        if advice is not self._told:
            self._told = advice
            self._due.append((time + self._random.gauss(self._seconds, self._deviation), advice))
        while self._due and self._due[0][0] <= time + 1e-6:
            self.held = self._due.popleft()[1]
        return self.held
