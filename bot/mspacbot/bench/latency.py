"""The time that keys take to reach a game, as on a busy computer."""

import random
from collections import deque

from mspacbot.core.chance import seed_for
from mspacbot.core.joystick import Joystick

STALL_CHANCE = 1 / 300
"""The chance of a stall on each frame, which makes one in five seconds."""
STALL_JITTERS = 3
"""A stall lasts up to this many times the jitter."""


class Latency:
    def __init__(self, delay: int, jitter: int, seed: int) -> None:
        sticks = [Joystick.NOOP] * (delay + jitter + 1)
        self._sent = deque(sticks, maxlen=len(sticks))
        """The sticks that were sent, the latest first."""
        self._delay, self._jitter = delay, jitter
        self._random = random.Random(seed_for("jitter", seed))
        self._late_frames = self._stalled_frames = 0

    @property
    def is_stalled(self) -> bool:
        """While it is stalled, the bot sees no picture."""
        return self._stalled_frames > 0

    def deliver(self, stick: Joystick) -> Joystick:
        """Send one frame's stick, and return the one that lands."""
        if len(set(self._sent)) == 1:  # Keys that are on their way together keep their order.
            self._late_frames = self._random.randint(0, self._jitter)
        self._sent.appendleft(stick)
        self._stalled_frames -= self.is_stalled
        if self._random.random() < STALL_CHANCE:
            self._stalled_frames = self._random.randint(0, STALL_JITTERS * self._jitter)
        return self._sent[self._delay + self._late_frames]
